-- What all steps of a player share: who does it, and whether the game has let it happen.

local adapter, parts = ...
local roster = parts.roster

---@class Act
---@field client Client
---@field object table its ObjectRef
---@field is_free boolean neither tool nor distance matters
---@field refusal string? which of the game's rules has declined it
---@field seems_refused boolean? nothing has come of it, and a mod has no other way to decline such a step
---@field cheat string? as the engine names it
---@field violation table? where the player has met with protection

local acting = {
  ---@type {refusal: string?, seems_refused: boolean?}?
  last = nil,
}

---@type Act?
local current = nil

core.register_on_cheat(function(player, cheat)
  if current and player == current.object then current.cheat = cheat.type end
end)

core.register_on_protection_violation(function(pos, name)
  if current and name == current.client.name then current.violation = pos end
end)

--- All that a player would see change at that target.
---@param act Act
---@param target table
---@param without_form boolean?
---@return string
function acting.picture(act, target, without_form)
  local seen = { without_form and "" or tostring(act.client.form), core.pos_to_string(act.object:get_pos(), 1) }
  local function add(inventory)
    local lists = {}
    for name, stacks in pairs(inventory and inventory:get_lists() or {}) do
      for slot, stack in ipairs(stacks) do
        if not stack:is_empty() then lists[#lists + 1] = name .. slot .. stack:to_string() end
      end
    end
    table.sort(lists)
    seen[#seen + 1] = table.concat(lists, "\n")
  end
  add(act.object:get_inventory())
  if target.under then
    local node, meta, fields = core.get_node(target.under), core.get_meta(target.under), {}
    for key, value in pairs((meta:to_table() or {}).fields or {}) do
      fields[#fields + 1] = key .. "=" .. value
    end
    table.sort(fields)
    seen[#seen + 1] = node.name .. node.param2 .. table.concat(fields, "\n")
    add(meta:get_inventory())
  elseif target.object then
    seen[#seen + 1] = target.object:get_pos() and target.object:get_hp() or "gone"
  end
  return table.concat(seen, "\n")
end

--- The client checks this itself, and sends nothing.
---@param act Act
---@return boolean
function acting.may_interact(act)
  if core.get_player_privs(act.client.name).interact then return true end
  act.refusal = act.client.name .. " lacks the privilege interact"
  return false
end

---@param act table
---@param name string of the step
---@param keys {refused: boolean?}
---@param answer any
---@return any
function acting.conclude(act, name, keys, answer)
  acting.last = act
  adapter.errors.await_stop()
  if not act.refusal and not keys.refused then return answer end
  if not keys.refused then error(act.refusal, 0) end
  if act.refusal or act.seems_refused then return act.refusal or "nothing has come of it" end
  error(("expected the game to refuse %s, and it has not"):format(name), 0)
end

--- `body` says in the act if it was refused.
---@param name string
---@param body fun(act: Act, operand: any): any
function acting.add_step(name, body)
  adapter.add_command("adapter." .. name, "", function(operand, keys)
    acting.last = nil
    local client = roster.get(keys.by)
    local act = { client = client, object = assert(client:object()), is_free = keys.by == nil }
    if act.object:get_hp() == 0 and name ~= "submit" and name ~= "chat" then client:respawn() end
    current = act
    local answer = body(act, operand)
    current = nil
    if act.cheat == "interacted_too_far" then
      act.refusal = "it is out of the reach of " .. client.name
    elseif act.cheat then
      adapter.refuse("the engine has taken %s by %s for a cheat: %s", name, client.name, act.cheat)
    elseif act.violation and (act.refusal or act.seems_refused) then
      act.refusal = ("%s is protected from %s"):format(core.pos_to_string(act.violation), client.name)
    end
    return acting.conclude(act, name, keys, answer)
  end)
end

return acting
