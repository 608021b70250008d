-- Where a test or its file stands, for messages.
local import = ...
local debug = import("native").debug

local places = {}

-- For a check that is the last call of its function, which has left the stack by then.
places.of_test = "the test"

--- Where the test, or its file, has called us.
---@return string
function places.of_caller()
  for level = 2, math.huge do
    local info = debug.getinfo(level, "Sl")
    if not info then break end
    if info.currentline > 0 and not info.source:find("^.modproof:") then
      return info.source:gsub("^[@=]", ""):gsub("^tests/", ""):gsub("^/.*/", "") .. ":" .. info.currentline
    end
  end
  return places.of_test
end

return places
