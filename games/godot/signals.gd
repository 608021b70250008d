# Signals as events, each named "<node>.<signal>".

# Besides all that a script declares.
const ENGINES: Array = ["pressed", "timeout", "body_entered", "area_entered", "animation_finished", "finished"]


class SignalEar:
	var adapter: Node
	var event: String

	func hear(a = null, b = null, c = null, d = null, e = null, f = null, g = null, h = null) -> void:
		if OS.get_thread_caller_id() != adapter.signals.main_thread:
			return
		var words: Array = []
		for value in [a, b, c, d, e, f, g, h]:
			if typeof(value) == TYPE_OBJECT and is_instance_valid(value):
				words.append(str(value.name) if value is Node else value.get_class())
			elif typeof(value) != TYPE_NIL:
				words.append(str(value).left(200))
		adapter.host.ask(["emit", event, adapter.dialect.joined(words, " ")])


var adapter: Node
var main_thread: int = OS.get_thread_caller_id()
var groups: Dictionary = {}  # all that a node has been in

var _listeners: Dictionary = {}
var _by_kind: Dictionary = {}


func watch_node(node: Node) -> void:
	for group in node.get_groups():
		groups[str(group)] = true
	for name in _signals_of(node):
		var event: String = _name_of(node) + "." + name
		if not _listeners.has(event):
			_listeners[event] = SignalEar.new()
			_listeners[event].adapter = adapter
			_listeners[event].event = event
			adapter.host.ask(["add_event", adapter.config.game, event, "a signal"])
		adapter.dialect.listen(node, name, _listeners[event], "hear")


# The engine makes a name up for the second node that has one.
func _name_of(node: Node) -> String:
	var name: String = node.name
	return adapter.dialect.first_name_of(node) if name.begins_with("@") else name


func _signals_of(node: Node) -> Array:
	var script = node.get_script()
	var kind: String = node.get_class() + (str(script.get_instance_id()) if script != null else "")
	if not _by_kind.has(kind):
		_by_kind[kind] = []
		for one in node.get_signal_list():
			if one.args.size() <= 8 and (one.name in ENGINES or not ClassDB.class_has_signal(node.get_class(), one.name)):
				_by_kind[kind].append(one.name)
	return _by_kind[kind]
