-- An addon's mod.lua, which runs after the game's main.lua, and again on a reload.

local adapter = ...

local entry_points = {}

---@type table<string, {holder: table, key: any, before: function, after: any}[]> by addon
local replaced = {}

--- The functions that are globals, or in a global table.
---@return table<table, table<any, function>>
local function list_functions()
  local holders = { [_G] = {} }
  for _, value in pairs(_G) do
    if type(value) == "table" then holders[value] = {} end
  end
  for holder, closures in pairs(holders) do
    for key, value in next, holder do
      if type(value) == "function" then closures[key] = value end
    end
  end
  return holders
end

---@param addon table
---@return boolean
function entry_points.has_one(addon) return adapter.read_file(addon.root .. "/mod.lua") ~= nil end

--- A mod wraps the game's functions, so those are put back before it runs again.
---@param addon table
function entry_points.run(addon)
  for _, change in ipairs(replaced[addon.id] or {}) do
    if rawget(change.holder, change.key) == change.after then rawset(change.holder, change.key, change.before) end
  end
  local earlier, changes = list_functions(), {}
  adapter.guard(addon.id, function()
    local chunk = adapter.load_file(addon.root .. "/mod.lua", addon.id .. "/mod.lua")
    if chunk then chunk() end
  end)
  for holder, closures in pairs(earlier) do
    for key, before in pairs(closures) do
      local after = rawget(holder, key)
      if after ~= before then
        changes[#changes + 1] = { holder = holder, key = key, before = before, after = after }
      end
    end
  end
  replaced[addon.id] = changes
end

return entry_points
