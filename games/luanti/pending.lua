-- Work that a test has set off and that is not done when its last step is: core.after, node timers, async jobs,
-- emerges and a shutdown.

local adapter = ...
local source_of = adapter.registry._LOADED.debug.getinfo

-- A mod's work is waited for if it is due this soon. The test's own must be done by the second limit.
local soon_s, latest_s = 5, 30

local pending = {}

---@type table<table, {due: number, is_tests_own: boolean}>
local jobs = {}
local timers_due = 0
local is_in_job = false
local is_finishing = false
local earlier_async = {}

---@return number
local function now() return core.get_us_time() / 1e6 end

---@return boolean
local function is_set_off_by_test() return is_in_job or is_finishing or adapter.is_acting() end

---@param callback function
---@return boolean
local function is_of_test(callback)
  local source = source_of(callback, "S").source
  return source:find("%.test%.lua$") ~= nil or source:find("^@tests/") ~= nil
end

local after = core.after
rawset(core, "after", function(delay, callback, ...)
  if not is_set_off_by_test() or type(callback) ~= "function" or not tonumber(delay) then
    return after(delay, callback, ...)
  end
  local key = {}
  local job = after(delay, function(...)
    jobs[key], is_in_job = nil, true
    callback(...)
    is_in_job = false
  end, ...)
  jobs[key] = { due = now() + delay, is_tests_own = is_of_test(callback) }
  local cancel = job.cancel
  function job.cancel(...)
    jobs[key] = nil
    return cancel(...)
  end
  return job
end)

local emerge_area = core.emerge_area
rawset(core, "emerge_area", function(from, to, callback, ...)
  if not is_set_off_by_test() or type(callback) ~= "function" then return emerge_area(from, to, callback, ...) end
  local key = {}
  jobs[key] = { due = now(), is_tests_own = is_of_test(callback) }
  return emerge_area(from, to, function(block, action, remaining, parameter)
    if remaining == 0 then jobs[key] = nil end
    return callback(block, action, remaining, parameter)
  end, ...)
end)

local request_shutdown = core.request_shutdown
rawset(core, "request_shutdown", function(message, reconnect, delay)
  local left = math.max(tonumber(delay) or 0, 0)
  if is_set_off_by_test() and left <= soon_s then timers_due = math.max(timers_due, now() + left + 0.5) end
  return request_shutdown(message, reconnect, delay)
end)

---@param methods table
local function watch_timers(methods)
  for _, name in ipairs({ "start", "set" }) do
    local original = methods[name]
    methods[name] = function(timer, timeout, elapsed)
      original(timer, timeout, elapsed)
      local left = timeout - (name == "set" and elapsed or 0)
      -- The server looks at timers only once in its interval.
      local interval = tonumber(core.settings:get("nodetimer_interval")) or 0.2
      if is_set_off_by_test() and left <= soon_s then timers_due = math.max(timers_due, now() + left + interval) end
    end
  end
end

local get_node_timer, has_seen_timer = core.get_node_timer, false
rawset(core, "get_node_timer", function(pos)
  local timer = get_node_timer(pos)
  if timer and not has_seen_timer then
    has_seen_timer = true
    watch_timers(getmetatable(timer))
  end
  return timer
end)

---@return number seconds until the last call that the test has left to core.after
function pending.longest_wait()
  local due = now()
  for _, job in pairs(jobs) do
    due = math.max(due, job.due)
  end
  return due - now()
end

--- What is under way now is not the next test's.
function pending.forget()
  jobs, timers_due, earlier_async, is_finishing = {}, 0, {}, false
  for id in pairs(core.async_jobs or {}) do
    earlier_async[id] = true
  end
end

---@param horizon number
---@return boolean is_due
---@return boolean is_tests_own
local function work_left(horizon)
  local is_due = now() <= timers_due
  for id, callback in pairs(core.async_jobs or {}) do
    if is_of_test(callback) then return true, true end
    is_due = is_due or not earlier_async[id]
  end
  for _, job in pairs(jobs) do
    if job.is_tests_own then return true, true end
    is_due = is_due or job.due <= horizon
  end
  return is_due and now() <= horizon + 1, false
end

adapter.add_command("adapter.finish", "", function()
  local begun = now()
  is_finishing = true -- what that work sets off in its turn counts too
  repeat
    local is_due, is_tests_own = work_left(begun + soon_s)
    if is_tests_own and now() > begun + latest_s then
      pending.forget()
      adapter.refuse("a callback of the test has not run %d s after its end: wait for it, or cancel it", latest_s)
    end
    if is_due then modproof.next_frame() end
  until not is_due
  adapter.saving.finish()
  adapter.players.roster.finish()
  pending.forget()
end)

return pending
