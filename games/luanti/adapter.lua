-- Runs in the server's state after most of the engine's own Lua, and before the first mod.

local adapter = ...
local config = adapter.config

adapter.world = adapter.include("world.lua")
adapter.include("values.lua")
adapter.include("steps.lua")
adapter.include("reload.lua")

adapter.set_build(core.get_version().string)
adapter.game.examples = { get_version = {}, get_node = { { x = 0, y = 0, z = 0 } }, dump = { 1 } }

for _, addon in ipairs(config.addons) do
  for name, value in pairs(addon.settings) do
    core.settings:set(name, type(value) == "table" and core.pos_to_string(value) or tostring(value))
  end
end

if not config.env.fixture then
  core.set_mapgen_setting("mg_name", config.env.mapgen or "singlenode", true)
  core.set_mapgen_setting("seed", tostring(config.seed), true)
end

--- The first mod that it depends on and that did not load.
---@param folder string
---@return string?
local function lacking_dependency(folder)
  for _, file in ipairs(adapter.list_files(folder)) do
    local text = (file:find("mod%.conf$") or file:find("depends%.txt$"))
      and adapter.read_file(folder .. "/" .. file)
    local list = text
      and (file:find("conf$") and ("\n" .. text):match("\n%s*depends%s*=([^\n]*)") or file:find("txt$") and text)
    for name, optional in (list or ""):gmatch("([%w_]+)(%??)") do
      if optional == "" and not core.get_modpath(name) and not adapter.addon_of(name) then return name end
    end
  end
end

adapter.add_command("adapter.confirm", "", function(content, id)
  local addon = adapter.addon_of(id)
  if content[1] and content[1].folder == "games" and config.env.game ~= id then
    adapter.refuse('it is a game: give the test\'s env "game": "%s"', id)
  end
  for _, name in ipairs(addon.members) do
    local path = core.get_modpath(name)
    local lacking = not path and lacking_dependency(addon.folder)
    if lacking then
      adapter.refuse("%s is not loaded: %s is needed, which neither this game nor an addon has", name, lacking)
    elseif not path then
      adapter.refuse("the game left %s out: the log says why", name)
    elseif not path:find("/worldmods/", 1, true) and content[1].folder == "mods" then
      adapter.refuse("the game loaded %s from %s instead", name, path)
    end
  end
end)

adapter.add_command("adapter.env", "", adapter.world.enter)

---@param event string
---@return function
local function emitter(event)
  return function(pos, node) adapter.emit(event, node.name .. " " .. core.pos_to_string(pos):sub(2, -2)) end
end
core.register_on_placenode(emitter("node.place"))
core.register_on_dignode(emitter("node.dig"))
core.register_on_joinplayer(function(player) adapter.emit("player.join", player:get_player_name()) end)
core.register_on_dieplayer(function(player) adapter.emit("player.die", player:get_player_name()) end)
