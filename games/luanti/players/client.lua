-- One player's client: what it says to the server, and what it keeps of the answers. src/network/networkprotocol.h
-- of Luanti has the commands.

local adapter, parts = ...
local bytes, connections = parts.bytes, parts.connections

local to_client = {
  hello = 0x02, accepted = 0x03, denied = 0x0a, block = 0x20, pushed_media = 0x2c, chat = 0x2f, form = 0x44,
}
local to_server = {
  init = 0x02, init_2 = 0x11, position = 0x23, got_blocks = 0x24, inventory = 0x31, chat = 0x32, wield = 0x37,
  respawn = 0x38, interact = 0x39, node_fields = 0x3b, fields = 0x3c, have_media = 0x41, ready = 0x43,
  new_password = 0x50,
}
local oldest_protocol, newest_protocol, map_format = 37, 51, 29
local denials = {
  "the password is wrong", "it has sent what was not expected", "it is a game for one", "the version is wrong",
  "the name has other characters than letters, digits, _ and -", "the name is not allowed", "the server is full",
  "a password is needed", "a player of that name is there", "the server has failed", nil, "it shuts down",
}
local denial_when_full, denial_of_mod = 6, 10
local most_lines = 1000

---@class Client
---@field name string
---@field connection Connection
---@field is_program boolean whether the client program is this player
---@field chat string[]
---@field lines integer how many have come in all
---@field form table? the open one: `name`, and its `source`, or the node that it is `at`
---@field forms integer how many have been shown
---@field struck_s number? when it has last punched an object, or else joined
---@field is_left_over boolean? from an earlier test in the same world
---@field is_declined boolean? a mod or a limit has turned it away, and no slip
---@field denial string? why the server has turned it away
---@field protocol integer?
---@field is_accepted boolean?
local Client = {}
Client.__index = Client

---@param text any
---@return string without colours, in English
function Client.plain(text) return core.strip_colors(core.get_translated_string("en", tostring(text))) end

---@return table? an ObjectRef
function Client:object() return core.get_player_by_name(self.name) end

---@param command string
---@param data string
function Client:say(command, data)
  self.connection:send(to_server[command], data)
  connections.exchange()
end

---@param form table
function Client:show(form)
  self.form = form
  self.forms = self.forms + 1
  adapter.emit("form.show", self.name .. " " .. form.name)
end

function Client:listen()
  local on = self.connection.handlers
  on[to_client.chat] = function(data)
    local sender, at = bytes.wide_text_at(data, 3)
    local line = Client.plain((bytes.wide_text_at(data, at)))
    if #self.chat == most_lines then table.remove(self.chat, 1) end
    table.insert(self.chat, sender ~= "" and ("<%s> %s"):format(sender, line) or line)
    self.lines = self.lines + 1
  end
  on[to_client.form] = function(data)
    local source, at = bytes.long_text_at(data, 1)
    local name = bytes.text_at(data, at)
    if source ~= "" then return self:show({ name = name, source = source }) end
    if name == "" or self.form and self.form.name == name then self.form = nil end
  end
  if self.is_program then return end
  on[to_client.hello] = function(data) self.protocol = bytes.u16_at(data, 4) end
  on[to_client.accepted] = function() self.is_accepted = true end
  on[to_client.denied] = function(data)
    local code, reason = data:byte(1) or -1, #data >= 3 and bytes.text_at(data, 2) or ""
    self.is_declined = code == denial_of_mod or code == denial_when_full
    self.denial = reason ~= "" and Client.plain(reason) or denials[code + 1] or "no reason was given"
  end
  on[to_client.block] = function(data) self.connection:send(to_server.got_blocks, "\1" .. data:sub(1, 6)) end
  on[to_client.pushed_media] = function(data)
    self.connection:send(to_server.have_media, "\1" .. data:sub(-4))
  end
end

---@param name string
---@param connection Connection
---@return Client
function Client.new(name, connection)
  local self = { name = name, connection = connection, is_program = connection.peer == 0, chat = {} }
  self.lines, self.forms = 0, 0
  setmetatable(self, Client):listen()
  return self
end

--- A test knows no passwords. So the engine, and no mod, is told that the account is new, and asks for none.
---@param body function
local function without_password(body)
  local handler, source_of = core.get_auth_handler(), adapter.registry._LOADED.debug.getinfo
  local get_auth, create_auth = handler.get_auth, handler.create_auth
  local default_password = core.settings:get("default_password") or ""
  function handler.get_auth(name)
    local caller = source_of(2, "S")
    if caller and caller.what ~= "C" then return get_auth(name) end
  end
  function handler.create_auth(name, password)
    handler.get_auth = get_auth
    if not get_auth(name) then create_auth(name, password) end
  end
  if default_password ~= "" then core.settings:set("default_password", "") end
  local worked, problem = pcall(body)
  handler.get_auth, handler.create_auth = get_auth, create_auth
  if default_password ~= "" then core.settings:set("default_password", default_password) end
  if not worked then error(problem, 0) end
end

--- Says what is due. The server may need a step before it listens.
---@return boolean whether it has accepted or denied
function Client:log_in()
  if self.connection.id == 0 then self.connection:knock() end
  connections.exchange()
  if self.connection.id == 0 then return false end
  without_password(function()
    local versions = bytes.u16(0) .. bytes.u16(oldest_protocol) .. bytes.u16(newest_protocol)
    if not self.protocol then self:say("init", string.char(map_format) .. versions .. bytes.text(self.name)) end
    if self.protocol and not self.denial and not self.is_accepted then
      self:say("new_password", bytes.text("salt") .. bytes.text("none") .. "\0")
    end
  end)
  return self.is_accepted or self.denial ~= nil
end

--- As the client of the server's own version, which has the media already.
function Client:enter()
  local version = core.get_version().string
  local major, minor, patch = version:match("^(%d+)%.(%d+)%.?(%d*)")
  local form_version = 6
  for _, protocol in ipairs({ 43, 46, 48, 49 }) do
    form_version = form_version + (self.protocol >= protocol and 1 or 0)
  end
  self:say("init_2", bytes.text("en"))
  local numbers = string.char(tonumber(major) or 0, tonumber(minor) or 0, tonumber(patch) or 0, 0)
  self:say("ready", numbers .. bytes.text(version) .. bytes.u16(form_version))
end

Client.keys = { up = 1, sneak = 64, dig = 128, place = 256 }

--- What is not given stays as the server has it.
---@param pose {pos: table?, velocity: table?, pitch: number?, yaw: number?, keys: integer?}
---@return string
function Client:encode(pose)
  local object = assert(self:object())
  local pos, velocity = pose.pos or object:get_pos(), pose.velocity or object:get_velocity()
  local data = ""
  for _, number in ipairs({ pos.x, pos.y, pos.z, velocity.x, velocity.y, velocity.z }) do
    data = data .. bytes.u32(math.floor(number * 1000 + 0.5))
  end
  for _, angle in ipairs({ pose.pitch or object:get_look_vertical(), pose.yaw or object:get_look_horizontal() }) do
    data = data .. bytes.u32(math.floor(math.deg(angle) * 100 + 0.5))
  end
  -- A player without a screen asks only for the map right around it.
  local blocks = self.is_program and math.ceil((tonumber(core.settings:get("viewing_range")) or 0) / 16) or 0
  local field_of_view = 128
  return data .. bytes.u32(pose.keys or 0) .. string.char(field_of_view, math.min(blocks, 255))
end

---@param pose table
function Client:pose(pose)
  if self:object() then self:say("position", self:encode(pose)) end
end

local interactions = { start = 0, stop = 1, finish = 2, place = 3, use = 4, activate = 5 }

---@param interaction string
---@param target {under: table?, above: table?, id: integer?}
---@param pose table
function Client:interact(interaction, target, pose)
  local object = self:object()
  if not object then return end
  local pointed = target.under and "\0\1" .. bytes.node(target.under) .. bytes.node(target.above)
    or target.id and "\0\2" .. bytes.u16(target.id)
    or "\0\0"
  local head = string.char(interactions[interaction]) .. bytes.u16(object:get_wield_index() - 1)
  self:say("interact", head .. bytes.long_text(pointed) .. self:encode(pose))
end

---@param form table
---@param fields table[] each a name and a value
function Client:send_fields(form, fields)
  local data = { bytes.text(form.name), bytes.u16(#fields) }
  for _, field in ipairs(fields) do
    data[#data + 1] = bytes.text(field[1]) .. bytes.long_text(field[2])
  end
  self:say(form.at and "node_fields" or "fields", (form.at and bytes.node(form.at) or "") .. table.concat(data))
end

--- As Escape does.
function Client:close_form()
  local form = self.form or { name = "" }
  self.form = nil
  self:send_fields(form, { { "quit", "true" } })
end

--- From 5.10 on, the screen of death is a form.
function Client:respawn()
  if self.form and self.form.name == "__builtin:death" then return self:close_form() end
  self.form = nil
  self:say("respawn", "")
end

return Client
