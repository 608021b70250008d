# Listing the tests of a file, and running one.

var adapter: Node

var _file: String = ""
var _test: String = ""


func list_tests(task: Object, arguments: Array) -> void:
	var suite = _load(arguments[1])
	task.is_done = true
	if suite == null:
		return
	var names: Array = _names_in(suite)
	var options = suite.get("options") if suite.get("options") is Dictionary else {}
	var lines = suite.get_script().source_code.split("\n")
	task.result = []
	for line in range(lines.size()):
		var name: String = lines[line].trim_prefix("static ").trim_prefix("func ").split("(")[0].strip_edges()
		if name in names and "func " in lines[line]:
			names.erase(name)
			task.result.append({"name": name, "line": line + 1, "options": _options_of(name, options)})
	for name in names:
		task.result.append({"name": name, "line": 1, "options": _options_of(name, options)})
	for key in options:
		if str(key).begins_with("test_") and not suite.has_method(key):
			adapter.host.refuse("options: " + adapter.host.unknown("test", key, _names_in(suite)))
	if suite is Node:
		suite.free()


func preload_tests(task: Object, _arguments: Array) -> void:
	task.is_done = true


func test(task: Object, arguments: Array) -> void:
	var wanted: Dictionary = arguments[0]
	var known: Array = []
	for addon in adapter.config.tests if wanted.file == "" else [{"id": wanted.addon, "test_scripts": [wanted.file]}]:
		for file in addon.test_scripts:
			var suite = _load(file) if file.ends_with(".gd") else null
			known += _names_in(suite) if suite != null else []
			if wanted.name in known:
				_run(task, suite, wanted.name, addon.id)
				return
	adapter.host.refuse(adapter.host.unknown("test", wanted.name, known))


func verdict(answer):
	return adapter.host.fail("it answered false") if answer is bool and not answer else null


# Only a debug build of Godot 4.5 or later tells the line.
func place() -> String:
	for frame in get_stack() if adapter.dialect.has_stack else []:
		if frame.source.ends_with(".test.gd"):
			return "tests/%s:%d" % [frame.source.get_file(), frame.line]
	return "%s, in %s" % [_file.get_file(), _test]


func _run(task: Object, suite: Object, name: String, addon: String) -> void:
	_file = suite.get_script().resource_path
	_test = name
	var context: Object = adapter.part("context.gd")
	context.task = task
	context.mod = adapter.mod(addon)
	task.keeps = [suite, context]
	if suite is Node:
		adapter.add_child(suite)
	for method in suite.get_method_list():
		if method.name == name and method.args.size() != 1:
			adapter.host.refuse("write func %s(t)" % name)
			return
	adapter.dialect.run(task, suite, name, [context])


func _load(file: String):
	var script = load(file)
	if script != null and adapter.dialect.can_make(script):
		return script.new()
	var lines: Array = adapter.host.run_now(["log", 40])
	for position in range(lines.size() - 1):
		if lines[position].begins_with("SCRIPT ERROR: ") and file.get_file() in lines[position + 1]:
			var line: String = lines[position + 1].split(":")[-1].trim_suffix(")")
			return adapter.host.fail("%s:%s: %s" % [file.get_file(), line, lines[position].trim_prefix("SCRIPT ERROR: ")])
	return adapter.host.fail("%s does not compile" % file.get_file())


func _names_in(suite: Object) -> Array:
	var names: Array = []
	for method in suite.get_method_list():
		if method.name.begins_with("test_") and not method.name in names:
			names.append(method.name)
	return names


func _options_of(name: String, options: Dictionary) -> Dictionary:
	var own: Dictionary = {}
	for key in options:
		if not str(key).begins_with("test_"):
			own[key] = options[key]
	for key in options.get(name, {}):
		own[key] = options[name][key]
	return own
