"""Finishes a module from Slang: adds what only Slang's reflection knows, and mends what it gets wrong."""

from shaderpipe.compilers.debug import embed_sources
from shaderpipe.compilers.job import CompileJob
from shaderpipe.compilers.slang.api import Code
from shaderpipe.compilers.slang.arrays import unwrap_varyings
from shaderpipe.compilers.slang.buffers import mark_byte_buffers, with_unsigned_bools
from shaderpipe.compilers.slang.features import settle
from shaderpipe.compilers.slang.varyings import (
    TESSELLATION,
    VARYING_STORAGE,
    Varying,
    drop_interpolation,
    make_room,
    name_varyings,
    place_patch_constants,
    place_targets,
    read_varyings,
)
from shaderpipe.source.functions import has_attribute
from shaderpipe.spirv.grammar import (
    BuiltIn,
    Decoration,
    ExecutionMode,
    Op,
    SourceLanguage,
    StorageClass,
)
from shaderpipe.spirv.module import Instruction, Module, decode_string, encode_string, interface_of, set_interface
from shaderpipe.spirv.stage import Stage

# With `-preserve-params`, Slang crashes if the first type that it writes is a pointer to a struct, as it is in many
# shaders that use buffer addresses. The input of this entry point comes before it. `finish` takes both out again.
OPENER_FILE = "shaderpipe-opener.hlsl"
OPENER_ENTRY = "shaderpipeOpener"
OPENER_TEXT = (
    b'[shader("compute")] [numthreads(1, 1, 1)] void shaderpipeOpener(uint shaderpipeIndex : SV_GroupIndex) {}'
)

_DRAW_PARAMETERS = (BuiltIn.BaseVertex, BuiltIn.BaseInstance, BuiltIn.DrawIndex)


def finish(code: Code, job: CompileJob, text: bytes) -> bytes:
    """`text` is the source after the preprocessor."""
    module = Module(code.spirv)
    entry = _keep_one_entry_point(module)
    if job.stage in (*TESSELLATION, Stage.GEOMETRY):
        unwrap_varyings(module)
    varyings = read_varyings(module, code, job, text)
    if job.language == "hlsl":
        make_room(module, varyings, job.stage)
    if job.stage is Stage.FRAGMENT:
        place_targets(varyings)
    elif job.stage in TESSELLATION:
        place_patch_constants(module, varyings, job.stage)
    chooses = job.stage is Stage.TESS_CONTROL and job.language == "slang"
    if job.stage in TESSELLATION and not chooses and not has_attribute(text, job.entry, "partitioning"):
        # The spacing is then the other stage's to choose, but Slang gives this one a default that may contradict it.
        module.remove(each for each in module.find(Op.ExecutionMode) if each.operands[1] == ExecutionMode.SpacingEqual)
    if job.stage is Stage.VERTEX and job.language == "hlsl":
        _count_from_the_base(module, entry)
    _drop_unread_inputs(module, entry, varyings, job.stage)
    _bind_counters(module)
    drop_interpolation(module, varyings, job.stage)
    settle(module, job.stage, job.language)
    name_varyings(varyings, job.stage)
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


def _count_from_the_base(module: Module, entry: Instruction) -> None:
    """Slang takes the draw's base from SV_VertexID and SV_InstanceID, which takes a device feature; not so DXC."""
    builtins = {id: each.operands[2] for id, each in module.decorated(Decoration.BuiltIn).items()}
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
        sets, bindings = module.decorated(Decoration.DescriptorSet), module.decorated(Decoration.Binding)
        if counter not in bindings or counter not in sets:
            continue
        if elements not in bindings:
            sets[elements] = module.add(Op.Decorate, elements, Decoration.DescriptorSet, 0)
            bindings[elements] = module.add(Op.Decorate, elements, Decoration.Binding, 0)
        neighbours = (id for id in bindings if id != counter and id in sets)
        taken = {bindings[id].operands[2] for id in neighbours if sets[id].operands[2] == sets[counter].operands[2]}
        while bindings[counter].operands[2] in taken:
            bindings[counter].operands[2] += 1


def _drop_unread_inputs(module: Module, entry: Instruction, varyings: list[Varying], stage: Stage) -> None:
    """`-preserve-params` leaves them in the module, though not in the entry point's list."""
    if stage is Stage.VERTEX:
        # These are the host's vertex layout, which must not change with the shader's body.
        entry.operands += [each.id for each in varyings if not each.output and each.id not in interface_of(entry)]
    # Full debug information mentions them.
    if not _has_full_debug(module):
        listed = set(interface_of(entry))
        variables = (each for each in module.find(Op.Variable) if each.operands[2] in VARYING_STORAGE)
        module.erase([each for each in variables if each.result not in listed])


def _has_full_debug(module: Module) -> bool:
    return any(name.startswith("NonSemantic.Shader") for name in module.texts(Op.ExtInstImport).values())
