-- The players in a test in Lua: t.join, t.player and t.refused.

local adapter, parts = ...
local acting, aiming, roster = parts.acting, parts.aiming, parts.roster

--- A vector or an ObjectRef, as a step names it.
---@param what any
---@return any
local function named(what)
  if type(what) == "userdata" then return "object " .. tostring(aiming.id_of(what)) end
  if type(what) == "table" and what.player_name then return what.player_name end
  return type(what) == "table" and what.x and ("%.14g,%.14g,%.14g"):format(what.x, what.y, what.z) or what
end

-- The operand of each step, from a method's arguments.
local operands = {
  dig = named, punch = named, rightclick = named, look = named, walk = named,
  place = function(at, item, on) return { at = named(at), item = item, on = named(on) } end,
  use = function(item, on, secondary) return { item = item, on = named(on), secondary = secondary } end,
  move = function(from, to, count) return { from = from, to = to, count = count } end,
  craft = function(item) return item end,
  chat = function(text) return text end,
  submit = function(values) return values end,
}

---@param actions table
---@param name string? nil for the tester
---@return table
local function player_named(actions, name)
  ---@type table<string, any>
  local player = { player_name = name or roster.tester }
  local methods = {
    leave = function() return actions.step({ leave = player.player_name }) end,
    read = function(path) return actions.read(("players[%s].%s"):format(player.player_name, path)) end,
    set = function(path, value) return actions.set(("players[%s].%s"):format(player.player_name, path), value) end,
    object = function() return roster.get(name):object() end,
  }
  for verb, operand in pairs(operands) do
    methods[verb] = function(...) return actions.step({ [verb] = operand(...), by = name }) end
  end
  for verb, method in pairs(methods) do
    player[verb] = function(self, ...)
      if self ~= player then adapter.refuse("write a colon, as in bob:%s(...)", verb) end
      return method(...)
    end
  end
  return player
end

---@param actions table
function adapter.game.add_actions(actions)
  function actions.join(name, options)
    local operand = { name = name }
    for key, value in pairs(options or {}) do
      operand[key] = key == "at" and named(value) or value
    end
    actions.step({ join = operand })
    return player_named(actions, name)
  end

  function actions.player(name)
    roster.get(name)
    return player_named(actions, name)
  end

  function actions.refused(body)
    if type(body) ~= "function" then adapter.refuse("expected t.refused(function() ... end)") end
    acting.last, acting.expects_refusal = nil, true
    local worked, problem = adapter.protect(body)
    acting.expects_refusal = false
    local last = acting.last or {}
    local is_refusal = last.refusal and tostring(problem):find(last.refusal, 1, true)
    if not worked and not is_refusal then error(problem, 0) end
    if not worked or last.seems_refused then return last.refusal or "nothing has come of it" end
    adapter.fail("the game to refuse", acting.last and "no refusal" or "no action of a player")
  end
end
