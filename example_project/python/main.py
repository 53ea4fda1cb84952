"""Draws the scene to an image file, once or after every change to a shader."""

import argparse
import contextlib
import os
import struct
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "build" / "shaders" / "python"))

from gpu import HEIGHT, WIDTH
from scene import Scene


def save(pixels, path):
    """Writes a BMP beside the file and renames it, so that a viewer never sees half of one."""
    header = struct.pack("<2sI4xIIiiHH24x", b"BM", 54 + pixels.nbytes, 54, 40, WIDTH, -HEIGHT, 1, 32)
    Path(f"{path}.part").write_bytes(header + pixels)
    os.replace(f"{path}.part", path)
    print(f"wrote {path}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("image", help="the .bmp file to write")
    parser.add_argument("--watch", action="store_true", help="keep running, and reload shaders when they change")
    arguments = parser.parse_args()
    sys.stdout.reconfigure(line_buffering=True)

    scene = Scene()
    save(scene.draw(), arguments.image)
    while arguments.watch:
        time.sleep(1 / 60)
        if scene.reload():
            save(scene.draw(), arguments.image)


if __name__ == "__main__":
    with contextlib.suppress(KeyboardInterrupt):
        main()
