"""Times `shaderpipe watch` from a save to its outputs, and `shaderpipe lsp` from a keystroke to its diagnostics."""

from __future__ import annotations

import argparse
import json
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from typing import Any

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
        counts = arguments.shaders, 10 * arguments.shaders
        small, small_key, memory = edits(Bench(generate.project(Path(scratch, "small"), counts[0])), arguments.saves)
        large, large_key, _ = edits(Bench(generate.project(Path(scratch, "large"), counts[1])), 200)
    heading("case", "shaderpipe", "peer", "ratio")
    row(f"save to outputs, {counts[0]:,} shaders", *versus(small, "ninja", ninja_edit))
    row(f"save to outputs, {counts[1]:,} shaders", *versus(large, "the smaller project", small))
    row(f"keystroke to diagnostics, {counts[0]:,} shaders", *versus(small_key, "a save", small))
    row(f"keystroke to diagnostics, {counts[1]:,} shaders", *versus(large_key, "a save", large))
    early, late = memory[len(memory) // 10], memory[-1]
    after = f"after {len(memory) // 10}: {early:.0f} MiB"
    row(f"watcher's memory after {len(memory):,} saves", f"{late:.0f} MiB", after, f"{late / early:.2f} times as much")


def edits(bench: Bench, count: int) -> tuple[float, float, list[float]]:
    """The median times of a save and of a keystroke, which take turns, and the watcher's memory after each save."""
    command = [SHADERPIPE, "watch", "-o", str(bench.output), "--format", "json"]
    saves, keys, memory = [], [], []
    with subprocess.Popen(command, cwd=bench.root, env=bench.environment, stdout=subprocess.PIPE) as watcher:
        try:
            assert watcher.stdout and json.loads(watcher.stdout.readline())["ok"]
            # A copy, so that the server has no save to catch up with.
            copy = shutil.copytree(bench.root, bench.root.with_name(f"{bench.root.name}-edited"))
            with closing(Editor(copy, bench.edited_file, bench.environment)) as editor:
                time.sleep(5 + len(bench.files) / 500)
                for _ in range(count):
                    started = time.perf_counter()
                    bench.edit()
                    report = json.loads(watcher.stdout.readline())
                    saves.append(time.perf_counter() - started)
                    assert report["compiled"] == 1 and report["updated"], report
                    memory.append(resident_mib(watcher.pid))
                    time.sleep(0.03)
                    keys.append(editor.type(bench.next_text()))
                    time.sleep(0.03)
        finally:
            watcher.terminate()
    return statistics.median(saves), statistics.median(keys), memory


class Editor:
    """As little of a client as it takes to type in one file."""

    def __init__(self, root: Path, file: str, environment: dict[str, str]) -> None:
        pipe = subprocess.PIPE
        self._server = subprocess.Popen([SHADERPIPE, "lsp"], env=environment, stdin=pipe, stdout=pipe)
        self._document: dict[str, Any] = {"uri": (root / file).as_uri(), "version": 0}
        self._send("initialize", {"capabilities": {}, "rootUri": root.as_uri()}, id=1)
        self._send("initialized", {})
        text = (root / file).read_text()
        self._send("textDocument/didOpen", {"textDocument": self._document | {"languageId": "glsl", "text": text}})
        self._await_diagnostics()

    def type(self, text: bytes) -> float:
        started = time.perf_counter()
        self._document["version"] += 1
        self._send(
            "textDocument/didChange", {"textDocument": self._document, "contentChanges": [{"text": text.decode()}]}
        )
        self._await_diagnostics()
        return time.perf_counter() - started

    def close(self) -> None:
        self._server.communicate()

    def _send(self, method: str, params: object, **more: object) -> None:
        assert self._server.stdin
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self._server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self._server.stdin.flush()

    def _await_diagnostics(self) -> None:
        stream = self._server.stdout
        assert stream
        said: dict[str, Any] = {}
        while not said.items() >= self._document.items():
            length = int(stream.readline().partition(b":")[2])
            while stream.readline().strip():
                pass
            said = json.loads(stream.read(length)).get("params", {})
        assert said["diagnostics"] == [], said


if __name__ == "__main__":
    main()
