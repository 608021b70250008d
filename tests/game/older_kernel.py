"""older_kernel.py FEATURE COMMAND... runs the command as on a system that lacks one of the features below."""

import ctypes
import errno
import os
import struct
import sys

# The number of the first system call that each needs, on x86-64, and how such a system refuses it.
REFUSALS = {"landlock": (444, errno.ENOSYS), "namespaces": (272, errno.EPERM), "personality": (135, errno.EPERM)}
LOAD_NUMBER, JUMP_IF_EQUAL, ANSWER = 0x20, 0x15, 0x06
FAIL_WITH, ALLOW = 0x00050000, 0x7FFF0000
SET_SECCOMP, SET_NO_NEW_PRIVILEGES, BY_FILTER = 22, 38, 2


def refuse(call: int, error: int) -> None:
    steps = [(LOAD_NUMBER, 0, 0, 0), (JUMP_IF_EQUAL, 1, 0, call), (ANSWER, 0, 0, ALLOW)]
    steps.append((ANSWER, 0, 0, FAIL_WITH | error))
    program = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
    header = struct.pack("HP", len(steps), ctypes.addressof(program))
    prctl = ctypes.CDLL(None).prctl
    if prctl(SET_NO_NEW_PRIVILEGES, 1, 0, 0, 0) != 0 or prctl(SET_SECCOMP, BY_FILTER, header, 0, 0) != 0:
        sys.exit("this kernel has no seccomp filters")


if __name__ == "__main__":
    refuse(*REFUSALS[sys.argv[1]])
    os.execvp(sys.argv[2], sys.argv[2:])
