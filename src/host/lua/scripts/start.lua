-- The first chunk that the host runs in the game's state. It returns the function that takes the host's requests.

local folder, serve, compile, registry, open_debug = ...

-- The real libraries, where the game shows its scripts less of them, or has left one out.
local libraries = registry._LOADED or {}
local debug_library = libraries.debug
if not debug_library then
  debug_library = open_debug("debug")
  libraries.debug = nil
  rawset(_G, "debug", nil)
end

local modules = {
  native = { folder = folder, serve = serve, compile = compile, registry = registry, debug = debug_library },
}

---@param name string
---@return any
local function import(name)
  if not modules[name] then
    local _, source = serve("read_file", folder .. "/" .. name .. ".lua")
    modules[name] = assert(compile(source, "=modproof:" .. name))(import)
  end
  return modules[name]
end

return import("requests")
