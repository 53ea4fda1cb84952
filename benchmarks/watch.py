"""Times `shaderpipe watch` from a save to published outputs, beside ninja with glslc, and follows its memory."""

from __future__ import annotations

import argparse
import json
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import generate
from harness import SHADERPIPE, Bench, heading, medians, resident_mib, row, versus


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--shaders", type=int, default=350, help="the smaller project; the larger has ten times as many"
    )
    parser.add_argument("--saves", type=int, default=1000)
    parser.add_argument("--glslc", default="glslc")
    arguments = parser.parse_args()
    if not (shutil.which("ninja") and (glslc := shutil.which(arguments.glslc))):
        sys.exit("ninja and glslc are needed")
    with tempfile.TemporaryDirectory() as scratch:
        # One edit costs ninja the same in a small project, which spares us its cold build.
        peer = Bench(generate.project(Path(scratch, "peer"), 2))
        ninja = peer.ninja([str(Path(glslc).absolute()), "--target-env=vulkan1.2"], depfiles=True)
        (ninja_edit,) = medians(30, lambda: peer.seconds(ninja, peer.edit))
        small, memory = saves(Bench(generate.project(Path(scratch, "small"), arguments.shaders)), arguments.saves)
        large, _ = saves(Bench(generate.project(Path(scratch, "large"), 10 * arguments.shaders)), 200)
    heading("case", "shaderpipe", "peer", "ratio")
    row(f"save to outputs, {arguments.shaders:,} shaders", *versus(small, "ninja", ninja_edit))
    row(f"save to outputs, {10 * arguments.shaders:,} shaders", *versus(large, "the smaller project", small))
    early, late = memory[len(memory) // 10], memory[-1]
    after = f"after {len(memory) // 10}: {early:.0f} MiB"
    row(f"memory after {len(memory):,} saves", f"{late:.0f} MiB", after, f"{late / early:.2f} times as much")


def saves(bench: Bench, count: int) -> tuple[float, list[float]]:
    """The median time until the watcher reports the outputs published, and its memory with its workers' after each."""
    command = [SHADERPIPE, "watch", "-o", str(bench.output), "--format", "json"]
    times, memory = [], []
    with subprocess.Popen(command, cwd=bench.root, env=bench.environment, stdout=subprocess.PIPE) as watcher:
        try:
            assert watcher.stdout and json.loads(watcher.stdout.readline())["ok"]
            time.sleep(3)
            for _ in range(count):
                started = time.perf_counter()
                bench.edit()
                report = json.loads(watcher.stdout.readline())
                times.append(time.perf_counter() - started)
                assert report["compiled"] == 1 and report["updated"], report
                memory.append(resident_mib(watcher.pid))
                time.sleep(0.03)
        finally:
            watcher.terminate()
    return statistics.median(times), memory


if __name__ == "__main__":
    main()
