"""The C interface of the Slang library: compile requests that read their files from memory."""

import ctypes
import os
from collections.abc import Callable, Mapping, Sequence
from ctypes import CFUNCTYPE, POINTER, byref, c_char_p, c_int, c_int64, c_size_t, c_uint, c_void_p
from typing import Any, NamedTuple

from shaderpipe.compilers import com
from shaderpipe.compilers.com import Out
from shaderpipe.compilers.slang.callbacks import file_system, writer

_Listener = CFUNCTYPE(None, c_char_p, c_void_p)
_SIGNATURES: dict[str, tuple[Any, ...]] = {
    "slang_createBlob": (c_void_p, c_char_p, c_size_t),
    "slang_createGlobalSession2": (c_int, POINTER(c_uint), Out),
    "spGetBuildTagString": (c_char_p,),
    "spCreateCompileRequest": (c_void_p, c_void_p),
    "spDestroyCompileRequest": (None, c_void_p),
    "spSetFileSystem": (None, c_void_p, c_void_p),
    "spSetDiagnosticCallback": (None, c_void_p, _Listener, c_void_p),
    "spSetWriter": (None, c_void_p, c_uint, c_void_p),
    "spProcessCommandLineArguments": (c_int, c_void_p, POINTER(c_char_p), c_int),
    "spCompile": (c_int, c_void_p),
    "spGetTargetCodeBlob": (c_int, c_void_p, c_int, Out),
    "spGetReflection": (c_void_p, c_void_p),
    "spReflection_ToJson": (c_int, c_void_p, c_void_p, Out),
    "spReflection_GetParameterCount": (c_uint, c_void_p),
    "spReflection_GetParameterByIndex": (c_void_p, c_void_p, c_uint),
    "spReflectionType_GetResourceShape": (c_uint, c_void_p),
    "spReflectionType_GetScalarType": (c_uint, c_void_p),
    "spReflection_getEntryPointCount": (c_size_t, c_void_p),
    "spReflection_getEntryPointByIndex": (c_void_p, c_void_p, c_int64),
    "spReflectionEntryPoint_getParameterCount": (c_uint, c_void_p),
    "spReflectionEntryPoint_getParameterByIndex": (c_void_p, c_void_p, c_uint),
    "spReflectionEntryPoint_getResultVarLayout": (c_void_p, c_void_p),
    "spReflectionVariable_GetName": (c_char_p, c_void_p),
    "spReflectionVariableLayout_GetVariable": (c_void_p, c_void_p),
    "spReflectionVariableLayout_GetTypeLayout": (c_void_p, c_void_p),
    "spReflectionVariableLayout_GetSemanticName": (c_char_p, c_void_p),
    "spReflectionVariableLayout_GetSemanticIndex": (c_size_t, c_void_p),
    "spReflectionTypeLayout_GetElementTypeLayout": (c_void_p, c_void_p),
    "spReflectionType_GetName": (c_char_p, c_void_p),
    "spReflectionTypeLayout_GetType": (c_void_p, c_void_p),
    "spReflectionTypeLayout_getKind": (c_uint, c_void_p),
    "spReflectionTypeLayout_GetFieldCount": (c_uint, c_void_p),
    "spReflectionTypeLayout_GetFieldByIndex": (c_void_p, c_void_p, c_uint),
    "spCompileRequest_getSession": (c_int, c_void_p, Out),
    "spCompileRequest_getProgram": (c_int, c_void_p, Out),
    "spCompileRequest_getModule": (c_int, c_void_p, c_int64, Out),
}

# Methods of Slang's objects: the place in the table of virtual functions, the result and the arguments.
_COMPOSE = (6, c_int, Out, c_int64, Out, Out)
_GET_LAYOUT = (4, c_void_p, c_int64, Out)
_GET_TARGET_CODE = (14, c_int, c_int64, Out, Out)
_FIND_ENTRY_POINT = (17, c_int, c_char_p, Out)

_STANDARD_OUTPUT = 1
_NO_KIND, _MATRIX, _VECTOR, _SCALAR, _RESOURCE, _POINTER = 0, 3, 4, 5, 7, 18
_BOOL = 2
_BYTE_ADDRESS_BUFFER = 7


class Parameter(NamedTuple):
    """A parameter of an entry point, its result, or a field of either."""

    semantic: str | None
    structs: tuple[str, ...]
    """The names of the structs that it is inside, outermost first."""
    in_patch: bool
    """Whether it is in an `InputPatch`, an `OutputPatch` or a mesh's output."""


class Code(NamedTuple):
    spirv: bytes
    parameters: dict[str, Parameter]
    """Those of the last entry point by dotted path, in the order of their declarations. The result's path is empty."""
    byte_buffers: set[str]
    """The dotted paths of the byte address buffers."""
    bools: set[tuple[str, str]]
    """The members that hold bools, each after the name of its struct or `cbuffer`."""


class Slang:
    """One Slang library."""

    def __init__(self, path: str) -> None:
        self.folder = os.path.dirname(path)
        # Slang asks Windows for this library by its bare name, which finds it only if it is already loaded.
        if os.path.isfile(helper := os.path.join(self.folder, "slang-glslang.dll")):
            ctypes.CDLL(helper)
        self.c = ctypes.CDLL(path)
        for name, (result, *arguments) in _SIGNATURES.items():
            function = getattr(self.c, name)
            function.restype, function.argtypes = result, arguments
        self.version: str = self.c.spGetBuildTagString().decode()
        self._sessions: dict[bool, c_void_p] = {}

    def session(self, glsl: bool) -> c_void_p:
        """A global session, which takes as long to start as ten shaders take to compile."""
        if glsl not in self._sessions:
            session = c_void_p()
            # SlangGlobalSessionDesc: its size, the interface's version, the oldest language version, and enableGLSL.
            if self.c.slang_createGlobalSession2((c_uint * 20)(80, 0, 2025, glsl), byref(session)) < 0:
                raise OSError("it could not load its built-in modules")
            self._sessions[glsl] = session
        return self._sessions[glsl]


class Request:
    """What one run of `slangc` would do. `hear` is given each message as soon as Slang has it."""

    def __init__(
        self,
        slang: Slang,
        files: Mapping[str, bytes],
        aliases: Mapping[str, str],
        hear: Callable[[bytes], None],
        glsl: bool,
    ) -> None:
        self._c = slang.c
        self._files = file_system(slang.c, slang.folder, files, aliases)
        self._listener = _Listener(lambda message, _: hear(message))
        self._handle = self._c.spCreateCompileRequest(slang.session(glsl))
        self._c.spSetFileSystem(self._handle, self._files.address)
        self._c.spSetDiagnosticCallback(self._handle, self._listener, None)
        self.printed = bytearray()
        """What `slangc` would have written to its standard output."""
        self._writer = writer(self.printed)
        self._c.spSetWriter(self._handle, _STANDARD_OUTPUT, self._writer.address)

    def close(self) -> None:
        self._c.spDestroyCompileRequest(self._handle)

    def run(self, arguments: Sequence[str]) -> bool:
        argv = (c_char_p * len(arguments))(*map(os.fsencode, arguments))
        accepted = self._c.spProcessCommandLineArguments(self._handle, argv, len(argv)) >= 0
        return bool(accepted and self._c.spCompile(self._handle) >= 0)

    def code(self) -> Code | None:
        """The result of a run that succeeded. None if its flags asked for no code."""
        with com.objects(1) as (spirv,):
            self._c.spGetTargetCodeBlob(self._handle, 0, byref(spirv))
            return self._code(spirv, self._c.spGetReflection(self._handle)) if spirv else None

    def generate(self, entries: Sequence[tuple[int, str]]) -> tuple[Code | None, bytes]:
        """After a run with `-skip-codegen`: the code of some entry points, each in the source file of that number.

        What Slang has to say comes back with the result, and is lost if it crashes.
        """
        with com.objects(6 + 2 * len(entries)) as (session, program, linked, spirv, layout_log, code_log, *places):
            self._c.spCompileRequest_getSession(self._handle, byref(session))
            self._c.spCompileRequest_getProgram(self._handle, byref(program))
            for (unit, name), module, function in zip(entries, places[::2], places[1::2], strict=True):
                self._c.spCompileRequest_getModule(self._handle, unit, byref(module))
                if com.call(module, _FIND_ENTRY_POINT, name.encode(), byref(function)) < 0:
                    return None, b""
            parts = (c_void_p * (1 + len(entries)))(program, *places[1::2])
            if com.call(session, _COMPOSE, parts, len(parts), byref(linked), None) < 0:
                return None, b""
            if layout := com.call(linked, _GET_LAYOUT, 0, byref(layout_log)):
                com.call(linked, _GET_TARGET_CODE, 0, byref(spirv), byref(code_log))
            code = self._code(spirv, layout) if spirv else None
            return code, com.content(layout_log) + com.content(code_log)

    def reflection(self) -> bytes:
        """The JSON of `slangc -reflection-json`, after a run that got as far as generating code."""
        with com.objects(1) as (text,):
            if layout := self._c.spGetReflection(self._handle):
                self._c.spReflection_ToJson(layout, None, byref(text))
            return com.content(text)

    def _code(self, spirv: c_void_p, layout: int) -> Code:
        entry = self._c.spReflection_getEntryPointByIndex(layout, self._c.spReflection_getEntryPointCount(layout) - 1)
        return Code(com.content(spirv), self._parameters(entry), *self._buffers(layout, entry))

    def _name(self, variable: int) -> str:
        return _text(self._c.spReflectionVariable_GetName(self._c.spReflectionVariableLayout_GetVariable(variable)))

    def _buffers(self, layout: int, entry: int) -> tuple[set[str], set[tuple[str, str]]]:
        """`Code.byte_buffers` and `Code.bools`. The outermost structs have the names that Slang gives them."""
        c = self._c
        pending = [
            (c.spReflection_GetParameterByIndex(layout, number), "GlobalParams", "")
            for number in range(c.spReflection_GetParameterCount(layout))
        ] + [
            (c.spReflectionEntryPoint_getParameterByIndex(entry, number), "EntryPointParams", "entryPointParams.")
            for number in range(c.spReflectionEntryPoint_getParameterCount(entry))
        ]
        byte_buffers, pointees = set(), set()
        bools: set[tuple[str, str]] = set()
        others: set[tuple[str, str]] = set()
        for variable, owner, prefix in pending:
            name, inner = self._name(variable), c.spReflectionVariableLayout_GetTypeLayout(variable)
            kinds: list[int] = []
            while inner and not (kinds and kinds[-1] in (_SCALAR, _VECTOR, _MATRIX)):
                last = inner
                kinds.append(c.spReflectionTypeLayout_getKind(last))
                inner = c.spReflectionTypeLayout_GetElementTypeLayout(last)
            if not kinds or not (type := c.spReflectionTypeLayout_GetType(last)):
                continue
            if kinds[-1] == _RESOURCE and c.spReflectionType_GetResourceShape(type) == _BYTE_ADDRESS_BUFFER:
                byte_buffers.add(prefix + name)
            is_bool = kinds[-1] in (_SCALAR, _VECTOR, _MATRIX) and c.spReflectionType_GetScalarType(type) == _BOOL
            (bools if is_bool else others).add((owner, name))
            # Pointers can lead in a circle.
            if _POINTER in kinds:
                if type in pointees:
                    continue
                pointees.add(type)
            struct = _text(c.spReflectionType_GetName(type)) or name
            for number in range(c.spReflectionTypeLayout_GetFieldCount(last)):
                pending.append((c.spReflectionTypeLayout_GetFieldByIndex(last, number), struct, f"{prefix}{name}."))
        # Two instances of a generic struct have one name.
        return byte_buffers, bools - others

    def _parameters(self, entry: int) -> dict[str, Parameter]:
        """The JSON would be simpler, but it leaves out what patches and meshes hold."""
        c = self._c
        found: dict[str, Parameter] = {}

        def visit(variable: int, path: str, structs: tuple[str, ...] = (), in_patch: bool = False) -> None:
            type = c.spReflectionVariableLayout_GetTypeLayout(variable)
            in_patch = in_patch or c.spReflectionTypeLayout_getKind(type) == _NO_KIND
            semantic = _text(c.spReflectionVariableLayout_GetSemanticName(variable)).upper()
            index = c.spReflectionVariableLayout_GetSemanticIndex(variable)
            found[path] = Parameter(f"{semantic}{index}" if semantic else None, structs, in_patch)
            # Pointers can lead in a circle, and nothing behind one is a varying.
            while c.spReflectionTypeLayout_getKind(type) != _POINTER:
                if not (element := c.spReflectionTypeLayout_GetElementTypeLayout(type)):
                    break
                type = element
            for number in range(c.spReflectionTypeLayout_GetFieldCount(type)):
                field = c.spReflectionTypeLayout_GetFieldByIndex(type, number)
                struct = _text(c.spReflectionType_GetName(c.spReflectionTypeLayout_GetType(type)))
                visit(field, f"{path}.{self._name(field)}", (*structs, struct), in_patch)

        for number in range(c.spReflectionEntryPoint_getParameterCount(entry)):
            parameter = c.spReflectionEntryPoint_getParameterByIndex(entry, number)
            visit(parameter, self._name(parameter))
        if result := c.spReflectionEntryPoint_getResultVarLayout(entry):
            visit(result, "")
        return found


def _text(data: bytes | None) -> str:
    return (data or b"").decode(errors="replace")
