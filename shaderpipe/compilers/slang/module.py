"""Finishes a module from Slang: adds what only Slang's reflection knows, and mends what it gets wrong."""

import re
from collections import Counter
from typing import NamedTuple

from shaderpipe.compilers.debug import embed_sources
from shaderpipe.compilers.job import CompileJob
from shaderpipe.compilers.slang.api import Code, Parameter
from shaderpipe.compilers.slang.arrays import unwrap_varyings
from shaderpipe.compilers.slang.buffers import mark_byte_buffers, with_unsigned_bools
from shaderpipe.compilers.slang.features import settle
from shaderpipe.reflect.constants import Constants
from shaderpipe.reflect.layout import location_count
from shaderpipe.reflect.type_reader import TypeReader
from shaderpipe.reflect.types import Array, Type
from shaderpipe.source.functions import Locations, has_attribute, locations
from shaderpipe.source.semantics import split_semantic
from shaderpipe.spirv.grammar import (
    BuiltIn,
    Decoration,
    ExecutionMode,
    Op,
    SourceLanguage,
    StorageClass,
)
from shaderpipe.spirv.index import Index
from shaderpipe.spirv.module import Instruction, Module, decode_string, encode_string, interface_of, set_interface
from shaderpipe.spirv.stage import Stage

# With `-preserve-params`, Slang crashes if the first type that it writes is a pointer to a struct, as it is in many
# shaders that use buffer addresses. The input of this entry point comes before it. `finish` takes both out again.
OPENER_FILE = "shaderpipe-opener.hlsl"
OPENER_ENTRY = "shaderpipeOpener"
OPENER_TEXT = (
    b'[shader("compute")] [numthreads(1, 1, 1)] void shaderpipeOpener(uint shaderpipeIndex : SV_GroupIndex) {}'
)

ORDINARY = "SHADERPIPE_"
"""Before a semantic, it makes Slang take a system value for a varying like any other."""

_RESULT = "entryPointParam_"
_VARYING_STORAGE = (StorageClass.Input, StorageClass.Output)
_DRAW_PARAMETERS = (BuiltIn.BaseVertex, BuiltIn.BaseInstance, BuiltIn.DrawIndex)
_INTERPOLATION = (Decoration.Flat, Decoration.NoPerspective, Decoration.Centroid, Decoration.Sample)
_TESSELLATION = (Stage.TESS_CONTROL, Stage.TESS_EVALUATION)


class _Varying(NamedTuple):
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


def finish(code: Code, job: CompileJob, text: bytes) -> bytes:
    """`text` is the source after the preprocessor."""
    module = Module(code.spirv)
    entry = _keep_one_entry_point(module)
    if job.stage in (*_TESSELLATION, Stage.GEOMETRY):
        unwrap_varyings(module)
    varyings = _read_varyings(module, code, job, text)
    if job.language == "hlsl":
        _make_room(module, varyings, job.stage)
    if job.stage is Stage.FRAGMENT:
        _place_targets(varyings)
    elif job.stage in _TESSELLATION:
        _place_patch_constants(module, varyings, job.stage)
    chooses = job.stage is Stage.TESS_CONTROL and job.language == "slang"
    if job.stage in _TESSELLATION and not chooses and not has_attribute(text, job.entry, "partitioning"):
        # The spacing is then the other stage's to choose, but Slang gives this one a default that may contradict it.
        module.remove(each for each in module.find(Op.ExecutionMode) if each.operands[1] == ExecutionMode.SpacingEqual)
    if job.stage is Stage.VERTEX and job.language == "hlsl":
        _count_from_the_base(module, entry)
    _drop_unread_inputs(module, entry, varyings, job.stage)
    _bind_counters(module)
    _drop_interpolation(module, varyings, job.stage)
    settle(module, job.stage, job.language)
    _name(varyings, job.stage)
    for source in module.find(Op.Source):
        # Drivers and layers from before 2024 reject Slang's number. The module's header still says who wrote it.
        source.operands[0] = SourceLanguage.HLSL if job.language == "hlsl" else SourceLanguage.Unknown
    _keep_used_file_names(module)
    if code.byte_buffers:
        mark_byte_buffers(module, code.byte_buffers)
    if code.bools:
        module = with_unsigned_bools(module, code.bools)
    return _with_source_text(module, job) if job.debug else module.write()


def _keep_used_file_names(module: Module) -> None:
    """Slang names each file that it opened, ours too, and then names again those that have code."""
    if strings := module.find(Op.String):
        used = {each.operands[0] for each in module.find(Op.Line)}
        used.update(id for each in module.find(Op.ExtInst) for id in each.operands[4:])
        module.remove(each for each in strings if each.result not in used)


def _with_source_text(module: Module, job: CompileJob) -> bytes:
    # The text takes the place of this instruction, and must follow the names of its files.
    source, *_ = sources = module.find(Op.Source)
    module.remove(sources)
    module.add(Op.Source, *source.operands[:2])
    return embed_sources(module.write(), job.sources.files)


def _keep_one_entry_point(module: Module) -> Instruction:
    *others, entry = module.find(Op.EntryPoint)
    functions = {other.operands[1] for other in others}
    code = [each for function in module.functions() if function[0].result in functions for each in function]
    # Slang also writes modes for a helper function that has a `[numthreads]`.
    modes = [
        each for each in module.find(Op.ExecutionMode, Op.ExecutionModeId) if each.operands[0] != entry.operands[1]
    ]
    module.erase([*others, *code, *modes])
    return entry


def _read_varyings(module: Module, code: Code, job: CompileJob, text: bytes) -> list[_Varying]:
    places = _decorations(module, Decoration.Location)
    names = {each.operands[0]: each for each in module.find(Op.Name)}
    # Slang's reflection does not tell the author's locations from its own.
    written = locations(text, job.entry) if b"location" in text else Locations(set(), set())
    found = []
    for pointer, id, storage, *_ in (each.operands for each in module.find(Op.Variable)):
        if storage in _VARYING_STORAGE and id in places and id in names:
            path = decode_string(names[id].operands, 1)[0]
            root, dot, fields = path.partition(".")
            parameter = code.parameters.get(dot + fields if root == _RESULT + job.entry else path)
            # Slang insists that a struct has the attribute on all its fields or on none.
            in_struct = parameter is not None and not written.structs.isdisjoint(parameter.structs)
            placed = in_struct or root in written.parameters
            output = storage == StorageClass.Output
            found.append(_Varying(id, pointer, output, path, parameter, placed, names[id], places[id]))
    return found


def _make_room(module: Module, varyings: list[_Varying], stage: Stage) -> None:
    """Slang counts a matrix's locations by the default order, and not by the one that it travels in."""
    names = (decode_string(each.operands, 1)[0] for each in module.find(Op.Name))
    if not any(name.startswith("_MatrixStorage_") and "_ColMajor" not in name for name in names):
        return
    types = _types(module, varyings)
    for output in (False, True):
        side = sorted((each for each in varyings if each.output == output), key=lambda each: each.location.operands[2])
        arrayed = stage in ((Stage.TESS_CONTROL, Stage.MESH) if output else (*_TESSELLATION, Stage.GEOMETRY))
        free = 0
        for each in () if any(each.placed for each in side) else side:
            each.location.operands[2], type = free, types[each.id]
            free += location_count(type.element if arrayed and isinstance(type, Array) else type)


def _types(module: Module, varyings: list[_Varying]) -> dict[int, Type]:
    index = Index(module.write())
    reader = TypeReader(index, Constants(index), "slang")
    return {each.id: reader.read(index.type(each.pointer_type)[1][1]) for each in varyings}


def _place_targets(varyings: list[_Varying]) -> None:
    """Slang numbers a pixel shader's outputs in the order of their declarations, whatever `SV_Target` they name."""
    for each in varyings:
        if each.output and not each.placed and (target := re.fullmatch(r"SV_TARGET(\d+)", each.semantic or "")):
            each.location.operands[2] = int(target[1])


def _place_patch_constants(module: Module, varyings: list[_Varying], stage: Stage) -> None:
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
    patches = _decorations(module, Decoration.Patch)
    for each in constants:
        each.location.operands[2] = free
        free += location_count(types[each.id])
        if each.id not in patches:
            module.add(Op.Decorate, each.id, Decoration.Patch)
        varyings[varyings.index(each)] = each._replace(parameter=None)


def _count_from_the_base(module: Module, entry: Instruction) -> None:
    """Slang takes the draw's base from SV_VertexID and SV_InstanceID, which takes a device feature; not so DXC."""
    builtins = {id: each.operands[2] for id, each in _decorations(module, Decoration.BuiltIn).items()}
    loads = {each.operands[1]: each for each in module.find(Op.Load) if each.operands[2] in builtins}
    for subtraction in module.find(Op.ISub):
        kinds = tuple(builtins[loads[id].operands[2]] for id in subtraction.operands[2:] if id in loads)
        if kinds in ((BuiltIn.VertexIndex, BuiltIn.BaseVertex), (BuiltIn.InstanceIndex, BuiltIn.BaseInstance)):
            subtraction.op = Op.CopyObject
            module.erase([loads[subtraction.operands.pop()]])
    read = {each.operands[2] for each in module.find(Op.Load)}
    parameters = {id for id, kind in builtins.items() if kind in _DRAW_PARAMETERS}
    set_interface(entry, [id for id in interface_of(entry) if id in read or id not in parameters])
    if not parameters & read and not _has_full_debug(module):
        module.remove_capabilities(["DrawParameters"])
        name = encode_string("SPV_KHR_shader_draw_parameters")
        module.remove(each for each in module.find(Op.Extension) if each.operands == name)


def _drop_interpolation(module: Module, varyings: list[_Varying], stage: Stage) -> None:
    """A struct may serve on both sides of a stage, and Vulkan forbids its qualifiers on the side of the host."""
    ids = {each.id for each in varyings if stage is (Stage.FRAGMENT if each.output else Stage.VERTEX)}
    module.remove(
        each for each in module.find(Op.Decorate) if each.operands[0] in ids and each.operands[1] in _INTERPOLATION
    )


def _bind_counters(module: Module) -> None:
    """With a `register`, an append buffer's counter takes the next binding even if it is taken, and u0 gets none."""
    variables = {each.operands[1] for each in module.find(Op.Variable) if each.operands[2] != StorageClass.Function}
    ids = {
        decode_string(each.operands, 1)[0]: each.operands[0]
        for each in module.find(Op.Name)
        if each.operands[0] in variables
    }
    for name, counter in ids.items():
        if not name.endswith(".counter") or (elements := ids.get(name.removesuffix("counter") + "elements")) is None:
            continue
        sets, bindings = _decorations(module, Decoration.DescriptorSet), _decorations(module, Decoration.Binding)
        if counter not in bindings or counter not in sets:
            continue
        if elements not in bindings:
            sets[elements] = module.add(Op.Decorate, elements, Decoration.DescriptorSet, 0)
            bindings[elements] = module.add(Op.Decorate, elements, Decoration.Binding, 0)
        neighbours = (id for id in bindings if id != counter and id in sets)
        taken = {bindings[id].operands[2] for id in neighbours if sets[id].operands[2] == sets[counter].operands[2]}
        while bindings[counter].operands[2] in taken:
            bindings[counter].operands[2] += 1


def _drop_unread_inputs(module: Module, entry: Instruction, varyings: list[_Varying], stage: Stage) -> None:
    """`-preserve-params` leaves them in the module, though not in the entry point's list."""
    if stage is Stage.VERTEX:
        # These are the host's vertex layout, which must not change with the shader's body.
        entry.operands += [each.id for each in varyings if not each.output and each.id not in interface_of(entry)]
    # Full debug information mentions them.
    if not _has_full_debug(module):
        listed = set(interface_of(entry))
        variables = (each for each in module.find(Op.Variable) if each.operands[2] in _VARYING_STORAGE)
        module.erase([each for each in variables if each.result not in listed])


def _name(varyings: list[_Varying], stage: Stage) -> None:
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


def _semantics(varyings: list[_Varying]) -> dict[int, str]:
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


def _has_full_debug(module: Module) -> bool:
    return any(name.startswith("NonSemantic.Shader") for name in module.texts(Op.ExtInstImport).values())


def _decorations(module: Module, kind: int) -> dict[int, Instruction]:
    return {each.operands[0]: each for each in module.find(Op.Decorate) if each.operands[1] == kind}
