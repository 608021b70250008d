-- Luanti's layer over UDP. The host loses no datagram and keeps their order, so ours need not be sent as reliable.

local adapter, parts = ...
local bytes = parts.bytes

local protocol_id = "\79\69\116\3"
local control, whole, split, reliable = 0, 1, 2, 3
local ack, set_peer_id, ping, disconnect = 0, 1, 2, 3
local first_number, most_bytes, last_peer = 65500, 490, 1023
local real_peer = 0

---@class Connection
---@field peer integer as the host knows it
---@field id integer as the server knows it, or 0
---@field handlers table<integer, fun(data: string)> by the server's command
---@field is_closed boolean?
---@field expected table<integer, integer> the number of each channel's next reliable packet
---@field early table<string, string> reliable packets that came before their turn
---@field pieces table<string, string[]>
---@field splits integer
local Connection = {}
Connection.__index = Connection

local connections = { by_peer = {} }
local next_peer = 1
local is_exchanging = false

---@param channel integer
---@param packet string
function Connection:transmit(channel, packet)
  adapter.send_datagram(self.peer, protocol_id .. bytes.u16(self.id) .. string.char(channel) .. packet)
end

---@param command integer
---@param data string
function Connection:send(command, data)
  data = bytes.u16(command) .. data
  if #data <= most_bytes then return self:transmit(0, string.char(whole) .. data) end
  self.splits = self.splits + 1
  local count = math.ceil(#data / most_bytes)
  for piece = 0, count - 1 do
    local header = string.char(split) .. bytes.u16(self.splits) .. bytes.u16(count) .. bytes.u16(piece)
    self:transmit(0, header .. data:sub(piece * most_bytes + 1, (piece + 1) * most_bytes))
  end
end

function Connection:knock() self:transmit(0, string.char(control, ping)) end

function Connection:close()
  if not self.is_closed and self.id ~= 0 then self:transmit(0, string.char(control, disconnect)) end
  self.is_closed, connections.by_peer[self.peer] = true, nil
end

--- Most are definitions, which nobody here reads, so only those with a handler are put together.
---@param channel integer
---@param packet string
function Connection:take_piece(channel, packet)
  local key, count, piece = channel .. packet:sub(2, 3), bytes.u16_at(packet, 4), bytes.u16_at(packet, 6)
  if piece == 0 then self.pieces[key] = self.handlers[bytes.u16_at(packet, 8)] and {} end
  local pieces = self.pieces[key]
  if not pieces then return end
  pieces[#pieces + 1] = packet:sub(8)
  if piece < count - 1 then return end
  self.pieces[key] = nil
  if #pieces == count then self:take(channel, string.char(whole) .. table.concat(pieces)) end
end

--- The server sends one again if our answer is late.
---@param channel integer
---@param packet string
function Connection:take_reliable(channel, packet)
  local number, expected = bytes.u16_at(packet, 2), self.expected[channel] or first_number
  if (number - expected) % 65536 < 32768 then self.early[channel .. ":" .. number] = packet:sub(4) end
  while self.early[channel .. ":" .. expected] do
    local key = channel .. ":" .. expected
    local inner = self.early[key]
    self.early[key], expected = nil, (expected + 1) % 65536
    -- The engine takes no reliable packet within another either.
    if inner:byte(1) ~= reliable then self:take(channel, inner) end
  end
  self.expected[channel] = expected
  if self.peer ~= real_peer then self:transmit(channel, string.char(control, ack) .. packet:sub(2, 3)) end
end

---@param channel integer
---@param packet string
function Connection:take(channel, packet)
  local kind = packet:byte(1)
  if kind == reliable then return self:take_reliable(channel, packet) end
  if kind == split then return self:take_piece(channel, packet) end
  if kind == whole then
    local handler = self.handlers[bytes.u16_at(packet, 2)]
    if handler then handler(packet:sub(4)) end
  elseif packet:byte(2) == set_peer_id then
    self.id = bytes.u16_at(packet, 3)
  elseif packet:byte(2) == disconnect then
    self.is_closed, connections.by_peer[self.peer] = true, nil
  end
end

---@param peer integer
---@return Connection
local function make(peer)
  local fields = { peer = peer, id = 0, handlers = {}, expected = {}, early = {}, pieces = {}, splits = 0 }
  connections.by_peer[peer] = setmetatable(fields, Connection)
  return fields
end

---@return Connection
function connections.open()
  repeat
    next_peer = next_peer % last_peer + 1
  until not connections.by_peer[next_peer]
  local connection = make(next_peer)
  connection:knock()
  return connection
end

--- That of the client program, which we listen in on, and speak for.
---@return Connection
function connections.share_real()
  adapter.watch_real_peer()
  return make(real_peer)
end

---@return boolean whether any had come
local function take_all()
  local all = adapter.take_datagrams()
  for position = 1, all and #all or 0, 2 do
    local connection, datagram = connections.by_peer[all[position]], all[position + 1]
    if connection then connection:take(datagram:byte(7), datagram:sub(8)) end
  end
  return all ~= nil
end

--- Lets the server deal with what was sent, and takes its answers. No game time passes.
function connections.exchange()
  if is_exchanging or not adapter.is_acting() then return end
  is_exchanging = true
  local worked, problem = pcall(function()
    repeat
      adapter.give_turns()
    until not take_all()
  end)
  is_exchanging = false
  if not worked then error(problem, 0) end
end

core.register_globalstep(function()
  if next(connections.by_peer) then take_all() end
end)

return connections
