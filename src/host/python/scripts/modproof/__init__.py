"""What a mod or a test gets from `import modproof` in the game. docs/python.md describes it."""

from .context import Context
from .host import Absent, Failed, Invalid
from .mods import Mod, mod
from .tasks import next_frame
from .test_files import test

__all__ = ["Absent", "Context", "Failed", "Invalid", "Mod", "mod", "next_frame", "test"]
