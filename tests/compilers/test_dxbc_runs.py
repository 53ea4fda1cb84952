"""Byte code from fxc, run on lavapipe with nothing but what its generated bindings say."""

import subprocess

import numpy as np
import pytest

from support.bindings import Bindings, need_lavapipe, wgpu_device
from support.dxbc import FOLDER, QUAD, SHIFTS, declare
from support.project import codes
from support.tools import REPOSITORY, need, run

SIZE = 8
TEXELS = np.array([[(255, 0, 0, 255), (0, 255, 0, 255)], [(0, 0, 255, 255), (255, 255, 255, 255)]], "u1")


@pytest.fixture
def built(project):
    bindings = Bindings(project.output)

    def built(*arguments, **options):
        result = declare(project, *arguments, **options).build()
        assert result.ok and not codes(result), result.diagnostics
        return bindings.load().a

    yield built
    bindings.forget()


def bind(device, module, **resources):
    (entries,) = module.layout.wgpu_bind_group_layouts()
    layout = device.create_bind_group_layout(entries=entries)
    group = device.create_bind_group(layout=layout, entries=module.layout.wgpu_bind_group(**resources))
    return device.create_pipeline_layout(bind_group_layouts=[layout]), group


def buffer(data, usage="UNIFORM"):
    return wgpu_device().create_buffer_with_data(data=data, usage=f"{usage}|COPY_SRC")


def draw_quad(module):
    """The left half of the target, from a picture that is scrolled by one of its two rows."""
    device = wgpu_device()
    picture = device.create_texture(size=(2, 2, 1), format="rgba8unorm", usage="TEXTURE_BINDING|COPY_DST")
    device.queue.write_texture({"texture": picture}, TEXELS, {"bytes_per_row": 8}, picture.size)
    view = [[0.5, 0, 0, -0.5], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]]
    layout, group = bind(
        device,
        module,
        Camera=buffer(module.Camera(view=view, scroll=(0, 0.5), pick=2)),
        Material=buffer(module.Material(tints=[(9, 9, 9), (9, 9, 9), (2, 1, 0.5)], alpha=0.5)),
        picture=picture.create_view(),
        nearest=device.create_sampler(address_mode_v="repeat"),
    )
    vertices = np.zeros(4, module.VertexInput.dtype)
    vertices["POSITION0"] = [(-1, 1), (1, 1), (-1, -1), (1, -1)]
    vertices["TEXCOORD0"] = [(0, 0), (1, 0), (0, 1), (1, 1)]
    vertices["FADE0"] = [0, 1, 0, 1]
    shaders = module.shaders()
    pipeline = device.create_render_pipeline(
        layout=layout,
        vertex={**shaders.wgpu_stage(device, "vert"), "buffers": [module.layout.wgpu_vertex_buffer()]},
        fragment={**shaders.wgpu_stage(device, "frag"), "targets": [{"format": "rgba16float"}]},
        primitive={"topology": "triangle-strip"},
    )
    target = device.create_texture(size=(SIZE, SIZE, 1), format="rgba16float", usage="RENDER_ATTACHMENT|COPY_SRC")
    encoder = device.create_command_encoder()
    work = encoder.begin_render_pass(
        color_attachments=[{"view": target.create_view(), "load_op": "clear", "store_op": "store"}]
    )
    work.set_pipeline(pipeline)
    work.set_bind_group(0, group)
    work.set_vertex_buffer(0, buffer(vertices, "VERTEX"))
    work.draw(4)
    work.end()
    device.queue.submit([encoder.finish()])
    pixels = device.queue.read_texture({"texture": target}, {"bytes_per_row": 8 * SIZE}, target.size)
    return np.frombuffer(pixels, "f2").reshape(SIZE, SIZE, 4)


def quad_picture():
    expected = np.zeros((SIZE, SIZE, 4))
    expected[:, :4, :3] = (TEXELS[::-1, :, :3] / 255).repeat(4, 0).repeat(2, 1) * (2, 1, 0.5) * 0.5
    expected[:, :4, 3] = 0.5 * (np.arange(4) + 0.5) / 4
    return expected


@pytest.mark.parametrize(
    ("stages", "settings"),
    [
        (QUAD, ""),
        (QUAD.replace(".cso", "_4_0.cso"), 'target = "vulkan1.0"'),
        (QUAD, 'optimize = "performance"\ntarget = "vulkan1.1"'),
    ],
)
def test_a_vertex_and_pixel_pair_draws_the_right_picture(built, stages, settings):
    np.testing.assert_allclose(draw_quad(built(stages, f"{SHIFTS}\n{settings}")), quad_picture(), atol=1e-3)


def test_byte_code_pairs_with_a_stage_from_source(built):
    stages = '["quad_vs.cso", { file = "quad.hlsl", stage = "pixel", entry = "PSMain", register_shifts = { b = 8 } }]'
    lines = (FOLDER / "quad.hlsl").read_text().partition("Output VSMain")
    source = lines[0].replace("cbuffer Camera", "//").replace("Texture2D unused", "//")
    source += lines[2][lines[2].index("float4 PSMain") :]
    settings = f'{SHIFTS}\ntarget = "vulkan1.1"\nhlsl.flags = ["-fvk-use-dx-layout"]'
    # As std140 would have it, which wgpu demands of a module that declares its members.
    source = source.replace("float3 tints[3]; float alpha;", "float alpha; float3 tints[3];")
    module = built(stages, settings, files={"quad.hlsl": source})
    np.testing.assert_allclose(draw_quad(module), quad_picture(), atol=1e-3)


def dispatch(module, **resources):
    device = wgpu_device()
    layout, group = bind(device, module, **resources)
    encoder = device.create_command_encoder()
    work = encoder.begin_compute_pass()
    work.set_pipeline(
        device.create_compute_pipeline(layout=layout, compute=module.shaders().wgpu_stage(device, "comp"))
    )
    work.set_bind_group(0, group)
    work.dispatch_workgroups(1)
    work.end()
    device.queue.submit([encoder.finish()])
    return {name: device.queue.read_buffer(each) for name, each in resources.items()}


def test_every_kind_of_member_is_where_the_code_reads_it(built):
    module = built('["packing.cso"]')
    packed = module.Packed(first=1, pair=(2, 3), straddler=(4, 5, 6), weights=(-1, 7, 8), in_padding=9, index=1)
    packed.by_rows, packed.after_rows = [(10, 11, 12), (13, 14, 15)], 16
    packed.by_columns, packed.never_read = [(17, 18, 19), (20, 21, 22)], -1
    light = packed.rig.lights[1]
    light.direction, light.on, light.cone, packed.rig.after = (23, 24, 25), True, (27, 28), 29
    packed.cells[2], packed.bones[1], packed.one_row = (30, 31), np.arange(23, 35).reshape(4, 3), (35, 36, 37)
    bodies = module.bodies.sized(2)
    body = bodies.data[1]
    body.position, body.turn, body.flags = (42, 43, 44), [(45, 46, 47), (48, 49, 50)], (0, 51)
    # In a structured buffer, fxc takes it for granted that true has every bit set.
    body.light.direction, body.light.on, body.light.cone = (52, 53, 54), 0xFFFFFFFF, (56, 57)
    after = dispatch(
        module,
        Packed=buffer(packed),
        Placed=buffer(module.Placed(early=(38, 39), late=40)),
        Globals=buffer(module.Globals(loose=41)),
        Table=buffer(module.Table(rows=[(0, 0), (58, 59)], tag=60), "STORAGE"),
        bodies=buffer(bodies, "STORAGE"),
        results=buffer(module.results.sized(60), "STORAGE"),
    )
    expected = [1 if number in (26, 55) else number for number in range(1, 61)]
    assert list(module.results.from_buffer(after["results"]).data) == expected


def test_the_c_structs_have_the_offsets_that_fxc_gave(built, project):
    built('["packing.cso"]')
    places = {"Packed, in_padding": 68, "Packed, after_rows": 108, "Packed, rig.after": 216, "Packed, index": 420}
    places |= {"Placed, early": 4, "Placed, late": 44, "Body, flags": 36, "Body, light.cone": 60}
    body = "".join(f'printf("%d ", (int)offsetof(game_a_{place}));\n' for place in places)
    printed = Bindings(project.output).run(body, prelude="#include <stddef.h>\n#include <stdio.h>")
    assert printed == [str(offset) for offset in places.values()]


def test_byte_address_buffers_counters_and_sizes(built):
    module = built('["buffers.cso"]', more='allow = ["device-limit"]')
    after = dispatch(
        module,
        words=buffer(np.array([2, 5, 8, 11, 0], "u4"), "STORAGE"),
        places=buffer(np.arange(12, dtype="f4"), "STORAGE"),
        totals=buffer(np.array([7, 100], "u4"), "STORAGE"),
        hits=buffer(module.hits.sized(4), "STORAGE"),
        hits_counter=buffer(module.Counter(count=1), "STORAGE"),
        sizes=buffer(module.sizes.sized(4), "STORAGE"),
    )
    assert list(module.totals.from_buffer(after["totals"]).data) == [7, 126]
    assert list(module.sizes.from_buffer(after["sizes"]).data) == [20, 6, 8, 8]
    assert module.Counter.from_buffer(after["hits_counter"]).count == 3
    hits = [(hit.thread, *hit.place) for hit in module.hits.from_buffer(after["hits"]).data]
    assert (hits[0], sorted(hits[1:3]), hits[3]) == ((0, 0, 0), [(1, 2, 3), (3, 6, 7)], (0, 0, 0))


@pytest.fixture(scope="module")
def drawer(tmp_path_factory):
    need_lavapipe()
    program = tmp_path_factory.mktemp("draw") / "draw"
    run(need("cc", "gcc"), REPOSITORY / "tests/stages/draw.c", "-o", program, "-lvulkan")
    return program


@pytest.mark.parametrize(
    ("hull", "settings", "blue"),
    [("stages_hs", "", 15), ("stages_hs_plain", "", 13), ("stages_hs", 'merge = true\noptimize = "size"', 15)],
)
def test_packed_values_pass_through_all_five_stages(built, project, drawer, hull, settings, blue):
    files = ["stages_vs", hull, "stages_ds", "stages_gs", "stages_ps"]
    built(str([f"{name}.cso" for name in files]).replace("'", '"'), settings)
    arguments = []
    for bit, label in enumerate(("vert", "tesc", "tese", "geom", "frag")):
        arguments += [str(1 << bit), project.output / "spv" / ("a.spv" if settings else f"a.{label}.spv"), "main"]
    subprocess.run([drawer, project.root / "pixels", *arguments], check=True, timeout=120)
    y, x = (np.indices((16, 16)) + 0.5) / 16
    expected = np.dstack([x + 10, y + 20, np.full_like(x, blue), np.ones_like(x)])
    np.testing.assert_allclose(np.fromfile(project.root / "pixels", "f4").reshape(16, 16, 4), expected, atol=1e-4)
