import pytest

from shaderpipe.reflect import reflect
from shaderpipe.reflect.spelling import spell
from shaderpipe.spirv.grammar import Op
from shaderpipe.spirv.module import Instruction, Module
from support.spirv import assemble, compute, entry_of, glsl
from support.tools import need, run


def names(varyings, flag):
    return [each.name for each in varyings if getattr(each, flag)]


def test_lookup_by_location_and_component():
    entry = entry_of(
        """layout(location = 0) in dvec3 wide;
        layout(location = 1, component = 2) in double tail;
        layout(location = 2) in mat3 frame;
        layout(location = 6) in vec2 pair[2];
        layout(location = 7, component = 3) in float last;
        void main() {}""",
        "vert",
    )
    at = [getattr(entry.input_at(location), "name", None) for location in range(9)]
    assert at == ["wide", "wide", "frame", "frame", "frame", None, "pair", "pair", None]
    assert [entry.input_at(1, component).name for component in range(4)] == ["wide", "wide", "tail", "tail"]
    assert (entry.input_at(7, 2), entry.input_at(7, 3).name) == (None, "last")


def test_block_members_have_their_own_location_and_use():
    entry = entry_of(
        """struct Pair { float a; float b; };
        layout(location = 2) out Data { mat2 turn; flat int id; layout(location = 9) Pair pair; vec2 uv; };
        void main() { id = 1; pair.b = 2.0; gl_Position = vec4(uv, 0, 1); }""",
        "vert",
    )
    (block,) = entry.outputs
    assert (block.name, block.location, [each.location for each in block.members]) == ("Data", 2, [2, 4, 9, 11])
    assert (names(block.members, "written"), names(block.members, "read")) == (["id", "pair"], ["uv"])
    assert (names(block.members[2].members, "written"), block.members[1].decorations) == (["b"], {"Flat"})
    assert entry.output_by_builtin("Position").written and not entry.output_by_builtin("PointSize").written
    assert (entry.output_at(10), entry.output_at(5)) == (block, None)


def test_one_array_level_is_removed_from_per_vertex_data_only():
    entry = entry_of(
        """layout(vertices = 3) out;
        layout(location = 0) in vec2 uv[][2];
        layout(location = 0) out Corner { float near; float far; } corner[];
        layout(location = 2) patch out float weights[4];
        layout(location = 6) patch out Edge { float length; } edges[3];
        void main() { corner[gl_InvocationID].far = uv[0][1].x; gl_TessLevelOuter[0] = 1.0; }""",
        "tesc",
    )
    found = [(spell(each.type), each.arrayed) for each in entry.inputs + entry.outputs]
    assert found == [("vec2[2]", True), ("Corner", True), ("float[4]", False), ("Edge[3]", False)]
    assert names(entry.outputs[0].members, "written") == ["far"]
    assert spell(entry.output_by_builtin("TessLevelOuter").type) == "float[4]"


def test_use_through_calls_and_extended_instructions():
    entry = entry_of(
        """layout(location = 0) in float probed;
        layout(location = 1) in float ignored;
        layout(location = 0) out float whole;
        layout(location = 1) out float blank;
        layout(binding = 0, r32ui) uniform uimage2D counts;
        layout(binding = 1) uniform sampler2D passed;
        layout(binding = 2) uniform sampler2D abandoned;
        layout(binding = 3) buffer Sized { uint items[]; };
        float sample_it(sampler2D s) { return texture(s, vec2(0)).r; }
        float never_called() { return ignored + sample_it(abandoned); }
        void main() {
            modf(interpolateAtCentroid(probed) + sample_it(passed), whole);
            imageAtomicAdd(counts, ivec2(0), items.length());
        }"""
    )
    assert (names(entry.inputs, "read"), names(entry.inputs, "written")) == (["probed"], [])
    assert (names(entry.outputs, "written"), names(entry.outputs, "read")) == (["whole"], [])
    assert names(entry.descriptors, "used") == ["counts", "passed", "Sized"]


def test_payloads_that_are_passed():
    entry = entry_of(
        """layout(binding = 0) uniform accelerationStructureEXT scene;
        layout(location = 0) rayPayloadEXT vec3 colour;
        layout(location = 1) rayPayloadEXT bool idle;
        layout(location = 2) callableDataEXT uint request;
        void main() {
            traceRayEXT(scene, 0, 255, 0, 0, 0, vec3(0), 0.0, vec3(1), 1.0, 0);
            request = uint(colour.x);
            executeCallableEXT(0, 2);
        }""",
        "rgen",
        "EXT_ray_tracing",
    )
    flags = {each.name: (each.read, each.written, each.passed) for each in entry.variables}
    assert flags == {"colour": (True, False, True), "idle": (False,) * 3, "request": (False, True, True)}
    assert entry.descriptors[0].kind == "acceleration_structure"


def test_a_parameter_stands_for_what_is_passed_as_it():
    module = assemble("""
        OpCapability Shader
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "main"
        %void = OpTypeVoid
        %uint = OpTypeInt 32 0
        %one = OpConstant %uint 1
        %pointer = OpTypePointer Workgroup %uint
        %plain = OpTypeFunction %void
        %binary = OpTypeFunction %void %pointer %pointer
        %source = OpVariable %pointer Workgroup
        %target = OpVariable %pointer Workgroup
        %main = OpFunction %void None %plain
        %1 = OpLabel
        %2 = OpFunctionCall %void %outer %source %target
        OpReturn
        OpFunctionEnd
        %outer = OpFunction %void None %binary
        %a = OpFunctionParameter %pointer
        %b = OpFunctionParameter %pointer
        %3 = OpLabel
        %4 = OpFunctionCall %void %inner %b %a
        OpReturn
        OpFunctionEnd
        %inner = OpFunction %void None %binary
        %to = OpFunctionParameter %pointer
        %from = OpFunctionParameter %pointer
        %5 = OpLabel
        %6 = OpAtomicLoad %uint %from %one %one
        OpAtomicStore %to %one %one %6
        OpReturn
        OpFunctionEnd""")
    assert [(each.read, each.written) for each in reflect(module).entry_points[0].variables] == [
        (True, False),
        (False, True),
    ]


@pytest.mark.parametrize(("op", "counts"), [(Op.CompositeExtract, False), (Op.LifetimeStart, False), (0xFFF0, True)])
def test_a_literal_is_not_an_id_unless_the_opcode_is_unknown(op, counts):
    module = Module(compute(declarations="%p = OpTypePointer Workgroup %uint\n%v = OpVariable %p Workgroup"))
    variable = module.find(Op.Variable)[0].result
    module.instructions.insert(-2, Instruction(op, (900, variable, 901, variable)))
    assert reflect(module.write()).entry_points[0].variables[0].read == counts


def test_debug_information_changes_nothing(tmp_path):
    text = """layout(location = 0) in float unread; layout(location = 0) out float unwritten;
        layout(binding = 0) uniform sampler2D unused; void main() { float local = 1.0; }"""
    (tmp_path / "a.frag").write_text(f"#version 460\n{text}")
    run(need("glslang"), "--target-env", "vulkan1.2", "-gVS", tmp_path / "a.frag", "-o", tmp_path / "a.spv")
    assert reflect(tmp_path / "a.spv") == reflect(glsl(text, debug=True)) == reflect(glsl(text))
