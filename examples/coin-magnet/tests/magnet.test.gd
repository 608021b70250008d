var options := {"test_all_coins_are_within_a_short_walk": {"env": {"kind": "scene", "path": "res://field.tscn"}}}


func test_near_coins_come_by_themselves(t) -> void:
	await t.press("Start")
	await t.wait("Player.collected", 2)
	await t.ms(1000)
	t.equal(Bank.gold, 2)
	t.equal(t.read("scene.Player.position"), Vector2(20, 130))


func test_all_coins_are_within_a_short_walk(t) -> void:
	await t.action("ui_right", 2000)
	await t.ms(1000)
	t.equal(t.read("count[coins]"), 0)
