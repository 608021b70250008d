# What is written otherwise in Godot 3 than in Godot 4.

var adapter: Node
var frame_signal: String = "idle_frame"
var not_awaited: String = '%s: a step was not waited for: write yield(t.ms(100), "completed")'
var has_stack: bool = false
var any_arguments: int = 128
var unknown_defaults: int = METHOD_FLAG_FROM_SCRIPT
var text_types: Array = [TYPE_NODE_PATH]
var parts: Dictionary = {
	TYPE_VECTOR2: ["x", "y"], TYPE_VECTOR3: ["x", "y", "z"], TYPE_QUAT: ["x", "y", "z", "w"],
	TYPE_RECT2: ["position", "size"], TYPE_AABB: ["position", "size"], TYPE_COLOR: ["r", "g", "b", "a"],
	TYPE_TRANSFORM2D: ["x", "y", "origin"], TYPE_BASIS: ["x", "y", "z"], TYPE_TRANSFORM: ["basis", "origin"],
}
var models: Dictionary = {
	TYPE_REAL: 0.0, TYPE_VECTOR2: Vector2(), TYPE_VECTOR3: Vector3(), TYPE_RECT2: Rect2(), TYPE_COLOR: Color(),
}
var pad_buttons: Dictionary = {
	"a": 0, "b": 1, "x": 2, "y": 3, "lb": 4, "rb": 5, "ls": 8, "rs": 9, "back": 10, "start": 11,
	"up": 12, "down": 13, "left": 14, "right": 15,
}
var pad_axes: Dictionary = {"left_x": 0, "left_y": 1, "right_x": 2, "right_y": 3, "lt": 6, "rt": 7}

var _classes: Dictionary = {}


func parse(text: String):
	return JSON.parse(text).result


func digits(number: float) -> String:
	var exponent: int = int(floor(log(abs(number)) / log(10))) if number != 0 else 0
	if exponent < -5 or exponent > 15:
		return "%.16fe%d" % [number / pow(10, exponent), exponent]
	return ("%." + str(16 - exponent) + "f") % number


func joined(texts: Array, between: String) -> String:
	return PoolStringArray(texts).join(between)


func listen(source: Object, name: String, listener: Object, method: String) -> void:
	if not source.is_connected(name, listener, method):
		source.connect(name, listener, method)


func run(task: Object, holder: Object, method: String, arguments: Array):
	var result = holder.callv(method, arguments)
	task.result = yield(result, "completed") if result is GDScriptFunctionState else result
	task.is_done = true


func invoke(handler: FuncRef, arguments: Array):
	return handler.call_funcv(arguments)


func awaitable(wait: Object) -> Object:
	return wait


func can_make(script: Script) -> bool:
	return script.can_instance()


func singleton(name: String) -> Object:
	return Engine.get_singleton(name)


# Their names, by the path of the script.
func script_classes() -> Dictionary:
	if _classes.empty() and ProjectSettings.has_setting("_global_script_classes"):
		for entry in ProjectSettings.get_setting("_global_script_classes"):
			_classes[entry.path] = entry["class"]
	return _classes


func first_name_of(node: Node) -> String:
	var name: String = node.name.split("@")[1]
	return name if name != "" else node.get_class()


func change_scene(path: String) -> int:
	return adapter.get_tree().change_scene(path)


func quit() -> void:
	adapter.get_tree().root.propagate_notification(MainLoop.NOTIFICATION_WM_QUIT_REQUEST)
	adapter.get_tree().quit()


func size_window() -> void:
	pass


func set_drawing(draws: bool) -> void:
	VisualServer.render_loop_enabled = draws


func picture() -> Image:
	var image: Image = adapter.get_viewport().get_texture().get_data()
	image.flip_y()
	return image


func window_size() -> Vector2:
	return OS.window_size


func middle_in_window(control: Control) -> Vector2:
	var root: Viewport = adapter.get_tree().root
	var margin: Vector2 = (OS.window_size - root.size) / 2 if root.is_size_override_enabled() else Vector2()
	var scale: Vector2 = Vector2.ONE if root.is_size_override_enabled() else OS.window_size / root.size
	var middle: Vector2 = control.get_global_transform_with_canvas().xform(control.rect_size / 2)
	return root.get_final_transform().xform(middle) * scale + margin


func show_pointer() -> void:
	pass


func code_of(letter: String) -> int:
	return letter.ord_at(0)


func key_named(name: String) -> int:
	return OS.find_scancode_from_string("Control" if name == "Ctrl" else name)


func key_event(code: int, letter: int, is_down: bool, held: Dictionary) -> InputEventKey:
	var event := InputEventKey.new()
	event.scancode = code
	event.physical_scancode = code
	event.unicode = letter
	event.pressed = is_down
	event.shift = held.get("Shift", false)
	event.control = held.get("Ctrl", false)
	event.alt = held.get("Alt", false)
	return event


func is_file(path: String) -> bool:
	return File.new().file_exists(path)


func read_bytes(path: String) -> PoolByteArray:
	var file := File.new()
	return file.get_buffer(file.get_len()) if file.open(path, File.READ) == OK else PoolByteArray()


func write_bytes(path: String, bytes: PoolByteArray) -> void:
	var file := File.new()
	if file.open(path, File.WRITE) == OK:
		file.store_buffer(bytes)


func files_in(folder: String) -> Array:
	var access := Directory.new()
	var files: Array = []
	var name: String = access.get_next() if access.open(folder) == OK and access.list_dir_begin(true) == OK else ""
	while name != "":
		for file in files_in(folder + "/" + name) if access.current_is_dir() else [""]:
			files.append(name if file == "" else name + "/" + file)
		name = access.get_next()
	return files


func save_as_texture(image: Image, path: String) -> void:
	var texture := ImageTexture.new()
	texture.create_from_image(image)
	ResourceSaver.save(path, texture)
