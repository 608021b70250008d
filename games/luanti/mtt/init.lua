-- What a mod sees of mtt. It only keeps the tests: mtt.test.lua declares them to modproof.

local folder = core.get_modpath("mtt")
local filter = core.settings:get("mtt_filter")

---@class MttTest
---@field name string
---@field func fun(callback: fun(problem: any)): any
---@field timeout number in seconds

local mtt = {
  enabled = core.settings:get_bool("mtt_enable", false),
  enable_benchmarks = false,
  enable_coverage = false,
  enable_selftest = false,
  ---@type MttTest[]
  registered = {},
}
rawset(_G, "mtt", mtt)

local chosen_mods = {}
for name in (filter or ""):gmatch("[^,%s]+") do
  chosen_mods[name] = true
end

---@return table<string, boolean>
function mtt.get_enabled_mods() return chosen_mods end

---@param name string?
---@return boolean
function mtt.is_mod_enabled(name) return mtt.enabled and (not filter or chosen_mods[name] == true) end

---@param name string
---@param definition function|table
function mtt.register(name, definition)
  if type(definition) ~= "table" then definition = { func = definition } end
  local timeout = definition.timeout or 10
  if type(name) ~= "string" or type(definition.func) ~= "function" or type(timeout) ~= "number" then
    error("expected mtt.register(name, function), or mtt.register(name, { func = function, timeout = seconds })", 2)
  end
  if not mtt.is_mod_enabled(core.get_current_modname()) then return end
  table.insert(mtt.registered, { name = name, func = definition.func, timeout = timeout })
end

-- In mtt, too, these run only on request. Here the clock is virtual, so they would measure nothing.
function mtt.benchmark() end

for _, part in ipairs({ "helpers", "running", "players" }) do
  if mtt.enabled or part == "helpers" then assert(loadfile(folder .. "/" .. part .. ".lua"))(mtt, folder) end
end
