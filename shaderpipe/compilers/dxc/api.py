"""The COM interface of libdxcompiler: compiles that read their files from memory."""

import ctypes
from collections.abc import Callable, Sequence
from ctypes import CFUNCTYPE, POINTER, byref, c_char_p, c_int, c_uint, c_void_p, c_wchar_p
from typing import Any, NamedTuple
from uuid import UUID

from shaderpipe.compilers import com
from shaderpipe.compilers.com import Out

# The id of a class, and that of the interface that we ask of it.
_COMPILER = ("73e22d93-e6ce-47f3-b5bf-f0664f39c1b0", "8c210bf3-011f-4422-8d70-6f9acb8db617")
_LIBRARY = ("6245d6af-66e0-48fd-80b4-4d271796748c", "e5204dc7-d18c-4c3c-bdfb-851673980fe7")

_ARGUMENTS = (POINTER(c_wchar_p), c_uint, c_void_p, c_uint, c_void_p, Out)
_COMPILE = (3, c_int, c_void_p, c_wchar_p, c_wchar_p, c_wchar_p, *_ARGUMENTS)
_PREPROCESS = (4, c_int, c_void_p, c_wchar_p, *_ARGUMENTS)
_COPY_TO_BLOB = (7, c_int, c_char_p, c_uint, c_uint, Out)
_GET_STATUS, _GET_RESULT, _GET_ERRORS = (3, c_int, POINTER(c_int)), (4, c_int, Out), (5, c_int, Out)

_UTF8 = 65001
_NO_INTERFACE, _NOT_FOUND = 0x80004002, 0x80070002

Reader = Callable[[str], bytes | None]


class Result(NamedTuple):
    output: bytes | None
    log: str


class Dxc:
    def __init__(self, path: str) -> None:
        self._create = ctypes.CDLL(path).DxcCreateInstance
        self._compiler, self._library = self._instance(*_COMPILER), self._instance(*_LIBRARY)

    def compile(self, name: str, entry: str, profile: str, arguments: Sequence[str], read: Reader) -> Result:
        return self._run(_COMPILE, (name, entry, profile), arguments, read)

    def preprocess(self, name: str, arguments: Sequence[str], read: Reader) -> Result:
        return self._run(_PREPROCESS, (name,), arguments, read)

    def _instance(self, *ids: str) -> c_void_p:
        instance = c_void_p()
        if self._create(*(UUID(each).bytes_le for each in ids), byref(instance)) < 0:
            raise OSError("it does not have DXC's interfaces")
        return instance

    def _run(self, method: tuple[Any, ...], names: tuple[str, ...], arguments: Sequence[str], read: Reader) -> Result:
        def load(_: int, path: str, out: Any) -> int:
            if (text := read(path)) is None:
                return _NOT_FOUND
            return int(com.call(self._library, _COPY_TO_BLOB, text + b"\n", len(text) + 1, _UTF8, out))

        includes = com.Object(
            CFUNCTYPE(c_uint, c_void_p, c_void_p, c_void_p)(lambda *_: _NO_INTERFACE),  # QueryInterface
            CFUNCTYPE(c_uint, c_void_p)(lambda _: 1),  # AddRef
            CFUNCTYPE(c_uint, c_void_p)(lambda _: 1),  # Release
            CFUNCTYPE(c_uint, c_void_p, c_wchar_p, Out)(load),
        )
        argv, status = (c_wchar_p * len(arguments))(*arguments), c_int()
        with com.objects(4) as (source, result, output, errors):
            load(0, names[0], byref(source))
            code = com.call(self._compiler, method, source, *names, argv, len(argv), None, 0, includes.address, result)
            if not result:
                return Result(None, f"it gave up with the code {code & 0xFFFFFFFF:#x}")
            com.call(result, _GET_STATUS, status)
            com.call(result, _GET_RESULT, output)
            com.call(result, _GET_ERRORS, errors)
            log = com.content(errors).rstrip(b"\0").decode(errors="replace")
            return Result(com.content(output) if status.value >= 0 else None, log)
