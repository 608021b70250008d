"""Follows a page of the manual, as a reader would."""

import re
import shlex
import shutil
from pathlib import Path

from support import EXAMPLES, PROGRAM, ROOT, User
from systems import move_to

BLOCK = re.compile(r"(?:`([^`\s]+)`:\n\n)?```(\w+)\n(.*?)```", re.DOTALL)
# These are what the tests' own script does.
DONE_ALREADY = ("sudo apt install ", "scripts/", "export PATH=")


def run_lines(user: User, lines: str, release: str) -> str:
    script = ["set -e"]
    for line in lines.splitlines():
        if line.startswith(DONE_ALREADY[0]):
            script.append(f"dpkg -s {' '.join(line.split('#')[0].split()[3:])} >/dev/null")
        if line.endswith("# fails"):
            script.append(f"{line.split('#')[0]} && exit 9 || test $? = 1")
        elif not line.startswith(DONE_ALREADY):
            script.append(line)
    text = "\n".join([*script, "pwd -P"])
    if release:
        move_to(user, release).program[:] = [str(PROGRAM)]
        within = [ROOT / "scripts/in-root", release, "bash", "-c", f"PATH={PROGRAM.parent}:$PATH\n{text}"]
        text = shlex.join(map(str, within))
    result = user.shell(text)
    assert result.returncode == 0, f"{lines}\n{result.stdout}{result.stderr}"
    user.work = Path(result.stdout.splitlines()[-1])
    return result.stdout + result.stderr


def follow(user: User, page: str, is_whole: bool) -> None:
    """A page that is not followed whole is followed up to its first heading."""
    text = (ROOT / page).read_text()
    shutil.copytree(EXAMPLES, user.work / "examples")
    user.files({"my_mod/mod.conf": "name = my_mod\n", "my_mod/init.lua": ""})
    release = "sid-godot" if "godot" in page else "trixie" if "renpy" in page else ""
    output, is_run = "", True
    for file, language, body in BLOCK.findall(text if is_whole else text.split("\n## ")[0]):
        if language == "sh":
            output, is_run = run_lines(user, body, release), True
        elif language == "text":
            for line in body.splitlines():
                assert line in output, output
        elif file:
            user.files({file: body})
            is_run = False
    assert output and is_run, "the page opens with no example that is run"
