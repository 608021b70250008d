-- The actions of the random sequences. They keep to a few places, so that things meet.

local _, parts, items, commands = ...
local scene = parts.scene

---@param choices any[]
---@return table
local function one_of(choices) return { one_of = choices } end

local at = one_of({ "0,0,0", "0,0,0", "1,0,0", "-1,0,0", "0,0,1", "0,1,0", "1,0,1" })
local who = one_of({ "ann", "ann", "ann", "bob" })
local item = one_of({ scene.stone, unpack(scene.some(items.all, 200)) })
local actions = {}

---@param weight integer
---@param action table a step, or a list of them
local function add(weight, action)
  for _ = 1, weight do
    actions[#actions + 1] = action
  end
end

add(6, { place = { at = at, item = items.nodes[1] and one_of(items.nodes) or scene.stone }, by = who })
add(2, { punch = at, by = who })
add(3, { rightclick = at, by = who })
add(1, scene.steps(scene.dig(scene.stone)[1], { dig = at, by = "ann" }))
add(1, scene.give("wielded", item))
add(1, { wait = { ms = one_of({ 50, 300, 1100 }) } })
add(1, one_of({ scene.give("hp", 0), { submit = { quit = true }, by = who }, { leave = "bob" }, { join = "bob" } }))
if items.usable[1] then
  add(3, {
    use = { item = one_of(items.usable), on = one_of({ at, at, "bob" }), secondary = one_of({ false, true }) },
    by = "ann",
  })
end
if commands[1] then add(4, one_of(commands)) end
if items.crafts[1] then add(1, one_of(items.crafts)) end

return actions
