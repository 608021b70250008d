-- Calling, listing and watching the game's functions, and the console.

local import = ...
local fields = import("fields")
local game = import("game")
local host = import("host")
local instances = import("instances")
local native = import("native")
local plain = import("plain")

local debug = native.debug

local functions = {
  --- The global that holds the engine's functions.
  ---@type string?
  engine = nil,
}

local standard = {
  _G = true,
  bit = true,
  coroutine = true,
  debug = true,
  io = true,
  jit = true,
  math = true,
  modproof = true,
  os = true,
  package = true,
  string = true,
  table = true,
  utf8 = true,
}

---@param builtin boolean
---@return table
local function root_of(builtin) return builtin and functions.engine and rawget(_G, functions.engine) or _G end

--- Follows `a.b` or `a:b`. Returns the function, what holds it, and its key there.
---@param root any
---@param name string
---@return function?, any, string?
local function locate(root, name)
  local value, holder, key = root, nil, nil
  for part in name:gmatch("[^.:]+") do
    holder, key = value, part
    if type(holder) ~= "table" and type(holder) ~= "userdata" then return nil end
    local worked, found = pcall(
      function() return holder == _G and rawget(_G, part) or holder ~= _G and holder[part] end
    )
    value = worked and found or nil
  end
  return type(value) == "function" and value or nil, holder, key
end

---@param closure function
---@return string
local function parameters_of(closure)
  local info, names = debug.getinfo(closure, "uS"), {}
  if info.what == "C" or not info.nparams then return "..." end
  for number = 1, info.nparams do
    names[number] = debug.getlocal(closure, number) or "?"
  end
  if info.isvararg then names[#names + 1] = "..." end
  return table.concat(names, ", ")
end

--- Calls `visit` with the name and value of each function in `root`, or in a table of it.
---@param root table
---@param visit fun(name: string, closure: function)
local function each_function(root, visit)
  local engine = root_of(true)
  for _, name in ipairs(fields.keys(root)) do
    local value = rawget(root, name)
    if type(value) == "function" then
      visit(tostring(name), value)
    elseif type(value) == "table" and value ~= engine and not (root == _G and standard[name]) then
      for _, key in ipairs(fields.keys(value)) do
        local inner = rawget(value, key)
        if type(inner) == "function" and type(key) == "string" then visit(name .. "." .. key, inner) end
      end
    end
  end
end

---@return table[]
function functions.describe()
  local list = {}
  for _, builtin in ipairs(functions.engine and { false, true } or { false }) do
    each_function(root_of(builtin), function(name, closure)
      local info = debug.getinfo(closure, "S")
      local entry = plain.from({ name = name, command = builtin and "builtin" or "call" })
      entry.signature = name .. "(" .. parameters_of(closure) .. ")"
      entry.help = info.what == "C" and "native" or info.short_src .. ":" .. info.linedefined
      entry.self = plain.from(nil)
      entry.example = plain.from(game.examples[name])
      list[#list + 1] = entry
    end)
  end
  return list
end

---@param builtin boolean
---@param as any
---@param name string
---@return any
function functions.call(builtin, as, name, ...)
  local self = as ~= nil and instances.find(as) or nil
  local closure, holder = nil, nil
  if self ~= nil and not builtin then closure = locate(self, name) end
  if not closure then
    closure, holder = locate(root_of(builtin), name)
  end
  if not closure then
    local known = {}
    each_function(root_of(builtin), function(other) known[#known + 1] = other end)
    local message = host.unknown(builtin and "builtin" or "script", name, known)
    return host.refuse("%s", (message:gsub(" %(one of.*", " (the command functions lists them)")))
  end
  if self == nil and name:find(":") then self = holder end
  if self ~= nil then return plain.results(closure(self, plain.arguments(...))) end
  return plain.results(closure(plain.arguments(...)))
end

---@param line string
---@return any
function functions.console(line)
  local chunk = native.compile("return " .. line, "=console")
  local problem
  if not chunk then
    chunk, problem = native.compile(line, "=console")
  end
  if not chunk then host.refuse("%s", problem) end
  return plain.results(chunk())
end

---@type table<string, function>
local undo = {}

---@param name string
---@return boolean found
function functions.watch(name)
  local closure, holder, key = locate(_G, name)
  if not closure then
    closure, holder, key = locate(root_of(true), name)
  end
  if not closure or not key or type(holder) ~= "table" then return false end
  local own = rawget(holder, key)
  -- The game may have taken the wrapper elsewhere by the time that it is to go.
  local is_watched = true
  local function wrapper(...)
    if is_watched then host.ask("log_call", name, plain.list(...)) end
    return closure(...)
  end
  rawset(holder, key, wrapper)
  undo[name] = function()
    is_watched = false
    if rawget(holder, key) == wrapper then rawset(holder, key, own) end
  end
  return true
end

---@param name string
function functions.unwatch(name)
  if undo[name] then undo[name]() end
  undo[name] = nil
end

return functions
