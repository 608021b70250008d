-- Between the game's values and those that JSON can hold.

local import = ...
local fields = import("fields")
local game = import("game")
local instances = import("instances")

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

--- An instance becomes {instance = id, object = name}; with `open`, the outermost one shows its variables.
---@param outermost any
---@param open boolean?
---@return any
function plain.from(outermost, open)
  local above, left = {}, max_values
  local function convert(value, depth)
    local kind = type(value)
    if kind == "nil" then return null end
    if kind == "number" or kind == "string" or kind == "boolean" then return value end
    local simpler = game.simplify(value)
    if simpler ~= nil then return simpler end
    local object = game.object_of(value)
    if object and not (open and depth == 0 and fields.has_fields(value)) then
      return { instance = instances.id_of(value), object = object }
    end
    if kind == "function" or not fields.has_fields(value) then return "<" .. kind .. ">" end
    if above[value] then return "<cycle>" end
    if depth == max_depth then return "<cut: deeper than " .. max_depth .. ">" end
    if left <= 0 then return "<cut: too large>" end

    above[value] = true
    local keys, result = fields.keys(value), {}
    local is_list = is_sequence(keys)
    left = left - #keys
    for _, key in ipairs(keys) do
      result[is_list and key or tostring(key)] = convert(fields.get(value, key), depth + 1)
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

--- Puts the instances in for {instance = id}.
---@param value any
---@return any
function plain.to_game(value)
  if type(value) ~= "table" then return value end
  local size = #fields.keys(value)
  if value.instance and size == (value.object and 2 or 1) then return instances.find(value.instance) end
  for key, item in pairs(value) do
    value[key] = plain.to_game(item)
  end
  return value
end

---@return any ...
function plain.arguments(...)
  if select("#", ...) == 0 then return end
  return plain.to_game((...)), plain.arguments(select(2, ...))
end

return plain
