-- The addons that are laid over the game's own files.

local adapter, entry_points, lovely = ...

local addons = {}
for _, addon in ipairs(adapter.config.addons) do
  if not lovely.loads(addon) then table.insert(addons, addon) end
end

-- The identity whose save folder game.json links the addons into.
local links = "modproof-addons"

---@type table<string, boolean> whether each addon has a file in the place of one of the game's
local replaces_a_file = {}
---@type table<string, boolean>
local replaces_the_game = {}

local overlays = { addons = addons }

---@param addon table
---@return boolean
local function shares_a_file_with_game(addon)
  for _, file in ipairs(adapter.list_files(addon.root)) do
    local is_paperwork = file:find("^tests/") or file:find("^[%u.][^/]*$") and not file:find("%.lua$")
    if love.filesystem.getInfo(file, "file") and not is_paperwork and file ~= "modproof.json" then return true end
  end
  return false
end

--- A changed copy of the game's main.lua has most of its lines. Any other is that of a mod for some loader.
---@param addon table
---@return boolean
local function has_another_main(addon)
  local own, games = adapter.read_file(addon.root .. "/main.lua"), love.filesystem.read("main.lua")
  if not own or not games then return false end
  local has, lines, shared = {}, 0, 0
  for line in own:gmatch("%S[^\r\n]*") do
    has[line] = true
  end
  for line in games:gmatch("%S[^\r\n]*") do
    lines, shared = lines + 1, shared + (has[line] and 1 or 0)
  end
  return shared < lines / 2
end

--- They come last in the path of `require`, which the game's threads share.
local function mount_stand_ins()
  for _, addon in ipairs(adapter.config.addons) do
    for _, file in ipairs(adapter.list_files(addon.folder .. "/tests/modules")) do
      love.filesystem.createDirectory((".modules/" .. file):match("^(.*)/"))
      local source = adapter.read_file(addon.folder .. "/tests/modules/" .. file)
      assert(love.filesystem.write(".modules/" .. file, source))
    end
  end
  if not love.filesystem.getInfo(".modules") then return end
  assert(love.filesystem.mount(".modules", ".stand-ins", true))
  local set_path, last = love.filesystem.setRequirePath, ";.stand-ins/?.lua;.stand-ins/?/init.lua"
  function love.filesystem.setRequirePath(path) set_path(path:gsub(";%.stand%-ins/[^;]*", "") .. last) end
  love.filesystem.setRequirePath(love.filesystem.getRequirePath())
end

function overlays.mount()
  local identity = love.filesystem.getIdentity()
  for _, addon in ipairs(addons) do
    replaces_a_file[addon.id] = addon.is_game or shares_a_file_with_game(addon)
    replaces_the_game[addon.id] = not addon.is_game and has_another_main(addon)
  end
  love.filesystem.setIdentity(links, true)
  for _, addon in ipairs(addons) do
    -- The engine has a game's own files already.
    local is_wanted = (not addon.is_game or entry_points.has_one(addon)) and not replaces_the_game[addon.id]
    assert(not is_wanted or love.filesystem.mount(addon.id, "/"), "cannot mount the addon " .. addon.id)
  end
  mount_stand_ins()
  love.filesystem.setIdentity(identity, true)
end

---@param folder string of a file, as LÖVE tells it
---@return string? id
function overlays.addon_in(folder) return folder:match(links:gsub("%p", "%%%0") .. "/(.+)$") end

--- Refuses unless the addon changes the game.
---@param id string
function overlays.confirm(id)
  if replaces_the_game[id] then
    adapter.refuse("its main.lua would replace the whole game: name it mod.lua, to run it after the game's own")
  end
  if not replaces_a_file[id] and not entry_points.has_one(adapter.addon_of(id)) then
    adapter.refuse("it has no mod.lua, and none of its files has the name of one of the game's")
  end
end

return overlays
