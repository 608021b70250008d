-- What a server sends to a player's client.

local folder = ...
local function last_of(...) return (select(-1, ...)) end
rawset(_G, "core", { register_globalstep = last_of, strip_colors = last_of, get_translated_string = last_of })
local adapter, parts = { send_datagram = last_of, emit = last_of }, {}
for _, part in ipairs({ { "bytes", "bytes" }, { "connections", "connection" }, { "Client", "client" } }) do
  parts[part[1]] = assert(loadfile(folder .. part[2] .. ".lua"))(adapter, parts)
end
local bytes = parts.bytes

---@param input string packets, each after its length
local function try_any_packets(input)
  local client, at = parts.Client.new("ann", parts.connections.open()), 1
  while at <= #input do
    local packet = input:sub(at + 1, at + input:byte(at))
    local worked, problem = pcall(client.connection.take, client.connection, 0, packet)
    assert(worked or tostring(problem):find("cut short"), problem)
    at = at + 1 + #packet
  end
  client.connection:close()
end

--- Its pieces come in any order and some twice, and it must be shown once, and whole.
---@param input string the form, which also decides the order
local function try_a_form_in_pieces(input)
  local client = parts.Client.new("ann", parts.connections.open())
  local data, size, packets = bytes.u16(0x44) .. bytes.long_text(input) .. bytes.text("f"), 2 + input:byte(1), {}
  local count = math.ceil(#data / size)
  for piece = 0, count - 1 do
    local header = "\3" .. bytes.u16(65500 + piece) .. "\2" .. bytes.u16(7) .. bytes.u16(count) .. bytes.u16(piece)
    local dice = input:byte(piece % #input + 1)
    for copy = 0, dice % 2 do
      local packet = header .. data:sub(piece * size + 1, (piece + 1) * size)
      table.insert(packets, math.max(1, #packets + 1 - dice * copy - dice % 7), packet)
    end
  end
  for _, packet in ipairs(packets) do
    client.connection:take(0, packet)
  end
  assert(client.forms == 1 and client.form and client.form.source == input)
  client.connection:close()
end

---@param input string
return function(input)
  try_any_packets(input)
  if input ~= "" then try_a_form_in_pieces(input) end
  -- Whatever a test has a player say, the server reads no further than the message.
  local said = bytes.wide_text(input)
  assert(select(2, bytes.wide_text_at(said, 1)) == #said + 1)
end
