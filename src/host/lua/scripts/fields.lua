-- Reaching into a value: a table's fields, a view's properties, a function's upvalues, an instance's variables.

local import = ...
local debug = import("native").debug
local game = import("game")
local host = import("host")

local fields = {}

---@class Property
---@field get fun(): any
---@field set fun(value: any)?

---@class View
---@field properties table<any, Property>
---@field rest any what has the other keys
---@field any (fun(key: any): Property?)? for keys that are not listed
local View = {}

--- A value whose fields are worked out when they are asked for.
---@param view View
---@return View
function fields.view(view) return setmetatable(view, View) end

---@param value any
---@return boolean
function fields.is_view(value) return getmetatable(value) == View end

---@param closure function
---@return table<string, integer>
local function upvalues_of(closure)
  local numbers = {}
  for number = 1, math.huge do
    local name = debug.getupvalue(closure, number)
    if not name then break end
    if name ~= "" and name ~= "_ENV" then numbers[name] = number end
  end
  return numbers
end

---@param value any
---@return any
local function opened(value) return game.variables_of(value) or value end

---@param view View
---@param key any
---@return Property?
local function property_of(view, key) return view.properties[key] or view.any and view.any(key) or nil end

---@param value any
---@return boolean
function fields.has_fields(value)
  local kind = type(opened(value))
  return kind == "table" or kind == "function"
end

---@param value any
---@return any[]
function fields.keys(value)
  value = opened(value)
  local keys = {}
  local source = value
  if fields.is_view(value) then
    keys, source = value.rest and fields.keys(value.rest) or {}, value.properties
    for position = #keys, 1, -1 do
      if source[keys[position]] then table.remove(keys, position) end
    end
  elseif type(value) == "function" then
    source = upvalues_of(value)
  end
  for key in next, source do
    if type(key) == "string" or type(key) == "number" then keys[#keys + 1] = key end
  end
  table.sort(keys, function(a, b)
    if type(a) == type(b) then return a < b end
    return type(a) == "number"
  end)
  return keys
end

--- Those, and then the keys that no path can name.
---@param value any
---@return any[]
function fields.all_keys(value)
  local keys, source = fields.keys(value), opened(value)
  source = fields.is_view(source) and source.rest or source
  if type(source) ~= "table" or fields.is_view(source) then return keys end
  for key in next, source do
    if type(key) ~= "string" and type(key) ~= "number" then keys[#keys + 1] = key end
  end
  return keys
end

---@param value any
---@param key any
---@return any
function fields.get(value, key)
  value = opened(value)
  if fields.is_view(value) then
    local property = (type(key) == "string" or type(key) == "number") and property_of(value, key)
    if property then return property.get() end
    return value.rest and fields.get(value.rest, key)
  elseif type(value) == "function" then
    local number = upvalues_of(value)[key]
    return number and (select(2, debug.getupvalue(value, number)))
  end
  -- Games watch their globals for slips, and would log ours.
  if value == _G then return rawget(value, key) end
  return value[key]
end

--- As `get`, but no code of the game's or a mod's runs for it.
---@param value any
---@param key any
---@return any
function fields.glance(value, key)
  value = opened(value)
  if fields.is_view(value) then
    local property = property_of(value, key)
    if property then return property.get() end
    value = value.rest
  end
  if type(value) == "function" then return fields.get(value, key) end
  for _ = 1, 8 do
    if type(value) ~= "table" then return nil end
    if rawget(value, key) ~= nil then return rawget(value, key) end
    value = rawget(debug.getmetatable(value) or {}, "__index")
  end
end

---@param value any
---@param key any
---@return boolean
function fields.is_writable(value, key)
  value = opened(value)
  if type(value) == "function" then return upvalues_of(value)[key] ~= nil end
  if not fields.is_view(value) then return true end
  local property = property_of(value, key)
  if property then return property.set ~= nil end
  return value.rest ~= nil
end

---@param value any
---@param key any
---@param new any
function fields.set(value, key, new)
  if not fields.is_writable(value, key) then host.refuse("%s cannot be set", key) end
  value = opened(value)
  if type(value) == "function" then
    debug.setupvalue(value, upvalues_of(value)[key], new)
  elseif not fields.is_view(value) then
    value[key] = new
  elseif property_of(value, key) then
    property_of(value, key).set(new)
  else
    fields.set(value.rest, key, new)
  end
end

--- Whether a table under this key is a copy, which must be set again after a change.
---@param value any
---@param key any
---@return boolean
function fields.gives_copy(value, key)
  value = opened(value)
  return fields.is_view(value) and property_of(value, key) ~= nil
end

return fields
