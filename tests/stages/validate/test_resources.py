"""Descriptors, the engine's sets, push constants and specialization constants."""

import re
from dataclasses import replace

import pytest

from shaderpipe.config.settings import SetBinding
from shaderpipe.spirv.stage import Stage
from support.validation import check, verdict

CONFLICT, LAYOUTS = "error binding-conflict", "error block-mismatch"
TYPES = (
    "struct L { vec3 p; float r; }; struct M { vec3 p; float s; }; struct N { vec3 p; }; "
    "struct V { float a; float b; }; struct W { float b; float a; }; "
    "layout(buffer_reference) buffer R { int i; };"
)


def opaque(type, lengths=""):
    use = "r[0]" if lengths else "r"
    return f"layout(binding = 0) uniform {type} r{lengths}; void f({type} x) {{}} | f({use});"


def block(members, kind="uniform B", layout="binding = 0"):
    """A block whose last member is used."""
    last = re.sub(r"\[\d*\]", "[0]", members.split()[-1].rstrip(";")).replace("ref", "ref.i")
    return f"{TYPES} layout({layout}) {kind} {{ {members} }} r; | bool used = r.{last} == r.{last};"


def push(members):
    return block(members, layout="push_constant")


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        (opaque("sampler2D"), opaque("texture2D"), ""),
        (opaque("sampler"), opaque("texture2D"), ""),
        (opaque("sampler2D"), opaque("sampler2DShadow"), ""),
        (opaque("sampler2D"), opaque("writeonly image2D"), CONFLICT),
        (opaque("textureBuffer"), opaque("texture2D"), CONFLICT),
        (opaque("textureBuffer"), opaque("writeonly imageBuffer"), CONFLICT),
        (opaque("texture2D"), opaque("subpassInput").replace("= 0", "= 0, input_attachment_index = 0"), CONFLICT),
        (block("int a;"), block("int a;", "readonly buffer B"), CONFLICT),
        (block("int a;"), opaque("sampler").replace("= 0", "= 0, set = 1"), ""),
        (opaque("sampler2D"), opaque("sampler2D", "[1]"), ""),
        (opaque("sampler2D"), opaque("sampler2D", "[2]"), "warning descriptor-count-mismatch"),
        (opaque("sampler2D", "[2]"), opaque("sampler2D", "[]").replace("[0]", "[int(gl_FragCoord.x)]"), ""),
        (opaque("sampler2D"), opaque("sampler2DArray"), "error image-mismatch"),
        (opaque("sampler2D"), opaque("sampler2DMS"), "error image-mismatch"),
        (opaque("isampler2D"), opaque("utexture2D"), "error image-mismatch"),
        (opaque("sampler2D", "[2]"), opaque("usampler3D", "[2]"), ""),
        (block("int a; int b;"), block("int a; float b;"), LAYOUTS),
        (block("int a; int b;"), block("int b;"), LAYOUTS),
        (block("vec2 a;"), block("float x; float y;"), LAYOUTS),
        (block("vec4 a[2];"), block("vec4 a[3];"), LAYOUTS),
        (block("float a[2];"), block("float a[2];", layout="binding = 0, scalar"), LAYOUTS),
        (block("mat2 a;"), block("mat2 a;", layout="binding = 0, scalar"), LAYOUTS),
        (block("vec4 a[2]; mat4 b;"), block("vec4 a[2]; mat4 b;", layout="binding = 0, scalar"), ""),
        (block("L a;"), block("N a;"), LAYOUTS),
        (block("V a[2];"), block("W a[2];"), LAYOUTS),
        (block("L a;"), block("M a;"), "warning member-name-mismatch"),
        (block("int a;"), block("int b;"), "warning member-name-mismatch"),
        (block("int a;"), block("int b;", "uniform C"), ""),
        (block("int a;"), block("float b;", "uniform C"), "warning aliased-blocks"),
        (block("int a;"), block("int a;", layout="binding = 1"), "warning block-at-two-bindings"),
        (block("int a;"), block("int a;", "uniform C", "binding = 1"), ""),
        (block("int a[];", "buffer B"), block("float a[];", "buffer B"), LAYOUTS),
        (block("int a[];", "buffer B"), block("layout(offset = 64) int b;", "buffer B"), LAYOUTS),
        (block("int n; int a[];", "buffer B"), block("int n;", "buffer B"), ""),
        (block("int a[];", "buffer B"), block("vec4 a[];", "buffer C"), ""),
        (push("int a; R ref;"), push("layout(offset = 8) R ref;"), ""),
        (push("vec4 a;"), push("layout(offset = 16) vec4 b;"), ""),
        (push("vec4 a;"), push("layout(offset = 12) float b;"), "error push-constant-mismatch"),
        (push("vec4 a;"), push("layout(offset = 16) vec4 a;"), "error push-constant-mismatch"),
        (push("mat3 a;"), push("layout(offset = 44) float b;"), ""),
        (push("mat3 a;"), push("layout(offset = 40) float b;"), "error push-constant-mismatch"),
        (push("N a;"), push("layout(offset = 12) float b;"), ""),
        (push("mat4 a;"), push("layout(row_major) mat4 a;"), "error push-constant-mismatch"),
        (push("int a; int b;"), push("int c; int d;"), "warning push-constant-alias"),
        (push("int a;"), push("float b;").split(" | ")[0], "warning unused-conflict"),
    ],
)
def test_two_stages(first, second, expected):
    about_one_stage = r"(, )?warning (unsized-array|device-feature)"
    assert re.sub(about_one_stage, "", verdict({"vert": first, "frag": second})) == expected


def test_variables_of_one_stage_conflict_too():
    comp = "layout(binding = 0) uniform sampler2D a; layout(binding = 0) buffer B { vec4 b; }; | b = texture(a, b.xy);"
    (found,) = check({"comp": comp})
    assert found.message == (
        "set 0, binding 0 is both `B` (a storage buffer) and `sampler2D a` (a combined image sampler) "
        "in the compute stage"
    )


@pytest.mark.parametrize(("target", "expected"), [("vulkan1.1", ""), ("vulkan1.2", "warning unused-conflict")])
def test_an_unreferenced_descriptor_is_never_an_error(target, expected):
    frag = "layout(binding = 0) uniform sampler2D a; vec4 uncalled() { return texture(a, vec2(0)); }"
    assert verdict({"vert": block("int a;"), "frag": frag}, target) == expected


def test_a_fault_that_many_stages_share_is_reported_once():
    for make, expected in (block, LAYOUTS), (push, "error push-constant-mismatch"):
        stages = {"vert": make("int a;"), "tesc": make("int a;"), "tese": make("int a;"), "frag": make("float a;")}
        assert verdict(stages) == expected


def test_a_stride_is_named_where_the_declarations_read_alike():
    found, _ = check({"vert": block("float a[2];"), "frag": block("float a[2];", layout="binding = 0, scalar")})
    assert "`float a[2]` with a stride of 16 in the vertex stage but `float a[2]` with a stride of 4" in found.message


@pytest.mark.parametrize(("used", "expected"), [(True, "error several-push-blocks"), (False, "")])
def test_a_stage_uses_one_push_block(used, expected):
    def edit(vertex):
        (first,) = vertex.push_constants
        return [replace(vertex, push_constants=(first, replace(first, name="other", used=used)))]

    assert verdict({"vert": push("int a;")}, edit=edit) == expected


@pytest.mark.parametrize(
    ("second", "expected"),
    [
        ("0) const int a = 1", ""),
        ("1) const float b = 2", ""),
        ("0) const uint a = 1", "warning spec-constant-type"),
        ("0) const int a = 2", "warning spec-constant-mismatch"),
        ("0) const int b = 1", "warning spec-constant-mismatch"),
        ("1) const int a = 1", "warning spec-constant-mismatch"),
    ],
)
def test_specialization_constants(second, expected):
    stages = {"vert": "layout(constant_id = 0) const int a = 1;", "frag": f"layout(constant_id = {second};"}
    assert verdict(stages) == expected


@pytest.mark.parametrize(
    ("frag", "owned", "expected"),
    [
        (opaque("sampler2D"), {}, ""),
        (opaque("texture2D"), {}, ""),
        (opaque("sampler2D"), {"set": 1, "binding": 5}, ""),
        (opaque("sampler2D"), {"binding": 5}, "error set-unknown-binding"),
        (opaque("sampler2D").split(" | ")[0], {"binding": 5}, "warning unused-conflict"),
        (opaque("sampler2D"), {"kind": "sampled_image"}, "error set-kind-mismatch"),
        (opaque("sampler2D", "[4]"), {"count": 4}, ""),
        (opaque("sampler2D", "[4]"), {"count": 8}, ""),
        (opaque("sampler2D", "[4]"), {"count": 3}, "error set-count-mismatch"),
        (opaque("sampler2D"), {"stages": (Stage.FRAGMENT,)}, ""),
        (opaque("sampler2D"), {"stages": (Stage.VERTEX,)}, "error set-stage-mismatch"),
        (opaque("sampler2D").split(" | ")[0], {"stages": (Stage.VERTEX,)}, ""),
        ("", {"count": 17}, "warning device-limit"),
        ("", {"count": 17, "stages": (Stage.COMPUTE,)}, ""),
        ("", {"set": 4}, "warning device-limit"),
    ],
)
def test_sets_that_the_engine_owns(frag, owned, expected):
    binding = SetBinding("frame", 0, 0, "sky", "combined_image_sampler")._replace(**owned)
    assert verdict({"vert": "", "frag": frag}, sets=(binding,)) == expected


@pytest.mark.parametrize(
    ("layout", "error"), [("push_constant", "error push-constant-mismatch"), ("binding = 0", LAYOUTS)]
)
@pytest.mark.parametrize(
    ("changes", "agree"),
    [
        ({}, True),
        ({" float b;": ""}, True),
        ({"vec4 a; float b;": "float b; vec4 a;"}, False),
        ({"float b;": "int b;"}, False),
        ({"int n;": "float n;"}, False),
        ({"float b;": "int b;", "Leaf": "View"}, True),
        ({"float b;": "int b;", "Node root": "layout(offset = 16) Node other", "root.": "other."}, True),
    ],
)
def test_what_lies_behind_one_address_must_agree(layout, error, changes, agree):
    first = second = (
        "layout(buffer_reference) buffer Node; layout(buffer_reference) buffer Leaf { vec4 a; float b; }; "
        "layout(buffer_reference) buffer Node { Node next; Leaf leaves[2]; int n; }; "
        f"layout({layout}) uniform P {{ Node root; }}; | vec4 x = root.next.leaves[1].a;"
    )
    for old, new in changes.items():
        second = second.replace(old, new)
    assert verdict({"vert": first, "frag": second}) == ("" if agree else error)
