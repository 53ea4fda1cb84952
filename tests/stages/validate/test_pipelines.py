"""Stage sets, tessellation modes, task and mesh stages, and ray tracing."""

from dataclasses import replace

import pytest

from support.validation import check, verdict

MISSING, MIXED = "error missing-stage", "error mixed-stages"


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ("comp", ""),
        ("vert", ""),
        ("vert tesc tese geom frag", ""),
        ("mesh", ""),
        ("task mesh frag", ""),
        ("rgen rgen2 rint rint2 rcall", ""),
        ("comp comp2", "error duplicate-stage"),
        ("vert frag frag2", "error duplicate-stage"),
        ("vert comp", MIXED),
        ("vert rgen", MIXED),
        ("comp rgen", MIXED),
        ("vert mesh frag", MIXED),
        ("geom mesh", MIXED),
        ("vert task", MIXED),
        ("frag", MISSING),
        ("geom frag", MISSING),
        ("task", MISSING),
        ("vert tesc geom", MISSING),
        ("vert tese", MISSING),
        ("rcall", MISSING),
    ],
)
def test_stage_sets_bind_only_declared_programs(labels, expected):
    stages = dict.fromkeys(labels.split(), "")
    assert verdict(stages) == expected
    two_kinds = {"mesh", "task"} & set(stages) and {"vert", "geom"} & set(stages)
    assert verdict(stages, declared=False) == ("warning mixed-stages" if two_kinds else "")


def test_a_stage_set_is_reported_in_the_config():
    (found,) = check({"frag": ""}, config="shaderpipe.toml", line=7)
    assert (found.file, found.line) == ("shaderpipe.toml", 7)
    assert found.message == "program `p` has a fragment stage but no vertex or mesh stage"


def test_stages_around_a_missing_one_are_not_compared():
    assert verdict({"vert": "", "tese": "layout(location = 0) in float a[];"}) == MISSING
    assert verdict({"vert": "", "tesc": "", "frag": "layout(location = 0) in float a;"}) == MISSING


@pytest.mark.parametrize(
    ("control", "evaluation", "expected"),
    [
        ("OutputVertices=3 Quads SpacingEqual VertexOrderCw", "", ""),
        ("OutputVertices=3 Quads SpacingEqual VertexOrderCw", "OutputVertices=3 Quads SpacingEqual VertexOrderCw", ""),
        ("OutputVertices=3 SpacingEqual", "Isolines", ""),
        ("OutputVertices=3 SpacingEqual PointMode", "Quads", ""),
        ("OutputVertices=3 Quads SpacingEqual VertexOrderCw", "Triangles", "error tessellation-mismatch"),
        ("OutputVertices=3 Quads SpacingEqual VertexOrderCw", "OutputVertices=4", "error tessellation-mismatch"),
        ("OutputVertices=3 Quads SpacingEqual VertexOrderCw", "SpacingFractionalOdd", "error tessellation-mismatch"),
        ("OutputVertices=3 Quads SpacingEqual VertexOrderCw", "VertexOrderCcw", "error tessellation-mismatch"),
        ("Quads SpacingEqual VertexOrderCw", "", "error missing-tessellation-mode"),
        ("OutputVertices=3 SpacingEqual VertexOrderCw", "", "error missing-tessellation-mode"),
        ("OutputVertices=3 Quads VertexOrderCw", "", "error missing-tessellation-mode"),
        ("OutputVertices=3 Quads SpacingEqual", "", "error missing-tessellation-mode"),
    ],
)
def test_tessellation_modes(control, evaluation, expected):
    def modes(text):
        return tuple((name, tuple(map(int, values))) for name, *values in (word.split("=") for word in text.split()))

    def edit(vertex, tesc, tese):
        return vertex, replace(tesc, modes=modes(control)), replace(tese, modes=modes(evaluation))

    assert verdict({"vert": "", "tesc": "", "tese": ""}, edit=edit) == expected


@pytest.mark.parametrize("taken", ["points", "lines", "triangles", "lines_adjacency", "triangles_adjacency"])
@pytest.mark.parametrize(
    ("domain", "made"),
    [("triangles", "triangles"), ("quads", "triangles"), ("isolines", "lines"), ("isolines, point_mode", "points")],
)
def test_geometry_takes_what_tessellation_makes(domain, made, taken):
    geom = f"layout({taken}) in; layout(points, max_vertices = 1) out;"
    stages = {"vert": "", "tesc": "", "tese": f"layout({domain}) in;", "geom": geom}
    assert verdict(stages) == ("" if taken == made else "error primitive-mismatch")
    assert verdict({"vert": "", "geom": geom}) == ""


TASK = "taskPayloadSharedEXT uint p[2]; | p[0] = 1; EmitMeshTasksEXT(1, 1, 1);"


@pytest.mark.parametrize(
    ("task", "mesh", "expected"),
    [
        (TASK, "taskPayloadSharedEXT uint q[2]; | uint x = q[0];", ""),
        (TASK, "taskPayloadSharedEXT uint q[2];", ""),
        (TASK, "taskPayloadSharedEXT uint q[3]; | uint x = q[0];", "error payload-mismatch"),
        (TASK, "taskPayloadSharedEXT uint q[3];", "warning unused-payload"),
        (" | EmitMeshTasksEXT(1, 1, 1);", "taskPayloadSharedEXT uint q; | uint x = q;", "error payload-mismatch"),
        (None, "taskPayloadSharedEXT uint q;", "warning unused-payload"),
        (TASK, " | int x = gl_DrawID;", "error draw-index-after-task"),
        (None, " | int x = gl_DrawID;", ""),
    ],
)
def test_task_and_mesh(task, mesh, expected):
    assert verdict({"task": task, "mesh": mesh} if task else {"mesh": mesh}) == expected


@pytest.mark.parametrize(
    "use",
    [
        "vec4 x = textureLod(t, vec2(0), q);",
        "vec4 x = textureGrad(t, vec2(0), vec2(0), v.d);",
        "vec4 x; sparseTextureLodARB(t, vec2(0), q, x);",
    ],
)
def test_a_payload_is_used_even_if_only_as_a_level_or_a_gradient(use):
    payload = "float q" if "q" in use else "struct { vec2 d; } v"
    declarations = (
        "\n#extension GL_ARB_sparse_texture2 : enable\nlayout(constant_id = 0) const int UNRELATED = 1; "
        f"layout(binding = 0) uniform sampler2D t; taskPayloadSharedEXT {payload};"
    )
    assert verdict({"mesh": f"{declarations} | {use} int y = UNRELATED;"}) == "error payload-mismatch"


def test_a_discovered_mesh_shader_may_have_its_task_shader_elsewhere():
    assert verdict({"mesh": "taskPayloadSharedEXT uint q; | uint x = q;"}, declared=False) == ""


SCENE = "layout(binding = 0) uniform accelerationStructureEXT scene;"
TRACE = "traceRayEXT(scene, 0, 255, 0, 0, 0, vec3(0), 0, vec3(1), 1, {});"
RAYGEN = f"{SCENE} layout(location = 0) rayPayloadEXT vec3 p; | {TRACE.format(0)}"
CALLER = "layout(location = 0) callableDataEXT vec3 d; | executeCallableEXT(0, 0);"
SHADOWING = f"{SCENE} rayPayloadInEXT vec3 p; layout(location = 1) rayPayloadEXT bool s; | {TRACE.format(1)}"
REPORT = "hitAttributeEXT vec4 h; | h = vec4(1); reportIntersectionEXT(1, 0);"


def hit(type):
    return f"struct B {{ float u; float v; }}; rayPayloadInEXT vec3 p; hitAttributeEXT {type} h; | {type} x = h;"


@pytest.mark.parametrize(
    ("stages", "expected"),
    [
        ({"rchit": SHADOWING, "rmiss": "rayPayloadInEXT vec3 p;", "rmiss2": "rayPayloadInEXT bool s;"}, ""),
        ({"rchit": SHADOWING, "rmiss": "rayPayloadInEXT float s;"}, "error payload-mismatch"),
        ({"rahit": "rayPayloadInEXT ivec3 p;"}, "error payload-mismatch"),
        ({"rchit": SHADOWING.split(" | ")[0], "rmiss": "rayPayloadInEXT bool s;"}, "error payload-mismatch"),
        (
            {"rchit": f"{SCENE} layout(location = 0) rayPayloadInEXT int p; | {TRACE.format(0)}"},
            "error payload-mismatch",
        ),
        ({"rmiss": ""}, "warning undeclared-payload"),
        ({"rgen": "", "rmiss": "rayPayloadInEXT vec3 p;"}, "warning unused-payload"),
        ({"rgen": CALLER, "rcall": "callableDataInEXT vec3 e;"}, ""),
        ({"rgen": CALLER, "rcall": "callableDataInEXT vec4 e;"}, "error payload-mismatch"),
        ({"rchit": hit("vec2")}, ""),
        ({"rchit": hit("B")}, ""),
        ({"rchit": hit("vec3")}, "warning triangle-attribute"),
        ({"rchit": hit("vec4")}, "error attribute-mismatch"),
        ({"rchit": hit("ivec2")}, "error attribute-mismatch"),
        ({"rchit": hit("vec4").split(" | ")[0]}, ""),
        ({"rint": REPORT, "rchit": hit("vec4")}, ""),
        ({"rint": REPORT, "rchit": hit("vec2")}, "error attribute-mismatch"),
        ({"rint": REPORT, "rchit": hit("vec3")}, "error attribute-mismatch"),
        ({"rint": "", "rchit": hit("vec4")}, "error attribute-mismatch"),
        ({"rint": REPORT, "rchit": hit("vec4"), "rchit2": hit("vec2")}, ""),
        ({"rint": REPORT, "rchit": "rayPayloadInEXT vec3 p;", "rchit2": hit("vec2")}, ""),
        ({"rint": REPORT, "rchit": hit("vec4"), "rchit2": hit("int")}, "error attribute-mismatch"),
    ],
)
def test_rays(stages, expected):
    assert verdict({"rgen": RAYGEN, **stages}) == expected


@pytest.mark.parametrize(
    "stages",
    [
        {"rgen": RAYGEN},
        {"rmiss": "rayPayloadInEXT vec4 p;"},
        {"rchit": SHADOWING},
        {"rchit": hit("vec4")},
        {"rgen": RAYGEN, "rcall": "callableDataInEXT vec4 e;"},
    ],
)
def test_part_of_a_ray_pipeline_is_not_faulted_for_the_rest(stages):
    two_kinds = {"mesh", "task"} & set(stages) and {"vert", "geom"} & set(stages)
    assert verdict(stages, declared=False) == ("warning mixed-stages" if two_kinds else "")


def test_a_discovered_hit_shader_may_have_its_intersection_shader_elsewhere():
    assert verdict({"rgen": RAYGEN, "rchit": hit("vec4")}, declared=False) == "warning triangle-attribute"


def test_repeated_stages_are_told_apart_and_the_differing_member_is_named():
    raygen = "struct P { vec3 color; float t; };" + RAYGEN.replace("vec3 p", "P p")
    miss = "struct P {{ vec3 color; {} t; }}; rayPayloadInEXT P q;"
    (found,) = check({"rgen": raygen, "rmiss": miss.format("float"), "rmiss2": miss.format("int")})
    assert found.message == (
        "the miss stage (rmiss2.rmiss) expects the payload `P q`, but the ray generation stage traces `P p`; "
        "`int q.t` meets `float p.t`"
    )


@pytest.mark.parametrize(
    ("members", "expected"),
    [
        ("uint a; uint b;", ""),
        ("uint a; uint c;", ""),
        ("uint b; uint a;", "warning crossed-varyings"),
    ],
)
def test_payload_members_in_another_order(members, expected):
    sent, taken = (f"struct I {{ {each} }}; struct T {{ I i[2]; }};" for each in ("uint a; uint b;", members))
    task = f"{sent} taskPayloadSharedEXT T t; | t.i[0].a = 1; EmitMeshTasksEXT(1, 1, 1);"
    mesh = f"{taken} taskPayloadSharedEXT T t; | SetMeshOutputsEXT(t.i[0].a, 1);"
    assert verdict({"task": task, "mesh": mesh}) == expected
    rgen = f"{SCENE} {sent} layout(location = 0) rayPayloadEXT T t; | {TRACE.format(0)}"
    rmiss = f"{taken} rayPayloadInEXT T t; | t.i[0].a = 1;"
    assert verdict({"rgen": rgen, "rmiss": rmiss}) == expected
    # Another ray may be the one that reaches it.
    other = f"struct J {{ {members} }}; struct U {{ J i[2]; }}; layout(location = 1) rayPayloadEXT U u;"
    assert verdict({"rgen": other + rgen + TRACE.format(1), "rmiss": rmiss}) == ""
