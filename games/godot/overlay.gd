# Lays one addon over the game's own files.

const PICTURES: Array = ["png", "jpg", "jpeg", "webp", "svg"]
const NEED_IMPORT: Array = ["ogg", "wav", "mp3", "ttf", "otf", "glb", "gltf", "obj", "fbx"]
const SOURCES: Array = ["gd", "tscn", "tres", "gdshader", "shader"]
const PAPERWORK: Array = ["", "md"]

var adapter: Node
var problem: String = ""
var entry: String = ""  # its mod.gd
var sources: Array = []
var loaders_ids: Array = []  # of its mods for Godot Mod Loader

var _packed: Dictionary = {}  # the file for each path
var _has_content: bool = false
var _is_in_use: bool = false


func lay(id: String, folder: String) -> void:
	var files: Array = adapter.dialect.files_in(folder)
	files.sort()
	var home: String = _home_of(folder, files)
	# Each addon's mod.gd has a place of its own, with all that lies beside it.
	var own_home: String = "res://modproof/%s/" % id if "mod.gd" in files else ""
	entry = own_home + "mod.gd" if own_home != "" else ""
	_is_in_use = entry != ""
	for file in files:
		if file.get_extension() in ["pck", "zip"] and not "/" in file:
			_mount(folder + "/" + file)
		elif _is_for_game(file):
			_note(home + file, _game_has(home + file))
			for path in [own_home + file] if file == "mod.gd" else [home + file, own_home + file] if own_home != "" else [home + file]:
				_packed[path] = folder + "/" + file
				_adapt(path, folder + "/", file)
	_mount_packed()
	if not _has_content and problem == "":
		problem = "nothing in it is for the game"
	if not _is_in_use and problem == "":
		adapter.mods.warn("%s replaces no file of the game's and has no mod.gd, so the game may never use it" % id)


# A mod for the loader that has its files at its top belongs into a folder of its id.
func _home_of(folder: String, files: Array) -> String:
	if not "mod_main.gd" in files:
		return "res://"
	var text: String = adapter.dialect.read_bytes(folder + "/manifest.json").get_string_from_utf8() if "manifest.json" in files else "{}"
	var manifest = adapter.dialect.parse(text)
	var id: String = "%s-%s" % [manifest.get("namespace"), manifest.name] if manifest is Dictionary and manifest.has("name") else ""
	if id == "" or not id.is_valid_filename() or ".." in id:
		problem = "its manifest.json gives no namespace and name"
	return "res://mods-unpacked/%s/" % id


func _is_for_game(file: String) -> bool:
	if file == "override.cfg":
		problem = "its override.cfg would not reach the game: do in a mod.gd what its autoloads do"
	var is_imported: bool = file.begins_with(".godot/imported/") or file.begins_with(".godot/exported/") or file.begins_with(".import/")
	return is_imported or not (file.begins_with(".") or file in ["project.godot", "project.binary", "override.cfg"])


func _game_has(path: String) -> bool:
	return ResourceLoader.exists(path) or adapter.dialect.is_file(path)


func _note(path: String, replaces: bool) -> void:
	var is_for_loader: bool = path.begins_with("res://mods-unpacked/") and path.get_file() == "mod_main.gd"
	var is_entry: bool = path.get_file() in ["mod.gd", "mod_main.gd"] or path.get_extension() == "pck"
	if is_for_loader:
		loaders_ids.append(path.get_base_dir().get_file())
	elif is_entry and not replaces and not _is_in_use:
		problem = "%s would not be used: move it to the top of the addon" % path.trim_prefix("res://")
	if path.get_extension() in SOURCES and path != "res://mod.gd":
		sources.append(path)
	_has_content = _has_content or not path.get_extension() in PAPERWORK
	_is_in_use = _is_in_use or replaces or is_for_loader


# A .pck is exported, and so has all that it needs. A .zip may hold sources, as a folder does.
func _mount(archive: String) -> void:
	var names: Array = _names_in_zip(archive) if archive.ends_with(".zip") else []
	_has_content = _has_content or names.size() == 0
	_is_in_use = _is_in_use or names.size() == 0 or "mod.gd" in names
	entry = "res://mod.gd" if entry == "" and "mod.gd" in names else entry
	for name in names:
		_note("res://" + name, _game_has("res://" + name))
	if not ProjectSettings.load_resource_pack(archive):
		problem = "the engine cannot read %s" % archive.get_file()
		return
	for name in names:
		_adapt("res://" + name, "res://", name)


# From its central directory, as Godot 3 has no reader for scripts.
func _names_in_zip(file: String) -> Array:
	var zip: StreamPeerBuffer = StreamPeerBuffer.new()
	zip.data_array = adapter.dialect.read_bytes(file)
	var names: Array = []
	for end in range(zip.get_size() - 22, max(zip.get_size() - 70000, -1), -1):
		zip.seek(end)
		if zip.get_u32() != 0x06054b50:
			continue
		zip.seek(end + 16)
		var next: int = zip.get_u32()
		while next + 46 < end:
			zip.seek(next + 28)
			var lengths: Array = [zip.get_u16(), zip.get_u16(), zip.get_u16()]
			zip.seek(next + 46)
			names.append(zip.get_utf8_string(lengths[0]))
			next += 46 + lengths[0] + lengths[1] + lengths[2]
		break
	return names


# An exported game has a .remap in the place of each source, which would hide the mod's.
func _adapt(path: String, top: String, file: String) -> void:
	var ending: String = path.get_extension().to_lower()
	var target: String = path
	if not ending in SOURCES:
		if not (ending in PICTURES or ending in NEED_IMPORT) or _is_imported(top, file):
			return
		if ending in NEED_IMPORT:
			problem = "%s is not imported: open the mod in the editor, or export it as a .pck" % file
			return
		var source: String = _new_file(ending)
		var picture: Image = Image.new()
		adapter.dialect.write_bytes(source, adapter.dialect.read_bytes(top + file))
		if picture.load(source) != OK:
			problem = "%s is no picture that the engine can read" % file
			return
		target = path + ".res"
		_packed[target] = _new_file("res")
		adapter.dialect.save_as_texture(picture, _packed[target])
	var remap: ConfigFile = ConfigFile.new()
	remap.set_value("remap", "path", target)
	_packed[path + ".remap"] = _new_file("remap")
	remap.save(_packed[path + ".remap"])


func _is_imported(top: String, file: String) -> bool:
	var sidecar: ConfigFile = ConfigFile.new()
	if sidecar.load(top + file + ".import") != OK or not sidecar.has_section("deps"):
		return false
	for imported in sidecar.get_value("deps", "dest_files", []):
		if not adapter.dialect.is_file(top + imported.trim_prefix("res://")):
			return false
	return true


func _mount_packed() -> void:
	if _packed.size() == 0:
		return
	var pack: String = _new_file("pck")
	var packer: PCKPacker = PCKPacker.new()
	packer.pck_start(pack)
	for path in _packed:
		packer.add_file(path, _packed[path])
	if packer.flush() != OK or not ProjectSettings.load_resource_pack(pack):
		problem = "its files cannot be laid over the game"


func _new_file(ending: String) -> String:
	adapter.files_made += 1
	return "%s/modproof-%d.%s" % [adapter.config.temporary, adapter.files_made, ending]
