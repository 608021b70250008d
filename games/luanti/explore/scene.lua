-- The place of all trials: a floor, the ordinary players ann and bob, and a node before them.

local adapter, ids = ...

local scene = {
  env = { floor = "mapgen_stone", players = { "ann", "bob" } },
  spot = "0,0,0",
  floor = "0,-1,0",
  trials = {},
  ---@type table<string, boolean> the mods under test
  is_own = {},
}

for _, id in ipairs(ids) do
  for _, member in ipairs(adapter.addon_of(id).members) do
    scene.is_own[member] = true
  end
end

---@param name string
---@param definition table
---@return boolean whether a mod under test has registered or overridden it
function scene.owns(name, definition)
  for mod in pairs(adapter.definitions.changed_by[name] or {}) do
    if scene.is_own[mod] then return true end
  end
  return scene.is_own[definition.mod_origin] == true
end

---@param registered table<string, table>
---@return string[]
function scene.own_names(registered)
  local names = {}
  for name, definition in pairs(registered) do
    if scene.owns(name, definition) then names[#names + 1] = name end
  end
  table.sort(names)
  return names
end

--- Each argument is a step, or a list of them.
---@return table[]
function scene.steps(...)
  local all = {}
  for position = 1, select("#", ...) do
    local part = select(position, ...) or {}
    for _, step in ipairs((part[1] or not next(part)) and part or { part }) do
      all[#all + 1] = step
    end
  end
  return all
end

---@param seconds number
---@return table
function scene.wait(seconds) return { wait = { ms = math.ceil(seconds * 1000) } } end

---@param verb string
---@param operand any
---@param who string?
---@return table
function scene.act(verb, operand, who) return { [verb] = operand, by = who or "ann" } end

---@param field string
---@param value any
---@param who string?
---@return table
function scene.give(field, value, who)
  return { set = { [("players[%s].%s"):format(who or "ann", field)] = value } }
end

--- A moment passes before the adapter looks, as a mod may show its form only then.
---@param name string
---@param steps table[]
---@param more table? other keys of the trial
function scene.add(name, steps, more)
  local trial = { name = name, env = scene.env, steps = scene.steps(steps, scene.wait(0.25)) }
  for key, value in pairs(more or {}) do
    trial[key] = value
  end
  scene.trials[#scene.trials + 1] = trial
end

--- The same, and what it sets off is then waited for, and broken off.
---@param name string
---@param steps table[]
---@param note table?
function scene.add_with_breaks(name, steps, note)
  note = note or {}
  note.is_first = true
  scene.add(name, steps, { note = note })
  scene.add(name .. ", and ann leaves", scene.steps(steps, { leave = "ann" }), { ["then"] = { scene.wait(1) } })
  scene.add(name .. ", and ann dies", scene.steps(steps, scene.give("hp", 0)))
end

---@param node string
---@return string empty for the hand
local function quickest_tool(node)
  local groups, best, best_time = (core.registered_nodes[node] or {}).groups or {}, "", math.huge
  for name, tool in pairs(core.registered_tools) do
    local digging = tool.tool_capabilities
      and not tool.on_use
      and core.get_dig_params(groups, tool.tool_capabilities)
    if digging and digging.diggable and (digging.time < best_time or digging.time == best_time and name < best) then
      best, best_time = name, digging.time
    end
  end
  return best
end

--- The tester digs anything, so it must be asked to dig only what a player can.
---@param node string
---@return boolean
function scene.can_dig(node)
  local definition = core.registered_nodes[node]
  local by_hand = core.get_dig_params(definition.groups or {}, ItemStack(""):get_tool_capabilities()).diggable
  return definition.pointable ~= false and (by_hand or quickest_tool(node) ~= "")
end

---@param node string
---@param at string?
---@param who string?
---@return table[]
function scene.dig(node, at, who)
  return { scene.give("wielded", quickest_tool(node), who), scene.act("dig", at or scene.spot, who) }
end

--- At most that many, spread evenly.
---@param list any[]
---@param most integer
---@return any[]
function scene.some(list, most)
  if #list <= most then return list end
  local chosen = {}
  for position = 1, most do
    chosen[position] = list[math.floor((position - 1) * #list / most) + 1]
  end
  return chosen
end

---@param text string
---@return string
function scene.real_name(text)
  local name = text:match('^"?([^%s"]*)')
  return core.registered_aliases[name] or name
end

scene.stone = scene.real_name("mapgen_stone")

---@param ingredient string a name, or as "group:wood,flammable"
---@return string? an item that serves as it
function scene.item_for(ingredient)
  local groups = ingredient:match("^group:(.*)")
  if not groups then return core.registered_items[scene.real_name(ingredient)] and scene.real_name(ingredient) end
  scene.in_groups = scene.in_groups or {}
  for name, definition in pairs(scene.in_groups[groups] == nil and core.registered_items or {}) do
    local fits, best = true, scene.in_groups[groups]
    for group in groups:gmatch("[^,]+") do
      fits = fits and ((definition.groups or {})[group] or 0) ~= 0
    end
    scene.in_groups[groups] = fits and (not best or name < best) and name or best or false
  end
  return scene.in_groups[groups] or nil
end

return scene
