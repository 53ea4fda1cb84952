"""The layouts for wgpu, given to wgpu."""

import numpy
import pytest

from shaderpipe.config.settings import Host, Options
from support.bindings import checked, wgpu_device

COMPUTE = """#version 450
layout(local_size_x = 4) in;
layout(set = 0, binding = 0) uniform Step { mat3 turn; float time; } step_;
struct Particle { vec3 position; float age; };
layout(set = 0, binding = 1) readonly buffer Before { Particle before[]; };
layout(set = 2, binding = 5) buffer After { uint count; Particle after[]; };
void main() {
    uint i = gl_GlobalInvocationID.x;
    after[i] = Particle(step_.turn * before[i].position, before[i].age + step_.time);
    count = before.length();
}
"""


def test_a_compute_pass_with_no_number_written_by_hand(bindings):
    device = wgpu_device()
    module = bindings.publish(checked("a", {"comp": COMPUTE}, options=Options("vulkan1.1"))).load().a
    turn = numpy.array([[0, -1, 0], [1, 0, 0], [0, 0, 2]], "f4")
    before = module.Before.sized(8)
    positions = numpy.asarray(before.before)["position"]
    positions[:] = numpy.arange(24).reshape(8, 3)
    step = device.create_buffer_with_data(data=module.Step(turn=turn, time=0.5), usage="UNIFORM")
    source = device.create_buffer_with_data(data=before, usage="STORAGE")
    target = device.create_buffer(size=module.After.size_for(8), usage="STORAGE|COPY_SRC")

    layout = module.layout
    groups = [device.create_bind_group_layout(entries=entries) for entries in layout.wgpu_bind_group_layouts()]
    pipeline = device.create_compute_pipeline(
        layout=device.create_pipeline_layout(bind_group_layouts=groups),
        compute=module.shaders().wgpu_stage(device, "comp"),
    )
    encoder = device.create_command_encoder()
    work = encoder.begin_compute_pass()
    work.set_pipeline(pipeline)
    for index, resources in enumerate([{"step_": step, "Before": source}, {}, {"After": target}]):
        entries = layout.wgpu_bind_group(**resources)
        work.set_bind_group(index, device.create_bind_group(layout=groups[index], entries=entries))
    work.dispatch_workgroups(8 // module.WORKGROUP_SIZE[0])
    work.end()
    device.queue.submit([encoder.finish()])

    after = module.After.from_buffer(device.queue.read_buffer(target))
    assert (after.count, len(after.after), after.after[7].age) == (8, 8, 0.5)
    assert numpy.asarray(after.after)["position"].tolist() == (positions @ turn.T).tolist()
    with pytest.raises(ValueError, match="set 0 also needs Before"):
        layout.wgpu_bind_group(step_=step)
    with pytest.raises(ValueError, match="a bind group holds one set"):
        layout.wgpu_bind_group(step_=step, After=target)


def test_wgpu_accepts_every_kind_of_texture_and_vertex(bindings):
    vertex = """#version 450
        layout(location = 0) in vec4 color; layout(location = 1) in vec2 turn; layout(location = 3) in vec4 normal;
        layout(location = 4) in ivec3 cell;
        void main() { gl_Position = color + normal + vec4(turn * vec2(cell), 0, 0); }"""
    fragment = """#version 450
        layout(binding = 0) uniform sampler plain; layout(binding = 1) uniform samplerShadow compare;
        layout(binding = 2) uniform textureCube sky; layout(binding = 3) uniform utexture2DArray ids;
        layout(binding = 4) uniform texture2D shadow; layout(binding = 5) uniform texture2DMS resolved;
        layout(binding = 6, rgba16f) uniform writeonly image3D volume;
        layout(location = 0) out vec4 pixel;
        void main() {
            pixel = texture(samplerCube(sky, plain), vec3(1)) + texelFetch(usampler2DArray(ids, plain), ivec3(0), 0);
            pixel += texture(sampler2DShadow(shadow, compare), vec3(0));
            pixel += texelFetch(sampler2DMS(resolved, plain), ivec2(0), 0);
            imageStore(volume, ivec3(0), pixel);
        }"""
    host = Host(vertex_formats=(("color", "R8G8B8A8_UNORM"), ("normal", "R16G16_SNORM")))
    device = wgpu_device()
    shaders = bindings.publish(checked("a", {"vert": vertex, "frag": fragment}, host=host)).load().a.shaders()
    layout = shaders.layout
    (entries,) = layout.wgpu_bind_group_layouts(compare={"type": "comparison"}, shadow={"sample_type": "depth"})
    assert entries[6]["storage_texture"] == {"access": "write-only", "format": "rgba16float", "view_dimension": "3d"}
    split = [
        layout.wgpu_vertex_buffer("cell", "color", "normal"),
        layout.wgpu_vertex_buffer("turn", step_mode="instance"),
    ]
    assert [[each["offset"] for each in buffer["attributes"]] for buffer in split] == [[0, 12, 16], [0]]
    for buffers in ([layout.wgpu_vertex_buffer()], split):
        device.create_render_pipeline(
            layout=device.create_pipeline_layout(bind_group_layouts=[device.create_bind_group_layout(entries=entries)]),
            vertex={**shaders.wgpu_stage(device, "vert"), "buffers": buffers},
            fragment={**shaders.wgpu_stage(device, "frag"), "targets": [{"format": "rgba8unorm"}]},
        )


@pytest.mark.parametrize(
    ("declaration", "message"),
    [
        ("sampler2D albedo", r"cannot load 'albedo' \(set 0, binding 3\).*sampler2D\(albedo, albedoSampler\)"),
        ("texture2D albedo[4]", "no arrays of descriptors for 'albedo'"),
        ("subpassInput albedo", "no input attachment for 'albedo'"),
    ],
)
def test_what_wgpu_cannot_load_is_named(bindings, declaration, message):
    index = ", input_attachment_index = 0" * ("subpass" in declaration)
    source = f"#version 450\nlayout(binding = 3{index}) uniform {declaration};\nvoid main() {{}}"
    module = bindings.publish(checked("a", {"frag": source})).load().a
    with pytest.raises(ValueError, match=message):
        module.layout.wgpu_bind_group_layouts()


@pytest.mark.parametrize(
    ("label", "source", "message"),
    [
        (
            "comp",
            COMPUTE,
            'copies a whole struct.*target = "vulkan1.1"` in the `compile` table.*`apis` in the `compile`',
        ),
        ("vert", "#version 450\nlayout(location = 0) in mat4 m; void main() { gl_Position = m[0]; }", "load 'm'"),
        (
            "frag",
            "#version 450\nlayout(binding = 0) uniform sampler2D s;"
            "void main() { gl_FragDepth = texture(s, vec2(0)).x; }",
            "cannot load 's'.*combined image sampler",
        ),
    ],
)
def test_a_module_that_wgpu_refuses_is_explained(bindings, label, source, message):
    shaders = bindings.publish(checked("a", {label: source})).load().a.shaders()
    with pytest.raises(ValueError, match=message):
        shaders.wgpu_stage(wgpu_device(), label)
