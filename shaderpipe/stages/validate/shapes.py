"""Whether two types are the same to Vulkan, whatever they are called and whichever language wrote them."""

from typing import NamedTuple

from shaderpipe.reflect.types import Array, Matrix, Pointer, Struct, Type
from shaderpipe.stages.validate.unit import Unit, dotted


class Side(NamedTuple):
    path: tuple[str, ...]
    """The members that lead to `type`."""
    type: Type


def difference(first: Type, second: Type, in_memory: bool = False) -> tuple[Side, Side] | None:
    """The innermost parts at which two types first differ in shape. Offsets and strides do not count.

    Between stages Vulkan matches matrices in SPIR-V's terms. `in_memory`, it is their authors' terms that count.
    """
    a, b = first, second
    while isinstance(a, Array) and isinstance(b, Array) and a.length == b.length:
        a, b = a.element, b.element
    if isinstance(a, Struct) and isinstance(b, Struct):
        for x, y in zip(a.members, b.members, strict=False):
            if found := difference(x.type, y.type, in_memory):
                return Side((x.name, *found[0].path), found[0].type), Side((y.name, *found[1].path), found[1].type)
        same = len(a.members) == len(b.members)
    elif isinstance(a, Matrix) and isinstance(b, Matrix):
        if in_memory:
            a, b = as_written(a), as_written(b)
        same = (a.element, a.columns, a.rows) == (b.element, b.columns, b.rows)
    else:
        same = a == b or (isinstance(a, Pointer) and isinstance(b, Pointer))
    return None if same else (Side((), first), Side((), second))


def as_written(matrix: Matrix) -> Matrix:
    """With the columns, rows and order that its author means by those words."""
    if not matrix.transposed:
        return matrix
    return Matrix(matrix.element, matrix.rows, matrix.columns, matrix.stride, not matrix.row_major)


def crossed(first: Type, second: Type) -> tuple[Side, Side] | None:
    """In types of one shape, the first members that meet although the other type has the second's name elsewhere."""
    a, b = innermost(first), innermost(second)
    if isinstance(a, Struct) and isinstance(b, Struct):
        names = {member.name for member in a.members if member.name}
        for x, y in zip(a.members, b.members, strict=True):
            if x.name != y.name and y.name in names:
                return Side((x.name,), x.type), Side((y.name,), y.type)
            if found := crossed(x.type, y.type):
                return Side((x.name, *found[0].path), found[0].type), Side((y.name, *found[1].path), found[1].type)
    return None


def describe(unit: Unit, name: str, side: Side, other: Side) -> str:
    """One side of a difference, inside the variable `name`."""
    text = unit.declare(side.type, dotted((name, *side.path)))
    mine, theirs = innermost(side.type), innermost(other.type)
    if isinstance(mine, Struct) and isinstance(theirs, Struct) and len(mine.members) != len(theirs.members):
        count = len(mine.members)
        text += f" with {count} member{'' if count == 1 else 's'}"
        if count > len(theirs.members):
            extra = mine.members[len(theirs.members)]
            text += f" (among them {unit.declare(extra.type, extra.name)})"
    return text


def innermost(type: Type) -> Type:
    while isinstance(type, Array):
        type = type.element
    return type
