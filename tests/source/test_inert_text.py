"""Comments, blank lines and dead branches change no output, however much they look like code."""

import random

import pytest

from support.project import codes, tree

GLSL = {
    "a.vert": """#version 450
#include "common.h"
layout(location = 0) in vec3 position;
layout(location = 0) out vec2 uv;
void main() {
    uv = position.xy;
    gl_Position = camera.view * vec4(position, 1);
}
""",
    "a.frag": """#version 450
layout(binding = 1) uniform sampler2D spare;
layout(constant_id = 0) const bool flat_ = false;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 albedo;
void main() {
    albedo = flat_ ? vec4(1) : uv.xyxy;
}
""",
    "common.h": "layout(binding = 0) uniform Camera {\n    mat4 view;\n} camera;\n",
}
_COMMON = """struct Varyings {
    float4 position : SV_Position;
    float2 uv : TEXCOORD0;
    float3 normal : NORMAL;
};
struct Targets {
    float4 normal : SV_Target1;
    float4 albedo : SV_Target0;
};
struct Camera {
    float4x4 view;
    bool flat_;
};
[[vk::binding(0)]] ConstantBuffer<Camera> camera;
[[vk::binding(1)]] ByteAddressBuffer spare;
[[vk::binding(2)]] ByteAddressBuffer meshes[2];
"""
_VERTEX = """Varyings NAME(float3 position : POSITION) {
    Varyings result = { mul(camera.view, float4(position, 1)), position.xy, asfloat(meshes[1].Load3(0)) };
    return result;
}
"""
_FRAGMENT = """Targets NAME(
    float3 normal : NORMAL,
    float2 uv : TEXCOORD0
) {
    Targets result = { normal.xyzz, camera.flat_ ? 1.0.xxxx : uv.xyxy };
    return result;
}
"""
_INCLUDE = '#include "common.h"\n'
HLSL = {
    "a.vert.hlsl": _INCLUDE + _VERTEX.replace("NAME", "main"),
    "a.frag.hlsl": _INCLUDE + _FRAGMENT.replace("NAME", "main"),
    "common.h": _COMMON,
}
SLANG = {
    "a.slang": f'{_INCLUDE}[shader("vertex")]\n{_VERTEX.replace("NAME", "vs")}'
    f'[shader("fragment")]\n{_FRAGMENT.replace("NAME", "fs")}',
    "common.h": _COMMON,
}

DECOYS = [
    "ByteAddressBuffer meshes[4];",
    "ByteAddressBuffer spare[3]; RWByteAddressBuffer camera;",
    "[[vk::location(5)]] float4 albedo : SV_Target5;",
    "[[vk::location(3)]] float2 uv : TEXCOORD7;",
    "layout(location = 3) out vec4 albedo;",
    "layout(binding = 7) uniform Camera { int view; } camera;",
    "struct Camera { uint flat_; row_major float4x4 view; };",
    '[shader("compute")] [numthreads(1, 1, 1)] void extra() {}',
    "Texture2D spare : register(t9, space2);",
    '#include "absent.h"',
    "import absent;",
    "#define main other",
    "#pragma pack_matrix(row_major)",
    "#extension GL_EXT_absent : require",
    "} } ) ;",
]
WRAPPERS = [
    "",
    "// {}",
    "/* {} */",
    "/*\n{}\n*/",
    "// /*\n// {}",
    "/* // */ // {}",
    "#if 0\n{}\n#endif",
    "#ifdef NEVER\n{}\n#endif",
    "#if 1\n#else\n{}\n#endif",
    "#if defined(NEVER) && 2 > 1\n{}\n#elif 3 * 2 == 5\n{}\n#endif",
    "#if 0\n#if 1\n{}\n#endif\n/*\n#endif\n*/\n{}\n#endif",
]


def cluttered(text, chance):
    lines = []
    for line in text.splitlines():
        # Nothing but comments may come before GLSL's version.
        for _ in range(0 if line.startswith("#version") else chance.randrange(4)):
            lines.append(chance.choice(WRAPPERS).format(*chance.sample(DECOYS, 2)))
        lines.append(line + chance.choice(["", f" // {chance.choice(DECOYS)}"]))
    return "\n".join(lines) + "\n"


@pytest.mark.parametrize("files", [GLSL, HLSL, SLANG], ids=["glsl", "hlsl", "slang"])
def test_no_output_changes(project, files):
    result = project.write(files).build()
    assert result.ok
    wanted = tree(project.output)
    for seed in range(12):
        chance = random.Random(seed)
        again = project.write({name: cluttered(text, chance) for name, text in files.items()}).build()
        assert codes(again) == codes(result), f"seed {seed}"
        assert again.compiled
        assert [name for name, data in tree(project.output).items() if wanted.get(name) != data] == [], f"seed {seed}"
