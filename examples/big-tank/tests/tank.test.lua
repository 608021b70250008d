modproof.test("fills_up_again", function(t)
  player.water = 1
  t.ms(6000)
  t.expect(player.water == t.mod.settings.capacity, "the tank is full after six seconds")
end)
