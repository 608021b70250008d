-- busted's assert, spy, stub, mock and match. They are those of the library luassert, which is loaded when a test
-- first asks for one, and apart from any copy that the game has.
local import = ...
local host = import("host")
local native = import("native")

local luassert = {}
local loaded = {}
local globals = setmetatable({
  debug = native.debug,
  -- It asks these only to colour its messages.
  io = { type = function() end },
  package = { config = "/" },
}, { __index = function(_, key) return rawget(_G, key) end })

---@param name string
---@return any
function globals.require(name)
  if loaded[name] == nil then
    local stem = native.folder .. "/libraries/" .. name:gsub("%.", "/")
    local source = host.ask("read_file", stem .. ".lua") or host.ask("read_file", stem .. "/init.lua")
    local chunk = assert(source and native.compile(source, "=modproof:" .. name), "there is no module " .. name)
    loaded[name] = host.with_globals(chunk, globals)(name) or true
  end
  return loaded[name]
end

---@param holds any
---@param message any
---@return any ...
local function plain_assert(_, holds, message, ...)
  if not holds then error(message == nil and "assertion failed!" or message, 2) end
  if message == nil and select("#", ...) == 0 then return holds end
  return holds, message, ...
end

luassert.assert = setmetatable({}, {
  __call = plain_assert,
  __index = function(_, key) return globals.require("luassert")[key] end,
})

--- That of the game, which also finds luassert.
---@param name string
---@return any
function luassert.require(name)
  if name == "say" or tostring(name):find("^luassert") then return globals.require(name) end
  return _G.require(name)
end

---@param name any
---@return table?
function luassert.global(name)
  if name ~= "spy" and name ~= "stub" and name ~= "mock" and name ~= "match" then return nil end
  globals.require("luassert")
  return globals.require("luassert." .. name)
end

return luassert
