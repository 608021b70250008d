# Keys, the pad and the mouse, as the engine's own events, which need no window.

const NAMED_KEYS: Dictionary = {
	"enter": "Enter", "return": "Enter", "esc": "Escape", "escape": "Escape", "space": "Space", "tab": "Tab",
	"backspace": "Backspace", "delete": "Delete", "insert": "Insert", "home": "Home", "end": "End",
	"pageup": "PageUp", "pagedown": "PageDown", "up": "Up", "down": "Down", "left": "Left", "right": "Right",
	"left_shift": "Shift", "right_shift": "Shift", "left_ctrl": "Ctrl", "right_ctrl": "Ctrl",
	"left_alt": "Alt", "right_alt": "Alt",
}
const PRINTED_KEYS: String = "abcdefghijklmnopqrstuvwxyz0123456789-=[];',./`\\"
const MOUSE_BUTTONS: Dictionary = {"mouse_left": 1, "mouse_right": 2, "mouse_middle": 3}

var adapter: Node

var _pointer: Vector2 = Vector2()
var _was_clicked: bool = false
var _held_buttons: int = 0
var _modifiers: Dictionary = {}


func handle(what: String, first = null, second = null):
	match what:
		"keys":
			return _names_of_keys()
		"size":
			return [int(adapter.dialect.window_size().x), int(adapter.dialect.window_size().y)]
		"pointer":
			return [int(_pointer.x), int(_pointer.y)]
		"key":
			_set_key(first, second != 0)
		"type":
			for is_down in [true, false]:
				_send(adapter.dialect.key_event(0, adapter.dialect.code_of(first), is_down, {}))
		"move":
			_move(Vector2(first, second))
		"wheel":
			for _notch in range(abs(first) + abs(second)):
				for is_down in [true, false]:
					_set_button((4 if second > 0 else 5) if second != 0 else (7 if first > 0 else 6), is_down)
		_:
			_set_pad(first, second)
	return null


func hold_action(operand: Dictionary) -> void:
	if not InputMap.has_action(operand.name):
		adapter.host.refuse(adapter.host.unknown("action", operand.name, InputMap.get_actions()))
		return
	set_action(operand.name, operand.strength)
	adapter.tasks.wait_for_step({"wait": {"ms": operand.ms}}, [self, "set_action", [operand.name, 0]])


func set_action(name: String, strength: float) -> void:
	var event: InputEventAction = InputEventAction.new()
	event.action = name
	event.pressed = strength > 0
	event.strength = strength
	_send(event)


func press_control(text_or_path: String) -> void:
	var found: Array = []
	var texts: Array = []
	for node in adapter.objects.all_nodes():
		if node is BaseButton and node.is_visible_in_tree() and node.get("text") is String:
			texts.append(node.tr(node.text))
			if text_or_path in [node.text, node.tr(node.text)]:
				found.append(node)
	var is_path: bool = "." in text_or_path and adapter.paths.roots().has(text_or_path.split(".")[0])
	if found.size() == 0 and is_path:
		found.append(adapter.paths.read(text_or_path))
	if found.size() != 1:
		var several: String = 'several buttons have the text "%s": give the path of one' % text_or_path
		adapter.host.fail(several if found.size() > 1 else adapter.host.unknown("button", text_or_path, texts))
	elif not found[0] is Control or not found[0].is_visible_in_tree() or found[0].get("disabled") == true:
		adapter.host.fail("%s is no control that a player could press now" % text_or_path)
	else:
		var middle: Vector2 = adapter.dialect.middle_in_window(found[0])
		adapter.tasks.wait_for_step({"mouse": {"to": [int(middle.x), int(middle.y)], "press": "left"}}, [self, "require_click", [text_or_path]])
		_was_clicked = false
		adapter.dialect.listen(found[0], "gui_input", self, "note_input")


func note_input(event: InputEvent) -> void:
	_was_clicked = _was_clicked or event is InputEventMouseButton


func require_click(name: String) -> void:
	if not _was_clicked:
		adapter.host.fail("the click did not reach %s: another control may lie over it" % name)


func _names_of_keys() -> Array:
	var names: Array = NAMED_KEYS.keys() + MOUSE_BUTTONS.keys()
	for letter in PRINTED_KEYS:
		names.append(letter)
	for number in range(1, 13):
		names.append("f%d" % number)
	return names


func _set_key(name: String, is_down: bool) -> void:
	if MOUSE_BUTTONS.has(name):
		_set_button(MOUSE_BUTTONS[name], is_down)
		return
	var own: String = NAMED_KEYS.get(name, name.to_upper())
	_modifiers[own] = is_down
	var is_printed: bool = name.length() == 1 or name == "space"
	var letter: String = " " if name == "space" else own if _modifiers.get("Shift", false) else name
	var code: int = adapter.dialect.code_of(own) if name.length() == 1 else adapter.dialect.key_named(own)
	_send(adapter.dialect.key_event(code, adapter.dialect.code_of(letter) if is_printed else 0, is_down, _modifiers))


func _set_pad(name: String, value: float) -> void:
	if adapter.dialect.pad_axes.has(name):
		var motion: InputEventJoypadMotion = InputEventJoypadMotion.new()
		motion.axis = adapter.dialect.pad_axes[name]
		motion.axis_value = value
		_send(motion)
		return
	var event: InputEventJoypadButton = InputEventJoypadButton.new()
	event.button_index = adapter.dialect.pad_buttons[name]
	event.pressed = value != 0
	_send(event)


func _move(by: Vector2) -> void:
	var size: Vector2 = adapter.dialect.window_size()
	_pointer = Vector2(clamp(_pointer.x + by.x, 0, size.x - 1), clamp(_pointer.y + by.y, 0, size.y - 1))
	var event: InputEventMouseMotion = InputEventMouseMotion.new()
	event.relative = by
	_send_at_pointer(event)


func _set_button(number: int, is_down: bool) -> void:
	var event = InputEventMouseButton.new()
	event.button_index = number
	event.pressed = is_down
	_held_buttons = _held_buttons | 1 << number - 1 if is_down else _held_buttons & ~(1 << number - 1)
	_send_at_pointer(event)


func _send_at_pointer(event) -> void:
	event.position = _pointer
	event.global_position = _pointer
	event.button_mask = _held_buttons
	adapter.dialect.show_pointer()
	_send(event)


func _send(event: InputEvent) -> void:
	Input.parse_input_event(event)
	Input.flush_buffered_events()
