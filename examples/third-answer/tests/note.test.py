import modproof


async def put_it_off(t: modproof.Context) -> None:
    await t.step({"advance": True})
    await t.step({"choose": "later"})


async def test_a_note_leads_to_the_good_ending(t: modproof.Context) -> None:
    await put_it_off(t)
    assert t.read("story.choices") == ["Slip a note into her bag.", "Let her go."]
    await t.capture("choice")
    await t.step({"choose": "note"})
    await t.step({"answer": "Will you draw for me?"})
    await t.step({"advance": "my answer is yes"})
    assert t.read("story.who") == "Sylvie"
    await t.step({"advance": "Good Ending"})
    await t.step({"advance": True})
    await t.wait("story.end")


async def test_the_old_ending_is_still_there(t: modproof.Context) -> None:
    await put_it_off(t)
    await t.step({"choose": "Let her go."})
    await t.step({"advance": "Bad Ending"})
