extends Node
# The first autoload. It answers the host, and is `Modproof` to mods and tests.
# All files but the two dialects are written in what Godot 3 and Godot 4 have in common.

var config: Dictionary
var dialect: Object
var host: Object
var plain: Object
var objects: Object
var paths: Object
var signals: Object
var tasks: Object
var tests: Object
var input: Object
var mods: Object
var commands: Dictionary = {}
var files_made: int = 0

var _answering: Dictionary


func _init() -> void:
	dialect = part("dialect_%d.gd" % Engine.get_version_info().major)
	host = part("host.gd")
	config = host.ask(["configuration"])
	seed(config.seed)
	plain = part("plain.gd")
	objects = part("objects.gd")
	paths = part("paths.gd")
	signals = part("signals.gd")
	tasks = part("tasks.gd")
	tests = part("tests.gd")
	input = part("input.gd")
	mods = part("mods.gd")
	mods.lay_over_game()
	_answering = {"end_task": tasks, "resume_task": tasks, "start_mods": mods, "reload": mods}
	for request in ["objects", "instance_ids", "path_of_instance"]:
		_answering[request] = objects
	_add_own_command("env", self, "_enter")
	_add_own_command("quit", dialect, "quit")
	_add_own_command("picture", self, "_save_picture")
	_add_own_command("confirm", mods, "confirm")
	_add_own_command("input", input, "handle")
	_add_own_command("action", input, "hold_action")
	_add_own_command("press", input, "press_control")
	host.ask(["attached"])


func _enter_tree() -> void:
	dialect.listen(get_tree(), dialect.frame_signal, host, "end_frame")
	dialect.listen(get_tree(), "node_added", signals, "watch_node")
	dialect.set_drawing(config.headed)
	dialect.size_window()


# What a mod gets, to add commands, values and events of its own.
func mod(id: String) -> Object:
	var made: Object = part("mod_services.gd")
	made.belong_to(id)
	return made


func folder_of_saves() -> String:
	return OS.get_user_data_dir().trim_prefix(OS.get_environment("XDG_DATA_HOME") + "/")


func part(file: String) -> Object:
	var made = load(get_script().resource_path.get_base_dir() + "/" + file).new()
	made.adapter = self
	return made


func answer(request: String, arguments: Array):
	if request == "settle":
		return null
	# GDScript has no functions with any number of arguments.
	if request == "call":
		return plain.of(paths.call_method(arguments[1], arguments[2], rest_of(arguments, 3)))
	if request == "start_task":
		return tasks.start(arguments[0], arguments[1], rest_of(arguments, 2))
	if request == "glance":
		return {"values": {}, "place": tests.place() if arguments[0] else ""}
	if request in ["get_value", "set_value"]:
		var access = mods.values[arguments[0]][request]
		return plain.of(dialect.invoke(access, plain.to_game(rest_of(arguments, 1))), true)
	return _answering.get(request, paths).callv("answer_" + request, arguments)


func rest_of(list: Array, first: int) -> Array:
	var rest: Array = []
	for position in range(first, list.size()):
		rest.append(list[position])
	return rest


func _add_own_command(step: String, holder: Object, method: String) -> void:
	commands["adapter." + step] = [holder, method]
	host.ask(["add_command", config.game, "adapter." + step, ""])


func _enter(env: Dictionary) -> void:
	if env.kind != "scene":
		return
	if not ResourceLoader.exists(env.path) or dialect.change_scene(env.path) != OK:
		host.refuse("the game has no scene %s: give its path from res://" % env.path)
		return
	tasks.wait_for_step({"wait": {"frames": 2}})


func _save_picture(file: String) -> void:
	dialect.picture().save_png(file)
