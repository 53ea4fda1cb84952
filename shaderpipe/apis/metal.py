"""Metal: MSL 2.1, with one set of indices for both stages."""

from shaderpipe.apis import finish, packing
from shaderpipe.apis.api import Api
from shaderpipe.apis.needs import VERTEX, Needs, numbered
from shaderpipe.apis.passes import resources
from shaderpipe.compilers import cross
from shaderpipe.compilers.job import PortJob
from shaderpipe.interface.ports import BindingMap, Slot
from shaderpipe.spirv.editor import Editor

_HAS = """
    compute nested_array bit_functions carry wide_product exponent pack4x8 pack2x16 quantize fine_derivative
    storage_buffer storage_texture graphics_write descriptor_array dynamic_descriptor texel_buffer texture_1d
    texture_1d_array cube_array storage_cube multisampled multisampled_array integer_sampling gather query_levels
    query_samples no_perspective sample_shading sample_position sample_mask dual_source early_tests point_size
    point_coord clip_distance workgroup_count base_vertex relative_vertex relative_instance layer_count coherent
    compare_exchange gather_compare precise nonuniform graphics_barrier empty_struct coherent_image compare_array_level
    bias_1d
"""
_FIRST_VERTEX_BUFFER = 16
_BUFFERS, _TEXTURES, _SAMPLERS = 31, 128, 16
_OPTIONS = {cross.MSL | 17: 20100, cross.MSL | 34: 1}  # The version, and native texture buffers.


def _bind(needs: Needs) -> BindingMap:
    draws = any(each.declared & VERTEX for each in needs.resources)
    tables = {
        "buffer": _FIRST_VERTEX_BUFFER if draws else _BUFFERS,
        "texture": _TEXTURES,
        "sampler": _SAMPLERS,
    }
    slots: list[Slot] = []
    for noun, limit in tables.items():
        own = [each for each in needs.resources if each.declared and each.kind.endswith(noun)]
        slots += numbered(each.slot() for each in needs.within(own, limit, f"{noun}s"))
    return BindingMap(tuple(slots))


def write(editor: Editor, job: PortJob) -> bytes:
    found = resources.variables(editor, job)
    resources.declare_blocks(editor, found, packing.is_plain)
    for number, each in enumerate(found):
        editor.bind(each.id, 0, number)
    model = editor.entry.operands[0]
    with cross.translating(job.compiler, finish.for_text(editor, job), "msl", _OPTIONS) as translator:
        for number, each in enumerate(found):
            translator.bind_msl(model, (0, number), *(slot.number if slot else 0 for slot in (each.slot, each.sampler)))
        size = "// threadsPerThreadgroup: {}, {}, {}\n".format(*job.workgroup_size) if job.workgroup_size else ""
        return f"{finish.NOTICE}\n{size}{translator.text()}".encode()


API = Api("Metal", lambda options: _HAS.split(), _bind, lambda apis: ["msl"], write)
