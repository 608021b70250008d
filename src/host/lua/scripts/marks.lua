-- Texts that stand for what JSON cannot hold. src/protocol/marked_text.hpp has the kinds.

local marks = {}

local sign = "\239\183\144"
local kind_of_number = rawget(math, "type") -- from Lua 5.3 on
local rest = "[\128-\191]"
local characters = {
  "[\194-\223]" .. rest,
  "\224[\160-\191]" .. rest,
  "\237[\128-\159]" .. rest,
  "[\225-\236\238\239]" .. rest .. rest,
  "\240[\144-\191]" .. rest .. rest,
  "[\241-\243]" .. rest .. rest .. rest,
  "\244[\128-\143]" .. rest .. rest,
}

---@param kind string
---@param shown string
---@return string
function marks.make(kind, shown) return sign .. kind .. shown end

---@param text string
---@return string
function marks.text(text)
  local others = text
  for _, character in ipairs(characters) do
    if not others:find("[\128-\255]") then break end
    others = others:gsub(character, ".")
  end
  if not others:find("[\128-\255]") and not text:find(sign, 1, true) then return text end
  return marks.make("b", (text:gsub("[\\\128-\255]", function(byte) return ("\\x%02X"):format(byte:byte()) end)))
end

--- In the fewest digits that lose nothing.
---@param number number
---@return string
function marks.digits(number)
  if number ~= number then return "nan" end
  if number == math.huge or number == -math.huge then return number > 0 and "inf" or "-inf" end
  if kind_of_number and kind_of_number(number) == "integer" then return tostring(number) end
  if number % 1 == 0 and math.abs(number) < 2 ^ 63 then return ("%.0f"):format(number) end
  for precision = 14, 16 do
    local text = ("%." .. precision .. "g"):format(number)
    if tonumber(text) == number then return text end
  end
  return ("%.17g"):format(number)
end

local words = { nan = 0 / 0, inf = math.huge, ["-inf"] = -math.huge, ["true"] = true, ["false"] = false }

--- The value that it stands for, or else how that is shown.
---@param text string
---@return any
function marks.undo(text)
  if text:sub(1, #sign) ~= sign then return text end
  local kind, shown = text:sub(#sign + 1, #sign + 1), text:sub(#sign + 2)
  if kind == "b" then
    return (shown:gsub("\\x(%x%x)", function(code) return string.char(tonumber(code, 16)) end))
  end
  if kind ~= "n" and kind ~= "k" then return shown end
  if words[shown] ~= nil then return words[shown] end
  return tonumber(shown)
end

return marks
