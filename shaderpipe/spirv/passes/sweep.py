"""Removes what a module's one entry point never reaches: functions, variables, constants, types and their notes."""

from shaderpipe.spirv.grammar import OPERANDS, BuiltIn, Decoration, Op
from shaderpipe.spirv.module import DECORATIONS, MEMBER_DECORATIONS, Instruction, Module, decode_string

_NOTES = frozenset((Op.Name, Op.MemberName, Op.TypeForwardPointer, *DECORATIONS, *MEMBER_DECORATIONS))
IMAGE_ACCESSES = range(Op.ImageSampleImplicitLod, Op.ImageWrite + 1)
"""The opcodes that end in a mask of image operands, and then those operands."""
_IDS_BEFORE_LITERALS = {Op.CompositeExtract: 1, Op.CompositeInsert: 2, Op.VectorShuffle: 2}


def id_positions(instruction: Instruction) -> list[int]:
    """Which operands are ids, the result and its type among them. Of an instruction newer than our tables, all."""
    op, count = instruction.op, len(instruction.operands)
    letters = OPERANDS[op][1] if op in OPERANDS else "*"
    found = [at for at, letter in enumerate(letters[:count]) if letter in "tri"]
    if letters.endswith("*"):
        found += range(len(letters) - 1, count)
    elif op in IMAGE_ACCESSES:
        found += range(len(letters), count)
    elif op == Op.Switch:
        found += range(3, count, 2)
    elif op == Op.SpecConstantOp:
        found += range(3, count)[: _IDS_BEFORE_LITERALS.get(instruction.operands[2])]
    elif op == Op.ExecutionModeId:
        found += range(2, count)
    return found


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
        start = decode_string(entry.operands, 2)[1]
        entry.operands[start:] = [id for id in entry.operands[start:] if id in live]


def _is_root(note: Instruction) -> bool:
    decoration = note.operands[1:] if note.op == Op.Decorate else []
    return decoration[:1] == [Decoration.SpecId] or decoration == [Decoration.BuiltIn, BuiltIn.WorkgroupSize]
