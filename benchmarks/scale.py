"""Shows how time and memory grow with ten times the shaders, and with ten times the variants.

And how much of the work falls to the one coordinating process, which limits what more cores can give.
"""

from __future__ import annotations

import argparse
import sys
import tempfile
from pathlib import Path

import generate
from harness import Bench, heading, medians, row, versus


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shaders", type=int, default=3500)
    parser.add_argument("--variants", type=int, default=20_000)
    arguments = parser.parse_args()
    heading("case", "shaderpipe", "peer", "ratio")
    with tempfile.TemporaryDirectory() as scratch:
        (share,) = medians(3, Bench(generate.project(Path(scratch, "project"), 1400)).coordinator_share)
        row("1,400 shaders, the coordinator's CPU time", "", "all processes'", f"{share:.0%} of it")
    cases = (("shaders", generate.project, arguments.shaders), ("variants", generate.variants, arguments.variants))
    for noun, write, count in cases:
        with tempfile.TemporaryDirectory() as scratch:
            small, large = (Bench(write(Path(scratch, str(size)), size)) for size in (count // 10, count))
            case, tenth = f"{count:,} {noun}", f"{count // 10:,} {noun}"
            ours, theirs = medians(3 if noun == "shaders" else 1, large.cold, small.cold)
            row(f"{case}, cold", *versus(ours, tenth, theirs))
            if "up to date" not in (said := large.report()):
                sys.exit(said)
            ours, theirs = medians(30, large.unchanged, large.python)
            row(f"{case}, nothing changed", *versus(ours, "`python -c pass`", theirs))
            if noun == "shaders":
                ours, theirs = medians(9, large.edited, small.edited)
                row(f"{case}, one edit", *versus(ours, tenth, theirs))
            else:
                row(
                    f"{case}, the coordinator's CPU time",
                    "",
                    "all processes'",
                    f"{large.coordinator_share():.0%} of it",
                )
            peaks = []
            for bench in (large, small):
                bench.forget(bench.cache, bench.output)
                peaks.append(bench.peak_mib(bench.build))
            peer = f"{tenth}: {peaks[1]:.0f} MiB"
            row(f"{case}, peak memory", f"{peaks[0]:.0f} MiB", peer, f"{peaks[0] / peaks[1]:.1f} times as much")


if __name__ == "__main__":
    main()
