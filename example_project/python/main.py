"""Draws the scene to an image file, once or after every change to a shader."""

import argparse
import contextlib
import importlib
import os
import struct
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "build" / "shaders" / "python"))

from game import Reloader
from world import HEIGHT, WIDTH


def save(pixels, path):
    """Writes a BMP beside the file and renames it, so that a viewer never sees half of one."""
    header = struct.pack("<2sI4xIIiiHH24x", b"BM", 54 + pixels.nbytes, 54, 40, WIDTH, -HEIGHT, 1, 32)
    Path(f"{path}.part").write_bytes(header + pixels)
    os.replace(f"{path}.part", path)
    print(f"wrote {path}")


def reload(reloader, scene):
    """Takes whatever `shaderpipe watch` has built since the last frame, and says whether a pipeline changed."""
    swapped = False
    for change in reloader.poll():
        if not change.safe:
            print(f"refused {change.program.name}: {change.error}")
            continue
        scene.load(change.program)
        print(f"reloaded {change.program.name}")
        swapped = True
    return swapped


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("image", help="the .bmp file to write")
    parser.add_argument("--watch", action="store_true", help="keep running, and reload shaders when they change")
    parser.add_argument("--opengl", action="store_true", help="draw with moderngl, and not with wgpu")
    arguments = parser.parse_args()
    sys.stdout.reconfigure(line_buffering=True)

    scene = importlib.import_module("scene_opengl" if arguments.opengl else "scene").Scene()
    reloader = Reloader()
    save(scene.draw(), arguments.image)
    while arguments.watch:
        time.sleep(1 / 60)
        if reload(reloader, scene):
            save(scene.draw(), arguments.image)


if __name__ == "__main__":
    with contextlib.suppress(KeyboardInterrupt):
        main()
