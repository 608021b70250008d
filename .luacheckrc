std = "max"
max_line_length = 116
globals = { "modproof" }

local luanti = { read_globals = { "core", "vector", "ItemStack", "VoxelArea", "VoxelManip", "dump" } }
local crawl = { read_globals = { "crawl", "items", "monster", "travel", "view", "you" } }
files["games/crawl"] = crawl
files["games/luanti"] = luanti
files["examples/ripening-crate"] = luanti
files["examples/post-box"] = luanti
files["tests/mods"] = luanti
files["games/love"] = { globals = { "love" } }
files["examples/big-tank"] = { globals = { "love", "Player", "player" } }
