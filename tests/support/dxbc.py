"""The byte code in `cases/dxbc`, in projects, and taken apart and put together again."""

import os
import runpy
import struct
from types import SimpleNamespace

from shaderpipe.compilers import table
from shaderpipe.compilers.adapter import CannotRun
from shaderpipe.config.settings import Compiler
from support.tools import CASES, REPOSITORY, missing

FOLDER = CASES / "dxbc"
SHIFTS = "register_shifts = { t = 16, s = 32, u = 48 }"
QUAD = '["quad_vs.cso", { file = "quad_ps.cso", register_shifts = { b = 8 } }]'
fuzzer = SimpleNamespace(**runpy.run_path(os.fspath(REPOSITORY / "tools/fuzz_dxbc.py")))


def need_vkd3d():
    """The library's path. To test another release, put its folder in LD_LIBRARY_PATH."""
    try:
        return table.find(Compiler("vkd3d"), "dxbc").library
    except CannotRun:
        return missing("libvkd3d-shader1")


def case(name):
    return (FOLDER / name).read_bytes()


def declare(project, stages, settings=SHIFTS, more="", files=None):
    """The program `a`, with each file of `cases/dxbc` that its stages name."""
    need_vkd3d()
    config = f'project.name = "game"\n[compile]\n{settings}\n[programs.a]\nstages = {stages}\n{more}'
    named = {path.name: path.read_bytes() for path in FOLDER.glob("*.cso") if f'"{path.name}"' in config}
    return project.write({**named, "shaderpipe.toml": config, **(files or {})})


def chunks_of(data):
    starts = struct.unpack_from(f"<{data[28]}I", data, 32)
    return {data[at : at + 4]: data[at + 8 :][: struct.unpack_from("<I", data, at + 4)[0]] for at in starts}


def container_of(chunks):
    starts, body = [], b""
    for tag, content in chunks.items():
        starts.append(32 + 4 * len(chunks) + len(body))
        body += tag + struct.pack("<I", len(content)) + content
    head = struct.pack(f"<4s16x3I{len(chunks)}I", b"DXBC", 1, 32 + 4 * len(chunks) + len(body), len(chunks), *starts)
    return fuzzer.sealed(head + body)
