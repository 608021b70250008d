# Work that takes frames: a command, or a test that awaits the host's steps.


class Wait:
	signal completed(result)
	var ticket: int
	var place: String = ""  # in a test, which must be awaiting it
	var then: Array = []  # an object, its method and the arguments


class Task:
	var is_done: bool = false
	var result = null
	var wait: Wait = null
	var status: int = 0
	var problem: String = ""
	var keeps: Array = []


var adapter: Node
var current: Task = null

var _running: Dictionary = {}


func start(number: int, request: String, arguments: Array):
	var task: Task = Task.new()
	_running[number] = task
	var outer: Task = current
	current = task
	if request == "console":
		adapter.dialect.run(task, adapter.paths, "run_line", arguments)
	elif request != "command":
		adapter.tests.call("preload_tests" if request == "preload" else request, task, arguments)
	else:
		var command: Array = adapter.commands[arguments.pop_front()]
		var given: Array = adapter.plain.to_game(arguments)
		adapter.dialect.run(task, command[0], command[1], given if command.size() == 2 else [command[2], given])
	current = outer
	return answer_resume_task(number)


func answer_resume_task(number: int):
	var task: Task = _running[number]
	var host: Object = adapter.host
	while task.wait != null and task.status == 0 and not host.has_failed():
		var wait: Wait = task.wait
		if wait.place != "" and (task.is_done or wait.get_signal_connection_list("completed").size() == 0):
			return host.refuse(adapter.dialect.not_awaited % wait.place)
		var result = host.ask(["poll", wait.ticket])
		if host.is_pending:
			break
		task.wait = null
		if wait.then.size() > 0:
			wait.then[0].callv(wait.then[1], wait.then[2])
		if not host.has_failed():
			wait.emit_signal("completed", adapter.plain.to_game(result))
	if task.status != 0:
		host.status = task.status
		host.problem = task.problem
	if not host.has_failed() and (task.wait != null or not task.is_done):
		host.status = host.Status.PENDING
		return null
	return adapter.plain.of(task.result, true) if task.keeps.size() == 0 else adapter.tests.verdict(task.result)


func answer_end_task(number: int) -> void:
	var task = _running.get(number)
	_running.erase(number)
	if task == null or task.wait == null:
		return
	adapter.host.ask(["cancel", task.wait.ticket])
	if task.wait.then.size() > 0:
		task.wait.then[0].callv(task.wait.then[1], task.wait.then[2])


# The task is not over before this step is.
func wait_for_step(step: Dictionary, then: Array = [], task: Task = null) -> Wait:
	var wait: Wait = Wait.new()
	wait.ticket = adapter.host.ask(["invoke", null, "step", adapter.plain.of(step)])
	wait.then = then
	(task if task != null else current).wait = wait
	return wait
