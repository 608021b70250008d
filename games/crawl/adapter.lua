-- Runs in the state of the player's own scripts, so the harness knows only what the player does.

local adapter = ...

adapter.watch = adapter.include("watch.lua")
adapter.look = adapter.include("look.lua")
adapter.include("act.lua")

adapter.set_build(crawl.version())
adapter.game.examples = { version = {}, ["you.hp"] = {} }

for name, help in pairs({
  state = "the mode (play, dialogue, window, busy or dead), the turn and the place",
  player = "health, magic, gold, level, cell and conditions",
  enemies = "the hostile monsters in view, nearest first",
  npcs = "the other monsters in view, and plants",
  objects = "the items, doors, stairs, altars, shops and traps in view",
  inventory = "what the player carries, by slot",
  dialogue = "the question that the game is asking, with its choices",
  buttons = "what hx.press can press now",
  screen = "the window's size, and the view as lines of text",
}) do
  adapter.add_command("hx." .. name, ("hx.%s: %s"):format(name, help), adapter.look[name])
  adapter.add_value("hx." .. name, help, adapter.look[name])
end
adapter.add_command("hx.log", "hx.log [n]: the last n (20) messages", adapter.look.log)
adapter.add_command(
  "hx.actions",
  "hx.actions: what can be done now, as commands with arguments",
  adapter.look.actions
)

---@type table<string, string> by addon
local detours = {}

--- The game reads no file twice, so each reading has another way to it.
---@param addon table
local function read_options(addon)
  if not addon.content[1] then return end
  detours[addon.id] = detours[addon.id] and detours[addon.id] .. "./" or ""
  adapter.watch.blame(
    addon.id,
    function() crawl.read_options(addon.id .. "/" .. detours[addon.id] .. "init.txt") end
  )
end

---@param addon table
---@param forget function
function adapter.game.reload(addon, forget)
  forget()
  read_options(addon)
end

local has_entered = false

adapter.add_command("adapter.env", "", function()
  if has_entered then adapter.refuse("env: another game needs a new start") end
  has_entered = true
  adapter.watch.settle()
  if adapter.watch.mode() ~= "play" then
    adapter.refuse("the game asks for a choice: check the env's species, background and weapon")
  end
  for _, addon in ipairs(adapter.config.addons) do
    read_options(addon)
  end
end)
