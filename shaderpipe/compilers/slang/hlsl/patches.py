"""The locations between a hull and a domain shader, which DXC gives out in the alphabetical order of the semantics."""

import re
from collections.abc import Iterator

from shaderpipe.compilers.slang.hlsl.declarations import Declarations, Function, Variable
from shaderpipe.compilers.slang.hlsl.differences import Fault
from shaderpipe.compilers.slang.hlsl.varyings import leaves, patch_function
from shaderpipe.reflect import reflect
from shaderpipe.reflect.layout import location_count
from shaderpipe.spirv.grammar import Decoration, Op, StorageClass
from shaderpipe.spirv.module import Module
from shaderpipe.spirv.stage import Stage


def place(module: Module, found: Declarations, entry: Function, stage: Stage) -> Iterator[Fault]:
    """Patch constants are paired in order, so a shader that has its own keeps Slang's numbers unless it gives some."""
    hull = stage is Stage.TESS_CONTROL
    if hull:
        function = patch_function(found, entry)
        points, constants = _own(found, [entry.result]), _own(found, [function.result] if function else [])
    else:
        patches = [each for each in entry.parameters if each.base == "OutputPatch"]
        points = _own(found, [each._replace(type=each.element) for each in patches])
        constants = _own(found, [each for each in entry.parameters if each not in patches])
    declared = [(False, each) for each in points] + [(True, each) for each in constants]
    ordered = sorted(declared, key=lambda pair: pair[1].semantic)
    written = [each.attribute("location") for _, each in ordered]
    if constants and not all(written):
        if ordered != declared:
            message = f"DXC numbers `{constants[0].name}` and the control points by the alphabet, and Slang in order"
            yield Fault("patch-constants", constants[0].offset, message)
        return
    (reflected,) = reflect(module.write()).entry_points
    varyings = reflected.outputs if hull else reflected.inputs
    by_name = {("Patch" in each.decorations, each.name): each for each in varyings}
    by_name = {(patch, name.partition(".")[2]): each for (patch, name), each in by_name.items()} | by_name
    moves, free = {}, 0
    for (constant, each), attribute in zip(ordered, written, strict=True):
        location = found.number(attribute[1]) if attribute else free
        if varying := by_name.get((constant, each.name)):
            moves[varying.location] = location
        free += location_count(varying.type) if varying else _locations(each)
    storage = StorageClass.Output if hull else StorageClass.Input
    ids = {each.result for each in module.find(Op.Variable) if each.operands[2] == storage}
    for mark in module.find(Op.Decorate) if len(moves) == len(varyings) else ():
        if mark.operands[0] in ids and mark.operands[1] == Decoration.Location:
            mark.operands[2] = moves[mark.operands[2]]


def _own(found: Declarations, variables: list[Variable]) -> list[Variable]:
    """The varyings that are no system values, each named by its path."""
    parts = (leaf for each in variables for leaf in leaves(found, each, ""))
    own = (leaf for leaf in parts if not leaf.semantic.startswith("SV_") or leaf.semantic == "SV_INSTANCEID")
    return [leaf.variable._replace(name=leaf.path[1:] or leaf.variable.name) for leaf in own]


def _locations(variable: Variable) -> int:
    """Of an input that is not read, and so not in the module. Wiring mends a wrong count."""
    count = 1
    for number in re.findall(r"\[\s*(\d+)\s*\]", variable.dimensions) + re.findall(r"([1-4])x[1-4]\Z", variable.type):
        count *= int(number)
    return count
