"""Direct3D 12: HLSL for shader model 6.0, with a register space for each set."""

from shaderpipe.apis import finish, packing
from shaderpipe.apis.api import Api
from shaderpipe.apis.needs import Needs, numbered
from shaderpipe.apis.passes import arithmetic, builtins, resources
from shaderpipe.compilers import cross
from shaderpipe.compilers.job import PortJob
from shaderpipe.interface.ports import PUSH, BindingMap, Slot
from shaderpipe.spirv.editor import Editor
from shaderpipe.spirv.grammar import BuiltIn, LoopControl, Op

_HAS = """
    compute no_position nested_array bit_functions exponent pack4x8 pack2x16 fine_derivative storage_buffer
    storage_texture graphics_write array_length image_atomic descriptor_array unbounded_array dynamic_descriptor
    texel_buffer texture_1d texture_1d_array cube_array multisampled multisampled_array gather query_lod
    query_levels query_samples no_perspective sample_shading sample_mask dual_source early_tests clip_distance
    cull_distance primitive_id relative_vertex relative_instance layer_count coherent compare_exchange carry precise
    nonuniform empty_struct coherent_image compare_array_level bias_1d
"""
_SHADER_MODEL = cross.HLSL | 13


def _register_class(slot: Slot) -> str:
    if slot.kind in ("uniform_buffer", "sampler"):
        return "b" if slot.kind == "uniform_buffer" else "s"
    return "u" if slot.kind == "storage_texture" or slot.access != "read" else "t"


def _bind(needs: Needs) -> BindingMap:
    """Push constants come last in space 0, so that they move nothing that programs share."""
    ordered = sorted(needs.resources, key=lambda each: each.place == PUSH)
    slots: list[Slot] = []
    for letter in "btus":
        own = [each for each in ordered if _register_class(each.slot()) == letter]
        for resource in [each for each in own if each.length is None]:
            if any(each.place[0] == resource.place[0] and each.place > resource.place for each in own):
                what = f"`{resource.name}`, a runtime-sized array with others of its kind after it,"
                needs.refuse(resource, what, "give it the last binding of its set, or a set of its own")
        slots += numbered(each.slot()._replace(space=max(each.place[0], 0)) for each in own)
    for resource in needs.resources:
        if resource.kind == "sampler" and {"sample", "compare"} <= resource.how:
            what = f"`{resource.name}`, a sampler that is used both with a depth comparison and without,"
            needs.refuse(resource, what, "give each use a sampler of its own")
    return BindingMap(tuple(slots))


def write(editor: Editor, job: PortJob) -> bytes:
    found = resources.variables(editor, job)
    resources.declare_blocks(editor, found, lambda block, uniform: not uniform or packing.fits_a_cbuffer(block))
    builtins.zero(editor, BuiltIn.BaseVertex, BuiltIn.BaseInstance)
    builtins.drop_point_size(editor)
    builtins.drop_depth_hints(editor)
    arithmetic.expand_carries(editor)
    for loop in editor.module.find(Op.LoopMerge):
        # In SPIR-V it is a hint. DXC fails where it cannot unroll.
        loop.operands[2] &= ~LoopControl.Unroll
    for number, each in enumerate(found):
        editor.bind(each.id, 0, number)
    model = editor.entry.operands[0]
    with cross.translating(job.compiler, finish.for_text(editor, job), "hlsl", {_SHADER_MODEL: 60}) as translator:
        for number, each in enumerate(found):
            registers = ((slot.space, slot.number) if slot else (0, 0) for slot in (each.slot, each.sampler))
            translator.bind_hlsl(model, (0, number), *registers)
        return f"{finish.NOTICE}\n{translator.text()}".encode()


API = Api("Direct3D", lambda options: _HAS.split(), _bind, lambda apis: ["hlsl"], write)
