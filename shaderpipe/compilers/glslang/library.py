"""The bundled glslang and SPIRV-Tools, through the C interface of slangpy's `slang-glslang` library."""

from __future__ import annotations

import ctypes
import functools
import re
from collections.abc import Iterable, Sequence
from ctypes import c_char_p, c_int, c_size_t, c_uint, c_void_p

from shaderpipe.compilers.bundled import library_path
from shaderpipe.compilers.glslang import limits, reasons
from shaderpipe.spirv.stage import SPIRV_VERSION, Stage


class ToolError(Exception):
    """The optimiser or the linker refused a module."""


_Sink = ctypes.CFUNCTYPE(None, c_void_p, c_size_t, c_size_t)


class _Request(ctypes.Structure):
    _fields_ = (
        ("size", c_size_t),
        ("path", c_char_p),
        ("begin", c_void_p),
        ("end", c_void_p),
        ("log", _Sink),
        ("log_data", c_size_t),
        ("output", _Sink),
        ("output_data", c_size_t),
        ("stage", c_int),
        ("action", c_uint),
        ("optimization", c_uint),
        ("debug", c_uint),
        ("target_name", c_char_p),
        ("major", c_int),
        ("minor", c_int),
        ("patch", c_int),
        ("entry", c_char_p),
    )


_COMPILE, _OPTIMIZE = 0, 2
_ALL_PASSES = 2
SLANG_STAGES = {
    Stage.VERTEX: 1,
    Stage.TESS_CONTROL: 2,
    Stage.TESS_EVALUATION: 3,
    Stage.GEOMETRY: 4,
    Stage.FRAGMENT: 5,
    Stage.COMPUTE: 6,
    Stage.RAY_GENERATION: 7,
    Stage.INTERSECTION: 8,
    Stage.ANY_HIT: 9,
    Stage.CLOSEST_HIT: 10,
    Stage.MISS: 11,
    Stage.CALLABLE: 12,
    Stage.MESH: 13,
    Stage.TASK: 14,
}

_received = (bytearray(), bytearray())
_sink = _Sink(lambda data, size, channel: _received[channel].extend(ctypes.string_at(data, size)))


@functools.cache
def _library() -> ctypes.CDLL:
    library = ctypes.CDLL(library_path("glslang"))
    library.glslang_validateSPIRV.restype = ctypes.c_bool
    return library


@functools.cache
def _limits_address() -> int:
    return limits.table_address(_library())


def load() -> None:
    """Ahead of the first compile, which then goes straight into the library."""
    _limits_address()


def _call(data: bytes, target: str, **fields: object) -> tuple[bytes | None, str]:
    begin = ctypes.cast(c_char_p(data), c_void_p).value or 0
    request = _Request(size=ctypes.sizeof(_Request), begin=begin, end=begin + len(data), **fields)
    request.major, request.minor = SPIRV_VERSION[target]
    request.log, request.log_data, request.output, request.output_data = _sink, 0, _sink, 1
    log, output = _received
    log.clear()
    output.clear()
    failed = _library().glslang_compile_1_2(ctypes.byref(request))
    return None if failed else bytes(output), log.decode(errors="replace")


def compile_text(
    text: bytes,
    name: str,
    stage: Stage,
    target: str,
    entry: str = "main",
    debug: bool = False,
    raised: Iterable[tuple[str, int]] = (),
) -> tuple[bytes | None, str]:
    """The module, or None, and the log. The text has no includes left; the log has warnings only after a failure."""
    limits.install(_limits_address(), raised)
    return _call(
        text, target, action=_COMPILE, path=name.encode(), stage=SLANG_STAGES[stage], entry=entry.encode(), debug=debug
    )


def validate(spirv: bytes) -> str | None:
    """Why the module is invalid for Vulkan 1.4 with scalar block layout, or None."""
    if _library().glslang_validateSPIRV(spirv, len(spirv) // 4):
        return None
    said = reasons.printed(library_path("glslang"), False, [spirv])
    return re.sub(r"^error: line \d+: ", "", said) or "the validator gave no reason"


def optimize(spirv: bytes, target: str) -> bytes:
    """The library has no passes for size: its lighter list saves under a thousandth on real shaders."""
    result, log = _call(spirv, target, action=_OPTIMIZE, optimization=_ALL_PASSES)
    if result is None:
        raise ToolError(log.strip() or "the optimiser gave no reason")
    return result


def link(modules: Sequence[bytes]) -> bytes:
    request = reasons.link_request(modules)
    if not _library().glslang_linkSPIRV(ctypes.byref(request)):
        said = reasons.printed(library_path("glslang"), True, modules)
        # Each message is followed by a line for its source and one for its position.
        lines = re.findall(r"^SPIRV-TOOLS: (?!\(null\)|input$|\d+:\d+$)(.+)$", said, re.MULTILINE)
        raise ToolError(" ".join(lines) or "the linker gave no reason")
    # The library has no call that frees this. It goes when the worker does.
    return ctypes.string_at(request.result, request.result_words * 4)
