-- A value as JSON.

local adapter = ...

local is_extra = { ['"by":'] = true, ['"raw"'] = true }
local escapes = { ['"'] = '\\"', ["\\"] = "\\\\" }
for byte = 0, 31 do
  escapes[string.char(byte)] = ("\\u%04x"):format(byte)
end

--- The engine's own writer has no empty list and no whole number.
---@param value any
---@return string
local function as_json(value)
  if type(value) == "string" then return '"' .. value:gsub('[%c"\\]', escapes) .. '"' end
  if type(value) ~= "table" then return type(value) == "number" and adapter.digits(value) or tostring(value) end
  local parts, is_list = {}, value[1] ~= nil or not next(value)
  for key, member in (is_list and ipairs or pairs)(value) do
    parts[#parts + 1] = is_list and as_json(member) or as_json(key) .. ":" .. as_json(member)
  end
  if is_list then return "[" .. table.concat(parts, ",") .. "]" end
  -- The key that names a step comes before `by` and the like.
  table.sort(parts, function(a, b)
    local is_a_extra, is_b_extra = is_extra[a:sub(1, 5)] == true, is_extra[b:sub(1, 5)] == true
    return is_b_extra and not is_a_extra or is_a_extra == is_b_extra and a < b
  end)
  return "{" .. table.concat(parts, ",") .. "}"
end

return as_json
