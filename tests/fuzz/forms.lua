-- A mod may show any text as a form.

local folder = ...
rawset(_G, "core", { is_yes = function(text) return text == "true" end })
local formspec = assert(loadfile(folder .. "formspec.lua"))({}, { Client = { plain = tostring } })
local meta = { get_string = function(_, key) return key end }

---@param input string
return function(input)
  for _, element in ipairs(formspec.elements_of(input, meta)) do
    assert(element.kind and element.name ~= "" and formspec.shown(element.value) ~= nil)
  end
  -- What is escaped, as core.formspec_escape does it, stays one text.
  local escaped = input:gsub("[\\%[%];,$]", "\\%0")
  local elements = formspec.elements_of("field[0,0;1,1;a;;" .. escaped .. "]button[0,0;1,1;b;" .. escaped .. "]")
  assert(#elements == 2 and elements[1].value == input and elements[2].value == input)
end
