-- Reads the elements of a form that have a name, as src/gui/guiFormSpecMenu.cpp of Luanti does.

local _, parts = ...
local plain = parts.Client.plain

---@class Element
---@field kind string
---@field name string
---@field value any what it shows
---@field items string[]?
---@field closes boolean? a click on it, or Enter in it, closes the form
---@field sends_index boolean?

--- The pieces keep their escapes.
---@param text string
---@param separator string
---@return string[]
local function split(text, separator)
  local pieces, first, at = {}, 1, 1
  while true do
    at = text:find("[\\%" .. separator .. "]", at) --[[@as integer]]
    if not at then break end
    if text:sub(at, at) == separator then
      pieces[#pieces + 1], first = text:sub(first, at - 1), at + 1
    end
    at = at + (text:sub(at, at) == separator and 1 or 2)
  end
  pieces[#pieces + 1] = text:sub(first)
  return pieces
end

---@param text string?
---@return string
local function unescaped(text) return ((text or ""):gsub("\\(.?)", "%1")) end

---@param text string?
---@return string[]
local function list_of(text)
  local items = text and text ~= "" and split(text, ",") or {}
  for position, item in ipairs(items) do
    items[position] = unescaped(item)
  end
  return items
end

---@param name integer which of its parts that is; the label is the next
---@param closes boolean?
---@return function
local function button(name, closes)
  return function(it)
    return { kind = "button", name = it[name], value = unescaped(it[name + 1]), closes = closes }
  end
end

---@param kind string
---@return function
local function text_input(kind)
  return function(it)
    local name = #it <= 4 and 1 or 3
    return { kind = kind, name = it[name], value = unescaped(it[name + 2]), closes = true }
  end
end

---@param kind string
---@return function
local function rows(kind)
  return function(it) return { kind = kind, name = it[3], value = list_of(it[4]) } end
end

local readers = {
  button = button(3), button_exit = button(3, true), button_url = button(3), button_url_exit = button(3, true),
  image_button = button(4), image_button_exit = button(4, true), item_image_button = button(4),
  field = text_input("field"), textarea = text_input("textarea"),
  textlist = rows("textlist"), table = rows("table"),
}

function readers.pwdfield(it) return { kind = "field", name = it[3], value = "", closes = true } end
function readers.checkbox(it) return { kind = "checkbox", name = it[2], value = core.is_yes(it[4] or "") } end
function readers.scrollbar(it) return { kind = "scrollbar", name = it[4], value = tonumber(it[5]) or 0 } end
function readers.hypertext(it) return { kind = "hypertext", name = it[3], value = unescaped(it[4]) } end

function readers.dropdown(it)
  local items = list_of(it[4])
  -- Its first item is selected as it is added.
  local value = items[tonumber(it[5]) or 1] or not tonumber(it[5]) and items[1] or ""
  return { kind = "dropdown", name = it[3], items = items, value = value, sends_index = core.is_yes(it[6] or "") }
end

function readers.tabheader(it)
  local name = #it == 7 and 3 or 2
  local items = list_of(it[name + 1])
  return { kind = "tabheader", name = it[name], items = items, value = items[tonumber(it[name + 2]) or 1] or "" }
end

local formspec = {}

---@param source string
---@param meta table? of the node whose form it is, which fills in a default such as ${text}
---@return Element[]
function formspec.elements_of(source, meta)
  local elements, stays_open = {}, {}
  for _, text in ipairs(split(source, "]")) do
    local kind, rest = text:match("^%s*([%w_]+)%s*%[(.*)$")
    local it = rest and split(rest, ";")
    local element = readers[kind] and readers[kind](it)
    if kind == "field_close_on_enter" then stays_open[it[1]] = not core.is_yes(it[2] or "") end
    if element and (element.name or "") ~= "" then
      local key = meta and (kind == "field" or kind == "textarea") and element.value:match("^%${(.*)}$")
      if key and meta then element.value = meta:get_string(key) end
      elements[#elements + 1] = element
    end
  end
  for _, element in ipairs(elements) do
    if element.kind == "field" and stays_open[element.name] then element.closes = false end
  end
  return elements
end

--- As a player reads it.
---@param value any
---@return any
function formspec.shown(value)
  if type(value) ~= "table" then return type(value) == "string" and plain(value) or value end
  local items = {}
  for position, item in ipairs(value) do
    items[position] = plain(item)
  end
  return items
end

return formspec
