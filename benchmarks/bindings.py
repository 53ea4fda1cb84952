"""Times the generated Python against hand-written NumPy, and the generator itself.

python benchmarks/bindings.py
"""

from __future__ import annotations

import importlib
import sys
import tempfile
import time
import timeit
from pathlib import Path
from typing import Any

import numpy

import shaderpipe
from shaderpipe.codegen.generate import generate
from shaderpipe.config.settings import Program, Shader
from shaderpipe.interface.model import Interface
from shaderpipe.reflect import reflect
from shaderpipe.spirv.stage import Stage

SHADER = """\
#version 450
layout(binding = 0) uniform Camera { mat4 view; mat3 normal; float exposure; float time; } camera;
struct Particle { vec3 position; float age; vec3 velocity; };
layout(binding = 1) buffer Particles { Particle particles[]; };
void main() { particles[0].position = camera.normal * camera.view[0].xyz * camera.exposure * camera.time; }
"""
BY_HAND = numpy.dtype(
    {
        "names": ["view", "normal", "exposure", "time"],
        "formats": [("<f4", (4, 4)), ("<f4", (3, 4)), "<f4", "<f4"],
        "offsets": [0, 64, 112, 116],
        "itemsize": 128,
    }
)
SCALARS = "; camera.exposure = 1.5; camera.time = 0.25", "; block['exposure'] = 1.5; block['time'] = 0.25"
UPDATES = {
    "mat4 from float32, two floats": ("camera.view = single", "block['view'] = single.T"),
    "mat4 from float64, two floats": ("camera.view = double", "block['view'] = double.T"),
    "mat3 from float32, two floats": ("camera.normal = small", "block['normal'][:, :3] = small.T"),
}


def best(statements: tuple[str, ...], names: dict[str, Any], number: int) -> list[float]:
    """Seconds of CPU for one run of each. They take turns, so that a busy moment costs them alike."""
    timers = [timeit.Timer(statement, timer=time.process_time, globals=names) for statement in statements]
    rounds = [[timer.timeit(number) / number for timer in timers] for _ in range(15)]
    return [min(times) for times in zip(*rounds, strict=True)]


def time_updates(module: Any) -> None:
    double = numpy.arange(16.0).reshape(4, 4)
    single = double.astype("f4")
    camera, block = module.Camera(), numpy.zeros((), BY_HAND)
    names = {"camera": camera, "block": block, "double": double, "single": single, "small": single[:3, :3].copy()}
    print(f"{'':32}{'generated':>12}{'by hand':>12}{'ratio':>8}")
    for title, (generated, by_hand) in UPDATES.items():
        ours, theirs = best((generated + SCALARS[0], by_hand + SCALARS[1]), names, 10_000)
        if bytes(camera) != block.tobytes():
            sys.exit(f"{title}: the two wrote different bytes")
        print(f"{title:32}{ours * 1e9:9.0f} ns{theirs * 1e9:9.0f} ns{ours / theirs:8.2f}")


def time_others(module: Any, package: Any, code: bytes) -> None:
    program = Program("bench", "bench", (Shader("bench.comp", Stage.COMPUTE, "main", "glsl", "comp"),))
    entries = reflect(code).entry_points
    names = {
        "particles": numpy.asarray(module.Particles.sized(1_000_000).particles),
        "positions": numpy.ones((1_000_000, 3), "f4"),
        "reloader": package.Reloader(),
        "generate": lambda: generate(Interface(program, [entries], [((), 0)]), [code], [(0,)]),
    }
    for title, statement, number in (
        ("a million particles' positions", "particles['position'] = positions", 1),
        ("a poll with no new build", "reloader.poll()", 1000),
        ("generating this program", "generate()", 50),
    ):
        print(f"{title:32}{best((statement,), names, number)[0] * 1e6:9.0f} us")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "bench.comp").write_text(SHADER)
        output = Path(folder, "out")
        result = shaderpipe.build(folder, output=output)
        if not result.ok:
            sys.exit(str(result.diagnostics))
        sys.path.insert(0, str(output / "python"))
        package = importlib.import_module("shaders")
        time_updates(package.bench)
        time_others(package.bench, package, package.bench.shaders()["comp"].code)


if __name__ == "__main__":
    main()
