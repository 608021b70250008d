-- Stands in for Steamodded: it has that one's fields in SMODS.Mods, its names for chunks, and its restart, which it
-- remembers in a variable of Lovely's. It knows only manifests named mod.json with plain ids as dependencies.

local lovely = require("lovely")
SMODS = { Mods = { Steamodded = { id = "Steamodded", can_load = true, meta_mod = true } } }

local function read(path)
  local file = io.open(path, "rb")
  return file and file:read("*a")
end

for folder in io.popen(("ls %q"):format(lovely.mod_dir)):lines() do
  local path = lovely.mod_dir .. "/" .. folder .. "/"
  local manifest = read(path .. "mod.json")
  if manifest then
    local mod = loadstring("return " .. manifest:gsub("%[", "{"):gsub("%]", "}"):gsub('"([%w_]+)":', "%1="))()
    mod.path, mod.blacklist_name = path, folder
    if mod.name and mod.author and mod.description and mod.prefix then SMODS.Mods[mod.id] = mod end
  end
end

local has_left_out = false
for _, mod in pairs(SMODS.Mods) do
  local lacking = {}
  for _, wanted in ipairs(mod.dependencies or {}) do
    if not SMODS.Mods[wanted:match("^[^(%s]+")] then table.insert(lacking, wanted) end
  end
  mod.can_load = not lacking[1]
  mod.load_issues = lacking[1] and { dependencies = lacking, conflicts = {}, prefix_conflicts = {} }
  has_left_out = has_left_out or not mod.can_load
end

if has_left_out and not lovely.remove_var("SMODS_TMP_DISABLED") then
  lovely.set_var("SMODS_TMP_DISABLED", "1")
  love.event.quit("restart")
end

function SMODS.load_mods()
  local ids = {}
  for id, mod in pairs(SMODS.Mods) do
    if mod.can_load and mod.main_file then table.insert(ids, id) end
  end
  table.sort(ids)
  for _, id in ipairs(ids) do
    local mod = SMODS.Mods[id]
    assert(load(read(mod.path .. mod.main_file), ('=[SMODS %s "%s"]'):format(id, mod.main_file)))()
  end
end
