-- Trials of what any player does, which reach the callbacks that mods register for all.

local _, parts, items = ...
local scene = parts.scene
local act, add, give, steps, spot, wait = scene.act, scene.add, scene.give, scene.steps, scene.spot, scene.wait

-- This one begins without players, so that a fault at joining is found, and is not in the way of the start.
table.insert(scene.trials, 1, { name = "join", steps = { { join = "ann" }, wait(2), { join = "bob" } } })
add("leave at once", { { join = "cat" }, { leave = "cat" }, wait(6) })
add("leave, and come back", { { leave = "ann" }, wait(1), { join = "ann" }, wait(2) })
add("all leave", { { leave = "ann" }, { leave = "bob" }, wait(11) })
add("wait for a minute", { wait(61) })
add(
  "wait through a night",
  { { set = { ["time.of_day"] = 0.99 } }, wait(20), { set = { ["time.of_day"] = 0.2 } }, wait(20) }
)
add("get hurt", { give("hp", 5), give("breath", 0), wait(3) })
add("walk", { act("walk", "6,-0.5,6"), act("look", "0,9,0"), act("walk", "0,-0.5,-3") })
add(
  "die, and respawn",
  { give("inventory.main[1]", scene.stone), give("hp", 0), wait(1), act("punch", scene.floor), wait(1) }
)
add("kill another player", { give("hp", 1, "bob"), act("punch", "bob"), wait(1) })
-- The game's own pages are many, and no business of a mod that does not touch them.
if parts.files.count("inventory_formspec", "sfinv", "unified_inventory", "i3.") > 0 then
  add("open the inventory", {}, { note = { looks_at_inventory = true } })
end
scene.add_with_breaks("punch another player", { act("punch", "bob") })
scene.add_with_breaks("right-click another player", { act("rightclick", "bob") })
scene.add_with_breaks("punch the floor", { act("punch", scene.floor) })
scene.add_with_breaks("place stone", { act("place", { at = spot, item = scene.stone }) })
scene.add_with_breaks("dig the floor", scene.dig(scene.stone, scene.floor))
for _, line in ipairs({ "hello", "bob: hello", "@bob %s %1 [", "7" }) do
  scene.add_with_breaks("say " .. line, { act("chat", line) })
end
add("move and drop an item", {
  give("inventory.main[1]", scene.stone .. " 9"),
  act("move", { from = "main[1]", to = "main[2]", count = 1 }),
  act("move", { from = "main[2]", to = "craft[1]" }),
  act("move", { from = "main[1]", to = "ground" }),
  wait(1),
  act("punch", "__builtin:item"),
})
for _, food in ipairs({ "mapgen_apple", "default:apple" }) do
  if scene.item_for(food) then add("eat", { give("hp", 5), act("use", scene.item_for(food)) }) end
end
local tree = scene.item_for("mapgen_tree") or scene.item_for("group:tree")
local wood = tree and core.get_craft_result({ method = "normal", width = 1, items = { tree } }).item:get_name()
if wood and wood ~= "" then add("craft wood", { give("inventory.main[1]", tree), act("craft", wood) }) end

local restart = { { restart = true }, wait(3) }
add("restart", { wait(1) }, { ["then"] = restart })
local nodes, spots = scene.some(items.nodes, 200), items.spots
for first = 1, #nodes, #spots do
  local before, after = {}, {}
  for position = first, math.min(first + #spots - 1, #nodes) do
    local at = spots[position - first + 1]
    before = steps(before, act("place", { at = at, item = nodes[position] }), act("rightclick", at))
    after = steps(after, act("punch", at), act("rightclick", at))
  end
  add("restart with " .. nodes[first] .. " and others", before, { ["then"] = steps(restart, after) })
end

-- These give way to the trials of an entity that play has brought about, which has all that its maker gives it.
for _, name in ipairs(scene.own_names(core.registered_entities)) do
  local spawn =
    { give("privs", { "give", "interact", "shout" }), act("chat", "/spawnentity " .. name .. " 0,0,-1") }
  local doubt = parts.files.count('"' .. name .. '"') > 1 and "its mod makes it in another way" or nil
  add("meet " .. name, spawn, { late = true, doubt = doubt })
end
