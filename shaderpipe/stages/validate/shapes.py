"""Whether two types are the same to Vulkan, whatever they are called and whichever language wrote them."""

from typing import NamedTuple

from shaderpipe.reflect.types import Array, Matrix, Pointer, Struct, Type
from shaderpipe.stages.validate.unit import Unit, dotted


class Side(NamedTuple):
    path: tuple[str, ...]
    """The members that lead to `type`."""
    type: Type


def difference(first: Type, second: Type) -> tuple[Side, Side] | None:
    """The innermost parts at which two types first differ in shape. Offsets and strides do not count."""
    a, b = first, second
    while isinstance(a, Array) and isinstance(b, Array) and a.length == b.length:
        a, b = a.element, b.element
    if isinstance(a, Struct) and isinstance(b, Struct):
        for x, y in zip(a.members, b.members, strict=False):
            if found := difference(x.type, y.type):
                return Side((x.name, *found[0].path), found[0].type), Side((y.name, *found[1].path), found[1].type)
        same = len(a.members) == len(b.members)
    elif isinstance(a, Matrix) and isinstance(b, Matrix):
        same = (a.element, a.columns, a.rows) == (b.element, b.columns, b.rows)
    else:
        same = a == b or (isinstance(a, Pointer) and isinstance(b, Pointer))
    return None if same else (Side((), first), Side((), second))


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
