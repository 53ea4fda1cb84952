"""The SPIR-V validator: that of the SPIRV-Tools beside a user's own compiler, or else the bundled one.

Both let through what takes only a device feature: looser block layouts, and `LocalSizeId`. The checks of a program
say when the target does not guarantee those.
"""

import ctypes
import functools
from ctypes import POINTER, byref, c_bool, c_char_p, c_int, c_size_t, c_void_p
from typing import Any

from shaderpipe.compilers.glslang import library as bundled


class _Binary(ctypes.Structure):
    _fields_ = (("code", c_char_p), ("words", c_size_t))


class _Report(ctypes.Structure):
    _fields_ = (("position", c_size_t * 3), ("message", c_char_p))


_SIGNATURES: dict[str, tuple[Any, ...]] = {
    "spvParseTargetEnv": (c_bool, c_char_p, POINTER(c_int)),
    "spvContextCreate": (c_void_p, c_int),
    "spvValidatorOptionsCreate": (c_void_p,),
    "spvValidatorOptionsSetScalarBlockLayout": (None, c_void_p, c_bool),
    "spvValidatorOptionsSetAllowLocalSizeId": (None, c_void_p, c_bool),
    "spvValidateWithOptions": (c_int, c_void_p, c_void_p, POINTER(_Binary), POINTER(POINTER(_Report))),
    "spvDiagnosticDestroy": (None, POINTER(_Report)),
}


def validate(spirv: bytes, target: str, path: str | None) -> str | None:
    """Why the module is invalid, or None. `path` is that of the user's SPIRV-Tools."""
    if path is None or (own := _load(path, target)) is None:
        return bundled.validate(spirv)
    library, context, options = own
    report = POINTER(_Report)()
    if not library.spvValidateWithOptions(context, options, _Binary(spirv, len(spirv) // 4), byref(report)):
        return None
    reason = report.contents.message.decode(errors="replace").strip() if report else ""
    library.spvDiagnosticDestroy(report)
    return reason or "the validator gave no reason"


@functools.cache
def _load(path: str, target: str) -> tuple[ctypes.CDLL, int, int] | None:
    """None if the library cannot be loaded, or is from before the target."""
    try:
        library = ctypes.CDLL(path)
        for name, (result, *arguments) in _SIGNATURES.items():
            function = getattr(library, name)
            function.restype, function.argtypes = result, arguments
    except (OSError, AttributeError):
        return None
    environment = c_int()
    if not library.spvParseTargetEnv(target.encode(), byref(environment)):
        return None
    options = library.spvValidatorOptionsCreate()
    library.spvValidatorOptionsSetScalarBlockLayout(options, True)
    library.spvValidatorOptionsSetAllowLocalSizeId(options, True)
    return library, library.spvContextCreate(environment), options
