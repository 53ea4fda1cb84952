"""How numbers, vectors, matrices and arrays are read from a buffer and written to it."""

from __future__ import annotations

import struct
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from importlib import import_module
from typing import Any, Generic, SupportsFloat, SupportsIndex, TypeVar, overload

Get = TypeVar("Get")
Set = TypeVar("Set")

Many = Iterable
"""What can be written to a vector, a matrix or an array: a sequence, a NumPy array or a PyGLM value."""
Real = SupportsFloat
Integer = SupportsIndex

Writer = Callable[[Any, Any], None]
"""Takes a buffer and a value."""


def is_numpy(value: object) -> bool:
    """NumPy is never imported for this: whoever has one of its values has imported it."""
    numpy = sys.modules.get("numpy")
    return numpy is not None and isinstance(value, (numpy.ndarray, numpy.generic))


def _glm_name(value: object) -> str:
    cls = type(value)
    return cls.__name__ if cls.__module__.rpartition(".")[2] == "glm" else ""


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
        self._struct = struct.Struct("<" + code)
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
            raise TypeError(f"expected {'a number' if self.is_float else 'an integer'}, got {value!r}") from None

    def dtype(self) -> Any:
        return import_module("numpy").dtype("<" + self.code)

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
        # Packing straight into the buffer would zero the old value even when the new one is refused.
        pack, put = self._struct.pack, struct.Struct(f"{self.size}s").pack_into

        def write(buffer: Any, value: Any) -> None:
            try:
                return put(buffer, offset, pack(value))
            except (struct.error, OverflowError, TypeError):
                pass
            return checked(buffer, value)

        return write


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
address: Scalar[int, SupportsIndex] = Scalar("device address", "Q")


class Array(Kind["View[Get, Set]", Iterable[Set]], Generic[Get, Set]):
    """`length` is None if it is runtime-sized. `last` is the last element, if there is no room for a whole stride."""

    def __init__(
        self,
        element: Kind[Get, Set],
        length: int | None,
        *,
        stride: int,
        last: Kind[Any, Any] | None = None,
        spec_ids: tuple[int, ...] = (),
    ) -> None:
        self.element, self.length, self.stride, self.last, self.spec_ids = element, length or 0, stride, last, spec_ids
        self.resizable = length is None or bool(spec_ids)
        self.size = (self.length - 1) * stride + last.size if last else self.length * stride
        self.extent = (self.length - 1) * stride + element.extent if self.length else 0
        inner = element if isinstance(element, Array) else None
        self.leaf: Kind[Any, Any] = inner.leaf if inner else element
        self.shape: tuple[int, ...] = (self.length, *(inner.shape if inner else ()))
        self.strides: tuple[int, ...] = (stride, *(inner.strides if inner else ()))

    def item(self, index: int) -> Kind[Get, Set]:
        return self.last if self.last and index == self.length - 1 else self.element

    def read(self, buffer: Any, offset: int) -> View[Get, Set]:
        return View(self, buffer, offset)

    def items(self, value: Any) -> Sequence[Any]:
        """The value's elements, if it has the right number of them."""
        if not isinstance(value, (tuple, list)):
            if isinstance(value, (str, bytes, Mapping, set, frozenset)) or not isinstance(value, Iterable):
                raise TypeError(f"expected {self.length} elements, got {value!r}")
            value = list(value)
        if len(value) != self.length:
            raise ValueError(f"expected {self.length} elements, got {len(value)}")
        items: Sequence[Any] = value
        return items

    def store(self, buffer: Any, offset: int, value: Any) -> None:
        if is_numpy(value) and value.dtype.kind != "O":
            if value.shape != self.shape:
                raise ValueError(f"expected the shape {self.shape}, got {value.shape}")
            self.leaf.store_numpy(buffer, offset, self.strides, value)
        else:
            for index, item in enumerate(self.items(value)):
                self.element.store(buffer, offset + index * self.stride, item)

    def write(self, buffer: Any, offset: int, value: Any) -> None:
        if is_numpy(value) and value.dtype.kind != "O":
            self.store(buffer, offset, value)
        else:
            super().write(buffer, offset, value)

    def numpy_view(self, buffer: Any, offset: int) -> Any:
        leaf: Kind[Any, Any] = self
        while isinstance(leaf, Array):
            leaf = leaf.last or leaf.element
        return import_module("numpy").ndarray(self.shape, leaf.dtype(), buffer, offset, self.strides)

    def _repeated(self, length: int) -> Any:
        element = self.element
        dtype = element.dtype() if element.size == self.stride else structured(element.fields("value", 0), self.stride)
        return import_module("numpy").dtype((dtype.base, (length, *dtype.shape)))

    def dtype(self) -> Any:
        return structured(self.fields("value", 0), self.size) if self.last else self._repeated(self.length)

    def fields(self, name: str, offset: int) -> list[tuple[str, Any, int]]:
        if not self.last:
            return super().fields(name, offset)
        whole = self.length - 1
        last = self.last.fields(f"{name}_last" if whole else name, offset + whole * self.stride)
        return [(name, self._repeated(whole), offset), *last] if whole else last

    def _quick_numpy(self, offset: int, order: str, otherwise: Writer) -> Writer:
        """For floats with no padding between them, which NumPy can give as one run of bytes."""
        shape, put = self.shape, struct.Struct(f"{self.extent}s").pack_into
        ndarray = dtype = None

        def write(buffer: Any, value: Any) -> None:
            nonlocal ndarray, dtype
            if type(value) is ndarray and value.shape == shape:
                if value.dtype is dtype:
                    return put(buffer, offset, value.tobytes(order))
                if value.dtype.kind == "f":
                    return put(buffer, offset, value.astype(dtype).tobytes(order))
            elif ndarray is None and is_numpy(value):
                dtype = self.leaf.dtype()
                ndarray = sys.modules["numpy"].ndarray
            return otherwise(buffer, value)

        return write


class Vector(Array[Get, Set]):
    def __init__(self, element: Scalar[Get, Set], length: int) -> None:
        super().__init__(element, length, stride=element.size)
        self._scalar = element

    def items(self, value: Any) -> Sequence[Any]:
        # A quaternion iterates from w, where a shader keeps it last.
        return super().items((value.x, value.y, value.z, value.w) if _glm_name(value).endswith("quat") else value)

    def writer(self, offset: int, checked: Writer) -> Writer:
        pack = struct.Struct(f"<{self.length}{self._scalar.code}").pack
        put = struct.Struct(f"{self.size}s").pack_into

        def write(buffer: Any, value: Any) -> None:
            if type(value) is tuple or type(value) is list:
                try:
                    return put(buffer, offset, pack(*value))
                except (struct.error, OverflowError, TypeError):
                    pass
            return checked(buffer, value)

        return self._quick_numpy(offset, "C", write) if self._scalar.is_float else write


class Matrix(Array["View[float, SupportsFloat]", Iterable[SupportsFloat]]):
    """Indexed [row][column]. It has a `column_stride` if it is stored by columns, and a `row_stride` if by rows."""

    def __init__(
        self,
        element: Scalar[float, SupportsFloat],
        *,
        rows: int,
        columns: int,
        column_stride: int = 0,
        row_stride: int = 0,
        trimmed: bool = False,
    ) -> None:
        super().__init__(
            Array(element, columns, stride=column_stride or element.size), rows, stride=row_stride or element.size
        )
        self._by_rows = bool(row_stride)
        self._vectors, self._width = (rows, columns) if row_stride else (columns, rows)
        self._step = row_stride or column_stride
        self._scalar = element
        self._vector = struct.Struct(f"<{self._width}{element.code}")
        self.size = self.extent if trimmed else self._vectors * self._step

    def store(self, buffer: Any, offset: int, value: Any) -> None:
        if "mat" not in _glm_name(value):
            super().store(buffer, offset, value)
            return
        columns = value.to_list()
        if (len(columns[0]), len(columns)) != self.shape:
            raise ValueError(f"expected {self.shape[0]} rows and {self.shape[1]} columns, got a {_glm_name(value)}")
        for index, vector in enumerate(zip(*columns, strict=True) if self._by_rows else columns):
            self._vector.pack_into(buffer, offset + index * self._step, *vector)

    def dtype(self) -> Any:
        """A plain array only if NumPy would index it as the shader does, so that nothing is transposed unseen."""
        scalar, padded = self._scalar.dtype(), self._step // self._scalar.size
        if self._by_rows and padded == self._width:
            return import_module("numpy").dtype((scalar, self.shape))
        name = "rows" if self._by_rows else "columns"
        whole = self.size // self._step
        fields: list[tuple[str, Any, int]] = [(name, (scalar, (whole, padded)), 0)]
        if whole < self._vectors:
            fields.append((f"{name}_last", (scalar, (self._width,)), whole * self._step))
        return structured(fields, self.size)

    def writer(self, offset: int, checked: Writer) -> Writer:
        if self._step != self._vector.size:
            return checked
        return self._quick_numpy(offset, "C" if self._by_rows else "F", checked)


class View(Sequence[Get], Generic[Get, Set]):
    """A vector, a matrix or an array inside a struct. Writing to it writes to the struct."""

    __slots__ = ("_array", "_buffer", "_offset")

    def __init__(self, array: Array[Get, Set], buffer: Any, offset: int) -> None:
        self._array, self._buffer, self._offset = array, buffer, offset

    def __len__(self) -> int:
        return self._array.length

    def _place(self, index: SupportsIndex) -> tuple[Kind[Get, Set], int]:
        try:
            position = range(len(self))[index]
        except IndexError:
            raise IndexError(f"index {index} is out of range for {len(self)} elements") from None
        return self._array.item(position), self._offset + position * self._array.stride

    @overload
    def __getitem__(self, index: SupportsIndex) -> Get: ...
    @overload
    def __getitem__(self, index: slice) -> list[Get]: ...
    def __getitem__(self, index: SupportsIndex | slice) -> Get | list[Get]:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        kind, offset = self._place(index)
        return kind.read(self._buffer, offset)

    @overload
    def __setitem__(self, index: SupportsIndex, value: Set) -> None: ...
    @overload
    def __setitem__(self, index: slice, value: Iterable[Set]) -> None: ...
    def __setitem__(self, index: SupportsIndex | slice, value: Any) -> None:
        if not isinstance(index, slice):
            kind, offset = self._place(index)
            kind.write(self._buffer, offset, value)
            return
        whole, chosen = self._array, range(len(self))[index]
        if chosen.step < 0:
            raise ValueError("a slice that is assigned to must run forwards")
        part = whole
        if len(chosen) < len(self):
            if "mat" in _glm_name(value):
                raise TypeError("a PyGLM matrix can only be assigned whole")
            part = Array(whole.element, len(chosen), stride=whole.stride * chosen.step)
        part.write(self._buffer, self._offset + chosen.start * whole.stride, value)

    def __iter__(self) -> Iterator[Get]:
        array = self._array
        return (array.item(i).read(self._buffer, self._offset + i * array.stride) for i in range(array.length))

    def tolist(self) -> list[Any]:
        """A copy of its numbers, as nested lists."""
        return [item.tolist() if isinstance(item, View) else item for item in self]

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        array = self._array.numpy_view(self._buffer, self._offset)
        return array.astype(array.dtype if dtype is None else dtype, copy=bool(copy))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, (View, list, tuple)):
            return NotImplemented
        return len(self) == len(other) and all(a == b for a, b in zip(self, other, strict=True))

    def __repr__(self) -> str:
        return repr(self[:]) if len(self) <= 16 else f"{repr(self[:3])[:-1]}, and {len(self) - 3} more]"
