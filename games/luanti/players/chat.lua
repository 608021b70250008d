-- The step `chat`, and the log of what mods say.

local adapter, parts = ...
local acting, bytes, plain, world = parts.acting, parts.bytes, parts.Client.plain, adapter.world

local send_to_one, send_to_all = core.chat_send_player, core.chat_send_all
rawset(core, "chat_send_player", function(name, text)
  send_to_one(name, text)
  adapter.log("chat: " .. plain(text))
end)
rawset(core, "chat_send_all", function(text)
  send_to_all(text)
  adapter.log("chat: " .. plain(text))
end)

---@param client Client
---@param text string
---@return string the lines that have come in answer
local function say(client, text)
  local earlier = client.lines
  client:say("chat", bytes.wide_text(text))
  return table.concat(client.chat, "\n", math.max(#client.chat - (client.lines - earlier) + 1, 1))
end

acting.add_step("chat", function(act, text)
  local limit = tonumber(core.settings:get("chat_message_max_size")) or 0
  limit = limit > 0 and limit or 30000
  if text:find("[\r\n]") or #text:gsub("[\128-\191]", "") > limit then
    adapter.refuse("the server takes one line of chat at a time, of up to %d characters", limit)
  end
  local command = text:match("^%s*/(%S+)")
  local definition = command and core.registered_chatcommands[command]
  if not definition then
    local answer = ""
    local has_effect = parts.effects.of(act, {}, function() answer = say(act.client, text) end)
    -- A line that is let through comes back.
    act.seems_refused = not has_effect and not answer:find(text:match("^%s*(.-)%s*$"), 1, true)
    if answer:find("^%-!%- Invalid command") or answer:find("^%-!%- Empty command") then
      world.known(core.registered_chatcommands, "chat command", command or "")
    elseif answer:find("^%-!%- You don't have permission to shout") then
      act.refusal = act.client.name .. " lacks the privilege shout"
    end
    return nil
  end
  -- The engine passes on what a command answers, but not whether it has worked.
  local func, has_run, worked, answer = definition.func, false, nil, nil
  function definition.func(...)
    has_run, worked, answer = true, func(...)
    return worked, answer
  end
  local reply = say(act.client, text)
  definition.func = func
  if not has_run or worked == false then
    local reason = answer and plain(answer) or reply ~= "" and reply or "it did not run"
    act.refusal = ("/%s failed: %s"):format(command, reason)
  end
  return answer and plain(answer)
end)
