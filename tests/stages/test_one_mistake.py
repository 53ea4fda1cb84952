"""One mistake in a header gives one error, however many programs and variants include it."""

import pytest

from support.project import only

HEADER = """\
struct Light {
    VECTOR way;
};
float shade(Light light) {
    VECTOR way = light.way;
    return way.x;
}
float twice(float x) {
    return x * 2.0;
}
"""
USERS = {
    "frag": '#version 450\n#define VECTOR vec3\n#include "h.h"\nlayout(location = 0) out vec4 pixel;\n'
    "void main() { pixel = vec4(twice(shade(Light(vec3(A))))); }\n",
    "hlsl": '#define VECTOR float3\n#include "h.h"\n'
    '[shader("pixel")] float4 main() : SV_Target { Light l; l.way = A; return twice(shade(l)); }\n',
}
CONFIG = """
[programs.a]
stages = ["a.{0}"]
partial = true
variants = {{ A = [0, 1] }}
[programs.b]
stages = ["b.{0}"]
partial = true
defines = {{ A = 1 }}
"""
# The text, what takes its place, and the lines at which the error may be.
MISTAKES = [
    ("light.way;", "lihgt.way;", [5]),
    ("light.way;", "nothing(light.way);", [5]),
    ("light.way;", "light.way", [5, 6]),
    ("};", "}", [3, 4]),
    ("way.x;\n}", "way.x;", [4]),
    ("2.0;\n}", "2.0;", [8]),
    ("2.0;\n}", "2.0;\n}\nstruct Last { float a; }", [11]),
    ("float twice", "/* float twice", [8]),
    ("struct", "#if 1\nstruct", [1, 12, 13]),
    ("struct", '#include "absent.h"\nstruct', [1]),
]


@pytest.mark.parametrize("language", USERS)
def test_in_a_shared_header(project, language):
    project.write({f"{name}.{language}": USERS[language] for name in "ab"})
    assert project.write({"h.h": HEADER, "shaderpipe.toml": CONFIG.format(language)}).build().ok
    for old, new, lines in MISTAKES:
        found = only(project.write({"h.h": HEADER.replace(old, new, 1)}).build())
        assert found.file == "h.h" and found.line in lines, found
        assert "variant" not in found.message


def test_two_mistakes_stay_two(project):
    text = "[numthreads(1, 1, 1)] void main() { float x = one + two;\nfloat3 y = float2(1, 2); }"
    assert [each.line for each in project.write({"a.comp.hlsl": text}).build().diagnostics] == [1, 1, 2]


def test_a_header_that_is_a_fragment_on_purpose_is_not_blamed(project):
    user = '#version 450\nconst float all[] = {\n#include "list.h"\n};\n#if 0\n#include "open.h"\n#endif\n'
    project.write({"list.h": "1.0, 2.0\n", "open.h": "/* never closed", "a.comp": user + "void main() { oops; }"})
    assert only(project.build()).message == "'oops': undeclared identifier"
