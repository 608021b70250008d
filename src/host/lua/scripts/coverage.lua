-- For --coverage: which lines of a file hold code, and which file a chunk is. The host does the counting.

local import = ...
local game = import("game")
local host = import("host")
local native = import("native")

local coverage = {}

---@param util table LuaJIT's
---@param code any a function, or the prototype of one
---@param lines table<integer, boolean>
local function note_lines(util, code, lines)
  local info = util.funcinfo(code)
  for position = 1, info.bytecodes - 1 do
    lines[util.funcinfo(code, position).currentline] = true
  end
  for number = 1, info.children and info.gcconsts or 0 do
    local constant = util.funck(code, -number)
    if type(constant) == "proto" then note_lines(util, constant, lines) end
  end
end

--- The compiler puts jumps and returns there, some of which nothing can reach.
---@param text string
---@return boolean
local function only_closes(text)
  local rest = text:gsub("%-%-.*", ""):gsub("%f[%w_]end%f[^%w_]", ""):gsub("%f[%w_]else%f[^%w_]", "")
  return not rest:find("[^%s,;)}]")
end

---@param util table
---@param file string
---@return integer[] lines only 0 if it does not compile
local function lines_of(util, file)
  local compiles, chunk = host.try(function() return host.load_file(file, "modproof:coverage") end)
  if not compiles or not chunk then return { 0 } end
  local with_code, lines, number = {}, {}, 0
  note_lines(util, chunk, with_code)
  for text in (host.ask("read_file", file):gsub("\r\n?", "\n") .. "\n"):gmatch("(.-)\n") do
    number = number + 1
    if with_code[number] and not only_closes(text) then lines[#lines + 1] = number end
  end
  return lines
end

---@param files string[]
---@return string[] lines of each file, between spaces
function coverage.prepare(files)
  local registry = native.registry
  local open_util = registry._PRELOAD and registry._PRELOAD["jit.util"]
  local jit = registry._LOADED and registry._LOADED.jit
  if not (jit and open_util) then host.refuse("--coverage needs LuaJIT, which this game lacks: leave it out") end
  -- Machine code calls no hook.
  jit.off()
  jit.flush()
  local util, all = open_util("jit.util"), {}
  for position, file in ipairs(files) do
    all[position] = table.concat(lines_of(util, file), " ")
  end
  return all
end

---@param chunk string its name, without the first character
---@return string
function coverage.path_of(chunk) return game.file_of_chunk(chunk) or "" end

return coverage
