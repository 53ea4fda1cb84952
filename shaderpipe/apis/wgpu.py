"""wgpu: SPIR-V that naga reads, and bind groups that WebGPU accepts. It needs no library."""

from collections.abc import Iterator

from shaderpipe.apis import finish, packing
from shaderpipe.apis.api import Api
from shaderpipe.apis.needs import COMPUTE, FRAGMENT, VERTEX, Needs, Refusal, Resource, Site
from shaderpipe.apis.passes import builtins, constants, handles, naga, resources
from shaderpipe.compilers.job import PortJob
from shaderpipe.config.vertex_formats import Format
from shaderpipe.interface.ports import PUSH, BindingMap, Slot
from shaderpipe.spirv.editor import Editor
from shaderpipe.spirv.grammar import Decoration, Op, StorageClass
from shaderpipe.spirv.operands import decoration_kind
from shaderpipe.spirv.passes.strip import strip

_HAS = """
    compute nested_array bit_functions carry exponent pack4x8 pack2x16 fine_derivative storage_buffer
    storage_texture graphics_write array_length texture_1d cube_array multisampled gather query_levels query_samples
    no_perspective sample_shading workgroup_count clip_distance dual_source primitive_id coherent gather_compare
    zeroed_shared
"""
_DEVICE_FEATURES = {
    "clip_distance": "clip-distances",
    "coherent": "memory-decoration-coherent",
    "dual_source": "dual-source-blending",
    "primitive_id": "primitive-index",
}
_CAPABILITIES = """
    Matrix Shader ImageQuery DerivativeControl Sampled1D Image1D SampledCubeArray SampleRateShading
    StorageImageExtendedFormats ClipDistance Geometry
"""
_READ_WRITE_FORMATS = ("r32f", "r32i", "r32ui")
_STORAGE_FORMATS = (
    *("rgba8", "rgba8_snorm", "rgba8i", "rgba8ui", *_READ_WRITE_FORMATS),
    *(f"{channels}{kind}" for channels in ("rgba16", "rg32", "rgba32") for kind in ("f", "i", "ui")),
)
_PACKED_VERTICES = ("A2B10G10R10_UNORM_PACK32", "B8G8R8A8_UNORM")
# `Volatile` comes with `Coherent`, and would take another feature of the device.
_HINTS = (Decoration.Volatile, Decoration.Restrict, Decoration.Aliased, Decoration.RelaxedPrecision)
_GROUPS, _BINDINGS, _CONSTANTS = 8, 1000, 65536


def _bind(needs: Needs) -> BindingMap:
    slots = [slot for each in needs.resources for slot in _slot(needs, each)]
    taken = {each.place for each in slots}
    for at, slot in enumerate(slots):
        if slot.kind == "sampler" and at and slots[at - 1].place == slot.place:
            # By its texture's number alone, where that can be, so that programs agree.
            numbers = ((slot.number + step) % _BINDINGS for step in range(_BINDINGS // 2, _BINDINGS * 2))
            slots[at] = slot._replace(number=next(each for each in numbers if (slot.space, each) not in taken))
            taken.add((slot.space, slots[at].number))
    needs.refuse_vertex_formats(_is_vertex_format)
    for each in (each for each in needs.layout.constants if each.id >= _CONSTANTS):
        what = f"the specialization constant with the id {each.id}"
        needs.refusals.append(Refusal(Site(each.shaders[0], each.name), what, f"give it an id below {_CONSTANTS}"))
    features = [name for feature, name in _DEVICE_FEATURES.items() if feature in needs.features]
    features += ["immediates"] * bool(needs.layout.push_ranges)
    return BindingMap(tuple(slots), features=tuple(sorted(features)))


def _is_vertex_format(format: Format) -> bool:
    is_plain = format.name[0] == "R" and "SCALED" not in format.name and (format.components != 3 or format.bits == 32)
    return is_plain or format.name in _PACKED_VERTICES


def _slot(needs: Needs, resource: Resource) -> Iterator[Slot]:
    name, slot = f"`{resource.name}`", resource.slot()
    if resource.place == PUSH:
        return (yield slot)
    stages = resource.shared & (VERTEX | FRAGMENT | COMPUTE) if resource.shared else slot.stages
    slot = slot._replace(space=resource.place[0], number=resource.place[1], stages=stages)
    if slot.space >= _GROUPS or slot.number >= _BINDINGS:
        instead = f"use sets below {_GROUPS} and bindings below {_BINDINGS}"
        return needs.refuse(resource, f"{name} at set {slot.space}, binding {slot.number},", instead)
    if {"sample", "compare"} <= resource.how:
        what = f"{name}, which is used with a depth comparison and, here or in another variant, without,"
        return needs.refuse(resource, what, "give each use a binding of its own")
    if resource.kind.startswith("storage"):
        slot = slot._replace(access=_access(resource))
    if resource.kind == "storage_texture" and resource.image:
        if resource.image.format not in _STORAGE_FORMATS:
            what = f"{name}, a storage image with {f'the format {f}' if (f := resource.image.format) else 'no format'},"
            return needs.refuse(
                resource, what, "declare it as rgba8, rgba16f, r32f, rg32f or rgba32f, or as their integer forms"
            )
        if slot.access == "read_write" and resource.image.format not in _READ_WRITE_FORMATS:
            what = f"{name}, an image that is both read and written, with the format {resource.image.format},"
            return needs.refuse(resource, what, "use r32f, r32i or r32ui; or read one image and write another")
    if slot.access != "read":
        if resource.used & VERTEX:
            what = f"{name}, which a vertex stage uses and which can be written,"
            return needs.refuse(resource, what, "declare it `readonly`, and write it from a compute stage")
        slot = slot._replace(stages=slot.stages & ~VERTEX)
    return (yield slot)


def _access(resource: Resource) -> str:
    """WebGPU has no write-only buffer, few formats that can be both read and written, and no writes from vertices."""
    reads, writes = "read" in resource.how, "write" in resource.how
    if resource.kind == "storage_buffer":
        narrowed = resource.used & VERTEX and not writes and not resource.shared
        return "read" if resource.access == "read" or narrowed else "read_write"
    if resource.access != "read_write" or (resource.shared and resource.image):
        return resource.access
    return "read_write" if reads and writes else "read" if reads or resource.used & VERTEX else "write"


def _write(editor: Editor, job: PortJob) -> bytes:
    module, found = editor.module, resources.variables(editor, job)
    finish.drop_lines(editor)
    if finish.drops_names(job):
        strip(module)
    resources.declare_blocks(editor, found, packing.is_plain, keep_push=True)
    samplers = {}
    for id, _, slot, sampler in found:
        if slot and slot.kind == "texture":
            image = list(editor.image_in(editor.type_of(id).operands[0]).operands)
            image[3] = slot.compares
            editor.redeclare(id, StorageClass.UniformConstant, editor.type(Op.TypeImage, *image[1:]))
        if sampler and slot:
            samplers[id] = editor.variable(StorageClass.UniformConstant, editor.type(Op.TypeSampler))
        if sampler:
            editor.bind(samplers.get(id, id), sampler.space, sampler.number)
    handles.load_at_use(editor, samplers)
    naga.hide_infinities(editor)
    constants.join_constants(editor)
    constants.compute_at_use(editor)
    builtins.drop_point_size(editor)
    builtins.drop_depth_hints(editor)
    builtins.drop_nonuniform(editor)
    naga.lower(editor)
    marks = module.find(Op.Decorate, Op.MemberDecorate)
    module.remove(each for each in marks if decoration_kind(each) in _HINTS)
    finish.keep_capabilities(editor, _CAPABILITIES.split())
    # Naga panics if it splits the layer off a coordinate, and the module has no type for the rest.
    return finish.valid(finish.swept(editor, (1, 3), editor.number("int", 2), editor.number("uint", 2)))


API = Api("wgpu", lambda options: _HAS.split(), _bind, lambda apis: ["spirv"], _write, reload_checks_stages=True)
