-- The files of the mods.

local adapter, parts = ...

local files = {
  ---@type table<string, boolean> of all mods and of the engine, without their folders
  names = {},
  ---@type table<string, string> the Lua of the mods under test, by file
  sources = {},
}

local game = core.get_game_info and core.get_game_info().path
for _, folder in ipairs({ core.get_builtin_path() .. "../textures", game and game .. "/textures" }) do
  for _, file in ipairs(adapter.list_files(folder)) do
    files.names[file:match("[^/]*$")] = true
  end
end
for _, mod in ipairs(core.get_modnames()) do
  local folder = core.get_modpath(mod)
  for _, file in ipairs(adapter.list_files(folder)) do
    files.names[file:match("[^/]*$")] = true
    if parts.scene.is_own[mod] and file:find("%.lua$") and not file:find("^tests?/") then
      files.sources[mod .. "/" .. file] = adapter.read_file(folder .. "/" .. file)
    end
  end
end

---@param ... string
---@return integer how often the mods under test have those texts
function files.count(...)
  local count = 0
  for _, source in pairs(files.sources) do
    for _, text in ipairs({ ... }) do
      count = count + select(2, source:gsub(text:gsub("%p", "%%%0"), ""))
    end
  end
  return count
end

return files
