"""Macros and constants on the host."""

import math

import pytest

from support.bindings import Bindings
from support.project import codes, only
from support.tools import need_dxc

CONFIG = 'project.name = "game"\nbindings.constants = ["K_*"]\n'
SHARED = """
#ifndef K_GUARD
#define K_GUARD
#define K_LIGHTS (2 + 2)
#define K_BELOW -K_LIGHTS / 3
#define K_MASK 0xFFFFFFFFu
#define K_GAMMA 2.2
#define K_TYPE uint
#define K_TWICE(x) (2 * (x))
// #define K_COMMENT 1
#if 0
#define K_DEAD 1
STATIC const int K_BURIED = 1;
#endif
STATIC const K_TYPE K_SHADOW = 1u << K_TWICE(1), K_FOG = K_SHADOW * 2u;
STATIC const float K_ROOT = sqrt(16.0) + K_LIGHTS;
STATIC const bool K_ON = K_LIGHTS > 3, K_OFF = !K_ON;
STATIC const VECTOR K_UP = VECTOR(0, 1, 0.1);
STATIC const VECTOR K_NONE = VECTOR(0, 0, 0);
STATIC const int K_ZERO = 0;
STATIC const int K_TABLE[2] = {1, 2};
#endif
"""
GLSL = """#version 450
#define STATIC
#define VECTOR vec3
#include "shared.h"
layout(constant_id = 0) const int K_SPECIAL = 1;
layout(binding = 0) buffer B { int n; };
#define K_LOADED n
void main() { const int K_LOCAL = 1; n = K_SPECIAL + K_LOCAL; }
"""
HLSL = """
#define STATIC static
#define VECTOR float3
#include "shared.h"
[[vk::constant_id(0)]] const int K_SPECIAL = 1;
RWStructuredBuffer<int> n;
#define K_LOADED n[0]
[shader("compute")] [numthreads(1, 1, 1)] void main() { const int K_LOCAL = 1; n[0] = K_SPECIAL + K_LOCAL; }
"""
EXPECTED = {
    "K_LIGHTS": 4,
    "K_BELOW": -1,
    "K_MASK": 0xFFFFFFFF,
    "K_GAMMA": 2.2,
    "K_SHADOW": 4,
    "K_FOG": 8,
    "K_ROOT": 8.0,
    "K_ON": True,
    "K_OFF": False,
    "K_UP": (0.0, 1.0, 0.1),
    "K_NONE": (0.0, 0.0, 0.0),
    "K_ZERO": 0,
}


def values(project, program="a"):
    module = getattr(Bindings(project.output).load(), program)
    return {name: getattr(module, name) for name in module.__all__ if name.startswith("K_")}


@pytest.mark.parametrize(
    ("file", "compiler"), [("a.comp", ""), ("a.comp.hlsl", ""), ("a.slang", ""), ("a.comp.hlsl", "dxc")]
)
def test_the_compiler_gives_each_value_and_its_type(project, file, compiler):
    config = CONFIG + (f'compile.hlsl.compiler = "{need_dxc().kind}"' if compiler else "")
    project.write({file: GLSL if file == "a.comp" else HLSL, "shared.h": SHARED, "shaderpipe.toml": config})
    result = project.build()
    assert (result.diagnostics, result.compiled, result.cached) == ((), 1, 0)
    assert {name: repr(each) for name, each in values(project).items()} == {k: repr(v) for k, v in EXPECTED.items()}


def test_dxc_does_not_cut_a_large_literal_short(project):
    wanted = {"K_TOP": 1 << 31, "K_FAR": 5 << 32, "K_LOW": -(5 << 32), "K_HUGE": 1e30}
    shader = "".join(f"#define {name} ({value})\n" for name, value in wanted.items())
    config = CONFIG + f'compile.hlsl.compiler = "{need_dxc().kind}"'
    project.write({"a.comp.hlsl": shader + "[numthreads(1, 1, 1)] void main() {}", "shaderpipe.toml": config})
    assert project.build().diagnostics == () and values(project) == wanted


def test_in_c_each_is_a_constant_expression_of_the_shaders_type(project):
    wide = (
        "#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require\nconst double K_PI = 3.141592653589793lf;"
    )
    wide += "const int64_t K_FAR = -(1l << 40); const uint64_t K_BIG = 1ul << 63; const float K_END = 1.0 / 0.0;\n"
    shader = GLSL.replace("#define STATIC", wide + "#define STATIC")
    assert project.write({"a.comp": shader, "shared.h": SHARED, "shaderpipe.toml": CONFIG}).build().ok
    body = """
    char lights[game_a_K_LIGHTS];
    #if game_a_K_FOG != 8
    #error
    #endif
    printf("%zu %d %u %zu %g %d ", sizeof lights, 1-game_a_K_BELOW, game_a_K_MASK, sizeof game_a_K_GAMMA, game_a_K_UP[2], game_a_K_ON);
    printf("%.15f %lld %llu %g", game_a_K_PI, (long long)game_a_K_FAR, (unsigned long long)game_a_K_BIG, game_a_K_END);
    """  # noqa: E501
    for compiler in ("gcc", "clang++"):
        printed = Bindings(project.output).run(body, compiler, "#include <stdio.h>")
        assert printed == f"4 2 4294967295 4 0.1 1 {math.pi} {-(1 << 40)} {1 << 63} inf".split()


def test_an_enum_of_hlsl(project):
    shader = "enum Flags { K_A = 1, K_B = 1 << 1, K_C };\n[numthreads(1, 1, 1)] void main() {}"
    assert project.write({"a.comp.hlsl": shader, "shaderpipe.toml": CONFIG}).build().diagnostics == ()
    assert values(project) == {"K_A": 1, "K_B": 2, "K_C": 3}


def test_a_value_that_differs_between_variants_or_stages_has_a_suffix(project):
    config = CONFIG + 'compile.defines.K_GIVEN = 7\n[programs.a]\nstages = ["a.vert", "a.frag"]\nvariants.WIDE = [0, 1]'
    vertex = "#version 310 es\n#define K_SIZE (4 << WIDE)\nconst int K_OWN = 1, K_BOTH = 3;\nvoid main() {}"
    fragment = "#version 450\nconst int K_OWN = 2, K_BOTH = 3;\nvoid main() {}"
    result = project.write({"a.vert": vertex, "a.frag": fragment, "shaderpipe.toml": config}).build()
    assert result.ok and "unused-axis" not in codes(result)
    named = {"K_SIZE_WIDE_0": 4, "K_SIZE_WIDE_1": 8, "K_OWN_vert": 1, "K_OWN_frag": 2, "K_BOTH": 3, "K_GIVEN": 7}
    assert values(project) == named


def test_a_new_value_is_a_new_layout(project):
    assert project.write({"a.comp": GLSL, "shared.h": SHARED, "shaderpipe.toml": CONFIG}).build().ok
    before = project.manifest()["programs"]["a"]["layout_hash"]
    project.edit("shared.h", "K_GAMMA 2.2", "K_GAMMA 2.4")
    assert project.build().ok and values(project)["K_GAMMA"] == 2.4
    assert project.manifest()["programs"]["a"]["layout_hash"] != before


@pytest.mark.parametrize("name", ["K_LIHGTS", "K_TYPE", "K_TABLE", "K_SPECIAL", "K_LOADED", "K_DEAD", "J_*"])
def test_a_name_that_gives_no_constant_is_reported(project, name):
    config = f'[bindings]\nconstants = [\n    "K_LIGHTS",\n    "{name}",\n]'
    warning = only(project.write({"a.comp": GLSL, "shared.h": SHARED, "shaderpipe.toml": config}).build())
    assert (warning.code, warning.line) == ("unknown-name", 4) and name in warning.message
