-- The `t` that a test function gets: what include/modproof/test.hpp gives one in C++, and the checks.
local import = ...
local checks = import("checks")
local game = import("game")
local host = import("host")
local plain = import("plain")
local tasks = import("tasks")

local context = {}

---@param key string
---@param what any
---@return any
local function operand(key, what) return type(what) == "table" and what or { [key] = what } end

---@param mod table
---@return table
function context.make(mod)
  local actions = { read = mod.read, set = mod.set }

  ---@param step table
  ---@param timeout_s number?
  ---@return any
  function actions.step(step, timeout_s)
    step = plain.from(step)
    step.timeout_s = timeout_s or step.timeout_s
    if step.assert == nil then return plain.unmarked(tasks.run("step", step)) end
    local worked, problem = tasks.protect(tasks.run, "step", step)
    if not worked and host.is_refusal(problem) then error(problem, 0) end
    if not worked then checks.fail("its checks to hold", tostring(problem)) end
  end

  function actions.wait(what, timeout_s) return actions.step({ wait = operand("event", what) }, timeout_s) end
  function actions.at(screen, timeout_s) return actions.wait({ screen = screen }, timeout_s) end
  function actions.log(regex, timeout_s) return actions.wait({ log = regex }, timeout_s) end
  function actions.frames(count) return actions.wait({ frames = count or 1 }) end
  function actions.ms(duration) return actions.wait({ ms = duration or false }) end
  function actions.route(name) return actions.step({ route = name }) end
  function actions.pad(what) return actions.step({ pad = operand("press", what) }) end
  function actions.key(what) return actions.step({ key = operand("press", what) }) end
  function actions.mouse(what) return actions.step({ mouse = operand("press", what) }) end
  function actions.type(text) return actions.command("type", text) end
  function actions.capture(name) return actions.step({ capture = name }) end
  function actions.command(name, ...)
    return plain.unmarked(tasks.run("step", { command = name, args = plain.list(...) }))
  end

  for name, check in pairs(checks.all) do
    actions[name] = check
  end
  game.add_actions(actions)

  -- With `t:expect(false)`, the context would be taken for a condition that holds.
  ---@type table<string, any>
  local t = { mod = mod }
  for name, action in pairs(actions) do
    t[name] = function(...)
      if rawequal((...), t) then return action(select(2, ...)) end
      return action(...)
    end
  end
  return t
end

return context
