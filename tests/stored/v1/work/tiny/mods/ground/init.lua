core.register_node("ground:stone", {})
for _, name in ipairs({"stone", "water_source", "river_water_source"}) do
  core.register_alias("mapgen_" .. name, "ground:stone")
end
function leave(name) core.safe_file_write(core.get_worldpath() .. "/" .. name, "of a test") end
function has(name) return io.open(core.get_worldpath() .. "/" .. name) ~= nil end
