"""Outputs against inputs, built-ins included."""

import re
from dataclasses import replace

import pytest

from shaderpipe.reflect.types import Array, Scalar
from support.validation import check, verdict

MISMATCH, MISSING = "error type-mismatch", "error missing-output"
REGROUPED, PARTIAL = "warning regrouped-varying", "warning partial-input"


def side(word, text):
    """`text` is "location[.component] declaration" items, divided by " / "."""
    lines = []
    for item in filter(None, text.split(" / ")):
        place, declaration = item.split(" ", 1)
        location, _, component = place.partition(".")
        layout = f"location = {location}" + (f", component = {component}" if component else "")
        if word == "in":
            declaration = re.sub(r"([{;]) (?=\w)", r"\1 flat ", declaration)
        flat = "flat" if word == "in" and "{" not in declaration else ""
        lines.append(f"layout({layout}) {flat} {word} {declaration};")
    return (
        "struct S { float x; vec2 y; }; struct T { float p; vec2 q; }; struct U { float x; ivec2 y; };\n"
        + "\n".join(lines)
    )


def pair(outputs, inputs):
    return {"vert": side("out", outputs), "frag": side("in", inputs)}


@pytest.mark.parametrize(
    ("outputs", "inputs", "before", "since"),
    [
        ("0 vec2 a / 7 int b", "7 int c / 0.0 vec2 d", "", ""),
        ("0 dvec3 a / 1.2 double b / 2 mat3 c / 5 float d", "0 dvec3 a / 1.2 double b / 2 mat3 c / 5 float d", "", ""),
        ("0 vec2 a[2] / 1.2 vec2 b", "0 vec2 a[2] / 1.2 vec2 b", "", ""),
        ("0 S a[2] / 4 float b", "0 T c[2] / 4 float b", "", ""),
        ("0 vec2 a", "0 vec2 a / 1 vec2 b", MISSING, MISSING),
        ("0 vec2 a", "0 vec2 a / 0.2 float b", MISSING, MISSING),
        ("0 vec2 a", "0.1 vec2 b", MISSING, MISSING),
        ("0 float a", "0 int a", MISMATCH, MISMATCH),
        ("0 ivec2 a", "0 uvec2 a", MISMATCH, MISMATCH),
        ("0 f16vec2 a", "0 vec2 a", MISMATCH, MISMATCH),
        ("0 double a", "0 vec2 a", MISMATCH, MISMATCH),
        ("0 vec2 a", "0 vec3 a", MISMATCH, MISMATCH),
        ("0 vec4 a", "0 vec2 a", MISMATCH, ""),
        ("0 dvec4 a", "0 dvec2 a", MISMATCH, ""),
        ("0 vec4 a", "0 ivec2 a", MISMATCH, MISMATCH),
        ("0 A { vec4 a; }", "0 B { vec3 a; }", MISMATCH, ""),
        ("0 vec4 a", "0 float a", MISMATCH, PARTIAL),
        ("0 vec4 a", "0.2 vec2 a", MISMATCH, REGROUPED),
        ("0 vec4 a[2]", "0 vec3 a[2]", MISMATCH, MISMATCH),
        ("0 mat4 a", "0 mat4x3 a", MISMATCH, MISMATCH),
        ("0 mat4 a", "0 mat3x4 a", MISMATCH, MISMATCH),
        ("0 vec4 a[2]", "0 vec4 a", MISMATCH, MISMATCH),
        ("0 float a[2]", "0 float a[3]", MISMATCH, MISMATCH),
        ("0 float a[3]", "0 float a[2]", PARTIAL, PARTIAL),
        ("0 S a", "0 U a", MISMATCH, MISMATCH),
        ("0 S a[2]", "0 U a[2]", MISMATCH, MISMATCH),
        ("0 A { float f; S s; } a", "0 B { float f; U s; } a", MISMATCH, MISMATCH),
        ("0 A { vec2 a; vec2 b; vec2 c; }", "0 B { vec2 a; vec2 b; }", MISMATCH, MISMATCH),
        ("0 A { vec2 a; }", "0 B { vec2 a; vec2 b; }", MISSING, MISSING),
        ("0 A { vec2 a; layout(location = 5) int b; }", "0 B { vec2 a; layout(location = 5) int b; }", "", ""),
        ("0 vec2 a / 0.2 vec2 b", "0 vec4 c", REGROUPED, REGROUPED),
        ("0 vec4 c", "0 vec2 a / 0.2 vec2 b", REGROUPED, REGROUPED),
        ("0 A { vec2 a; vec3 b; }", "0 vec2 a / 1 vec3 b", REGROUPED, REGROUPED),
        ("0 vec2 a / 1 vec3 b", "0 A { vec2 a; vec3 b; }", REGROUPED, REGROUPED),
        ("0 mat2 a", "0 vec2 a[2]", REGROUPED, REGROUPED),
        ("0 vec3 a / 1 vec3 b", "1 vec3 a / 0 vec3 b", "warning crossed-varyings", "warning crossed-varyings"),
        ("0 A { vec3 c; } a / 1 B { vec3 c; } b", "0 A { vec3 c; } a / 1 B { vec3 c; } b", "", ""),
        ("0 vec3 a / 1 vec3 b / 2 A { int c; int d; }", "0 vec3 a", "warning unused-output", "warning unused-output"),
    ],
)
def test_pairing_before_and_since_maintenance4(outputs, inputs, before, since):
    assert verdict(pair(outputs, inputs), "vulkan1.2") == before
    assert verdict(pair(outputs, inputs), "vulkan1.3") == since


OUT, IN = "layout(location = 0) out float a; | a = 1;", "layout(location = 0) in float a; | float x = a;"
TESC = "layout(location = 0) out float a[]; | a[gl_InvocationID] = 1;"
POSITION = " | gl_Position = vec4(0);"
READ_POSITION = " | gl_Position = gl_in[0].gl_Position;"
CLIP = " | gl_ClipDistance[1] = 0;"
PER_PRIMITIVE = "layout(location = 0) perprimitiveEXT out float a[]; | a[0] = 1;"
PRIMITIVE_ID = " | int x = gl_PrimitiveID;"


@pytest.mark.parametrize(
    ("stages", "expected"),
    [
        ({"vert": "noperspective centroid " + OUT, "frag": "sample " + IN}, ""),
        ({"vert": "flat " + OUT, "frag": IN}, ""),
        ({"vert": "layout(xfb_buffer = 0, xfb_offset = 0) " + OUT, "frag": IN}, ""),
        ({"vert": "invariant " + OUT, "frag": IN}, "warning invariant-output"),
        ({"vert": OUT}, ""),
        ({"vert": "layout(xfb_buffer = 0, xfb_offset = 0) " + OUT, "frag": ""}, ""),
        ({"vert": "", "tesc": TESC, "tese": ""}, "warning unused-output"),
        ({"vert": "", "tesc": TESC + " float x = a[0];", "tese": ""}, ""),
        ({"vert": "layout(location = 0) out float a;", "frag": IN}, "warning unwritten-output"),
        ({"vert": "layout(location = 0) out float a; void f(out float x) { x = 1; } | f(a);", "frag": IN}, ""),
        ({"vert": "layout(location = 0) out float a; | modf(1.5, a);", "frag": IN}, ""),
        ({"vert": "", "tesc": TESC, "tese": "layout(location = 0) in float a[];"}, ""),
        ({"vert": "", "tesc": TESC, "tese": "layout(location = 0) in float a[][2];"}, MISMATCH),
        ({"vert": "", "tesc": TESC, "tese": "layout(location = 0) patch in float a;"}, "error qualifier-mismatch"),
        (
            {
                "vert": "",
                "tesc": "layout(location = 0) patch out P { float a; int b; };",
                "tese": "layout(location = 0) in P { float a; int b; } p[];",
            },
            "error qualifier-mismatch",
        ),
        ({"vert": OUT, "frag": "layout(location = 0) pervertexEXT in int a[];"}, MISMATCH),
        ({"mesh": PER_PRIMITIVE, "frag": "perprimitiveEXT " + IN}, ""),
        ({"mesh": PER_PRIMITIVE, "frag": IN}, "error qualifier-mismatch"),
        ({"mesh": "layout(location = 0) out float a[];", "frag": "perprimitiveEXT " + IN}, "error qualifier-mismatch"),
        ({"vert": POSITION, "geom": READ_POSITION}, ""),
        ({"vert": "out gl_PerVertex { vec4 gl_Position; };" + POSITION, "geom": ""}, ""),
        (
            {"vert": "out gl_PerVertex { vec4 gl_Position; };" + POSITION, "geom": READ_POSITION},
            "error builtin-mismatch",
        ),
        ({"vert": CLIP, "geom": " | float x = gl_in[0].gl_ClipDistance[1];"}, ""),
        ({"vert": CLIP, "geom": " | float x = gl_in[0].gl_ClipDistance[2];"}, "error builtin-mismatch"),
        ({"vert": CLIP, "geom": READ_POSITION}, "warning unread-builtin-mismatch"),
        ({"vert": CLIP, "frag": " | float x = gl_ClipDistance[1];"}, ""),
        ({"vert": CLIP, "frag": " | float x = gl_ClipDistance[2];"}, "warning unwritten-output"),
        ({"vert": CLIP, "frag": " | float x = gl_CullDistance[0];"}, "warning unwritten-output"),
        ({"vert": "", "geom": " | gl_PrimitiveID = 1;", "frag": PRIMITIVE_ID}, ""),
        ({"vert": "", "geom": " | int x = gl_PrimitiveIDIn;", "frag": PRIMITIVE_ID}, "error missing-builtin"),
        ({"vert": "", "tesc": "", "tese": "", "frag": PRIMITIVE_ID}, ""),
        ({"mesh": " | gl_MeshPrimitivesEXT[0].gl_PrimitiveID = 1;", "frag": PRIMITIVE_ID}, ""),
        ({"mesh": " | gl_MeshPrimitivesEXT[0].gl_Layer = 1;", "frag": PRIMITIVE_ID}, "error missing-builtin"),
    ],
)
def test_qualifiers_arrays_and_builtins(stages, expected):
    assert verdict(stages) == expected


def test_an_unread_input_is_said_to_be_deletable():
    (unread,) = check({"vert": "", "frag": "layout(location = 0) in float a;"})
    (read,) = check({"vert": "", "frag": IN})
    assert "unread and can be deleted" in unread.message
    assert "unread" not in read.message


def test_an_output_that_a_stage_does_not_pass_on_is_one_fault():
    (found,) = check({"vert": OUT, "geom": "", "frag": IN})
    assert "Make the geometry stage pass on `float a` of the vertex stage" in found.hint


def test_a_difference_deep_in_an_array_of_structs_is_named():
    (found,) = check(pair("0 S a[2]", "0 U b[2]"))
    assert "outputs `vec2 a.y` at location 0, but the fragment stage expects `ivec2 b.y`" in found.message


def test_an_invariant_input_needs_an_invariant_output():
    def edit(vertex, fragment):
        return vertex, replace(fragment, inputs=(replace(fragment.inputs[0], decorations=frozenset({"Invariant"})),))

    assert verdict({"vert": OUT, "frag": IN}, edit=edit) == "error qualifier-mismatch"
    assert verdict({"vert": "invariant " + OUT, "frag": IN}, edit=edit) == ""


@pytest.mark.parametrize(
    ("first", "location", "component", "overlaps"),
    [
        ("dvec3 a", 1, 1, True),
        ("dvec3 a", 1, 2, False),
        ("mat3 a", 2, 2, True),
        ("mat3 a", 3, 0, False),
        ("f16vec2 a[2]", 1, 1, True),
        ("f16vec2 a[2]", 1, 2, False),
        ("S a[2]", 3, 0, True),
        ("S a[2]", 4, 0, False),
    ],
)
def test_overlap_within_a_stage(first, location, component, overlaps):
    def edit(vertex):
        a, b = vertex.outputs
        return [replace(vertex, outputs=(a, replace(b, location=location, component=component)))]

    assert verdict({"vert": side("out", f"0 {first} / 9 float b")}, edit=edit) == overlaps * "error location-overlap"


def test_both_blend_sources_share_a_location():
    frag = "layout(location = 0, index = 0) out vec4 a; layout(location = 0, index = 1) out vec4 b;"
    assert verdict({"vert": "", "frag": frag}) == ""


def test_a_vast_array_is_not_spelt_out():
    def edit(vertex, fragment):
        vast = replace(vertex.outputs[0], type=Array(Array(Scalar("float", 32), 2**31), 2**31))
        return replace(vertex, outputs=(vast,)), fragment

    assert verdict({"vert": OUT, "frag": IN}, edit=edit) == f"{MISMATCH}, warning device-limit"
