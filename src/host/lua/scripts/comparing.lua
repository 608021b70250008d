-- Comparing two values to any depth, and showing them as Lua.
local import = ...
local game = import("game")
local marks = import("marks")

local comparing = {}

local most_differences = 10
local longest_shown = 1000

---@param value table
---@return any[]
local function sorted_keys(value)
  local keys = {}
  for key in next, value do
    keys[#keys + 1] = key
  end
  table.sort(keys, function(a, b)
    local kind = type(a)
    if kind ~= type(b) then return kind < type(b) end
    if kind == "number" or kind == "string" then return a < b end
    return kind == "boolean" and b and not a
  end)
  return keys
end

local escapes = { ["\n"] = "\\n", ["\t"] = "\\t", ['"'] = '\\"', ["\\"] = "\\\\" }

---@param text string
---@return string
local function quoted(text)
  local unusual = marks.text(text) == text and '[%c"\\]' or '[%c"\\\128-\255]'
  return '"' .. text:gsub(unusual, function(byte) return escapes[byte] or ("\\%03d"):format(byte:byte()) end) .. '"'
end

---@param key any
---@return boolean
local function is_name(key) return type(key) == "string" and key:find("^[%a_][%w_]*$") ~= nil end

--- On one line, and cut where it gets long.
---@param outermost any
---@return string
function comparing.show(outermost)
  local room, above = longest_shown, {}
  local function show(value)
    local kind = type(value)
    local simpler = kind == "userdata" and game.simplify(value)
    if kind ~= "table" or above[value] then
      local text = kind == "number" and marks.digits(value)
        or kind == "string" and quoted(value:sub(1, longest_shown)) .. (#value > longest_shown and "..." or "")
        or kind == "table" and "<cycle>"
        or simpler and "<" .. show(simpler) .. ">"
        or tostring(value)
      room = room - #text
      return text
    end
    above[value], room = true, room - 4
    local parts = {}
    for position, key in ipairs(sorted_keys(value)) do
      if room <= 0 then
        parts[position] = "..."
        break
      end
      local label = key == position and "" or (is_name(key) and key or "[" .. show(key) .. "]") .. " = "
      room = room - #label
      parts[position] = label .. show(rawget(value, key))
    end
    above[value] = nil
    return parts[1] and "{ " .. table.concat(parts, ", ") .. " }" or "{}"
  end
  return show(outermost)
end

---@param actual string
---@param expected string
---@return string
local function first_difference(actual, expected)
  local at = 1
  while actual:byte(at) == expected:byte(at) do
    at = at + 1
  end
  local format = "from byte %d: expected %s, got %s"
  return format:format(at, quoted(expected:sub(at, at + 30)), quoted(actual:sub(at, at + 30)))
end

--- Tables are alike if they hold the same, whatever their metatables. All else is as `==` has it.
---@param actual any
---@param expected any
---@param tolerance number by which numbers may differ
---@return boolean are_alike
---@return string[] differences within the two
function comparing.compare(actual, expected, tolerance)
  local differences, count, visited = {}, 0, {}
  local function compare(a, b, path)
    if type(a) == "table" and type(b) == "table" then
      visited[a] = visited[a] or {}
      if visited[a][b] then return end
      visited[a][b] = true
      local all = {}
      for _, side in ipairs({ a, b }) do
        for key in next, side do
          all[key] = true
        end
      end
      for _, key in ipairs(sorted_keys(all)) do
        local step = is_name(key) and "." .. key or "[" .. comparing.show(key) .. "]"
        compare(rawget(a, key), rawget(b, key), path .. step)
      end
      return
    end
    if a == b or tolerance > 0 and type(a) == "number" and type(b) == "number" and math.abs(a - b) <= tolerance then
      return
    end
    count = count + 1
    if type(a) == type(b) and type(a) == "userdata" and comparing.show(a) == comparing.show(b) then
      local place = path ~= "" and "at " .. path .. ": " or ""
      table.insert(differences, place .. "two objects that only look alike: compare what they hold")
    elseif path ~= "" and count <= most_differences then
      table.insert(differences, ("at %s: expected %s, got %s"):format(path, comparing.show(b), comparing.show(a)))
    elseif path == "" and type(a) == "string" and type(b) == "string" and #a > 40 then
      differences[1] = first_difference(a, b)
    end
  end
  compare(actual, expected, "")
  if count > most_differences then table.insert(differences, ("and %d more"):format(count - most_differences)) end
  return count == 0, differences
end

return comparing
