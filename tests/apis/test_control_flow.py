"""Random loops, switches and jumps must give under wgpu and OpenGL what they give in C.

SHADERPIPE_ROUND_TRIPS sets how many batches run for each language.
"""

import os
from random import Random

import pytest
from try_apis import package_in

from support import api_samples as samples
from support.api_hosts import with_moderngl, with_wgpu
from support.bindings import need_lavapipe
from support.tools import need, need_spirv_cross, run

BATCHES = int(os.environ.get("SHADERPIPE_ROUND_TRIPS", "1"))
PROGRAMS, FUNCTIONS = 6, 4


def statements(random, depth, jumps):
    """`jumps` are those that may stand here. Every number stays small and not negative."""
    return " ".join(statement(random, depth, jumps) for _ in range(random.randint(1, 3)))


def statement(random, depth, jumps):
    i, test = f"i{depth}", f"{random.choice('ab')} % {random.randint(2, 4)} == 1"
    step = random.choice(["a = (a * 3 + b + 1) % 1009;", "b = (b * 5 + 2) % 997;", "{ int t = a; a = b; b = t; }"])
    kind = random.choice(
        ["step", "jump", "if", "for", "for", "while", "do", "switch", "switch"][: 9 if depth < 3 else 2]
    )
    if kind in ("step", "jump"):
        return step if kind == "step" else f"if ({test}) {{ {step} {random.choice(jumps)}; }}"
    if kind == "if":
        return f"if ({test} && a > 3) {{ {statements(random, depth + 1, jumps)} }} else {{ {step} }}"
    if kind == "switch":
        labels = random.sample(["case 0:", "case 1:", "case 2: case 5:", "case 3:", "default:"], random.randint(1, 5))
        ends = ["break;", "break;", "", f"{random.choice(jumps)};"]
        cases = (
            f"{each} {{ {statement(random, depth + 1, [*jumps, 'break'])} }} {random.choice(ends)}" for each in labels
        )
        return f"switch (a % 6) {{ {' '.join(cases)} }}"
    body = statements(random, depth + 1, [jumps[0], "break", "break", "continue"])
    return {
        "for": f"{{ int {i} = 0; for (; {i} < 3 * n; {i}++) {{ {body} }} a += {i}; }}",
        "while": f"{{ int {i} = 0; while ({i}++ < 2 * n) {{ {body} }} b += {i}; }}",
        "do": f"{{ int {i} = 0; do {{ {body} }} while (++{i} < 2 * n); }}",
    }[kind]


def function(random, name):
    body = statements(random, 0, ["return a + 2000 * b"]) + statements(random, 0, ["return b"])
    return f"int {name}(int n) {{ int a = {random.randrange(50)} * n, b = n; {body} return a * 2000 + b; }}\n"


@pytest.mark.parametrize("batch", range(BATCHES))
@pytest.mark.parametrize("language", ["glsl", "hlsl"])
def test_each_function_returns_what_it_does_in_c(tmp_path, language, batch):
    need_lavapipe()
    need_spirv_cross()
    random, stages, host = Random(f"{language} {batch}"), {}, ""
    for program in range(PROGRAMS):
        names = [f"f{program}_{at}" for at in range(FUNCTIONS)]
        host += (text := "".join(function(random, name) for name in names))
        calls = ", ".join(f"{name}(i1)" for name in names)
        stages[f"p{program}"] = (
            samples.glsl(f"o = vec4({calls});", text)
            if language == "glsl"
            else samples.hlsl(f"return float4({calls});", text)
        )
    prints = "".join(f'printf("%d ", f{program}_{at}(1));' for program in range(PROGRAMS) for at in range(FUNCTIONS))
    (tmp_path / "host.c").write_text(f"#include <stdio.h>\n{host}int main(void) {{ {prints} }}")
    run(need("gcc"), tmp_path / "host.c", "-o", tmp_path / "host")
    wanted = list(map(int, run(tmp_path / "host").split()))

    errors = samples.build(tmp_path / "project", ["wgpu", "opengl"], "compile.debug = true", samples.files(stages))
    # Slang's own module is invalid for a few of these.
    assert all(each.code == "invalid-spirv" for own in errors.values() for each in own) and len(errors) < 4, errors
    package = package_in(tmp_path / "project/out", "tried")
    for at, name in (each for each in enumerate(stages) if each[1] not in errors):
        for draw in (with_wgpu, with_moderngl):
            found = list(draw(getattr(package, name).shaders()))
            assert found == wanted[at * FUNCTIONS : (at + 1) * FUNCTIONS], (name, draw.__name__)
