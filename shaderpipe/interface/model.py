"""The host's view of a program: its distinct layouts, which variant has which, and names for what differs."""

from __future__ import annotations

import json
from collections.abc import Hashable, Mapping, Sequence
from math import prod
from typing import Any, TypeVar

from xxhash import xxh3_64_intdigest

from shaderpipe.config.settings import Program, Value
from shaderpipe.interface.describe import describe
from shaderpipe.interface.descriptors import ALL_STAGES, MUTABLE, Binding, find_users, stage_mask
from shaderpipe.interface.layout import Layout, NamedValue, build_layout
from shaderpipe.interface.lowering import Lowering
from shaderpipe.interface.rays import build_rays
from shaderpipe.reflect.model import EntryPoint

T = TypeVar("T", bound=Hashable)

_Cells = dict[tuple[int, ...], int]
"""From the position of a value on each of some axes, to a number."""


def value_word(value: Value) -> str:
    """An axis value as part of a name."""
    if isinstance(value, bool):
        return "true" if value else "false"
    return f"minus{-value}" if isinstance(value, int) and value < 0 else str(value)


class Interface:
    """Derived once for a program. Raises BadSetting or BadGroup."""

    def __init__(
        self,
        program: Program,
        reflections: Sequence[tuple[EntryPoint, ...]],
        variants: Sequence[tuple[tuple[Value, ...], int]],
        named_values: Sequence[tuple[NamedValue, ...]] = (),
    ) -> None:
        """`named_values` has an item for each of `reflections`, or none at all."""
        self.program = program
        self.reflections = reflections
        """The distinct reflections of the unoptimised stages, each with one entry point for each shader."""
        self.variants = variants
        """Each one's values, last axis fastest, and an index into `reflections`. A program with no axes has one."""
        self.language: str = reflections[0][0].language
        self.slot_count = prod(len(axis.values) for axis in program.axes)
        """A variant's slot is its index in the product of the axes, excluded variants counted."""
        self.slots: list[int] = []
        """For each of `variants`."""
        self.layouts: list[Layout] = []
        self.descriptions: list[dict[str, Any]] = []
        self.layout_by_slot: list[int | None] = [None] * self.slot_count

        users = find_users(reflections)
        lowering = Lowering()
        # True equals 1, and an axis may have both.
        positions = [{(type(v), v): i for i, v in enumerate(axis.values)} for axis in program.axes]
        self.layout_of: dict[int, Layout] = {}
        """For each of `reflections`."""
        by_interface: dict[int, int] = {}
        owned = {(each.set, each.binding) for each in program.sets}
        by_text: dict[tuple[str, str], int] = {}
        cells: _Cells = {}
        for values, number in variants:
            if number not in by_interface:
                named = named_values[number] if named_values else ()
                layout = self.layout_of[number] = build_layout(program, reflections[number], named, users, lowering)
                description = describe(layout, program, self.language)
                rest = [each.stages for each in layout.bindings], [layout.types[name].key for name in layout.heap_types]
                text = self._hashed_text(layout, description, owned), repr(rest)
                if text not in by_text:
                    by_text[text] = len(self.layouts)
                    self.layouts.append(layout)
                    self.descriptions.append(description)
                by_interface[number] = by_text[text]
            cell = tuple([known[type(value), value] for known, value in zip(positions, values, strict=True)])
            slot = 0
            for position, axis in zip(cell, program.axes, strict=True):
                slot = slot * len(axis.values) + position
            self.slots.append(slot)
            self.layout_by_slot[slot] = cells[cell] = by_interface[number]

        self.layout_axes, self.layout_cells = _deciding(list(range(len(program.axes))), cells)
        """The axes that decide the layout, and the layout for each of their combinations."""
        labels = [shader.label for shader in program.shaders]
        axes = [(axis.name, axis.values) for axis in program.axes]
        self.rays = build_rays(program, reflections)
        whole = [program.name, labels, axes, self.layout_by_slot, [text for text, _ in by_text]]
        # Without declared groups the hash must stay what games of the first release have.
        self.layout_hash = xxh3_64_intdigest(json.dumps([*whole, self.rays] if program.hit_groups else whole).encode())

        flags: dict[tuple[int, int], int] = {}
        for layout in self.layouts:
            for each in layout.bindings:
                flags[each.set, each.binding] = flags.get((each.set, each.binding), each.stages) & each.stages
        places = sorted(flags.keys() - owned)
        self.visible = [flags[place] for place in places]
        """For each binding that the program owns, the stages that a game built now lets it be used in."""
        self.used = [users[place].stages if place in users else 0 for place in places]
        """And the stages that do use it. A game can take any pack that uses no more than is visible."""
        self._suffixes: dict[tuple[int | None, ...], list[str]] = {}

    def spread(self, per_layout: Sequence[Mapping[str, T]]) -> tuple[dict[str, T], list[dict[str, str]]]:
        """Join what each layout defines. A name with several meanings gets one suffix for each.

        Returns the definitions, and for each layout the name that each of its own now has.
        """
        if len(per_layout) == 1:
            return dict(per_layout[0]), [{name: name for name in per_layout[0]}]
        names = dict.fromkeys(name for each in per_layout for name in each)
        joined: dict[str, T] = {}
        renamed: list[dict[str, str]] = [{} for _ in per_layout]
        for name in names:
            meanings: dict[T, int] = {}
            groups = tuple(
                meanings.setdefault(each[name], len(meanings)) if name in each else None for each in per_layout
            )
            finals = []
            for meaning, suffix in zip(meanings, self._suffixes_for(groups, len(meanings)), strict=True):
                final = name + suffix
                while suffix and (final in names or final in joined):
                    final += "_"
                joined[final] = meaning
                finals.append(final)
            for own, group in zip(renamed, groups, strict=True):
                if group is not None:
                    own[name] = finals[group]
        return joined, renamed

    def _suffixes_for(self, groups: tuple[int | None, ...], count: int) -> list[str]:
        """For each group of layouts: its first variant, by the axes that tell the groups apart."""
        if count == 1:
            return [""]
        if groups not in self._suffixes:
            cells = {cell: group for cell, layout in self.layout_cells.items() if (group := groups[layout]) is not None}
            axes, cells = _deciding(self.layout_axes, cells)
            firsts: dict[int, tuple[int, ...]] = {}
            for cell, group in cells.items():
                firsts.setdefault(group, cell)
            deciding = [self.program.axes[index] for index in axes]
            self._suffixes[groups] = [
                "".join(f"_{a.name}_{value_word(a.values[i])}" for a, i in zip(deciding, firsts[group], strict=True))
                for group in range(count)
            ]
        return self._suffixes[groups]

    def layout_table(self) -> list[int]:
        """The layout for each combination of `layout_axes`, last fastest. An excluded one has the first."""
        sizes = [len(self.program.axes[index].values) for index in self.layout_axes]
        table = [0] * prod(sizes)
        for cell, layout in self.layout_cells.items():
            index = 0
            for position, size in zip(cell, sizes, strict=True):
                index = index * size + position
            table[index] = layout
        return table

    def _hashed_text(self, layout: Layout, description: dict[str, Any], owned: set[tuple[int, int]]) -> str:
        """A game of an earlier release loads a pack only if its hash is the same, so this text can never change.

        It leaves out the stage flags that follow from use, since an edit to a body can change those.
        """
        hashed = tuple(map(self._as_hashed, layout.bindings))
        if layout.heap_types or hashed != layout.bindings:
            types = {name: record for name, record in layout.types.items() if name not in layout.heap_types}
            layout = layout._replace(types=types, bindings=hashed)
            description = describe(layout, self.program, self.language)
        bindings = [
            each if (each["set"], each["binding"]) in owned else {**each, "stages": None}
            for each in description.get("bindings", ())
        ]
        # The keys tell apart nested structs that the description calls by one name.
        return json.dumps([{**description, "bindings": bindings}, [record.key for record in layout.types.values()]])

    def _as_hashed(self, binding: Binding) -> Binding:
        """A compiler's heap counts as its first kind, and an engine's input attachment has the config's stages."""
        if binding.choices and MUTABLE not in binding.flags:
            return binding._replace(kind=binding.choices[0], choices=())
        for owned in self.program.sets if binding.kind == "input_attachment" else ():
            if (owned.set, owned.binding) == (binding.set, binding.binding):
                return binding._replace(stages=stage_mask(owned.stages) or ALL_STAGES)
        return binding


def _deciding(axes: list[int], cells: _Cells) -> tuple[list[int], _Cells]:
    """Drop each axis that the cells' numbers do not depend on."""
    if len(set(cells.values())) == 1:
        return [], {(): next(iter(cells.values()))}
    for index in reversed(range(len(axes))):
        fewer: _Cells = {}
        if all(fewer.setdefault(cell[:index] + cell[index + 1 :], number) == number for cell, number in cells.items()):
            axes, cells = axes[:index] + axes[index + 1 :], fewer
    return axes, cells
