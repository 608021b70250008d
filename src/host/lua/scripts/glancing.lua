-- Looking at the game without running its code, or a mod's: for a trace, and for `find`.

local import = ...
local fields = import("fields")
local game = import("game")
local host = import("host")
local marks = import("marks")
local paths = import("paths")
local places = import("places")

local glancing = {}

local most_members, longest_text = 16, 200

--- Nothing for what is too large to show in a line.
---@param value any
---@param is_inner boolean?
---@return any
local function brief(value, is_inner)
  local kind = type(value)
  if kind == "number" or kind == "boolean" then return value end
  if kind == "string" then
    return marks.text(#value > longest_text and value:sub(1, longest_text) .. "..." or value)
  end
  if is_inner or kind ~= "table" then return nil end
  if fields.is_view(value) then return brief(value.properties.name and value.properties.name.get(), true) end
  local copy, count, is_list = {}, 0, rawget(value, 1) ~= nil
  for key, member in next, value do
    local name = is_list and key or type(key) == "string" and marks.text(key)
    count = count + 1
    if count > most_members or not name or is_list and key ~= count or brief(member, true) == nil then
      return nil
    end
    copy[name] = brief(member, true)
  end
  return copy
end

---@param path table
---@return any
local function value_at(path)
  local steps = paths.steps_of(path)
  ---@type any, integer
  local value, first = _G, 1
  for last = #steps, 1, -1 do
    if paths.sources[steps[last].shape] then
      local get, step = game.glances[steps[last].shape], steps[last]
      value, first = get and get(step.is_index and step.key or nil), last + 1
      break
    end
  end
  for position = first, #steps do
    value = fields.glance(value, steps[position].key)
  end
  return brief(value)
end

---@param wants_place boolean
---@param is_last boolean
---@param ... table the paths
---@return table
function glancing.glance(wants_place, is_last, ...)
  local values = {}
  for _, path in ipairs({ ... }) do
    local worked, value = host.try(function() return value_at(path) end)
    if worked then values[path.text] = value end
  end
  return {
    values = values,
    place = wants_place and marks.text(places.of_caller()) or nil,
    things = game.things(is_last),
  }
end

---@param path string
---@param key any
---@return string? nil if no path can name it
local function path_to(path, key)
  if type(key) == "number" then return key % 1 == 0 and ("%s[%d]"):format(path, key) or nil end
  if key:find("^[%a_][%w_]*$") then return path == "" and key or path .. "." .. key end
  return path ~= "" and key:find("^[%w_:%-%./ ]+$") and not tonumber(key) and ("%s[%s]"):format(path, key) or nil
end

local most_found, most_visited, deepest = 200, 200000, 5

--- The nearest first. Of a list, only the first item is looked into, as the others are usually like it.
---@param text string
---@return table[]
function glancing.find_fields(text)
  local wanted, found, visited = text:lower(), {}, 0
  local queue = { { value = _G, path = "", depth = 0 } }
  local seen = { [_G] = true, [rawget(_G, "modproof") or _G] = true, [rawget(_G, "package") or _G] = true }
  for _, holder in ipairs(queue) do
    for _, key in ipairs(fields.keys(holder.value)) do
      visited = visited + 1
      if visited > most_visited or #found == most_found then return found end
      local path = (key == 1 or type(key) == "string") and path_to(holder.path, key)
      local value = path and fields.glance(holder.value, key)
      local kind = type(value)
      if path and holder.depth > 0 and kind ~= "function" and tostring(key):lower():find(wanted, 1, true) then
        local shown = brief(value, true)
        found[#found + 1] = { name = path, help = shown == nil and kind or kind .. ": " .. tostring(shown) }
      end
      local is_holder = kind == "table" or kind == "function" and type(holder.value) == "table"
      if is_holder and not seen[value] and holder.depth + 1 < deepest then
        seen[value] = true
        queue[#queue + 1] = { value = value, path = path, depth = holder.depth + 1 }
      end
    end
  end
  return found
end

return glancing
