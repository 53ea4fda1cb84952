"""GLSL by the user's own libshaderc, the library inside glslc."""

from __future__ import annotations

import ctypes
import functools
import os
import shutil
from collections.abc import Iterable
from ctypes import CFUNCTYPE, c_char_p, c_int, c_size_t, c_void_p
from typing import Any

from shaderpipe.compilers.adapter import CannotRun, Ignored
from shaderpipe.compilers.external import log as logs
from shaderpipe.compilers.external.shaderc_flags import ShadercCall, shaderc_calls
from shaderpipe.compilers.installation import library_near, require_library, with_libraries
from shaderpipe.compilers.job import CompileJob, Outcome, failure, why_unusable
from shaderpipe.compilers.resource_limits import LIMITS
from shaderpipe.config.settings import Compiler, Options
from shaderpipe.spirv.stage import Stage

_NAMES = (
    *("libshaderc_shared.so.1", "libshaderc_shared.so", "libshaderc.so.1"),
    *("libshaderc_shared.1.dylib", "libshaderc_shared.dylib", "libshaderc.1.dylib"),
    *("shaderc_shared.dll", "shaderc.dll"),
)
_KINDS = {
    Stage.VERTEX: 0,
    Stage.FRAGMENT: 1,
    Stage.COMPUTE: 2,
    Stage.GEOMETRY: 3,
    Stage.TESS_CONTROL: 4,
    Stage.TESS_EVALUATION: 5,
    Stage.RAY_GENERATION: 14,
    Stage.ANY_HIT: 15,
    Stage.CLOSEST_HIT: 16,
    Stage.MISS: 17,
    Stage.INTERSECTION: 18,
    Stage.CALLABLE: 19,
    Stage.TASK: 26,
    Stage.MESH: 27,
}
_VULKAN = 0
_IN_BRACKETS = 1

_Find = CFUNCTYPE(c_void_p, c_void_p, c_char_p, c_int, c_char_p, c_size_t)
_Release = CFUNCTYPE(None, c_void_p, c_void_p)
_SIGNATURES: dict[str, tuple[Any, ...]] = {
    "compiler_initialize": (c_void_p,),
    "compile_options_initialize": (c_void_p,),
    "compile_options_release": (None, c_void_p),
    "compile_options_set_include_callbacks": (None, c_void_p, _Find, _Release, c_void_p),
    "compile_into_spv": (c_void_p, c_void_p, c_char_p, c_size_t, c_int, c_char_p, c_char_p, c_void_p),
    "result_get_compilation_status": (c_int, c_void_p),
    "result_get_error_message": (c_char_p, c_void_p),
    "result_get_bytes": (c_void_p, c_void_p),
    "result_get_length": (c_size_t, c_void_p),
    "result_release": (None, c_void_p),
}


class _Include(ctypes.Structure):
    """With no name, the text is the reason why the file cannot be included."""

    _fields_ = (
        ("name", c_char_p),
        ("name_size", c_size_t),
        ("text", c_char_p),
        ("text_size", c_size_t),
        ("user_data", c_void_p),
    )


def find(compiler: Compiler, folder: str | None) -> Compiler:
    shaderc_calls(compiler.flags)
    if compiler.library is not None:
        require_library(compiler.library)
        return compiler
    if sdk := os.environ.get("VULKAN_SDK"):
        programs, place = os.path.join(sdk, "bin"), f"the Vulkan SDK at {sdk}"
    elif glslc := shutil.which("glslc"):
        programs, place = os.path.dirname(os.path.realpath(glslc)), f"the folders near {glslc}"
    else:
        hint = "set VULKAN_SDK, or give the library's path as `library`"
        raise CannotRun("libshaderc was not found: there is no Vulkan SDK, and no glslc on PATH", hint)
    if library := library_near(programs, _NAMES):
        return compiler._replace(library=library)
    raise CannotRun(f"libshaderc is not in {place}", "give its path as `library`")


def files(compiler: Compiler) -> list[str]:
    return with_libraries([compiler.library or ""])


def ignored(compiler: Compiler, options: Options) -> Iterable[Ignored]:
    return ()


def compile_shader(job: CompileJob) -> Outcome:
    path = job.compiler.library or ""
    try:
        library, compiler = _load(path)
        options = _options(library, job)
    except (OSError, AttributeError) as error:
        hint = "use the library from the Vulkan SDK, or run glslc as a command"
        return failure("compile-error", f"libshaderc cannot be used: {why_unusable(path, error)}", hint)

    served: dict[int, _Include] = {}

    def serve(_: int, name: bytes, kind: int, includer: bytes, depth: int) -> int:
        written = ("<{}>" if kind == _IN_BRACKETS else '"{}"').format(os.fsdecode(name))
        found, text = _include(job, os.fsdecode(includer), written, depth)
        include = _Include(found, len(found), text, len(text))
        served[ctypes.addressof(include)] = include
        return ctypes.addressof(include)

    callbacks = _Find(serve), _Release(lambda _, address: served.pop(address, None))
    library.shaderc_compile_options_set_include_callbacks(options, *callbacks, None)
    text, name = job.sources.files[job.sources.root], os.fsencode(job.sources.root)
    kind = _KINDS[job.stage]
    result = library.shaderc_compile_into_spv(compiler, text, len(text), kind, name, job.entry.encode(), options)
    try:
        log = (library.shaderc_result_get_error_message(result) or b"").decode(errors="replace")
        if library.shaderc_result_get_compilation_status(result):
            return Outcome(None, logs.failure(log, job.sources.files, "libshaderc failed"))
        spirv = ctypes.string_at(library.shaderc_result_get_bytes(result), library.shaderc_result_get_length(result))
        return Outcome(spirv, logs.parse_log(log, job.sources.files) if log else ())
    finally:
        library.shaderc_result_release(result)
        library.shaderc_compile_options_release(options)


@functools.cache
def _load(path: str) -> tuple[ctypes.CDLL, int]:
    library = ctypes.CDLL(path)
    for name, (result, *arguments) in _SIGNATURES.items():
        function = getattr(library, f"shaderc_{name}")
        function.restype, function.argtypes = result, arguments
    return library, library.shaderc_compiler_initialize()


def _options(library: ctypes.CDLL, job: CompileJob) -> c_void_p:
    minor = int(job.target.rpartition(".")[2])
    calls: list[ShadercCall] = [("set_target_env", _VULKAN, 1 << 22 | minor << 12)]
    calls += (("add_macro_definition", name.encode(), value.encode()) for name, value in job.defines)
    # `shaderc_limit` numbers the limits in glslang's order.
    calls += (("set_limit", list(LIMITS).index(name), value) for name, value in job.resource_limits)
    if job.debug:
        calls.append(("set_generate_debug_info",))
    options = c_void_p(library.shaderc_compile_options_initialize())
    for name, *values in [*calls, *shaderc_calls(job.compiler.flags)]:
        # Each string is followed by its length.
        arguments = [(value, c_size_t(len(value))) if isinstance(value, bytes) else (value,) for value in values]
        getattr(library, f"shaderc_compile_options_{name}")(options, *(each for some in arguments for each in some))
    return options


def _include(job: CompileJob, includer: str, written: str, depth: int) -> tuple[bytes, bytes]:
    if depth > job.limits.include_depth:
        return b"", f"includes are more than {job.limits.include_depth} deep (`include_depth` under [limits])".encode()
    if (found := job.sources.includes.get((includer, written))) is None:
        return b"", b"Cannot find or open include file."
    return os.fsencode(found), job.sources.files[found]
