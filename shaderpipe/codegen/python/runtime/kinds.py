# Copied here by shaderpipe; do not edit.
"""How a value is read from a buffer and written to it, and the kinds of number."""

from __future__ import annotations

import ctypes
import struct
import sys
from collections.abc import Callable, Iterable
from functools import cache
from importlib import import_module
from typing import Any, Generic, SupportsFloat, SupportsIndex, TypeVar

Get = TypeVar("Get")
Set = TypeVar("Set")

Many = Iterable
"""What can be written to a vector, a matrix or an array: a sequence, a NumPy array, or a PyGLM or pyglet value."""
Real = SupportsFloat
Integer = SupportsIndex

Writer = Callable[[Any, Any], None]
"""Takes a buffer and a value."""


def is_numpy(value: object) -> bool:
    """NumPy is never imported for this: whoever has one of its values has imported it."""
    numpy = sys.modules.get("numpy")
    return numpy is not None and isinstance(value, (numpy.ndarray, numpy.generic))


class Kind(Generic[Get, Set]):
    """A type in memory: `Get` is what reading gives, and `Set` what writing takes."""

    extent: int
    """Where its last byte of data ends. Another member may start there."""
    size: int

    def read(self, buffer: Any, offset: int) -> Get:
        raise NotImplementedError

    def store(self, buffer: Any, offset: int, value: Any) -> None:
        """Write a value. If it is refused, part of it may have been written."""
        raise NotImplementedError

    def dtype(self) -> Any:
        """For NumPy, with all `size` bytes."""
        raise NotImplementedError

    def fields(self, name: str, offset: int) -> list[tuple[str, Any, int]]:
        """As part of a structured dtype."""
        return [(name, self.dtype(), offset)]

    def store_numpy(self, buffer: Any, offset: int, strides: tuple[int, ...], values: Any) -> None:
        """Write a NumPy array of these, all or nothing."""
        raise NotImplementedError

    def write(self, buffer: Any, offset: int, value: Any) -> None:
        """Write a value, all or nothing."""
        target = memoryview(buffer).cast("B")[offset : offset + self.extent]
        scratch = bytearray(target)
        self.store(scratch, 0, value)
        target[:] = scratch

    def writer(self, offset: int, checked: Writer) -> Writer:
        """A quicker `checked` for the usual values, which hands it all others."""
        return checked


def structured(fields: list[tuple[str, Any, int]], size: int) -> Any:
    names, formats, offsets = map(list, zip(*fields, strict=True))
    return import_module("numpy").dtype({"names": names, "formats": formats, "offsets": offsets, "itemsize": size})


class Scalar(Kind[Get, Set]):
    def __init__(self, name: str, code: str) -> None:
        self.name = name
        self.code = code
        self.is_float = code in "efd"
        self._wanted = "a number" if self.is_float else f"a {name} as an integer" if "bits" in name else "an integer"
        self._struct = struct.Struct("<" + code)
        self._dtype: Any = None
        self.size = self.extent = self._struct.size

    def read(self, buffer: Any, offset: int) -> Get:
        value: Get = self._struct.unpack_from(buffer, offset)[0]
        return value

    def store(self, buffer: Any, offset: int, value: Any) -> None:
        if is_numpy(value):
            if value.shape:
                raise ValueError(f"expected one number, got an array of shape {value.shape}")
            value = value.item()
        try:
            self._struct.pack_into(buffer, offset, value)
        except (struct.error, OverflowError, TypeError):
            if isinstance(value, (int, float) if self.is_float else int):
                raise ValueError(f"{value!r} does not fit in a {self.name}") from None
            raise TypeError(f"expected {self._wanted}, got {value!r}") from None

    def dtype(self) -> Any:
        if self._dtype is None:
            self._dtype = import_module("numpy").dtype("<" + self.code)
        return self._dtype

    def store_numpy(self, buffer: Any, offset: int, strides: tuple[int, ...], values: Any) -> None:
        numpy, dtype = sys.modules["numpy"], self.dtype()
        if values.dtype.kind not in ("biuf" if self.is_float else "biu"):
            raise TypeError(f"expected {'numbers' if self.is_float else 'integers'}, got an array of {values.dtype}")
        if not values.size:
            return
        if not self.is_float and not numpy.can_cast(values.dtype, dtype):
            for value in (values.min(), values.max()):
                self.store(bytearray(self.size), 0, value)
        numpy.ndarray(values.shape, dtype, buffer, offset, strides)[...] = values

    def writer(self, offset: int, checked: Writer) -> Writer:
        if self.code in "fd" and not offset % self.size and sys.implementation.name == "cpython":
            return _float_setter(self.code, offset)
        # Packing straight into the buffer would zero the old value even when the new one is refused.
        pack, put = self._struct.pack, struct.Struct(f"{self.size}s").pack_into

        def write(buffer: Any, value: Any) -> None:
            try:
                return put(buffer, offset, pack(value))
            except (struct.error, OverflowError, TypeError):
                pass
            return checked(buffer, value)

        return write


@cache
def _float_setter(code: str, offset: int) -> Writer:
    """A ctypes field writes to any ctypes object, and runs no Python. Integers do without, as ctypes wraps them."""
    fields = [("before", ctypes.c_ubyte * offset), ("value", ctypes.c_float if code == "f" else ctypes.c_double)]
    holder: Any = type("Holder", (ctypes.Structure,), {"_fields_": fields})
    setter: Writer = holder.value.__set__
    return setter


float16: Scalar[float, SupportsFloat] = Scalar("float16", "e")
float32: Scalar[float, SupportsFloat] = Scalar("float32", "f")
float64: Scalar[float, SupportsFloat] = Scalar("float64", "d")
int8: Scalar[int, SupportsIndex] = Scalar("int8", "b")
int16: Scalar[int, SupportsIndex] = Scalar("int16", "h")
int32: Scalar[int, SupportsIndex] = Scalar("int32", "i")
int64: Scalar[int, SupportsIndex] = Scalar("int64", "q")
uint8: Scalar[int, SupportsIndex] = Scalar("uint8", "B")
uint16: Scalar[int, SupportsIndex] = Scalar("uint16", "H")
uint32: Scalar[int, SupportsIndex] = Scalar("uint32", "I")
uint64: Scalar[int, SupportsIndex] = Scalar("uint64", "Q")
bfloat16_bits: Scalar[int, SupportsIndex] = Scalar("bfloat16's bits", "H")
floate4m3_bits: Scalar[int, SupportsIndex] = Scalar("floate4m3's bits", "B")
floate5m2_bits: Scalar[int, SupportsIndex] = Scalar("floate5m2's bits", "B")
address: Scalar[int, SupportsIndex] = Scalar("device address", "Q")
