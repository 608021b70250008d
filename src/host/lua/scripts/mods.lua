-- What `modproof.mod(id)` gives a mod. docs/lua.md describes it.

local import = ...
local host = import("host")
local paths = import("paths")
local plain = import("plain")
local tasks = import("tasks")

local mods = {
  ---@type table<string, {owner: string, handler: function}>
  commands = {},
}

---@type {owner: string, addon: string, callback: function, has_failed: boolean?}[]
local frame_callbacks = {}

function mods.run_frame()
  for _, entry in ipairs(frame_callbacks) do
    if not entry.has_failed then entry.has_failed = not host.guard(entry.addon, entry.callback) end
  end
end

--- Drops all that it has registered.
---@param owner string
function mods.forget(owner)
  host.ask("forget", owner)
  for _, registry in ipairs({ mods.commands, paths.sources }) do
    for name, entry in pairs(registry) do
      if entry.owner == owner then registry[name] = nil end
    end
  end
  for position = #frame_callbacks, 1, -1 do
    if frame_callbacks[position].owner == owner then table.remove(frame_callbacks, position) end
  end
end

--- Raises the host's refusal at the line of the mod that caused it.
---@return any
local function register(...)
  local request = host.pack(...)
  local worked, result = host.try(function() return host.ask(host.unpack(request, 1, request.n)) end)
  if not worked then error(tostring(result), 3) end
  return result
end

---@param value any
---@param usage string
local function require_function(value, usage)
  if type(value) ~= "function" then error("expected " .. usage, 3) end
end

---@param owner string
---@param addon table? none for the adapter, or a mod that comes with the game
---@param is_on boolean whether registrations are of any use
---@return table
function mods.make(owner, addon, is_on)
  local mod = { settings = addon and addon.settings or {}, storage = addon and addon.storage }

  ---@param text any
  function mod.log(text) host.ask("log", owner, tostring(text)) end

  ---@param callback function
  function mod.on_frame(callback)
    require_function(callback, "mod.on_frame(callback)")
    frame_callbacks[#frame_callbacks + 1] = { owner = owner, addon = addon and addon.id or "", callback = callback }
    host.ask("want_frames")
  end

  ---@param request string
  ---@return fun(name: string, help: string, handler: function)
  local function adder(request)
    return function(name, help, handler)
      require_function(handler, "mod." .. request .. "(name, help, handler)")
      if not is_on then return end
      register(request, owner, name, help)
      mods.commands[name] = { owner = owner, handler = handler }
    end
  end
  mod.add_command, mod.add_action = adder("add_command"), adder("add_action")

  ---@param pattern string
  ---@param help string
  ---@param get function
  ---@param set function?
  function mod.add_value(pattern, help, get, set)
    require_function(get, "mod.add_value(pattern, help, get, set)")
    if not is_on then return end
    paths.sources[register("add_value", owner, pattern, help, set ~= nil)] = { owner = owner, get = get, set = set }
  end

  ---@param name string
  ---@param help string
  function mod.add_event(name, help)
    if is_on then register("add_event", owner, name, help) end
  end

  ---@param name string
  ---@param detail any
  function mod.emit(name, detail)
    if is_on then register("emit", name, detail == nil and "" or tostring(detail)) end
  end

  ---@param name string
  ---@return any
  function mod.command(name, ...) return plain.unmarked(tasks.run(name, host.unpack(plain.list(...)))) end

  ---@param path string
  ---@return any
  function mod.read(path) return mod.command("read", path) end

  ---@param path string
  ---@return any
  function mod.set(path, value)
    return plain.unmarked(tasks.run("set", path, plain.with_text_keys(plain.from(value))))
  end

  return mod
end

return mods
