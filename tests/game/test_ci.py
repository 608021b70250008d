"""The workflows that `init` writes, and what a run hands to a CI service."""

import json
import re
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import jsonschema
import pytest
import yaml
from support import BUILD, ROOT, SMALL_WORLD, User, case, command, commit, wait_ms

LINTERS = BUILD / "conda/workflow-linters"
FILES = {
    "github": ".github/workflows/modproof.yml",
    "gitlab": ".gitlab-ci.yml",
    "forgejo": ".forgejo/workflows/modproof.yml",
}
NEVER = [{"log": "NEVER"}]


def workflow(user: User, service: str) -> Path:
    user.call("init", user.mod(""), "--ci", service, "--repository", "some/modproof").passed()
    return user.work / "m" / FILES[service]


@pytest.mark.conda
def test_the_linters_take_the_workflows_and_the_action(user: User) -> None:
    def check(schema: str, file: Path) -> None:
        subprocess.run([LINTERS / "bin/check-jsonschema", "--builtin-schema", f"vendor.{schema}", file], check=True)

    check("github-actions", ROOT / "action.yml")
    check("gitlab-ci", workflow(user, "gitlab"))
    check("github-workflows", workflow(user, "forgejo"))
    # As a local action, its inputs are checked too.
    file = workflow(user, "github")
    commit(user.work / "m", {"action/action.yml": (ROOT / "action.yml").read_text()})
    text = file.read_text().replace("some/modproof@main", "./action")
    for content, code in ((text, 0), (text.replace("game-version:", "game-verison:"), 1)):
        file.write_text(content)
        assert subprocess.run([LINTERS / "bin/actionlint"], cwd=user.work / "m").returncode == code


def test_a_workflow_needs_no_secret_and_has_git_before_it_checks_out(user: User) -> None:
    text = workflow(user, "github").read_text()
    job = yaml.safe_load(text)["jobs"]["test"]
    install, checkout, _ = job["steps"]
    assert " git " in install["run"] and checkout["with"]["submodules"] == "recursive"
    assert not re.search(r"\b(vars|secrets)\.", text)
    assert [row["debian"] for row in job["strategy"]["matrix"]["include"]] == ["12", "13", "sid"]
    assert user.call("init", "m", "--repository", "x/y\nrun: z").code == 2


def test_the_game_comes_only_in_the_version_that_is_asked_for(user: User) -> None:
    assert "minetest-server" in user.call("game", "packages", user.mod(""), "--version", "5.6").passed().out.split()
    other = user.call("game", "packages", "m", "--version", "5.10")
    assert other.code == 2 and "5.10 in debian:13" in other.err


def test_annotations_and_the_summary_under_github_actions(user: User) -> None:
    addon = user.addon(case("fine"), case("50%, <wrong>", checks=[{"value": "race.cars", "is": 9}]))
    summary = user.root / "summary"
    user.environ["GITHUB_STEP_SUMMARY"] = str(summary)
    assert "::error" not in user.run(addon).text and not summary.exists()
    user.environ["GITHUB_ACTIONS"] = "true"
    commit(addon, {})
    place = "::error file=tests/a.test.json,line="
    [line] = re.findall(
        f"{place}(\\d+),title=mine/50%25%2C <wrong>::value race.cars: expected 9, got 0\n", user.run(addon).err
    )
    assert "race.cars" in (addon / "tests/a.test.json").read_text().splitlines()[int(line)]
    assert "1 passed, 1 failed" in summary.read_text() and "&#60;wrong&#62;" in summary.read_text()
    (addon / "tests/a.test.json").write_text("\n[")
    assert f"{place}2,title=modproof::" in user.run(addon).err and "a.test.json:2" in summary.read_text()


def test_gitlab_finds_the_picture_of_a_failure_and_none_that_a_mod_names(user: User) -> None:
    mod = user.love_mod("print('[[ATTACHMENT|/etc/passwd]]')", case("t", wait_ms(100), checks=NEVER))
    output = ElementTree.parse(user.run(mod).folder / "junit.xml").findtext(".//system-out", "")
    [path] = re.findall(r"\[\[ATTACHMENT\|(.+?)\]\]", output)
    assert (user.work / path).read_bytes().startswith(b"\x89PNG") and not Path(path).is_absolute()


def test_results_have_no_name_that_an_upload_refuses_and_a_fixture_has_them_back(user: User) -> None:
    names = ["backup 12:00.txt", 'a"<b>|*?.txt', "100%3A.txt"]
    writes = [command("console", f"core.safe_file_write(core.get_worldpath() .. '/{name}', 'x')") for name in names]
    result = user.run(user.mod("", case("a:b", *writes, env=SMALL_WORLD))).passed()
    assert not [path for path in result.folder.rglob("*") if set(path.name) & set('":<>|*?\r\n')]
    user.call("fixture", "capture", "kept", "--store", "store").passed()
    assert set(names) <= {path.name for path in (user.work / "store").rglob("*")}


def test_an_editor_is_told_that_a_suite_may_have_comments(user: User) -> None:
    schema = json.loads(user.call("schema", "suite", "--game", "luanti").passed().out)
    jsonschema.Draft7Validator.check_schema(schema)
    assert schema["allowComments"] is True
