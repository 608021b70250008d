-- Declares each test that a mod has registered with mtt. Under mtt they all run in one world, in order, and may
-- lean on that. So here each runs after those before it, in a copy of its own, which gives the same verdict
-- whichever tests are selected.

local mtt = rawget(_G, "mtt")
if not (mtt and mtt.registered) then
  error("another mod named mtt is loaded: take it out of the game or modpack", 0)
end

local shares_world = core.settings:get_bool("mtt_share_world", true)

---@param number integer
---@return string[] failed of the tests before it
local function run_earlier(number)
  local failed = {}
  for earlier = 1, shares_world and number - 1 or 0 do
    local test = mtt.registered[earlier]
    core.log("action", "[mtt] the earlier test " .. test.name)
    if mtt.run(test) then failed[#failed + 1] = test.name end
  end
  return failed
end

local taken, earlier_s = {}, 0
for number, test in ipairs(mtt.registered) do
  local given = test.name ~= "" and test.name or "test"
  local name, copies = given, 1
  while taken[name] do
    copies = copies + 1
    name = ("%s (%d)"):format(given, copies)
  end
  taken[name] = true
  -- Its own limit is to be the one that it meets, so there is room for the frames between tests and after the last.
  local own_s = math.max(test.timeout, 0) + 1
  modproof.test(name, { timeout_s = math.min(earlier_s + own_s + 60, 1e7) }, function()
    local failed = run_earlier(number)
    local problem = mtt.run(test)
    if not problem then return end
    local note = failed[1] and " (it ran after tests that failed: " .. table.concat(failed, ", ") .. ")" or ""
    local message, stack = problem:match("^([^\n]*)(.*)$")
    error(modproof.failed(message .. note .. stack), 0)
  end)
  earlier_s = earlier_s + own_s
end
