-- Listing the tests of a file, and running one function of a test between its hooks.
local import = ...
local checks = import("checks")
local comparing = import("comparing")
local context = import("context")
local declarations = import("declarations")
local host = import("host")
local marks = import("marks")
local native = import("native")
local places = import("places")
local plain = import("plain")
local tasks = import("tasks")
local test_files = import("test_files")

local tests = {}

-- It must fit in one request to the next game.
local most_handed_over = 200000

---@param addon string
---@param file string
---@return table[]
function tests.list(addon, file)
  local list = {}
  for position, test in ipairs(test_files.load(addon, file)) do
    if marks.text(test.name) ~= test.name then
      host.refuse("the name %s is not UTF-8: save the file as UTF-8", comparing.show(test.name))
    end
    list[position] = { name = test.name, line = test.line, options = plain.from(test.options) }
  end
  return list
end

--- As a Lua expression in ASCII, so that nothing on the way to the next game changes it.
---@param value any
---@param above table<table, boolean>
---@return string
local function written(value, above)
  local kind = type(value)
  if kind == "nil" or kind == "boolean" then return tostring(value) end
  if kind == "number" then
    local digits = marks.digits(value)
    local is_whole_float = tostring(value):find("%.0$") and not digits:find("[.e]")
    return ({ nan = "0/0", inf = "1/0", ["-inf"] = "-1/0" })[digits] or digits .. (is_whole_float and ".0" or "")
  end
  if kind == "string" then
    return "'" .. value:gsub("[%c'\"\\\128-\255]", function(byte) return ("\\%03d"):format(byte:byte()) end) .. "'"
  end
  if kind ~= "table" or above[value] then
    local what = kind == "table" and "a table that holds itself" or "a " .. kind
    host.refuse("%s cannot outlive the game: return only numbers, texts, booleans and tables of those", what)
  end
  above[value] = true
  local parts = {}
  for key, item in next, value do
    parts[#parts + 1] = "[" .. written(key, above) .. "]=" .. written(item, above)
  end
  above[value] = nil
  table.sort(parts)
  return "{" .. table.concat(parts, ",") .. "}"
end

--- From the outermost group inwards.
---@param group Group?
---@param list string
---@return function[]
local function hooks_of(group, list)
  local hooks = group and hooks_of(group.parent, list) or {}
  for _, hook in ipairs(group and group[list] or {}) do
    hooks[#hooks + 1] = hook
  end
  return hooks
end

---@param test Test
---@param part integer
---@param t table
---@param data any
---@return any
local function begin_and_run(test, part, t, data)
  for _, list in ipairs(part == 1 and { "setups", "befores" } or {}) do
    for _, hook in ipairs(hooks_of(test.group, list)) do
      hook(t)
    end
  end
  local answer, reason = test.parts[part](t, data)
  if answer == false and part == #test.parts then
    error(host.failure(host.FAILED, "it answered false" .. (reason and ": " .. tostring(reason) or "")), 0)
  end
  return answer
end

--- From the innermost group outwards.
---@param test Test
---@param t table
local function clean_up(test, t)
  for _, list in ipairs({ "afters", "teardowns" }) do
    local group = test.group
    while group do
      for _, hook in ipairs(group[list]) do
        hook(t)
      end
      group = group.parent
    end
  end
end

---@class FunctionCall
---@field name string
---@field addon string
---@field file string
---@field listed integer how many tests its file was found to declare
---@field part integer
---@field data string

---@type table<string, integer>
local preloaded_counts = {}

---@param addon string
---@param file string
function tests.preload(addon, file) preloaded_counts[file] = test_files.preload(addon, file) end

---@param call FunctionCall
---@return Test
---@return string addon
local function find(call)
  if call.file == "" then return test_files.find(call.name) end
  local found, count = test_files.load(call.addon, call.file, call.name)
  count = preloaded_counts[call.file] or count
  if count > call.listed and call.part == 1 then
    local advice = "declare each test whatever is loaded, and name what it needs in its options"
    host.refuse("in this game its file declares %d tests, and only %d were listed: %s", count, call.listed, advice)
  end
  if found[1] and found[1].parts[call.part] then return found[1], call.addon end
  return host.refuse("in this game, its file does not declare %s as it did when it was listed", call.name)
end

---@param call FunctionCall
---@return {data: string}? answer if another function follows
function tests.run(call)
  local test, addon = find(call)
  if not test.parts[1] then host.refuse("%s is pending: it has no function", test.name) end
  if test.options.skip then
    host.refuse("%s has the option skip: skip the test that names it instead", test.name)
  end
  declarations.finalisers = {}
  places.of_test = ("the test at line %d"):format(test.line)
  local t = context.make(test_files.mod_of(addon))
  local data = assert(native.compile("return " .. call.data, "=modproof:data"))()

  -- The first failure is the one that is shown, and whatever cleans up still runs.
  local failure = nil
  local function attempt(body, ...)
    local worked, result, thread = tasks.protect(body, ...)
    if not worked and type(result) == "table" and not getmetatable(result) then result = comparing.show(result) end
    if not worked and not failure then failure = host.explain(result, thread) end
    return result
  end
  local answer = attempt(begin_and_run, test, call.part, t, data)
  for position = #declarations.finalisers, 1, -1 do
    attempt(declarations.finalisers[position])
  end
  local is_last = call.part == #test.parts
  if is_last or failure then attempt(clean_up, test, t) end
  if failure and failure ~= checks.ended then error(failure, 0) end
  if is_last or failure then return nil end

  local text = written(answer, {})
  if #text > most_handed_over then
    host.refuse("it returns more than the limit of %d bytes: let the game save that", most_handed_over)
  end
  return { data = text }
end

return tests
