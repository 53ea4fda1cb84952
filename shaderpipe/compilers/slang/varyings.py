"""Gives the inputs and outputs of Slang's module their names, their semantics and their right locations."""

import re
from collections import Counter
from typing import NamedTuple

from shaderpipe.compilers.job import CompileJob
from shaderpipe.compilers.slang.api import Code, Parameter
from shaderpipe.reflect.constants import Constants
from shaderpipe.reflect.layout import location_count
from shaderpipe.reflect.type_reader import TypeReader
from shaderpipe.reflect.types import Array, Type
from shaderpipe.source.functions import Locations, locations
from shaderpipe.source.semantics import split_semantic
from shaderpipe.spirv.grammar import (
    Decoration,
    Op,
    StorageClass,
)
from shaderpipe.spirv.index import Index
from shaderpipe.spirv.module import Instruction, Module, decode_string, encode_string
from shaderpipe.spirv.stage import Stage

ORDINARY = "SHADERPIPE_"
"""Before a semantic, it makes Slang take a system value for a varying like any other."""

_RESULT = "entryPointParam_"
_INTERPOLATION = (Decoration.Flat, Decoration.NoPerspective, Decoration.Centroid, Decoration.Sample)
VARYING_STORAGE = (StorageClass.Input, StorageClass.Output)
TESSELLATION = (Stage.TESS_CONTROL, Stage.TESS_EVALUATION)


class Varying(NamedTuple):
    id: int
    pointer_type: int
    output: bool
    path: str
    """Its name as Slang wrote it."""
    parameter: Parameter | None
    placed: bool
    """Whether its location is the author's."""
    name: Instruction
    location: Instruction

    @property
    def semantic(self) -> str | None:
        return self.parameter.semantic if self.parameter else None


def read_varyings(module: Module, code: Code, job: CompileJob, text: bytes) -> list[Varying]:
    places = module.decorated(Decoration.Location)
    names = {each.operands[0]: each for each in module.find(Op.Name)}
    # Slang's reflection does not tell the author's locations from its own.
    written = locations(text, job.entry) if b"location" in text else Locations(set(), set())
    found = []
    for pointer, id, storage, *_ in (each.operands for each in module.find(Op.Variable)):
        if storage in VARYING_STORAGE and id in places and id in names:
            path = decode_string(names[id].operands, 1)[0]
            root, dot, fields = path.partition(".")
            parameter = code.parameters.get(dot + fields if root == _RESULT + job.entry else path)
            # Slang insists that a struct has the attribute on all its fields or on none.
            in_struct = parameter is not None and not written.structs.isdisjoint(parameter.structs)
            placed = in_struct or root in written.parameters
            output = storage == StorageClass.Output
            found.append(Varying(id, pointer, output, path, parameter, placed, names[id], places[id]))
    return found


def make_room(module: Module, varyings: list[Varying], stage: Stage) -> None:
    """Slang counts a matrix's locations by the default order, and not by the one that it travels in."""
    names = (decode_string(each.operands, 1)[0] for each in module.find(Op.Name))
    if not any(name.startswith("_MatrixStorage_") and "_ColMajor" not in name for name in names):
        return
    types = _types(module, varyings)
    for output in (False, True):
        side = sorted((each for each in varyings if each.output == output), key=lambda each: each.location.operands[2])
        arrayed = stage in ((Stage.TESS_CONTROL, Stage.MESH) if output else (*TESSELLATION, Stage.GEOMETRY))
        free = 0
        for each in () if any(each.placed for each in side) else side:
            each.location.operands[2], type = free, types[each.id]
            free += location_count(type.element if arrayed and isinstance(type, Array) else type)


def _types(module: Module, varyings: list[Varying]) -> dict[int, Type]:
    index = Index(module.write())
    reader = TypeReader(index, Constants(index), "slang")
    return {each.id: reader.read(index.type(each.pointer_type)[1][1]) for each in varyings}


def place_targets(varyings: list[Varying]) -> None:
    """Slang numbers a pixel shader's outputs in the order of their declarations, whatever `SV_Target` they name."""
    for each in varyings:
        if each.output and not each.placed and (target := re.fullmatch(r"SV_TARGET(\d+)", each.semantic or "")):
            each.location.operands[2] = int(target[1])


def place_patch_constants(module: Module, varyings: list[Varying], stage: Stage) -> None:
    """Slang leaves `Patch` off the author's patch constants, and gives them the control points' locations.

    It knows their semantics only in the domain stage, so both stages put them after the control points, in order.
    """
    hull = stage is Stage.TESS_CONTROL
    between = [each for each in varyings if each.output == hull]
    if hull:
        constants = [each for each in between if each.parameter is None and each.path.startswith(_RESULT)]
    else:
        constants = [each for each in between if each.parameter and not each.parameter.in_patch]
    if not constants:
        return
    types, free = _types(module, varyings), 0
    for each in between:
        if each not in constants and isinstance(points := types[each.id], Array):
            if not each.placed:
                each.location.operands[2] = free
            free = max(free, each.location.operands[2] + location_count(points.element))
    patches = module.decorated(Decoration.Patch)
    for each in constants:
        each.location.operands[2] = free
        free += location_count(types[each.id])
        if each.id not in patches:
            module.add(Op.Decorate, each.id, Decoration.Patch)
        varyings[varyings.index(each)] = each._replace(parameter=None)


def drop_interpolation(module: Module, varyings: list[Varying], stage: Stage) -> None:
    """A struct may serve on both sides of a stage, and Vulkan forbids its qualifiers on the side of the host."""
    ids = {each.id for each in varyings if stage is (Stage.FRAGMENT if each.output else Stage.VERTEX)}
    module.remove(
        each for each in module.find(Op.Decorate) if each.operands[0] in ids and each.operands[1] in _INTERPOLATION
    )


def name_varyings(varyings: list[Varying], stage: Stage) -> None:
    """Name each one `field:SEMANTIC`, with a `!` if it is between stages at a location of the author's.

    A `UserSemantic` decoration would need a device extension before Vulkan 1.2, and wgpu cannot load one.
    """
    fields = [(each.output, each.path.partition(".")[2] or each.path) for each in varyings]
    uses, semantics = Counter(fields), _semantics(varyings)
    for each, field in zip(varyings, fields, strict=True):
        name = (field[1] if uses[field] == 1 else each.path).removeprefix(_RESULT)
        faces_the_host = stage is (Stage.FRAGMENT if each.output else Stage.VERTEX)
        semantic = semantics[each.id]
        if semantic or "." in name:
            name += f":{semantic}" + "!" * bool(semantic and each.placed and not faces_the_host)
        each.name.operands[1:] = encode_string(name)


def _semantics(varyings: list[Varying]) -> dict[int, str]:
    """Slang gives one index to all the fields of a member that has a semantic. They take one for each location."""
    firsts: dict[tuple[bool, str], int] = {}
    found = {}
    for each in sorted(varyings, key=lambda each: each.location.operands[2]):
        found[each.id] = semantic = (each.semantic or "").removeprefix(ORDINARY)
        location = each.location.operands[2]
        if semantic and (step := location - firsts.setdefault((each.output, semantic), location)):
            name, index = split_semantic(semantic)
            found[each.id] = f"{name}{index + step}"
    return found
