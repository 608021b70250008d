-- Work that takes frames, as coroutines that the host resumes.

local import = ...
local host = import("host")

local tasks = {}

---@type table<integer, {thread: thread, ticket: integer?}>
local running = {}
---@type table<thread, table>
local by_thread = {}

---@param number integer
---@return integer status
---@return any result
function tasks.resume(number, ...)
  local thread = running[number].thread
  local worked, result = coroutine.resume(thread, ...)
  if not worked then error(host.explain(result, thread), 0) end
  return coroutine.status(thread) == "dead" and host.OK or host.PENDING, result
end

---@param number integer
---@param body function
---@return integer status
---@return any result
function tasks.start(number, body, ...)
  local task = {
    thread = coroutine.create(function(...)
      host.ask("task_thread")
      return body(...)
    end),
  }
  running[number], by_thread[task.thread] = task, task
  return tasks.resume(number, ...)
end

--- Also gives up the command that it is waiting for.
---@param number integer
function tasks.finish(number)
  local task = running[number]
  if not task then return end
  running[number], by_thread[task.thread] = nil, nil
  if task.ticket then host.ask("cancel", task.ticket) end
end

---@return table?
local function current_task() return by_thread[coroutine.running() or false] end

---@return boolean
function tasks.is_in_one() return current_task() ~= nil end

function tasks.next_frame()
  if not current_task() then host.refuse("only a command or a test can wait for a frame") end
  coroutine.yield()
end

--- As pcall, but `body` may wait for frames also in plain Lua 5.1.
---@param body function
---@return boolean worked
---@return any result or what was raised
---@return any second_result or the error's thread, which still has its stack
function tasks.protect(body, ...)
  local thread = coroutine.create(function(...)
    host.ask("task_thread")
    return body(...)
  end)
  by_thread[thread] = current_task()
  local worked, first, second = coroutine.resume(thread, ...)
  while worked and coroutine.status(thread) ~= "dead" do
    coroutine.yield()
    worked, first, second = coroutine.resume(thread)
  end
  by_thread[thread] = nil
  host.ask("task_thread")
  if worked then return true, first, second end
  return false, first, thread
end

--- As modproof::settle in include/modproof/task.hpp.
---@param is_ready fun(): any
---@param min_frames integer?
---@param in_a_row integer?
function tasks.settle(is_ready, min_frames, in_a_row)
  local frames, ready = 0, 0
  while ready < (in_a_row or 3) do
    tasks.next_frame()
    frames = frames + 1
    ready = frames >= (min_frames or 2) and is_ready() and ready + 1 or 0
  end
end

--- Runs a host command whose arguments are plain values, and waits for it.
---@param command string
---@return any
function tasks.run(command, ...)
  local result, ticket = host.invoke(command, ...)
  if not ticket then return result end
  local task = current_task()
  if not task then
    host.ask("cancel", ticket)
    return host.refuse("%s takes frames: only a command or a test can wait for it", command)
  end
  task.ticket = ticket
  local is_pending = true
  while is_pending do
    coroutine.yield()
    result, is_pending = host.ask("poll", ticket)
  end
  return result
end

return tasks
