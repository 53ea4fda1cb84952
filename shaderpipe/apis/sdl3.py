"""SDL3's GPU API, which fixes where each kind of resource goes in each stage. See `SDL_CreateGPUShader`."""

import re
from collections.abc import Callable, Collection, Iterator

from shaderpipe.apis import direct3d, finish, metal, packing
from shaderpipe.apis.api import Api
from shaderpipe.apis.needs import COMPUTE, FRAGMENT, VERTEX, Needs, Resource, numbered
from shaderpipe.apis.passes import builtins, handles, resources
from shaderpipe.compilers.glslang import library as glslang
from shaderpipe.compilers.job import PortJob
from shaderpipe.interface.ports import PUSH, BindingMap, Slot
from shaderpipe.reflect.types import Struct
from shaderpipe.spirv import SpirvError
from shaderpipe.spirv.editor import Editor
from shaderpipe.spirv.grammar import BuiltIn, Decoration, ImageOperands, Op, StorageClass
from shaderpipe.spirv.module import Module
from shaderpipe.spirv.passes.downgrade import use_buffer_blocks
from shaderpipe.spirv.passes.strip import strip

# SDL makes a Vulkan 1.0 device with few features. It lets a shader's indices count only from a draw's start.
_HAS = """
    compute no_position nested_array bit_functions carry wide_product exponent pack4x8 pack2x16 quantize
    fine_derivative storage_buffer storage_texture array_length image_atomic cube_array compare_level gather
    query_lod query_levels no_perspective sample_shading sample_position sample_mask interpolate_at early_tests
    point_size point_coord clip_distance clip_distance_input helper workgroup_count relative_vertex
    relative_instance layer_count coherent compare_exchange gather_compare precise component_atomic
    graphics_barrier empty_struct coherent_image compare_array_level query_array_lod
"""
_CAPABILITIES = """
    Matrix Shader ImageQuery DerivativeControl SampledCubeArray SampleRateShading InterpolationFunction
    StorageImageExtendedFormats ClipDistance
"""
_UNIFORM_BYTES, _ATTRIBUTES = 4096, 16
_VERTEX_FORMATS = r"R32\w*|R(8|16)G\1(B\1A\1)?_([US](INT|NORM)|SFLOAT)"
_CLASSES = {
    ("sampled_texture", False): (16, "sampled textures in a stage"),
    ("texture", False): (8, "storage textures in a stage"),
    ("storage_buffer", False): (8, "storage buffers in a stage"),
    ("storage_texture", True): (8, "writable storage textures"),
    ("storage_buffer", True): (8, "writable storage buffers"),
    ("uniform_buffer", False): (4, "uniform blocks in a stage, with its push constants"),
}
"""By kind and by whether it can be written, in SDL's order."""
_SETS = {VERTEX: (0, 0, 1), FRAGMENT: (2, 2, 3), COMPUTE: (0, 1, 2)}
"""For what is read, for what is written, and for uniforms."""


def _bind(needs: Needs) -> BindingMap:
    slots: list[Slot] = []
    ordered = sorted(needs.resources, key=lambda each: each.place == PUSH)
    for stage, sets in _SETS.items():
        rows = [(each, slot) for each in ordered if each.stages & stage for slot in _slots(needs, each, stage)]
        for (kind, writable), (limit, noun) in _CLASSES.items():
            own = [(each, slot) for each, slot in rows if (slot.kind, slot.access != "read") == (kind, writable)]
            kept = needs.within([each for each, _ in own], limit, noun)
            space = sets[2 if kind == "uniform_buffer" else writable]
            slots += numbered(slot._replace(space=space) for each, slot in own if each in kept)
    needs.refuse_vertex_formats(lambda format: re.fullmatch(_VERTEX_FORMATS, format.name))
    for each in needs.layout.attributes[_ATTRIBUTES:][:1]:
        what = f"a vertex input past the {_ATTRIBUTES}th location"
        needs.refuse_input(each.name, what, "read the data from a storage buffer")
    return BindingMap(tuple(slots))


def _slots(needs: Needs, resource: Resource, stage: int) -> Iterator[Slot]:
    slot = resource.slot()._replace(stages=stage)
    if resource.size > _UNIFORM_BYTES:
        what = f"`{resource.name}`, a uniform block of over {_UNIFORM_BYTES} bytes,"
        return needs.refuse(resource, what, "make it a `readonly buffer`")
    if resource.kind == "texture":
        # SDL lets a texture of integers be only a storage texture.
        is_float = not resource.image or resource.image.sampled_type.kind == "float"
        samplers = [each for each, stages in needs.pairs(resource) if each and stages & stage and is_float]
        for each in samplers:
            name = each.name * (each.name != resource.name)
            yield slot._replace(kind="sampled_texture", sampler=name, sampler_place=each.place)
        yield from [slot] * (not samplers)
    elif slot.access == "read" or stage != COMPUTE:
        if resource.kind != "sampler" and (resource.used or resource.access == "read"):
            yield slot._replace(kind="texture" if slot.kind == "storage_texture" else slot.kind, access="read")
    elif resource.image and not resource.image.format:
        needs.refuse(resource, f"`{resource.name}`, a storage image with no format,", "declare one, such as rgba8")
    else:
        yield slot
    return None


def _renumbered(slots: list[Slot], table: Callable[[Slot], object]) -> list[Slot]:
    """Each slot numbered among those for which `table` gives the same."""
    tables: dict[object, list[Slot]] = {}
    for slot in slots:
        tables.setdefault(table(slot), []).append(slot)
    return [slot._replace(number=number) for own in tables.values() for number, slot in enumerate(own)]


def _write(editor: Editor, job: PortJob) -> bytes:
    slots = resources.slots_of(job)
    _fetch_from_storage(editor, job)
    builtins.zero(editor, BuiltIn.BaseVertex, BuiltIn.BaseInstance)
    if job.language == "msl":
        slots.sort(key=lambda each: each.kind != "uniform_buffer")
        slots = _renumbered(slots, lambda each: each.kind.endswith("buffer"))
        return metal.write(editor, job._replace(map=BindingMap(tuple(slots))))
    job = job._replace(map=BindingMap(tuple(_renumbered(slots, lambda each: each.space))))
    return direct3d.write(editor, job) if job.language == "hlsl" else _write_spirv(editor, job)


def _fetch_from_storage(editor: Editor, job: PortJob) -> None:
    """SDL binds a read-only storage texture as a sampled image, with no sampler."""
    storage = [each.id for each in resources.variables(editor, job) if each.slot and each.slot.kind == "texture"]
    if not storage:
        return
    for id in storage:
        image = editor.image_in(editor.type_of(id).operands[0])
        type = editor.type(Op.TypeImage, *image.operands[1:6], 1, 0)
        editor.redeclare(id, StorageClass.UniformConstant, type)
        editor.undecorate(id, Decoration.NonWritable, Decoration.Coherent, Decoration.Volatile, Decoration.Restrict)
    handles.load_at_use(editor, {})
    level = editor.value(Op.Constant, editor.number("int"), 0)
    for each in editor.each(Op.ImageRead, Op.ImageQuerySize):
        if editor.maker(each.operands[2]).operands[2] in storage:
            if each.op == Op.ImageRead:
                each.op, each.operands[4:] = Op.ImageFetch, (ImageOperands.Lod, level)
            else:
                each.op, each.operands[3:] = Op.ImageQuerySizeLod, [level]


def _write_spirv(editor: Editor, job: PortJob) -> bytes:
    found = resources.variables(editor, job)
    resources.declare_blocks(editor, found, _can_declare)
    for id, _, slot, sampler in found:
        if where := slot or sampler:
            editor.bind(id, where.space, where.number)
    use_buffer_blocks(editor)
    builtins.drop_nonuniform(editor)
    finish.keep_capabilities(editor, _CAPABILITIES.split())
    if finish.drops_names(job):
        strip(editor.module)
    spirv = finish.valid(finish.swept(editor, (1, 0)))
    if job.optimize == "none":
        return job.part.spirv if _is_the_same(editor.module, Module(job.part.spirv)) else spirv
    try:
        return finish.valid(glslang.optimize(spirv, "vulkan1.0"))
    except (glslang.ToolError, SpirvError):
        return spirv


def _is_the_same(ours: Module, theirs: Module) -> bool:
    """But for names, order and what is unused. A shader that was written for SDL then keeps its very bytes."""
    if theirs.version != ours.version or theirs.big_endian:
        return False
    finish.sweep_inside(Editor(theirs))
    found = (
        sorted((each.op, each.operands) for each in one.instructions if each.op != Op.Name) for one in (ours, theirs)
    )
    return next(found) == next(found)


def _can_declare(block: Struct, uniform: bool) -> bool:
    return packing.is_standard(block, True, gaps=True) or (not uniform and packing.is_standard(block, False, gaps=True))


def _languages(apis: Collection[str]) -> list[str]:
    return ["spirv", *["msl"] * ("metal" in apis), *["hlsl"] * ("direct3d" in apis)]


API = Api("SDL3", lambda options: _HAS.split(), _bind, _languages, _write)
