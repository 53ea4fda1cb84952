"""The C++ objects through which Slang calls us: a file system in memory, and a writer."""

import contextlib
import ctypes
import os
import posixpath
from collections.abc import Callable, Mapping
from ctypes import CFUNCTYPE, POINTER, c_char_p, c_int, c_size_t, c_uint, c_void_p
from typing import Any

from shaderpipe.compilers.com import Object, Out

_OK, _NOT_IMPLEMENTED, _NO_INTERFACE, _NOT_FOUND = 0, 0x80004001, 0x80004002, 0x82000005
_FILE = 1
_SYSTEM_PATH = 3
# The first words of the ids of ISlangUnknown, ISlangFileSystem and ISlangFileSystemExt.
_FILE_SYSTEM_INTERFACES = (0x00000000, 0x003A09FC, 0x5FB632D2)


def file_system(library: ctypes.CDLL, folder: str, files: Mapping[str, bytes], aliases: Mapping[str, str]) -> Object:
    """An ISlangFileSystemExt that holds `files`, and the standard modules that came with the library in `folder`."""

    def name_of(path: bytes) -> str:
        name = os.fsdecode(path).replace("\\", "/")
        normal = posixpath.normpath(name)
        return aliases.get(name) or aliases.get(normal) or normal

    def give(out: Any, data: bytes) -> int:
        out[0] = library.slang_createBlob(data, len(data))
        return _OK

    def give_path(out: Any, path: bytes) -> int:
        return give(out, os.fsencode(name_of(path)))

    def query(this: int, interface: Any, out: Any) -> int:
        out[0] = this if interface[0] in _FILE_SYSTEM_INTERFACES else None
        return _OK if out[0] else _NO_INTERFACE

    def load(_: int, path: bytes, out: Any) -> int:
        name = name_of(path)
        if name in files:
            # Slang has no empty blob.
            return give(out, files[name] or b"\n")
        if name.endswith(".slang-module") and os.path.normpath(name).startswith(folder + os.sep):
            with contextlib.suppress(OSError), open(name, "rb") as module:
                return give(out, module.read())
        return _NOT_FOUND

    def combine(_: int, start_type: int, start: bytes, path: bytes, out: Any) -> int:
        return give_path(out, posixpath.join(posixpath.dirname(start) if start_type == _FILE else start, path))

    def path_type(_: int, path: bytes, out: Any) -> int:
        out[0] = _FILE
        return _OK if name_of(path) in files else _NOT_FOUND

    def spell(_: int, kind: int, path: bytes, out: Any) -> int:
        return _NOT_IMPLEMENTED if kind == _SYSTEM_PATH else give_path(out, path)

    return Object(
        _method(query, POINTER(c_uint), Out),
        _method(lambda _: 1),  # addRef
        _method(lambda _: 1),  # release
        CFUNCTYPE(c_void_p, c_void_p, POINTER(c_uint))(
            lambda this, interface: this if interface[0] in _FILE_SYSTEM_INTERFACES else None
        ),  # castAs
        _method(load, c_char_p, Out),
        _method(lambda _, path, out: give_path(out, path), c_char_p, Out),  # getFileUniqueIdentity
        _method(combine, c_uint, c_char_p, c_char_p, Out),
        _method(path_type, c_char_p, POINTER(c_uint)),
        _method(spell, c_int, c_char_p, Out),
        _method(lambda _: _OK),  # clearCache
        _method(lambda *_: _NOT_IMPLEMENTED, c_char_p, c_void_p, c_void_p),  # enumeratePathContents
        _method(lambda _: 0),  # getOSPathKind: none
    )


def writer(printed: bytearray) -> Object:
    """An ISlangWriter that adds to `printed`."""
    lent: list[ctypes.Array[ctypes.c_char]] = []

    def lend(_: int, size: int) -> int:
        lent[:] = [ctypes.create_string_buffer(size + 1)]
        return ctypes.addressof(lent[0])

    def write(_: int, data: int, size: int) -> int:
        printed.extend(ctypes.string_at(data, size))
        return _OK

    return Object(
        _method(lambda *_: _NO_INTERFACE, c_void_p, c_void_p),  # queryInterface
        _method(lambda _: 1),  # addRef
        _method(lambda _: 1),  # release
        CFUNCTYPE(c_void_p, c_void_p, c_size_t)(lend),  # beginAppendBuffer
        _method(write, c_void_p, c_size_t),  # endAppendBuffer
        _method(write, c_void_p, c_size_t),
        _method(lambda _: _OK),  # flush
        _method(lambda _: False),  # isConsole
        _method(lambda *_: _OK, c_uint),  # setMode
    )


def _method(function: Callable[..., int], *types: Any) -> Any:
    return CFUNCTYPE(c_uint, c_void_p, *types)(function)
