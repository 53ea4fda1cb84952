# Copied here by shaderpipe; do not edit.
"""The base of every generated struct: a buffer of bytes whose members are attributes."""

from __future__ import annotations

import ctypes
import sys
from collections.abc import Mapping, Sized
from functools import lru_cache
from importlib import import_module
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Self, TypeVar, overload

from .arrays import Array
from .kinds import Get, Kind, Set, is_numpy, structured

S = TypeVar("S", bound="Struct")

# Before Python 3.12, a class is a buffer only if it inherits from one. Type checkers are shown none of ctypes.
if TYPE_CHECKING:

    class _Bytes:
        def __buffer__(self, flags: int, /) -> memoryview: ...
        def __len__(self) -> int: ...

else:

    class _Bytes(ctypes.Array):
        __slots__ = ("_views_",)
        _type_ = ctypes.c_ubyte
        _length_ = 0


_CTYPES: Any = type(_Bytes)


class Member(Generic[Get, Set]):
    """`name` is the shader's, where Python needs another."""

    def __init__(self, offset: int, kind: Kind[Get, Set], name: str | None = None) -> None:
        self.offset, self.kind, self.name = offset, kind, name

    if TYPE_CHECKING:

        @overload
        def __get__(self, instance: None, owner: type) -> Self: ...
        @overload
        def __get__(self, instance: Struct, owner: type) -> Get: ...
        def __get__(self, instance: Struct | None, owner: type) -> Get | Self: ...
        def __set__(self, instance: Struct, value: Set) -> None: ...


class _Property(property):
    """What a `Member` becomes in its class. The interpreter calls a property faster than a descriptor of ours."""

    def __init__(self, member: Member[Any, Any], owner: str, attribute: str) -> None:
        self.attribute = attribute
        self.name = member.name or attribute
        self.offset = offset = member.offset
        self.kind = kind = member.kind
        read = kind.read

        def checked(buffer: Any, value: Any) -> None:
            try:
                kind.write(buffer, offset, value)
            except (TypeError, ValueError) as error:
                raise (TypeError if isinstance(error, TypeError) else ValueError)(
                    f"{owner}.{attribute}: {error}"
                ) from None

        super().__init__(lambda buffer: read(buffer, offset), kind.writer(offset, checked))


class _Dtype:
    def __get__(self, instance: object, owner: type[Struct]) -> Any:
        if "_dtype_" not in vars(owner):
            fields = [field for each in owner._members_.values() for field in each.kind.fields(each.name, each.offset)]
            owner._dtype_ = structured(fields, owner._length_)
        return owner._dtype_


class Struct(_Bytes):
    """Its bytes are laid out as the shader expects, and it can be passed wherever bytes can."""

    __slots__ = ()

    nbytes: ClassVar[int]
    dtype: ClassVar[_Dtype] = _Dtype()
    """For NumPy."""

    _length_: ClassVar[int]
    _shape_: ClassVar[str]
    """Equal for structs that have the same members at the same offsets."""
    _defaults_: ClassVar[Mapping[str, Any]] = {}
    _members_: ClassVar[dict[str, _Property]] = {}
    """By the shader's names."""
    _tail_: ClassVar[_Property | None] = None
    _declared_: ClassVar[Any]
    _dtype_: ClassVar[Any]

    def __init_subclass__(cls) -> None:
        own = [_Property(each, cls.__name__, name) for name, each in vars(cls).items() if isinstance(each, Member)]
        cls.nbytes = cls._length_
        if "_declared_" not in vars(cls):
            cls._declared_ = cls
        if own:
            for member in own:
                setattr(cls, member.attribute, member)
            cls._members_ = {**cls._members_, **{member.name: member for member in own}}
            kind = own[-1].kind
            if cls._tail_ or (isinstance(kind, Array) and kind.resizable):
                cls._tail_ = own[-1]

    def __new__(cls, /, **values: Any) -> Self:
        tail = cls._tail_
        if tail and cls is cls._declared_ and isinstance(elements := values.get(tail.attribute), Sized):
            return super().__new__(cls._with_length_(len(elements)))
        return super().__new__(cls)

    def __init__(self, /, **values: Any) -> None:
        for name, value in ({**self._defaults_, **values} if self._defaults_ else values).items():
            if not isinstance(getattr(type(self), name, None), _Property):
                raise TypeError(self._no_member_(name, [each.attribute for each in self._members_.values()]))
            setattr(self, name, value)

    @classmethod
    def _no_member_(cls, name: str, known: list[str]) -> str:
        import difflib

        close = difflib.get_close_matches(str(name), known, 1)
        return f"{cls.__name__} has no member {name!r}" + (f"; did you mean {close[0]!r}?" if close else "")

    @classmethod
    def _member_(cls, name: str) -> _Property:
        if name not in cls._members_:
            raise KeyError(cls._no_member_(name, list(cls._members_)))
        return cls._members_[name]

    @classmethod
    def _tail_array_(cls) -> tuple[_Property, Array[Any, Any]]:
        if cls._tail_ is None:
            raise TypeError(f"{cls.__name__} does not end in an array whose length can be chosen")
        assert isinstance(cls._tail_.kind, Array)
        return cls._tail_, cls._tail_.kind

    @classmethod
    def _with_length_(cls, length: int) -> type[Self]:
        resized: type[Self] = _resized(cls._declared_, length)
        return resized

    @classmethod
    def size_for(cls, length: int) -> int:
        """The bytes needed for `length` elements of the array that ends the block."""
        tail, array = cls._tail_array_()
        if length < 0:
            raise ValueError(f"{cls.__name__}.{tail.attribute} cannot have {length} elements")
        return tail.offset + length * array.stride

    @classmethod
    def sized(cls, length: int) -> Self:
        """A zeroed block that ends in `length` elements."""
        return cls._with_length_(length)()

    @classmethod
    def from_buffer(cls, buffer: Any, offset: int = 0) -> Self:
        """Shares a writable buffer's memory, and copies a read-only one. A runtime-sized array takes all the rest."""
        with memoryview(buffer) as view:
            available, readonly = view.nbytes - offset, view.readonly
        if cls._tail_:
            tail, array = cls._tail_array_()
            if array.resizable and not array.length:
                cls = cls._with_length_(max(available - tail.offset, 0) // array.stride)
        if offset < 0 or available < cls._length_:
            raise ValueError(f"{cls.__name__} needs {cls._length_} bytes at offset {offset}, and there are {available}")
        made: Self = (_CTYPES.from_buffer_copy if readonly else _CTYPES.from_buffer)(cls, buffer, offset)
        return made

    @classmethod
    def offset_of(cls, name: str) -> int:
        """Of the member with this name in the shader."""
        return cls._member_(name).offset

    @classmethod
    def numpy_view(cls, records: Any, name: str) -> Any:
        """One member of every record in a buffer, as a NumPy view with no padding and matrices as [row, column]."""
        member, numpy = cls._member_(name), import_module("numpy")
        data = records if is_numpy(records) or not hasattr(records, "__array__") else numpy.asarray(records)
        count, extra = divmod(data.nbytes if is_numpy(data) else memoryview(data).nbytes, cls._length_)
        if extra or (is_numpy(data) and data.dtype.names and data.dtype != cls.dtype):
            raise ValueError(f"expected whole records of {cls.__name__}")
        kind = Array(member.kind, count, stride=cls._length_)
        return kind.numpy_view(data, member.offset if count else 0)

    def __getitem__(self, name: str) -> Any:
        return getattr(self, self._member_(name).attribute)

    def __setitem__(self, name: str, value: Any) -> None:
        setattr(self, self._member_(name).attribute, value)

    __iter__ = None

    def __bool__(self) -> bool:
        return True

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Struct) or other._shape_ != self._shape_:
            return NotImplemented
        return all(self[name] == other[name] for name in self._members_)

    def __reduce__(self) -> tuple[Any, ...]:
        length = self._tail_array_()[1].length if self._tail_ else None
        return _restore, (self._declared_, length, bytes(self))

    def __repr__(self) -> str:
        members = (f"{each.attribute}={getattr(self, each.attribute)!r}" for each in self._members_.values())
        return f"{type(self).__name__}({', '.join(members)})"


@lru_cache(maxsize=256)
def _resized(cls: type[S], length: int) -> type[S]:
    tail, array = cls._tail_array_()
    if length == array.length and length:
        return cls
    body = {
        "__slots__": (),
        "__module__": cls.__module__,
        "_length_": cls.size_for(length),
        "_declared_": cls,
        tail.attribute: Member(tail.offset, Array(array.element, length, stride=array.stride), tail.name),
    }
    resized: type[S] = _CTYPES(cls.__name__, (cls,), body)
    return resized


def _restore(cls: type[S], length: int | None, data: bytes) -> S:
    return (cls if length is None else cls._with_length_(length)).from_buffer(data)


class Nested(Kind[S, S]):
    """A struct inside another."""

    def __init__(self, struct: type[S]) -> None:
        self.struct = struct
        self.size = struct._length_
        self.extent = max(member.offset + member.kind.extent for member in struct._members_.values())

    def read(self, buffer: Any, offset: int) -> S:
        view: S = _CTYPES.from_buffer(self.struct, buffer, offset)
        return view

    def store(self, buffer: Any, offset: int, value: Any) -> None:
        if is_numpy(value) and not value.shape:
            self.store_numpy(buffer, offset, (), value)
        elif isinstance(value, Struct) and value._shape_ == self.struct._shape_ and len(value) >= self.extent:
            memoryview(buffer).cast("B")[offset : offset + self.extent] = memoryview(value).cast("B")[: self.extent]
        else:
            got = f"a {type(value).__name__}" + (" of another layout" if isinstance(value, Struct) else "")
            raise TypeError(f"expected a {self.struct.__name__}, got {got}")

    def dtype(self) -> Any:
        return self.struct.dtype

    def store_numpy(self, buffer: Any, offset: int, strides: tuple[int, ...], values: Any) -> None:
        if values.dtype != self.dtype():
            raise TypeError(f"expected an array of {self.struct.__name__}.dtype, got {values.dtype}")
        if values.size:
            numpy = sys.modules["numpy"]
            data = numpy.ascontiguousarray(values).view("B").reshape(*values.shape, self.size)[..., : self.extent]
            numpy.ndarray(data.shape, "B", buffer, offset, (*strides, 1))[...] = data
