-- The actions. Each is keys that a player could press, and tells what came of them.

local adapter = ...
local look, watch = adapter.look, adapter.watch
local first_step = adapter.include("route.lua")
local targets = adapter.include("targets.lua")

local longest_walk = 500

--- One character is typed, and anything longer is the name of a key.
local function press(...)
  for _, key in ipairs({ ... }) do
    if #tostring(key) == 1 then
      adapter.command("type", tostring(key))
    else
      adapter.command("key", { press = key, settle_ms = 0, ms = 1 })
    end
    watch.settle()
  end
end

local function require_play()
  if watch.mode() == "dead" then error("the player is dead", 0) end
  if watch.mode() ~= "play" then
    error(modproof.invalid(("the mode is %s, not play: see hx.dialogue, or send hx.close"):format(watch.mode())))
  end
end

---@param messages string[]
---@param name string
---@return boolean
local function tells_of_death(messages, name)
  for _, text in ipairs(messages) do
    local is_death = text:find("You kill")
      or text:find("You destroy")
      or text:find(" dies")
      or text:find(" is destroyed")
    if is_death and text:find(name, 1, true) then return true end
  end
  return false
end

---@return table
local function condition()
  local player = look.player()
  return {
    health = player.health,
    magic = player.magic,
    gold = player.gold,
    cell = player.cell,
    place = you.where(),
  }
end

---@param before table
---@param after table
---@return boolean
local function is_same(before, after)
  for key, value in pairs(before) do
    if
      type(value) == "table" and not is_same(value, after[key]) or type(value) ~= "table" and value ~= after[key]
    then
      return false
    end
  end
  return true
end

--- `perform` may return more for the outcome; a `target` in it is looked at again.
---@param usage string
---@param perform fun(...): table?
local function add_action(usage, perform)
  adapter.add_action(usage:match("^[%w.]+"), usage, function(...)
    local before, turn, said, prompt = condition(), you.turns(), #watch.messages, adapter.waiting()
    local outcome = perform(...) or {}
    outcome.turns, outcome.before, outcome.after = you.turns() - turn, before, condition()
    outcome.messages = {}
    for position = said + 1, #watch.messages do
      table.insert(outcome.messages, watch.messages[position].text)
    end
    outcome.windows = watch.mode() == "play" and {} or { watch.question() or watch.mode() }
    -- What a key does in a menu cannot be seen.
    local is_unchanged = outcome.turns == 0 and adapter.waiting() == prompt and is_same(before, outcome.after)
    outcome.ignored = is_unchanged and watch.mode() ~= "window" and not outcome.arrived
    local target = outcome.target
    if target and target.health then
      local is_dead = tells_of_death(outcome.messages, target.name)
      local now = not is_dead and targets.find_again(target)
      outcome.target = now or { name = target.name, cell = target.cell }
      outcome.target.state = is_dead and "dead" or now and "alive" or "unseen"
    elseif target then
      outcome.target = outcome.after.place == before.place and look.again(target) or { name = target.name }
    end
    return outcome
  end)
end

add_action("hx.move <n|ne|e|se|s|sw|w|nw>: takes a step, or attacks what stands there", function(direction)
  require_play()
  local way = look.directions[direction or ""]
  if not way then
    adapter.refuse(
      "%s",
      adapter.unknown("direction", direction or "", { "n", "ne", "e", "se", "s", "sw", "w", "nw" })
    )
  end
  press(way[3])
end)

---@param dx integer
---@param dy integer
---@return boolean
local function borders_on_unseen(dx, dy)
  for _, way in pairs(look.directions) do
    if view.feature_at(dx + way[1], dy + way[2]) == "unseen" then return true end
  end
  return false
end

--- The game does not explore while a monster is in view, even one that can never come near.
local function explore()
  local turn = you.turns()
  press("o")
  local direction = you.turns() == turn
    and watch.mode() == "play"
    and look.enemies()[1]
    and first_step(borders_on_unseen)
  if direction then press(look.directions[direction][3]) end
end

---@param target table
---@return string why it stopped
local function walk(target)
  local is_monster = target.health ~= nil
  local reach = (is_monster or target.kind == "door") and 1 or 0
  for taken = 0, longest_walk do
    local dx, dy = look.offset(target)
    if math.max(math.abs(dx), math.abs(dy)) <= reach then return "arrived" end
    if watch.mode() ~= "play" then return watch.mode() end
    if taken > 0 and (look.enemies()[1] or {}).distance == 1 then return "enemy" end
    local turn = you.turns()
    local direction = first_step(function(x, y) return math.max(math.abs(x - dx), math.abs(y - dy)) <= reach end)
    if not direction then return "no way" end
    press(look.directions[direction][3])
    if you.turns() == turn and watch.mode() == "play" then return "blocked" end
    target.cell = (is_monster and targets.find_again(target) or target).cell
  end
  return "too far"
end

add_action(
  "hx.goto <x> <y> | <name> | enemy | item | explore: walks there; stopped says why it ended",
  function(x, y)
    require_play()
    if x == "explore" then return explore() end
    if x == nil or type(x) == "number" and type(y) ~= "number" then
      adapter.refuse("hx.goto: name a cell as x y, or a thing")
    end
    local things = targets.joined(look.enemies(), look.npcs(), look.objects())
    local target = x == "enemy" and targets.require_one("enemy", look.enemies())
      or type(x) == "number" and (targets.choose(things, x, y) or { cell = { x = x, y = y } })
      or targets.require_one("thing", things, x)
    local stopped = walk(target)
    return { target = target.name and target or nil, stopped = stopped, arrived = stopped == "arrived" }
  end
)

add_action(
  "hx.attack [<x> <y> | <name>]: strikes that monster, or the nearest enemy, which must be adjacent",
  function(x, y)
    require_play()
    local monsters = x == nil and look.enemies() or targets.joined(look.enemies(), look.npcs())
    local target = targets.require_one("monster", monsters, x, y)
    press(targets.key_towards(target))
    return { target = target }
  end
)

add_action("hx.interact [<x> <y> | <name>]: picks up, takes stairs, or opens or closes a door", function(x, y)
  require_play()
  local things = {}
  for _, thing in ipairs(look.objects()) do
    if thing.kind ~= "corpse" and thing.kind ~= "trap" then things[#things + 1] = thing end
  end
  local target = targets.require_one("object", things, x, y)
  if target.kind == "door" then
    local way = targets.key_towards(target)
    press(target.name:find("^open") and "C" or way)
    if watch.mode() == "dialogue" and target.name:find("^open") then press(way) end
  elseif target.distance > 0 then
    error(targets.too_far(target), 0)
  elseif target.kind == "item" then
    press("g")
    -- Several items are offered in a menu, and all are taken.
    if watch.mode() == "window" then press(",") end
    if watch.mode() == "window" then press("enter") end
  else
    press((target.name:find("_up") or target.name:find("^exit_")) and "<" or ">")
  end
  return { target = target }
end)

add_action("hx.use <slot|name>: drinks, reads, wields, wears, evokes or throws an item", function(which)
  require_play()
  if which == nil then adapter.refuse("hx.use: name an item, or its slot") end
  local found = nil
  for _, item in ipairs(look.inventory()) do
    if item.slot == which or not found and #tostring(which) > 1 and item.name:find(tostring(which), 1, true) then
      found = item
    end
  end
  if not found then error(("the player has no %s: see hx.inventory"):format(tostring(which)), 0) end
  press(look.use_keys[found.class] or error(found.name .. " cannot be used", 0))
  if watch.mode() ~= "play" then press(found.slot) end
  return { item = found.name }
end)

add_action("hx.wait [turns]: lets a turn pass, or that many", function(turns)
  require_play()
  if turns ~= nil and (type(turns) ~= "number" or turns < 1 or turns % 1 ~= 0) then
    adapter.refuse("hx.wait: expected a number of turns")
  end
  for _ = 1, turns or 1 do
    if watch.mode() == "play" then press("s") end
  end
end)

---@param buttons {label: string, key: string}[]
---@param label any
local function press_labelled(buttons, label)
  local labels = {}
  for position, button in ipairs(buttons) do
    if button.label == label or button.key == label then return press(button.key) end
    labels[position] = button.label
  end
  adapter.refuse("%s", adapter.unknown("button", label, labels))
end

add_action(
  "hx.say [answer]: answers the open question with a choice or a line of text; with none open, shouts",
  function(answer)
    local dialogue = look.dialogue()
    if not dialogue.open then
      require_play()
      if answer ~= nil then adapter.refuse("hx.say: no question is open; without an answer, it shouts") end
      press("t", "t")
    elseif #dialogue.choices > 0 then
      press_labelled(dialogue.choices, answer)
    else
      adapter.command("type", tostring(answer or ""))
      watch.settle()
      if watch.mode() == "dialogue" then press("enter") end
    end
  end
)

add_action("hx.press <label>: presses one of hx.buttons", function(label) press_labelled(look.buttons(), label) end)

add_action("hx.key <key>...: presses each; one character is typed, and a longer word names a key", function(...)
  if ... == nil then adapter.refuse("hx.key: name a key") end
  press(...)
end)

add_action("hx.click <x> <y> [left|right]: clicks at that pixel", function(...)
  adapter.command("click", ...)
  watch.settle()
end)

add_action("hx.close: closes whatever is open", function()
  for _ = 1, 10 do
    if watch.mode() == "window" or watch.mode() == "dialogue" then press("escape") end
  end
end)
