"""Follows each tutorial from an empty folder, with a real window on a virtual screen."""

import os
import struct
import subprocess
from pathlib import Path

import numpy
import pytest
from tutorials.reader import Page, pattern

from support.bindings import need_lavapipe
from support.project import wait_until
from support.tools import need, need_sdl3

SIDE = 480
COLOR = numpy.array([1.0, 0.4, 0.1])
_X, _Y = numpy.meshgrid(*[(numpy.arange(SIDE) + 0.5) / SIDE * 2 - 1] * 2)
RINGS, STRIPES = numpy.hypot(_X, _Y), _X


class Screen:
    """As large as the tutorials' window."""

    def __init__(self, folder, display):
        self._file, self.display = folder / "Xvfb_screen0", display

    def pixels(self):
        """The file is an X window dump: a header, a color map, then rows of blue, green, red and a spare byte."""
        data = self._file.read_bytes()
        header = struct.unpack_from(">20I", data)
        rows = numpy.frombuffer(data, "u1", SIDE * SIDE * 4, header[0] + 12 * header[19])
        return rows.reshape(SIDE, SIDE, 4)[..., 2::-1] / 255

    def moment(self, phase, srgb):
        """Where in its cycle the wave is, if every pixel is what the shader gives for this `phase`."""
        pixels = self.pixels()
        if srgb:
            pixels = numpy.where(pixels > 0.04045, ((pixels + 0.055) / 1.055) ** 2.4, pixels / 12.92)
        waves = numpy.stack([numpy.cos(20 * phase).ravel(), numpy.sin(20 * phase).ravel()], axis=1)
        cosine, sine = numpy.linalg.solve(waves.T @ waves, waves.T @ (pixels[..., 0].ravel() - 0.6))
        angle = numpy.arctan2(sine, cosine)
        expected = COLOR * (0.6 + 0.4 * numpy.cos(20 * phase - angle))[..., None]
        return angle if numpy.abs(pixels - expected).max() < 0.02 else None

    def wait_for(self, phase, srgb, terminal):
        """Until it has shown the picture at three moments. The first two may be from before the last step."""
        moments = set()

        def is_moving():
            terminal.printed()
            moments.add(self.moment(phase, srgb))
            return len(moments - {None}) >= 3

        wait_until(is_moving)


@pytest.fixture
def screen(tmp_path):
    command = [need("Xvfb", "xvfb"), "-screen", "0", f"{SIDE}x{SIDE}x24", "-fbdir", tmp_path, "-nocursor"]
    command += ["-nolisten", "tcp", "-noreset", "-displayfd", "1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            yield Screen(tmp_path, f":{int(server.stdout.readline())}")
        finally:
            server.terminate()


def lavapipe(prefix):
    """With one thread, or drawing would take every core from the watcher."""
    drivers = os.pathsep.join(map(str, Path(prefix).glob("share/vulkan/icd.d/lvp*.json")))
    return {"VK_ICD_FILENAMES": drivers, "LP_NUM_THREADS": "1"}


def run_and_edit(page, first, second, screen, srgb):
    """From the program's first run to the end, which is the same in both."""
    first.start(page.take("sh"))
    screen.wait_for(RINGS, srgb, first)

    second.start(page.take("sh"))
    second.wait_for("Watching for changes")
    page.edit(first.folder)
    second.wait_for(page.take("text"))
    screen.wait_for(STRIPES, srgb, first)

    page.edit(first.folder)  # The mismatch.
    second.wait_for(page.take("text"))
    screen.wait_for(STRIPES, srgb, first)
    page.edit(first.folder)

    page.edit(first.folder)  # The struct.
    first.wait_for(page.take("text"))
    screen.wait_for(STRIPES, srgb, first)
    printed = first.printed()
    first.stop()
    wait_until(lambda: not screen.pixels().any())
    first.start(page.take("sh"))
    screen.wait_for(STRIPES, srgb, first)
    assert not page.blocks
    return printed + first.printed()


def test_python(wheel, screen, open_terminal, project):
    need_lavapipe()
    page = Page("tutorial-python.md", wheel)
    first = open_terminal(project.root, DISPLAY=screen.display, **lavapipe("/usr"))
    first.run(page.take("sh"))
    page.save_files(first.folder)
    printed = first.run(page.take("sh"))
    assert pattern(page.take("text")).fullmatch(printed), printed
    page.save_files(first.folder)
    assert "Traceback" not in run_and_edit(page, first, open_terminal(first.folder), screen, srgb=True)


def test_c(wheel, screen, open_terminal, project):
    need("cmake"), need("make"), need("gcc")
    prefix = need_sdl3()
    page = Page("tutorial-c.md", wheel)
    checks = {
        "CFLAGS": "-Wall -Wextra -Werror",
        "VK_LAYER_PATH": f"{prefix}/share/vulkan/explicit_layer.d",
        "VK_INSTANCE_LAYERS": "VK_LAYER_KHRONOS_validation",
    }
    first = open_terminal(project.root, DISPLAY=screen.display, CMAKE_PREFIX_PATH=prefix, **lavapipe(prefix), **checks)
    first.run(page.take("sh"))
    page.save_files(first.folder)
    assert "Validation" not in run_and_edit(page, first, open_terminal(first.folder), screen, srgb=False)
