"""Carries out a workflow's steps as GitHub's runner does in a container. scripts/check-action calls it."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import yaml
from contentdb import ContentDb
from support import DEBIANS_MODS, PROGRAM, ROOT, Json, commit, contents


class Job:
    """The workspace, the action and the cache are folders of `scratch`, which the container sees too."""

    def __init__(self, scratch: Path, site: ContentDb) -> None:
        self.scratch, self.root = scratch, scratch / "root"
        for name in ("root", "work", "temp"):
            shutil.rmtree(scratch / name, ignore_errors=True)
            (scratch / name).mkdir()
        subprocess.run(["tar", "-xf", scratch / "root.tar", "--exclude=./dev", "-C", self.root], check=True)
        self.names = {"matrix.game": "5.10"}
        self.variables = {
            "PATH": "/usr/sbin:/usr/bin",
            "HOME": "/root",
            "CI": "true",
            "GITHUB_ACTIONS": "true",
            "MODPROOF_CONTENTDB": site.address,
            "RUNNER_TEMP": f"{scratch}/temp",
            "GITHUB_WORKSPACE": f"{scratch}/work",
            "GITHUB_ACTION_PATH": f"{scratch}/action",
            **{f"GITHUB_{name}": f"{scratch}/temp/{name}" for name in ("OUTPUT", "PATH", "STEP_SUMMARY")},
        }

    def fill(self, text: str) -> str:
        return re.sub(r"\$\{\{ (\S+) \}\}", lambda found: self.names[found[1]], text)

    def run(self, step: Json) -> bool:
        variables = self.variables | {name: self.fill(text) for name, text in step.get("env", {}).items()}
        words = ["bwrap", "--bind", self.root, "/", "--dev", "/dev", "--bind", "/proc", "/proc", "--cap-add", "ALL"]
        words += ["--bind", self.scratch, self.scratch, "--chdir", self.scratch / "work", "--die-with-parent"]
        code = subprocess.run([*words, "bash", "-eo", "pipefail", "-c", step["run"]], env=variables).returncode
        if "id" in step:
            for name, value in re.findall("(.*?)=(.*)", Path(variables["GITHUB_OUTPUT"]).read_text()):
                self.names[f"steps.{step['id']}.outputs.{name}"] = value
        return code == 0

    def use(self, action: str, inputs: dict[str, str]) -> bool:
        path, cache = Path(self.fill(inputs["path"])), self.scratch / self.fill(inputs.get("key", "-"))
        if action == "actions/checkout":
            return self.run({"run": f"git clone -q --recursive {self.scratch}/mod {path}"})
        if action == "actions/cache/restore":
            self.was_restored = cache.exists() and bool(shutil.copytree(cache, path))
        elif action == "actions/cache/save":
            shutil.copytree(path, cache, dirs_exist_ok=True)
        elif action == "actions/upload-artifact":
            assert (path / "index.html").exists()
        else:
            own = yaml.safe_load((self.scratch / "action/action.yml").read_text())
            for name, declared in own["inputs"].items():
                self.names[f"inputs.{name}"] = self.fill(inputs.get(name, declared["default"]))
            return self.follow(own["runs"]["steps"])
        return True

    def follow(self, steps: list[Json]) -> bool:
        is_green = True
        for step in steps:
            if is_green or step.get("if") == "always()":
                is_green &= self.run(step) if "run" in step else self.use(step["uses"].split("@")[0], step["with"])
        return is_green


def main(scratch: Path) -> None:
    site = ContentDb()
    for name in ("basic_materials", "moreores"):
        site.release(f"debian/{name}", {str(file): data for file, data in contents(DEBIANS_MODS / name).items()})
    mod = Path(shutil.copytree(DEBIANS_MODS / "pipeworks", scratch / "mod"))
    (mod / "mod.conf").write_text("name = pipeworks\ndepends = default, screwdriver, basic_materials, moreores\n")
    subprocess.run([PROGRAM, "init", mod, "--repository", "own/modproof"], check=True)
    commit(mod, {".gitattributes": "tests export-ignore\n"})
    subprocess.run(["git", "clone", "-q", ROOT, scratch / "action"], check=True)
    steps = yaml.safe_load((mod / ".github/workflows/modproof.yml").read_text())["jobs"]["test"]["steps"]

    assert Job(scratch, site).follow(steps)
    assert "1 passed" in (scratch / "temp/STEP_SUMMARY").read_text()
    commit(mod, {"init.lua": "error('broken')"})
    again = Job(scratch, site)
    assert not again.follow(steps) and again.was_restored
    assert "broken" in (scratch / "temp/STEP_SUMMARY").read_text()
    print("check-action: green for the mod, and red for the broken one")


if __name__ == "__main__":
    os.umask(0o022)
    main(Path(sys.argv[1]))
