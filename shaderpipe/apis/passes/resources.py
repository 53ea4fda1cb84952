"""Finds the slot of each resource variable, and declares blocks in a way that an API accepts."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from shaderpipe.apis.passes.words import as_words
from shaderpipe.compilers.job import PortJob
from shaderpipe.interface.descriptors import STAGE_BITS
from shaderpipe.interface.ports import PUSH, Place, Slot
from shaderpipe.reflect.constants import Constants
from shaderpipe.reflect.type_reader import TypeReader
from shaderpipe.reflect.types import Struct
from shaderpipe.spirv.editor import Editor
from shaderpipe.spirv.grammar import Decoration, Op, StorageClass
from shaderpipe.spirv.index import Index
from shaderpipe.spirv.module import Instruction
from shaderpipe.spirv.operands import decoration_kind, inner_types

_BLOCKS = (StorageClass.Uniform, StorageClass.StorageBuffer, StorageClass.PushConstant)
_LAYOUT = (Decoration.Offset, Decoration.ArrayStride, Decoration.MatrixStride, Decoration.RowMajor, Decoration.ColMajor)
_ACCESSES = {"read": Decoration.NonWritable, "write": Decoration.NonReadable}


class Variable(NamedTuple):
    id: int
    place: Place
    slot: Slot | None
    """None for a sampler."""
    sampler: Slot | None
    """For a sampler, or a texture that comes with one."""


def slots_of(job: PortJob) -> list[Slot]:
    """Those that its stage has."""
    return [each for each in job.map.slots if each.stages & STAGE_BITS[job.part.stage][0]]


def variables(editor: Editor, job: PortJob) -> list[Variable]:
    slots, found = slots_of(job), []
    resources = {each.place: each for each in reversed(slots) if each.kind != "sampler"}
    samplers = {each.place if each.kind == "sampler" else each.sampler_place: each for each in reversed(slots)}
    for each in editor.variables(StorageClass.UniformConstant, *_BLOCKS):
        id, type = each.operands[1], editor.type_of(each.operands[1])
        place = PUSH if each.operands[2] == StorageClass.PushConstant else editor.place(id)
        op = editor.definitions[type.operands[1]].op if type.op in (Op.TypeArray, Op.TypeRuntimeArray) else type.op
        sampler = samplers.get(place) if op in (Op.TypeSampler, Op.TypeSampledImage) else None
        found.append(Variable(id, place, None if op == Op.TypeSampler else resources.get(place), sampler))
    return found


def separate_blocks(editor: Editor) -> None:
    """Give each buffer a struct that no other has, since its name and its access are written on the struct."""
    ids = [each.operands[1] for each in editor.variables(*_BLOCKS)]
    users = Counter(editor.type_of(id).operands[0] for id in ids)
    for id in ids:
        old, *members = editor.type_of(id).operands
        users[old] -= 1
        if not users[old]:
            continue
        new = editor.define(Op.TypeStruct, *members)
        for note in editor.module.find(Op.Name, Op.MemberName, Op.MemberDecorate):
            if note.operands[0] == old:
                editor.module.add(note.op, new, *note.operands[1:])
        editor.mark(new, Decoration.BufferBlock if editor.has(old, Decoration.BufferBlock) else Decoration.Block)
        editor.redeclare(id, editor.definitions[id].operands[2], new)
        for load in editor.each(Op.Load):
            if load.operands[2] == id:
                editor.replace(load)
                editor.emit(Op.CopyLogical, old, editor.emit(Op.Load, new, id), result=load.operands[1])


def declare_blocks(
    editor: Editor, found: list[Variable], can_declare: Callable[[Struct, bool], bool], keep_push: bool = False
) -> None:
    """Make push constants a uniform block, give storage its slot's access, and read by words what cannot be declared.

    `can_declare` is told whether the block is a uniform one. Variables that share a buffer are read by words too.
    """
    index = Index(editor.module.write())
    types = TypeReader(index, Constants(index), "glsl")
    buffers: dict[Slot, dict[int, Struct]] = {}
    for id, _, slot, _ in found:
        if slot and isinstance(block := types.read(editor.type_of(id).operands[0]), Struct):
            buffers.setdefault(slot, {})[id] = block
    for slot, blocks in buffers.items():
        if slot.place == PUSH and not keep_push:
            editor.move(list(blocks), StorageClass.Uniform)
        uniform = slot.kind == "uniform_buffer" and not (slot.place == PUSH and keep_push)
        if len(blocks) > 1 or not all(can_declare(each, uniform) for each in blocks.values()):
            as_words(editor, blocks, uniform)
    for id, _, slot, _ in found:
        if slot and slot.kind.startswith("storage"):
            _set_access(editor, id, slot.access)
    _forget_layouts(editor, [editor.type_of(next(iter(blocks))).operands[0] for blocks in buffers.values()])


def _forget_layouts(editor: Editor, kept: list[int]) -> None:
    """Of all types but those in these blocks. The others now describe only values, and naga would still judge them."""
    for type in kept:
        kept += set(inner_types(editor.definitions[type])).difference(kept)
    marks = editor.module.find(Op.Decorate, Op.MemberDecorate)
    gone = [each for each in marks if decoration_kind(each) in _LAYOUT and each.operands[0] not in kept]
    for each in gone:
        editor.undecorate(each.operands[0], Decoration.Block, Decoration.BufferBlock)
    editor.module.remove(gone)


def _set_access(editor: Editor, variable: int, access: str) -> None:
    type, wanted = editor.type_of(variable), {_ACCESSES[access]} if access in _ACCESSES else set()
    marks: list[Instruction] = [
        each
        for each in editor.module.find(Op.MemberDecorate)
        if each.operands[0] == type.operands[0] and each.operands[2] in _ACCESSES.values()
    ]
    on_members = Counter(each.operands[2] for each in marks)
    own = {kind for kind in _ACCESSES.values() if editor.has(variable, kind)}
    if own | set(on_members) != wanted or any(count != len(type.operands) - 1 for count in on_members.values()):
        editor.module.remove(marks)
        editor.undecorate(variable, *_ACCESSES.values())
        for kind in wanted:
            editor.mark(variable, kind)
