-- For Mr. Rescue: a larger water tank, and its level as a number over the fireman's head.

local mod = modproof.mod("big-tank")
mod.add_event("tank.empty", "the hose has run dry")

local create, update, draw = Player.create, Player.update, Player.draw

function Player.create(...)
  local fireman = create(...)
  fireman.water_capacity = mod.settings.capacity
  fireman.water = fireman.water_capacity
  return fireman
end

---@param dt number
function Player:update(dt)
  local was_dry = self.overloaded
  update(self, dt)
  if self.overloaded and not was_dry then mod.emit("tank.empty") end
end

function Player:draw()
  draw(self)
  love.graphics.print(("%d"):format(self.water), math.floor(self.x) - 8, math.floor(self.y) - 36)
end
