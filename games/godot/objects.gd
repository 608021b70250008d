# Nodes as objects, by their classes and their groups.

var adapter: Node

var _known: Array = []
var _numbers: Dictionary = {}


func id_of(object: Object) -> int:
	if not _numbers.has(object.get_instance_id()):
		_known.append(weakref(object))
		_numbers[object.get_instance_id()] = _known.size()
	return _numbers[object.get_instance_id()]


func find(id):
	var object = _known[id - 1].get_ref() if id is int and id > 0 and id <= _known.size() else null
	return object if object != null else adapter.host.miss("there is no instance %s now" % [id])


func name_of(object: Object) -> String:
	return _classes_of(object)[0]


# In the order of the tree.
func all_nodes() -> Array:
	var nodes: Array = []
	var left: Array = [adapter.get_tree().root]
	while left.size() > 0:
		var node: Node = left.pop_back()
		nodes.append(node)
		for position in range(node.get_child_count() - 1, -1, -1):
			left.append(node.get_child(position))
	return nodes


func with_name(name: String) -> Array:
	var groups: Dictionary = _by_name()
	if groups.has(name):
		return groups[name]
	# A group that has no node now cannot be told from a slip.
	if not (ClassDB.class_exists(name) or name in adapter.dialect.script_classes().values() or adapter.signals.groups.has(name)):
		adapter.host.miss(adapter.host.unknown("class or group", name, groups.keys()))
	return []


func answer_objects() -> Array:
	var groups: Dictionary = _by_name()
	var names: Array = groups.keys()
	names.sort()
	var list: Array = []
	for name in names:
		list.append({"name": name, "help": "", "count": groups[name].size(), "ids": _ids_of(groups[name])})
	return list


func answer_instance_ids(name: String) -> Array:
	return _ids_of(with_name(name))


func answer_path_of_instance(id) -> String:
	find(id)
	return "instance[%s]" % [id]


func _ids_of(nodes: Array) -> Array:
	var ids: Array = []
	for node in nodes:
		ids.append(id_of(node))
	return ids


func _classes_of(object: Object) -> Array:
	var names: Array = []
	var named: Dictionary = adapter.dialect.script_classes()
	var script = object.get_script()
	while script != null:
		if named.has(script.resource_path):
			names.append(named[script.resource_path])
		script = script.get_base_script()
	var native: String = object.get_class()
	while native != "" and (native != "Object" or names.size() == 0):
		names.append(native)
		native = str(ClassDB.get_parent_class(native))
	return names


func _by_name() -> Dictionary:
	var groups: Dictionary = {}
	for node in all_nodes():
		var names: Array = _classes_of(node)
		for group in node.get_groups():
			if not str(group).begins_with("_") and not str(group) in names:
				names.append(str(group))
		for name in names if node != adapter else []:
			if not groups.has(name):
				groups[name] = []
			groups[name].append(node)
	return groups
