-- The checks of a test function. A failure is told to the host at once, so that no pcall of the test's undoes it.
local import = ...
local comparing = import("comparing")
local host = import("host")
local marks = import("marks")
local places = import("places")
local tasks = import("tasks")

local all = {}
local checks = {
  all = all,
  --- Raised to end a test whose failure has been told.
  ended = host.failure(host.FAILED, "a check has failed"),
}

---@param expected string
---@param actual string
---@param message any
---@param differences string[]?
local function fail(expected, actual, message, differences)
  local place = places.of_caller() .. (message ~= nil and ": " .. tostring(message) or "")
  tasks.run("test.fail", marks.text(place), marks.text(expected), marks.text(actual), differences or {})
  -- In a callback of the game's, an error would be the end of the game, and hide this failure.
  if tasks.is_in_one() then error(checks.ended, 0) end
end
checks.fail = fail

--- For a check that is written so that it proves nothing.
---@param advice string
local function refuse(advice)
  tasks.run("test.fail", places.of_caller(), "a condition")
  host.refuse("%s: %s", places.of_caller(), advice)
end

---@param holds any
---@param ... string the message
---@return boolean
function all.expect(holds, ...)
  local count, message = select("#", ...), ...
  local is_plain = type(holds) == "string" or type(holds) == "number"
  local is_pair = count > 0 and (is_plain or (message ~= nil and type(message) ~= "string"))
  if is_pair or count > 1 or type(holds) == "function" then
    refuse("t.expect compares nothing: write t.equal(a, b), t.expect(a == b), or t.expect(a ~= nil, message)")
  end
  if not holds then tasks.run("test.fail", places.of_caller(), tostring(message or "the condition holds")) end
  return not not holds
end

---@param ... any the actual value, the expected one, and any message
function all.equal(...)
  local actual, expected, message = ...
  if select("#", ...) < 2 then refuse("t.equal needs two values: the actual one, and then the expected one") end
  local are_alike, differences = comparing.compare(actual, expected, 0)
  if not are_alike then fail(comparing.show(expected), comparing.show(actual), message, differences) end
end

---@param actual number|table
---@param expected number|table
---@param tolerance number?
---@param message any
function all.near(actual, expected, tolerance, message)
  tolerance = tolerance or 1e-6
  local has_numbers = type(expected) == "number" or type(expected) == "table"
  if not has_numbers or type(tolerance) ~= "number" or not (tolerance >= 0 and tolerance < math.huge) then
    refuse("write t.near(actual, expected, tolerance), with numbers or tables of them")
  end
  local are_alike, differences = comparing.compare(actual, expected, tolerance)
  if are_alike then return end
  local wanted = ("%s within %s"):format(comparing.show(expected), marks.digits(tolerance))
  fail(wanted, comparing.show(actual), message, differences)
end

---@param pattern any
---@param usage string
local function require_pattern(pattern, usage)
  if type(pattern) ~= "string" then refuse("write " .. usage) end
  if (""):find(pattern) and ("\1~"):find(pattern) then
    refuse(("any text matches %s: write what it must hold"):format(comparing.show(pattern)))
  end
end

---@param text any
---@param pattern string
---@param message any
function all.matches(text, pattern, message)
  require_pattern(pattern, "t.matches(text, pattern)")
  if type(text) == "string" and text:find(pattern) then return end
  fail("text that matches the Lua pattern " .. comparing.show(pattern), comparing.show(text), message)
end

---@param body function
---@param pattern string?
---@return any problem
function all.raises(body, pattern)
  if type(body) ~= "function" then refuse("write t.raises(function() ... end), with any pattern after it") end
  if pattern ~= nil then require_pattern(pattern, "t.raises(function() ... end, pattern)") end
  local wanted = "an error" .. (pattern and " that matches the Lua pattern " .. comparing.show(pattern) or "")
  local worked, problem = tasks.protect(body)
  if worked then return fail(wanted, "no error") end
  local text = tostring(problem)
  -- Unless the test names it, a slip of its own is not the error that it means.
  local is_slip = text:find("^%S*%.test%.lua:%d+: attempt to") or host.is_refusal(problem)
  if problem == checks.ended or is_slip and not pattern then error(problem, 0) end
  if pattern and not text:find(pattern) then fail(wanted, comparing.show(text)) end
  return problem
end

return checks
