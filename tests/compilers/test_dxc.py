"""DXC in process. slangpy has the library only for Windows, so CI runs these under Wine."""

import json

import pytest

from shaderpipe.compilers import table
from shaderpipe.compilers.adapter import CannotRun
from shaderpipe.config.settings import Compiler
from shaderpipe.reflect import reflect
from shaderpipe.source.functions import placed_sides
from support.project import floats, only, tree
from support.tools import need_dxc

CONFIG = '[compile.hlsl]\ncompiler = "dxc"\n'
WHITE = "float4 main() : SV_Target { return 1; }\n"


@pytest.fixture
def dxc(project):
    need_dxc()
    return project.write({"shaderpipe.toml": CONFIG})


def entry(project, name):
    return reflect(project.output / "spv" / name).entry_points[0]


def varyings(*semantics, located):
    places = (f"[[vk::location({at})]] " * located + f"float2 v{at} : {each};" for at, each in enumerate(semantics))
    return f"struct V {{ float4 p : SV_Position; {' '.join(places)} }};\n"


def test_a_missing_library_says_where_to_get_it(project, monkeypatch):
    monkeypatch.setattr("shaderpipe.compilers.dxc.adapter._NAME", "absent.so")
    found = only(project.write({"a.frag.hlsl": WHITE, "shaderpipe.toml": CONFIG}).build())
    assert found.code == "config-error" and "Vulkan SDK" in found.hint


@pytest.mark.parametrize("flags", [["-Fo", "x"], ["-O3"], ["/Iinclude"], ["-T", "fast"], ["-Emain"], ["@more"]])
def test_flags_that_would_go_behind_our_back_are_refused(flags):
    with pytest.raises(CannotRun, match=r"cannot be passed|shader model"):
        table.find(Compiler("dxc", flags=tuple(flags)), "hlsl")


@pytest.mark.parametrize(
    ("function", "expected"),
    [
        ("Plain main(Plain a)", (False, False)),
        ("Placed main(Plain a)", (False, True)),
        ("Plain main(Outer a)", (True, False)),
        ("void main(Plain a, out Heir b)", (False, True)),
        ("void main(inout Placed a)", (True, True)),
        ("void main(point Plain a[1], inout PointStream<Placed> s)", (False, True)),
        ("[[vk::location(1)]] float main(Plain a) : A", (False, True)),
        ("float main([[vk::location(1)]] float a : A) : B", (True, False)),
    ],
)
def test_which_side_has_the_authors_locations(function, expected):
    text = "struct Plain { float a : A; }; struct Placed { [[vk::location(0)]] float a : A; };"
    text += f"struct Outer {{ Placed inner; }}; struct Heir : Placed {{ }}; {function} {{ }}"
    assert placed_sides(text.encode(), "main") == expected


def test_hlsl_means_what_dxc_says(dxc):
    text = "#pragma pack_matrix(row_major)\ntemplate <typename T> T twice(T x) { return x + x; }\n"
    text += "cbuffer Place : register(b0) { float3x4 world; half gain; float3 lift; };\n"
    text += "float4 main(float4 p : POSITION) : SV_Position { return float4(mul(world, p) + lift, twice(gain)); }\n"
    assert not dxc.write({"a.vert.hlsl": text}).build().diagnostics
    vertex = entry(dxc, "a.vert.spv")
    assert [(each.name, each.offset) for each in vertex.descriptors[0].type.members] == [
        *(("world", 0), ("gain", 48), ("lift", 52))
    ]
    assert vertex.capabilities == ("Shader",) and vertex.inputs[0].semantic == "POSITION"


def test_includes_defines_and_the_cache(dxc):
    text = b'// caf\xe9\r\n#include "near.h"\r\n#include <far.h>\r\n#include "../top.h"\r\n#include "near.h"\r\n'
    text += b"float4 main() : SV_Target { return float4(near(), FAR, TOP, GAIN); }"
    headers = {"é 色/near.h": "#pragma once\nfloat near() { return 0.25; }", "lib/far.h": "#define FAR 2.5"}
    dxc.write({"é 色/a.frag.hlsl": text, "top.h": "#define TOP 3.5", **headers})
    dxc.write({"shaderpipe.toml": f'[compile]\ninclude_dirs = ["lib"]\ndefines = {{ GAIN = 4.5 }}\n{CONFIG}'})
    assert not dxc.build().diagnostics and dxc.build().compiled == 0
    dxc.edit("lib/far.h", "2.5", "7.5")
    assert dxc.build().compiled == 1
    assert {0.25, 7.5, 3.5, 4.5} <= set(floats(dxc.output / "spv/é 色/a.frag.spv"))


def test_diagnostics_have_their_file_and_line(dxc):
    dxc.write({"s/a.frag.hlsl": f'#include "b.h"\n{WHITE}', "s/b.h": "\nfloat2 f(float3 a) { return a; }\n"})
    found = only(dxc.build())
    assert (found.code, found.file, found.line) == ("compile-warning", "s/b.h", 2)
    found = only(dxc.write({"s/b.h": "\n\nfloat f() { return absent; }\n"}).build())
    assert (found.code, found.file, found.line) == ("compile-error", "s/b.h", 3) and "absent" in found.message
    assert found.column == 20


def test_register_shifts_and_what_is_unused(dxc):
    text = "Texture2D map : register(t1, space2); SamplerState s : register(s0);\n"
    text += "cbuffer C : register(b3) { float k; };\n"
    config = f"[compile]\nregister_shifts = {{ t = 100, s = 200 }}\n{CONFIG}"
    assert dxc.write({"a.frag.hlsl": text + WHITE, "shaderpipe.toml": config}).build().ok
    found = {each.name: (each.set, each.binding, each.used) for each in entry(dxc, "a.frag.spv").descriptors}
    assert found == {"map": (2, 101, False), "s": (0, 200, False), "C": (0, 3, False)}


@pytest.mark.parametrize(("located", "expected"), [(False, 1), (True, 0)])
def test_inputs_are_wired_by_semantic_unless_their_locations_are_explicit(dxc, located, expected):
    vertex = varyings("TEXCOORD0", "TEXCOORD1", located=located) + "V main() { return (V)1; }"
    fragment = varyings("TEXCOORD1", "TEXCOORD0", located=located)
    fragment = f"#ifdef __spirv__\n{fragment}#endif\nfloat4 main(V v) : SV_Target {{ return float4(v.v0, v.v1); }}"
    assert dxc.write({"a.vert.hlsl": vertex, "a.frag.hlsl": fragment}).build().ok
    assert entry(dxc, "a.frag.spv").input_by_semantic("TEXCOORD1").location == expected


def test_the_shader_model_and_dxcs_own_flags(dxc):
    text = "cbuffer C { half a; half b; };\nfloat4 main() : SV_Target { return a + b + __SHADER_TARGET_MINOR * 1.5; }"
    flags = json.dumps(["-T", "ps_6_2", "-enable-16bit-types"])
    assert dxc.write({"a.frag.hlsl": text, "shaderpipe.toml": f"{CONFIG}flags = {flags}"}).build().ok
    assert entry(dxc, "a.frag.spv").descriptors[0].type.members[1].offset == 2
    assert "nonsense" in only(dxc.write({"shaderpipe.toml": f'{CONFIG}flags = ["-nonsense"]'}).build()).message


@pytest.mark.parametrize("target", ["vulkan1.0", "vulkan1.4"])
def test_a_debug_build_is_the_same_in_any_folder(dxc, target, tmp_path):
    config = f'[compile]\ntarget = "{target}"\ndebug = true\n{CONFIG}'
    assert not dxc.write({"a.frag.hlsl": WHITE, "shaderpipe.toml": config}).build().diagnostics
    module = tree(dxc.output)["spv/a.frag.spv"]
    assert WHITE.strip().encode() in module and tmp_path.name.encode() not in module and b"shaderpipe" not in module


def test_a_ray_stage_and_an_entry_point_that_is_not_there(dxc):
    text = 'struct P { float4 c; };\n[shader("miss")] void sky(inout P p) { p.c = 1; }\n'
    assert dxc.write({"a.rmiss.hlsl": text}).build().ok and entry(dxc, "a.rmiss.spv").name == "sky"
    assert "entry point" in only(dxc.write({"b.frag.hlsl": WHITE.replace("main", "shade")}).build()).message


def test_doctor_tries_it(dxc):
    done = dxc.run("doctor")
    assert done.returncode == 0 and "HLSL: DXC" in done.stdout
