"""The Python client on a named pipe, and the PowerShell module."""

import subprocess

import pytest
from support import BUILD, ROOT
from wine import WINDOWS_PYTHON, WineUser

PYTHON_SCRIPT = """
import modproof
with modproof.Client() as game, modproof.Client() as other:
    game.send("key", {"press": "space"})
    print(other.wait_for(lambda: other.send("read", "score")))
    try:
        game.send("read", "sc\\u00f6re")
    except modproof.CommandError as error:
        print("sc\\u00f6re" in str(error))
try:
    modproof.Client("modproof-0")
except modproof.Unreachable:
    print("unreachable")
"""

POWERSHELL_SCRIPT = """
param($Module)
$ErrorActionPreference = 'Stop'
Import-Module $Module
Invoke-Modproof ping
$null = Invoke-Modproof key @{ press = 'space' }
Wait-Modproof { Invoke-Modproof read score }
Invoke-Modproof call mix 1 2.5 3 $true 4 5
try { Invoke-Modproof read 'scöre' } catch { $_.Exception.Message.Contains('scöre') }
try { Wait-Modproof { Invoke-Modproof read lost } -TimeoutSec 0.2 }
catch [TimeoutException] { "$_" -match 'needs lost' }
try { Wait-Modproof { Invoke-Modproof ping -Endpoint /nowhere } } catch [IO.IOException] { 'unreachable' }
"""


@pytest.mark.conda
def test_python_on_the_pipe(on_windows: WineUser) -> None:
    user = on_windows
    user.call("launch", "--test-host", *user.stand_in()).passed()
    environ = {**user.environ, "PYTHONPATH": str(ROOT / "clients/python"), "PYTHONDONTWRITEBYTECODE": "1"}
    words = ["wine", str(WINDOWS_PYTHON), "-c", PYTHON_SCRIPT]
    done = subprocess.run(words, env=environ, input="", capture_output=True, text=True)
    assert done.stdout.split() == ["1", "True", "unreachable"], done.stderr


@pytest.mark.conda
def test_powershell(on_linux: WineUser) -> None:
    user, script = on_linux, on_linux.work / "drive.ps1"
    user.call("launch", "--test-host", *user.stand_in()).passed()
    script.write_text(POWERSHELL_SCRIPT)
    quiet = {"POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off", "TMPDIR": str(user.work)}
    environ = {**user.environ, **quiet, "DOTNET_ROOT": str(BUILD / "conda/powershell/lib/dotnet")}
    words = [BUILD / "conda/powershell/bin/pwsh", "-NoProfile", script, ROOT / "clients/powershell/Modproof.psm1"]
    done = subprocess.run(words, env=environ, input="", capture_output=True, text=True)
    assert done.stdout.split() == ["pong", "1", "-54326", "True", "True", "unreachable"], done.stderr
