"""Times a cold build of heavy, optimised GLSL beside `bare.py`, which only compiles and optimises."""

from __future__ import annotations

import argparse
import pickle
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import generate
from harness import Bench, heading, medians, row, versus

from shaderpipe.compilers.glslang.expand import Expander
from shaderpipe.coordinator.inputs import InputReader
from shaderpipe.coordinator.toolchain import Toolchain
from shaderpipe.files.recorder import Files
from shaderpipe.source.gather import Reader
from shaderpipe.spirv.stage import Stage
from shaderpipe.stages.compile import plan_stage
from shaderpipe.stages.variants import combinations
from shaderpipe.workers.pool import core_count


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, help="a project to copy and time; by default one is generated")
    parser.add_argument("--kernels", type=int, default=120, help="the size of the generated project")
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        root, listing = Path(scratch, "project"), Path(scratch, "shaders.pickle")
        bench = Bench(
            shutil.copytree(arguments.folder, root) if arguments.folder else generate.kernels(root, arguments.kernels)
        )
        listing.write_bytes(pickle.dumps(list(dict.fromkeys(expanded(bench)))))
        bench.peer.mkdir()
        bare = [sys.executable, str(Path(__file__).with_name("bare.py").absolute()), str(listing), str(core_count())]
        ours, theirs = medians(arguments.runs, bench.cold, lambda: bench.seconds(bare))
        print(f"{bench.report()}\nThe bare script wrote {len(list(bench.peer.iterdir()))} modules.\n")
        heading("case", "shaderpipe", "peer", "ratio")
        row("cold, optimised", *versus(ours, "the bare script", theirs))


def expanded(bench: Bench) -> Iterator[tuple[bytes, Stage, str, bool]]:
    files, root = Files({}), str(bench.root)
    for program in bench.programs:
        limits, options = program.limits, program.options
        inputs = InputReader(Reader(root, files, limits.source_mib, limits.include_depth), Toolchain(root, files))
        for shader in program.shaders:
            stage = inputs.stage(program.for_stage(shader.defines), shader.file, shader.language, set())
            for job in plan_stage(program, shader, stage, combinations(program) or ()).jobs.values():
                yield (
                    Expander(job.sources, job.defines, limits).expand(),
                    job.stage,
                    job.target,
                    options.optimize != "none",
                )


if __name__ == "__main__":
    main()
