-- Asking the host, and the errors that pass between the two sides.

local import = ...
local native = import("native")
local debug = native.debug

-- The statuses are those of include/modproof/abi.h.
local host = { OK = 0, PENDING = 1, FAILED = 2, INVALID = 3, ABSENT = 4 }

host.unpack = rawget(table, "unpack") or rawget(_G, "unpack")

---@return table values with their number as `n`
function host.pack(...) return { n = select("#", ...), ... } end

---@class Failure
---@field status integer
---@field message string
local Failure = { __tostring = function(failure) return failure.message end }

---@param status integer
---@param message string
---@return Failure
function host.failure(status, message) return setmetatable({ status = status, message = message }, Failure) end

---@param problem any
---@return boolean
function host.is_refusal(problem) return getmetatable(problem) == Failure and problem.status ~= host.FAILED end

--- Raises an error that means that the request makes no sense.
---@param format string
function host.refuse(format, ...) error(host.failure(host.INVALID, format:format(...)), 0) end

--- Raises an error that means "not now".
---@param format string
function host.miss(format, ...) error(host.failure(host.ABSENT, format:format(...)), 0) end

--- Raises what the host refuses.
---@param request string
---@return any result
---@return boolean is_pending
function host.ask(request, ...)
  local status, result = native.serve(request, ...)
  if status > host.PENDING then error(host.failure(status, result), 0) end
  return result, status == host.PENDING
end

--- Starts a host command whose arguments are plain values.
---@param command string
---@return any result
---@return integer? ticket if it needs more frames
function host.invoke(command, ...)
  local ticket = host.ask("invoke", nil, command, ...)
  local result, is_pending = host.ask("poll", ticket)
  return result, is_pending and ticket or nil
end

---@param what string
---@param name any
---@param known string[]
---@return string
function host.unknown(what, name, known)
  table.sort(known)
  return (host.invoke("adapter.unknown", what, tostring(name), known))
end

--- The frames of the game and its mods, without the runtime's own.
---@param traceback string
---@return string[]
function host.stack_of(traceback)
  local frames = {}
  for frame in traceback:gmatch("\n\t([^\n]+)") do
    if not frame:find("^modproof:") then frames[#frames + 1] = frame end
  end
  while frames[#frames] and (frames[#frames]:find("^%[") or frames[#frames]:find("tail call")) do
    frames[#frames] = nil
  end
  return frames
end

--- Whatever was raised, as a Failure. For an error in a coroutine, name it; else call this from the handler.
---@param problem any
---@param thread thread?
---@return Failure
function host.explain(problem, thread)
  if getmetatable(problem) == Failure then return problem end
  local stack = host.stack_of(thread and debug.traceback(thread, "") or debug.traceback("", 2))
  local message = tostring(problem):gsub("\nstack traceback:.*", "")
  if #stack > 0 then message = message .. "\nstack traceback:\n\t" .. table.concat(stack, "\n\t") end
  return host.failure(host.FAILED, message)
end

--- As pcall, which a game may have replaced by one that takes only text for an error.
---@param body function
---@return boolean worked
---@return any result or the error
function host.try(body)
  return xpcall(body, function(problem) return problem end)
end

--- Runs `body`. An error in it faults the addon, or with "" the game.
---@param addon string
---@param body function
---@return boolean worked
function host.guard(addon, body)
  return (xpcall(body, function(problem) host.fault(addon, problem) end))
end

--- Call it from an error handler, where the stack still stands.
---@param addon string
---@param problem any
function host.fault(addon, problem)
  local message = tostring(problem):gsub("\nstack traceback:.*", "")
  host.ask("fault", addon, message ~= "" and message or "an error", host.stack_of(debug.traceback("", 2)))
end

--- Compiles a file, wherever it is. Raises a syntax error.
---@param file string
---@param name string for messages
---@return function? chunk nil if there is no such file
function host.load_file(file, name)
  local source = host.ask("read_file", file)
  if not source then return nil end
  if source:find("^\255\254") or source:find("^\254\255") then
    error(name .. ": this is UTF-16: save it as UTF-8", 0)
  end
  local chunk, problem = native.compile((source:gsub("^\239\187\191", "")), "@" .. name)
  return chunk or error(problem, 0)
end

--- Gives a chunk other globals.
---@param chunk function
---@param globals table
---@return function chunk
function host.with_globals(chunk, globals)
  local setfenv = rawget(_G, "setfenv") or debug.setfenv
  if setfenv then
    setfenv(chunk, globals)
  else
    debug.setupvalue(chunk, 1, globals)
  end
  return chunk
end

return host
