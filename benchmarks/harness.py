"""What the benchmarks share: a scratch copy of a project, the commands that build it, and the clocks."""

from __future__ import annotations

import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import sysconfig
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

import psutil

from shaderpipe.config.load import load
from shaderpipe.config.resolve import Settings
from shaderpipe.config.settings import Request
from shaderpipe.coordinator.single import catalogue_of
from shaderpipe.files.recorder import Files
from shaderpipe.workers.pool import core_count

SHADERPIPE = str(Path(sysconfig.get_path("scripts"), "shaderpipe"))


class Bench:
    """A project that may be edited, with a cache of its own. The peers get the files that shaderpipe finds."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.cache, self.output, self.peer = (root.parent / f"{root.name}-{name}" for name in ("cache", "out", "peer"))
        self.environment = {**os.environ, "SHADERPIPE_CACHE_DIR": str(self.cache)}
        self.build = [SHADERPIPE, "build", "-o", str(self.output)]
        settings = Settings(load(str(root), Files({})), Request(str(root)))
        self.programs = list(catalogue_of(settings, Files({})).programs.values())
        self.files = sorted({shader.file for program in self.programs for shader in program.shaders})
        options = settings.template.options
        self.flags = [f"-I{root / folder}" for folder in options.include_dirs]
        self.flags += (f"-D{name}={value}" for name, value in options.defines)
        self.target = options.target
        self._edits = 0

    def forget(self, *folders: Path) -> None:
        """They are moved away and not deleted, since some disks are slow to make files just after many have gone."""
        for folder in filter(Path.exists, folders):
            folder.rename(Path(tempfile.mkdtemp(dir=self.root.parent), folder.name))

    @property
    def edited_file(self) -> str:
        return next(file for file in self.files[len(self.files) // 2 :] + self.files if ".frag" in file)

    def next_text(self) -> bytes:
        """Of one fragment shader, with a change to its body that gives a module which no earlier one has."""
        self._edits += 1
        text = re.sub(rb"float edited = \d+\.0;", b"", (self.root / self.edited_file).read_bytes())
        head, brace, tail = text.rpartition(b"}")
        return head + b"float edited = %d.0;" % self._edits + brace + tail

    def edit(self) -> None:
        (self.root / self.edited_file).write_bytes(self.next_text())

    def ninja(self, command: Sequence[str], depfiles: bool) -> list[str]:
        """Write the rule that people write, with one process for each file, and return the command that runs it."""

        def escape(text: object) -> str:
            return re.sub(r"([ :$])", r"$\1", str(text))

        quoted = " ".join(json.dumps(word).replace("$", "$$") for word in (*command, *self.flags))
        rule = f"rule shader\n  command = {quoted} $in -o $out"
        rule += " -MD -MF $out.d\n  depfile = $out.d\n  deps = gcc\n" if depfiles else "\n"
        edges = "".join(f"build out/{n}.spv: shader {escape(self.root / file)}\n" for n, file in enumerate(self.files))
        self.peer.mkdir(exist_ok=True)
        (self.peer / "build.ninja").write_text(rule + edges)
        return ["ninja", "-C", str(self.peer), "-k0", f"-j{core_count()}"]

    def seconds(self, command: Sequence[str], before: Callable[[], None] = lambda: None) -> float:
        before()
        started = time.perf_counter()
        self._start(command).wait()
        return time.perf_counter() - started

    def cold(self) -> float:
        return self.seconds(self.build, lambda: self.forget(self.cache, self.output))

    def warm(self) -> float:
        """A fresh checkout in another folder, which shares the cache."""
        checkout = shutil.copytree(self.root, Path(tempfile.mkdtemp(dir=self.root.parent), "checkout"))
        return self.seconds([SHADERPIPE, "build", str(checkout)])

    def coordinator_share(self) -> float:
        """Of a cold build's CPU time. A process that has ended keeps its account until it is reaped."""
        self.forget(self.cache, self.output)
        with self._start(self.build) as process:
            os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
            used = psutil.Process(process.pid).cpu_times()
        own = used.user + used.system
        return own / (own + used.children_user + used.children_system)

    def comment(self) -> None:
        """Add a line of comment to every header."""
        for path in self.root.rglob("*.glsl"):
            path.write_bytes(b"// Edited.\n" + path.read_bytes())

    def unchanged(self) -> float:
        return self.seconds(self.build)

    def edited(self) -> float:
        return self.seconds(self.build, self.edit)

    def python(self) -> float:
        return self.seconds([sys.executable, "-c", "pass"])

    def peak_mib(self, command: Sequence[str]) -> float:
        """The most resident memory of the command and its children together. Sampling is slow, so it is not timed."""
        process, peak = self._start(command), 0.0
        while process.poll() is None:
            peak = max(peak, resident_mib(process.pid))
            time.sleep(0.01)
        return peak

    def report(self) -> str:
        """Build, and return the summary, so that a run shows what it has timed."""
        done = subprocess.run(self.build, cwd=self.root, env=self.environment, capture_output=True, text=True)
        return done.stdout.partition("\n")[0] or done.stderr

    def _start(self, command: Sequence[str]) -> subprocess.Popen[bytes]:
        # `glslc -c` writes into the current folder.
        folder = self.root if command[0] == SHADERPIPE else self.peer if self.peer.exists() else None
        quiet = subprocess.DEVNULL
        return subprocess.Popen(command, cwd=folder, env=self.environment, stdout=quiet, stderr=quiet)


def medians(runs: int, *cases: Callable[[], float]) -> list[float]:
    """The cases take turns, so that a machine whose speed drifts favours none of them."""
    rounds = [[case() for case in cases] for _ in range(runs)]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


def resident_mib(pid: int) -> float:
    """Of a process and its children. A page that several of them share counts once."""
    total = 0
    with suppress(psutil.NoSuchProcess):
        top = psutil.Process(pid)
        for process in (top, *top.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                total += process.memory_full_info().pss
    return total / (1 << 20)


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.0f} ms" if seconds < 1 else f"{seconds:.2f} s"


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def heading(*cells: str) -> None:
    row(*cells)
    print("|---" * len(cells) + "|")


def versus(ours: float, peer: str, theirs: float) -> tuple[str, str, str]:
    ratio = f"{theirs / ours:.1f} times faster" if ours < theirs else f"{ours / theirs:.2f} times as long"
    return duration(ours), f"{peer}: {duration(theirs)}", ratio
