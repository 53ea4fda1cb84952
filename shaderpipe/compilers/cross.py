"""SPIRV-Cross, through its C interface. It can abort, so only a worker loads it."""

import ctypes
import functools
import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from ctypes import POINTER, byref, c_char_p, c_size_t, c_uint, c_void_p

from shaderpipe.compilers.adapter import CannotRun
from shaderpipe.compilers.installation import library_near, require_library, system_library
from shaderpipe.compilers.job import why_unusable
from shaderpipe.config.settings import Compiler

_NAMES = {
    "win32": ("spirv-cross-c-shared.dll", "libspirv-cross-c-shared.dll"),
    "darwin": ("libspirv-cross-c-shared.0.dylib", "libspirv-cross-c-shared.dylib"),
}.get(sys.platform, ("libspirv-cross-c-shared.so.0", "libspirv-cross-c-shared.so"))
_HOW = (
    "on Debian or Ubuntu, `apt install libspirv-cross-c-shared0`; on Windows, macOS or any Linux, install the Vulkan "
    "SDK and set VULKAN_SDK; or give its path as `library` under [compile.spirv_cross]"
)
_BACK_ENDS = {"glsl": 1, "hlsl": 2, "msl": 3}
_TAKE_OWNERSHIP = 1
GLSL, HLSL, MSL = 0x2000000, 0x4000000, 0x8000000
"""An option's number has one of these bits."""


class CrossError(Exception):
    """In the library's words."""


def find(compiler: Compiler, folder: str | None) -> Compiler:
    if compiler.library is not None:
        require_library(compiler.library)
        return compiler
    sdk = os.environ.get("VULKAN_SDK")
    if path := (sdk and library_near(os.path.join(sdk, "bin"), _NAMES)) or system_library(_NAMES):
        return compiler._replace(library=path)
    raise CannotRun(f"opengl, gles, metal and direct3d need SPIRV-Cross, and {_NAMES[0]} was not found", _HOW)


def files(compiler: Compiler) -> list[str]:
    return [compiler.library or ""]


@functools.cache
def _load(path: str) -> ctypes.CDLL:
    try:
        library = ctypes.CDLL(path)
        library.spvc_context_get_last_error_string.restype = library.spvc_compiler_get_name.restype = c_char_p
    except (OSError, AttributeError) as error:
        raise CannotRun(f"SPIRV-Cross cannot be used: {why_unusable(path, error)}", _HOW) from None
    return library


class Translator:
    """Of one module. Ids are the module's own."""

    def __init__(self, library: ctypes.CDLL, context: c_void_p) -> None:
        self._library, self._context, self._compiler = library, context, c_void_p()

    def open(self, spirv: bytes, language: str, options: Mapping[int, int]) -> None:
        library, context, parsed, table = self._library, self._context, c_void_p(), c_void_p()
        self._check(library.spvc_context_parse_spirv(context, spirv, c_size_t(len(spirv) // 4), byref(parsed)))
        back_end = _BACK_ENDS[language]
        self._check(
            library.spvc_context_create_compiler(context, back_end, parsed, _TAKE_OWNERSHIP, byref(self._compiler))
        )
        self._check(library.spvc_compiler_create_compiler_options(self._compiler, byref(table)))
        for option, value in options.items():
            self._check(library.spvc_compiler_options_set_uint(table, option, value))
        self._check(library.spvc_compiler_install_compiler_options(self._compiler, table))

    def combine_samplers(self) -> list[tuple[int, int, int]]:
        """Make a variable for each pair that is used. Gives its id, the texture's, and the sampler's or else 0."""
        library, dummy, rows, count = self._library, c_uint(), POINTER(c_uint * 3)(), c_size_t()
        self._check(library.spvc_compiler_build_dummy_sampler_for_combined_images(self._compiler, byref(dummy)))
        self._check(library.spvc_compiler_build_combined_image_samplers(self._compiler))
        self._check(library.spvc_compiler_get_combined_image_samplers(self._compiler, byref(rows), byref(count)))
        return [(row[0], row[1], 0 if row[2] == dummy.value else row[2]) for row in rows[: count.value]]

    def name(self, id: int, name: str) -> None:
        self._library.spvc_compiler_set_name(self._compiler, id, name.encode())

    def decorate(self, id: int, kind: int, value: int) -> None:
        self._library.spvc_compiler_set_decoration(self._compiler, id, kind, value)

    def bind_hlsl(
        self, model: int, place: tuple[int, int], resource: tuple[int, int], sampler: tuple[int, int]
    ) -> None:
        """The last two are each a space and a register."""
        binding = (c_uint * 11)(model, *place, *resource * 3, *sampler)
        self._check(self._library.spvc_compiler_hlsl_add_resource_binding(self._compiler, binding))

    def bind_msl(self, model: int, place: tuple[int, int], resource: int, sampler: int) -> None:
        binding = (c_uint * 6)(model, *place, resource, resource, sampler)
        self._check(self._library.spvc_compiler_msl_add_resource_binding(self._compiler, binding))

    def text(self) -> str:
        text = c_char_p()
        self._check(self._library.spvc_compiler_compile(self._compiler, byref(text)))
        return (text.value or b"").decode(errors="replace")

    def _check(self, status: int) -> None:
        if status:
            raise CrossError(self._library.spvc_context_get_last_error_string(self._context).decode(errors="replace"))


@contextmanager
def translating(compiler: Compiler, spirv: bytes, language: str, options: Mapping[int, int]) -> Iterator[Translator]:
    """Raises CrossError, or CannotRun."""
    library, context = _load(compiler.library or ""), c_void_p()
    library.spvc_context_create(byref(context))
    try:
        translator = Translator(library, context)
        translator.open(spirv, language, options)
        yield translator
    finally:
        library.spvc_context_destroy(context)
