-- Whether anything has come of a step. A mod declines most by doing nothing, so only the game's state can tell.

local adapter = ...
local world = adapter.world

local effects = {}

-- How far from the target the map is looked at.
local reach = 16

local later_calls = 0
local after = core.after
rawset(core, "after", function(...)
  later_calls = later_calls + 1
  return after(...)
end)

local storages = {}
local get_mod_storage = core.get_mod_storage
rawset(core, "get_mod_storage", function(...)
  local storage = get_mod_storage(...)
  storages[core.get_current_modname() or ""] = storage
  return storage
end)

---@param facts table<string, any>
---@param name string
---@param fields table?
local function note_fields(facts, name, fields)
  for key, value in pairs(fields or {}) do
    facts[name .. " " .. tostring(key)] = value
  end
end

---@param facts table<string, any>
---@param name string
---@param inventory table?
local function note_items(facts, name, inventory)
  for list, stacks in pairs(inventory and inventory:get_lists() or {}) do
    for slot, stack in ipairs(stacks) do
      if not stack:is_empty() then facts[name .. list .. slot] = stack:to_string() end
    end
  end
end

---@param facts table<string, any>
---@param pos table
local function note_node(facts, pos)
  local name, node, meta = core.pos_to_string(pos), core.get_node(pos), core.get_meta(pos)
  facts[name] = node.name .. " " .. node.param2
  note_fields(facts, name, (meta:to_table() or {}).fields)
  note_items(facts, name, meta:get_inventory())
end

---@param facts table<string, any>
local function note_objects(facts)
  for id, object in pairs(core.object_refs) do
    local name, pos = "object " .. id, object:get_pos()
    if pos then
      -- A position is sent to the server in thousandths.
      facts[name] = ("%.1f %.1f %.1f %d"):format(pos.x + 1e-2, pos.y + 1e-2, pos.z + 1e-2, object:get_hp())
      facts[name .. " parent"] = object:get_attach()
      note_fields(facts, name, object:get_luaentity())
    end
    if pos and object:is_player() then
      note_items(facts, name, object:get_inventory())
      note_fields(facts, name .. " meta", object:get_meta():to_table().fields)
      note_fields(facts, name .. " privilege", core.get_player_privs(object:get_player_name()))
    end
  end
end

---@param facts table<string, any>
---@param middle table
local function note_surroundings(facts, middle)
  local low, high = vector.subtract(middle, reach), vector.add(middle, reach)
  for _, axis in ipairs({ "x", "y", "z" }) do
    low[axis], high[axis] = math.max(low[axis], world.low[axis]), math.min(high[axis], world.high[axis])
    if low[axis] > high[axis] then return end
  end
  local map = core.get_voxel_manip(low, high)
  facts.nodes, facts.params = table.concat(map:get_data(), " "), table.concat(map:get_param2_data(), " ")
  for _, pos in ipairs(core.find_nodes_with_meta(low, high)) do
    note_node(facts, pos)
  end
end

---@param facts table<string, any>
local function note_details(facts)
  for id, object in pairs(core.object_refs) do
    if object:get_pos() then
      local details = { object:get_properties(), object:get_armor_groups(), object:get_physics_override() or {} }
      facts["details " .. id] = dump(details) .. tostring(object:get_breath())
    end
  end
  for name in pairs(core.detached_inventories) do
    note_items(facts, "detached " .. name, core.get_inventory({ type = "detached", name = name }))
  end
  facts.time_of_day = core.get_timeofday()
end

--- Sounds, chat and the HUD are left out, as a mod may say why it declines.
---@param act Act
---@param target table
---@return table<string, any>
local function facts_of(act, target)
  local facts = { later_calls = later_calls, forms = act.client.forms }
  note_objects(facts)
  if target.under then note_node(facts, target.under) end
  -- The rest takes some milliseconds, so it is only for a step that passes if there is no change.
  if not act.expects_refusal then return facts end
  note_surroundings(facts, vector.round(target.under or act.object:get_pos() or vector.new(0, 0, 0)))
  note_details(facts)
  facts.timer = target.under and core.get_node_timer(target.under):get_timeout()
  for mod, storage in pairs(storages) do
    note_fields(facts, "storage " .. mod, storage:to_table().fields)
  end
  return facts
end

--- Runs `body`, in which no time may pass.
---@param act Act
---@param target table
---@param body function
---@return boolean whether the game has changed
function effects.of(act, target, body)
  local before = facts_of(act, target)
  body()
  for key, value in pairs(facts_of(act, target)) do
    local old = before[key]
    if old ~= value and (old == old or value == value) then return true end
    before[key] = nil
  end
  return next(before) ~= nil
end

return effects
