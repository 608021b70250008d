# Letters to the host, as src/host/hooks/mailbox.hpp takes them. The reply may be a request of the host's.

# The statuses are those of include/modproof/abi.h.
enum Status { DONE, PENDING, FAILED, INVALID, ABSENT }

var adapter: Node
# GDScript has no exceptions. What goes wrong sets these, and returns null.
var status: int = Status.DONE
var problem: String = ""
var is_pending: bool = false

var _digit: int = 0


# An empty letter ends a frame. The host then says only whether the drawing is to change.
func end_frame() -> void:
	_digit ^= 1
	var reply: String = OS.get_environment("modproof1:" if _digit else "modproof0:")
	if reply:
		reply = _serve(reply)
		if reply and adapter.config.graphics:
			adapter.dialect.set_drawing(reply == "draw" or adapter.config.headed)


func ask(message: Array):
	var reply: Dictionary = adapter.dialect.parse(_serve(_send(message)))
	is_pending = reply.status == Status.PENDING
	if reply.status > Status.PENDING:
		return _fail(reply.status, reply.result)
	return _with_integers(reply.result)


func run_now(command: Array):
	var ticket = ask(["invoke", null] + command)
	var result = ask(["poll", ticket])
	if is_pending:
		ask(["cancel", ticket])
		return refuse("%s takes frames" % command[0])
	return result


func has_failed() -> bool:
	return status > Status.PENDING


func fail(message: String):
	return _fail(Status.FAILED, message)


# The request makes no sense.
func refuse(message: String):
	return _fail(Status.INVALID, message)


# Not now.
func miss(message: String):
	return _fail(Status.ABSENT, message)


func unknown(what: String, name, known: Array) -> String:
	var names: Array = []
	for one in known:
		names.append(str(one))
	names.sort()
	return run_now(["adapter.unknown", what, str(name), names])


func _fail(kind: int, message: String):
	if not has_failed():
		status = kind
		problem = message
	return null


func _send(message) -> String:
	var letter: String = _written(message)
	_digit ^= 1
	return OS.get_environment("modproof%d:" % _digit + letter)


func _serve(first_reply: String) -> String:
	var reply: String = first_reply
	while reply.begins_with("["):
		var request: Array = _with_integers(adapter.dialect.parse(reply))
		var outer: Array = [status, problem]
		status = Status.DONE
		var result = adapter.answer(request[0], request[1])
		var answer: Dictionary = {"status": status, "result": problem if has_failed() else result}
		status = outer[0]
		problem = outer[1]
		reply = _send(answer)
	return reply


# The engine reads every number of JSON as a float.
func _with_integers(value):
	if value is float and value == floor(value) and abs(value) < 9.0e15:
		return int(value)
	if value is Array or value is Dictionary:
		for key in range(value.size()) if value is Array else value.keys():
			value[key] = _with_integers(value[key])
	return value


# The engine's own JSON loses digits, and lets control characters through.
func _written(value) -> String:
	var parts: Array = []
	if value is Array:
		for item in value:
			parts.append(_written(item))
		return "[%s]" % adapter.dialect.joined(parts, ",")
	if value is Dictionary:
		for key in value:
			parts.append(_written(str(key)) + ":" + _written(value[key]))
		return "{%s}" % adapter.dialect.joined(parts, ",")
	if value is String:
		var text: String = value.replace("\\", "\\\\").replace('"', '\\"')
		for code in range(1, 32) if text.strip_escapes() != text else []:
			text = text.replace(char(code), "\\u%04x" % code)
		return '"' + text + '"'
	if value is float:
		return adapter.dialect.digits(value)
	return "null" if typeof(value) == TYPE_NIL else str(value).to_lower()
