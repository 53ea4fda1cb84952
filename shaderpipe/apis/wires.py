"""Gives a vertex stage and a fragment stage the same declaration for each location.

Vulkan lets them differ in size, in qualifiers and in how they group locations. No other API does.
"""

from collections.abc import Iterable, Iterator, Sequence

from shaderpipe.interface.ports import BindingMap, Wire
from shaderpipe.reflect.model import EntryPoint, Varying
from shaderpipe.reflect.types import Array, Matrix, Scalar, Struct, Type, Vector
from shaderpipe.spirv.grammar import Decoration
from shaderpipe.spirv.stage import Stage

INTERPOLATIONS = {
    "Flat": Decoration.Flat,
    "NoPerspective": Decoration.NoPerspective,
    "Centroid": Decoration.Centroid,
    "Sample": Decoration.Sample,
}
Wires = tuple[Wire, ...]


def wires_of(entries: Sequence[EntryPoint], map: BindingMap) -> list[tuple[Wires, Wires]]:
    """The inputs and the outputs of each stage. The fragment stage says how a location is interpolated."""
    sides = [each.outputs if each.stage is Stage.VERTEX else each.inputs for each in entries]
    between = tuple(
        each._replace(symbol=f"varying{each.location}", decorations=_interpolation(each))
        for each in _joined(varying for side in sides for varying in side)
    )
    names = dict(map.attributes)
    found = []
    for entry in entries:
        if entry.stage is Stage.VERTEX:
            inputs = (
                each._replace(symbol=names.get(each.location, f"input{each.location}"))
                for each in _joined(entry.inputs)
            )
            found.append((tuple(each._replace(decorations=()) for each in inputs), between))
        else:
            outputs = _joined(entry.outputs)
            targets = (
                each._replace(symbol=f"target{each.location + each.blend_source}", decorations=()) for each in outputs
            )
            found.append((between, tuple(targets)))
    return found


def _interpolation(wire: Wire) -> tuple[int, ...]:
    return (Decoration.Flat,) if wire.kind != "float" or Decoration.Flat in wire.decorations else wire.decorations


def _joined(varyings: Iterable[Varying]) -> list[Wire]:
    """Of those at one location, the last that is used decides all but the length."""
    found: dict[tuple[int, int], Wire] = {}
    for varying in varyings:
        for wire, used in _wires(varying, frozenset()):
            known = found.get(key := (wire.location, wire.blend_source), wire._replace(decorations=()))
            found[key] = (wire if used else known)._replace(length=max(wire.length, known.length))
    return [found[key] for key in sorted(found)]


def _wires(varying: Varying, inherited: frozenset[str]) -> Iterator[tuple[Wire, bool]]:
    names = inherited | varying.decorations
    for member in varying.members:
        yield from _wires(member, names)
    decorations = tuple(number for name, number in INTERPOLATIONS.items() if name in names)
    for at, (kind, count) in enumerate(() if varying.members else _locations(varying.type)):
        wire = Wire((varying.location or 0) + at, kind, varying.component + count, decorations, varying.index)
        yield wire, varying.read or varying.written


def _locations(type: Type) -> list[tuple[str, int]]:
    match type:
        case Scalar():
            return [(type.kind, 1)]
        case Vector():
            return [(type.element.kind, type.count)]
        case Matrix():
            return [(type.element.kind, type.rows)] * type.columns
        case Array():
            return _locations(type.element) * (type.length or 0)
        case Struct():
            return [each for member in type.members for each in _locations(member.type)]
    return []
