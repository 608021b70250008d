import modproof


async def test_a_game_begins_with_nine_lives(t: modproof.Context) -> None:
    await t.wait({"value": "count[GameMenu]", "is": 1})
    t.set("game.help", 1)  # short hints, and no screen of help
    await t.key("enter")
    await t.ms(6000)
    await t.capture("play")
    assert t.read("game.handler.lives_left") == 9
