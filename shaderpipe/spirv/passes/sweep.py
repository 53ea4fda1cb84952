"""Removes what a module's one entry point never reaches: functions, variables, constants, types and their notes."""

from shaderpipe.spirv.grammar import Decoration, Op
from shaderpipe.spirv.module import (
    DECORATIONS,
    MEMBER_DECORATIONS,
    Instruction,
    Module,
    interface_of,
    set_interface,
)
from shaderpipe.spirv.operands import WORKGROUP_SIZE, id_positions

_NOTES = frozenset((Op.Name, Op.MemberName, Op.TypeForwardPointer, *DECORATIONS, *MEMBER_DECORATIONS))


def sweep(module: Module, keep: set[int]) -> None:
    """`keep` has ids that stay though unused. Specialization constants always do, as the host may set them."""
    owners: dict[int, list[Instruction]] = {}
    rest: list[Instruction] = []
    function: list[Instruction] | None = None
    for each in module.instructions:
        if each.op == Op.Function:
            function = owners[each.operands[1]] = []
        if function is not None:
            function.append(each)
        elif (id := each.result) is not None:
            owners[id] = [each]
        else:
            rest.append(each)

    pending = [*keep, *(each.operands[0] for each in rest if _is_root(each))]
    # Of an entry point, this is the function and not the list of variables.
    pending += (each.operands[at] for each in rest if each.op not in _NOTES for at in id_positions(each))
    live: set[int] = set()
    while pending:
        if (id := pending.pop()) not in live:
            live.add(id)
            pending += (each.operands[at] for each in owners.get(id, ()) for at in id_positions(each))
    module.remove(
        [each for id, own in owners.items() if id not in live for each in own]
        + [each for each in rest if each.op in _NOTES and each.operands[0] not in live]
    )
    for entry in module.find(Op.EntryPoint):
        set_interface(entry, [id for id in interface_of(entry) if id in live])


def _is_root(note: Instruction) -> bool:
    decoration = note.operands[1:] if note.op == Op.Decorate else []
    return decoration[:1] == [Decoration.SpecId] or decoration == WORKGROUP_SIZE
