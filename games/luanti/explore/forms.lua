-- Trials of a form that is open: each element, with what its mod may not expect, and each list of items.

local adapter, parts, trial, form, who = ...
local scene, note = parts.scene, type(trial.note) == "table" and trial.note or {}
local give, spot, wait = scene.give, scene.spot, scene.wait

local deepest, most_buttons = 6, 40
local depth = (note.depth or 0) + 1
if depth > deepest then return end

local node = core.get_node(form.at or vector.new(0, 0, 0)).name
local is_inventory = form.name == "" and not form.at
local kind = is_inventory and "the inventory" or form.at and node or form.name:gsub("%-?%d+", "#")
local family = "the form of " .. kind

local close = { submit = { quit = true }, by = who }

---@param title string
local function close_and_dig(title)
  -- The tester digs at once, as does a player whose digging ends just then.
  local quick = scene.steps(trial.steps, close, { dig = spot })
  local slow = scene.steps(trial.steps, close, wait(1), scene.dig(node, spot, "bob"), wait(1))
  scene.add(title .. "close it, and dig", slow, { note = { quick_dig = quick } })
end

if note.is_covered then return close_and_dig(("in the form of %s under another node, "):format(node)) end

-- A form with the same elements is the same form, whatever its numbers.
local elements, inputs, buttons, count_of, shape = {}, {}, {}, {}, who == "ann" and 0 or 1
for _, element in ipairs(adapter.players.forms.elements_of(form)) do
  local name = element.name:gsub("%d+", "#")
  count_of[name] = (count_of[name] or 0) + 1
  local is_text = element.kind == "field" or element.kind == "textarea"
  if count_of[name] <= 2 then table.insert(element.kind == "button" and buttons or elements, element) end
  if count_of[name] <= 2 and is_text then inputs[#inputs + 1] = element.name end
  local mark = count_of[name] == 1 and #buttons <= most_buttons and name or ""
  if element.kind == "tabheader" then mark = mark .. element.value end
  if type(element.value) == "table" and element.value[1] then mark = mark .. "rows" end
  for position = 1, #mark do
    shape = (shape * 31 + mark:byte(position)) % 99991
  end
end
local title = ("in %s (layout %d), "):format(family, shape)

-- The many states of a machine share one handler.
local handler = form.at and (core.registered_nodes[node] or {}).on_receive_fields
local code = handler and adapter.registry._LOADED.debug.getinfo(handler, "S")
if not parts.is_new((code and code.source:match("[^/]*$") .. code.linedefined or kind) .. " " .. shape) then
  return
end

--- What is entered may do harm only when it is used.
local aftermath = node ~= "air" and { wait(1.1), scene.act("punch", spot, who), scene.act("rightclick", spot, who) }
  or nil

---@param what string
local function add(what, ...)
  local next_note = { depth = depth, looks_at_inventory = is_inventory }
  scene.add(
    title .. what,
    scene.steps(trial.steps, ...),
    { family = family, note = next_note, ["then"] = aftermath }
  )
end

---@param values table
---@param is_raw boolean?
---@return table
local function submit(values, is_raw) return { submit = values, by = who, raw = is_raw } end

local odd_texts = {
  { "nothing", "" },
  { "a word", "abc" },
  { "a name", "bob" },
  { "1", "1" },
  { "0", "0" },
  { "-1", "-1" },
  { "1.5", "1.5" },
  { "a huge number", "99999999999" },
  { "nan", "nan" },
  { "signs", "%[(;,\\" },
  { "a long text", ("long "):rep(1000) },
}

---@param button string
local function try_button(button)
  add("click " .. button, submit({ [button] = true }))
  if not inputs[1] then return end
  add("click " .. button .. " with no fields", submit({ [button] = "" }, true))
  for _, odd in ipairs(#buttons <= 4 and odd_texts or { odd_texts[1], odd_texts[2], odd_texts[8] }) do
    local values = { [button] = true }
    for _, input in ipairs(inputs) do
      values[input] = odd[2]
    end
    add(("click %s with %s in each field"):format(button, odd[1]), submit(values))
  end
  -- One bad field among good ones gets past the mod's first checks.
  for _, input in ipairs(inputs[2] and #buttons <= 4 and scene.some(inputs, 6) or {}) do
    for _, odd in ipairs({ odd_texts[1], odd_texts[2], odd_texts[6], odd_texts[8], { "no field" } }) do
      local values = { [button] = true }
      for _, other in ipairs(inputs) do
        values[other] = "1"
      end
      values[input] = odd[2]
      add(("click %s with %s as %s"):format(button, odd[1], input), submit(values, odd[2] == nil or nil))
    end
  end
end

---@param element Element
local function try_element(element)
  local name, honest, raw = element.name, {}, { "", "abc" }
  if element.kind == "field" then
    for _, odd in ipairs(odd_texts) do
      add(("enter %s as %s"):format(odd[1], name), submit({ [name] = odd[2] }))
    end
  elseif element.kind == "checkbox" then
    honest = { not element.value }
  elseif element.items then
    for position = 1, #element.items do
      honest[position] = position
    end
    honest = scene.some(honest, #elements > 8 and 3 or 12)
    raw = { "", "abc", "999", "-1" }
  elseif element.kind == "scrollbar" then
    honest, raw = { 1, 1000 }, { "abc", "CHG:abc", "CHG:99999999", "CHG:-1" }
  elseif element.kind == "textlist" or element.kind == "table" then
    local column = element.kind == "table" and ":1" or ""
    for _, event in ipairs({ "CHG:1", "DCL:1", "CHG:2", "DCL:2", "CHG:0", "CHG:999", "DCL:999" }) do
      raw[#raw + 1] = event .. column
    end
  end
  for _, value in ipairs(honest) do
    add(("choose %s as %s"):format(tostring(value), name), submit({ [name] = value }))
  end
  for _, value in ipairs(raw) do
    add(('send "%s" as %s'):format(value, name), submit({ [name] = value }, true))
    -- A row is chosen first, and a button then acts on it.
    for _, button in ipairs(value:find("^CHG:[19]") and #buttons <= 12 and buttons or {}) do
      add(
        ('send "%s" as %s, and click %s'):format(value, name, button.name),
        submit({ [name] = value }, true),
        submit({ [button.name] = true })
      )
    end
  end
end

---@return string[] those that the form shows, as the step `move` names them
local function shown_lists()
  local lists, seen = {}, { main = true, craft = true, craftpreview = true }
  for owner, list in form.source:gmatch("%f[%w]list%[([^;%]]*);([^;%]]*);") do
    local at = owner:match("^nodemeta:(.*)")
      or form.at and (owner == "context" or owner == "current_name") and core.pos_to_string(form.at):sub(2, -2)
    local detached = owner:match("^detached:(.*)")
    local path = at and ("node[%s].inventory.%s"):format(at, list)
      or detached and ("detached[%s].%s"):format(detached, list)
      or list
    if not seen[path] then
      seen[path], lists[#lists + 1] = true, path
    end
  end
  return scene.some(lists, 6)
end

---@return string[]
local function samples()
  local found = { scene.stone .. " 9" }
  for _, name in ipairs({ "group:wood", "group:pickaxe", "group:sand", "group:book", "group:dye" }) do
    found[#found + 1] = scene.item_for(name)
  end
  for _, registered in ipairs({ core.registered_tools, core.registered_craftitems }) do
    for _, name in ipairs(scene.some(scene.own_names(registered), 3)) do
      found[#found + 1] = core.get_item_group(name, "not_in_creative_inventory") == 0 and name or nil
    end
  end
  return found
end

local function try_lists()
  local lists = shown_lists()
  local function move(from, to, count) return scene.act("move", { from = from, to = to, count = count }, who) end
  for _, item in ipairs(lists[1] and samples() or {}) do
    local hold, all = give("inventory.main[9]", item, who), {}
    for _, list in ipairs(lists) do
      local put = { hold, move("main[9]", list .. "[1]") }
      add(
        ("put %s into %s, and take it out"):format(item, list),
        put,
        move(list .. "[1]", list .. "[2]", 1),
        wait(0.3),
        move(list .. "[1]", "main"),
        move(list .. "[2]", "main")
      )
      all = scene.steps(all, put)
    end
    add("fill all with " .. item, all, wait(5))
    if node ~= "air" then add("fill all with " .. item .. ", and dig", all, scene.dig(node, spot, who)) end
    for _, button in ipairs(item == scene.stone .. " 9" and scene.some(buttons, 12) or {}) do
      add(("fill all with %s, and click %s"):format(item, button.name), all, submit({ [button.name] = true }))
    end
  end
  for _, list in ipairs(lists) do
    add("take from " .. list, move(list .. "[1]", "main"))
  end
end

add("close it", close)
add("send an unknown field", submit({ unknown = "1" }, true))
add("leave", { leave = who })
for _, button in ipairs(scene.some(buttons, most_buttons)) do
  try_button(button.name)
end
for _, element in ipairs(elements) do
  try_element(element)
end
try_lists()

if node ~= "air" and depth == 1 and who == "ann" then
  for _, button in ipairs(form.at and {} or scene.steps(scene.some(buttons, 8), { name = "quit" })) do
    add(
      "click " .. button.name .. " after bob has dug the node",
      scene.dig(node, spot, "bob"),
      submit({ [button.name] = true })
    )
  end
  close_and_dig(title)
end
