"""The HLSL is given to the real DXC. No Metal compiler runs here, so the MSL is only held to its binding map."""

import json
import os
import re
import sys
from pathlib import Path

import pytest
from try_apis import refused_by_dxc

from support import api_samples as samples
from support.tools import need_dxc, need_spirv_cross

BLOCKS = "layout(set = 1, binding = 4) uniform B { vec4 v; } b; layout(binding = 9) readonly buffer S { vec4 v; } s;"
SHAPES = samples.files(
    {
        "mixed": samples.glsl(
            "o = texture(tex, z[0]) + texture(sampler2D(far, state), z[1]) + b.v + s.v;",
            f"""{BLOCKS} {samples.TEX} layout(location = 3) in mat2 z;
            layout(set = 1, binding = 0) uniform texture2D far; layout(binding = 2) uniform sampler state;""",
            "gl_Position += b.v + p.v + s.v; a = vec2(0); c = 1; z = mat2(1);",
            f"""{BLOCKS} layout(push_constant) uniform P {{ vec4 v; }} p;
            layout(location = 0) out vec2 a; layout(location = 2) out int c; layout(location = 3) out mat2 z;""",
        ),
        "work": samples.compute(
            "r[0] = p.n; imageStore(image, ivec2(0), s.v + imageLoad(source, ivec2(0)) + textureLod(tex, vec2(0), 0));",
            f"""{samples.image("image2D", access="writeonly")}
            {samples.TEX} layout(push_constant) uniform P {{ uint n; }} p;
            layout(binding = 2, rgba8) readonly uniform image2D source;
            layout(binding = 3) readonly buffer S {{ vec4 v; }} s;""",
        ),
    }
)


@pytest.fixture
def built(tmp_path):
    need_spirv_cross()
    assert samples.build(tmp_path, ["sdl3", "metal", "direct3d"], sources=SHAPES) == {}
    return tmp_path / "out"


def indices(path):
    """A block with no instance name has a number for one."""
    found = re.findall(r"(\w+?)_?(?:Smplr)? \[\[(buffer|texture|sampler)\((\d+)\)\]\]", path.read_text())
    return {f"{'R' if name[0] == '_' else name} {table[0]}{index}" for name, table, index in found}


def registers(path):
    found = re.findall(r"([A-Za-z]+|_\d+)_*(?:sampler)? : register\((\w\d+), space(\d)\)", path.read_text())
    return {f"{'r' if name[0] == '_' else name.lower()} {register} {space}" for name, register, space in found}


def listed(text):
    return set(text.split(", "))


def test_metal_has_the_indices_of_its_map(built):
    programs = json.loads((built / "manifest.json").read_bytes())["programs"]
    for name, label, bit in (("mixed", "vert", 1), ("mixed", "frag", 16), ("work", "comp", 32)):
        slots = [each for each in programs[name]["apis"]["metal"]["layouts"][0]["slots"] if each["stages"] & bit]
        wanted = {f"{each['name']} {each['kind'].rpartition('_')[2][0]}{each['number']}" for each in slots}
        assert indices(built / f"metal/{name}.{label}.metal") == {
            each.replace("push_constants", "p") for each in wanted
        }
        assert len(wanted) >= 3
    assert "// threadsPerThreadgroup: 4, 1, 1" in (built / "metal/work.comp.metal").read_text()


def test_metal_leaves_room_for_vertex_buffers(tmp_path):
    need_spirv_cross()
    blocks = "".join(f"layout(binding = {at}) readonly buffer B{at} {{ float v{at}; }};\n" for at in range(17))
    vertex = samples.vertex(f"gl_Position.x = {' + '.join(f'v{at}' for at in range(17))};", blocks)
    (error,) = samples.build(tmp_path, ["metal"], sources={"a.vert": vertex["vert"]})["a"]
    assert error.message.startswith("17 buffers, where it has room for 16") and "B16" in error.source


def test_sdl_has_the_order_that_its_header_gives_for_each_language(built):
    assert indices(built / "sdl3/mixed.vert.metal") == listed("b b0, p b1, s b2")
    assert indices(built / "sdl3/mixed.frag.metal") == listed("b b0, s b1, tex t0, tex s0, far t1, state s1")
    assert indices(built / "sdl3/work.comp.metal") == listed("p b0, s b1, R b2, tex t0, tex s0, source t1, image t2")
    assert registers(built / "sdl3/mixed.vert.hlsl") == listed("s t0 0, b b0 1, p b1 1")
    assert registers(built / "sdl3/mixed.frag.hlsl") == listed(
        "tex t0 2, tex s0 2, far t1 2, state s1 2, s t2 2, b b0 3"
    )
    compute = "tex t0 0, tex s0 0, source t1 0, s t2 0, image u0 1, r u1 1, p b0 2"
    assert registers(built / "sdl3/work.comp.hlsl") == listed(compute)


def test_direct3d_has_a_space_for_each_set_and_semantics_that_pair(built):
    vertex, fragment = (built / f"direct3d/mixed.{label}.hlsl" for label in ("vert", "frag"))
    assert registers(vertex) == listed("s t1 0, b b0 1, p b0 0")
    assert registers(fragment) == listed("tex t0 0, tex s0 0, state s1 0, s t1 0, far t0 1, b b0 1")
    outputs = re.findall(r".* : TEXCOORD\d+", vertex.read_text().partition("struct SPIRV_Cross_Output")[2])
    assert outputs == re.findall(r".* : TEXCOORD\d+", fragment.read_text()) and len(outputs) == 4


@pytest.mark.parametrize("api", ["direct3d", "sdl3"])
def test_dxc_compiles_all_the_hlsl(api, tmp_path):
    need_dxc()
    if sys.platform == "win32" and "SHADERPIPE_TEST_FROM_LINUX" in os.environ:
        folder = Path(os.environ["SHADERPIPE_TEST_FROM_LINUX"], "apis", api)
    else:
        need_spirv_cross()
        samples.build(folder := tmp_path / "built", [api, "direct3d"])
    verdicts = dict(refused_by_dxc(folder / "out" / api))
    assert len(verdicts) > 90 and {name: log for name, log in verdicts.items() if log} == {}
    (tmp_path / "broken.frag.hlsl").write_text("float4 main() : SV_Target { return typo; }")
    assert "typo" in dict(refused_by_dxc(tmp_path))["broken.frag.hlsl"]
