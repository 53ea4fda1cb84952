# Copied here by shaderpipe; do not edit.
"""How vectors, matrices and arrays are read from a buffer and written to it."""

from __future__ import annotations

import ctypes
import struct
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from importlib import import_module
from math import isqrt
from typing import Any, Generic, SupportsFloat, SupportsIndex, overload

from .kinds import Get, Kind, Scalar, Set, Writer, is_numpy, structured

_Indices = tuple[SupportsIndex | slice, ...]


def _glm_name(value: object) -> str:
    cls = type(value)
    return cls.__name__ if cls.__module__.rpartition(".")[2] == "glm" else ""


def _pyglet_columns(value: Any) -> list[Any]:
    """Those of a Mat3 or a Mat4, which is one flat tuple, column after column. Any other value has none."""
    math = sys.modules.get("pyglet.math")
    if math is None or not isinstance(value, (math.Mat3, math.Mat4)):
        return []
    side = isqrt(len(value))
    return [value[start : start + side] for start in range(0, len(value), side)]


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
            # A PyGLM matrix iterates by columns, and so fills an array of vectors. pyglet's does the same here.
            if len(columns := _pyglet_columns(value)) == self.length > 0:
                return columns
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

    def writer(self, offset: int, checked: Writer) -> Writer:
        """Floats from NumPy are written through a NumPy view, which the struct keeps."""
        if not (isinstance(self.leaf, Scalar) and self.leaf.is_float and self.length):
            return checked
        shape, memory = self.shape, ctypes.c_ubyte * self.extent
        ndarray: Any = None

        def write(owner: Any, value: Any) -> None:
            nonlocal ndarray
            if type(value) is not ndarray or value.shape != shape or value.dtype.kind != "f":
                ndarray = ndarray or getattr(sys.modules.get("numpy"), "ndarray", None)
                return checked(owner, value)
            try:
                view = owner._views_[offset]
            except (AttributeError, KeyError):
                # By address, since a view that held its owner would be a cycle, and keep a mapped buffer open.
                view = self.numpy_view(memory.from_address(ctypes.addressof(owner) + offset), 0)
                owner._views_ = {**getattr(owner, "_views_", {}), offset: view}
            view[...] = value
            return None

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
        otherwise = super().writer(offset, checked)

        def write(buffer: Any, value: Any) -> None:
            if type(value) is tuple or type(value) is list:
                try:
                    return put(buffer, offset, pack(*value))
                except (struct.error, OverflowError, TypeError):
                    pass
            return otherwise(buffer, value)

        return write


class Matrix(Array["View[float, SupportsFloat]", Iterable[SupportsFloat] | float]):
    """Indexed [row][column]. It has a `column_stride` if it is stored by columns, and a `row_stride` if by rows.

    Type checkers are told that a row may be a float, which is how pyglet's flat matrices look to them.
    """

    def __init__(
        self,
        element: Scalar[Any, Any],
        *,
        rows: int,
        columns: int,
        column_stride: int = 0,
        row_stride: int = 0,
        trimmed: bool = False,
    ) -> None:
        row: Kind[Any, Any] = Array(element, columns, stride=column_stride or element.size)
        super().__init__(row, rows, stride=row_stride or element.size)
        self._by_rows = bool(row_stride)
        self._vectors, self._width = (rows, columns) if row_stride else (columns, rows)
        self._step = row_stride or column_stride
        self._scalar = element
        self._vector = struct.Struct(f"<{self._width}{element.code}")
        self.size = self.extent if trimmed else self._vectors * self._step

    def store(self, buffer: Any, offset: int, value: Any) -> None:
        if columns := value.to_list() if "mat" in _glm_name(value) else _pyglet_columns(value):
            if (len(columns[0]), len(columns)) != self.shape:
                rows, width = self.shape
                raise ValueError(f"expected {rows} rows and {width} columns, got a {type(value).__name__}")
            value = list(zip(*columns, strict=True))
        if type(value) in (list, tuple) and all(type(row) in (list, tuple) for row in value):
            try:
                vectors = value if self._by_rows else zip(*value, strict=True)
                for index, vector in zip(range(self._vectors), vectors, strict=True):
                    self._vector.pack_into(buffer, offset + index * self._step, *vector)
                return
            except (struct.error, OverflowError, TypeError, ValueError):
                pass  # The slow way says what is wrong.
        super().store(buffer, offset, value)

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
        if self._by_rows or self._step != self._vector.size or self._scalar.code not in "fd":
            return super().writer(offset, checked)
        # PyGLM keeps a matrix just as we do here.
        twin = f"{'d' if self._scalar.code == 'd' else ''}mat{self._vectors}x{self._width}"
        put = struct.Struct(f"{self.size}s").pack_into

        def write(buffer: Any, value: Any) -> None:
            return put(buffer, offset, value.to_bytes()) if _glm_name(value) == twin else checked(buffer, value)

        return super().writer(offset, write)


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

    def _descend(self, indices: _Indices) -> tuple[View[Any, Any], SupportsIndex | slice]:
        """The view that the last index applies to, and that index."""
        view: Any = self
        for index in indices[:-1]:
            if isinstance(index, slice):
                raise TypeError("only the last index can be a slice; numpy.asarray gives a view that takes any")
            view = view[index]
            if not isinstance(view, View):
                break
        if not indices or not isinstance(view, View):
            raise IndexError(f"got {len(indices)} indices for the shape {self._array.shape}")
        return view, indices[-1]

    @overload
    def __getitem__(self, index: SupportsIndex) -> Get: ...
    @overload
    def __getitem__(self, index: slice) -> list[Get]: ...
    @overload
    def __getitem__(self, index: _Indices) -> Any: ...
    def __getitem__(self, index: SupportsIndex | slice | _Indices) -> Any:
        if isinstance(index, tuple):
            view, last = self._descend(index)
            return view[last]
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        kind, offset = self._place(index)
        return kind.read(self._buffer, offset)

    @overload
    def __setitem__(self, index: SupportsIndex, value: Set) -> None: ...
    @overload
    def __setitem__(self, index: slice, value: Iterable[Set]) -> None: ...
    @overload
    def __setitem__(self, index: _Indices, value: Any) -> None: ...
    def __setitem__(self, index: SupportsIndex | slice | _Indices, value: Any) -> None:
        if isinstance(index, tuple):
            view, last = self._descend(index)
            view[last] = value
            return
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
            if _pyglet_columns(value) and len(value) != len(chosen):
                raise TypeError("a pyglet matrix can only be assigned whole")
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
