# The `t` that a test gets. A step that fails never returns, and after a check that fails no step does.

var adapter: Node
var task: Object
var mod: Object


func step(what: Dictionary, timeout_s: float = 0):
	var place: String = adapter.tests.place()
	if task.wait != null:
		_end(adapter.host.Status.INVALID, adapter.dialect.not_awaited % task.wait.place)
	if task.status != 0:
		return adapter.dialect.awaitable(adapter.tasks.Wait.new())
	var whole: Dictionary = what.duplicate()
	if timeout_s > 0:
		whole["timeout_s"] = timeout_s
	var waiting: Object = adapter.tasks.wait_for_step(whole, [], task)
	waiting.place = place
	return adapter.dialect.awaitable(waiting)


func wait(what, timeout_s: float = 0):
	return step({"wait": _operand("event", what)}, timeout_s)


func ms(duration: float):
	return wait({"ms": duration})


func frames(count: int = 1):
	return wait({"frames": count})


func key(what):
	return step({"key": _operand("press", what)})


func pad(what):
	return step({"pad": _operand("press", what)})


func mouse(what):
	return step({"mouse": _operand("press", what)})


func action(name: String, duration: float = 100):
	return step({"action": {"name": name, "ms": duration}})


func press(text_or_path: String):
	return step({"press": text_or_path})


func type(text: String):
	return command("type", [text])


func capture(name: String):
	return step({"capture": name})


func command(name: String, arguments: Array = []):
	return step({"command": name, "args": arguments})


# The value itself, such as a node or a vector.
func read(path: String):
	var value = adapter.paths.read(path)
	_heed_host()
	return value


func write(path: String, value) -> void:
	adapter.host.run_now(["set", path, adapter.plain.of(value)])
	_heed_host()


func expect(holds: bool, message: String = "the condition holds") -> bool:
	if not holds:
		_fail(message, "false", "")
	return holds


func equal(actual, expected, message: String = "") -> void:
	if not _are_alike(actual, expected, 0):
		_fail(_shown(expected), _shown(actual), message)


func near(actual, expected, tolerance: float = 0.000001, message: String = "") -> void:
	if not (tolerance >= 0 and tolerance < INF):
		_end(adapter.host.Status.INVALID, "the tolerance of t.near must be a finite number, and not negative")
	elif not _are_alike(actual, expected, tolerance):
		_fail("%s within %s" % [_shown(expected), tolerance], _shown(actual), message)


func _operand(name: String, what) -> Dictionary:
	return what if what is Dictionary else {name: what}


func _shown(value) -> String:
	return '"%s"' % value if value is String else str(value)


# == is an error between two types, and in Godot 3 tells only whether two dictionaries are the same one.
func _are_alike(a, b, tolerance: float) -> bool:
	if (a is int or a is float) and (b is int or b is float):
		return a == b or abs(a - b) <= tolerance
	if (a is String or typeof(a) in adapter.dialect.text_types) and (b is String or typeof(b) in adapter.dialect.text_types):
		return str(a) == str(b)
	var are_lists: bool = typeof(a) >= TYPE_ARRAY and typeof(b) >= TYPE_ARRAY
	if typeof(a) != typeof(b) and not are_lists:
		return false
	if (are_lists or a is Dictionary) and a.size() != b.size():
		return false
	var keys: Array = range(a.size()) if are_lists else a.keys() if a is Dictionary else adapter.plain.parts_of(a)
	for one in keys:
		if (a is Dictionary and not b.has(one)) or not _are_alike(a[one], b[one], tolerance):
			return false
	return are_lists or a is Dictionary or keys.size() > 0 or a == b


func _fail(expected: String, actual: String, message: String) -> void:
	if task.status != 0:
		return
	var place: String = adapter.tests.place() + (": " + message if message != "" else "")
	adapter.host.run_now(["test.fail", place, expected.left(2000), actual.left(2000), []])
	_end(adapter.host.Status.FAILED, "%s: expected %s, got %s" % [place, expected.left(2000), actual.left(2000)])


func _heed_host() -> void:
	if adapter.host.has_failed():
		_end(adapter.host.status, adapter.tests.place() + ": " + adapter.host.problem)
		adapter.host.status = adapter.host.Status.DONE


func _end(status: int, problem: String) -> void:
	if task.status == 0:
		task.status = status
		task.problem = problem
