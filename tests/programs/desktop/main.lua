-- Asks LÖVE about its desktop, does something to it, and asks again. `answers` has what it is told, and what events
-- came. Under a window manager, `love . print` prints those and quits.

local window, mouse, keyboard, system = love.window, love.mouse, love.keyboard, love.system
answers = {}
local events = {}

local function joined(...)
  local words = {}
  for position = 1, select("#", ...) do
    words[position] = tostring((select(position, ...)))
  end
  return table.concat(words, " ")
end

for _, name in ipairs({ "focus", "visible", "resize", "joystickadded" }) do
  love[name] = function(...) table.insert(events, joined(name, ...)) end
end

local function state_of_window()
  local width, height, flags = window.getMode()
  return width, height, flags.fullscreen, flags.refreshrate, window.isMaximized(), window.isMinimized(),
    window.hasFocus(), love.graphics.getPixelDimensions()
end

local function change(action)
  return function()
    action()
    coroutine.yield()
    return state_of_window()
  end
end

local questions = {
  { "window", change(function() end) },
  { "focus", function() return window.hasFocus(), window.hasMouseFocus(), window.isVisible(), window.isOpen() end },
  { "displays", function() return window.getDisplayCount(), window.getDesktopDimensions() end },
  { "largest mode", function() return window.getFullscreenModes()[1].width, window.getFullscreenModes()[1].height end },
  { "scale", function() return window.getDPIScale(), window.toPixels(10), window.fromPixels(10) end },
  { "safe area", window.getSafeArea },
  { "orientation", window.getDisplayOrientation },
  { "sleep", function() return window.setDisplaySleepEnabled(true), window.isDisplaySleepEnabled() end },
  { "title", function() return window.setTitle("é"), window.getTitle() end },
  { "icon", function() return window.setIcon(love.image.newImageData(4, 4)), window.requestAttention() end },
  { "full screen", change(function() window.setFullscreen(true) end) },
  { "its place", window.getPosition },
  { "windowed", change(function() window.setFullscreen(false) end) },
  { "maximised", change(window.maximize) },
  { "restored", change(window.restore) },
  { "other mode", change(function() window.setMode(1280, 720, { borderless = true }) end) },
  { "centred", window.getPosition },
  { "moved", function() return window.setPosition(30, 40), coroutine.yield(), window.getPosition() end },
  { "as the display", change(function() window.setMode(0, 0, { fullscreen = true }) end) },
  { "small", change(function() window.updateMode(640, 480, { fullscreen = false }) end) },
  { "cursors", function() return mouse.isCursorSupported(), mouse.getSystemCursor("hand"):getType() end },
  { "own cursor", function()
    return mouse.setCursor(mouse.newCursor(love.image.newImageData(8, 8))), mouse.getCursor():getType()
  end },
  { "no cursor", function() return mouse.setCursor(), mouse.getCursor(), mouse.setVisible(false), mouse.isVisible() end },
  { "warped", function() return mouse.setPosition(12, 34), coroutine.yield(), mouse.getPosition() end },
  { "grabbed", function() return mouse.setGrabbed(true), mouse.isGrabbed(), mouse.setGrabbed(false), mouse.isGrabbed() end },
  { "relative", function() return mouse.setRelativeMode(true), mouse.getRelativeMode(), mouse.setRelativeMode(false) end },
  { "nothing held", function() return mouse.isDown(1, 2, 3), keyboard.isDown("a"), keyboard.isScancodeDown("a") end },
  { "keyboard", function()
    return keyboard.hasTextInput(), keyboard.hasKeyRepeat(), keyboard.hasScreenKeyboard(),
      keyboard.getKeyFromScancode("z"), keyboard.getScancodeFromKey("y")
  end },
  { "no text", function() return keyboard.setTextInput(false), keyboard.hasTextInput() end },
  { "devices", function() return love.joystick.getJoystickCount(), #love.touch.getTouches() end },
  { "clipboard", function() return system.getClipboardText(), system.setClipboardText("ü"), system.getClipboardText() end },
  { "system", function() return system.getOS(), system.hasBackgroundMusic(), system.vibrate() end },
  { "minimised", change(window.minimize) },
  { "back", change(window.restore) },
}

local ask = coroutine.wrap(function()
  for _, question in ipairs(questions) do
    local answer = joined(question[2]())
    -- How often a window manager tells of one change is its own affair.
    answers[question[1]] = answer .. (events[1] and "; " .. events[#events] or "")
    events = {}
    if arg[2] == "print" then print(question[1] .. ": " .. answers[question[1]]) end
  end
  if arg[2] == "print" then love.event.quit() end
  love.update = nil
end)

local waited = 0
function love.update(dt)
  waited = waited + dt
  if waited < 0.5 then return end
  waited = 0
  ask()
end
