-- What can be tried next, in the game as a trial has left it.

local adapter, parts, trial = ...
local scene, note = parts.scene, type(trial.note) == "table" and trial.note or {}
local act, give, spot, wait = scene.act, scene.give, scene.spot, scene.wait
local roster = adapter.players.roster

---@return table[]
local function after(...) return scene.steps(trial.steps, ...) end

-- Each trial from here would have to go all that way again.
if #trial.steps > 40 then return {} end

local known = {}

--- True only the first time in all trials.
---@param mark string
---@return boolean
function parts.is_new(mark)
  local is_new = not trial.known:find("\n" .. mark .. "\n", 1, true)
  known[#known + 1] = is_new and mark or nil
  return is_new
end

local middle = vector.new(0, 0, 0)
local node = core.get_node(middle).name

local function wait_for_work()
  local timer = core.get_node_timer(middle)
  local left = math.max(parts.pending.longest_wait(), timer:is_started() and timer:get_timeout() * 2 or 0)
  if left <= 0 then return end
  local long = wait(math.min(left + 1, 600))
  scene.add(trial.name .. ", and wait", after(long), { note = { node = note.node } })
  if parts.pending.longest_wait() < 4 then return end
  scene.add(trial.name .. ", leave, and wait", after({ leave = "ann" }, long))
  if note.node then scene.add(trial.name .. ", dig, and wait", after(scene.dig(node), long)) end
end

--- Such as a lamp that is now on, which no player can place.
local function try_changed_node()
  local more = { family = "what " .. note.node .. " turns into", note = { node = note.node } }
  for _, verb in ipairs({ "punch", "rightclick" }) do
    scene.add(verb .. " " .. node, after(act(verb, spot)), more)
  end
  scene.add("wait beside " .. node, after(wait(3)), more)
  scene.add("dig " .. node, after(scene.dig(node)))
end

---@param name string
---@param pos table
local function try_entity(name, pos)
  local near = give("pos", { x = pos.x, y = pos.y, z = pos.z - 1.5 })
  local punch, click = act("punch", name), act("rightclick", name)
  scene.add("meet " .. name, after(wait(10)))
  scene.add_with_breaks("punch " .. name, after(near, punch))
  scene.add_with_breaks("right-click " .. name, after(near, click))
  scene.add("right-click " .. name .. " twice", after(near, click, wait(1), click))
  scene.add("right-click " .. name .. " with an item", after(near, give("wielded", scene.stone .. " 5"), click))
  scene.add("punch " .. name .. " as bob", after(give("pos", pos, "bob"), act("punch", name, "bob")))
  scene.add("stay near " .. name, after(near, wait(30)))
  scene.add("leave " .. name .. " alone", after({ leave = "ann" }, { leave = "bob" }, wait(5)))
  scene.add("restart with " .. name, after(), { ["then"] = { { restart = true }, wait(3), near, click, punch } })
  scene.add(
    "right-click " .. name .. ", and restart",
    after(near, click),
    { ["then"] = { { restart = true }, wait(1) } }
  )
  local fight = after(scene.dig(scene.stone)[1])
  for _ = 1, 12 do
    fight = scene.steps(fight, near, punch)
  end
  scene.add("kill " .. name, fight)
end

if note.is_first then wait_for_work() end
if
  note.node
  and node ~= note.node
  and scene.owns(node, core.registered_nodes[node] or {})
  and parts.is_new(node)
then
  try_changed_node()
end

-- Where the node stays away after a slow dig, it must after a quick one.
if note.quick_dig and parts.count_returned() == 0 and node == "air" then
  local check = { { value = "dug_nodes.back", is = 0 } }
  scene.add(trial.name .. " at once", note.quick_dig, { ["then"] = { wait(1) }, assert = check })
end

local met = {}
for _, id in ipairs(adapter.definitions.sorted_keys(core.luaentities)) do
  local entity = core.luaentities[id]
  local name, pos = entity.name, entity.object:get_pos()
  local definition = pos and not met[name] and core.registered_entities[name]
  met[name or ""] = true
  if definition and scene.owns(name, definition) and parts.is_new("entity " .. name) then try_entity(name, pos) end
end

for _, who in ipairs({ "ann", "bob" }) do
  local client = roster.find(who)
  local form = client and client.form
  if client and who == "ann" and not form and note.looks_at_inventory then
    form = adapter.players.forms.of_inventory(client)
  end
  if form and form.name ~= "__builtin:death" then adapter.include("explore/forms.lua", parts, trial, form, who) end
end

return { trials = scene.trials, known = known }
