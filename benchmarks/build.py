"""Times `shaderpipe build` beside ninja with one compiler process a file, and beside one `glslc -c` for all files."""

from __future__ import annotations

import argparse
import shutil
import sys
import tempfile
from pathlib import Path

import generate
from harness import Bench, duration, heading, medians, row, versus


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, help="a project to copy and time; by default one is generated")
    parser.add_argument("--shaders", type=int, default=350, help="the size of the generated project")
    parser.add_argument("--runs", type=int, default=3, help="of a cold build; ten times as many of a quick one")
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


def against_slangc(bench: Bench, slangc: str, runs: int) -> None:
    ninja = bench.ninja([slangc, "-target", "spirv", "-profile", "spirv_1_5", "-O0"], depfiles=False)
    ours, theirs = medians(runs, bench.cold, lambda: bench.seconds(ninja, lambda: bench.forget(bench.peer / "out")))
    row("cold", *versus(ours, "ninja and slangc", theirs))


def against_glslc(bench: Bench, glslc: str, runs: int) -> None:
    command = [glslc, f"--target-env={bench.target}"]
    ninja = bench.ninja(command, depfiles=True)
    one_call = [*command, *bench.flags, "-c", *(str(bench.root / file) for file in bench.files)]
    cold, warm, ninja_cold, call = medians(
        runs,
        bench.cold,
        bench.warm,
        lambda: bench.seconds(ninja, lambda: bench.forget(bench.peer / "out")),
        lambda: bench.seconds(one_call),
    )
    row("cold", *versus(cold, "ninja", ninja_cold))
    row("cold", *versus(cold, "one `glslc -c`", call))
    row("fresh checkout, warm cache", duration(warm), f"cold: {duration(cold)}", f"{warm / cold:.0%} of it")
    bench.comment()
    row("a comment in every header", bench.report(), "", "")
    bench.seconds(ninja)
    unchanged, python, ninja_unchanged = medians(10 * runs, bench.unchanged, bench.python, lambda: bench.seconds(ninja))
    row("nothing changed", *versus(unchanged, "`python -c pass`", python))
    row("nothing changed", *versus(unchanged, "ninja", ninja_unchanged))
    edited, ninja_edited = medians(10 * runs, bench.edited, lambda: bench.seconds(ninja))
    row("one edit", *versus(edited, "ninja", ninja_edited))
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
