-- Tells the host the line that each piece of machine code comes from, for the stack of a hang under LuaJIT.

local import = ...
local host = import("host")
local registry = import("native").registry

local jit = registry._LOADED and registry._LOADED.jit
local open_util = registry._PRELOAD and registry._PRELOAD["jit.util"]
if not (jit and jit.attach and open_util) then return true end

local util = open_util("jit.util")
local place = nil
-- Such a text holds addresses, which would decide when the collector frees it, and so where later tables lie.
local kept = {}

jit.attach(function(event, trace, closure, position)
  if event == "start" then place = util.funcinfo(closure, position) end
  if event ~= "stop" or not place or not place.currentline or place.source:find("^=modproof:") then return end
  local code, address = util.tracemc(trace)
  kept[#kept + 1] = code
  local name = place.source:gsub("^[@=]", ""):sub(1, 1000)
  host.ask("machine_code", address, #code, name .. ":" .. place.currentline)
end, "trace")

return true
