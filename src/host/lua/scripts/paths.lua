-- Value paths: they start at a value that a mod or the adapter declares, or else at a global, and reach into it.

local import = ...
local fields = import("fields")
local host = import("host")
local instances = import("instances")
local plain = import("plain")

local paths = {}

---@class Source
---@field owner string
---@field get function
---@field set function?

--- By the shape of their patterns.
---@type table<string, Source>
paths.sources = {}

---@class Step
---@field key any
---@field shape string of the path up to here
---@field is_index boolean?

---@param path {shape: string, indices: string[]}
---@return Step[]
local function steps_of(path)
  local steps, used = {}, 0
  for part, last in path.shape:gmatch("([^.%]]+)()") do
    local name = part:gsub("%[$", "")
    if name ~= "" then steps[#steps + 1] = { key = name, shape = path.shape:sub(1, last - 1 - (#part - #name)) } end
    if name ~= part then
      used = used + 1
      local index = path.indices[used]
      local key = index:match('^"(.*)"$') or index:find("^%-?%d+$") and tonumber(index) or index
      steps[#steps + 1] = { key = key, shape = path.shape:sub(1, last), is_index = true }
    end
  end
  return steps
end

paths.steps_of = steps_of

--- What the path starts in, and the number of the step whose key that has.
---@param steps Step[]
---@return any, integer
local function root_of(steps)
  for last = #steps, 1, -1 do
    local source = paths.sources[steps[last].shape]
    if source then
      local indices = {}
      for position = 1, last do
        if steps[position].is_index then indices[#indices + 1] = steps[position].key end
      end
      local property = { get = function() return source.get(host.unpack(indices)) end }
      property.set = source.set
        and function(value)
          indices[#indices + 1] = value
          source.set(host.unpack(indices))
        end
      return fields.view({ properties = { [steps[last].key] = property } }), last
    end
  end
  return _G, 1
end

---@param holder any
---@return string[]
local function names_in(holder)
  local names = {}
  for position, key in ipairs(fields.keys(holder)) do
    names[position] = tostring(key)
  end
  return names
end

---@param text string
---@param name string
local function refuse_root(text, name)
  local known = names_in(_G)
  for _, declared in ipairs(host.ask("declared_values")) do
    known[#known + 1] = declared.name
  end
  local message = host.unknown("value path", text, known)
  if not message:find("did you mean") then
    message = message:gsub(" %(one of.*", "") .. ": there is no " .. host.unknown("global", name, known):sub(9)
  end
  host.refuse("%s", (message:gsub(" %(one of.*", " (the command vars lists them)")))
end

--- Raises an error if there is nothing under the step's key.
---@param holder any
---@param steps Step[]
---@param position integer
---@param text string
---@return any
local function take_step(holder, steps, position, text)
  local key = steps[position].key
  if not fields.has_fields(holder) then
    host.miss("%s: %s is a %s, and has no fields", text, steps[position - 1].key, type(holder))
  end
  local value = fields.get(holder, key)
  if value ~= nil then return value end
  if position == 1 and holder == _G then refuse_root(text, key) end
  if fields.gives_copy(holder, key) then host.miss("%s: there is none now", text) end
  host.miss("%s: %s", text, host.unknown("field", key, names_in(holder)))
end

---@param path table
---@return any
function paths.read(path)
  local steps = steps_of(path)
  local value, first = root_of(steps)
  for position = first, #steps do
    value = take_step(value, steps, position, path.text)
  end
  return plain.from(value, true)
end

---@param path table
---@param new any
function paths.write(path, new)
  local steps = steps_of(path)
  local function assign(holder, position)
    local key = steps[position].key
    if position < #steps then
      local inner = take_step(holder, steps, position, path.text)
      local is_copy = fields.gives_copy(holder, key) and type(inner) == "table" and not fields.is_view(inner)
      assign(inner, position + 1)
      if is_copy and fields.is_writable(holder, key) then fields.set(holder, key, inner) end
      return
    end
    -- A new field is fine, but not a new global, or one that looks like a slip.
    local is_new = not fields.has_fields(holder)
      or fields.get(holder, key) == nil and not fields.gives_copy(holder, key)
    if
      is_new
      and (
        not fields.has_fields(holder)
        or not fields.is_writable(holder, key)
        or holder == _G and position == 1
        or type(key) == "string" and host.unknown("field", key, names_in(holder)):find("did you mean")
      )
    then
      take_step(holder, steps, position, path.text)
    end
    if not fields.is_writable(holder, key) then host.refuse("%s is read-only", path.text) end
    local old = type(new) == "table" and not fields.gives_copy(holder, key) and fields.get(holder, key)
    fields.set(holder, key, plain.to_game(new, not fields.gives_copy(holder, key), old))
  end
  assign(root_of(steps))
end

--- Of an object's first instance, or for "" the globals.
---@param object string
---@return table[]
function paths.describe_variables(object)
  local holder = object == "" and _G or instances.of(object)[1] or {}
  local list = {}
  for _, key in ipairs(fields.has_fields(holder) and fields.keys(holder) or {}) do
    local kind = type(fields.get(holder, key))
    if kind ~= "function" and tostring(key):find("^[%a_][%w_]*$") and key ~= "_G" and key ~= "modproof" then
      local is_simple = kind == "number" or kind == "string" or kind == "boolean"
      list[#list + 1] = {
        name = key,
        pattern = key,
        help = kind,
        owner = "lua",
        writable = is_simple and fields.is_writable(holder, key),
      }
    end
  end
  return list
end

return paths
