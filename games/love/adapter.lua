-- Lays the addons over a LÖVE game, makes its frames, and turns its error screen into a fault.

local adapter = ...
local entry_points = adapter.include("entry_points.lua")
local lovely = adapter.include("lovely.lua")

-- Those that are laid over the game.
local addons = {}
for _, addon in ipairs(adapter.config.addons) do
  if not lovely.loads(addon) then table.insert(addons, addon) end
end

-- The identity whose save folder game.json links the addons into.
local links = "modproof-addons"

---@type table<string, boolean> whether each addon has a file in the place of one of the game's
local replaces_a_file = {}
---@type table<string, boolean>
local replaces_the_game = {}
---@type table[]
local threads = {}
---@type function? one turn of the main loop, if love.run gave one
local main_loop = nil
local is_loaded = false
local is_broken = false
local is_asked_to_quit = false

---@param addon table
---@return boolean
local function shares_a_file_with_game(addon)
  for _, file in ipairs(adapter.list_files(addon.root)) do
    local is_paperwork = file:find("^tests/") or file:find("^[%u.][^/]*$") and not file:find("%.lua$")
    if love.filesystem.getInfo(file, "file") and not is_paperwork and file ~= "modproof.json" then return true end
  end
  return false
end

--- A changed copy of the game's main.lua has most of its lines. Any other is that of a mod for some loader.
---@param addon table
---@return boolean
local function has_another_main(addon)
  local own, games = adapter.read_file(addon.root .. "/main.lua"), love.filesystem.read("main.lua")
  if not own or not games then return false end
  local has, lines, shared = {}, 0, 0
  for line in own:gmatch("%S[^\r\n]*") do
    has[line] = true
  end
  for line in games:gmatch("%S[^\r\n]*") do
    lines, shared = lines + 1, shared + (has[line] and 1 or 0)
  end
  return shared < lines / 2
end

--- They come last in the path of `require`, which the game's threads share.
local function mount_stand_ins()
  for _, addon in ipairs(adapter.config.addons) do
    for _, file in ipairs(adapter.list_files(addon.folder .. "/tests/modules")) do
      love.filesystem.createDirectory((".modules/" .. file):match("^(.*)/"))
      local source = adapter.read_file(addon.folder .. "/tests/modules/" .. file)
      assert(love.filesystem.write(".modules/" .. file, source))
    end
  end
  if not love.filesystem.getInfo(".modules") then return end
  assert(love.filesystem.mount(".modules", ".stand-ins", true))
  local set_path, last = love.filesystem.setRequirePath, ";.stand-ins/?.lua;.stand-ins/?/init.lua"
  function love.filesystem.setRequirePath(path) set_path(path:gsub(";%.stand%-ins/[^;]*", "") .. last) end
  love.filesystem.setRequirePath(love.filesystem.getRequirePath())
end

local function mount_addons()
  local identity = love.filesystem.getIdentity()
  for _, addon in ipairs(addons) do
    replaces_a_file[addon.id] = addon.is_game or shares_a_file_with_game(addon)
    replaces_the_game[addon.id] = not addon.is_game and has_another_main(addon)
  end
  love.filesystem.setIdentity(links, true)
  for _, addon in ipairs(addons) do
    -- The engine has a game's own files already.
    local is_wanted = (not addon.is_game or entry_points.has_one(addon)) and not replaces_the_game[addon.id]
    assert(not is_wanted or love.filesystem.mount(addon.id, "/"), "cannot mount the addon " .. addon.id)
  end
  mount_stand_ins()
  love.filesystem.setIdentity(identity, true)
end

---@param chunk string its name, without the first character
---@param line integer
---@return string? id
local function author_of(chunk, line)
  local folder = love.filesystem.getRealDirectory(chunk)
  local id = lovely.author_of(chunk, line)
    or folder and folder:match(links:gsub("%p", "%%%0") .. "/(.+)$")
    or chunk:match("^(.+)/mod%.lua$")
  return id and adapter.addon_of(id) and id
end

---@param chunk string
---@return string?
function adapter.game.file_of_chunk(chunk)
  local id, file = chunk:match("^(.+)/(mod%.lua)$")
  if not (id and adapter.addon_of(id)) then id, file = lovely.author_of(chunk, 0), chunk:match('"([^"]+)"%]$') end
  if id and file then return adapter.addon_of(id).root .. "/" .. file end
  local folder = love.filesystem.getRealDirectory(chunk)
  return folder and folder .. "/" .. chunk or chunk
end

--- The addon of the innermost line that has one: a mod's bad value often fails in the game's own code.
---@param problem any
---@return string id or "" for none
local function blame(problem)
  -- The place of a syntax error, and the stack of a thread, are only in the message.
  for text in tostring(problem):gmatch("[^\n]+") do
    -- Each function that raises an error anew puts its own place in front.
    local innermost = nil
    for before, line in text:gmatch("([^:]+):(%d+)") do
      local chunk = before:match('%[%w+ %S+ ".*"%]$') or before:match("[^%s<']*$")
      -- A patch that leaves a block open is noticed further down.
      local patcher = text:find(" near '") and text:find(before .. ":" .. line .. ": '", 1, true)
        and lovely.patcher_of(chunk)
      innermost = author_of(chunk, tonumber(line) or 0) or patcher or innermost
    end
    if innermost then return innermost end
  end
  for level = 2, 1000 do
    local frame = debug.getinfo(level, "Sl")
    if not frame then break end
    local id = frame.source:find("^[@=]") and author_of(frame.source:sub(2), frame.currentline)
    if id then return id end
  end
  for _, addon in ipairs(addons) do
    if addon.is_game then return addon.id end
  end
  return ""
end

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
  for _, thread in ipairs(threads) do
    local problem = thread:getError()
    if problem then error("a thread failed: " .. problem, 0) end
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
    if not threads[1] then
      local methods = getmetatable(thread)
      local start = methods.start
      function methods.start(...) return adapter.start_in_turns(start, ...) end
    end
    threads[#threads + 1] = thread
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
  mount_addons()
  lovely.keep_variables()
  hook_modules()
  local worked = xpcall(init, handle_error)
  for _, addon in ipairs(worked and addons or {}) do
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
  if replaces_the_game[id] then
    adapter.refuse("its main.lua would replace the whole game: name it mod.lua, to run it after the game's own")
  end
  if not replaces_a_file[id] and not entry_points.has_one(adapter.addon_of(id)) then
    adapter.refuse("it has no mod.lua, and none of its files has the name of one of the game's")
  end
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
