"""A game for Python on Windows. The space bar turns its square from blue to red, and saves."""

import ctypes
import os
import sys
import time
import winreg
from pathlib import Path

import pyglet

STRING = "?$basic_string@DU?$char_traits@D@std@@V?$allocator@D@2@@std@@"
SAVE = Path(os.environ["APPDATA"], "Square", "presses.txt")

window = pyglet.window.Window(160, 120)
square = pyglet.shapes.Rectangle(0, 0, 80, 120, color=(0, 0, 255))
yaml = ctypes.CDLL(str(Path(sys.prefix, "Library", "bin", "yaml-cpp.dll")))
begun = time.perf_counter()


def keep_as_string(text: bytes) -> None:
    """Has that library, which Microsoft's compiler has built, fill a std::string of its own."""
    find = yaml[f"?empty_scalar@node_data@detail@YAML@@SAAEBV{STRING}XZ"]
    find.restype = ctypes.c_void_p
    yaml[f"?EncodeBase64@YAML@@YA?AV{STRING}PEBE_K@Z"](ctypes.c_void_p(find()), text, ctypes.c_size_t(len(text)))


def count_in_registry() -> int:
    """It comes to its key by way of Software, as games made with MFC do."""
    software = winreg.OpenKey(winreg.HKEY_CURRENT_USER, "software")
    with winreg.CreateKey(software, r"Square\Scores") as scores:
        count = int(winreg.QueryValue(scores, None) or 0) + 1
    winreg.SetValue(winreg.HKEY_CURRENT_USER, r"Software\Square\Scores", winreg.REG_SZ, str(count))
    return count


@window.event
def on_draw() -> None:
    window.clear()
    square.draw()


@window.event
def on_key_press(symbol: int, _modifiers: int) -> None:
    if symbol == pyglet.window.key.X:
        raise RuntimeError("the game's own slip")
    square.color = (255, 0, 0)
    keep_as_string(b"a text too long to lie in the string itself")
    SAVE.parent.mkdir(exist_ok=True)
    SAVE.write_text("1")
    print("press number", count_in_registry())
    print("pressed", pyglet.window.key.symbol_string(symbol))


keep_as_string(b"short")
pyglet.clock.schedule_interval(lambda _: print(f"after {time.perf_counter() - begun:.1f} s"), 5)
pyglet.app.run()
