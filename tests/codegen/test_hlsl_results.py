"""What HLSL computes on lavapipe, where Slang left alone would compute something else. The values are DXC's."""

from pathlib import Path

import pytest

from support.bindings import Bindings, need_lavapipe
from support.hlsl_samples import SAMPLES
from support.tools import run

# With a = (0.75, 1.5, 2, 3), b = (4, 5, 6, 7), i = (2, 3, 0, 1) and u = (1, 2, 3, 4).
EXPECTED = {
    "arithmetic": [2, 1.5, 9, 0.75, 0, 7.5, 1.5, 48, 15, 14, 3.125],
    "truncation": [12, 7.5, 22.5, 6.75, 22.5, 18.75],
    "mixed": [7, 2**32, 2],
    "loop": [1, 2, 3, 1, 77],
    "method": [2.5],
    "enum": [2, 4],
}
PROGRAM = """
{{
    Buffer buffers[] = {{make_buffer(64), make_buffer(64)}};
    struct {{ float ab[8]; int iu[8]; }} given = {{{{0.75f, 1.5f, 2, 3, 4, 5, 6, 7}}, {{2, 3, 0, 1, 1, 2, 3, 4}}}};
    memcpy(buffers[0].data, &given, sizeof given);
    shaderpipe_shader shader;
    CHECK(game_{0}_shaders(&game_{0}_embedded, &shader));
    Job job = prepare(&game_{0}_vk_layout, &shader, buffers, NULL);
    dispatch(begin(&job), &buffers[1]);
    for (int at = 0; at < {1}; at++) printf("%.9g ", ((const float *)buffers[1].data)[at]);
    printf("\\n");
}}"""


def test_results(project):
    need_lavapipe()
    project.write({f"{each.key}.comp.hlsl": each.text for each in reversed(SAMPLES) if each.key in EXPECTED})
    # For later targets Slang uses OpCopyLogical, which the lavapipe of Debian 12 cannot load.
    assert project.write({"shaderpipe.toml": 'project.name = "game"\ncompile.target = "vulkan1.1"'}).build().ok
    harness = Path(__file__).with_name("compute.h").read_text()
    body = "".join(PROGRAM.format(key.replace("-", "_"), len(values)) for key, values in EXPECTED.items())
    source = f'#include <vulkan/vulkan.h>\n#include "game.h"\n{harness}\nint main(void) {{ start(); {body} }}\n'
    printed = run(Bindings(project.output).link(source, flags=["-Wno-unused-function"], libraries=["-lvulkan"]))
    for (key, values), line in zip(EXPECTED.items(), printed.splitlines(), strict=True):
        assert list(map(float, line.split())) == pytest.approx(values), key
