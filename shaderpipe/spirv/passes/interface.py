"""Moves inputs to other locations or another rate, and takes inputs and outputs out of a stage's interface."""

from __future__ import annotations

from collections.abc import Collection, Mapping

from shaderpipe.spirv.builder import Builder
from shaderpipe.spirv.grammar import Capability, Decoration, Op, StorageClass
from shaderpipe.spirv.module import MEMBER_DECORATIONS, Instruction, encode_string
from shaderpipe.spirv.operands import CHAINS, inner_types

Slot = tuple[int, int]
"""A location and a component."""


def move_inputs(builder: Builder, entry: Instruction, moves: Mapping[Slot, Slot]) -> None:
    for variable in builder.interface(entry, StorageClass.Input):
        id, slot = variable.operands[1], _slot(builder, variable)
        if slot is not None and slot in moves:
            location, component = moves[slot]
            builder.decorate(id, Decoration.Location, location)
            if component != slot[1]:
                builder.decorate(id, Decoration.Component, component)


def make_per_primitive(builder: Builder, entry: Instruction, slots: Collection[Slot]) -> None:
    module = builder.module
    chosen = [each for each in builder.interface(entry, StorageClass.Input) if _slot(builder, each) in slots]
    for variable in chosen:
        module.add(Op.Decorate, variable.operands[1], Decoration.PerPrimitiveEXT)
    if chosen:
        builder.capability(Capability.MeshShadingEXT)
        extension = encode_string("SPV_EXT_mesh_shader")
        if all(declared.operands != extension for declared in module.find(Op.Extension)):
            module.add(Op.Extension, *extension)


def make_private(builder: Builder, entry: Instruction, storage: int, slots: Collection[Slot]) -> None:
    """Turn inputs or outputs into private variables, whose stores an optimiser can see to be dead.

    One that cannot be turned safely stays as it is. The caller relists the interface afterwards.
    """
    module = builder.module
    chosen = [variable for variable in builder.interface(entry, storage) if _slot(builder, variable) in slots]
    for variable in chosen:
        pointers = _pointers_into(builder, variable)
        structs = _structs(builder, builder.pointee(variable.operands[0]))
        marks = [mark for id in structs for mark in builder.decorations(id)]
        marks += [mark for mark in module.find(*MEMBER_DECORATIONS) if mark.operands[0] in structs]
        if pointers is None or (marks and _shared(builder, variable, structs)):
            continue
        module.remove(marks + builder.decorations(variable.operands[1]))
        for instruction in (variable, *pointers):
            instruction.operands[0] = builder.pointer(StorageClass.Private, builder.pointee(instruction.operands[0]))
        variable.operands[2] = StorageClass.Private
        builder.hoist(variable.operands[0], variable)


def _slot(builder: Builder, variable: Instruction) -> Slot | None:
    id = variable.operands[1]
    location = builder.decoration(id, Decoration.Location)
    structs = _structs(builder, builder.pointee(variable.operands[0]))
    if structs:
        # A block goes by its first member, which may have a location of its own.
        for mark in builder.module.find(Op.MemberDecorate):
            if mark.operands[:3] == [structs[0], 0, Decoration.Location]:
                location = mark.operands[3]
    return None if location is None else (location, builder.decoration(id, Decoration.Component) or 0)


def _structs(builder: Builder, type: int) -> list[int]:
    """The structs in a type, outermost first."""
    ids, seen, structs = [type], {type}, []
    for id in ids:
        if builder.definitions[id].op == Op.TypeStruct:
            structs.append(id)
        inner = set(inner_types(builder.definitions[id])) - seen
        seen |= inner
        ids += sorted(inner)
    return structs


def _shared(builder: Builder, variable: Instruction, structs: list[int]) -> bool:
    """Whether another variable needs the decorations of these structs, which a private variable must not have."""
    return any(
        not set(_structs(builder, builder.pointee(other.operands[0]))).isdisjoint(structs)
        for other in builder.definitions.values()
        if other.op == Op.Variable and other is not variable and other.operands[2] != StorageClass.Private
    )


def _pointers_into(builder: Builder, variable: Instruction) -> list[Instruction] | None:
    """The instructions that make pointers into a variable. None if one is passed where its type is fixed."""
    ids, pointers = {variable.operands[1]}, []
    for instruction in builder.module.instructions:
        if instruction.op in (*CHAINS, Op.CopyObject) and instruction.operands[2] in ids:
            ids.add(instruction.operands[1])
            pointers.append(instruction)
    escapes = builder.module.find(Op.FunctionCall, Op.Phi, Op.Select, Op.ReturnValue)
    return pointers if all(ids.isdisjoint(instruction.operands) for instruction in escapes) else None
