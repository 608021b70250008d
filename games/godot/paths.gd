# Value paths into the scene tree, and the methods that they lead to.

const SINGLETONS: Array = ["Engine", "Input", "InputMap", "OS", "ProjectSettings"]

var adapter: Node


func roots() -> Dictionary:
	var tree: SceneTree = adapter.get_tree()
	var all: Dictionary = {"scene": tree.current_scene, "root": tree.root, "tree": tree}
	for node in tree.root.get_children() + adapter.get_children():
		if node != tree.current_scene:
			all[str(node.name)] = node
	return all


func read(text: String):
	var keys: Array = _keys_of(text)
	return _follow(_start_of(keys), keys)


func own_properties(object: Object) -> Array:
	var names: Array = []
	for property in object.get_property_list():
		if property.usage & PROPERTY_USAGE_SCRIPT_VARIABLE:
			names.append(property.name)
	return names


func answer_read(path: Dictionary):
	return adapter.plain.of(read(path.text), true)


func answer_write(path: Dictionary, value) -> void:
	var keys: Array = _keys_of(path.text)
	var start = _start_of(keys)
	if keys.size() == 0:
		adapter.host.refuse("%s cannot be set" % path.text)
	elif not adapter.host.has_failed():
		_put(start, keys, value)


func call_method(instance, name: String, arguments: Array):
	var keys: Array = _keys_of(name)
	var method: String = str(keys.pop_back())
	if instance == null and keys.size() == 0:
		return adapter.host.refuse("write the path of a node before the method, as in scene.%s" % method)
	var holder = _follow(_start_of(keys) if instance == null else adapter.objects.find(instance), keys)
	if adapter.host.has_failed():
		return null
	var known: Array = []
	for one in holder.get_method_list() if typeof(holder) == TYPE_OBJECT else []:
		known.append(one.name)
		if one.name == method:
			return _call_as_declared(holder, one, arguments)
	return adapter.host.refuse(adapter.host.unknown("method", method, known))


func run_line(line: String):
	var inputs: Dictionary = roots()
	for name in SINGLETONS:
		inputs[name] = adapter.dialect.singleton(name)
	var expression: Expression = Expression.new()
	if expression.parse(line, inputs.keys()) != OK:
		return adapter.host.fail("%s: the console takes one expression; to change a value, use set" % expression.get_error_text())
	var result = expression.execute(inputs.values(), adapter.get_tree().current_scene, false)
	return adapter.host.fail(expression.get_error_text()) if expression.has_execute_failed() else result


func answer_variables(object: String) -> Array:
	var nodes: Array = adapter.objects.with_name(object) if object != "" else []
	var list: Array = []
	for name in roots().keys() if object == "" else own_properties(nodes[0]) if nodes.size() > 0 else []:
		list.append({"name": name, "pattern": name, "help": "", "owner": "godot", "writable": object != ""})
	return list


func answer_functions() -> Array:
	var list: Array = []
	var nodes: Dictionary = _nodes_by_path()
	for path in nodes:
		var script = nodes[path].get_script()
		for method in script.get_script_method_list() if script != null else []:
			var names: Array = []
			for argument in method.args:
				names.append(argument.name)
			var name: String = path + "." + method.name
			var signature: String = "%s(%s)" % [name, adapter.dialect.joined(names, ", ")]
			list.append({"name": name, "command": "call", "signature": signature, "help": script.resource_path, "self": null, "example": null})
	return list


func answer_find_fields(text: String) -> Array:
	var list: Array = []
	var nodes: Dictionary = _nodes_by_path()
	for path in nodes:
		if text.to_lower() in str(nodes[path].name).to_lower():
			list.append({"name": path, "help": nodes[path].get_class()})
		for name in own_properties(nodes[path]):
			if text.to_lower() in name.to_lower():
				list.append({"name": path + "." + name, "help": str(nodes[path].get(name)).left(80)})
	return list


func answer_watch(_function: String) -> bool:
	return false


func _call_as_declared(holder: Object, method: Dictionary, arguments: Array):
	var most: int = method.args.size()
	var least: int = most - method.default_args.size()
	# Godot 3 does not tell a script's defaults.
	var may_have_defaults: bool = method.flags & adapter.dialect.unknown_defaults != 0
	if (arguments.size() < least and not may_have_defaults) or (arguments.size() > most and not method.flags & adapter.dialect.any_arguments):
		return adapter.host.refuse("%s takes %d arguments" % [method.name, most])
	var given: Array = []
	for position in range(arguments.size()):
		var model = adapter.dialect.models.get(method.args[position].type) if position < most else null
		given.append(adapter.plain.to_game(arguments[position], model))
	return holder.callv(method.name, given)


func _nodes_by_path() -> Dictionary:
	var found: Dictionary = roots()
	for name in ["root", "tree", "Modproof"]:
		found.erase(name)
	var paths: Array = found.keys() if found.scene != null else []
	var next: int = 0
	while next < paths.size() and paths.size() < 5000:
		for child in found[paths[next]].get_children():
			var name: String = child.name
			paths.append(paths[next] + ("." + name if name.is_valid_identifier() else "[%s]" % name))
			found[paths.back()] = child
		next += 1
	return found if paths.size() > 0 else {}


func _keys_of(text: String) -> Array:
	var keys: Array = []
	var pieces = text.split("[")
	for position in range(pieces.size()):
		var names: String = pieces[position]
		if position > 0:
			var index: String = names.left(names.find("]"))
			names = names.trim_prefix(index + "]")
			keys.append(int(index) if str(int(index)) == index else index.trim_prefix('"').trim_suffix('"'))
		for name in names.split(".", false):
			keys.append(name)
	return keys


# Takes from `keys` what it has used.
func _start_of(keys: Array):
	var first = keys.pop_front()
	if first in ["instance", "count", "nodes"] and keys.size() > 0:
		var index = keys.pop_front()
		if first == "instance":
			return adapter.objects.find(index)
		var nodes: Array = adapter.objects.with_name(str(index))
		return nodes.size() if first == "count" else nodes
	var all: Dictionary = roots()
	if first in SINGLETONS:
		return adapter.dialect.singleton(first)
	if not all.has(first):
		return adapter.host.refuse(adapter.host.unknown("autoload", first, all.keys()))
	return all[first] if all[first] != null else adapter.host.miss("there is no scene now")


func _follow(start, keys: Array):
	var value = start
	for key in keys:
		if adapter.host.has_failed():
			return null
		value = _field(value, key)
	return value


func _child_of(holder, key):
	if not holder is Node:
		return null
	if key is int:
		return holder.get_child(key) if key >= 0 and key < holder.get_child_count() else null
	return holder.get_node_or_null(key)


func _field(holder, key):
	var known: Array = adapter.plain.parts_of(holder)
	if typeof(holder) == TYPE_OBJECT and is_instance_valid(holder):
		if _child_of(holder, key) != null:
			return _child_of(holder, key)
		if key is String and key in holder and not holder.has_method(key):
			return holder.get(key)
		known = own_properties(holder)
		for child in holder.get_children() if holder is Node else []:
			known.append(child.name)
	elif holder is Dictionary:
		known = holder.keys()
	elif typeof(holder) >= TYPE_ARRAY and key is int and key >= 0 and key < holder.size():
		return holder[key]
	if typeof(holder) != TYPE_OBJECT and (holder.has(key) if holder is Dictionary else known.has(key)):
		return holder[key]
	return adapter.host.miss(adapter.host.unknown("field", key, known) if known.size() > 0 else "there is no %s now" % [key])


# Answers the holder, as a vector that is changed has to be put back.
func _put(holder, keys: Array, value):
	var key = keys.pop_front()
	var old = _field(holder, key)
	if adapter.host.has_failed():
		return holder
	var is_last: bool = keys.size() == 0
	if is_last and typeof(holder) == TYPE_OBJECT and _child_of(holder, key) != null:
		return adapter.host.refuse("%s is a node: set one of its properties" % [key])
	var given = adapter.plain.to_game(value, old) if is_last else _put(old, keys, value)
	if adapter.host.has_failed() or (not is_last and typeof(old) in [TYPE_OBJECT, TYPE_ARRAY, TYPE_DICTIONARY]):
		return holder
	var are_numbers: bool = (old is int or old is float) and (given is int or given is float)
	if adapter.plain.parts_of(holder).size() > 0 and not are_numbers and typeof(old) != typeof(given):
		return adapter.host.refuse("%s cannot be %s" % [key, value])
	if typeof(holder) != TYPE_OBJECT:
		holder[key] = given
		return holder
	holder.set(key, given)
	# The engine drops a value of the wrong type without a word.
	if not are_numbers and typeof(old) != typeof(given) and typeof(holder.get(key)) != typeof(given):
		if str(holder.get(key)) != str(given):
			return adapter.host.refuse("%s cannot be %s: it has another type" % [key, value])
	return holder
