std = "max"
max_line_length = 116
globals = { "modproof" }

local luanti = { read_globals = { "core", "vector", "ItemStack" } }
files["games/luanti"] = luanti
files["examples/ripening-crate"] = luanti
files["games/love"] = { globals = { "love" } }
files["examples/big-tank"] = { globals = { "love", "Player", "player" } }
