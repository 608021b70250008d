#!/usr/bin/env python3
"""Writes the models, the icon and the navmesh of walled-yard and brick-kart, which are made of coloured boxes."""

import itertools
import struct
import zlib
from pathlib import Path

Point = tuple[float, float, float]
Colour = tuple[int, int, int]
Box = tuple[Point, Point, Colour]

HERE = Path(__file__).parent
SAND, STONE, BRICK, TYRE = (214, 190, 140), (120, 125, 135), (178, 70, 48), (30, 30, 30)
TILE, TILES = 8, 8
HALF = TILE * TILES // 2


def faces(box: Box) -> list[bytes]:
    """Four vertices for each side, clockwise from outside, with a normal in 10 bits an axis."""
    *ends, colour = box
    vertices = []
    for axis, side in itertools.product(range(3), range(2)):
        normal = (511 if side else 512) << 10 * axis
        for u, v in [(0, 0), (1, 0), (1, 1), (0, 1)][:: 1 if side else -1]:
            choice = {axis: side, (axis + 1) % 3: u, (axis + 2) % 3: v}
            vertices.append(struct.pack("<3fI4B", *(ends[choice[i]][i] for i in range(3)), normal, 255, *colour))
    return vertices


def model(boxes: list[Box]) -> bytes:
    """In the game's SPM format: version 1, not animated, with normals, colours and no texture."""
    vertices = [vertex for box in boxes for vertex in faces(box)]
    indices = [first + corner for first in range(0, len(vertices), 4) for corner in (0, 1, 2, 0, 2, 3)]
    bounds = [pick(box[end][axis] for box in boxes) for end, pick in enumerate((min, max)) for axis in range(3)]
    head = b"SP\x0a\x03" + struct.pack("<6fH2B2H2IH", *bounds, 1, 0, 0, 1, 1, len(vertices), len(indices), 0)
    index_type = "H" if len(vertices) > 255 else "B"
    return head + b"".join(vertices) + struct.pack(f"<{len(indices)}{index_type}", *indices)


def icon(colour: Colour, size: int = 64) -> bytes:
    def chunk(content: bytes) -> bytes:
        return struct.pack(">I", len(content) - 4) + content + struct.pack(">I", zlib.crc32(content))

    header = b"IHDR" + struct.pack(">2I5B", size, size, 8, 2, 0, 0, 0)
    pixels = b"IDAT" + zlib.compress((b"\0" + bytes(colour) * size) * size)
    return b"\x89PNG\r\n\x1a\n" + chunk(header) + chunk(pixels) + chunk(b"IEND")


def navmesh() -> str:
    """The floor as square tiles, but for a strip along the walls."""
    count = TILES - 1
    steps = [TILE * i - TILE * count // 2 for i in range(count + 1)]
    lines = ['<?xml version="1.0"?>', "<navmesh>", "  <vertices>"]
    lines += [f'    <vertex x="{x}" y="0" z="{z}"/>' for z in steps for x in steps]
    lines += ["  </vertices>", "  <faces>"]
    for row, column in itertools.product(range(count), repeat=2):
        first = row * (count + 1) + column
        around = [(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)]
        adjacent = " ".join(str(r * count + c) for r, c in around if 0 <= r < count and 0 <= c < count)
        corners = f"{first} {first + 1} {first + count + 2} {first + count + 1}"
        lines.append(f'    <face indices="{corners}" adjacents="{adjacent}"/>')
    return "\n".join([*lines, "  </faces>", "</navmesh>", ""])


def yard() -> list[Box]:
    boxes: list[Box] = [((-HALF, -1, -HALF), (HALF, 0, HALF), SAND)]
    for near in (-HALF - 2, HALF):
        boxes.append(((near, -1, -HALF - 2), (near + 2, 4, HALF + 2), STONE))
        boxes.append(((-HALF, -1, near), (HALF, 4, near + 2), STONE))
    return boxes


def kart() -> list[Box]:
    boxes: list[Box] = [((-0.35, 0.1, -0.7), (0.35, 0.6, 0.7), BRICK)]
    for x, z in itertools.product((-0.47, 0.35), (-0.6, 0.3)):
        boxes.append(((x, 0, z), (x + 0.12, 0.3, z + 0.3), TYRE))
    return boxes


if __name__ == "__main__":
    (HERE / "walled-yard/yard.spm").write_bytes(model(yard()))
    (HERE / "walled-yard/yard.png").write_bytes(icon(SAND))
    (HERE / "walled-yard/navmesh.xml").write_text(navmesh())
    (HERE / "brick-kart/brick.spm").write_bytes(model(kart()))
    (HERE / "brick-kart/brick.png").write_bytes(icon(BRICK))
