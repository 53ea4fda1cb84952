"""Holds the layout of a module's blocks to the packing that the flags ask for, or says where it is not DXC's."""

import re
from collections.abc import Iterator, Sequence

from shaderpipe.compilers.slang.hlsl import flags
from shaderpipe.compilers.slang.hlsl.bindings import registers_c
from shaderpipe.compilers.slang.hlsl.declarations import Declarations, Variable
from shaderpipe.compilers.slang.hlsl.differences import Fault
from shaderpipe.compilers.slang.hlsl.layout import Layout, Member, Move
from shaderpipe.spirv.grammar import Decoration
from shaderpipe.spirv.module import Module

_GLOBALS = "GlobalParams"


def pack(module: Module, found: Declarations, given: Sequence[str]) -> Iterator[Fault]:
    if "-fvk-use-c-layout" in given:
        return  # DXC has no such packing.
    members: dict[Member, Variable] = {(_GLOBALS, each.name): each for each in found.globals}
    for name, struct in (*found.structs.items(), *((each.head.name, each) for each in found.blocks)):
        members |= {(name, each.name): each for each in struct.members}
    placed: dict[Member, int | None] = {
        key: None for key, each in members.items() if "packoffset" in each.suffix or each.attribute("offset")
    }
    registers = {(_GLOBALS, name): offset for name, offset in registers_c(found).items()}
    placed |= registers
    # Slang lists the globals of a namespace last.
    order = {(_GLOBALS, each.name): at for at, each in enumerate(found.globals)}
    packing = flags.packing(given)
    layout = Layout(module, packing or "relaxed", placed, order)
    moves = list(layout.moves())
    if packing is None and moves:
        # What was the author's to choose is honoured. The rest stays as it is documented.
        for move in Layout(module, "gl", placed, order).moves():
            if move.member[0] == _GLOBALS and move.kind == Decoration.Offset:
                move.decoration.operands[-1] = move.value
        yield from _first_difference(list(layout.moves()), members)
        return
    if shared := next((move for move in moves if layout.is_shared(move)), None):
        yield Fault("shared-struct", members[shared.member].offset if shared.member in members else 0)
        return
    for move in moves:
        # Slang has already written the stride that `GetDimensions` gives.
        if move.kind == Decoration.ArrayStride and move.member not in members and (call := _asks_for_a_stride(found)):
            yield Fault("stride", call)
        move.decoration.operands[-1] = move.value


def _first_difference(moves: list[Move], members: dict[Member, Variable]) -> Iterator[Fault]:
    """In each struct. The later ones follow from it, and so do those in a struct that holds this one."""
    told = set()
    for move in moves:
        owner, name = move.member
        if move.kind == Decoration.Offset and owner not in told and move.member in members:
            follows = any(each.base in told for (struct, _), each in members.items() if struct == owner)
            told.add(owner)
            if follows:
                continue
            where = "the globals" if owner == _GLOBALS else f"`{owner}`"
            message = (
                f"`{name}` is at byte {move.decoration.operands[-1]} of {where}, where DXC puts it at {move.value}"
            )
            yield Fault("packing", members[move.member].offset, message)


def _asks_for_a_stride(found: Declarations) -> int:
    """Where a structured buffer is asked for its dimensions, or 0."""
    names = "|".join(re.escape(each.name) for each in found.members() if "StructuredBuffer" in each.type)
    call = re.search(rf"\b(?:{names})\s*\.\s*GetDimensions\b", found.code)
    return call.start() if call else 0
