-- Between the game's values and those that JSON can hold.

local import = ...
local fields = import("fields")
local game = import("game")
local instances = import("instances")
local marks = import("marks")

local plain = {}

local max_depth = 8
local max_values = 100000

-- A list cannot hold nil, and the host reads a function as null.
local function null() end

---@param keys any[] in order
---@return boolean
local function is_sequence(keys)
  for position, key in ipairs(keys) do
    if key ~= position then return false end
  end
  return true
end

---@param key any
---@param position integer
---@return string
local function name_of(key, position)
  local kind = type(key)
  if kind == "string" then return marks.text(key) end
  if kind == "number" or kind == "boolean" then
    return marks.make("k", kind == "number" and marks.digits(key) or tostring(key))
  end
  return marks.make("o", ("<%s as key %d>"):format(kind, position))
end

--- An instance becomes {instance = id, object = name}; with `open`, the outermost one shows its variables.
---@param outermost any
---@param open boolean?
---@return any
function plain.from(outermost, open)
  local above, left = {}, max_values
  local function convert(value, depth)
    local kind = type(value)
    if kind == "nil" then return null end
    if kind == "string" then return marks.text(value) end
    if kind == "number" or kind == "boolean" then return value end
    local long_integer = kind == "cdata" and tostring(value):match("^(%-?%d+)U?LL$")
    if long_integer then return marks.make("i", long_integer) end
    local simpler = game.simplify(value)
    if simpler ~= nil then return convert(simpler, depth) end
    local object = game.object_of(value)
    if object and not (open and depth == 0 and fields.has_fields(value)) then
      return { instance = instances.id_of(value), object = object }
    end
    if kind == "function" or not fields.has_fields(value) then return marks.make("o", "<" .. kind .. ">") end
    if above[value] then return marks.make("c", "<cycle>") end
    if depth == max_depth then return marks.make("c", "<cut: deeper than " .. max_depth .. ">") end
    if left <= 0 then return marks.make("c", "<cut: too large>") end

    above[value] = true
    local keys, result = fields.all_keys(value), {}
    local is_list = is_sequence(keys)
    left = left - #keys
    for position, key in ipairs(keys) do
      result[is_list and key or name_of(key, position)] = convert(fields.get(value, key), depth + 1)
    end
    above[value] = nil
    return result
  end
  return convert(outermost, 0)
end

--- Each of the values.
---@return any[]
function plain.list(...)
  local list = {}
  for position = 1, select("#", ...) do
    list[position] = plain.from((select(position, ...)))
  end
  return list
end

--- What a function returned: one value as it is, several as a list.
---@return any
function plain.results(...)
  if select("#", ...) > 1 then return plain.list(...) end
  return plain.from((...))
end

--- Takes the marks off what the host has handed back.
---@param value any
---@return any
function plain.unmarked(value)
  if type(value) == "string" then return marks.undo(value) end
  if type(value) ~= "table" then return value end
  local result = {}
  for key, item in pairs(value) do
    result[plain.unmarked(key)] = plain.unmarked(item)
  end
  return result
end

---@param old any
---@return boolean
local function has_digits_as_text_key(old)
  for key in next, type(old) == "table" and old or {} do
    if type(key) == "string" and tonumber(key) then return true end
  end
  return false
end

--- For a value that Lua code sets, whose text keys are no number keys that JSON has written as text.
---@param value any
---@return any
function plain.with_text_keys(value)
  if type(value) ~= "table" then return value end
  local result = {}
  for key, item in pairs(value) do
    result[type(key) == "string" and tonumber(key) and marks.make("b", key) or key] = plain.with_text_keys(item)
  end
  return result
end

--- Also puts the instances in for {instance = id}. JSON writes a number key as text, so in a value that is set
--- such a key is a number again, unless the `old` value has it otherwise.
---@param value any
---@param is_set boolean?
---@param old any
---@return any
function plain.to_game(value, is_set, old)
  if type(value) ~= "table" then return plain.unmarked(value) end
  local size = #fields.keys(value)
  if value.instance and size == (value.object and 2 or 1) then return instances.find(value.instance) end
  local result, has_number_keys = {}, is_set and not has_digits_as_text_key(old)
  for name, item in pairs(value) do
    local number = has_number_keys and type(name) == "string" and name:find("^%-?%d") and tonumber(name)
    local key = number and marks.digits(number) == name and number or plain.unmarked(name)
    result[key] = plain.to_game(item, is_set, type(old) == "table" and rawget(old, key))
  end
  return result
end

---@return any ...
function plain.arguments(...)
  if select("#", ...) == 0 then return end
  return plain.to_game((...)), plain.arguments(select(2, ...))
end

return plain
