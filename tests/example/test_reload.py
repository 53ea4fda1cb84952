"""Each game runs beside the real watcher while its shaders are edited."""

import json

import numpy as np
import pytest

from support.project import COMMAND

SKY = np.s_[:30]
LARGE_KNOT = np.s_[215:235, 395:415]
"""Rows that show only the sky, and a patch that shows only the mesh."""


@pytest.mark.parametrize("language", ["c", "python", "sdl3", "opengl"])
def test_a_running_game_takes_safe_edits_and_no_others(example, language):
    command, env = example.game(language)
    watcher = example.start(*COMMAND, "watch", "--format", "json", *["--profile", "opengl"] * (language == "opengl"))
    watcher.until(lambda line: json.loads(line)["ok"])
    game = example.start(*command, "scene.bmp", "--watch", env=env)

    def redrawn(*said):
        assert game.until(lambda line: line.startswith("wrote")) == [*said, "wrote scene.bmp"]
        return example.picture()

    def edit_the_sky(old, new):
        """Makes the game draw again, with whatever mesh shader it has now."""
        example.edit("shaders/sky.frag", old, new)
        return redrawn("reloaded sky")

    first = redrawn()
    assert first[LARGE_KNOT][..., 2].min() > 50

    example.edit("shaders/mesh.frag", "texture(sampler2D", "vec4(9, 0, 0, 0) * texture(sampler2D")
    red = redrawn("reloaded mesh")
    assert (red[LARGE_KNOT][..., 1] < first[LARGE_KNOT][..., 1]).all()
    assert (red[SKY] == first[SKY]).all()

    example.edit("shaders/mesh.frag", "vec4(9, 0, 0, 0)", "vec4(0, 9, 0, 0) * typo")
    report = json.loads(watcher.until(lambda line: "typo" in line)[-1])
    assert not report["ok"]
    darker = edit_the_sky("expose(landscape(ray))", "expose(0.5 * landscape(ray))")
    assert (darker[SKY] < red[SKY]).all()
    assert (darker[LARGE_KNOT] == red[LARGE_KNOT]).all()

    example.edit("shaders/mesh.frag", "vec4(0, 9, 0, 0) * typo * ", "")
    assert (redrawn("reloaded mesh")[LARGE_KNOT] == first[LARGE_KNOT]).all()

    # The fragment stage stops using every binding, which the game's layout still allows.
    magenta = "void main() { pixel = vec4(1, 0, 1, 1); }\nvoid unused()"
    example.edit("shaders/mesh.frag", "void main()", magenta)
    if language == "sdl3":
        # Under SDL each stage has slots of its own, and this one loses that of `frame`.
        assert game.until(bool)[0].startswith("refused mesh: ")
        watcher.until(lambda line: "under sdl3, the slots of frame changed" in line)
    else:
        assert (redrawn("reloaded mesh")[LARGE_KNOT] == (255, 0, 255)).all()
    example.edit("shaders/mesh.frag", magenta, "void main()")
    assert (redrawn("reloaded mesh")[LARGE_KNOT] == first[LARGE_KNOT]).all()

    members, swapped = "vec3 center;\n    float size;", "float size;\n    vec3 center;"
    example.edit("shaders/mesh.vert", members, swapped)
    (refusal,) = game.until(bool)
    assert refusal.startswith("refused mesh: ") and "interface" in refusal
    watcher.until(lambda line: any("center" in moved["message"] for moved in json.loads(line)["layout_changes"]))
    assert (edit_the_sky("0.5 * landscape(ray)", "landscape(ray)") == first).all()

    example.edit("shaders/mesh.vert", swapped, members)
    assert (redrawn("reloaded mesh") == first).all()

    example.edit("shaders/marble.slang", "cloud, vein)", "cloud, 1.0)")
    all_gold = redrawn("reloaded marble")[LARGE_KNOT]
    assert (all_gold[..., 0] > all_gold[..., 2]).all()

    assert game.interrupt() == (0, [])
