"""How many bytes and how many locations a type takes."""

from __future__ import annotations

from shaderpipe.reflect.types import Array, Matrix, Pointer, Scalar, Struct, Type, Vector


def size_of(type: Type) -> int:
    """Bytes up to the end of the last member. A runtime-sized array counts as empty.

    An array or a matrix takes its full stride for every element, the last included.
    A type that has no explicit layout, as in shared memory, is taken to be tightly packed.
    """
    match type:
        case Scalar():
            return type.bits // 8
        case Vector():
            return type.element.bits // 8 * type.count
        case Matrix(stride=None):
            return type.element.bits // 8 * type.columns * type.rows
        case Matrix(stride=int(stride)):
            return stride * (type.rows if type.row_major else type.columns)
        case Array():
            return (type.length or 0) * (type.stride or size_of(type.element))
        case Struct():
            end = 0
            for member in type.members:
                end = max(end, (end if member.offset is None else member.offset) + size_of(member.type))
            return end
        case Pointer():
            return 8
    return 0


def location_count(type: Type) -> int:
    """How many locations an input or output of this type spans."""
    match type:
        case Vector():
            return 2 if type.element.bits == 64 and type.count > 2 else 1
        case Matrix():
            return type.columns * (2 if type.element.bits == 64 and type.rows > 2 else 1)
        case Array():
            return (type.length or 0) * location_count(type.element)
        case Struct():
            count = 0
            for member in type.members:
                count += location_count(member.type)
            return count
    return 1


def components_at(type: Type, location: int, first: int = 0) -> range:
    """The components that a type fills in one of its locations, counted from 0, if it starts at component `first`."""
    match type:
        case Array():
            return components_at(type.element, location % (location_count(type.element) or 1), first)
        case Matrix():
            column = Vector(type.element, type.rows)
            return components_at(column, location % location_count(column), first)
        case Struct():
            for member in type.members:
                if location < location_count(member.type):
                    return components_at(member.type, location)
                location -= location_count(member.type)
            return range(0)
        case Vector():
            width = type.count * (2 if type.element.bits == 64 else 1)
        case _:
            width = 2 if size_of(type) == 8 else 1
    return range(first, min(first + width, 4)) if location == 0 else range(first + width - 4)


def round_up(value: int, step: int) -> int:
    return -(-value // step) * step
