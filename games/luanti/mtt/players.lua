-- mtt's players, which are tables that the mods are shown. The engine knows nothing of them.

local mtt, folder = ...

local make_player = assert(loadfile(folder .. "/fake_player.lua"))()

---@type table<string, table>
local by_name = {}
---@type table[]
local in_order = {}

local get_connected_players = core.get_connected_players
rawset(core, "get_connected_players", function()
  local all = { unpack(in_order) }
  for _, player in ipairs(get_connected_players()) do
    all[#all + 1] = player
  end
  return all
end)

local get_player_by_name = core.get_player_by_name
rawset(core, "get_player_by_name", function(name) return by_name[name] or get_player_by_name(name) end)

local get_player_information = core.get_player_information
rawset(core, "get_player_information", function(name)
  return by_name[name] and { formspec_version = 4 } or get_player_information(name)
end)

---@param name string
local function forget(name)
  for position, player in ipairs(in_order) do
    if player == by_name[name] then table.remove(in_order, position) end
  end
  by_name[name] = nil
end

---@param name string
---@return table player
function mtt.join_player(name)
  local fakelib = rawget(_G, "fakelib")
  local player = fakelib and fakelib.create_player({ name = name }) or make_player(name)
  forget(name)
  by_name[name], in_order[#in_order + 1] = player, player
  local accounts = core.get_auth_handler()
  if not accounts.get_auth(name) then accounts.create_auth(name, "pass") end
  for _, callback in ipairs(core.registered_on_prejoinplayers) do
    callback(name, "127.0.0.1")
  end
  for _, callback in ipairs(core.registered_on_joinplayers) do
    callback(player)
  end
  return player
end

---@param name string
---@param timed_out boolean?
---@return boolean was_there
function mtt.leave_player(name, timed_out)
  if not by_name[name] then return false end
  for _, callback in ipairs(core.registered_on_leaveplayers) do
    callback(by_name[name], timed_out)
  end
  forget(name)
  return true
end
