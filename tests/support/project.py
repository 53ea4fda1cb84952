"""A temporary project, and the real command run on it."""

import json
import os
import struct
import subprocess
import sys
import time
from pathlib import Path

import shaderpipe
from shaderpipe.files.disk import open_shared
from shaderpipe.spirv.grammar import Op
from shaderpipe.spirv.module import Module
from support.audit import AUDIT

COMMAND = [sys.executable, "-m", "shaderpipe"]

VERTEX = """\
#version 450
layout(set = 0, binding = 0) uniform Camera { mat4 view; float exposure; } camera;
layout(location = 0) in vec3 position;
layout(location = 0) out vec2 uv;
void main() { uv = position.xy; gl_Position = camera.view * vec4(position, 1.0); }
"""

FRAGMENT = """\
#version 450
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 pixel;
void main() { pixel = vec4(uv, 0.25, 1.0); }
"""


def read(path):
    """Without getting in the way of a watcher that is removing or moving the file, on Windows."""
    with open_shared(str(path)) as file:
        return file.readall()


def tree(folder):
    """Every file below a folder, with its bytes."""
    files = (path for path in Path(folder).rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    return {path.relative_to(folder).as_posix(): read(path) for path in files}


class Project:
    def __init__(self, root):
        self.root = Path(root)
        self.root.mkdir(parents=True, exist_ok=True)
        self.output = self.root / "build" / "shaders"

    def write(self, files):
        for name, content in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return self

    def edit(self, name, old, new):
        text = (self.root / name).read_bytes().decode()
        assert old in text
        self.write({name: text.replace(old, new)})

    def build(self, **options):
        """Build through the Python API, which is quicker than starting the command."""
        result = shaderpipe.build(self.root, **options)
        AUDIT.note(Path(options.get("output") or self.output), " ".join(codes(result)), self.root)
        return result

    def run(self, *arguments, env=None):
        done = subprocess.run(
            [*COMMAND, *map(str, arguments)],
            cwd=self.root,
            env={**os.environ, **(env or {})},
            capture_output=True,
            encoding="utf-8",
            timeout=300,
        )
        AUDIT.note(self.output, done.stdout + done.stderr, self.root)
        return done

    def json(self, *arguments, env=None):
        """Run `shaderpipe build --format json`, or another command, and return its report."""
        done = self.run(*(arguments or ["build"]), "--format", "json", env=env)
        assert "Traceback" not in done.stderr, done.stderr
        assert done.stdout, f"no report, and exit status {done.returncode}:\n{done.stderr}"
        return json.loads(done.stdout)

    def manifest(self):
        return json.loads((self.output / "manifest.json").read_bytes())


def codes(result):
    return [diagnostic.code for diagnostic in result.diagnostics]


def only(result):
    """The one diagnostic of a build."""
    assert len(result.diagnostics) == 1, result.diagnostics
    return result.diagnostics[0]


def floats(spirv):
    """The values of a module's 32-bit constants, read as floats."""
    constants = Module(read(spirv) if isinstance(spirv, Path) else spirv).find(Op.Constant)
    return [struct.unpack("<f", struct.pack("<I", constant.operands[2]))[0] for constant in constants]


def wait_until(condition, seconds=60):
    """Poll until the condition gives something true, and return that."""
    end = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < end, "gave up waiting"
        time.sleep(0.01)
    return value
