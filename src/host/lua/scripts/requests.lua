-- What the host asks of Lua, and the tables that mods and the adapter are given.

local import = ...
local declarations = import("declarations")
local fields = import("fields")
local functions = import("functions")
local game = import("game")
local glancing = import("glancing")
local host = import("host")
local instances = import("instances")
local mods = import("mods")
local native = import("native")
local paths = import("paths")
local plain = import("plain")
local tasks = import("tasks")
local test_files = import("test_files")
local tests = import("tests")
local debug = native.debug

-- A game may have taken it away.
local collect = rawget(_G, "collectgarbage") or function() end
local config = {}

-- How many requests of steps and commands are being answered just now.
local acting = 0

--- By its own id, or that of a mod that it bundles.
---@param id string
---@return table?
local function addon_of(id)
  for _, addon in ipairs(config.addons) do
    if addon.id == id then return addon end
    for _, member in ipairs(addon.members) do
      if member == id then return addon end
    end
  end
end

---@param id string
---@return table
local function mod_of(id)
  if type(id) ~= "string" or id == config.game or id == "modproof" then
    error("expected modproof.mod(<the mod's id>)", 2)
  end
  return mods.make(id, addon_of(id), config.test_host_on)
end

local function load_adapter()
  local adapter = mods.make(config.game, nil, true)
  adapter.config, adapter.game, adapter.registry = config, game, native.registry
  adapter.view, adapter.addon_of, adapter.instances_of = fields.view, addon_of, instances.of
  for _, name in ipairs({ "refuse", "miss", "unknown", "guard", "fault", "load_file" }) do
    adapter[name] = host[name]
  end
  adapter.digits, adapter.protect, adapter.fail = import("marks").digits, tasks.protect, import("checks").fail

  ---@return boolean whether the code that asks was called by a step or a command, and not by the game
  function adapter.is_acting() return acting > 0 end

  function adapter.frame() host.ask("frame") end
  function adapter.waiting() return (host.ask("waiting")) end
  function adapter.note_fault(addon, problem) host.ask("fault", addon, problem, {}) end
  function adapter.start_in_turns(start, ...)
    host.ask("in_script", true)
    local results = host.pack(pcall(start, ...))
    host.ask("in_script", false)
    if not results[1] then error(results[2], 0) end
    return host.unpack(results, 2, results.n)
  end
  function adapter.quitting(asks_for_restart, for_an_error)
    host.ask("quitting", asks_for_restart == true, for_an_error == true)
  end
  function adapter.give_turns() host.ask("give_turns") end
  function adapter.watch_real_peer() host.ask("watch_real_peer") end
  function adapter.send_datagram(peer, bytes) host.ask("send_datagram", peer, bytes) end
  function adapter.take_datagrams() return (host.ask("take_datagrams")) end
  function adapter.draw() host.ask("draw") end
  function adapter.set_build(version) host.ask("build", version) end
  function adapter.list_files(folder) return (host.ask("list_files", folder)) end
  function adapter.read_file(file) return (host.ask("read_file", file)) end
  function adapter.read_json(file) return (host.ask("read_json", file)) end

  --- Runs another file of the pack, which gets the adapter and these arguments.
  function adapter.include(name, ...)
    local chunk = host.load_file(config.folder .. "/" .. name, "modproof:" .. name)
    return (chunk or error("the pack has no file " .. name, 0))(adapter, ...)
  end
  if config.adapter then adapter.include(config.adapter) end
end

local at_once = {
  call = functions.call,
  end_task = tasks.finish,
  find_fields = glancing.find_fields,
  frame = mods.run_frame,
  functions = functions.describe,
  glance = glancing.glance,
  instance_ids = instances.ids,
  objects = instances.describe_objects,
  read = paths.read,
  stack = function() return host.stack_of(debug.traceback("")) end,
  unwatch = functions.unwatch,
  variables = paths.describe_variables,
  watch = functions.watch,
  write = paths.write,
}

---@param given table
function at_once.configure(given)
  config = given
  functions.engine = config.engine
  -- The sandbox's random name decides when the collector frees what, and that the order of tables. So it waits.
  if config.virtual_clock then collect("stop") end
  test_files.configure(config.tests, config.test_host_on)
  rawset(_G, "modproof", {
    test_host_on = config.test_host_on,
    mod = mod_of,
    test = declarations.test,
    before_each = declarations.before_each,
    after_each = declarations.after_each,
    next_frame = tasks.next_frame,
    settle = tasks.settle,
    failed = function(message) return host.failure(host.FAILED, tostring(message)) end,
    invalid = function(message) return host.failure(host.INVALID, tostring(message)) end,
    absent = function(message) return host.failure(host.ABSENT, tostring(message)) end,
  })
  local own = mods.make(config.game, nil, true)
  own.add_value("instance[]", "the instance with this id", instances.known)
  own.add_value(
    "count[]",
    "how many instances of this object are live",
    function(name) return #instances.of(name) end
  )
  import("machine_code")
  load_adapter()
end

function at_once.prepare_coverage(files) return import("coverage").prepare(files) end
function at_once.path_of_chunk(chunk) return import("coverage").path_of(chunk) end

function at_once.start_mods()
  if not config.virtual_clock then return end
  collect("collect")
  collect("restart")
end

function at_once.settle()
  -- A collection that is under way would touch every page of every copy.
  collect("collect")
end

---@param id any
---@return string
function at_once.path_of_instance(id) return "instance[" .. instances.id_of(instances.find(id)) .. "]" end

---@param shape string
---@return any
function at_once.get_value(shape, ...)
  local value = paths.sources[shape].get(...)
  if value == nil then host.miss("there is none now") end
  return plain.from(value, true)
end

---@param shape string
function at_once.set_value(shape, ...) paths.sources[shape].set(plain.arguments(...)) end

---@param id string
function at_once.reload(id)
  local addon = assert(addon_of(id))
  game.reload(addon, function()
    mods.forget(id)
    for _, member in ipairs(addon.members) do
      mods.forget(member)
    end
  end)
end

local over_frames = {
  console = functions.console, list_tests = tests.list, preload = tests.preload, test = tests.run,
}

---@param name string
---@return any
function over_frames.command(name, ...) return plain.results(mods.commands[name].handler(plain.arguments(...))) end

---@param request string
---@return integer status
---@return any result
local function answer(request, number, ...)
  if request == "resume_task" then return tasks.resume(number) end
  if request == "start_task" then return tasks.start(number, over_frames[(...)], select(2, ...)) end
  local handler = at_once[request] --[[@as function]]
  return host.OK, (handler(number, ...))
end

---@return integer status
---@return any result or the message
return function(...)
  local request = host.pack(...)
  local step = (...) == "frame" and 0 or 1
  acting = acting + step
  local worked, status, result = xpcall(
    function() return answer(host.unpack(request, 1, request.n)) end,
    host.explain
  )
  acting = acting - step
  if worked then return status, result end
  if type(status) ~= "table" then return host.FAILED, tostring(status) end
  return status.status, status.message
end
