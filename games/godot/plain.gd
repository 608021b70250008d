# Between the game's values and those that JSON can hold, with the marks of marked_text.hpp.

const DEEPEST: int = 8

var adapter: Node

var _mark: String = char(0xFDD0)
var _left: int = 0


# An object becomes {"instance": id, "object": name}. If it `is_open`, the outermost shows its script's variables.
func of(value, is_open: bool = false):
	_left = 100000
	if is_open and typeof(value) == TYPE_OBJECT and is_instance_valid(value):
		var fields: Dictionary = _converted(value, 0)
		for name in adapter.paths.own_properties(value):
			fields[name] = _converted(value.get(name), 1)
		return fields
	return _converted(value, 0)


# The fields of a vector, a colour or the like.
func parts_of(value) -> Array:
	return adapter.dialect.parts.get(typeof(value), [])


# `model` is what the value takes the place of, and tells which type is meant.
func to_game(value, model = null):
	var parts: Array = parts_of(model)
	if parts.size() > 0 and (value is Dictionary or (value is Array and value.size() <= parts.size())):
		var made = model
		for position in range(parts.size()):
			var key = parts[position] if value is Dictionary else position
			if value.has(key) if value is Dictionary else position < value.size():
				made[parts[position]] = to_game(value[key], made[parts[position]])
		return made
	if value is Dictionary and value.has("instance") and value.has("object"):
		return adapter.objects.find(value.instance)
	if value is Dictionary or value is Array:
		var copy = value.duplicate()
		for key in range(copy.size()) if copy is Array else copy.keys():
			copy[key] = to_game(copy[key])
		return copy
	return float(value) if model is float and value is int else value


func _converted(value, depth: int):
	var kind: int = typeof(value)
	_left -= 1
	if value is float and (is_nan(value) or is_inf(value)):
		return _mark + "n" + ("nan" if is_nan(value) else "inf" if value > 0 else "-inf")
	if kind <= TYPE_STRING:
		return value
	if kind in adapter.dialect.text_types:
		return str(value)
	if kind == TYPE_OBJECT:
		if not is_instance_valid(value):
			return null
		return {"instance": adapter.objects.id_of(value), "object": adapter.objects.name_of(value)}
	if depth == DEEPEST or _left <= 0:
		return _mark + "c<cut: too deep or too large>"
	if kind >= TYPE_ARRAY:
		var list: Array = []
		for item in value:
			list.append(_converted(item, depth + 1))
		return list
	if kind != TYPE_DICTIONARY and parts_of(value).size() == 0:
		return _mark + "o<%s>" % [value]
	var table: Dictionary = {}
	for key in value.keys() if kind == TYPE_DICTIONARY else parts_of(value):
		var is_text: bool = key is String or typeof(key) in adapter.dialect.text_types
		table[str(key) if is_text else _mark + "k" + str(key)] = _converted(value[key], depth + 1)
	return table
