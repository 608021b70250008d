# Sees to it that the addons are in use.

var adapter: Node
# What mods have declared: {shape: {"get_value", "set_value"}}.
var values: Dictionary = {}

var _overlays: Dictionary = {}  # by addon


func lay_over_game() -> void:
	adapter.host.ask(["late_events"])
	if not OS.is_debug_build():
		var advice: String = "install the editor of the same version, and pass --game-dir with the game's folder or its .pck"
		warn("this is a release build, which tells of no error while a script runs: " + advice)
	for addon in adapter.config.addons:
		if addon.has("files") and not addon.is_game:
			_overlays[addon.id] = adapter.part("overlay.gd")
			_overlays[addon.id].lay(addon.id, addon.files)


func warn(text: String) -> void:
	adapter.host.ask(["log", "godot", "warning: " + text])


func answer_start_mods() -> void:
	for id in _overlays:
		var overlay: Object = _overlays[id]
		for path in overlay.sources:
			load(path)
		var script = load(overlay.entry) if overlay.entry != "" else null
		var node = script.new() if script != null and adapter.dialect.can_make(script) else null
		if node is Node:
			node.name = id
			adapter.add_child(node)
		elif node != null:
			overlay.problem = "its mod.gd is no node, and would never run: begin it with `extends Node`"


func answer_reload(_id: String) -> void:
	adapter.host.refuse("Godot keeps the scripts that it has loaded: start the game anew")


func confirm(_content: Array, id: String) -> void:
	if not _overlays.has(id):
		return
	if _overlays[id].problem != "":
		adapter.host.fail(_overlays[id].problem)
	var store = adapter.get_node_or_null("/root/ModLoaderStore")
	for own_id in _overlays[id].loaders_ids:
		if store == null:
			adapter.host.fail("it is for Godot Mod Loader, which the game does not have")
		elif not store.mod_data.has(own_id) or not store.mod_data[own_id] in store.mod_load_order:
			adapter.host.fail("Godot Mod Loader has left %s out: the log tells why" % own_id)
