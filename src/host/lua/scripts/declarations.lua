-- How a *.test.lua declares its tests: by modproof.test, or by busted's describe and it.
local import = ...
local debug = import("native").debug
local host = import("host")
local places = import("places")
local tasks = import("tasks")

local declarations = {}

---@class Group
---@field parent Group?
---@field prefix string of the names in it
---@field options table
---@field setups function[]
---@field befores function[]
---@field afters function[]
---@field teardowns function[]

---@class Test
---@field name string
---@field line integer
---@field options table
---@field parts function[] with a restart between any two
---@field group Group

local known_options = {
  "addons", "allow_log", "env", "expect_fail", "fresh", "graphics", "matrix", "quits", "restart", "settings",
  "skip", "tags", "timeout_s",
}

--- While a file runs.
---@type {tests: Test[], group: Group, names: table<string, integer>, count: integer, only: string?}?
local loading = nil
--- What the test in hand has left for its end.
---@type function[]
declarations.finalisers = {}

---@param what string
---@return table
local function file_in_hand(what)
  return loading
    or error(what .. " belongs at the top of a *.test.lua, or in a describe: not in a test or a mod", 0)
end

--- In the test file, where it calls us.
---@return integer
local function callers_line()
  local line = 0
  for level = 3, math.huge do
    local info = debug.getinfo(level, "Sl")
    if not info then break end
    if info.source:find("%.test%.lua$") then return info.currentline end
    if line == 0 and not info.source:find("^=modproof:") then line = math.max(info.currentline, 0) end
  end
  return line
end

---@param format string
local function refuse(format, ...) host.refuse("%s: %s", places.of_caller(), format:format(...)) end

--- Tags and allowed lines add up; the keys of an env, and all else, replace.
---@param outer table
---@param own table
---@param name string a word of which may be a #tag
---@return table
local function merged(outer, own, name)
  local options = {}
  for key, value in pairs(outer) do
    options[key] = value
  end
  for key, value in pairs(own) do
    local is_known = false
    for _, known in ipairs(known_options) do
      is_known = is_known or key == known
    end
    if not is_known then refuse("%s", host.unknown("option", key, known_options)) end
    options[key] = value
  end
  local tags = {}
  for tag in name:gmatch("#([%a_][%w_%-]*)") do
    tags[#tags + 1] = tag
  end
  for _, key in ipairs({ "tags", "allow_log", "env" }) do
    local sum = {}
    for _, part in ipairs({ outer[key] or {}, own[key] or {}, key == "tags" and tags or {} }) do
      if type(part) ~= "table" then refuse("%s must be a table", key) end
      if part.kind then sum = {} end
      for inner, value in pairs(part) do
        if type(inner) ~= "number" then sum[inner] = value end
      end
      for _, value in ipairs(part) do
        sum[#sum + 1] = value
      end
    end
    options[key] = next(sum) and sum or nil
  end
  return options
end

---@param what string
---@param name any
---@return table options
---@return function[] functions
local function arguments_of(what, name, ...)
  local has_options = type((...)) == "table"
  local functions = host.pack(select(has_options and 2 or 1, ...))
  local is_right = type(name) == "string" and name ~= ""
  for position = 1, functions.n do
    is_right = is_right and type(functions[position]) == "function"
  end
  if not is_right then refuse("expected %s(name, function), with any options between the two", what) end
  functions.n = nil
  return has_options and (...) or {}, functions
end

---@param what string
---@param name any
local function declare(what, name, ...)
  local file = file_in_hand(what)
  local given = file.group.prefix .. tostring(name)
  local full_name = given
  -- busted allows the same name twice.
  while file.names[full_name] do
    if what == "modproof.test" then refuse("another test has the name %s", given) end
    file.names[given] = file.names[given] + 1
    full_name = ("%s (%d)"):format(given, file.names[given])
  end
  file.names[full_name], file.count = 1, file.count + 1
  if file.only and file.only ~= full_name then return end

  local own, parts = arguments_of(what, name, ...)
  if not parts[1] and what == "modproof.test" then refuse("expected modproof.test(name, function)") end
  local options = merged(file.group.options, own, name)
  if what == "pending" or not parts[1] then options.skip = options.skip or "pending" end
  if own.restart and not parts[2] then refuse("the option restart needs a second function, to run after it") end
  if not ({ ["nil"] = true, boolean = true, table = true })[type(options.quits)] then
    refuse("quits must be true, or the step that makes the game quit")
  end
  if not parts[2] then options.restart = nil end
  file.tests[#file.tests + 1] =
    { name = full_name, line = callers_line(), options = options, parts = parts, group = file.group }
end

---@param parent Group?
---@param prefix string
---@param options table
---@return Group
local function new_group(parent, prefix, options)
  return {
    parent = parent, prefix = prefix, options = options, setups = {}, befores = {}, afters = {}, teardowns = {},
  }
end

---@param what string
---@param name any
local function describe(what, name, ...)
  local file = file_in_hand(what)
  local own, bodies = arguments_of(what, name, ...)
  if #bodies ~= 1 then refuse("expected %s(name, function)", what) end
  local outer = file.group
  file.group = new_group(outer, outer.prefix .. name .. " ", merged(outer.options, own, name))
  bodies[1]()
  file.group = outer
end

---@param what string
---@param list string of the group
---@return fun(hook: function)
local function hook_adder(what, list)
  return function(hook)
    if type(hook) ~= "function" then refuse("expected %s(function)", what) end
    table.insert(file_in_hand(what).group[list], hook)
  end
end

function declarations.test(...) declare("modproof.test", ...) end
declarations.before_each = hook_adder("before_each", "befores")
declarations.after_each = hook_adder("after_each", "afters")

-- Each test has a game of its own, so what busted does once for a group is done for each of its tests.
local busted = {
  before_each = declarations.before_each,
  after_each = declarations.after_each,
  finally = function(finaliser) table.insert(declarations.finalisers, finaliser) end,
}
for _, what in ipairs({ "describe", "context", "insulate", "expose" }) do
  busted[what] = function(...) describe(what, ...) end
end
for _, what in ipairs({ "it", "test", "spec", "pending" }) do
  busted[what] = function(...) declare(what, ...) end
end
for _, manner in ipairs({ "", "lazy_", "strict_" }) do
  busted[manner .. "setup"] = hook_adder("setup", "setups")
  busted[manner .. "teardown"] = hook_adder("teardown", "teardowns")
end
declarations.busted = busted

---@return boolean
function declarations.is_collecting() return loading ~= nil end

--- Of what `run_file` declares. With `only`, the other tests are passed over.
---@param run_file function
---@param only string?
---@return Test[]
---@return integer count of all that it has declared
function declarations.collect(run_file, only)
  local state = { tests = {}, group = new_group(nil, "", {}), names = {}, count = 0, only = only }
  loading = state
  local worked, problem = tasks.protect(run_file)
  loading = nil
  if not worked then host.refuse("%s", tostring(problem)) end
  return state.tests, state.count
end

return declarations
