-- Runs a mod's init.lua again, in the place of what it did before.

local adapter = ...

-- The engine notes in the registry which mod is loading, under a number that differs between its versions.
local loading_slot
for slot, value in pairs(adapter.registry) do
  if value == "*builtin*" then loading_slot = slot end
end

-- The engine would keep a recipe twice.
local recipes = {}
---@type table<string, boolean>?
local known_recipes = nil
local register_craft = core.register_craft
rawset(core, "register_craft", function(recipe)
  if known_recipes and known_recipes[dump(recipe)] then return end
  recipes[#recipes + 1] = recipe
  return register_craft(recipe)
end)

---@param name string
local function remove_callbacks(name)
  local function prune(list)
    for position = #list, 1, -1 do
      local origin = core.callback_origins[list[position]]
      if origin and origin.mod == name then table.remove(list, position) end
    end
  end
  for key, list in pairs(core) do
    if type(list) == "table" and key:find("^registered_") then prune(list) end
  end
  prune(core.registered_on_player_hpchanges.modifiers)
  prune(core.registered_on_player_hpchanges.loggers)
end

--- The engine has read the lists of block modifiers once and for all, but looks each action up when it is due.
---@param list table[]
---@param known integer how many the engine knows
---@param name string
local function swap_actions(list, known, name)
  for position = 1, known do
    if list[position].mod_origin == name and list[known + 1] then
      list[position].action = table.remove(list, known + 1).action
    end
  end
  while list[known + 1] do
    table.remove(list)
  end
end

---@param addon table
---@param forget function
function adapter.game.reload(addon, forget)
  forget()
  for _, name in ipairs(core.get_modnames()) do
    if adapter.addon_of(name) == addon then remove_callbacks(name) end
  end
  known_recipes = {}
  for _, recipe in ipairs(recipes) do
    known_recipes[dump(recipe)] = true
  end
  local finished = #core.registered_on_mods_loaded
for _, name in ipairs(addon.members) do
    local modifiers, loaders = #core.registered_abms, #core.registered_lbms
    adapter.registry[loading_slot] = name
    core.set_last_run_mod(name)
    adapter.guard(addon.id, function() dofile(core.get_modpath(name) .. "/init.lua") end)
    adapter.registry[loading_slot] = nil
    swap_actions(core.registered_abms, modifiers, name)
    swap_actions(core.registered_lbms, loaders, name)
  end
  for position = finished + 1, #core.registered_on_mods_loaded do
    adapter.guard(addon.id, core.registered_on_mods_loaded[position])
  end
  known_recipes = nil
end
