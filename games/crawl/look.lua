-- What the player can see, as plain tables. An offset is from the player, and a cell from the level's entrance.

local adapter = ...
local watch = adapter.watch

local look = {}

-- As the game lays out the window of init.txt.
local window = { width = 1024, height = 768 }
local cell_pixels = 32
local player_pixel = { x = 291, y = 325 }

look.directions = {
  n = { 0, -1, "k" },
  ne = { 1, -1, "u" },
  e = { 1, 0, "l" },
  se = { 1, 1, "n" },
  s = { 0, 1, "j" },
  sw = { -1, 1, "b" },
  w = { -1, 0, "h" },
  nw = { -1, -1, "y" },
}

---@param thing table
---@param dx integer
---@param dy integer
---@return table
local function placed(thing, dx, dy)
  local x, y = watch.place()
  thing.cell = { x = x + dx, y = y + dy }
  thing.pixel = { x = player_pixel.x + dx * cell_pixels, y = player_pixel.y + dy * cell_pixels }
  thing.distance = math.max(math.abs(dx), math.abs(dy))
  return thing
end

--- Brings its pixel and distance up to date.
---@param thing table
---@return table
function look.again(thing) return placed(thing, look.offset(thing)) end

---@param thing table
---@return integer dx
---@return integer dy
function look.offset(thing)
  local x, y = watch.place()
  return thing.cell.x - x, thing.cell.y - y
end

--- What `find` gives for each cell in view, nearest first.
---@param find fun(dx: integer, dy: integer): table[]
---@return table[]
local function survey(find)
  local found = {}
  for distance = 0, you.los() do
    for dy = -distance, distance do
      for dx = -distance, distance do
        local is_seen = math.max(math.abs(dx), math.abs(dy)) == distance and you.see_cell(dx, dy)
        for _, thing in ipairs(is_seen and find(dx, dy) or {}) do
          found[#found + 1] = placed(thing, dx, dy)
        end
      end
    end
  end
  return found
end

---@param is_hostile boolean
---@return table[]
local function monsters(is_hostile)
  return survey(function(dx, dy)
    local seen = monster.get_monster_at(dx, dy)
    if not seen or (seen:attitude() == 0 and not seen:is_firewood()) ~= is_hostile then return {} end
    local wounds = seen:damage_desc()
    return {
      {
        name = seen:name(),
        health = wounds ~= "" and wounds or "unhurt",
        threat = seen:threat(),
        status = seen:status(),
      },
    }
  end)
end

function look.enemies() return monsters(true) end

function look.npcs() return monsters(false) end

local feature_kinds = {
  { "door", "door" },
  { "stairs", "stairs" },
  { "hatch", "stairs" },
  { "enter_shop", "shop" },
  { "^enter_", "stairs" },
  { "^exit_", "stairs" },
  { "altar", "altar" },
  { "trap", "trap" },
}

---@param feature string
---@return string?
local function kind_of(feature)
  for _, pair in ipairs(feature_kinds) do
    if feature:find(pair[1]) then return pair[2] end
  end
end

---@return table[]
function look.objects()
  return survey(function(dx, dy)
    local found = {}
    for _, item in ipairs(dx == 0 and dy == 0 and you.floor_items() or items.get_items_at(dx, dy) or {}) do
      found[#found + 1] = { name = item.name(), kind = item.class(true) == "corpse" and "corpse" or "item" }
    end
    local feature = view.feature_at(dx, dy)
    if kind_of(feature) then found[#found + 1] = { name = feature, kind = kind_of(feature) } end
    return found
  end)
end

---@return table[]
function look.inventory()
  local list = {}
  for position, item in ipairs(items.inventory()) do
    list[position] = {
      slot = items.index_to_letter(item.slot),
      name = item.name(),
      class = item.class(true),
      quantity = item.quantity,
      equipped = item.equipped,
    }
  end
  return list
end

---@return table
function look.player()
  local player = placed({ name = you.name(), species = you.race(), background = you.class() }, 0, 0)
  player.health, player.max_health = you.hp()
  player.magic, player.max_magic = you.mp()
  player.gold, player.level, player.status, player.distance = you.gold(), you.xl(), you.status(), nil
  return player
end

---@return table
function look.state()
  return { mode = watch.mode(), turn = you.turns(), place = you.where(), enemies = #look.enemies() }
end

---@param count any
---@return table[]
function look.log(count)
  if count ~= nil and (type(count) ~= "number" or count % 1 ~= 0) then
    adapter.refuse("hx.log: expected a number of messages")
  end
  local last = {}
  for position = math.max(#watch.messages - (count or 20) + 1, 1), #watch.messages do
    last[#last + 1] = watch.messages[position]
  end
  return last
end

--- A question spells its keys as "(S)trength", "(D) Dungeon" or "t - Shout!", or else takes yes or no.
---@return table
function look.dialogue()
  local text = watch.question()
  if not text then return { open = false } end
  local choices = {}
  for before, key, after in text:gmatch("(%a*)%((%a)%)(%a+)") do
    choices[#choices + 1] = { label = (before .. key .. after):lower(), key = key }
  end
  for _, form in ipairs({ "%((%a)%) (%a+)", "[%s(](%S) %- (%a[%a ]*%a)" }) do
    for key, label in text:gmatch(form) do
      choices[#choices + 1] = { label = label:lower(), key = key }
    end
  end
  local is_yes_or_no = text:find("Really")
    or text:find("Are you sure")
    or text:find("[Yy]/[Nn]")
    or text:find("anyway%?")
    or text:find("ontinue[^?]*%?")
  if #choices == 0 and is_yes_or_no then choices = { { label = "yes", key = "Y" }, { label = "no", key = "N" } } end
  return { open = true, text = text, choices = choices }
end

-- The game's row of buttons, from the left, with the key that each stands for.
local first_button_pixel = { x = 622, y = 541 }
local command_bar = {
  { "explore", "o" },
  { "rest", "5" },
  { "wait", "s" },
  { "inventory", "i" },
  { "drop", "d" },
  { "cast", "z" },
  { "abilities", "a" },
  { "skills", "m" },
  { "memorise", "M" },
  { "travel", "G" },
}

---@return {label: string, key: string}[]
function look.buttons()
  local buttons = look.dialogue().choices or {}
  if watch.mode() ~= "play" then
    buttons[#buttons + 1] = { label = "confirm", key = "enter" }
    buttons[#buttons + 1] = { label = "close", key = "escape" }
    return buttons
  end
  for position, pair in ipairs(command_bar) do
    local pixel = { x = first_button_pixel.x + (position - 1) * cell_pixels, y = first_button_pixel.y }
    buttons[position] = { label = pair[1], key = pair[2], pixel = pixel }
  end
  return buttons
end

local symbols = { item = "!", corpse = "%", door = "+", stairs = ">", shop = "$", altar = "_", trap = "^" }

---@return table
function look.screen()
  local marks = {}
  local function mark(things, symbol)
    for position = #things, 1, -1 do
      marks[table.concat({ look.offset(things[position]) }, ",")] = symbol or symbols[things[position].kind]
    end
  end
  mark(look.objects())
  mark(look.npcs(), "n")
  mark(look.enemies(), "e")
  marks["0,0"] = "@"
  local rows, reach = {}, you.los()
  for dy = -reach, reach do
    local row = ""
    for dx = -reach, reach do
      local feature = view.feature_at(dx, dy)
      row = row
        .. (marks[dx .. "," .. dy] or feature == "unseen" and " " or travel.feature_solid(feature) and "#" or ".")
    end
    rows[#rows + 1] = row
  end
  return { window = window, cell_pixels = cell_pixels, top_left = placed({}, -reach, -reach).cell, rows = rows }
end

--- The keys that come before an item's slot, by its class.
look.use_keys = {
  potion = "q",
  scroll = "r",
  weapon = "w",
  ["magical staff"] = "w",
  armour = "W",
  jewellery = "P",
  wand = "V",
  misc = "V",
  missile = "F",
}

---@return {command: string, args: any[], what: string}[]
function look.actions()
  local list = {}
  local function offer(verb, what, ...)
    local action = { command = "hx." .. verb, args = { ... }, what = what }
    table.insert(list, action)
  end
  if watch.mode() ~= "play" then
    for _, button in ipairs(look.buttons()) do
      offer("press", button.label, button.label)
    end
    return list
  end
  for _, enemy in ipairs(look.enemies()) do
    offer(enemy.distance == 1 and "attack" or "goto", enemy.name, enemy.cell.x, enemy.cell.y)
  end
  for _, object in ipairs(look.objects()) do
    local is_at_hand = object.distance == (object.kind == "door" and 1 or 0)
    if object.kind ~= "trap" and object.kind ~= "corpse" then
      offer(is_at_hand and "interact" or "goto", object.name, object.cell.x, object.cell.y)
    end
  end
  for _, item in ipairs(look.inventory()) do
    if look.use_keys[item.class] and not item.equipped then offer("use", item.name, item.slot) end
  end
  offer("goto", "the unexplored", "explore")
  offer("wait", "a turn")
  return list
end

return look
