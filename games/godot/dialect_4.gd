# What is written otherwise in Godot 4 than in Godot 3.

var adapter: Node
var frame_signal: String = "process_frame"
var not_awaited: String = "%s: this step was not awaited: write await before it"
var has_stack: bool = OS.is_debug_build()
var any_arguments: int = METHOD_FLAG_VARARG
var unknown_defaults: int = 0
var text_types: Array = [TYPE_STRING_NAME, TYPE_NODE_PATH]
var parts: Dictionary = {
	TYPE_VECTOR2: ["x", "y"], TYPE_VECTOR2I: ["x", "y"], TYPE_VECTOR3: ["x", "y", "z"], TYPE_VECTOR3I: ["x", "y", "z"],
	TYPE_VECTOR4: ["x", "y", "z", "w"], TYPE_VECTOR4I: ["x", "y", "z", "w"], TYPE_QUATERNION: ["x", "y", "z", "w"],
	TYPE_RECT2: ["position", "size"], TYPE_RECT2I: ["position", "size"], TYPE_AABB: ["position", "size"],
	TYPE_COLOR: ["r", "g", "b", "a"], TYPE_TRANSFORM2D: ["x", "y", "origin"], TYPE_BASIS: ["x", "y", "z"],
	TYPE_TRANSFORM3D: ["basis", "origin"],
}
var models: Dictionary = {
	TYPE_FLOAT: 0.0, TYPE_VECTOR2: Vector2(), TYPE_VECTOR2I: Vector2i(), TYPE_VECTOR3: Vector3(),
	TYPE_VECTOR3I: Vector3i(), TYPE_RECT2: Rect2(), TYPE_COLOR: Color(),
}
var pad_buttons: Dictionary = {
	"a": 0, "b": 1, "x": 2, "y": 3, "back": 4, "start": 6, "ls": 7, "rs": 8, "lb": 9, "rb": 10,
	"up": 11, "down": 12, "left": 13, "right": 14,
}
var pad_axes: Dictionary = {"left_x": 0, "left_y": 1, "right_x": 2, "right_y": 3, "lt": 4, "rt": 5}

var _classes: Dictionary = {}
var _has_pointer: bool = false


func parse(text: String) -> Variant:
	return JSON.parse_string(text)


func digits(number: float) -> String:
	return JSON.stringify(number, "", false, true)


func joined(texts: Array, between: String) -> String:
	return between.join(PackedStringArray(texts))


func listen(source: Object, name: String, listener: Object, method: String) -> void:
	if not source.is_connected(name, Callable(listener, method)):
		source.connect(name, Callable(listener, method))


func run(task: Object, holder: Object, method: String, arguments: Array) -> void:
	task.result = await holder.callv(method, arguments)
	task.is_done = true


func invoke(handler: Callable, arguments: Array) -> Variant:
	return handler.callv(arguments)


func awaitable(wait: Object) -> Signal:
	return Signal(wait, "completed")


func can_make(script: Script) -> bool:
	return script.can_instantiate()


func singleton(name: String) -> Object:
	return Engine.get_singleton(name)


# Their names, by the path of the script.
func script_classes() -> Dictionary:
	for entry: Dictionary in ProjectSettings.get_global_class_list() if _classes.is_empty() else []:
		_classes[entry.path] = str(entry["class"])
	return _classes


func first_name_of(node: Node) -> String:
	if node.scene_file_path == "":
		return node.get_class()
	return load(node.scene_file_path).get_state().get_node_name(0)


func change_scene(path: String) -> int:
	return adapter.get_tree().change_scene_to_file(path)


func quit() -> void:
	adapter.get_tree().root.propagate_notification(Node.NOTIFICATION_WM_CLOSE_REQUEST)
	adapter.get_tree().quit()


# Without a display, the window would be 64 by 64, and the game would play otherwise than with one.
func size_window() -> void:
	var size := Vector2i()
	for axis in 2:
		var side: String = ["width", "height"][axis]
		size[axis] = ProjectSettings.get_setting("display/window/size/window_%s_override" % side)
		if size[axis] == 0:
			size[axis] = ProjectSettings.get_setting("display/window/size/viewport_" + side)
	if DisplayServer.get_name() == "headless":
		adapter.get_tree().root.size = size


func set_drawing(draws: bool) -> void:
	RenderingServer.render_loop_enabled = draws


func picture() -> Image:
	return adapter.get_viewport().get_texture().get_image()


func window_size() -> Vector2:
	return adapter.get_tree().root.size


func middle_in_window(control: Control) -> Vector2:
	return control.get_viewport().get_screen_transform() * control.get_global_transform_with_canvas() * (control.size / 2)


func show_pointer() -> void:
	if not _has_pointer:
		adapter.get_tree().root.notification(Node.NOTIFICATION_VP_MOUSE_ENTER)
	_has_pointer = true


func code_of(letter: String) -> int:
	return letter.unicode_at(0)


func key_named(name: String) -> int:
	return {"Ctrl": KEY_CTRL, "Shift": KEY_SHIFT, "Alt": KEY_ALT}.get(name, OS.find_keycode_from_string(name))


func key_event(code: int, letter: int, is_down: bool, held: Dictionary) -> InputEventKey:
	var event := InputEventKey.new()
	event.keycode = code as Key
	event.physical_keycode = code as Key
	event.key_label = code as Key
	event.unicode = letter
	event.pressed = is_down
	event.shift_pressed = held.get("Shift", false)
	event.ctrl_pressed = held.get("Ctrl", false)
	event.alt_pressed = held.get("Alt", false)
	return event


func is_file(path: String) -> bool:
	return FileAccess.file_exists(path)


func read_bytes(path: String) -> PackedByteArray:
	return FileAccess.get_file_as_bytes(path)


func write_bytes(path: String, bytes: PackedByteArray) -> void:
	FileAccess.open(path, FileAccess.WRITE).store_buffer(bytes)


func files_in(folder: String) -> Array:
	var access := DirAccess.open(folder)
	access.include_hidden = true
	var files: Array = Array(access.get_files())
	for inner in access.get_directories():
		for file: String in files_in(folder + "/" + inner):
			files.append(inner + "/" + file)
	return files


# Without a renderer, an ImageTexture would not keep its picture.
func save_as_texture(image: Image, path: String) -> void:
	var texture := PortableCompressedTexture2D.new()
	texture.keep_compressed_buffer = true
	texture.create_from_image(image, PortableCompressedTexture2D.COMPRESSION_MODE_LOSSLESS)
	ResourceSaver.save(texture, path)
