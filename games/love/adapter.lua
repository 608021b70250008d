-- Lays the addons over a LÖVE game, makes its frames, and turns its error screen into a fault.

local adapter = ...
local addons = adapter.config.addons
local entry_points = adapter.include("entry_points.lua")

-- The identity whose save folder game.json links the addons into.
local links = "modproof-addons"

---@type table<string, boolean> whether each addon has a file in the place of one of the game's
local replaces_a_file = {}
local has_threads = false
---@type function? one turn of the main loop, if love.run gave one
local main_loop = nil
local is_broken = false

---@param addon table
---@return boolean
local function shares_a_file_with_game(addon)
  for _, file in ipairs(adapter.list_files(addon.folder)) do
    if love.filesystem.getInfo(file, "file") and not file:find("^tests/") and file ~= "modproof.json" then
      return true
    end
  end
  return false
end

local function mount_addons()
  local identity = love.filesystem.getIdentity()
  for _, addon in ipairs(addons) do
    replaces_a_file[addon.id] = shares_a_file_with_game(addon)
  end
  love.filesystem.setIdentity(links, true)
  for _, addon in ipairs(addons) do
    assert(love.filesystem.mount(addon.id, "/"), "cannot mount the addon " .. addon.id)
  end
  love.filesystem.setIdentity(identity, true)
end

--- The addon of the innermost file that has one: a mod's bad value often fails in the game's own code.
---@param problem any
---@return string id or "" for none
local function blame(problem)
  for file in debug.traceback(tostring(problem)):gmatch("([^%s:<']+%.lua):%d+") do
    local folder = love.filesystem.getRealDirectory(file)
    local id = folder and folder:match(links:gsub("%p", "%%%0") .. "/(.+)$") or file:match("^(.+)/mod%.lua$")
    if id and adapter.addon_of(id) then return id end
  end
  return ""
end

--- The game stands still and the host goes on answering, until a reload.
---@param problem any
---@return function
local function handle_error(problem)
  adapter.fault(blame(problem), problem)
  is_broken = true
  return function()
    if not is_broken and main_loop then return main_loop() end
    adapter.frame()
  end
end

local function hook_main_loop()
  local pump, run = love.event.pump, love.run
  function love.event.pump(...)
    love.errorhandler = handle_error
    adapter.frame()
    return pump(...)
  end
  function love.run(...)
    love.errorhandler = handle_error
    local loop = run(...)
    if type(loop) == "function" then main_loop = loop end
    return loop
  end
end

--- Runs before main.lua, which may keep a function of LÖVE in a local.
local function hook_modules()
  local open_thread, open_window = package.preload["love.thread"], package.preload["love.window"]
  package.preload["love.thread"] = function(...)
    local module = open_thread(...)
    local new_thread = module.newThread
    function module.newThread(...)
      has_threads = true
      return new_thread(...)
    end
    return module
  end
  package.preload["love.window"] = function(...)
    local module = open_window(...)
    -- A box would wait for a click, as the one about an older version of LÖVE does.
    function module.showMessageBox(title, message, buttons)
      adapter.log(("message box: %s: %s"):format(title, message))
      return type(buttons) == "table" and (buttons.enterbutton or 1) or true
    end
    return module
  end
end

---@param init function LÖVE's own, which reads conf.lua and main.lua
local function start_game(init)
  adapter.set_build(love._version)
  love.errorhandler = handle_error
  mount_addons()
  hook_modules()
  -- The game's own handler, which main.lua may set, would show its screen and hide the error.
  local worked = xpcall(init, handle_error)
  for _, addon in ipairs(worked and addons or {}) do
    entry_points.run(addon)
  end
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

adapter.add_command("adapter.confirm", "", function(_, id)
  if not replaces_a_file[id] and not entry_points.has_one(adapter.addon_of(id)) then
    adapter.refuse("it has no mod.lua, and none of its files has the name of one of the game's")
  end
end)

adapter.add_command(
  "adapter.why_no_copies",
  "",
  function() return has_threads and "the game has threads of its own, which a copy would lack" or nil end
)

---@param addon table
---@param forget function
function adapter.game.reload(addon, forget)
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
