-- Trials of the nodes, items and recipes that the mods bring.

local adapter, parts = ...
local scene = parts.scene
local act, add, give, steps, spot, wait = scene.act, scene.add, scene.give, scene.steps, scene.spot, scene.wait
local source_of = adapter.registry._LOADED.debug.getinfo

local result = { nodes = {}, usable = {}, all = {}, out_of_reach = {} }

-- Within ann's reach.
local spots = {}
for z = 1, -1, -1 do
  for x = -3, 3 do
    spots[#spots + 1] = ("%d,0,%d"):format(x, z)
  end
end
result.spots = spots

--- A mod need not cope with an item that no player can get, such as the burning form of a furnace.
---@return table<string, boolean>
local function obtainable_items()
  local can_be_had = {}
  local found = can_be_had
  local function note(item) found[scene.real_name(type(item) == "string" and item or "")] = true end
  for _, entry in ipairs(adapter.definitions.recipes) do
    note(entry.recipe.output)
  end
  for name, definition in pairs(core.registered_items) do
    if ((definition.groups or {}).not_in_creative_inventory or 0) == 0 and (definition.description or "") ~= "" then
      note(name)
    end
  end
  found = setmetatable({}, { __index = can_be_had })
  for name, definition in pairs(core.registered_nodes) do
    definition = can_be_had[name] and definition or {}
    if definition.drop ~= name then note(definition.drop) end
    for _, chance in ipairs(type(definition.drop) == "table" and definition.drop.items or {}) do
      for _, item in ipairs(chance.items or {}) do
        note(item)
      end
    end
  end
  return found
end

local modifiers_of = {}
for number, modifier in ipairs(core.registered_abms) do
  for _, name in ipairs(type(modifier.nodenames) == "table" and modifier.nodenames or { modifier.nodenames }) do
    modifiers_of[name] = (modifiers_of[name] or "") .. number .. " "
  end
end

--- Items with the same code behave much alike, as the thousand shapes of a saw do.
---@param name string
---@return string
local function class_of(name)
  local definition, marks = core.registered_items[name], { modifiers_of[name] }
  for key, value in next, definition do
    local code = type(value) == "function" and source_of(value, "S")
    marks[#marks + 1] = code and key .. code.source .. code.linedefined or type(value) == "table" and key or nil
  end
  table.sort(marks)
  return definition.type .. table.concat(marks)
end

---@param name string
local function try_node(name)
  local place = act("place", { at = spot, item = name })
  local note = function() return { node = name } end
  scene.add_with_breaks("place " .. name, { place }, note())
  add("wait beside " .. name, { place, wait(3) }, { ["then"] = scene.dig(name), note = note() })
  add("dig " .. name, steps(place, scene.dig(name)))
  add("dig " .. name .. " by hand", { place, act("dig", spot) })
  add("bob digs " .. name, steps(place, scene.dig(name, spot, "bob")))
  add("walk into " .. name, { place, act("walk", "0,-0.5,0"), give("pos", { x = 0, y = 0.5, z = 0 }), wait(1.1) })
  add("dig the floor under " .. name, steps(place, scene.dig(scene.stone, scene.floor)))
  add("place " .. name .. " on a wall, and on itself", {
    act("place", { at = "0,0,1", item = scene.stone }),
    act("place", { at = spot, item = name, on = "0,0,1" }),
    act("place", { at = "0,1,0", item = name }),
    act("place", { at = "1,0,0", item = name }),
  })
  local definition = core.registered_nodes[name]
  -- A player's digging begins with a punch, whose fault would hide the other.
  if rawget(definition, "on_punch") and scene.can_dig(name) then
    add("dig " .. name .. " at once", { place, { dig = spot } })
  end
  -- A chest whose lid cannot open stays the node that it was.
  if rawget(definition, "on_rightclick") then
    local cover = act("place", { at = "0,1,0", item = scene.stone })
    local click = act("rightclick", spot)
    add("rightclick " .. name .. " under another node", { place, cover, click }, { note = { is_covered = true } })
  end
  local has_click = definition.on_rightclick or definition.on_construct or definition.after_place_node
  for _, verb in ipairs({ "punch", has_click and "rightclick" or nil }) do
    scene.add_with_breaks(verb .. " " .. name, { place, act(verb, spot) }, note())
    add(verb .. " " .. name .. " three times", { place, act(verb, spot), act(verb, spot), act(verb, spot) })
    add(verb .. " " .. name .. ", and dig it", steps(place, act(verb, spot), scene.dig(name)))
    add(
      verb .. " " .. name .. " with an item",
      { place, give("wielded", scene.stone .. " 5"), act(verb, spot) },
      { note = note() }
    )
    add(verb .. " " .. name .. " as bob", { place, act(verb, spot, "bob") }, { note = note() })
  end
end

---@param name string
---@param definition table
local function try_item(name, definition)
  local hold = give("wielded", name)
  add(
    "drop " .. name,
    { hold, act("move", { from = "main[1]", to = "ground" }), wait(1), act("punch", "__builtin:item") }
  )
  local drop = { give("inventory.main[2]", scene.stone), act("move", { from = "main[2]", to = "ground" }) }
  local targets =
    { { "nothing" }, { "a node", scene.floor }, { "a player", "bob" }, { "an entity", "__builtin:item", drop } }
  for _, target in ipairs(targets) do
    for _, is_secondary in ipairs({ false, true }) do
      local title = ("%s %s on %s"):format(is_secondary and "right-click with" or "use", name, target[1])
      local use = act("use", { item = name, on = target[2], secondary = is_secondary })
      if not is_secondary and not definition.on_use then use = target[2] and act("punch", target[2]) end
      local has_code = rawget(definition, "on_use")
        or rawget(definition, "on_secondary_use")
        or rawget(definition, "on_place")
      if use and has_code then
        scene.add_with_breaks(title, steps(hold, target[3], use))
        add(title .. " three times", steps(hold, target[3], use, use, use))
      elseif use and definition.type == "tool" then
        add(title, steps(hold, target[3], use))
      end
    end
  end
  if definition.type == "tool" then add("dig with " .. name, { hold, act("dig", scene.floor) }) end
end

---@param names string[]
---@param title string
---@param steps_for fun(name: string, at: string): table[]
local function in_batches(names, title, steps_for)
  for first = 1, #names, #spots do
    local all, last = {}, math.min(first + #spots - 1, #names)
    for position = first, last do
      all = steps(all, steps_for(names[position], spots[position - first + 1]))
    end
    add(("%s %s to %s"):format(title, names[first], names[last]), all)
  end
end

local function try_recipes()
  local crafts, seen = {}, {}
  for _, entry in ipairs(adapter.definitions.recipes) do
    local output = scene.is_own[entry.mod] and scene.real_name(tostring(entry.recipe.output or ""))
    for _, recipe in ipairs(output and not seen[output] and core.get_all_craft_recipes(output) or {}) do
      local grid, width = { "", "", "", "", "", "", "", "", "" }, recipe.width > 0 and recipe.width or 3
      for position, ingredient in pairs(recipe.items) do
        grid[math.floor((position - 1) / width) * 3 + (position - 1) % width + 1] = scene.item_for(ingredient) or ""
      end
      if recipe.method == "normal" and width <= 3 and #grid == 9 and not seen[output] then
        crafts[#crafts + 1], seen[output] = output, { give("inventory.craft", grid), act("craft", output) }
      end
    end
  end
  in_batches(crafts, "craft", function(name) return seen[name] end)
  result.crafts = {}
  for position, name in ipairs(scene.some(crafts, 50)) do
    result.crafts[position] = seen[name]
  end
end

--- Enough of its nodes, for long enough, that it is all but sure to run.
---@param modifier table
---@param number integer
---@param can_be_had table<string, boolean>
local function try_modifier(modifier, number, can_be_had)
  local function first_of(names, must_be_had)
    for _, wanted in ipairs(type(names) == "table" and names or { names }) do
      local name = scene.item_for(wanted)
      if name and (can_be_had[name] or not must_be_had) then return name end
    end
  end
  local title = ("the block modifier %s"):format(modifier.label or number)
  local node, neighbour = first_of(modifier.nodenames, true), first_of(modifier.neighbors or {}, false)
  if not node then return table.insert(result.out_of_reach, title .. ": no player can place its nodes") end
  local all, chance = {}, math.max(tonumber(modifier.chance) or 50, 1)
  local count = math.min(math.ceil(chance), 7)
  for position = 1, count do
    all[#all + 1] = act("place", { at = spots[position], item = node })
    if neighbour and can_be_had[neighbour] then
      all[#all + 1] = act("place", { at = spots[position + 7], item = neighbour })
    end
  end
  local rounds = chance > 1 and math.ceil(5 * chance / count) or 2
  add("wait for " .. title, steps(all, wait(math.min((tonumber(modifier.interval) or 10) * rounds + 1, 600))))
end

local can_be_had, tried_of_class, plain_nodes, hidden = obtainable_items(), {}, {}, {}
for _, name in ipairs(scene.own_names(core.registered_items)) do
  local definition = core.registered_items[name]
  local class = can_be_had[name] and name ~= "" and class_of(name)
  if class then
    tried_of_class[class] = (tried_of_class[class] or 0) + 1
    result.all[#result.all + 1] = name
  end
  local is_usable = definition.on_use or rawget(definition, "on_secondary_use") or definition.type ~= "node"
  if not class then
    hidden[#hidden + 1] = name ~= "" and name or nil
  elseif tried_of_class[class] <= 2 then
    if definition.type == "node" then table.insert(result.nodes, name) end
    if definition.type == "node" then try_node(name) end
    if is_usable then table.insert(result.usable, name) end
    if is_usable or rawget(definition, "on_drop") or rawget(definition, "on_place") then
      try_item(name, definition)
    end
  else
    plain_nodes[#plain_nodes + 1] = name
  end
end
in_batches(plain_nodes, "handle", function(name, at)
  local definition = core.registered_items[name]
  local use = definition.on_use and act("use", { item = name, on = scene.floor })
  if definition.type ~= "node" then
    return steps(use, act("use", { item = name, on = scene.floor, secondary = true }))
  end
  local click = definition.on_rightclick and act("rightclick", at)
  return steps(
    use,
    act("place", { at = at, item = name }),
    click,
    act("punch", at),
    scene.can_dig(name) and { dig = at }
  )
end)
try_recipes()
for number, modifier in ipairs(core.registered_abms) do
  if scene.is_own[modifier.mod_origin] then try_modifier(modifier, number, can_be_had) end
end
if hidden[1] then
  local line = "%d items that no player can get are tried only where play brings them about, such as %s"
  table.insert(result.out_of_reach, line:format(#hidden, table.concat(scene.some(hidden, 10), ", ")))
end

return result
