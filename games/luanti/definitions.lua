-- What the mods have registered, where the engine does not keep it, and all of it as text for `compare`.

local adapter = ...

local definitions = {
  ---@type {recipe: table, mod: string?}[]
  recipes = {},
  --- By item or chat command: the mods that have overridden it.
  ---@type table<string, table<string, boolean>>
  changed_by = {},
  --- During a reload, the recipes that the engine has already, and would keep twice.
  ---@type table<string, boolean>?
  known_recipes = nil,
}

local register_craft = core.register_craft
rawset(core, "register_craft", function(recipe)
  if definitions.known_recipes and definitions.known_recipes[dump(recipe)] then return end
  definitions.recipes[#definitions.recipes + 1] = { recipe = recipe, mod = core.get_current_modname() }
  return register_craft(recipe)
end)

for _, override in ipairs({ "override_item", "override_chatcommand" }) do
  local original = core[override]
  rawset(core, override, function(name, ...)
    local mods = definitions.changed_by[name] or {}
    definitions.changed_by[name or ""], mods[core.get_current_modname() or ""] = mods, true
    return original(name, ...)
  end)
end

---@param keyed table
---@return any[]
function definitions.sorted_keys(keyed)
  local keys = {}
  for key in next, keyed do
    keys[#keys + 1] = key
  end
  table.sort(keys, function(a, b) return tostring(a) < tostring(b) end)
  return keys
end

---@param value any
---@param depth integer
---@return string
local function as_line(value, depth)
  if type(value) == "string" then return (("%q"):format(adapter.players.Client.plain(value)):gsub("\n", "n")) end
  if type(value) == "function" or type(value) == "userdata" then return "<" .. type(value) .. ">" end
  if type(value) ~= "table" then return tostring(value) end
  local parts = {}
  for position, key in ipairs(depth < 5 and definitions.sorted_keys(value) or {}) do
    local name = type(key) == "number" and key <= #value and "" or tostring(key) .. " = "
    parts[position] = name .. as_line(value[key], depth + 1)
  end
  return "{" .. table.concat(parts, ", ") .. "}"
end

---@param definition table
---@return string
local function as_lines(definition)
  local lines = {}
  for _, key in ipairs(definitions.sorted_keys(definition)) do
    if key ~= "__index" then lines[#lines + 1] = tostring(key) .. " = " .. as_line(definition[key], 1) end
  end
  return table.concat(lines, "\n")
end

---@return table<string, string>
local function all_as_text()
  local all = {}
  for kind, registered in pairs({
    item = core.registered_items,
    entity = core.registered_entities,
    ["chat command"] = core.registered_chatcommands,
    privilege = core.registered_privileges,
    biome = core.registered_biomes,
  }) do
    for name, definition in pairs(registered) do
      all[(kind == "item" and definition.type == "node" and "node" or kind) .. " " .. name] = as_lines(definition)
    end
  end
  all["privilege basic_privs"] = nil -- its description lists others, in the order of a table
  for alias, name in pairs(core.registered_aliases) do
    all["alias " .. alias] = name
  end
  -- These have no names of their own, so each is a line.
  local function add_line(name, line) all[name] = all[name] and all[name] .. "\n" .. line or line end
  for _, entry in ipairs(definitions.recipes) do
    local item = tostring(entry.recipe.output or ""):match("%S+")
    add_line(
      item and "recipes for " .. item or "recipes of the type " .. tostring(entry.recipe.type),
      as_line(entry.recipe, 1)
    )
  end
  for _, modifier in ipairs(core.registered_abms) do
    add_line("block modifiers of " .. tostring(modifier.mod_origin), as_line(modifier, 1))
  end
  return all
end

adapter.add_command("adapter.definitions", "", function()
  local list = {}
  for name, text in pairs(all_as_text()) do
    list[#list + 1] = { name, text }
  end
  return list
end)

return definitions
