-- The tests that mtt writes for a mod.

local mtt = ...

---@param low table
---@param high table
---@param afterwards function
local function emerge(low, high, afterwards)
  core.emerge_area(low, high, function(_, _, left)
    if left == 0 then afterwards() end
  end)
end

---@param low table
---@param high table
function mtt.emerge_area(low, high)
  local name = ("emerge_area %s -> %s"):format(core.pos_to_string(low), core.pos_to_string(high))
  mtt.register(name, function(callback) emerge(low, high, callback) end)
end

-- Areas lie in a row from the edge of the world, with a map chunk between any two.
local next_x, gap = -30000, 80

---@param name string
---@param options {size: table, emerged: boolean?}
---@param body fun(low: table, high: table, callback: function)
function mtt.register_with_area(name, options, body)
  mtt.register(name, function(callback)
    local low = vector.new(next_x, 0, 0)
    local high = vector.add(low, vector.subtract(options.size, 1))
    next_x = next_x + options.size.x + gap
    local function begin() body(low, high, callback) end
    if options.emerged then emerge(low, high, begin) else begin() end
  end)
end

---@param file string
function mtt.export_nodenames(file)
  local names = {}
  for name in pairs(core.registered_nodes) do
    names[#names + 1] = name .. "\n"
  end
  table.sort(names)
  local output = assert(io.open(file, "w"))
  output:write(table.concat(names))
  output:close()
end

---@param what string
---@param names string[]
---@return string? problem
local function complaint(what, names)
  table.sort(names)
  return names[1] and what .. ": " .. table.concat(names, ", ")
end

---@param file string with the name of a node on each line
function mtt.validate_nodenames(file)
  mtt.register("nodename_check", function(callback)
    local converted, lost = {}, {}
    for _, modifier in ipairs(core.registered_lbms) do
      for _, name in ipairs(type(modifier.nodenames) == "table" and modifier.nodenames or { modifier.nodenames }) do
        converted[name] = true
      end
    end
    for name in io.lines(file) do
      local is_known = core.registered_nodes[name] or core.registered_aliases[name] or converted[name]
      if not is_known then lost[#lost + 1] = name end
    end
    callback(complaint("no node, alias or LBM has these names", lost))
  end)
end

---@param mod string
function mtt.check_recipes(mod)
  mtt.register(("recipe check for mod '%s'"):format(mod), function(callback)
    if not core.get_modpath(mod) then return callback(("the mod %s is not loaded"):format(mod)) end
    local lacking = {}
    for name, item in pairs(core.registered_items) do
      local is_shown = (item.groups or {}).not_in_creative_inventory ~= 1
      if name:match("^[^:]*") == mod and is_shown and not core.get_all_craft_recipes(name) then
        lacking[#lacking + 1] = name
      end
    end
    callback(complaint("these items have no recipe", lacking))
  end)
end
