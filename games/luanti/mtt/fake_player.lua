-- The table that mtt.join_player gives where the mod fakelib is not loaded. It keeps what it is given.

---@type table<string, any> by the name that follows get_ and set_
local usual = {
  armor_groups = { immortal = 1 },
  breath = 10,
  formspec_prepend = "",
  hp = 20,
  inventory_formspec = "",
  look_horizontal = 0,
  look_vertical = 0,
  pos = vector.new(0, 0, 0),
  velocity = vector.new(0, 0, 0),
}

--- Those of which a setter changes only the fields that it names.
---@type table<string, table>
local usual_tables = {
  nametag_attributes = { text = "", color = { r = 255, g = 255, b = 255, a = 255 } },
  physics_override = { speed = 1, jump = 1, gravity = 1, sneak = true, sneak_glitch = false, new_move = true },
  properties = {
    hp_max = 20, breath_max = 10, eye_height = 1.625, visual_size = { x = 1, y = 1, z = 1 }, textures = {},
    collisionbox = { -0.3, 0, -0.3, 0.3, 1.77, 0.3 },
  },
}

---@param value any
---@return any
local function copy(value)
  if type(value) ~= "table" then return value end
  local other = {}
  for key, item in pairs(value) do
    other[key] = copy(item)
  end
  return setmetatable(other, getmetatable(value))
end

---@param player table
local function add_attributes(player)
  for name, initial in pairs(usual) do
    local value = initial
    player["get_" .. name] = function() return copy(value) end
    player["set_" .. name] = function(_, given) value = copy(given) end
  end
  for name, initial in pairs(usual_tables) do
    local value = copy(initial)
    player["get_" .. name] = function() return copy(value) end
    player["set_" .. name] = function(_, changes)
      for key, given in pairs(changes) do
        value[key] = copy(given)
      end
    end
  end
  player.move_to = player.set_pos
  function player.get_look_dir()
    local yaw, pitch = player:get_look_horizontal(), player:get_look_vertical()
    return vector.new(-math.sin(yaw) * math.cos(pitch), -math.sin(pitch), math.cos(yaw) * math.cos(pitch))
  end
end

--- A detached inventory and an item's metadata have the methods of a player's.
---@param player table
---@param name string
local function add_belongings(player, name)
  local inventory = core.create_detached_inventory("mtt:" .. name, {}, name)
  for list, size in pairs({ main = 32, craft = 9, craftpreview = 1, craftresult = 1 }) do
    inventory:set_list(list, {})
    inventory:set_size(list, size)
  end
  local holder = ItemStack("air")
  function player.get_meta() return holder:get_meta() end
  function player.get_inventory() return inventory end
  function player.get_wield_list() return "main" end
  function player.get_wield_index() return 1 end
  function player.get_wielded_item() return inventory:get_stack("main", 1) end
  function player.set_wielded_item(_, item) return inventory:set_stack("main", 1, item) end
end

---@param player table
local function add_hud(player)
  local elements, last_id = {}, -1
  function player.hud_add(_, element)
    last_id = last_id + 1
    elements[last_id] = copy(element)
    return last_id
  end
  function player.hud_change(_, id, key, value)
    if elements[id] then elements[id][key] = copy(value) end
  end
  function player.hud_get(_, id) return copy(elements[id]) end
  function player.hud_remove(_, id) elements[id] = nil end
  function player.hud_get_flags() return {} end
  function player.hud_get_hotbar_itemcount() return 8 end
end

-- Any other method that begins so is about what a client would show, and does nothing.
local verbs = { get = true, set = true, hud = true, add = true, override = true }
local rest = { __index = function(_, key) return verbs[tostring(key):match("^(%l+)_")] and function() end end }

---@param name string
---@return table
return function(name)
  local player = { is_fake_player = true }
  function player.is_player() return true end
  function player.is_valid() return true end
  function player.get_player_name() return name end
  function player.get_player_control() return {} end
  function player.get_player_control_bits() return 0 end
  function player.get_children() return {} end
  add_attributes(player)
  add_belongings(player, name)
  add_hud(player)
  return setmetatable(player, rest)
end
