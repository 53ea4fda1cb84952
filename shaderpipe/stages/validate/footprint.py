"""The locations and components that inputs and outputs take."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from shaderpipe.reflect.layout import location_count
from shaderpipe.reflect.model import Varying
from shaderpipe.reflect.types import Array, Matrix, Scalar, Struct, Type, Vector
from shaderpipe.stages.validate.finding import Subject
from shaderpipe.stages.validate.unit import Unit, dotted

# Far past any device, and small enough that a huge array in a prebuilt module costs nothing.
_MOST_SLOTS = 4096
_ADDRESS = Scalar("uint", 64)

Slots = dict[int, Scalar]
"""What each 32-bit component holds, by `4 * location + component`."""


class Leaf(NamedTuple):
    """A variable, or a member of a block or struct, that has no members itself."""

    unit: Unit
    role: Literal["input", "output"]
    root: Varying
    varying: Varying
    path: tuple[str, ...]
    position: tuple[int, ...]
    """The index of each member on the way from `root`."""
    type: Type
    decorations: frozenset[str]
    """Its own and those of what holds it."""
    start: int
    slots: Slots

    def __str__(self) -> str:
        semantic = self.varying.semantic
        text = self.unit.declare(self.type, dotted(self.path))
        return f"{text[:-1]} : {semantic}`" if semantic and semantic != self.path[-1] else text

    @property
    def place(self) -> str:
        return place(self.start)

    def subject(self, note: str = "", members: tuple[str, ...] = ()) -> Subject:
        return Subject(self.unit.shader, self.path + members, note, self.role, self.varying.semantic or "")


class Sides(NamedTuple):
    inputs: list[Leaf]
    outputs: list[Leaf]


def sides_of(unit: Unit) -> Sides:
    return Sides(leaves(unit, "input", unit.entry.inputs), leaves(unit, "output", unit.entry.outputs))


def leaves(unit: Unit, role: Literal["input", "output"], varyings: Iterable[Varying]) -> list[Leaf]:
    found = []

    def add(root: Varying, item: Varying, path: tuple[str, ...], at: tuple[int, ...], marks: frozenset[str]) -> None:
        if item.members and isinstance(item.type, Struct):
            for index, member in enumerate(item.members):
                add(root, member, (*path, member.name), (*at, index), marks | member.decorations)
        elif item.location is not None:
            type = item.type
            if "PerViewNV" in marks and isinstance(type, Array):
                type = type.element
            start = 4 * item.location + item.component
            if slots := _slots(type, start):
                found.append(Leaf(unit, role, root, item, path, at, type, marks, start, slots))

    for varying in varyings:
        add(varying, varying, (varying.name,), (), varying.decorations)
    return found


def place(slot: int) -> str:
    location, component = divmod(slot, 4)
    return f"location {location}, component {component}" if component else f"location {location}"


def builtins(varyings: Iterable[Varying]) -> Iterator[Varying]:
    """Each built-in, whether it stands alone or in a block."""
    for varying in varyings:
        yield from varying.members or (varying,)


def _slots(type: Type, start: int) -> Slots:
    if isinstance(type, Vector):
        width = type.count * (2 if type.element.bits == 64 else 1)
        return dict.fromkeys(range(start, start + min(width, _MOST_SLOTS)), type.element)
    if isinstance(type, Matrix):
        return _slots(Array(Vector(type.element, type.rows), type.columns), start)
    if isinstance(type, Array):
        first, step = _slots(type.element, start), 4 * location_count(type.element)
        count = min(type.length or 1, _MOST_SLOTS // len(first)) if first else 0
        return {slot + index * step: scalar for index in range(max(count, 1)) for slot, scalar in first.items()}
    if isinstance(type, Struct):
        slots: Slots = {}
        for member in type.members:
            if len(slots) < _MOST_SLOTS:
                slots |= _slots(member.type, start)
                start += 4 * location_count(member.type)
        return slots
    return _slots(Vector(type if isinstance(type, Scalar) else _ADDRESS, 1), start)
