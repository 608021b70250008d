-- What an adapter may replace. As it stands, an object is a global or a module that tables have as their class.

local import = ...
local debug = import("native").debug
local host = import("host")

local game = {
  --- Arguments with which a function changes nothing, by its name; `smoke` calls those.
  ---@type table<string, any[]>
  examples = {},
  --- For a trace: by the pattern of one of the adapter's values, a function that gets it and changes nothing.
  ---@type table<string, function>
  glances = {},
}

---@return table<table, string>
local function find_classes()
  local package = rawget(_G, "package")
  local names = {}
  for _, holder in ipairs({ _G, package and package.loaded or {} }) do
    local found = {}
    for name, class in next, holder do
      if type(name) == "string" and type(class) == "table" and class ~= _G and not names[class] then
        if not found[class] or name < found[class] then found[class] = name end
      end
    end
    for class, name in next, found do
      names[class] = name
    end
  end
  return names
end

--- Its class and those above that. Class libraries differ in whether the class is the metatable or its __index.
---@param value table
---@param classes table<table, string>
---@return string[]
local function lineage(value, classes)
  local names, seen = {}, {}
  local meta = debug.getmetatable(value)
  while type(meta) == "table" and not seen[meta] do
    seen[meta] = true
    local index = rawget(meta, "__index")
    local class = classes[meta] and meta or type(index) == "table" and index or meta
    local declared = rawget(value, "class")
    if #names == 0 and not classes[class] and classes[declared] then class = declared end
    names[#names + 1] = classes[class]
    meta = debug.getmetatable(class)
  end
  return names
end

--- Every table that the game can reach, in an order that depends only on the names on the way to it.
---@return table[]
local function reachable_tables()
  local queue, tables = { _G }, {}
  local seen = { [_G] = true, [rawget(_G, "modproof") or _G] = true }
  local function visit(value)
    local is_ours = type(value) == "function" and debug.getinfo(value, "S").source:find("^.modproof:")
    if (type(value) == "table" or type(value) == "function") and not seen[value] and not is_ours then
      seen[value] = true
      queue[#queue + 1] = value
    end
  end
  for _, value in ipairs(queue) do
    if type(value) == "function" then
      for number = 1, debug.getinfo(value, "u").nups do
        visit((select(2, debug.getupvalue(value, number))))
      end
    else
      tables[#tables + 1] = value
      local names = {}
      for position = 1, math.huge do
        if rawget(value, position) == nil then break end
        visit(rawget(value, position))
      end
      for key in next, value do
        if type(key) == "string" then names[#names + 1] = key end
      end
      table.sort(names)
      for _, name in ipairs(names) do
        visit(rawget(value, name))
      end
      for key, item in next, value do
        visit(key)
        visit(item)
      end
    end
  end
  return tables
end

--- The live instances by the name of their object, subtypes included. `only` is a hint: the one that is wanted.
---@type fun(only: string?): table<string, any[]>
function game.objects()
  local classes = find_classes()
  local objects = {}
  for class, name in next, classes do
    if rawget(class, "__index") then objects[name] = {} end
  end
  for _, value in ipairs(reachable_tables()) do
    if not rawget(value, "__index") then
      for _, name in ipairs(lineage(value, classes)) do
        objects[name] = objects[name] or {}
        table.insert(objects[name], value)
      end
    end
  end
  return objects
end

--- The name of the object that this is an instance of.
---@param value any
---@return string?
function game.object_of(value)
  if type(value) == "userdata" then return "userdata" end
  if type(value) ~= "table" or not debug.getmetatable(value) or rawget(value, "__index") then return nil end
  return lineage(value, find_classes())[1]
end

---@param instance any
---@param was_listed boolean else only a result has named it, and the game may never have held it
---@return boolean
function game.is_live(instance, was_listed)
  if not was_listed then return true end
  for _, value in ipairs(reachable_tables()) do
    if value == instance then return true end
  end
  return false
end

--- A view of an instance that has no fields of its own.
---@type fun(value: any): any
function game.variables_of() end

--- Something plainer to stand for a value in a result.
---@type fun(value: any): any
function game.simplify() end

--- The path of the file that a chunk was loaded from, by its name without the first character.
---@type fun(chunk: string): string?
function game.file_of_chunk(chunk) return chunk end

--- The instance that `current` means.
---@type fun(): any
function game.current() end

--- For the trace of a game without a picture: what the test has touched, each as {kind, name, at = {x, y, z}}.
--- After the last step of a test that has failed, it may take its time.
---@type fun(is_last: boolean): table[]?
function game.things() end

--- Adds the game's own functions to those of a test's `t`.
---@type fun(actions: table<string, function>)
function game.add_actions() end

--- Calls `forget` first, which drops what the addon has registered with the host.
---@type fun(addon: table, forget: function)
function game.reload(addon) host.refuse("reload: this game's pack cannot load %s again", addon.id) end

return game
