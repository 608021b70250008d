-- What all steps of a player share: who does it, and whether the game has let it happen.

local adapter, parts = ...
local roster = parts.roster

---@class Act
---@field client Client
---@field object table its ObjectRef
---@field is_free boolean neither tool nor distance matters
---@field expects_refusal boolean?
---@field refusal string? which of the game's rules has declined it
---@field seems_refused boolean? nothing has come of it, and a mod has no other way to decline such a step
---@field is_target_whole boolean? its node is as it was, though protection may have hurt or turned the player
---@field cheat string? as the engine names it
---@field violation table? where the player has met with protection

local acting = {
  ---@type {refusal: string?, seems_refused: boolean?}?
  last = nil,
  --- Whether a function of t.refused is running.
  expects_refusal = false,
}

-- Nobody can click on the world, or walk, with a form open.
local closes_form = { place = true, dig = true, punch = true, rightclick = true, use = true, walk = true }

---@type Act?
local current = nil

core.register_on_cheat(function(player, cheat)
  if current and player == current.object then current.cheat = cheat.type end
end)

core.register_on_protection_violation(function(pos, name)
  if current and name == current.client.name then current.violation = pos end
end)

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
---@param body fun(act: Act, operand: any, keys: table): any
function acting.add_step(name, body)
  adapter.add_command("adapter." .. name, "", function(operand, keys)
    acting.last = nil
    local client = roster.get(keys.by)
    local act = { client = client, object = assert(client:object()), is_free = keys.by == nil }
    if act.object:get_hp() == 0 and name ~= "submit" and name ~= "chat" then client:respawn() end
    if closes_form[name] and client.form and not client.is_program then client:close_form() end
    act.expects_refusal = keys.refused or acting.expects_refusal
    current = act
    local answer = body(act, operand, keys)
    current = nil
    if act.cheat == "interacted_too_far" then
      act.refusal = "it is out of the reach of " .. client.name
    elseif act.cheat then
      adapter.refuse("the engine has taken %s by %s for a cheat: %s", name, client.name, act.cheat)
    elseif act.violation and (act.refusal or act.seems_refused or act.is_target_whole) then
      act.refusal = ("%s is protected from %s"):format(core.pos_to_string(act.violation), client.name)
    end
    return acting.conclude(act, name, keys, answer)
  end)
end

return acting
