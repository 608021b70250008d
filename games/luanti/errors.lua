-- Errors in the callbacks of mods, at which the server stops.

local adapter = ...

local errors = { count = 0 }

---@param handler function
---@return function
local function counting(handler)
  return function(...)
    errors.count = errors.count + 1
    return handler(...)
  end
end

if core.error_handler then
  rawset(core, "error_handler", counting(core.error_handler))
else
  local traceback = adapter.registry._LOADED.debug.traceback
  for slot, value in pairs(adapter.registry) do
    if value == traceback then adapter.registry[slot] = counting(traceback) end
  end
end

-- From 5.9 on, the server shuts down in order after an error, and logs that only then.
local known = 0
core.register_on_shutdown(function() adapter.quitting(false, errors.count > known) end)

--- The server stops only at its next step. A test that went on before that would fail for another reason.
function errors.await_stop()
  if errors.count == known then return end
  adapter.command("wait-frames", 3)
  known = errors.count -- a mod has caught it
end

--- For code of ours that sets off the callbacks of mods. The server would stop at an error in them.
---@param body function
function errors.calling_mods(body)
  local worked, problem = pcall(body)
  if worked then return end
  local addon = adapter.addon_of(tostring(problem):match("from mod '(.-)'") or "") or { id = "" }
  adapter.note_fault(addon.id, tostring(problem))
end

return errors
