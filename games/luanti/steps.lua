-- The steps that game.json declares. Each goes through the callbacks that a player's action would.

local adapter = ...
local world = adapter.world

local steps = {}

---@param pos table
---@return table node
---@return table definition
local function node_to_use(pos)
  local node = core.get_node(pos)
  if node.name == "air" then error("there is only air at " .. core.pos_to_string(pos), 0) end
  return node, core.registered_nodes[node.name] or core.nodedef_default
end

---@param under table
---@return table
local function pointing_at(under) return { type = "node", under = under, above = vector.offset(under, 0, 1, 0) } end

---@return number
local function days_so_far() return core.get_day_count() + core.get_timeofday() end

---@param operand {days: number}
---@return number
function steps.advance(operand)
  local goal = days_so_far() + operand.days
  world.await(function()
    if (tonumber(core.settings:get("time_speed")) or 0) <= 0 then
      adapter.refuse("time_speed is 0, so no day ever passes")
    end
    return days_so_far() >= goal
  end)
  return core.get_day_count()
end

steps.save = world.await_save

---@param operand {at: string, item: string}
---@return string
function steps.place(operand)
  local pos = world.position(operand.at)
  local item = world.known(core.registered_items, "item", operand.item)
  local before = core.get_node(pos).name
  -- Onto the node below, unless that would replace it or right-click it.
  local below = vector.offset(pos, 0, -1, 0)
  local support = core.registered_nodes[core.get_node(below).name] or {}
  local aim = pointing_at((support.buildable_to or support.on_rightclick) and pos or below)
  aim.above = pos
  local left = core.registered_items[item].on_place(ItemStack(item), world.actor(), aim)
  if core.get_node(pos).name == before and not (left and ItemStack(left):is_empty()) then
    error(("the game did not place %s at %s, where there is %s"):format(item, operand.at, before), 0)
  end
  return core.get_node(pos).name
end

local digs = 0
core.register_on_dignode(function() digs = digs + 1 end)

---@param at string
function steps.dig(at)
  local earlier = digs
  local pos = world.position(at)
  local node, definition = node_to_use(pos)
  definition.on_dig(pos, node, world.actor())
  if digs == earlier and core.get_node(pos).name == node.name then
    error(("the game did not let %s at %s be dug"):format(node.name, at), 0)
  end
end

---@param at string
function steps.punch(at)
  local pos = world.position(at)
  local node, definition = node_to_use(pos)
  definition.on_punch(pos, node, world.actor(), pointing_at(pos))
end

---@param at string
function steps.rightclick(at)
  local pos = world.position(at)
  local node, definition = node_to_use(pos)
  if not definition.on_rightclick then error(node.name .. " does nothing on a right click", 0) end
  local actor = world.actor()
  local left = definition.on_rightclick(pos, node, actor, actor:get_wielded_item(), pointing_at(pos))
  if left then actor:set_wielded_item(left) end
end

---@param at string
function steps.look(at)
  local player = adapter.read("player") and world.player()
  local eyes = vector.offset(player:get_pos(), 0, player:get_properties().eye_height, 0)
  local way = vector.direction(eyes, world.point(at))
  player:set_look_horizontal(core.dir_to_yaw(way))
  player:set_look_vertical(-math.asin(way.y))
  -- The client turns, and tells the server what it points at.
  adapter.command("wait-frames", 4)
end

---@param text string
---@return string
local function log_chat(text)
  text = core.strip_colors(core.get_translated_string("en", tostring(text)))
  adapter.log("chat: " .. text)
  return text
end

local send_to_one, send_to_all = core.chat_send_player, core.chat_send_all
rawset(core, "chat_send_player", function(name, text)
  send_to_one(name, text)
  log_chat(text)
end)
rawset(core, "chat_send_all", function(text)
  send_to_all(text)
  log_chat(text)
end)

---@param text string
---@return string?
function steps.chat(text)
  local name = world.player() and world.player():get_player_name() or core.settings:get("name")
  -- The server's own name has every privilege, once it has an account.
  if not core.player_exists(name) then core.set_player_password(name, "") end
local command, parameters = text:match("^/(%S+) *(.*)")
  if not command then
    for _, callback in ipairs(core.registered_on_chat_messages) do
      if callback(name, text) then break end
    end
    return nil
  end
  for _, callback in ipairs(core.registered_on_chatcommands) do
    if callback(name, command, parameters) then return nil end
  end
local definition =
    core.registered_chatcommands[world.known(core.registered_chatcommands, "chat command", command)]
  local worked, answer = definition.func(name, parameters)
  answer = answer and log_chat(answer)
  if worked == false then error(("/%s failed: %s"):format(command, answer or "wrong usage"), 0) end
  return answer
end

for name, step in pairs(steps) do
  adapter.add_command("adapter." .. name, "", step)
end
