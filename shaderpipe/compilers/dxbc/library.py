"""libvkd3d-shader, through the structures of `vkd3d_shader.h`, which have stayed the same since release 1.2."""

import ctypes
import os
import re
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from ctypes import POINTER, Structure, addressof, byref, c_bool, c_char_p, c_size_t, c_uint, c_void_p

from shaderpipe.compilers.dxbc.code import Register
from shaderpipe.compilers.dxbc.container import Refused, damaged

NEWER = "name a newer libvkd3d-shader as `library` under [compile.dxbc], or build this shader from its HLSL"

_COMPILE_INFO, _INTERFACE_INFO, _SPIRV_TARGET_INFO = 0, 1, 4
_SOURCE_DXBC, _TARGET_SPIRV, _LOG_WARNINGS, _VULKAN, _BUFFER_OR_IMAGE = 1, 1, 2, 2, 3
_API_VERSION = 4
_DESCRIPTOR_TYPES = "tubs"
# The library leaves out what it cannot translate, prints a `fixme`, and reports success. These lose nothing.
_HARMLESS = (
    r"Unhandled (?:data type 0x6|resource type 0x[bc])\.",  # An instruction repeats that its buffer is untyped.
    r"Unhandled global flags",  # They announce instructions, which have their own say.
    r"Unhandled UAV flags",  # We read those ourselves.
    r"Skipping modifier 0x000[01][048c]001\.",  # A minimum precision alone, which full precision meets.
    r"Ignoring dcl_index_range|Unhandled index range|check_index_range",  # A use of the range has its own say.
)
# The library speaks of numbers. These are what the shader's author wrote.
_CONSTRUCTS = {
    r"Relative addressing": "inputs or outputs that are indexed by a variable",
    r"sync flags": "a barrier for device memory",
    r"Multiple streams": "a geometry shader with several streams",
    r"shader phase input register": "a patch constant function that reads the output patch",
    r"Texel offset": "a comparison sample with an offset",
    r"Extended multiplies": "the high half of a product",
    r"opcode 0x(?:4|5|2c),": "a subroutine",
    r"opcode 0xcb,": "`EvaluateAttributeSnapped`",
    r"opcode 0xd5,": "`msad4`",
    r"opcode 0x(?:d[b-f]|e[0-9a]),": "a level clamp or a status for tiled resources",
}


class _Code(Structure):
    _fields_ = (("code", c_void_p), ("size", c_size_t))


class _Binding(Structure):
    _fields_ = tuple(
        (name, c_uint) for name in ["type", "space", "register", "visibility", "flags", "set", "binding", "count"]
    )


class _Counter(Structure):
    _fields_ = tuple(
        (name, c_uint) for name in ["space", "register", "visibility", "set", "binding", "count", "offset"]
    )


class _Interface(Structure):
    _fields_ = (
        *(("type", c_uint), ("next", c_void_p)),
        *(("bindings", POINTER(_Binding)), ("binding_count", c_uint)),
        *(("push_constants", c_void_p), ("push_constant_count", c_uint)),
        *(("combined_samplers", c_void_p), ("combined_sampler_count", c_uint)),
        *(("counters", POINTER(_Counter)), ("counter_count", c_uint)),
    )


class _Target(Structure):
    _fields_ = (
        *(("type", c_uint), ("next", c_void_p), ("entry_point", c_char_p), ("environment", c_uint)),
        *(("extensions", c_void_p), ("extension_count", c_uint)),
        *(("parameters", c_void_p), ("parameter_count", c_uint), ("dual_source_blending", c_bool)),
        *(("swizzles", c_void_p), ("swizzle_count", c_uint)),
    )


class _Compile(Structure):
    _fields_ = (
        *(("type", c_uint), ("next", c_void_p), ("source", _Code), ("source_type", c_uint), ("target_type", c_uint)),
        *(("options", c_void_p), ("option_count", c_uint), ("log_level", c_uint), ("source_name", c_char_p)),
    )


class _Signature(Structure):
    _fields_ = (("elements", c_void_p), ("count", c_uint))


class Vkd3d:
    def __init__(self, path: str) -> None:
        # The user's own setting could silence the messages that tell of lost instructions.
        os.environ["VKD3D_SHADER_DEBUG"] = "fixme"
        if sys.platform == "win32":
            ctypes.cdll.msvcrt._putenv(b"VKD3D_SHADER_DEBUG=fixme")  # MinGW's C runtime has a copy of its own.
        self._library = library = ctypes.CDLL(path)
        major, minor = c_uint(), c_uint()
        library.vkd3d_shader_get_version(byref(major), byref(minor))
        self.version = major.value, minor.value
        self.title = f"libvkd3d-shader {major.value}.{minor.value}"
        self._log = bytearray()
        self._listener = None
        # A DLL has its own standard streams, which we cannot divert, so there this function is a must.
        if sys.platform == "win32" or hasattr(library, "vkd3d_shader_set_log_callback"):
            self._listener = ctypes.CFUNCTYPE(None, c_char_p, c_void_p)(self._hear)
            library.vkd3d_shader_set_log_callback(self._listener)

    def verify(self, data: bytes) -> None:
        """Refuse a container whose checksum is wrong, before its damage can pass for something else."""
        signature, messages = _Signature(), c_char_p()
        with self._listening():
            failed = self._library.vkd3d_shader_parse_input_signature(
                byref(_code(data)), byref(signature), byref(messages)
            )
        said = self._take(messages)
        if failed < 0:
            raise damaged("its checksum is wrong" if "checksum" in said else said or f"{self.title} cannot read it")
        self._library.vkd3d_shader_free_shader_signature(byref(signature))

    def translate(self, data: bytes, entry: str, registers: Sequence[Register]) -> tuple[bytes, list[str]]:
        """The module, and any warnings. Each register is bound by its index: in set 0, and its counter in set 1."""
        bindings, counters = (_Binding * len(registers))(), (_Counter * len(registers))()
        for at, (letter, number, space) in enumerate(registers):
            bindings[at] = _Binding(_DESCRIPTOR_TYPES.index(letter), space, number, 0, _BUFFER_OR_IMAGE, 0, at, 1)
        views = [(at, each) for at, each in enumerate(registers) if each.letter == "u"]
        for slot, (at, view) in enumerate(views):
            counters[slot] = _Counter(view.space, view.number, 0, 1, at, 1, 0)
        target = _Target(_SPIRV_TARGET_INFO, None, entry.encode(), _VULKAN)
        interface = _Interface(_INTERFACE_INFO, addressof(target), bindings, len(registers))
        interface.counters, interface.counter_count = counters, len(views)
        info = _Compile(_COMPILE_INFO, addressof(interface), _code(data), _SOURCE_DXBC, _TARGET_SPIRV)
        info.log_level = _LOG_WARNINGS
        # Told nothing, a later release keeps to the types of 1.2, which has none for the texels of a `tbuffer`.
        options = (c_uint * 2)(_API_VERSION, 3)
        info.options, info.option_count = addressof(options), self.version >= (1, 3)
        output, messages = _Code(), c_char_p()
        with self._listening():
            status = self._library.vkd3d_shader_compile(byref(info), byref(output), byref(messages))
        said = self._take(messages).splitlines()
        spirv = b""
        if status >= 0:
            spirv = ctypes.string_at(output.code, output.size)
            self._library.vkd3d_shader_free_shader_code(byref(output))
        lost = _losses(self._log.decode(errors="replace"))
        if lost or not spirv:
            reasons = " ".join(list(dict.fromkeys([*said, *lost]))[:3]) or f"it gave only the status {status}"
            what = next((words for sign, words in _CONSTRUCTS.items() if re.search(sign, reasons)), "this shader")
            raise Refused(f"{self.title} cannot translate {what}: {reasons}", NEWER)
        return spirv, list(dict.fromkeys(said))

    def _take(self, messages: c_char_p) -> str:
        text = (messages.value or b"").decode(errors="replace")
        self._library.vkd3d_shader_free_messages(messages)
        return re.sub(r"(?m)^(?:<anonymous>)?[:\d]* ?[EW]\d+: ", "", text).strip()

    def _hear(self, format: bytes, arguments: int) -> None:
        line = ctypes.create_string_buffer(1024)
        ctypes.pythonapi.PyOS_vsnprintf(line, c_size_t(len(line)), format, c_void_p(arguments))
        self._log += line.value

    @contextmanager
    def _listening(self) -> Iterator[None]:
        """Before release 1.4 the log can go only to the standard error stream."""
        self._log.clear()
        if self._listener:
            yield
            return
        with tempfile.TemporaryFile() as file:
            kept = os.dup(2)
            os.dup2(file.fileno(), 2)
            try:
                yield
            finally:
                os.dup2(kept, 2)
                os.close(kept)
            file.seek(0)
            self._log += file.read()


def _code(data: bytes) -> _Code:
    return _Code(ctypes.cast(c_char_p(data), c_void_p), len(data))


def _losses(log: str) -> list[str]:
    lines = re.findall(r"\b(?:fixme|err):(\w+:? .*)", log)
    return [line.partition(" ")[2] for line in lines if not re.search("|".join(_HARMLESS), line)]
