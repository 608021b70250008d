-- Who is in the game: joining, leaving, and coming back after a restart.

local adapter, parts = ...
local Client, connections, world = parts.Client, parts.connections, adapter.world
local config = adapter.config

local roster = {
  --- Who does a step that names nobody.
  tester = config.graphics and "singleplayer" or "tester",
}

local patience_frames = 100
---@type Client[] in the order in which they came
local clients = { config.graphics and Client.new(roster.tester, connections.share_real()) or nil }
---@type Connection?
local spare = nil
local is_tester_empowered = false
local is_in_a_hurry = false

---@type table<string, table> the ObjectRef that each has had last
local objects = {}
core.register_on_joinplayer(function(player) objects[player:get_player_name()] = player end)

--- The engine removes one who has left a while later, and crashes if they are back before that.
---@param name string
---@return boolean
local function is_lingering(name) return objects[name] ~= nil and parts.aiming.id_of(objects[name]) ~= nil end

--- Before 5.9, the server listens to a new connection only after its next step, which `set` cannot wait for.
function roster.prepare()
  if world.is_before(5, 9) and not config.graphics and not spare and not roster.find(roster.tester) then
    spare = connections.open()
  end
end

---@return Client[]
function roster.all()
  for position = #clients, 1, -1 do
    local client = assert(clients[position])
    if client.denial or client.connection.is_closed then table.remove(clients, position).connection:close() end
  end
  return clients
end

---@param name string
---@return Client?
function roster.find(name)
  for _, client in ipairs(roster.all()) do
    if client.name == name and client:object() then return client end
  end
end

---@param names any
---@return table<string, boolean>
local function as_privileges(names)
  if type(names) ~= "table" or next(names) and not names[1] then adapter.refuse("expected a list of privileges") end
  local privileges = {}
  for _, name in ipairs(names) do
    privileges[world.known(core.registered_privileges, "privilege", name)] = true
  end
  return privileges
end

---@param name string
---@param names any
function roster.grant_only(name, names) core.set_player_privs(name, as_privileges(names)) end

---@param name string
---@return string[]
function roster.privileges_of(name) return adapter.definitions.sorted_keys(core.get_player_privs(name)) end

--- `creative` allows nothing, and would change what digging and placing do.
local function empower_tester()
  local privileges = core.get_player_privs(roster.tester)
  for name in pairs(core.registered_privileges) do
    privileges[name] = privileges[name] or name ~= "creative" or nil
  end
  is_tester_empowered = true
  core.set_player_privs(roster.tester, privileges)
end

---@param is_done fun(): any
---@param what string
local function await(is_done, what)
  for _ = 1, patience_frames do
    if is_done() then return end
    if is_in_a_hurry then adapter.refuse('the tester cannot join just now: first add {"join": "tester"}') end
    modproof.next_frame()
  end
  adapter.refuse("the server has not let %s", what)
end

---@param name string
---@param privileges string[]?
---@return Client?
---@return string? denial
function roster.join(name, privileges)
  if config.graphics then
    adapter.refuse("with graphics, the game is for one player: join only in a test without key, mouse or capture")
  end
  local earlier = roster.find(name)
  if earlier and not earlier.is_left_over then adapter.refuse("%s has joined already", name) end
  if earlier then roster.leave(earlier) end
  as_privileges(privileges or {})
  await(function() return not is_lingering(name) end, "the earlier " .. name .. " go")
  local own = name == roster.tester and spare
  local client = Client.new(name, own and not own.is_closed and own or connections.open())
  spare = not own and spare or nil

  await(function() return client:log_in() end, name .. " log in")
  if not client.denial then
    if privileges then roster.grant_only(name, privileges) end
    if name == roster.tester then
      is_tester_empowered = privileges ~= nil or is_tester_empowered
      if not is_tester_empowered then empower_tester() end
    end
    table.insert(clients, client)
    client:enter()
    await(function() return client:object() or client.denial end, name .. " join")
  end
  client.struck_s = world.stepped_s()
  if not client.denial then return client end
  client.connection:close()
  local denial = ("the server has turned %s away: %s"):format(name, client.denial)
  if not client.is_declined then error(denial, 0) end
  return nil, denial
end

---@param name string? nil for the tester, who joins if need be
---@return Client
function roster.get(name)
  connections.exchange()
  local client = roster.find(name or roster.tester)
  if not client and name then
    local names = {}
    for position, other in ipairs(roster.all()) do
      names[position] = other.name
    end
    local present = names[1] and table.concat(names, ", ") or "nobody"
    adapter.refuse("%s has not joined, or has left (in the game: %s)", name, present)
  end
  if not client and config.graphics then adapter.refuse("the client's player is not in the game") end
  client = client or assert(roster.join(roster.tester))
  if not name and not is_tester_empowered then empower_tester() end
  return client
end

--- Side by side, so that none stands in another's way.
---@param names string[]
function roster.seat(names)
  for position, name in ipairs(names) do
    local client, denial = roster.find(name), nil
    if not client then
      client, denial = roster.join(name)
    end
    local object = assert((client or adapter.refuse("%s", denial)):object())
    if position > 1 then object:set_pos(vector.offset(object:get_pos(), position - 1, 0, 0)) end
  end
end

--- For a value, which cannot wait for a frame.
---@return table an ObjectRef
function roster.tester_at_once()
  is_in_a_hurry = true
  local worked, client = pcall(roster.get)
  is_in_a_hurry = false
  if not worked then error(client, 0) end
  return assert(client:object())
end

function roster.finish()
  for _, client in ipairs(roster.all()) do
    client.is_left_over = true
  end
end

---@param client Client
function roster.leave(client)
  if client.is_program then adapter.refuse("the client's own player cannot leave") end
  client.connection:close()
  connections.exchange()
  await(function() return not client:object() end, client.name .. " leave")
end

---@return string[] those that are ours
function roster.names()
  local names = {}
  for _, client in ipairs(roster.all()) do
    if not client.is_program then names[#names + 1] = client.name end
  end
  return names
end

-- Mods may write only into the world, where this would become a part of the saves.
local open = adapter.registry._LOADED.io.open
local note = core.get_worldpath():gsub("/world$", "") .. "/players"

core.register_on_shutdown(function()
  local file = assert(open(note, "w"))
  file:write(table.concat(roster.names(), " "))
  file:close()
end)

local has_brought_back = false

function roster.bring_back()
  local file = config.is_restart and not has_brought_back and open(note)
  has_brought_back = true
  if not file then return end
  local names = file:read("*a")
  file:close()
  for name in names:gmatch("%S+") do
    local client, denial = roster.join(name)
    if not client then adapter.log(denial) end
  end
end

return roster
