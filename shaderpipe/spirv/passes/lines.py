"""Carries `OpLine` through the SPIRV-Tools linker, which renumbers every id but the one that names a line's file."""

from __future__ import annotations

from collections.abc import Sequence

from shaderpipe.spirv.grammar import Op
from shaderpipe.spirv.module import Module

Places = list[tuple[tuple[int, ...], int]]
"""The words of a file's name, and a column."""


def set_aside(modules: Sequence[Module]) -> Places:
    """Replace each line's column, which the linker leaves alone, by an index into the list that is returned."""
    places: Places = []
    for module in modules:
        files = {string.operands[0]: tuple(string.operands[1:]) for string in module.find(Op.String)}
        for line in module.find(Op.Line):
            places.append((files.get(line.operands[0], ()), line.operands[2]))
            line.operands[2] = len(places) - 1
    return places


def restore(module: Module, places: Places) -> None:
    files = {tuple(string.operands[1:]): string.operands[0] for string in module.find(Op.String)}
    for line in module.find(Op.Line):
        name, line.operands[2] = places[line.operands[2]]
        line.operands[0] = files.get(name, 0)
