"""Runs the bundled validator or linker once more, to hear why it refused. This file is also the program that does so.

They print their reasons, on Windows through a C runtime of their own that only the end of a process flushes.
"""

import ctypes
import marshal
import sys
from collections.abc import Sequence
from ctypes import POINTER, c_char_p, c_int, c_size_t, c_uint, c_void_p


class LinkRequest(ctypes.Structure):
    _fields_ = (
        ("modules", POINTER(c_char_p)),
        ("sizes", POINTER(c_uint)),
        ("count", c_int),
        ("result", c_void_p),
        ("result_words", c_size_t),
    )


def link_request(modules: Sequence[bytes]) -> LinkRequest:
    count = len(modules)
    return LinkRequest((c_char_p * count)(*modules), (c_uint * count)(*(len(each) // 4 for each in modules)), count)


def printed(library: str, linking: bool, modules: Sequence[bytes]) -> str:
    import subprocess

    given = marshal.dumps((library, linking, list(modules)))
    command = [sys.executable, "-I", "-S", __file__]
    done = subprocess.run(command, input=given, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    return done.stdout.decode(errors="replace").replace("\r\n", "\n").strip()


def _main() -> None:
    path, linking, modules = marshal.loads(sys.stdin.buffer.read())
    library = ctypes.CDLL(path)
    if linking:
        library.glslang_linkSPIRV(ctypes.byref(link_request(modules)))
    else:
        library.glslang_validateSPIRV(modules[0], len(modules[0]) // 4)


if __name__ == "__main__":
    _main()
