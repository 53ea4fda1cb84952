"""Finds a struct that two programs lay out differently, though one buffer seems meant for both.

Nothing says that two programs share a buffer, so the signs must all agree: the shaders are in one folder, the struct
has one name and one binding, and all the members of one of the two layouts are in the other too.
"""

from __future__ import annotations

import marshal
from collections.abc import Iterator, Mapping
from typing import NamedTuple

Place = tuple[str, int, int, str]
"""A folder, a set, a binding and the name of a struct."""
Structs = list[tuple[Place, str, bytes]]
"""Each with the label of a shader that has it, and its `_Layout`, which is read only if there is another."""


class _Layout(NamedTuple):
    members: dict[str, tuple[int, str]]
    """The offset and the type of each."""
    stride: int
    """If it is the element of an array, or else 0."""


class Side(NamedTuple):
    program: str
    label: str


class Mismatch(NamedTuple):
    """It has no lines, since those move with edits that change no layout."""

    message: str
    struct: str
    sides: tuple[Side, Side]


def mismatches(programs: Mapping[str, Structs]) -> Iterator[Mismatch]:
    users: dict[Place, dict[bytes, list[Side]]] = {}
    for program, structs in programs.items():
        for place, label, layout in structs:
            users.setdefault(place, {}).setdefault(layout, []).append(Side(program, label))
    for place, layouts in users.items():
        if len(layouts) > 1 and place[3] and (found := next(_among(place, layouts), None)):
            yield found


def _among(place: Place, users: dict[bytes, list[Side]]) -> Iterator[Mismatch]:
    layouts = [(_Layout(*marshal.loads(data)), sides) for data, sides in users.items()]
    having: dict[str, list[tuple[_Layout, list[Side]]]] = {}
    for each in layouts:
        for member in each[0].members:
            having.setdefault(member, []).append(each)
    for ours, our_sides in layouts:
        # One member is too weak a sign: it is how a generic buffer looks.
        rivals = min((having[member] for member in ours.members), key=len) if len(ours.members) > 1 else []
        for theirs, their_sides in rivals:
            if ours.members.keys() <= theirs.members.keys() and (difference := _difference(ours, theirs)):
                # A program that has both layouts has them in different variants, on purpose.
                both = {each.program for each in our_sides} & {each.program for each in their_sides}
                if not both:
                    _, set, binding, struct = place
                    first, second = our_sides[0], their_sides[0]
                    message = (
                        f"`{struct}` at set {set}, binding {binding} has two layouts: "
                        f"{difference[0]} in `{first.program}`, but {difference[1]} in `{second.program}`"
                    )
                    yield Mismatch(message, struct, (first, second))


def _difference(ours: _Layout, theirs: _Layout) -> tuple[str, str] | None:
    """A block may leave out members at its end. The element of an array may not."""
    for name, (offset, type) in ours.members.items():
        other_offset, other_type = theirs.members[name]
        if offset != other_offset:
            return f"`{name}` is at offset {offset}", f"at {other_offset}"
        if type != other_type:
            return f"`{name}` is `{type}`", f"`{other_type}`"
    if ours.stride and theirs.stride and ours.stride != theirs.stride:
        return f"its elements are {ours.stride} bytes apart", str(theirs.stride)
    return None
