"""The f1_25 pack without a game: its plans, and real packets over loopback."""

import json
import socket
import struct
from pathlib import Path

import pytest
from support import STOCK, Json, Result, User, case, read, sample
from telemetry import PLAYER, expected, packet, sending, with_header

SESSION = {"kind": "session", "mode": "time_trial"}
BENCHMARK = {"kind": "benchmark", "track": "bahrain", "weather": "rain"}
CAR = packet("z0mt3c/2025-07-telemetry.bin")
WHEELS = ["rl", "rr", "fl", "fr"]
# Our name, and each project's.
CAR_FIELDS = {
    "speed": ("m_speed", "speed"),
    "throttle": ("m_throttle", "throttle"),
    "steer": ("m_steer", "steer"),
    "brake": ("m_brake", "brake"),
    "drs": ("m_drs", "drs"),
    "gearbox.gear_index": ("m_gear", "gear"),
    "engine.rpm": ("m_engineRPM", "engine-rpm"),
    "engine.temperature": ("m_engineTemperature", "engine-temperature"),
    "tyres[].brake_temperature": ("m_brakesTemperature", "brakes-temperature"),
    "tyres[].temperature": ("m_tyresSurfaceTemperature", "tyres-surface-temperature"),
    "tyres[].inner_temperature": ("m_tyresInnerTemperature", "tyres-inner-temperature"),
    "tyres[].pressure": ("m_tyresPressure", "tyres-pressure"),
}
LAP_FIELDS = {
    "last_lap_ms": ("m_lastLapTimeInMS", "last-lap-time-in-ms"),
    "lap_ms": ("m_currentLapTimeInMS", "current-lap-time-in-ms"),
    "lap_distance": ("m_lapDistance", "lap-distance"),
    "distance": ("m_totalDistance", "total-distance"),
    "position": ("m_carPosition", "car-position"),
    "lap": ("m_currentLapNum", "current-lap-num"),
    "pit_status": ("m_pitStatus", None),
    "pit_stops": ("m_numPitStops", "num-pit-stops"),
    "grid_position": ("m_gridPosition", "grid-position"),
    "result_status": ("m_resultStatus", None),
}
STATUS_FIELDS = {
    "fuel": ("m_fuelInTank", "fuel-in-tank"),
    "fuel_laps": ("m_fuelRemainingLaps", "fuel-remaining-laps"),
    "tyre_compound": ("m_actualTyreCompound", None),
    "tyre_age": ("m_tyresAgeLaps", "tyres-age-laps"),
    "ers.energy": ("m_ersStoreEnergy", "ers-store-energy"),
}


def values_of(cars: list[Json], fields: Json, project: int) -> dict[str, float]:
    values = {}
    for number, car in enumerate(cars):
        for ours, names in fields.items():
            if "[]" in ours:
                values |= {
                    f"car[{number}].{ours}".replace("[]", f"[{w}]"): v for w, v in zip(WHEELS, car[names[project]])
                }
            elif names[project]:
                values[f"car[{number}].{ours}"] = float(car[names[project]])
    return values


def suite(user: User, *tests: Json) -> Path:
    return user.addon(*tests, defaults=STOCK, manifest={"game": "f1_25"})


def attach(user: User, *tests: Json) -> Result:
    """With a pack that has little patience."""
    file = user.work / "pack/telemetry.json"
    if not file.exists():
        user.pack(game="f1_25")
        file.write_text(file.read_text().replace('"silence_s": 10', '"silence_s": 2'))
    return user.run(suite(user, *tests), "--attach", "--game", file.parent)


def check_decoding(user: User, packets: list[bytes], values: dict[str, float], event: str) -> None:
    steps = [{"wait": {"event": event}}, *(read(path, path) for path in values)]
    with sending(user, lambda _: packets):
        result = attach(user, case("decodes", *steps, env=SESSION)).passed()
    assert result.tests["decodes"]["values"] == pytest.approx(values, rel=1e-6, abs=1e-30)


def test_the_packets_of_a_spectator(user: User) -> None:
    values = {"session.ai_difficulty": 41.0}
    for name, key, fields in (
        ("07-telemetry", "m_carTelemetryData", CAR_FIELDS),
        ("03-lap", "m_lapData", LAP_FIELDS),
        ("08-status", "m_carStatusData", STATUS_FIELDS),
        ("01-motion", "m_carMotionData", {axis: [f"m_worldPosition{axis.upper()}"] for axis in "xyz"}),
    ):
        values |= values_of(expected(f"z0mt3c/2025-{name}")[key], fields, 0)
    names = ["01-motion", "02-session", "03-lap", "04-event-COLL", "07-telemetry", "08-status", "09-damage"]
    check_decoding(user, [packet(f"z0mt3c/2025-{name}.bin") for name in names], values, "car.collision")


def test_the_packets_of_a_player(user: User) -> None:
    kinds = {"session": 1, "lap": 2, "event-fastest-lap": 3, "participants": 4, "telemetry": 6, "status": 7}
    packets = [
        with_header(kind, packet(f"pits-n-giggles/2025-{name}.payload.bin"), 3) for name, kind in kinds.items()
    ]
    theirs = {name: expected(f"pits-n-giggles/2025-{name}.payload") for name in kinds}
    values = values_of(theirs["telemetry"]["car-telemetry-data"], CAR_FIELDS, 1)
    values |= values_of(theirs["lap"]["lap-data"], LAP_FIELDS, 1)
    values |= values_of(status := theirs["status"]["car-status-data"], STATUS_FIELDS, 1)
    values |= values_of(
        theirs["participants"]["participants"], {"driver_id": ["driver-id"], "number": ["race-number"]}, 0
    )
    values |= {
        "car[player].speed": values["car[3].speed"],
        "session.cars": theirs["participants"]["num-active-cars"],
    }
    values["car[player].brake_ecu.brake_bias"] = status[3]["front-brake-bias"] / 100
    for ours, name in (
        ("laps", "total-laps"),
        ("track_length", "track-length"),
        ("time_left", "session-time-left"),
    ):
        values[f"session.{ours}"] = theirs["session"][name]
    check_decoding(user, packets, values, "race.fastest_lap")


def test_a_replay_feeds_a_sample(user: User) -> None:
    def gaining_speed(number: int) -> list[bytes]:
        car = bytearray(CAR)
        car[PLAYER], car[29:31] = 0, struct.pack("<H", number)
        return [bytes(car), packet("z0mt3c/2025-02-session.bin")]

    steps = [{"wait": {"event": "session.start"}}, sample("car[player].speed", 1, every_ms=250)]
    with sending(user, gaining_speed):
        result = attach(
            user,
            case(
                "rises",
                *steps,
                env=SESSION,
                checks=[{"series": "s", "rises_by": 1}, {"event": "session.start", "count": 1}],
            ),
            case("falls", *steps, env=SESSION, checks=[{"series": "s", "falls_by": 1}]),
            case("waits", {"wait": {"value": "car[0].tyres[fl].temperature", "is": 73}}, env=BENCHMARK),
            case("in_vain", {"wait": {"event": "race.start"}, "timeout_s": 0.5}, env=SESSION),
            case("no_car", read("car[22].speed", "x"), env=SESSION),
        )
    assert result.statuses == {
        "rises": "pass",
        "falls": "fail",
        "waits": "pass",
        "in_vain": "fail",
        "no_car": "error",
    }
    assert "no car[22]: use 0 to 21 or player" in result.text
    recording = (result.folder / "batches/1/telemetry.pcap").read_bytes()
    assert recording.startswith(b"\xd4\xc3\xb2\xa1") and packet("z0mt3c/2025-02-session.bin") in recording


@pytest.mark.parametrize(
    "packets, cause, setting",
    [
        ([CAR[:700]], "packet (car) has 700 bytes, not 1352", "UDP Format to 2025"),
        ([CAR[:3]], "too short, with 3 bytes", "UDP Format to 2025"),
        ([packet("z0mt3c/2024-08-telemetry.bin")], "format 2024, not 2025", "UDP Format to 2025"),
        ([packet("pits-n-giggles/2026-telemetry.bin")], "format 2026, not 2025", "UDP Format to 2025"),
        ([], "no telemetry came to UDP port", "UDP Telemetry to On"),
    ],
    ids=["cut", "short", "2024", "2026", "silence"],
)
def test_what_cannot_be_read_names_the_setting(user: User, packets: list[bytes], cause: str, setting: str) -> None:
    tests = [case("reads", read("car[0].speed", "x"), env=SESSION), case("idle", env=SESSION)]
    with sending(user, lambda _: packets):
        result = attach(user, *tests, case("counts", env=SESSION, checks=[{"event": "car.collision", "max": 0}]))
    for test in result.tests.values():
        assert (
            test["status"] == "error" and test["reason"].count(cause) == 1 and setting in test["reason"]
        ), result.text


def test_telemetry_that_stops_is_no_pass(user: User) -> None:
    steps = [read("car[0].speed", "first"), sample("car[0].speed", 6)]
    recording = user.work / "out1/batches/1/telemetry.pcap"
    with sending(user, lambda _: [] if recording.exists() and recording.stat().st_size > 10 * len(CAR) else [CAR]):
        result = attach(
            user, case("stale", *steps, env=SESSION, checks=[{"series": "s", "always_between": [0, 400]}])
        )
    assert result.code == 2 and "the telemetry has stopped" in result.text


def test_a_port_that_is_taken(user: User) -> None:
    with socket.socket(type=socket.SOCK_DGRAM) as other:
        other.bind(("127.0.0.1", 0))
        user.environ["MODPROOF_TELEMETRY_PORT"] = str(other.getsockname()[1])
        assert "close the program that has it" in attach(user, case("idle", env=SESSION)).text


def test_what_needs_a_host_names_its_row(user: User) -> None:
    needs = {
        "car[].chassis.mass": case("", read("car[0].chassis.mass", "m"), env=BENCHMARK),
        "car.reset": case("", env=BENCHMARK, checks=[{"event": "car.reset"}]),
        "car.write": case("", {"set": {"car[0].speed": 1}}, env=BENCHMARK),
        "input.pad": case("", {"pad": {"press": "mfd_fuel", "then": "right"}}, env=BENCHMARK),
        "loader.log": case("", env=BENCHMARK, checks=[{"log": "x", "max": 0}]),
        "ui.screen": case("", {"wait": {"screen": "garage"}}, env=BENCHMARK),
        "player.autopilot": case("", {"ai_drives_player": True}, env=BENCHMARK),
        "box.select": case("", env={**BENCHMARK, "box": "classic"}),
        "menu.home": case(""),
        "session.start": case("", env=SESSION),
        "agent.test": case("", env=BENCHMARK, fn="f"),
    }
    runs = case("runs", read("car[0].speed", "v"), env=BENCHMARK, checks=[{"value": "v", "greater_than": 0}])
    plan = user.json("plan", suite(user, runs, *({**test, "id": row} for row, test in needs.items())))
    reasons = {test["id"]: test["unavailable"] for batch in plan["batches"] for test in batch["tests"]}
    assert reasons.pop("runs") is None and reasons.keys() == needs.keys()
    assert all(reason.startswith("unavailable: ") and f"needs {row} (" in reason for row, reason in reasons.items())
    assert (
        "--attach is for a game that sends telemetry" in user.call("plan", user.addon(case("a")), "--attach").text
    )


def test_events_are_told_apart_by_their_details(user: User) -> None:
    details = [b"SCAR" + bytes([kind, phase]) for kind in (3, 1, 2) for phase in range(4 if kind < 3 else 3)]
    details += [b"PENA" + bytes([kind]) for kind in (5, 5, 4, 3, 10, 16)] + [
        b"STLG" + bytes([lit]) for lit in range(1, 6)
    ]
    details += [b"RTMT\1\2", b"RTMT\1\3", b"CHQF"]
    counts = {"race.safety_car": 2, "race.safety_car.full": 1, "race.safety_car.virtual": 1, "race.resume": 2}
    counts |= {"car.warning": 2, "car.penalty": 1, "car.lap_invalidated": 1, "race.lights": 1, "car.retired": 1}
    recording = user.work / "out1/batches/1/telemetry.pcap"
    waiting = [[with_header(3, detail.ljust(16, b"\0")) for detail in details]]

    def packets(_: int) -> list[bytes]:
        is_heard = recording.exists() and recording.stat().st_size > 5 * len(CAR)
        return waiting.pop() if is_heard and waiting else [CAR]

    checks = [{"event": name, "count": count} for name, count in counts.items()]
    with sending(user, packets):
        attach(user, case("counts", {"wait": {"event": "race.end"}}, env=SESSION, checks=checks)).passed()


def test_a_manifest_in_the_form_of_swofty(user: User) -> None:
    (addon := user.work / "addons/grip").mkdir(parents=True)
    (addon / "swofty.json").write_text(json.dumps({"id": "grip", "kind": ["files"], "compat": {"game": "f1_25"}}))
    for name, addons in (("laps", ["grip"]), ("core", ["somebody.else"])):
        tests = [case("races", env=BENCHMARK, addons=addons)]
        (user.work / f"{name}.test.json").write_text(json.dumps({"schema": 1, "suite": name, "tests": tests}))
    suites = [
        {"file": "core.test.json", "session": True},
        {"file": "laps.test.json", "addons_from": "addons/grip", "udp": True},
        {"file": "laps.test.json", "addons_from": "addons/grip", "after": "careers"},
        {"file": "gone.test.json"},
    ]
    (user.work / "manifest.json").write_text(json.dumps({"profile": "p", "fixtures": "/nowhere", "suites": suites}))
    summary = json.loads(user.call("overnight", "manifest.json", "--dry", "--json").out)
    assert [entry["result"] for entry in summary["suites"]] == ["SKIP", "PLANNED", "SKIP", "ERROR"]


def test_a_description_that_reads_past_its_packet(user: User) -> None:
    file = user.pack(game="f1_25") / "telemetry.json"
    file.write_text(file.read_text().replace('"count": 22', '"count": 24'))
    assert "this packet has 1352 bytes, and 1411 would be read" in user.call("doctor", "--game", file.parent).text
