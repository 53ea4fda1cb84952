"""Times `shaderpipe build` beside ninja with one compiler process a file, and beside one `glslc -c` for all files."""

from __future__ import annotations

import argparse
import shutil
import sys
import tempfile
from pathlib import Path

import generate
from harness import Bench, heading, row, versus


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, help="a project to copy and time; by default one is generated")
    parser.add_argument("--shaders", type=int, default=350, help="the size of the generated project")
    parser.add_argument("--runs", type=int, default=5, help="each time is the median of this many")
    parser.add_argument("--glslc", default="glslc")
    parser.add_argument("--slangc", help="time a folder of Slang beside this slangc")
    arguments = parser.parse_args()
    for program in ("ninja", arguments.slangc or arguments.glslc):
        if not shutil.which(program):
            sys.exit(f"{program} is needed, and was not found")
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, "project")
        if arguments.folder:
            shutil.copytree(arguments.folder, root)
        else:
            generate.project(root, arguments.shaders)
        bench = Bench(root)
        print(f"{len(bench.files)} files. {bench.report()}\n")
        heading("case", "shaderpipe", "peer", "ratio")
        if arguments.slangc:
            against_slangc(bench, str(Path(shutil.which(arguments.slangc) or "").resolve()), arguments.runs)
        else:
            against_glslc(bench, str(Path(shutil.which(arguments.glslc) or "").absolute()), arguments.runs)


def cold(bench: Bench, runs: int) -> float:
    return bench.seconds(bench.build, runs, lambda: bench.forget(bench.cache, bench.output))


def against_slangc(bench: Bench, slangc: str, runs: int) -> None:
    ninja = bench.ninja([slangc, "-target", "spirv", "-profile", "spirv_1_5", "-O0"], depfiles=False)
    row("cold", *versus(cold(bench, runs), "ninja and slangc", bench.seconds(ninja, 1)))


def against_glslc(bench: Bench, glslc: str, runs: int) -> None:
    command = [glslc, f"--target-env={bench.target}"]
    ninja = bench.ninja(command, depfiles=True)
    one_call = [*command, *bench.flags, "-c", *(str(bench.root / file) for file in bench.files)]
    ours, ninja_cold = cold(bench, runs), bench.seconds(ninja, 1)
    row("cold", *versus(ours, "ninja", ninja_cold))
    row("cold", *versus(ours, "one `glslc -c`", bench.seconds(one_call, runs)))
    warm = bench.seconds(bench.build, runs, lambda: bench.forget(bench.output))
    row("warm cache, no outputs", *versus(warm, "ninja", ninja_cold))
    idle = bench.seconds(bench.build, 5 * runs)
    row("nothing changed", *versus(idle, "`python -c pass`", bench.seconds([sys.executable, "-c", "pass"], 5 * runs)))
    row("nothing changed", *versus(idle, "ninja", bench.seconds(ninja, 5 * runs)))
    edited = bench.seconds(bench.build, 3 * runs, bench.edit)
    row("one edit", *versus(edited, "ninja", bench.seconds(ninja, 3 * runs, bench.edit)))
    bench.forget(bench.cache, bench.output)
    peak, theirs = bench.peak_mib(bench.build), bench.peak_mib(one_call)
    row(
        "peak memory, cold",
        f"{peak:.0f} MiB",
        f"one `glslc -c`: {theirs:.0f} MiB",
        f"{peak / theirs:.1f} times as much",
    )


if __name__ == "__main__":
    main()
