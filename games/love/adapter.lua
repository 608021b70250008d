-- Starts a LÖVE game with its addons, makes its frames, and turns its error screen into a fault.

local adapter = ...
local entry_points = adapter.include("entry_points.lua")
local lovely = adapter.include("lovely.lua")
local overlays = adapter.include("overlays.lua", entry_points, lovely)
local blame = adapter.include("blame.lua", lovely, overlays)

---@type table[]
local threads = {} -- those that have been started, and not been seen to end
local is_released = {} -- for each of those: whether the game has let go of it
local release_thread
---@type function? one turn of the main loop, if love.run gave one
local main_loop = nil
local is_loaded = false
local is_broken = false
local is_asked_to_quit = false

--- The game stands still and the host goes on answering, until a reload.
---@param problem any
---@return function
local function handle_error(problem)
  local module = tostring(problem):match("module '([%w_.%-]+)' not found")
  if module then
    local file = "tests/modules/" .. module:gsub("%.", "/") .. ".lua"
    local hint = (" (if it is a native one, %s can stand in for it)"):format(file)
    problem = tostring(problem):gsub("not found", "%0" .. hint, 1)
  end
  adapter.fault(blame(problem), problem)
  is_broken = true
  return function()
    if not is_broken and main_loop then return main_loop() end
    adapter.frame()
  end
end

--- LÖVE would start again within its process, where the host could not follow.
---@param outcome any of love.run, or of its last turn
---@return any
local function quit_with(outcome)
  if outcome == "restart" then lovely.before_restart() end
  adapter.quitting(outcome == "restart")
  return outcome == "restart" and 0 or outcome
end

local function hook_main_loop()
  local run = love.run
  function love.run(...)
    local loop = run(...)
    if type(loop) ~= "function" then
      -- A game that keeps the loop to itself has ended by now, which LÖVE would count as a failure.
      local outcome = quit_with(loop or 0)
      return function() return outcome end
    end
    function main_loop()
      local outcome = loop()
      return outcome and quit_with(outcome)
    end
    return main_loop
  end
end

--- Replaces a function as soon as its module loads: main.lua may keep it in a local.
---@param module_name string
---@param name string
---@param replacement fun(original: function, ...): any
local function hook(module_name, name, replacement)
  local open = package.preload["love." .. module_name]
  package.preload["love." .. module_name] = function(...)
    local module = open(...)
    local original = module[name]
    module[name] = function(...) return replacement(original, ...) end
    return module
  end
end

-- The game's own love.threaderror may keep one to itself.
local function raise_thread_errors()
  for number = #threads, 1, -1 do
    local thread = threads[number]
    local has_ended = not thread:isRunning()
    local problem = thread:getError()
    if has_ended then
      table.remove(threads, number)
      if is_released[thread] then release_thread(thread) end
      is_released[thread] = nil
    end
    if problem then error("a thread failed: " .. problem, 0) end
  end
end

--- A thread that is released could not be asked for its error, so that waits until it has ended.
---@param methods table
local function hook_threads(methods)
  local start = methods.start
  release_thread = methods.release
  function methods.start(thread, ...)
    if is_released[thread] == nil then
      threads[#threads + 1], is_released[thread] = thread, false
    end
    return adapter.start_in_turns(start, thread, ...)
  end
  function methods.release(thread)
    if is_released[thread] == nil then return release_thread(thread) end
    local was_held = not is_released[thread]
    is_released[thread] = true
    return was_held
  end
end

local function hook_modules()
  hook("event", "pump", function(pump, ...)
    -- LÖVE 11.5 also reads events before it has run any of the game.
    if is_loaded then adapter.frame() end
    if threads[1] then raise_thread_errors() end
    is_asked_to_quit = false
    return pump(...)
  end)
  hook("event", "quit", function(quit, ...)
    is_asked_to_quit = true
    return quit(...)
  end)
  hook("event", "push", function(push, name, ...)
    is_asked_to_quit = is_asked_to_quit or name == "quit"
    return push(name, ...)
  end)
  hook("thread", "newThread", function(new_thread, ...)
    local thread = new_thread(...)
    if not release_thread then hook_threads(getmetatable(thread)) end
    return thread
  end)
  hook("graphics", "captureScreenshot", function(capture, ...)
    adapter.draw()
    return capture(...)
  end)
  hook("system", "openURL", function(_, address)
    adapter.log("the game opens " .. tostring(address))
    return true
  end)
  -- A box would wait for a click, as the one about an older version of LÖVE does.
  hook("window", "showMessageBox", function(_, title, message, buttons)
    adapter.log(("message box: %s: %s"):format(title, message))
    return type(buttons) == "table" and (buttons.enterbutton or 1) or true
  end)
end

-- A handler of the game's or a mod's own would show its screen and hide the error.
local function pin_error_handler()
  rawset(love, "errorhandler", nil)
  setmetatable(love, {
    __index = { errorhandler = handle_error },
    __newindex = function(_, key, value)
      if key ~= "errorhandler" then rawset(love, key, value) end
    end,
  })
end

--- LÖVE finds its objects in a table by their addresses, which differ from run to run, and so does the moment at
--- which that table is made anew. One of this size lies apart from the heap, and moves nothing else when it is.
local function keep_objects_apart()
  local objects = adapter.registry._loveobjects or {}
  for filler = 1, 4200 do
    objects[-filler] = true
  end
end

---@param init function LÖVE's own, which reads conf.lua and main.lua
local function start_game(init)
  adapter.set_build(love._version)
  keep_objects_apart()
  pin_error_handler()
  overlays.mount()
  lovely.keep_variables()
  hook_modules()
  local worked = xpcall(init, handle_error)
  for _, addon in ipairs(worked and overlays.addons or {}) do
    entry_points.run(addon)
  end
  -- Also for one that another thread has started.
  if love.handlers then
    function love.handlers.threaderror(_, problem) error("a thread failed: " .. tostring(problem), 0) end
  end
  is_loaded = true
  if worked then
    hook_main_loop()
  else
    rawset(love, "run", function() return adapter.frame end)
  end
end

setmetatable(love, {
  __newindex = function(_, key, value)
    rawset(love, key, key == "init" and function() start_game(value) end or value)
    if key == "init" then setmetatable(love, nil) end
  end,
})

adapter.add_command("adapter.env", "", function(env)
  if env.kind == "boot" then modproof.next_frame() end
end)

adapter.add_command("adapter.finish", "", function()
  if is_asked_to_quit then modproof.next_frame() end
  adapter.guard("", raise_thread_errors)
  lovely.warn_of_idle_patches()
end)

adapter.add_command("adapter.confirm", "", function(_, id)
  if lovely.loads(adapter.addon_of(id)) then return lovely.confirm(adapter.addon_of(id)) end
  overlays.confirm(id)
end)

---@param addon table
---@param forget function
function adapter.game.reload(addon, forget)
  if lovely.loads(addon) then
    adapter.refuse("reload: Lovely patches a file as it is loaded: start the game again")
  end
  if is_broken and not main_loop then
    adapter.refuse("reload: this game's love.run cannot go on after an error: start it again")
  end
  forget()
  is_broken = false
  entry_points.run(addon)
end

local object_of = adapter.game.object_of

---@param value any
---@return string?
function adapter.game.object_of(value)
  local is_engines = type(value) == "userdata" and getmetatable(value) and getmetatable(value).typeOf
  return is_engines and value:type() or object_of(value)
end

adapter.game.examples =
  { getVersion = {}, ["timer.getTime"] = {}, ["graphics.getDimensions"] = {}, tostring = { 1 } }
