"""Objects in the manner of COM, as Slang and DXC have them: a pointer to a table of virtual functions."""

import contextlib
import ctypes
from collections.abc import Iterator
from ctypes import CFUNCTYPE, POINTER, c_size_t, c_uint, c_void_p
from typing import Any

Out = POINTER(c_void_p)

# A method is its place in the table, its result and its arguments.
_RELEASE = (2, c_uint)
_BLOB_POINTER = (3, c_void_p)
_BLOB_SIZE = (4, c_size_t)


class Object:
    """A C++ object whose virtual functions are Python's."""

    def __init__(self, *methods: Any) -> None:
        self._methods = methods
        self._table = (c_void_p * len(methods))(*(ctypes.cast(method, c_void_p) for method in methods))
        self._this = ctypes.pointer(self._table)
        self.address = ctypes.addressof(self._this)


def call(this: c_void_p, method: tuple[Any, ...], *arguments: object) -> Any:
    index, result, *types = method
    table = ctypes.cast(this, POINTER(Out))[0]
    return CFUNCTYPE(result, c_void_p, *types)(table[index])(this, *arguments)


def content(blob: c_void_p) -> bytes:
    return ctypes.string_at(call(blob, _BLOB_POINTER), call(blob, _BLOB_SIZE)) if blob else b""


@contextlib.contextmanager
def objects(count: int) -> Iterator[list[c_void_p]]:
    """Empty places for a library to put objects in. Those that it fills are released afterwards."""
    places = [c_void_p() for _ in range(count)]
    try:
        yield places
    finally:
        for place in filter(None, reversed(places)):
            call(place, _RELEASE)
