-- Which addon a chunk, or an error, comes from.

local adapter, lovely, overlays = ...

---@param chunk string its name, without the first character
---@param line integer
---@return string? id
local function author_of(chunk, line)
  local folder = love.filesystem.getRealDirectory(chunk)
  local id = lovely.author_of(chunk, line)
    or folder and overlays.addon_in(folder)
    or chunk:match("^(.+)/mod%.lua$")
  return id and adapter.addon_of(id) and id
end

---@param chunk string
---@return string?
function adapter.game.file_of_chunk(chunk)
  local id, file = chunk:match("^(.+)/(mod%.lua)$")
  if not (id and adapter.addon_of(id)) then id, file = lovely.author_of(chunk, 0), chunk:match('"([^"]+)"%]$') end
  if id and file then return adapter.addon_of(id).root .. "/" .. file end
  local folder = love.filesystem.getRealDirectory(chunk)
  return folder and folder .. "/" .. chunk or chunk
end

--- The addon of the innermost line that has one: a mod's bad value often fails in the game's own code.
---@param problem any
---@return string id or "" for none
local function blame(problem)
  -- The place of a syntax error, and the stack of a thread, are only in the message.
  for text in tostring(problem):gmatch("[^\n]+") do
    -- Each function that raises an error anew puts its own place in front.
    local innermost = nil
    for before, line in text:gmatch("([^:]+):(%d+)") do
      local chunk = before:match('%[%w+ %S+ ".*"%]$') or before:match("[^%s<']*$")
      -- A patch that leaves a block open is noticed further down.
      local patcher = text:find(" near '") and text:find(before .. ":" .. line .. ": '", 1, true)
        and lovely.patcher_of(chunk)
      innermost = author_of(chunk, tonumber(line) or 0) or patcher or innermost
    end
    if innermost then return innermost end
  end
  for level = 2, 1000 do
    local frame = debug.getinfo(level, "Sl")
    if not frame then break end
    local id = frame.source:find("^[@=]") and author_of(frame.source:sub(2), frame.currentline)
    if id then return id end
  end
  for _, addon in ipairs(overlays.addons) do
    if addon.is_game then return addon.id end
  end
  return ""
end

return blame
