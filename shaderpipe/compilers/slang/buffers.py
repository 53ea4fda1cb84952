"""Puts back what Slang's SPIR-V forgets of a buffer: which members are bools, and which buffers are plain bytes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection

from shaderpipe.compilers.glslang import library as glslang
from shaderpipe.reflect.names import type_name
from shaderpipe.spirv import SpirvError
from shaderpipe.spirv.grammar import Op, StorageClass
from shaderpipe.spirv.module import Module, decode_string
from shaderpipe.spirv.passes.signedness import make_unsigned

_BUFFER_STORAGE = (StorageClass.StorageBuffer, StorageClass.Uniform)


def mark_byte_buffers(module: Module, buffers: Collection[str]) -> None:
    """Slang declares a byte address buffer once for each type that is loaded from it, as a structured buffer.

    Wiring knows it by those repeats, so one that is used through a single view gets a second, which is idle.
    """
    variables = {each.result: each for each in module.find(Op.Variable) if each.operands[2] in _BUFFER_STORAGE}
    names = module.texts(Op.Name)
    views = Counter(name for id, name in names.items() if id in variables)
    used = variables.keys() & {each.operands[2] for each in module.find(Op.AccessChain, Op.ArrayLength)}
    for id, name in names.items():
        if id in used and views[name] == 1 and name in buffers:
            twin, (type, _, storage) = module.new_id(), variables[id].operands
            module.add(Op.Variable, type, twin, storage)
            for mark in module.find(Op.Name, Op.Decorate):
                if mark.operands[0] == id:
                    module.add(mark.op, twin, *mark.operands[1:])


def with_unsigned_bools(module: Module, bools: Collection[tuple[str, str]]) -> Module:
    """Slang stores a bool as an `int`, and glslang and DXC as a `uint`. `bools` are pairs of a struct and a member.

    Code that the pass cannot follow, such as a pointer to one bool, leaves the module as it was.
    """
    names = module.texts(Op.Name)
    members = set()
    for each in module.find(Op.MemberName):
        struct, member = names.get(each.operands[0], ""), decode_string(each.operands, 2)[0]
        wraps_bools = struct.startswith(("_Array_", "_MatrixStorage_")) and "bool" in struct
        if wraps_bools or (type_name(struct).rpartition(".")[2], member) in bools:
            members.add((each.operands[0], each.operands[1]))
    if not members:
        return module
    changed = Module(module.write())
    try:
        make_unsigned(changed, members)
        return module if glslang.validate(changed.write()) else changed
    except (LookupError, ValueError, SpirvError):
        return module
