-- The form that a player has open, and the step `submit`.

local adapter, parts = ...
local acting, formspec, plain = parts.acting, parts.formspec, parts.Client.plain

local forms = {}

---@type table<Client, table>
local inventory_forms = setmetatable({}, { __mode = "k" })

---@param client Client
---@return table
function forms.of_inventory(client)
  local source, form = assert(client:object()):get_inventory_formspec() or "", inventory_forms[client]
  inventory_forms[client] = form and form.source == source and form or { name = "", source = source }
  return inventory_forms[client]
end

--- A node's form follows what the node says. What the player has entered stays until the form changes.
---@param form table
---@return Element[]
local function elements_of(form)
  local meta = form.at and core.get_meta(form.at)
  local source = meta and meta:get("formspec") or form.source
  form.source, form.entered = source, source == form.source and form.entered or {}
  local elements = formspec.elements_of(source, meta)
  for _, element in ipairs(elements) do
    if form.entered[element.name] ~= nil then element.value = form.entered[element.name] end
  end
  return elements
end

forms.elements_of = elements_of

---@param form table?
---@return table?
function forms.describe(form)
  if not form then return nil end
  local fields = {}
  for _, element in ipairs(elements_of(form)) do
    fields[element.name] = formspec.shown(element.value)
  end
  return { name = form.name, text = plain(form.source), fields = fields }
end

---@param element Element
---@param wanted any a number from 1, or an item's text
---@return integer
local function index_of(element, wanted)
  local items = formspec.shown(element.items)
  for position, item in ipairs(items) do
    if wanted == item or wanted == position then return position end
  end
  error(("%s has no %s (it has: %s)"):format(element.name, tostring(wanted), table.concat(items, ", ")), 0)
end

---@param element Element
---@param kind string
---@param value any
local function require_type(element, kind, value)
  if type(value) ~= kind then adapter.refuse("%s is a %s: give it a %s", element.name, element.kind, kind) end
end

-- For each kind of element, what the client sends if it is given that value.
local sent = {}

function sent.button(element, value)
  if value ~= true then adapter.refuse("%s is a button: give it true", element.name) end
  return plain(element.value)
end

function sent.field(element, value)
  if type(value) ~= "number" then require_type(element, "string", value) end
  return type(value) == "number" and adapter.digits(value) or value
end
sent.textarea = sent.field

function sent.checkbox(element, value)
  require_type(element, "boolean", value)
  return tostring(value)
end

function sent.dropdown(element, value)
  return element.sends_index and tostring(index_of(element, value)) or element.items[index_of(element, value)]
end

function sent.tabheader(element, value) return tostring(index_of(element, value)) end

function sent.scrollbar(element, value)
  require_type(element, "number", value)
  return "CHG:" .. math.floor(value)
end

function sent.hypertext(element, value)
  require_type(element, "string", value)
  return "action:" .. value
end

function sent.textlist(element, value)
  if type(value) == "number" then return ("CHG:%d%s"):format(value, element.kind == "table" and ":1" or "") end
  if type(value) == "string" and value:find("^%u%u%u:%d") then return value end
  adapter.refuse('%s is a list: give it the number of a row, or an event such as "DCL:2"', element.name)
end
sent.table = sent.textlist

--- What goes along with every click: all text, each dropdown unless one of them has changed, and each scrollbar.
---@param element Element
---@param clicked Element
---@param values table
---@return string?
local function sent_along(element, clicked, values)
  local given = values[element.name]
  if element.kind == "field" or element.kind == "textarea" then
    return given ~= nil and sent.field(element, given) or plain(element.value)
  elseif element.kind == "dropdown" and clicked.kind ~= "dropdown" and (given or element.value ~= "") then
    return sent.dropdown(element, given or plain(element.value))
  elseif element.kind == "scrollbar" then
    return "VAL:" .. math.floor(given or element.value)
  end
end

---@param client Client
---@param name string
---@return table form
---@return Element[] elements
---@return Element named
local function look_up(client, name)
  local form = client.form or forms.of_inventory(client)
  local elements, names = elements_of(form), {}
  for position, element in ipairs(elements) do
    if element.name == name then return form, elements, element end
    names[position] = element.name
  end
  local title = not client.form and "no form is open, and the inventory's" or form.at and "the node's form"
    or "the form " .. form.name
  error(("%s has no %s (it has: %s)"):format(title, name, names[1] and table.concat(names, ", ") or "nothing"), 0)
end

local keeps_value = {
  field = true, textarea = true, checkbox = true, dropdown = true, tabheader = true, scrollbar = true,
}

---@param client Client
---@param name string
---@param values table
local function click(client, name, values)
  local form, elements, clicked = look_up(client, name)
  local fields = { { name, sent[clicked.kind](clicked, values[name]) } }
  for _, element in ipairs(elements) do
    local value = element.name ~= name and sent_along(element, clicked, values)
    if value then fields[#fields + 1] = { element.name, value } end
    local given = values[element.name]
    if given ~= nil and (value or element == clicked) and keeps_value[element.kind] then
      form.entered[element.name] = element.items and element.items[index_of(element, given)] or given
    end
  end
  if clicked.kind == "field" then
    table.insert(fields, { "key_enter", "true" })
    table.insert(fields, { "key_enter_field", name })
  end
  if clicked.closes then
    table.insert(fields, { "quit", "true" })
    client.form = nil
  end
  client:send_fields(form, fields)
end

--- What has to be clicked for those values, in the order of the form, with the button last.
---@param client Client
---@param values table
---@return string[]
local function clicks_for(client, values)
  local elements
  for _, name in ipairs(adapter.definitions.sorted_keys(values)) do
    local _, all, element = look_up(client, name)
    elements = all
    sent[element.kind](element, values[name])
  end
  local clicks, button, field, is_listed = {}, nil, nil, {}
  for _, element in ipairs(elements or {}) do
    local name = element.name
    if values[name] ~= nil and not is_listed[name] then
      is_listed[name] = true
      if element.kind == "button" and button then adapter.refuse("give one button, not %s and %s", button, name) end
      if element.kind == "button" then
        button = name
      elseif element.kind == "field" then
        field = name
      elseif element.kind ~= "textarea" and values[name] ~= element.value then
        clicks[#clicks + 1] = name
      end
    end
  end
  clicks[#clicks + 1] = button or field
  if not clicks[1] then adapter.refuse("that changes nothing and sends nothing: name a button too") end
  return clicks
end

--- As a changed client could: these fields and no others, whatever the form has.
---@param client Client
---@param form table
---@param values table
local function send_raw(client, form, values)
  local fields = {}
  for position, name in ipairs(adapter.definitions.sorted_keys(values)) do
    fields[position] = { name, tostring(values[name]) }
  end
  client:send_fields(form, fields)
end

acting.add_step("submit", function(act, values, keys)
  local client = act.client
  values = type(values) == "string" and { [values] = true } or values
  if type(values) ~= "table" or values[1] ~= nil then
    adapter.refuse("expected a button's name, or an object of fields and their values")
  end
  local form = client.form or forms.of_inventory(client)
  if keys.raw then return send_raw(client, form, values) end
  local target = { under = form.at }
  local has_own_quit = (forms.describe(form) or {}).fields.quit ~= nil
  if values.quit == true and next(values, next(values)) == nil and not has_own_quit then
    return client:close_form()
  end
  if form.at and not parts.aiming.has_form(form.at) then error("the node whose form was open is gone", 0) end
  local clicks = clicks_for(client, values)
  act.seems_refused = not parts.effects.of(act, target, function()
    for _, name in ipairs(clicks) do
      if client:object() then click(client, name, values) end
    end
  end)
end)

return forms
