"""Gives locations and bindings to what has none. OpenGL matches stages by name, so one name gets one number."""

from __future__ import annotations

import math
import re
from collections.abc import Hashable, Iterator
from itertools import count, pairwise
from typing import NamedTuple

from shaderpipe.source.legacy.draft import Draft, View
from shaderpipe.source.legacy.globals import OPAQUE, Global, Variable, spelled

_DEEPEST_STRUCT = 16
_OLD_PACKINGS = ("shared", "packed")


class _Claim(NamedTuple):
    """A variable or a block that needs a number, or has one."""

    view: View
    declared: Global
    variable: Variable | None
    """None for a block."""
    space: Hashable
    """Among which others it must not overlap."""
    given: int | None
    size: int = 1

    @property
    def name(self) -> str:
        return self.variable.name if self.variable else self.declared.block

    @property
    def place(self) -> Hashable:
        return self.declared.file, self.declared.start, self.name


def drop_unfed_inputs(draft: Draft) -> None:
    """OpenGL lets an input that is never read go without an output."""
    fed: set[tuple[str, int]] = set()
    unfed: list[Global] = []
    for before, view in (pair for pipeline in draft.pipelines for pair in pairwise(pipeline)):
        for each in (each for each in view.globals if view.failed and each.storage == "in" and not each.block):
            names = rf"\b(?:{'|'.join(one.name for one in each.variables)})\b"
            uses = sum(len(re.findall(names.encode(), code)) for code in view.whole.values())
            if "location" in each.layout or uses > len(each.variables) or any(before.find(names)):
                fed.add((each.file, each.start))
            else:
                unfed.append(each)
    for each in (each for each in unfed if (each.file, each.start) not in fed):
        draft.replace(each, (), "no input that nothing feeds")


def number(draft: Draft, free_set: int) -> None:
    """New bindings go into `free_set`."""
    _write(draft, "location", list(_varyings(draft)), {})
    _write(draft, "binding", list(_resources(draft, free_set)), {"set": str(free_set)} if free_set else {})


def _varyings(draft: Draft) -> Iterator[_Claim]:
    for number, pipeline in enumerate(draft.pipelines):
        for position, view in enumerate(pipeline):
            for each in (each for each in view.globals if each.storage in ("in", "out")):
                per_vertex = view.stage == "tesc" or (each.storage == "in" and view.stage in ("tese", "geom"))
                per_vertex = view.stage == "mesh" or (per_vertex and "patch" not in each.qualifiers)
                placed = [member for member in each.members if "location" in member.layout]
                if (each.block or each.variables[0].name).startswith("gl_") or placed:
                    continue
                space, given = (
                    (number, position + (each.storage == "out")),
                    view.number(each.layout.get("location", "")),
                )
                for one in each.variables or [Variable("", ())]:
                    size = _slots(view, each, one.dimensions[per_vertex:], 0)
                    yield _Claim(view, each, None if each.block else one, space, given, size)


def _slots(view: View, declared: Global, dimensions: tuple[str, ...], depth: int) -> int:
    holder = declared if declared.block else view.structs.get(declared.type)
    if holder and depth < _DEEPEST_STRUCT:
        size = sum(_slots(view, each, one.dimensions, depth + 1) for each in holder.members for one in each.variables)
    else:
        type = view.macros.get(declared.type, declared.type)
        matrix = re.fullmatch(r"d?mat(\d)(?:x\d)?", type)
        size = (int(matrix[1]) if matrix else 1) * (2 if re.fullmatch(r"d(?:vec|mat|mat\dx)[34]", type) else 1)
    return size * math.prod(view.number(each) or 1 for each in dimensions)


def _resources(draft: Draft, free_set: int) -> Iterator[_Claim]:
    for number, pipeline in enumerate(draft.pipelines):
        # OpenGL numbers each kind on its own, so a block and a sampler may both have binding 0.
        kinds: dict[int, str] = {}
        for view in sorted(pipeline, key=lambda view: view.failed):
            for each in (each for each in view.globals if each.storage in ("uniform", "buffer")):
                opaque = OPAQUE.fullmatch(view.macros.get(each.type, each.type))
                if not (each.block or opaque) or {"push_constant", "shaderRecordEXT"} & each.layout.keys():
                    continue
                given = view.number(each.layout.get("binding", ""))
                if "binding" in each.layout and (view.number(each.layout.get("set", "0")) != free_set or given is None):
                    continue
                kind = each.storage if each.block else "image" if "image" in each.type else "sampler"
                if given is not None and kinds.setdefault(given, kind) != kind and "set" not in each.layout:
                    given = None if view.failed else given
                for one in [None] if each.block else each.variables:
                    yield _Claim(view, each, one, number, given)


def _solve(claims: list[_Claim]) -> dict[Hashable, int]:
    """By place. Claims get one number if they have one name in one space, or are one line that pipelines share."""
    teams: dict[Hashable, list[_Claim]] = {}
    for claim in claims:
        keys = (claim.place, (claim.space, claim.name))
        team, *others = {id(each): each for each in (teams.setdefault(key, []) for key in keys)}.values()
        team += (*(each for other in others for each in other), claim)
        for each in team:
            teams[each.place] = teams[each.space, each.name] = team
    used: dict[Hashable, set[int]] = {claim.space: set() for claim in claims}
    for claim in claims:
        if claim.given is not None:
            used[claim.space].update(range(claim.given, claim.given + min(claim.size, 1024)))
    numbers: dict[Hashable, int] = {}
    for team in {id(teams[claim.place]): teams[claim.place] for claim in claims}.values():
        size, taken = min(max(each.size for each in team), 1024), set[int]().union(*(used[each.space] for each in team))
        free = (start for start in count() if taken.isdisjoint(range(start, start + size)))
        start = next((each.given for each in team if each.given is not None), next(free))
        for each in team:
            used[each.space].update(range(start, start + size))
            numbers[each.place] = start
    return numbers


def _write(draft: Draft, key: str, claims: list[_Claim], more: dict[str, str]) -> None:
    numbers = _solve(claims)
    for claim in (claim for claim in claims if claim.view.failed):
        declared, text = claim.declared, draft.texts[claim.declared.file]
        old = {("std140" if name in _OLD_PACKINGS else name): value for name, value in declared.layout.items()}
        if claim.given is not None or (key == "location" and key in old):
            new, need = old, "`std140`"
        else:
            new, need = more | old | {key: str(numbers[claim.place])}, f"{key}s"
        if new == declared.layout:
            continue
        if claim.variable and len(declared.variables) > 1:
            own = ((one, str(numbers[claim._replace(variable=one).place])) for one in declared.variables)
            draft.replace(declared, [declared.alone(one, new | {key: at}) for one, at in own], need)
        elif span := declared.layout_span:
            earlier = set(re.findall(r"\w+", text[declared.start : span[0]])) - {key}
            last = {name: value for name, value in new.items() if name not in earlier}
            draft.edit(declared.file, *span, spelled(last), need)
        else:
            draft.edit(declared.file, declared.start, declared.start, f"layout({spelled(new)}) ", need)
