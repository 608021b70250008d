-- The numbers by which requests and results name instances. No number is used twice.

local import = ...
local game = import("game")
local host = import("host")

local instances = {}

local by_id, ids, listed = {}, {}, {}

---@param instance any
---@return integer
function instances.id_of(instance)
  if not ids[instance] then
    by_id[#by_id + 1] = instance
    ids[instance] = #by_id
  end
  return ids[instance]
end

--- Without the cost of asking whether it is still live.
---@param id any
---@return any
function instances.known(id)
  return by_id[id] or host.refuse("no live instance has the id %s: it is stale, or never was", tostring(id))
end

---@param id any a number, or "current"
---@return any
function instances.find(id)
  if id == "current" then return game.current() or host.miss("there is no current instance now") end
  local instance = instances.known(id)
  return game.is_live(instance, listed[id] or false) and instance or instances.known(tostring(id))
end

---@param list any[]
---@return integer[]
local function ids_of(list)
  local numbers = {}
  for position, instance in ipairs(list) do
    numbers[position] = instances.id_of(instance)
    listed[numbers[position]] = true
  end
  return numbers
end

---@param objects table<string, any[]>
---@return string[]
local function names_of(objects)
  local names = {}
  for name in pairs(objects) do
    names[#names + 1] = name
  end
  table.sort(names)
  return names
end

---@param object string
---@return any[]
function instances.of(object)
  return game.objects(object)[object] or host.refuse("%s", host.unknown("object", object, names_of(game.objects())))
end

---@param object string
---@return integer[]
function instances.ids(object) return ids_of(instances.of(object)) end

---@return table[]
function instances.describe_objects()
  local objects, list = game.objects(), {}
  for position, name in ipairs(names_of(objects)) do
    list[position] = { name = name, help = "", count = #objects[name], ids = ids_of(objects[name]) }
  end
  return list
end

return instances
