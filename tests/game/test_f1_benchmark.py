"""The f1_25 pack on a stand-in for the game's benchmark mode, under both runners."""

import shutil
import subprocess
from pathlib import Path

from support import STOCK, case, sample
from telemetry import F1, packet, sending, with_header
from wine import BUILT, SILENT, WineUser, files_of

RACE = {"kind": "benchmark", "track": "bahrain", "laps": 3, "cars": 10, "weather": "rain"}
SETTINGS = (
    '\ufeff<?xml version="1.0"?>\r\n<hardware_settings_config>\r\n\t<motion>\r\n\t\t<dbox enabled="false" />\r\n'
    '\t\t<!-- <udp enabled="old" /> -->\r\n'
    '\t\t<udp enabled="false" broadcast="true" ip="10.0.0.9" port="1" sendRate="60" format="2026" />\r\n'
    "\t</motion>\r\n</hardware_settings_config>"
).encode()


def install(user: WineUser, *packets: bytes) -> tuple[list[object], Path]:
    """Returns the flags, and the game's folder of Documents."""
    shutil.copy(BUILT / "benchmark.exe", user.game.with_name("F1_25.exe"))
    (user.game.parent / "benchmark").mkdir()
    for number, content in enumerate(packets):
        (user.game.parent / "packets").mkdir(exist_ok=True)
        (user.game.parent / f"packets/{number}").write_bytes(content)
    own = user.home / "My Games/F1 25"
    for name, content in (
        ("hardwaresettings/hardware_settings_config.xml", SETTINGS),
        ("benchmark/old.csv", b"1,999"),
    ):
        (own / name).parent.mkdir(parents=True)
        (own / name).write_bytes(content)
    return [*F1, "--game-dir", user.game.parent], own


def test_a_benchmark_gives_values_events_and_frame_times(either: WineUser) -> None:
    flags, own = install(either, packet("z0mt3c/2025-07-telemetry.bin"), with_header(3, b"LGOT".ljust(16, b"\0")))
    before = files_of(own, either.game.parent)
    steps = [{"wait": {"event": "race.start"}}, sample("car[0].tyres[fl].temperature", 0.5)]
    checks = [
        {"series": "s", "always_between": [73, 73]},
        {"perf": {"p50_ms": {"min": 25, "max": 25}, "max_ms": {"max": 50}}},
    ]
    tests = case("races", *steps, env=RACE, checks=checks), case(
        "slow", env={**RACE, "driver": '"/><&'}, checks=[{"perf": {"p99_ms": {"max": 40}}}]
    )
    with sending(either, lambda _: []):
        result = either.run(
            either.addon(*tests, case("quits", env={**RACE, "track": "nowhere"}), defaults=STOCK), *flags
        )
    assert result.statuses == {"races": "pass", "slow": "fail", "quits": "fail"}, result.text
    assert (
        "perf p99_ms: expected at most 40, got 49.5" in result.text and "the game quit with code 3" in result.text
    )
    assert 'name="bahrain" laps="3" weather="wet" num_cars="10"' in result.log("races")
    assert 'sendRate="60" format="2025"' in result.log("races") and '<dbox enabled="false"' in result.log("races")
    assert 'driver="&#34;/&#62;&#60;&#38;"' in result.log("slow")
    assert files_of(own, either.game.parent) == before


def test_silence_and_another_format_leave_the_settings_as_they_were(either: WineUser) -> None:
    flags, own = install(either)
    addon = either.addon(case("races", {"wait": {"event": "race.start"}}, env=RACE), defaults=STOCK)
    before = files_of(own)
    with sending(either, lambda _: []):
        result = either.run(addon, *flags)
        assert result.code == 2 and "UDP Telemetry to On" in result.text and "--attach" in result.text, result.text
        (either.game.parent / "packets").mkdir()
        (either.game.parent / "packets/0").write_bytes(packet("pits-n-giggles/2026-telemetry.bin"))
        assert "set UDP Format to 2025" in either.run(addon, *flags).text
    assert files_of(own) == before


def test_saves_that_only_steam_may_write(on_windows: WineUser) -> None:
    user, (flags, _) = on_windows, install(on_windows)
    (saves := user.root / "steam/userdata/77/3059520/remote").mkdir(parents=True)
    (saves / "career").write_text("precious")
    steam = r"HKCU\Software\Valve\Steam"
    for words in (
        [steam, "/v", "SteamPath", "/d", f"Z:{user.root}/steam"],
        [steam + r"\ActiveProcess", "/v", "ActiveUser", "/t", "REG_DWORD", "/d", "77"],
    ):
        subprocess.run(["wine", "reg", "add", *words, "/f"], env=user.environ, check=True, **SILENT)
    addon = user.addon(case("races", env=RACE), defaults=STOCK)
    with sending(user, lambda _: []):
        assert "cannot be put back behind Steam" in user.run(addon, *flags).text
        user.environ["MODPROOF_SPARE_STEAM_ACCOUNT"] = "77"
        user.run(addon, *flags).passed()

    assert len(user.json("saves", "backup", *flags)["paths"]) == 2
    (saves / "career").write_text("later")
    assert "is left as it is" in user.call("saves", "restore", *flags).text
    assert (saves / "career").read_text() == "later"
