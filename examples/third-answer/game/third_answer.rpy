# A mod for The Question. Where you would put your question off, you can write her a note.

default note_text = ""

init python:
    config.label_overrides["later"] = "third_answer"
    config.label_overrides["put_off_for_good"] = "later"

label third_answer:
    menu:
        "There is still a moment before she goes."

        "Slip a note into her bag.":
            $ note_text = renpy.input("What does it say?")
            "She finds it that evening, and calls at once."
            s "You wrote '[note_text]', and my answer is yes."
            jump marry

        "Let her go.":
            jump put_off_for_good
