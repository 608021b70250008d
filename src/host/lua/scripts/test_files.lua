-- Running a *.test.lua, with the globals and the helpers that it gets.
local import = ...
local registry = import("native").registry
local declarations = import("declarations")
local host = import("host")
local luassert = import("luassert")
local mods = import("mods")

local test_files = {}

---@type table[] the addons whose tests this game has
local sources = {}
local is_host_on = false
--- Of the one file that has run in the ready game, by their names.
---@type table<string, table<string, Test>>
local preloaded = {}

---@param given table[]
---@param is_on boolean
function test_files.configure(given, is_on)
  sources, is_host_on = given, is_on
end

---@param id string
---@return table?
local function source_of(id)
  for _, source in ipairs(sources) do
    if source.id == id then return source end
  end
end

---@param source table?
---@param file string
---@return function?
local function compile(source, file)
  local is_within = source and file:sub(1, #source.folder) == source.folder
  local name = is_within and file:sub(#assert(source).folder + 2):gsub("\\", "/") or file:match("[^/\\]*$")
  return host.load_file(file, name)
end

--- Those of a test file: the game's, and then busted's, which the game and its mods never see. A global that the
--- game has keeps its meaning, but assert gains fields, and require looks beside the file first.
---@param source table?
---@param file string
---@return table
local function make_globals(source, file)
  local globals, helpers = { assert = luassert.assert }, {}
  local folder, folder_name = file:match("^(.-([^/\\]*))[/\\][^/\\]*$")
  function globals.require(name)
    if helpers[name] ~= nil then return helpers[name] end
    local path = tostring(name):match("^[%w_%-][%w_%-%./]*$") and not registry._LOADED[name]
      and name:gsub("%.", "/")
    if path and path:sub(1, #folder_name + 1) == folder_name .. "/" then path = path:sub(#folder_name + 2) end
    local chunk = path and compile(source, folder .. "/" .. path .. ".lua")
    if not chunk then return luassert.require(name) end
    helpers[name] = host.with_globals(chunk, globals)(name) or true
    return helpers[name]
  end
  return setmetatable(globals, {
    __index = function(_, key)
      local is_busteds = declarations.is_collecting() and (key == "describe" or key == "it")
      if rawget(_G, key) ~= nil and not is_busteds then return _G[key] end
      return declarations.busted[key] or luassert.global(key) or _G[key]
    end,
    __newindex = function(_, key, value) _G[key] = value end,
  })
end

--- Runs the file, which is done anew for each test. So no other file's code touches that test.
---@param addon string
---@param file string
---@param only string?
---@return Test[]
---@return integer count of all that it has declared
function test_files.load(addon, file, only)
  if only and preloaded[file] then return { preloaded[file][only] }, 0 end
  return declarations.collect(function()
    local chunk = compile(source_of(addon), file) or host.refuse("%s cannot be read", file)
    host.with_globals(chunk, make_globals(source_of(addon), file))()
  end, only)
end

--- Runs a file of many tests once for them all, in a start that is theirs alone.
---@param addon string
---@param file string
---@return integer count
function test_files.preload(addon, file)
  local by_name, tests, count = {}, test_files.load(addon, file)
  for _, test in ipairs(tests) do
    by_name[test.name] = test
  end
  preloaded[file] = by_name
  return count
end

--- For a test that is known by its name alone.
---@param name string
---@return Test
---@return string addon
function test_files.find(name)
  local known = {}
  for _, source in ipairs(sources) do
    for _, file in ipairs(source.test_scripts) do
      for _, test in ipairs(test_files.load(source.id, file)) do
        if test.name == name then return test, source.id end
        known[#known + 1] = test.name
      end
    end
  end
  return host.refuse("%s", host.unknown("fn", name, known))
end

---@param addon string
---@return table
function test_files.mod_of(addon)
  return mods.make(addon ~= "" and addon or "tests", source_of(addon), is_host_on)
end

return test_files
