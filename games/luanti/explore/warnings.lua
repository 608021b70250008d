-- What can be seen to be wrong without playing.

local adapter, parts = ...
local scene = parts.scene

local warnings, is_told = {}, {}

---@param key string
---@param format string
local function warn(key, format, ...)
  if not is_told[key] then
    is_told[key], warnings[#warnings + 1] = true, format:format(...)
  end
end

---@param value any
---@param visit fun(text: string)
local function each_text(value, visit)
  if type(value) == "string" and value ~= "" then return visit(value) end
  for _, key in ipairs(type(value) == "table" and adapter.definitions.sorted_keys(value) or {}) do
    if type(key) == "number" or key == "name" or key == "image" or key == "items" then
      each_text(value[key], visit)
    end
  end
end

for _, entry in ipairs(adapter.definitions.recipes) do
  local recipe = scene.is_own[entry.mod] and entry.recipe or {}
  each_text({ recipe.output or "", recipe.recipe or "" }, function(item)
    local name = scene.real_name(item)
    if scene.item_for(name) then return end
    local lack = name:find("^group:") and "needs %s, which no item is in" or "has the unknown item %s"
    warn(
      name,
      "a recipe of %s%s " .. lack,
      entry.mod,
      recipe.output and " for " .. scene.real_name(recipe.output) or "",
      name
    )
  end)
end

local has_texture, sources = parts.files.names, parts.files.sources
-- A server that is installed without the client lacks the engine's own.
for _, name in ipairs({
  "blank.png",
  "unknown_item.png",
  "unknown_node.png",
  "unknown_object.png",
  "no_texture.png",
  "no_texture_airlike.png",
}) do
  has_texture[name] = true
end

---@param name string
---@param definition table
local function check_media(name, definition)
  for _, key in ipairs({
    "tiles",
    "special_tiles",
    "overlay_tiles",
    "inventory_image",
    "wield_image",
    "textures",
    "mesh",
  }) do
    each_text(definition[key], function(text)
      for file, ending in text:gmatch("([%w_%.%-]+%.(%w+))") do
        local is_media = key == "mesh" or ending == "png" or ending == "jpg" or ending == "tga"
        if is_media and not has_texture[file] then
          warn(file, "%s needs the %s %s, which no mod has", name, key == "mesh" and "model" or "texture", file)
        end
      end
    end)
  end
end

for _, name in ipairs(scene.own_names(core.registered_items)) do
  check_media(name, core.registered_items[name])
  each_text(core.registered_items[name].drop, function(item)
    if not scene.item_for(item) then warn(item, "%s drops the unknown item %s", name, item) end
  end)
end
for _, name in ipairs(scene.own_names(core.registered_entities)) do
  check_media(name, core.registered_entities[name].initial_properties or core.registered_entities[name])
end

-- A table is taken for a mod's interface, whatever its name. Only the source tells who has set a global.
local loose = {}
for name, value in pairs(_G) do
  if
    not parts.first_globals[name]
    and type(name) == "string"
    and type(value) ~= "table"
    and not core.get_modpath(name)
  then
    loose[name] = true
  end
end
for _, file in ipairs(next(loose) and adapter.definitions.sorted_keys(sources) or {}) do
  local text = "\n" .. sources[file]
  for _, pattern in ipairs({
    "\n%s*function%s+([%w_]+)%s*%(",
    "\n%s*([%w_]+)%s*=[^=][^\n]*[^,%s]%s*%f[\n]",
    "\n([%w_]+)%s*=[^=]",
  }) do
    for name in text:gmatch(pattern) do
      if loose[name] and not text:find("local[%w_, ]-%f[%w_]" .. name .. "%f[^%w_]") then
        warn(name, "%s leaks the global %s: make it local", file, name)
      end
    end
  end
end

return warnings
