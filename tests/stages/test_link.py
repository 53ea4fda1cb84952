import json
import re

import pytest

from shaderpipe.compilers.job import LinkJob, Part
from shaderpipe.compilers.link import link, link_libraries
from shaderpipe.config.settings import Options, Program, Shader
from shaderpipe.reflect import Stage, reflect
from shaderpipe.spirv.grammar import Op
from shaderpipe.spirv.module import Module, decode_string
from shaderpipe.stages.link import check, plan
from support.project import FRAGMENT, VERTEX
from support.spirv import TWO_STAGES, assemble, assert_valid, glsl
from support.tools import REPOSITORY, need, run

EMPTY = "void main() {}"
MESH = "layout(local_size_x = 4) in; layout(triangles, max_vertices = 3, max_primitives = 1) out;"


def program_of(modules, **options):
    entries = [reflect(module).entry_points[0] for module in modules]
    shaders = tuple(Shader(f"{at}", each.stage, each.name, "glsl", f"{at}") for at, each in enumerate(entries))
    return Program("a", "a", shaders, options=Options(**options), closed=True), entries


def linked(*modules, **options):
    program, entries = program_of(modules, **options)
    results = []
    for job in plan(program, modules, entries, entries):
        spirv, diagnostics = link(job)
        assert spirv, diagnostics
        assert_valid(spirv, program.options.target)
        results.append(spirv)
    return results


def locations(spirv, side="outputs"):
    return [each.location for each in getattr(reflect(spirv).entry_points[0], side)]


def test_a_plain_build_links_nothing():
    modules = [glsl("layout(location = 0) out float x; void main() { x = 1; }", "vert"), glsl(EMPTY)]
    program, entries = program_of(modules)
    assert plan(program, modules, entries, entries) == modules


@pytest.mark.parametrize("target", ["vulkan1.0", "vulkan1.2"])
def test_unread_outputs_go_with_the_work_that_fed_them(target):
    vertex, fragment = linked(
        glsl(
            """struct Pair { float a; mat2 b; };
            layout(location = 0) out float kept; layout(location = 1) out Pair unread;
            layout(location = 4) out float never_written;
            out Block { layout(location = 6) vec2 a; layout(location = 5) vec2 b; } undeclared;
            void main() { kept = 1.0; unread.b[1].x = sin(float(gl_VertexIndex)); undeclared.b.y = unread.b[1].x; }""",
            "vert",
            target=target,
        ),
        glsl(
            """struct Pair { float a; mat2 b; };
            layout(location = 0) in float kept; layout(location = 1) in Pair unread;
            layout(location = 4) in float never_written;
            void main() { gl_FragDepth = kept + never_written; }""",
            target=target,
        ),
        optimize="performance",
        target=target,
    )
    assert locations(vertex) == locations(fragment, "inputs") == [0, 4]
    assert not Module(vertex).find(Op.ExtInst)


def test_transform_feedback_and_sixteen_bit_outputs_stay():
    vertex = glsl(
        """layout(location = 0, xfb_buffer = 0, xfb_offset = 0) out float captured;
        layout(location = 1, xfb_buffer = 1, xfb_offset = 0) out Block { float member; };
        layout(location = 2) out float16_t narrow;
        layout(location = 3) out float spare;
        void main() { captured = member = spare = 1.0; narrow = float16_t(spare); }""",
        "vert",
        "EXT_shader_explicit_arithmetic_types",
    )
    assert locations(linked(vertex, glsl(EMPTY), optimize="size")[0]) == [0, 1, 2]


def test_the_outputs_of_a_last_stage_stay():
    (vertex,) = linked(glsl("layout(location = 0) out float x; void main() { x = 1; }", "vert"), optimize="size")
    assert locations(vertex) == [0]


def test_mesh_outputs_are_pruned():
    mesh = glsl(
        MESH
        + """layout(location = 0) out float a[]; layout(location = 1) perprimitiveEXT out B { float b; } b[];
        void main() { SetMeshOutputsEXT(3, 1); a[0] = 1.0; b[0].b = 2.0; }""",
        "mesh",
        "EXT_mesh_shader",
    )
    fragment = glsl("layout(location = 0) in float a; void main() { gl_FragDepth = a; }")
    assert locations(linked(mesh, fragment, optimize="performance")[0]) == [0]


def test_a_discovered_program_is_not_pruned_while_a_stray_stage_may_share_it(project):
    files = {"a.vert": VERTEX, "a.frag": "#version 450\nvoid main() {}", "shaderpipe.toml": 'compile.optimize = "size"'}
    assert project.write(files).build().ok
    assert locations((project.output / "spv/a.vert.spv").read_bytes()) == []
    assert project.write({"stray.frag": FRAGMENT}).build().ok
    assert locations((project.output / "spv/a.vert.spv").read_bytes()) == [0]


def test_optimised_builds_lose_names_unless_debug_but_keep_format_strings():
    text = 'layout(binding = 0) buffer B { int secret; }; void main() { debugPrintfEXT("seen %d", secret); }'
    module = glsl(text, "comp", "EXT_debug_printf", debug=True)
    (stripped,), (kept,) = linked(module, optimize="size"), linked(module, optimize="size", debug=True)
    assert b"seen %d" in stripped and b"secret" not in stripped and b"shader.comp" not in stripped
    assert reflect(kept).entry_points[0].descriptors[0].type.members[0].name == "secret"


def test_one_entry_point_of_several_is_linked_alone():
    part = Part(assemble(TWO_STAGES, "1.3"), Stage.VERTEX, "vs", pruned_outputs=((0, 0), (1, 0)), flip_y=True)
    spirv, _ = link(LinkJob((part._replace(pruned_outputs=((1, 0),)),)))
    assert_valid(spirv)
    assert ([each.name for each in reflect(spirv).entry_points], locations(spirv)) == (["vs"], [0])
    spirv, _ = link(LinkJob((part,), optimize="performance"))
    assert locations(spirv) == []

    moved, _ = link(LinkJob((Part(part.spirv, Stage.FRAGMENT, "fs", moved_inputs=(((0, 0), (5, 0)),)),)))
    assert (locations(moved, "inputs"), locations(moved)) == ([5], [0])


def test_merging_modules_of_other_versions_and_addressing_models():
    vertex = glsl(
        "layout(binding = 0) uniform U { vec4 p; }; void main() { gl_Position = p; }", "vert", target="vulkan1.0"
    )
    fragment = glsl(
        """layout(buffer_reference) buffer R { float depth; }; layout(push_constant) uniform P { R r; };
        void main() { gl_FragDepth = r.depth; }""",
        "frag",
        "EXT_buffer_reference",
    )
    (merged,) = linked(vertex, fragment, merge=True)
    found = [(each.stage, len(each.descriptors), len(each.push_constants)) for each in reflect(merged).entry_points]
    assert found == [("vertex", 1, 0), ("fragment", 0, 1)]


def test_merged_lines_name_their_own_files():
    (merged,) = linked(glsl(EMPTY, "vert", debug=True), glsl(EMPTY, debug=True), merge=True, debug=True)
    module = Module(merged)
    files = {each.operands[0]: decode_string(each.operands, 1)[0] for each in module.find(Op.String)}
    assert [*dict.fromkeys(files[each.operands[0]] for each in module.find(Op.Line))] == ["shader.vert", "shader.frag"]


def test_source_level_debug_information_is_stripped_and_does_not_stop_a_merge(project):
    modules = []
    for name, text in {"a.vert": VERTEX, "a.frag": FRAGMENT}.items():
        run(need("glslang"), "-V", "-gVS", name, "-o", "a.spv", cwd=project.write({name: text}).root)
        modules.append((project.root / "a.spv").read_bytes())
    for spirv in linked(*modules, optimize="size"):
        assert b"#version" not in spirv and b"non_semantic" not in spirv
    assert len(reflect(*linked(*modules, merge=True, debug=True)).entry_points) == 2


def test_merged_task_and_mesh_stages_keep_their_own_workgroups():
    def task(size, target="vulkan1.2"):
        text = f"layout({size}) in; void main() {{ EmitMeshTasksEXT(gl_WorkGroupSize.x, 1, 1); }}"
        return glsl(text, "task", "EXT_mesh_shader", target=target)

    mesh = glsl(MESH + EMPTY, "mesh", "EXT_mesh_shader")
    for first, target in (
        (task("local_size_x = 2"), "vulkan1.2"),
        (task("local_size_x = 2, local_size_x_id = 0", "vulkan1.3"), "vulkan1.3"),
    ):
        (merged,) = linked(first, mesh, merge=True, target=target)
        assert [each.workgroup_size for each in reflect(merged).entry_points] == [(2, 1, 1), (4, 1, 1)]

    parts = (Part(task("local_size_x_id = 0"), Stage.TASK, "main"), Part(mesh, Stage.MESH, "main"))
    spirv, (error,) = link(LinkJob(parts))
    assert spirv is None and error.code == "cannot-link" and "vulkan1.3" in error.message


def test_refusals():
    mesh, miss = glsl(MESH + EMPTY, "mesh", "EXT_mesh_shader"), glsl(EMPTY, "rmiss", "EXT_ray_tracing")
    assert check(*program_of([mesh], merge=True)) == check(*program_of([miss, miss], flip_y=True)) == []
    (flip,) = check(*program_of([mesh], flip_y=True))
    (merge,) = check(*program_of([miss, miss], merge=True))
    assert flip.code == merge.code == "cannot-link"
    assert "mesh stage" in flip.message and "both named 'main'" in merge.message


def test_miss_stages_merge_once_their_entry_points_differ(project):
    text = "#version 460\n#extension GL_EXT_ray_tracing : require\nvoid main() {}"
    config = '[programs.a]\nmerge = true\nstages = ["a.rgen", "a.rmiss", { file = "b.rmiss", entry = "shadow" }]'
    result = project.write({"a.rgen": text, "a.rmiss": text, "b.rmiss": text, "shaderpipe.toml": config}).build()
    assert result.ok, result.diagnostics
    assert [each.name for each in reflect(project.output / "spv/a.spv").entry_points] == ["main", "main", "shadow"]


def documented_library_example(project):
    blocks = re.findall(r"```\w+\n(?://|#) (\S+)\n(.*?)```", (REPOSITORY / "docs/linking.md").read_text(), re.DOTALL)
    project.write(dict(blocks))
    run(
        need("glslang"),
        "--target-env",
        "vulkan1.2",
        "--no-link",
        "-S",
        "frag",
        "tonemap.glsl",
        "-o",
        "tonemap.spv",
        cwd=project.root,
    )


def test_a_slang_stage_imports_from_a_glsl_library(project):
    documented_library_example(project)
    result = project.build()
    assert result.ok, result.diagnostics
    spirv = (project.output / "spv/post.frag.spv").read_bytes()
    assert_valid(spirv)
    (entry,) = reflect(spirv).entry_points
    assert [(each.name, each.used) for each in entry.descriptors] == [("Grading", True)]
    assert "Linkage" not in entry.capabilities and entry.language == "slang"
    assert "exposure" in json.dumps(project.manifest())


def test_an_unresolved_import_is_named(project):
    documented_library_example(project)
    project.edit("post.frag.slang", "tonemap", "tone_map")
    (error,) = project.build().diagnostics
    assert (error.code, error.file) == ("unresolved-import", "post.frag.slang")
    assert "'tone_map'" in error.message and "'tonemap'" in error.hint


def linkable(name, calls):
    """A module whose function calls an import. It is the entry point if named "main", and otherwise exported."""
    entry = 'OpEntryPoint GLCompute %own "main"\nOpExecutionMode %own LocalSize 1 1 1'
    return assemble(f"""
        OpCapability Shader
        OpCapability Linkage
        OpMemoryModel Logical GLSL450
        {entry if name == "main" else f'OpDecorate %own LinkageAttributes "{name}" Export'}
        {f'OpDecorate %other LinkageAttributes "{calls}" Import' if calls else ""}
        %void = OpTypeVoid
        %signature = OpTypeFunction %void
        {"%other = OpFunction %void None %signature OpFunctionEnd" if calls else ""}
        %own = OpFunction %void None %signature
        %1 = OpLabel
        {"%2 = OpFunctionCall %void %other" if calls else ""}
        OpReturn
        OpFunctionEnd""")


def test_libraries_import_from_each_other_and_unneeded_ones_stay_out():
    stage, middle, leaf = (
        linkable("main", "middle"),
        ("m.spv", linkable("middle", "leaf")),
        ("l.spv", linkable("leaf", None)),
    )
    spirv, _ = link_libraries(stage, (middle, leaf, ("unneeded.spv", linkable("unneeded", "absent"))))
    assert_valid(spirv)
    assert len(Module(spirv).find(Op.Function)) == 3
    assert link_libraries(glsl(EMPTY), (leaf,)).output == glsl(EMPTY)

    for libraries, words in (
        ((middle,), "m.spv imports 'leaf', which no library exports"),
        ((middle, leaf, ("twin.spv", leaf[1])), "l.spv and twin.spv each export"),
        ((("broken.spv", leaf[1][:-6]),), "broken.spv: the module is truncated"),
    ):
        spirv, (error,) = link_libraries(stage, libraries)
        assert spirv is None and words in error.message
