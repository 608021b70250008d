-- Running one test. Under mtt, its failure ends the server. Here the server goes on, as later tests may follow it.

local mtt = ...

---@class MttRun
---@field is_done boolean
---@field problem string?

---@type MttRun?
local in_hand = nil

---@param run MttRun
---@param problem any
local function fail(run, problem)
  run.is_done, run.problem = true, run.problem or tostring(problem)
end

--- The frames below the test's own are of no use to its author.
---@param problem any
---@return string
local function with_stack(problem)
  return (debug.traceback(tostring(problem), 2):gsub("\n%s*%[C%]: in function 'xpcall'.*", ""))
end

--- What is scheduled during a test is that test's. Once that has passed, an error is the game's again.
---@param callback any
---@return any
local function guarded(callback)
  local run = in_hand
  if not run or type(callback) ~= "function" then return callback end
  return function(...)
    if run ~= in_hand and not run.problem then return callback(...) end
    local outer = in_hand
    in_hand = run
    local worked, problem = xpcall(callback, with_stack, ...)
    in_hand = outer
    if not worked then fail(run, problem) end
  end
end

local after, emerge_area = core.after, core.emerge_area
rawset(core, "after", function(delay, callback, ...) return after(delay, guarded(callback), ...) end)
rawset(core, "emerge_area", function(low, high, callback, ...)
  return emerge_area(low, high, guarded(callback), ...)
end)

---@param test MttTest
---@param run MttRun
local function begin(test, run)
  local function callback(problem)
    run.is_done = true
    if not problem then return end
    local caller = debug.getinfo(2, "Sl")
    local place = caller and caller.currentline > 0 and ("%s:%d: "):format(caller.short_src, caller.currentline)
    local message = (place or "") .. (type(problem) == "table" and dump(problem) or tostring(problem))
    if run ~= in_hand and not run.problem then
      error(("%s, after the test %s had ended"):format(message, test.name), 0)
    end
    fail(run, message)
  end
  local promise = test.func(callback)
  if type(promise) ~= "table" or not promise.is_promise then return end
  promise:next(function() callback() end, function(problem) fail(run, problem or "its promise was rejected") end)
end

--- Call it from a test of modproof's.
---@param test MttTest
---@return string? problem
function mtt.run(test)
  ---@type MttRun
  local run = { is_done = false }
  local due = core.get_us_time() + test.timeout * 1e6
  in_hand = run
  guarded(begin)(test, run)
  repeat
    modproof.next_frame()
    if not run.is_done and core.get_us_time() > due then
      fail(run, ("it has not called its callback within %g s"):format(test.timeout))
    end
  until run.is_done
  in_hand = nil
  return run.problem
end
