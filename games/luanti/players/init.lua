-- The engine's own players, whose clients live here. Each file gets those before it as `parts`.

local adapter = ...

local parts = {}
for _, part in ipairs({
  { "bytes" }, { "connection", "connections" }, { "client", "Client" }, { "roster" }, { "aiming" }, { "acting" },
  { "effects" }, { "formspec" }, { "forms" }, { "hands" }, { "items" }, { "chat" }, { "walking" }, { "scripting" },
}) do
  parts[part[2] or part[1]] = adapter.include("players/" .. part[1] .. ".lua", parts)
end
local acting, roster, world = parts.acting, parts.roster, adapter.world

adapter.add_command("adapter.join", "", function(operand, keys)
  acting.last = nil
  local pos = operand.at and world.point(operand.at)
  local client, denial = roster.join(operand.name, operand.privs)
  if client and pos then assert(client:object()):set_pos(pos) end
  return acting.conclude({ refusal = denial }, "join", keys)
end)

adapter.add_command("adapter.leave", "", function(name)
  roster.leave(roster.get(name))
  adapter.errors.await_stop()
end)

return parts
