# Lays the addons over the game's own files, and sees to it that they are in use.

const PICTURES: Array = ["png", "jpg", "jpeg", "webp", "svg"]
const NEED_IMPORT: Array = ["ogg", "wav", "mp3", "ttf", "otf", "glb", "gltf", "obj", "fbx"]
const SOURCES: Array = ["gd", "tscn", "tres", "gdshader", "shader"]

var adapter: Node
# What mods have declared: {shape: {"get_value", "set_value"}}.
var values: Dictionary = {}

var _problems: Dictionary = {}
var _sources: Dictionary = {}  # by addon
var _loaders_ids: Dictionary = {}  # by addon: its mods for Godot Mod Loader
var _made: int = 0


func lay_over_game() -> void:
	adapter.host.ask(["late_events"])
	if not OS.is_debug_build():
		var advice: String = "install the editor of the same version, and pass --game-dir with the game's folder or its .pck"
		adapter.host.ask(["log", "godot", "warning: this is a release build, which tells of no error while a script runs: " + advice])
	for addon in adapter.config.addons:
		_sources[addon.id] = []
		_loaders_ids[addon.id] = []
		if addon.has("files") and not addon.is_game:
			_lay_over(addon)


func answer_start_mods() -> void:
	for addon in adapter.config.addons:
		for path in _sources[addon.id]:
			load(path)
		var entry: String = _entry_of(addon)
		var script = load(entry) if entry in _sources[addon.id] else null
		var node = script.new() if script != null and adapter.dialect.can_make(script) else null
		if node is Node:
			node.name = addon.id
			adapter.add_child(node)


func answer_reload(_id: String) -> void:
	adapter.host.refuse("Godot keeps the scripts that it has loaded: start the game anew")


func confirm(_content: Array, id: String) -> void:
	if _problems.has(id):
		adapter.host.fail(_problems[id])
	var store = adapter.get_node_or_null("/root/ModLoaderStore")
	for own_id in _loaders_ids.get(id, []):
		if store == null:
			adapter.host.fail("it is for Godot Mod Loader, which the game does not have")
		elif not store.mod_data.has(own_id) or not store.mod_data[own_id] in store.mod_load_order:
			adapter.host.fail("Godot Mod Loader has left %s out: the log tells why" % own_id)


func _entry_of(addon: Dictionary) -> String:
	return "res://modproof/%s/mod.gd" % addon.id


# A mod for the loader that has its files at its top belongs into a folder of its id.
func _home_of(addon: Dictionary, files: Array) -> String:
	if not "mod_main.gd" in files:
		return "res://"
	var manifest = adapter.dialect.parse(adapter.dialect.read_text(addon.files + "/manifest.json")) if "manifest.json" in files else null
	var id: String = "%s-%s" % [manifest.get("namespace"), manifest.get("name")] if manifest is Dictionary else ""
	if id == "" or not id.is_valid_filename() or ".." in id:
		_problems[addon.id] = "its manifest.json gives no namespace and name"
	return "res://mods-unpacked/%s/" % id


func _is_for_game(file: String) -> bool:
	var is_imported: bool = file.begins_with(".godot/imported/") or file.begins_with(".godot/exported/") or file.begins_with(".import/")
	return is_imported or not (file.begins_with(".") or file in ["project.godot", "project.binary", "override.cfg"])


func _lay_over(addon: Dictionary) -> void:
	var files: Array = adapter.dialect.files_in(addon.files)
	files.sort()
	var home: String = _home_of(addon, files)
	var packed: Dictionary = {}
	for file in files:
		var source: String = addon.files + "/" + file
		var path: String = _entry_of(addon) if file == "mod.gd" else home + file
		if file.get_extension() in ["pck", "zip"] and not "/" in file:
			if not ProjectSettings.load_resource_pack(source):
				_problems[addon.id] = "the engine cannot read %s" % file
		elif _is_for_game(file):
			packed[path] = source
			_adapt(addon, path, source, packed)
	if packed.size() == 0:
		return
	var pack: String = _new_file("pck")
	var packer: PCKPacker = PCKPacker.new()
	packer.pck_start(pack)
	for path in packed:
		packer.add_file(path, packed[path])
	if packer.flush() != OK or not ProjectSettings.load_resource_pack(pack):
		_problems[addon.id] = "its files cannot be laid over the game"


# An exported game has a .remap in the place of each source, which would hide the mod's.
func _adapt(addon: Dictionary, path: String, source: String, packed: Dictionary) -> void:
	var ending: String = path.get_extension().to_lower()
	var target: String = path
	if path.begins_with("res://mods-unpacked/") and path.get_file() == "mod_main.gd":
		_loaders_ids[addon.id].append(path.get_base_dir().get_file())
	if ending in SOURCES:
		_sources[addon.id].append(path)
	elif not (ending in PICTURES or ending in NEED_IMPORT) or _is_imported(addon, source):
		return
	elif ending in NEED_IMPORT:
		_problems[addon.id] = "%s is not imported: open the mod in the editor, or export it as a .pck" % path
		return
	else:
		var picture: Image = Image.new()
		if picture.load(source) != OK:
			_problems[addon.id] = "%s is no picture that the engine can read" % path
			return
		target = path + ".res"
		packed[target] = _new_file("res")
		adapter.dialect.save_as_texture(picture, packed[target])
	var remap: ConfigFile = ConfigFile.new()
	remap.set_value("remap", "path", target)
	packed[path + ".remap"] = _new_file("remap")
	remap.save(packed[path + ".remap"])


func _is_imported(addon: Dictionary, source: String) -> bool:
	var sidecar: ConfigFile = ConfigFile.new()
	if sidecar.load(source + ".import") != OK:
		return false
	for file in sidecar.get_value("deps", "dest_files", []):
		if not adapter.dialect.is_file(addon.files + "/" + file.trim_prefix("res://")):
			return false
	return true


func _new_file(ending: String) -> String:
	_made += 1
	return "%s/modproof-%d.%s" % [adapter.config.temporary, _made, ending]
