-- Trials of the mods' chat commands, by a player who has the privileges that each asks for.

local adapter, parts = ...
local scene = parts.scene

local sorted_keys, plain = adapter.definitions.sorted_keys, adapter.players.Client.plain

-- What a parameter's name suggests.
local guesses = {
  { "player", "bob" },
  { "user", "bob" },
  { "owner", "bob" },
  { "node", scene.stone },
  { "item", scene.stone },
  { "name", "bob" },
  { "pos", "1,0,1" },
  { "axis", "x" },
  { "text", "hello" },
  { "message", "hello" },
  { "priv", "shout" },
}

---@param word string of a command's `params`
---@return string
local function guess_for(word)
  if not word:find("<") then return word:match("[^/|]*") end
  if word:find(",") then return "1,0,1" end
  for _, guess in ipairs(guesses) do
    if word:lower():find(guess[1], 1, true) then return guess[2] end
  end
  return "1"
end

--- Each way to call it that its help names, as a list of words.
---@param params string
---@return string[][]
local function usages_of(params)
  local usages = {}
  local text = params:gsub("<[^>]*>", function(name) return (name:gsub("[%s|/]", "_")) end):gsub("[%[%]()]", " ")
  for usage in (text .. " | "):gmatch("(.-)%s|%s") do
    local words = {}
    for word in usage:gmatch("%S+") do
      words[#words + 1] = guess_for(word)
    end
    usages[#usages + 1] = words
    for other in (usage:match("^%s*[^<%s/|]+([/|]%S*)") or ""):gmatch("[^/|]+") do
      usages[#usages + 1] = { other, unpack(words, 2) }
    end
  end
  return scene.some(usages, 12)
end

local actions = {}

for _, name in ipairs(scene.own_names(core.registered_chatcommands)) do
  local definition = core.registered_chatcommands[name]
  local privileges = { interact = true, shout = true }
  for privilege, is_needed in pairs(definition.privs or {}) do
    privileges[privilege] = is_needed == true or nil
  end
  local names = sorted_keys(privileges)
  local grant = #names > 2 and scene.give("privs", names) or nil
  -- Whoever may edit the world may also ask for more of that than a server can do.
  local odd =
    { "abc", "-1", "0", "1.5", "%", "ann", not grant and "99999999999" or nil, not grant and "nan" or nil }
  local function line(words) return table.concat({ "/" .. name, unpack(words) }, " ") end
  local function say(words) return scene.steps(grant, scene.act("chat", line(words))) end

  local usages = usages_of(plain(definition.params or ""))
  for _, words in ipairs(usages) do
    scene.add_with_breaks("say " .. line(words), say(words))
    scene.add("say " .. line(words) .. " twice", scene.steps(say(words), say(words)))
    actions[#actions + 1] = say(words)
    for position = 1, math.max(#words, 1) do
      local fewer = { unpack(words, 1, position - 1) }
      scene.add("say " .. line(fewer), say(fewer))
      for _, word in ipairs(position <= 4 and odd or {}) do
        local changed = { unpack(words) }
        changed[position] = word
        scene.add("say " .. line(changed), say(changed))
      end
    end
  end
  for _, words in ipairs({ { "1" }, { "bob" }, { "1", "1" }, { "abc", "abc" } }) do
    scene.add("say " .. line(words), say(words))
  end
end

-- What a command has stored must be read again.
local all = {}
for _, action in ipairs(scene.some(actions, 100)) do
  all = scene.steps(all, action)
end
local restart = scene.steps({ restart = true }, scene.wait(1), all)
if all[1] then scene.add("say each command, and restart", all, { ["then"] = restart }) end

return actions
