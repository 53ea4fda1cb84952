"""Each device limit, just within it and just past it."""

import re
from dataclasses import replace

import pytest

from shaderpipe.config.device_limits import DEVICE_LIMITS
from shaderpipe.config.settings import Host
from support.validation import check, verdict

SAMPLERS = "layout(binding = 0) uniform sampler r[@]; void f(sampler s) {} | f(r[0]);"
TEXTURES = "layout(binding = 0) uniform textureBuffer r[@]; | texelFetch(r[0], 0);"
IMAGES = "layout(binding = 0, r8) uniform image2D r[@]; | imageLoad(r[0], ivec2(0));"
UNIFORMS = "layout(binding = 0) uniform B { int a; } r[@]; | int x = r[0].a;"
BUFFERS = UNIFORMS.replace("uniform", "buffer")
ATTACHMENTS = "layout(binding = 0, input_attachment_index = 0) uniform subpassInput r[@]; | subpassLoad(r[0]);"
SCENES = (
    "#extension GL_EXT_ray_query : enable\nlayout(binding = 0) uniform accelerationStructureEXT r[@]; "
    "| rayQueryEXT q; rayQueryInitializeEXT(q, r[0], 0, 0, vec3(0), 0, vec3(1), 1);"
)
SHARED = "shared int s[@]; | s[0] = 1;"
BOTH = "taskPayloadSharedEXT int a[1024]; " + SHARED + " a[0];"
IN, OUT = "layout(location = 0) in vec4 a[@];", "layout(location = 0) out vec4 a[@];"
EACH_IN, EACH_OUT = IN.replace("a[", "a[]["), OUT.replace("a[", "a[][")
GEOMETRY = "layout(points) in; layout(points, max_vertices = @) out;"

# A limit, a stage, its text with @ for a number, and the greatest number that Vulkan 1.3 and 1.4 guarantee.
LINES = [
    ("maxBoundDescriptorSets", "comp", "layout(set = @, binding = 0) buffer B { int a; }; | a = 1;", 3, 6),
    ("maxPushConstantsSize", "comp", "layout(push_constant) uniform P { int a[@]; }; | int x = a[0];", 32, 64),
    ("maxUniformBufferRange", "comp", "layout(binding = 0) uniform B { int a[@]; }; | int x = a[0];", 1024, 4096),
    ("maxStorageBufferRange", "comp", "layout(binding = 0) buffer B { int a[@]; }; | a[0] = 1;", 2**25, 2**25),
    ("maxPerStageDescriptorSamplers", "comp", SAMPLERS, 16, 16),
    ("maxPerStageDescriptorSampledImages", "comp", TEXTURES, 16, 16),
    ("maxPerStageDescriptorStorageImages", "comp", IMAGES, 4, 4),
    ("maxPerStageDescriptorUniformBuffers", "comp", UNIFORMS, 12, 15),
    ("maxPerStageDescriptorStorageBuffers", "comp", BUFFERS, 4, 4),
    ("maxPerStageDescriptorInputAttachments", "frag", ATTACHMENTS, 4, 4),
    ("maxPerStageDescriptorAccelerationStructures", "comp", SCENES, 16, 16),
    ("maxDescriptorSetAccelerationStructures", "comp", SCENES, 16, 16),
    ("maxDescriptorSetInputAttachments", "frag", ATTACHMENTS, 4, 4),
    ("maxFragmentCombinedOutputResources", "frag", "layout(location = 0) out vec4 color;" + IMAGES, 3, 15),
    ("maxTaskSharedMemorySize", "task", SHARED, 8192, 8192),
    ("maxMeshSharedMemorySize", "mesh", SHARED, 7168, 7168),
    ("maxTaskPayloadAndSharedMemorySize", "task", BOTH.replace("a[0];", "a[0] = 1;"), 7168, 7168),
    ("maxMeshPayloadAndSharedMemorySize", "mesh", BOTH.replace("a[0];", "s[1] = a[0];"), 6144, 6144),
    ("maxPerStageResources", "frag", "layout(location = 0) out vec4 color;" + TEXTURES, 127, 199),
    ("maxDescriptorSetSamplers", "comp", SAMPLERS, 96, 96),
    ("maxDescriptorSetSampledImages", "comp", TEXTURES, 96, 96),
    ("maxDescriptorSetStorageImages", "comp", IMAGES, 24, 144),
    ("maxDescriptorSetUniformBuffers", "comp", UNIFORMS, 72, 90),
    ("maxDescriptorSetStorageBuffers", "comp", BUFFERS, 24, 96),
    ("maxVertexInputAttributes", "vert", IN, 16, 16),
    ("maxVertexOutputComponents", "vert", OUT, 16, 16),
    ("maxVertexOutputComponents", "vert", OUT + " | gl_Position = vec4(0);", 15, 15),
    ("maxVertexOutputComponents", "vert", "layout(location = @) out float a; | gl_Position = vec4(0);", 15, 15),
    ("maxTessellationControlPerVertexInputComponents", "tesc", EACH_IN, 16, 16),
    ("maxTessellationControlPerVertexOutputComponents", "tesc", EACH_OUT, 16, 16),
    ("maxTessellationControlPerPatchOutputComponents", "tesc", "patch " + OUT, 30, 30),
    ("maxTessellationEvaluationInputComponents", "tese", EACH_IN, 16, 16),
    ("maxTessellationEvaluationOutputComponents", "tese", OUT, 16, 16),
    ("maxGeometryInputComponents", "geom", EACH_IN, 16, 16),
    ("maxGeometryOutputComponents", "geom", OUT, 16, 16),
    ("maxMeshOutputComponents", "mesh", EACH_OUT, 32, 32),
    ("maxFragmentInputComponents", "frag", IN, 16, 16),
    ("maxFragmentOutputAttachments", "frag", OUT, 4, 4),
    ("maxCombinedClipAndCullDistances", "vert", " | gl_ClipDistance[3] = 0; gl_CullDistance[@] = 0;", 3, 3),
    ("maxTessellationPatchSize", "tesc", "layout(vertices = @) out;", 32, 32),
    ("maxGeometryShaderInvocations", "geom", "layout(invocations = @) in;", 32, 32),
    ("maxGeometryTotalOutputComponents", "geom", GEOMETRY + OUT.replace("@", "1") + " | gl_Position = a[0];", 128, 128),
    ("maxComputeWorkGroupInvocations", "comp", "layout(local_size_x = @, local_size_y = 8) in;", 16, 32),
    ("maxComputeWorkGroupSizeX", "comp", "layout(local_size_x = @) in;", 128, 256),
    ("maxComputeWorkGroupSizeY", "comp", "layout(local_size_y = @) in;", 128, 256),
    ("maxComputeSharedMemorySize", "comp", "shared vec3 a[@]; shared int idle[9]; | a[0].x = 1;", 1024, 1024),
    ("maxTaskWorkGroupInvocations", "task", "layout(local_size_x = @, local_size_y = 2) in;", 64, 64),
    ("maxTaskPayloadSize", "task", "taskPayloadSharedEXT int a[@]; | a[0] = 1; EmitMeshTasksEXT(1, 1, 1);", 4096, 4096),
    ("maxMeshWorkGroupInvocations", "mesh", "layout(local_size_x = @, local_size_y = 2) in;", 64, 64),
    ("maxRayHitAttributeSize", "rint", "hitAttributeEXT float a[@]; | a[0] = 1;", 8, 8),
]
DYNAMIC = [
    ("maxDescriptorSetUniformBuffersDynamic", UNIFORMS, 8),
    ("maxDescriptorSetStorageBuffersDynamic", BUFFERS, 4),
]
# Beside a storage image that is updated after binding: a limit, its text, and the greatest number under Vulkan 1.3.
LATE = [
    (f"max{scope}UpdateAfterBind{kind}", text, most)
    for kind, text, *lines in [
        ("Samplers", SAMPLERS, 500_000, 500_000),
        ("SampledImages", TEXTURES, 500_000, 500_000),
        ("StorageImages", IMAGES, 499_999, 499_999),
        ("UniformBuffers", UNIFORMS, 12, 72),
        ("StorageBuffers", BUFFERS, 500_000, 500_000),
        ("InputAttachments", ATTACHMENTS, 4, 4),
        ("AccelerationStructures", SCENES, 500_000, 500_000),
    ]
    for scope, most in zip(("PerStageDescriptor", "DescriptorSet"), lines, strict=True)
] + [
    ("maxPerStageUpdateAfterBindResources", TEXTURES, 499_999),
    ("maxDescriptorSetUpdateAfterBindUniformBuffersDynamic", UNIFORMS, 8),
    ("maxDescriptorSetUpdateAfterBindStorageBuffersDynamic", BUFFERS, 4),
]
# Those that glslang itself holds to the guarantee: a limit, a stage, its mode, and the line.
PREBUILT = [
    ("maxGeometryOutputVertices", "geom", "OutputVertices", 256),
    ("maxMeshOutputVertices", "mesh", "OutputVertices", 256),
    ("maxMeshOutputPrimitives", "mesh", "OutputPrimitivesEXT", 256),
    ("maxComputeWorkGroupSizeZ", "comp", None, 64),
]


def needs(stages, target="vulkan1.3", **settings):
    """The limits that the hints ask for."""
    hints = " ".join(found.hint for found in check(stages, target, declared=False, **settings))
    return {name: int(value) for name, value in re.findall(r"`(max\w+) = (\d+)`", hints)}


def test_every_limit_has_a_line():
    assert {line[0] for line in LINES + DYNAMIC + LATE + PREBUILT} == set(DEVICE_LIMITS)


@pytest.mark.parametrize(("limit", "stage", "text", "older", "newer"), LINES, ids=[line[0] for line in LINES])
def test_a_limit_warns_only_past_its_line(limit, stage, text, older, newer):
    for target, most in ("vulkan1.3", older), ("vulkan1.4", newer):
        assert limit not in needs({stage: text.replace("@", str(most))}, target)
        past = {stage: text.replace("@", str(most + 1))}
        asked = needs(past, target)
        assert limit in asked
        assert verdict(past, target, declared=False, device_limits=tuple(asked.items())) == ""


@pytest.mark.parametrize(("limit", "stage", "mode", "most"), PREBUILT)
def test_a_limit_that_only_a_prebuilt_module_can_pass(limit, stage, mode, most):
    def asked(count):
        change = {"modes": ((mode, (count,)),)} if mode else {"workgroup_size": (1, 1, count)}
        return needs({stage: ""}, edit=lambda entry: [replace(entry, **change)])

    assert asked(most) == {}
    assert asked(most + 1) == {limit: most + 1}


@pytest.mark.parametrize(("limit", "text", "most"), DYNAMIC)
def test_dynamic_buffers_have_limits_of_their_own(limit, text, most):
    host = Host(dynamic=("r",))
    assert limit not in needs({"comp": text.replace("@", str(most))}, host=host)
    assert limit not in needs({"comp": text.replace("@", str(most + 1))})
    assert needs({"comp": text.replace("@", str(most + 1))}, host=host)[limit] == most + 1


@pytest.mark.parametrize(("limit", "text", "most"), LATE, ids=[line[0] for line in LATE])
def test_the_limits_beside_a_set_that_is_updated_after_binding(limit, text, most):
    host = Host(dynamic=("r",) * limit.endswith("Dynamic"), flags=(("late", ("update_after_bind",)),))
    text = text.replace(" | ", " layout(set = 1, binding = 0, r8) uniform image2D late; | ")
    assert limit not in needs({"frag": text.replace("@", str(most))}, host=host)
    assert limit in needs({"frag": text.replace("@", str(most + 1))}, host=host)


def test_unused_descriptors_count_since_the_layout_has_them():
    assert needs({"comp": IMAGES.replace("@", "5").split(" | ")[0]}) == {"maxPerStageDescriptorStorageImages": 5}


def test_push_constants_are_measured_by_where_they_end():
    text = "layout(push_constant) uniform P { layout(offset = 128) int a; }; | int x = a;"
    assert needs({"comp": text}) == {"maxPushConstantsSize": 132}


def test_stages_are_counted_apart():
    assert not needs({"vert": BUFFERS.replace("@", "4"), "frag": IMAGES.replace("@", "4").replace("= 0,", "= 1,")})
    assert not needs({"vert": IMAGES.replace("@", "4"), "frag": IMAGES.replace("@", "4").replace("= 0,", "= 1,")})


def test_one_declaration_is_one_warning():
    frag = "layout(binding = 0) uniform sampler2D maps[200]; | texture(maps[0], vec2(0));"
    (found,) = check({"vert": "", "frag": frag})
    assert found.message == (
        "with `sampler2D maps[200]`, the fragment stage has 200 sampled images, but Vulkan 1.2 guarantees only 16"
    )
    assert len(needs({"frag": frag})) == 5
    assert verdict({"vert": OUT.replace("@", "17"), "frag": IN.replace("@", "17")}) == "warning device-limit"


def test_a_runtime_array_counts_once_the_config_sizes_it():
    comp = "layout(binding = 0) buffer B { int a; } pool[]; | pool[gl_LocalInvocationIndex].a = 1;"
    assert not needs({"comp": comp})
    assert needs({"comp": comp}, host=Host(array_sizes=(("pool", 5),))) == {"maxPerStageDescriptorStorageBuffers": 5}


def test_the_config_can_lower_a_limit():
    (found,) = check(
        {"mesh": "layout(points, max_vertices = 9, max_primitives = 9) out;"},
        device_limits=(("maxMeshOutputPrimitives", 8),),
    )
    assert found.message == "the mesh stage has 9 output primitives, but the config allows only 8"
