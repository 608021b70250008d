"""The JSON Schemas say what the parsers do."""

import copy
import json
import re
from collections.abc import Iterator
from pathlib import Path

import pytest
from jsonschema import Draft7Validator
from support import EXAMPLES, KARTS, RACE, ROOT, Json, User, case

# What no example has.
RARE_STEPS = [
    {"fn": "f"},
    {"wait": {"still": "a"}},
    {"restart": {"addons": []}},
    *(
        {"wait": wait}
        for wait in ({"log": "x"}, {"frames": 1}, {"ms": 1}, {"value": "a", "is": 1}, {"screen": "main"})
    ),
    *({"pad": {"axis": "left_x", "value": 1}}, {"key": {"press": "a"}}, {"capture": "a"}, {"command": "ping"}),
    {"mouse": {"to": [1, 2], "press": "left"}},
    {"assert": [{"perf": {f"{part}_ms": {"max": 1} for part in ("p50", "p95", "p99", "max")}}]},
    {"assert": [{"frame": "a", "matches": "a.png"}, {"log": "x"}]},
]
RARE_KEYS = {
    "launch": {"launcher": {"program": "store"}},
    "turns": {"threads": ["a"]},
    "pad": {"up": {"axis": "left_y"}},
}
SHIPPED = {"rows": "supertuxkart", "telemetry": "f1_25"}
RARE_ROWS = {"rows": {"a": {"absent": "why"}, "b": {"all": ["a"]}, "c": {"offset": 8, "builds": ["1"]}}}
FIELD = {"at": 0, "type": "u8"}
IN_A_PACKET = {"packet": "car", "at": 0}
# Keys to replace in the shipped file. What one key says of another, such as a packet's name, is beyond a schema.
RIGHT = {
    "rows": [
        {"$schema": "rows.schema.json"},
        {"builds": [], "rows": {"a": {"offset": 8, "builds": ["1"]}}},
        *({"rows": {"a": {"offset": offset}}} for offset in (-8, 2**31, "0xFf", "0x-8", "0x7" + "f" * 15)),
        {"rows": {"a": {"bytes": " 48  8B ??", "shift": "0x2", "follow": False, "builds": []}}},
        {"rows": {"a": {"all": []}}},
    ],
    "telemetry": [
        {"$schema": "telemetry.schema.json"},
        {"port": 65535, "silence_s": 0.1, "packets": {}, "indices": {}, "values": {}, "events": {}},
        {"values": {}, "indices": {"a": {"names": [], "count": 2}}},
        {"values": {"é-1.b_2": IN_A_PACKET | FIELD | {"strides": [], "divided_by": 0.5}}},
    ],
}
WRONG = {
    "rows": [
        {"builds": "1.4"},
        {"rows": []},
        *({"builds": [], "rows": {"a": {"offset": 8} | own}} for own in ({}, {"builds": []})),
        *({"rows": {"a": {"offset": offset}}} for offset in ("8", "0x", "0xg", "0x8" + "0" * 15, 1.5, 2**31 + 1)),
        *({"rows": {"a": {"bytes": text}}} for text in ("", " ", "?? 48", "488b", "48 8", "48 ?b", 48)),
        *({"rows": {"a": row}} for row in ({}, {"symbol": ""}, {"all": "b"}, {"absent": True}, "symbol")),
        *(
            {"rows": {"a": {"symbol": "a"} | more}}
            for more in ({"absent": "why"}, {"follow": True}, {"builds": [1]})
        ),
        {"rows": {"a": {"bytes": "48", "follow": 1}}},
    ],
    "telemetry": [
        *({"port": port} for port in (-1, 65536, 1.5, "1")),
        *({"silence_s": seconds} for seconds in (0, 3601)),
        {"when_silent": ""},
        {"format": FIELD},
        *({"id": field} for field in ({"at": 0}, FIELD | {"type": "u64"}, FIELD | {"is": 1})),
        {"packets": {"a": {"id": 1}}, "values": {}, "events": {}},
        *({"values": {}, "indices": {"a": one}} for one in ({}, {"names": []}, {"names": ["b"], "count": 1})),
        *({"values": {path: IN_A_PACKET | FIELD}} for path in ("", "a b", "a.", "car[0]", "car[][]")),
        *({"values": {"a": IN_A_PACKET | FIELD | more}} for more in ({"divided_by": 0}, {"strides": 1})),
        *({"events": {"a": IN_A_PACKET | more}} for more in ({}, {"text": ""}, {"text": "A", "new_bytes": 1})),
    ],
}


def load(file: Path) -> Json:
    return json.loads(re.sub(r"^\s*//.*", "", file.read_text(), flags=re.M))


def closed_objects(value: Json, schema: Json, root: Json) -> Iterator[tuple[Json, Json]]:
    """Each object of a valid document that allows no other keys, with its part of the schema."""
    if "$ref" in schema:
        schema = root["definitions"][schema["$ref"].rpartition("/")[2]]
    if "anyOf" in schema:
        fits = (
            one
            for one in schema["anyOf"]
            if Draft7Validator({**one, "definitions": root["definitions"]}).is_valid(value)
        )
        yield from closed_objects(value, next(fits), root)
    elif isinstance(value, list):
        for item in value:
            yield from closed_objects(item, schema.get("items", {}), root)
    elif isinstance(value, dict):
        if schema.get("additionalProperties") is False:
            yield value, schema
        for key, member in value.items():
            yield from closed_objects(
                member, schema.get("properties", {}).get(key, schema.get("additionalProperties") or {}), root
            )


def closed_parts(schema: Json) -> Iterator[Json]:
    if isinstance(schema, dict) and schema.get("additionalProperties") is False:
        yield schema
    for part in schema.values() if isinstance(schema, dict) else schema if isinstance(schema, list) else []:
        yield from closed_parts(part)


class Comparison:
    """The parser names the keys that it knows when it meets one that it does not."""

    def __init__(self, user: User, schema: Json) -> None:
        Draft7Validator.check_schema(schema)
        self.user, self.schema = user, schema
        self.parsers_keys: dict[int, set[str]] = {id(part): set() for part in closed_parts(schema)}

    def add(self, document: Json, file: Path, *words: object) -> None:
        Draft7Validator(self.schema).validate(document)
        objects = list(closed_objects(document := copy.deepcopy(document), self.schema, self.schema))
        for number, (value, _) in enumerate(objects):
            value[f"zz{number}"] = 0
        file.write_text(json.dumps(document, indent=1))
        for number, keys in re.findall(r'unknown key "zz(\d+)".*\(one of: (.*)\)', self.user.call(*words).err):
            self.parsers_keys[id(objects[int(number)][1])] |= set(keys.split(", "))

    def check(self) -> None:
        for part in closed_parts(self.schema):
            assert self.parsers_keys[id(part)] == set(part["properties"])


def test_the_schema_of_a_suite(user: User) -> None:
    comparison = Comparison(user, json.loads(user.call("schema", "suite").passed().out))
    rare = case("rare", *RARE_STEPS, addons=[{"path": ".."}])
    file = user.addon(rare, defaults={"timeout_s": 1}) / "tests/a.test.json"
    for suite in [
        load(file),
        *map(load, EXAMPLES.glob("*-karts/tests/*.test.json")),
        load(EXAMPLES / "tyre-heat/tests/thermal.test.json"),
    ]:
        comparison.add(suite, file, "plan", file)
    comparison.check()


def test_the_schema_of_a_pack(user: User) -> None:
    comparison = Comparison(user, json.loads(user.call("schema", "pack").passed().out))
    for game in (ROOT / "games").glob("*/"):
        if game.is_dir():
            pack = user.pack(game=game.name, name=game.name)
            description = load(game / "game.json")
            for variant in (description, description | RARE_KEYS):
                comparison.add(variant, pack / "game.json", "schema", "suite", "--game", pack)
    comparison.check()


@pytest.mark.parametrize("kind", SHIPPED)
def test_the_schemas_of_rows_and_telemetry(user: User, kind: str) -> None:
    comparison = Comparison(user, json.loads(user.call("schema", kind).passed().out))
    pack = user.pack(game=SHIPPED[kind])
    files = [*ROOT.glob(f"games/*/{kind}.json"), *ROOT.glob(f"tests/programs/*/{kind}.json")]
    for document in [*map(load, files), *([RARE_ROWS] if kind == "rows" else [])]:
        comparison.add(document, pack / f"{kind}.json", "schema", "suite", "--game", pack)
    comparison.check()


@pytest.mark.parametrize("kind", SHIPPED)
def test_those_schemas_and_their_parsers_agree_on_values(user: User, kind: str) -> None:
    validator = Draft7Validator(json.loads(user.call("schema", kind).passed().out))
    file = user.pack(game=SHIPPED[kind]) / f"{kind}.json"
    shipped = load(file)
    for changes, is_right in ((RIGHT[kind], True), (WRONG[kind], False)):
        for change in changes:
            file.write_text(json.dumps(shipped | change))
            # Without its rows, the pack's game.json is refused, which says nothing of this file.
            errors = user.call("schema", "suite", "--game", file.parent).err
            assert (f"{kind}.json:" not in errors) == is_right, (change, errors)
            assert validator.is_valid(shipped | change) == is_right, change


def test_a_games_schema_and_its_parser_agree_on_values(user: User) -> None:
    for file in EXAMPLES.glob("*/tests/*.test.json"):
        manifest = file.parents[1] / "modproof.json"
        game = load(manifest)["game"] if manifest.exists() else "luanti"
        game = "openttd" if (file.parents[1] / "info.nut").exists() else game
        Draft7Validator(json.loads(user.call("schema", "suite", "--game", game).passed().out)).validate(load(file))

    validator = Draft7Validator(json.loads(user.call("schema", "suite", *KARTS).out))
    tests = [
        case("a", env={**RACE, key: value}) for key in ("laps", "camera", "lpas") for value in (0, 1, 101, "top")
    ]
    for value in (-1, 0, 1.5, 1001, "1", True, [], None):
        steps = [{"wait": {"frames": value}}, {"pad": {"press": "a", "retry": value}}, {"ai_drives_player": value}]
        tests += [
            *(case("a", step) for step in steps),
            case("a", timeout_s=value),
            case("a", tags=value),
            case("a", skip=value),
        ]
        tests += [case("a", checks=[check]) for check in ({"no_crash": value}, {"value": "a", "less_than": value})]
    for test in tests:
        file = user.addon(test) / "tests/a.test.json"
        assert validator.is_valid(load(file)) == (user.call("plan", file).code == 0), test
