-- The numbers and texts of Luanti's protocol, which has the high byte first.

local bytes = {}

---@param value number
---@return string
function bytes.u16(value) return string.char(math.floor(value / 256) % 256, value % 256) end

--- Also for one with a sign.
---@param value number
---@return string
function bytes.u32(value) return bytes.u16(math.floor(value / 65536)) .. bytes.u16(value) end

---@param text string
---@return string
function bytes.text(text) return bytes.u16(#text) .. text end

---@param text string
---@return string
function bytes.long_text(text) return bytes.u32(#text) .. text end

---@param pos table
---@return string
function bytes.node(pos) return bytes.u16(pos.x) .. bytes.u16(pos.y) .. bytes.u16(pos.z) end

---@param data string
---@param at integer
---@return integer
function bytes.u16_at(data, at)
  if at >= #data then error("modproof's client has got a packet from the server that is cut short", 0) end
  return data:byte(at) * 256 + data:byte(at + 1)
end

---@param data string
---@param at integer
---@return string
---@return integer next
function bytes.text_at(data, at)
  local after = at + 2 + bytes.u16_at(data, at)
  return data:sub(at + 2, after - 1), after
end

---@param data string
---@param at integer
---@return string
---@return integer next
function bytes.long_text_at(data, at)
  local after = at + 4 + bytes.u16_at(data, at) * 65536 + bytes.u16_at(data, at + 2)
  return data:sub(at + 4, after - 1), after
end

--- Chat goes as UTF-16.
---@param text string
---@return string
function bytes.wide_text(text)
  local units = text:gsub(".[\128-\191]?[\128-\191]?[\128-\191]?", function(letter)
    local code = letter:byte() % (#letter == 1 and 128 or 2 ^ (7 - #letter))
    for position = 2, #letter do
      code = code * 64 + letter:byte(position) % 64
    end
    if code < 0x10000 then return bytes.u16(code) end
    return bytes.u16(0xd7c0 + math.floor(code / 1024)) .. bytes.u16(0xdc00 + code % 1024)
  end)
  return bytes.u16(#units / 2) .. units
end

---@param code integer
---@return string
local function as_utf8(code)
  if code < 128 then return string.char(code) end
  local rest, room = "", 64
  while code >= room do
    rest, code, room = string.char(128 + code % 64) .. rest, math.floor(code / 64), room / 2
  end
  return string.char(256 - room * 2 + code) .. rest
end

---@param data string
---@param at integer
---@return string
---@return integer next
function bytes.wide_text_at(data, at)
  local letters, high, after = {}, 0, at + 2 + 2 * bytes.u16_at(data, at)
  for position = at + 2, after - 2, 2 do
    local unit = bytes.u16_at(data, position)
    if unit >= 0xd800 and unit < 0xdc00 then
      high = unit
    else
      local is_low = unit >= 0xdc00 and unit < 0xe000 and high > 0
      letters[#letters + 1] = as_utf8(is_low and (high - 0xd7c0) * 1024 + unit - 0xdc00 or unit)
    end
  end
  return table.concat(letters), after
end

return bytes
