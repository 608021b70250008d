# What `Modproof.mod(id)` gives a mod. A handler is a Callable, or in Godot 3 a FuncRef.

var adapter: Node
var settings: Dictionary = {}
var storage: String = ""

var _id: String


func belong_to(id: String) -> void:
	_id = id
	for addon in adapter.config.tests + adapter.config.addons:
		if addon.id == id:
			settings = addon.settings if addon.settings is Dictionary else {}
			storage = addon.storage


func add_command(name: String, help: String, handler) -> void:
	adapter.commands[name] = [adapter.dialect, "invoke", handler]
	_register(["add_command", _id, name, help])


func add_value(pattern: String, help: String, getter, setter = null) -> void:
	var shape = _register(["add_value", _id, pattern, help, setter != null])
	adapter.mods.values[shape] = {"get_value": getter, "set_value": setter}


func add_event(name: String, help: String) -> void:
	_register(["add_event", _id, name, help])


func emit(name: String, detail = "") -> void:
	_register(["emit", name, str(detail)])


func _register(message: Array):
	var result = adapter.host.ask(message)
	if adapter.host.has_failed():
		adapter.host.status = adapter.host.Status.DONE
		adapter.host.ask(["fault", _id, adapter.host.problem, []])
	return result
