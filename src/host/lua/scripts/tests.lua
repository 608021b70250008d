-- Tests that are Lua functions, with the context that include/modproof/test.hpp gives those in C++.

local import = ...
local debug = import("native").debug
local host = import("host")
local plain = import("plain")
local tasks = import("tasks")

local tests = {}

---@type table<string, {body: function, mod: table}>
local declared = {}
---@type table? the mod whose tests are being loaded
local loading = nil

---@param name string
---@param body function
function tests.declare(name, body)
  if not loading then error("modproof.test belongs in a file tests/*.test.lua", 2) end
  if type(name) ~= "string" or type(body) ~= "function" then error("expected modproof.test(name, function)", 2) end
  if declared[name] then error("another test function has the name " .. name, 2) end
  declared[name] = { body = body, mod = loading }
end

---@param key string
---@param what any
---@return any
local function operand(key, what) return type(what) == "table" and what or { [key] = what } end

--- Where in the test the context was called.
---@return string
local function place()
  for level = 3, math.huge do
    local info = debug.getinfo(level, "Sl")
    if not info then break end
    if info.currentline > 0 and not info.source:find("^=modproof:") then
      return info.short_src:match("[^/]*$") .. ":" .. info.currentline
    end
  end
  return "the test"
end

---@param mod table
---@return table
local function make_context(mod)
  local actions = { read = mod.read, set = mod.set }

  ---@param step table
  ---@param timeout_s number?
  ---@return any
  function actions.step(step, timeout_s)
    step = plain.from(step)
    step.timeout_s = timeout_s or step.timeout_s
    return plain.unmarked(tasks.run("step", step))
  end

  function actions.wait(what, timeout_s) return actions.step({ wait = operand("event", what) }, timeout_s) end
  function actions.at(screen, timeout_s) return actions.wait({ screen = screen }, timeout_s) end
  function actions.log(regex, timeout_s) return actions.wait({ log = regex }, timeout_s) end
  function actions.frames(count) return actions.wait({ frames = count or 1 }) end
  function actions.ms(duration) return actions.wait({ ms = duration }) end
  function actions.route(name) return actions.step({ route = name }) end
  function actions.pad(what) return actions.step({ pad = operand("press", what) }) end
  function actions.key(what) return actions.step({ key = operand("press", what) }) end
  function actions.capture(name) return actions.step({ capture = name }) end
  function actions.command(name, ...)
    return plain.unmarked(tasks.run("step", { command = name, args = plain.list(...) }))
  end

  ---@param holds any
  ---@param ... string the message
  ---@return boolean
  function actions.expect(holds, ...)
    local count, message = select("#", ...), ...
    local is_plain = type(holds) == "string" or type(holds) == "number"
    local is_pair = count > 0 and (is_plain or (message ~= nil and type(message) ~= "string"))
    if is_pair or count > 1 or type(holds) == "function" then
      local advice = "t.expect compares nothing: write t.expect(a == b), or t.expect(a ~= nil, message)"
      -- Also as a failure, which no pcall of the test's undoes.
      tasks.run("test.fail", place(), "a condition")
      host.refuse("%s: %s", place(), advice)
    end
    if not holds then tasks.run("test.fail", place(), tostring(message or "the condition holds")) end
    return not not holds
  end

  -- With `t:expect(false)`, the context would be taken for a condition that holds.
  ---@type table<string, any>
  local context = { mod = mod }
  for name, action in pairs(actions) do
    context[name] = function(...)
      if rawequal((...), context) then return action(select(2, ...)) end
      return action(...)
    end
  end
  return context
end

--- The files run anew for each test, in the ready game, so they can use whatever the mods define.
---@param name string
---@param addons table[]
---@param mod_of fun(id: string): table
function tests.run(name, addons, mod_of)
  declared = {}
  for _, addon in ipairs(addons) do
    for _, file in ipairs(addon.test_scripts) do
      loading = mod_of(addon.id)
      local worked, problem = pcall(function() assert(host.load_file(file, file:sub(#addon.folder + 2)))() end)
      loading = nil
      if not worked then host.refuse("%s", tostring(problem)) end
    end
  end
  local test = declared[name]
  if not test then
    local known = {}
    for other in pairs(declared) do
      known[#known + 1] = other
    end
    return host.refuse("%s", host.unknown("fn", name, known))
  end
  local answer, reason = test.body(make_context(test.mod))
  if answer == false then
    error(host.failure(host.FAILED, "it answered false" .. (reason and ": " .. tostring(reason) or "")), 0)
  end
end

return tests
