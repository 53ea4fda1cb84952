"""Shows how time and memory grow with ten times the shaders, and with ten times the variants."""

from __future__ import annotations

import argparse
import sys
import tempfile
from pathlib import Path

import generate
from build import cold
from harness import Bench, heading, row, versus


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shaders", type=int, default=3500)
    parser.add_argument("--variants", type=int, default=20_000)
    arguments = parser.parse_args()
    heading("case", "shaderpipe", "peer", "ratio")
    cases = (("shaders", generate.project, arguments.shaders), ("variants", generate.variants, arguments.variants))
    for noun, write, count in cases:
        with tempfile.TemporaryDirectory() as scratch:
            small, large = (Bench(write(Path(scratch, str(size)), size)) for size in (count // 10, count))
            case = f"{count:,} {noun}"
            row(f"{case}, cold", *versus(cold(large, 1), f"{count // 10:,} {noun}", cold(small, 3)))
            if "up to date" not in (said := large.report()):
                sys.exit(said)
            start = large.seconds([sys.executable, "-c", "pass"], 25)
            row(f"{case}, nothing changed", *versus(large.seconds(large.build, 25), "`python -c pass`", start))
            if noun == "shaders":
                edits = [bench.seconds(bench.build, 9, bench.edit) for bench in (large, small)]
                row(f"{case}, one edit", *versus(edits[0], f"{count // 10:,} {noun}", edits[1]))
            peaks = []
            for bench in (large, small):
                bench.forget(bench.cache, bench.output)
                peaks.append(bench.peak_mib(bench.build))
            peer = f"{count // 10:,} {noun}: {peaks[1]:.0f} MiB"
            row(f"{case}, peak memory", f"{peaks[0]:.0f} MiB", peer, f"{peaks[0] / peaks[1]:.1f} times as much")


if __name__ == "__main__":
    main()
