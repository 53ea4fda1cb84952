"""The games draw the expected picture with each API, on Mesa's software drivers."""

import numpy as np
import pytest

OTHERS = ["python", "sdl3", "opengl"]
GAMES = {"c": ("c",), "c release": ("c", "-DCMAKE_BUILD_TYPE=Release"), **{each: (each,) for each in OTHERS}}

LANDMARKS = {
    "the green knot": (400, 225, (35, 139, 146)),
    "a vein that the compute pass painted": (305, 148, (239, 213, 143)),
    "the red knot": (175, 180, (92, 27, 41)),
    "the white knot": (648, 190, (150, 141, 148)),
    "the green knot's mirrored variant": (400, 355, (27, 91, 101)),
    "the sun": (768, 172, (255, 255, 251)),
    "a hill": (880, 222, (93, 82, 90)),
    "the lake": (900, 450, (69, 75, 103)),
}
"""Column, row, and the mean colour of the nine pixels there, recorded from the frame shown in docs/example.png."""


@pytest.fixture(scope="module")
def played(new_example):
    """What each game printed, and its picture."""
    results = {}

    def play(name):
        if name not in results:
            example = new_example()
            results[name] = example.play(*GAMES[name]), example.picture()
        return results[name]

    return play


def sky(column, row):
    """The colour of the open sky, worked out from the games' camera and light.glsl without a GPU."""
    pitch, to_sun = 0.01, np.array([0.36, 0.075, -1])
    x, y = 0.6 * ((column + 0.5) / 480 - 1), 0.3 * (1 - (row + 0.5) / 240)
    ray = np.array([x, y * np.cos(pitch) - np.sin(pitch), -y * np.sin(pitch) - np.cos(pitch)])
    ray /= np.linalg.norm(ray)
    zenith, horizon, sunlight = np.array([(0.02, 0.07, 0.26), (0.85, 0.30, 0.24), (1.00, 0.52, 0.18)])
    from_sun = np.linalg.norm(ray - to_sun / np.linalg.norm(to_sun))
    light = zenith + (horizon - zenith) * np.exp(-9 * ray[1]) + sunlight * 1.6 * np.exp(-4.5 * from_sun - 6 * ray[1])
    return 255 * (1.055 * (1 - np.exp(-1.3 * light)) ** (1 / 2.4) - 0.055)


@pytest.mark.parametrize("game", GAMES)
def test_it_draws_the_scene_with_no_complaint(played, game):
    printed, picture = played(game)
    assert printed == "wrote scene.bmp\n"
    assert picture.shape == (480, 960, 3)
    for column, row in [(0, 0), (959, 0), (40, 170), (600, 100), (820, 150)]:
        assert picture[row, column] == pytest.approx(sky(column, row), abs=1.5), (column, row)
    for name, (column, row, color) in LANDMARKS.items():
        assert picture[row - 1 : row + 2, column - 1 : column + 2].mean((0, 1)) == pytest.approx(color, abs=4), name


@pytest.mark.parametrize("game", [*OTHERS, "c release"])
def test_it_draws_the_same_picture_as_the_c_game(played, game):
    difference = abs(played(game)[1] - played("c")[1]).max(axis=2)
    # The games round their vertices differently, which can move an edge across a sample.
    assert np.count_nonzero(difference > 2) < 50


def test_the_validation_layer_would_have_complained(example):
    example.edit("c/scene.c", "vkDestroyPipelineLayout(device, pass->layout, NULL);", "")
    assert "VUID-vkDestroyDevice-device" in example.play("c")
