-- The mods that Lovely patches in, and that Steamodded loads. Both do so by themselves; this only asks them.

local adapter = ...

local lovely = {}

---@param addon table
---@return boolean
function lovely.loads(addon) return addon.content[1] ~= nil and addon.content[1].folder == "lovely" end

---@return table? the module that Lovely gives every state
local function loader() return package.preload.lovely and require("lovely") end

--- Steamodded knows a mod by the id in its own manifest, and itself as _.
---@param name string
---@return string?
local function addon_known_as(name)
  for _, addon in ipairs(adapter.config.addons) do
    if addon.members[1] == (name == "_" and "Steamodded" or name) then return addon.id end
  end
end

--- Where Lovely has written a chunk that it has patched.
---@param chunk string
---@return string
local function dump_of(chunk)
  local maker, name, file = chunk:match('^=?%[(%w+) (%S+) "([^"]+)"%]$')
  local path = maker and ("%s/%s/%s"):format(maker, name:gsub("%.", "/"), file) or chunk
  return ("%s/lovely/dump/%s"):format(assert(loader()).mod_dir, path)
end

--- Beside its dump, Lovely notes which lines each patch has written.
---@param chunk string
---@param line integer? nil for any
---@return string?
function lovely.patcher_of(chunk, line)
  local notes = loader() and adapter.read_json(dump_of(chunk) .. ".json")
  local patcher = nil
  for _, entry in ipairs(notes and notes.entries or {}) do
    for _, region in ipairs(entry.regions) do
      if not line or region.start_line <= line and line <= region.end_line then
        patcher = entry.patch_source.file:match("^[^/]+")
      end
    end
  end
  return patcher
end

--- The addon that has written this line of a chunk, if it is one of Lovely's.
---@param chunk string its name, without the first character
---@param line integer
---@return string?
function lovely.author_of(chunk, line)
  if not loader() then return nil end
  local maker, name, file = chunk:match('^%[(%w+) (%S+) "([^"]+)"%]$')
  local patcher = lovely.patcher_of(chunk, line)
  if patcher then return patcher end
  if maker == "SMODS" then return addon_known_as(name) end
  -- A module is named with its file, and Lovely takes the mods in order, so the last that has one.
  local author = nil
  for _, addon in ipairs(maker == "lovely" and adapter.config.addons or {}) do
    if lovely.loads(addon) and adapter.read_file(addon.root .. "/" .. file) then author = addon.id end
  end
  return author
end

--- Lovely has no word for a file that is never loaded. Another test may load it, so this one does not fail.
function lovely.warn_of_idle_patches()
  for _, addon in ipairs(loader() and adapter.config.addons or {}) do
    local is_told = {}
    for _, target in ipairs(addon.id ~= "Steamodded" and addon.targets or {}) do
      if not is_told[target] and not adapter.read_file(dump_of(target)) then
        adapter.log(("not patched: %s has a patch for %s, which the game has not loaded"):format(addon.id, target))
      end
      is_told[target] = true
    end
  end
end

---@param issues table
---@return string
local function describe(issues)
  local reasons = { issues.main_file_not_found and "its main_file is not there" or nil }
  for kind, words in pairs({ dependencies = "it needs ", conflicts = "it conflicts with ",
    prefix_conflicts = "it has the prefix of " }) do
    if (issues[kind] or {})[1] then table.insert(reasons, words .. table.concat(issues[kind], ", ")) end
  end
  table.sort(reasons)
  return reasons[1] and table.concat(reasons, "; ") or "it is switched off"
end

---@param addon table
local function confirm_with_steamodded(addon)
  local mods = type(rawget(_G, "SMODS")) == "table" and rawget(_G, "SMODS").Mods
  if not mods then return adapter.refuse("Steamodded has not started in this game") end
  local mod = mods[addon.members[1]]
  if not mod then adapter.refuse("Steamodded has not taken its manifest: the log says what that lacks") end
  if not mod.can_load then adapter.refuse("Steamodded has left it out, as %s", describe(mod.load_issues or {})) end
  if mod.blacklist_name ~= addon.id then
    adapter.refuse("Steamodded has loaded it from %s instead", mod.blacklist_name)
  end
end

--- Refuses unless the addon has reached the game.
---@param addon table
function lovely.confirm(addon)
  if not loader() then adapter.refuse("the library that was given as Lovely has not hooked this game's Lua") end
  if adapter.read_file(addon.root .. "/.lovelyignore") then adapter.refuse("it has a file .lovelyignore") end
  if addon.id == "Steamodded" then return end
  for _, target in ipairs(addon.targets) do
    local is_file = not target:find("^=") and (target:find("%.lua$") or not target:find("%."))
    if is_file and not love.filesystem.getInfo(target) then
      adapter.refuse("it has a patch for %s, and the game has no such file", target)
    end
  end
  for _, name in ipairs(addon.requirements) do
    if name == "Steamodded" then return confirm_with_steamodded(addon) end
  end
end

--- Lovely keeps its variables over a restart, which LÖVE does within one process, and we do not.
function lovely.keep_variables()
  local module = loader()
  if not module or not module.set_var then return end
  local file = module.mod_dir .. "/lovely/variables"
  local kept = {}
  for name, value in (adapter.read_file(file) or ""):gmatch("(%Z*)%z(%Z*)%z") do
    kept[name] = true
    module.set_var(name, value)
  end
  local set_var = module.set_var
  function module.set_var(name, value)
    set_var(name, value)
    kept[name] = true
  end
  function lovely.before_restart()
    local out = assert(io.open(file, "wb"))
    for name in pairs(kept) do
      if module.get_var(name) then out:write(name, "\0", module.get_var(name), "\0") end
    end
    out:close()
  end
end

function lovely.before_restart() end

return lovely
