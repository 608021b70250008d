-- Follows what the game says, and what it is waiting for.

local adapter = ...

local watch = {
  --- Every message so far.
  ---@type {text: string, channel: string, turn: integer}[]
  messages = {},
}

-- The game calls `ready` and then waits for a command. Wherever else it waits, something is open.
local command_prompt = nil
local is_about_to_prompt = false
local first_since_prompt = 1
local level = nil
local running_addon = nil

-- The player's scripts see cells only from where they stand, but can ask the way to a waypoint.
local origin_waypoint = 9

local listeners = {}

function listeners.ready()
  is_about_to_prompt = true
  first_since_prompt = #watch.messages + 1
  if level ~= you.where() then
    level = you.where()
    travel.set_waypoint(origin_waypoint, 0, 0)
  end
end

--- The game cuts a long path short, and where that leaves a doubt, the fault is nobody's in particular.
---@param text string
---@return string id or "" for the game
local function culprit(text)
  local addons = adapter.config.addons
  local named = text:match("options/([^/]+)/")
  return running_addon or named and adapter.addon_of(named) and named or #addons == 1 and addons[1].id or ""
end

---@param text string
---@param channel string
function listeners.c_message(text, channel)
  text = text:gsub("</?%a+>", ""):gsub("<<", "<"):gsub("%s+$", "")
  -- Neither is part of the game: the one comes from a start without the cache, and the other from our waypoint.
  if text:find("^%s*Regenerating ") or text:find("^Waypoint 9 ") then return end
  table.insert(watch.messages, { text = text, channel = channel, turn = you.turns() })
  adapter.log(text)
  -- The game reports an error in a player's script as a message, and plays on.
  local addons = adapter.config.addons
  if channel == "error" and (running_addon or text:find("^Lua error") and addons[1]) then
    adapter.note_fault(culprit(text), text)
  end
end

local ours = {}
local recent_messages = 100

--- An addon defines the same globals, so ours go in front of whatever is there.
local function listen()
  for name, listener in pairs(listeners) do
    local theirs = rawget(_G, name)
    if not theirs or theirs ~= ours[name] then
      local function front(...)
        -- An addon that passes the call on comes back to an earlier one of these.
        if ours[name] == front then listener(...) end
        if not theirs then return end
        if name ~= "c_message" then return theirs(...) end
        -- The game drops an error of this one without a word.
        local worked, problem = pcall(theirs, ...)
        if not worked then adapter.note_fault(culprit(tostring(problem)), tostring(problem)) end
      end
      ours[name] = front
      rawset(_G, name, front)
    end
  end
end

listen()
adapter.on_frame(function()
  listen()
  if is_about_to_prompt and adapter.waiting() then
    command_prompt, is_about_to_prompt = command_prompt or adapter.waiting(), false
  end
end)

--- An error that the game reports while `body` runs is this addon's.
---@param id string
---@param body function
function watch.blame(id, body)
  local earlier = crawl.messages(recent_messages)
  running_addon = id
  body()
  running_addon = nil
  -- Once the addon has defined its own c_message, ours hears nothing until it is in front again.
  if rawget(_G, "c_message") ~= ours.c_message then
    for problem in crawl.messages(recent_messages):gmatch("Lua error[^\n]*") do
      if not earlier:find(problem, 1, true) then adapter.note_fault(id, problem) end
    end
  end
  listen()
end

--- The question that is open.
---@return string?
function watch.question()
  if adapter.waiting() == command_prompt then return nil end
  local lines = {}
  for position = first_since_prompt, #watch.messages do
    local message = watch.messages[position]
    if lines[1] or message.channel == "prompt" then lines[#lines + 1] = message.text end
  end
  return lines[1] and table.concat(lines, "\n")
end

---@return string
function watch.mode()
  if command_prompt and you.hp() <= 0 then return "dead" end
  if not adapter.waiting() then return "busy" end
  if adapter.waiting() == command_prompt then return "play" end
  return watch.question() and "dialogue" or "window"
end

function watch.settle() modproof.settle(adapter.waiting) end

--- From where the player entered this level.
---@return integer x
---@return integer y
function watch.place()
  local x, y = travel.waypoint_delta(origin_waypoint)
  return x or 0, y or 0
end

return watch
