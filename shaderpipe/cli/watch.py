"""`shaderpipe watch`: a line for each build, under the errors that stand."""

from __future__ import annotations

import sys
import time
from argparse import Namespace
from contextlib import closing, suppress

from shaderpipe.cli import render
from shaderpipe.cli.progress import progress_bar
from shaderpipe.cli.request import request_of
from shaderpipe.cli.unused_config import unused_config
from shaderpipe.cli.usage import usage_text
from shaderpipe.config.load import candidates
from shaderpipe.coordinator.builder import Builder
from shaderpipe.coordinator.result import BuildSummary
from shaderpipe.files.recorder import Files
from shaderpipe.watch import session
from shaderpipe.watch.history import History, Undone

_NAMES_SHOWN = 4


def watch(arguments: Namespace) -> int:
    request = request_of(arguments)
    candidates(request.path)  # A broken config may be mended while we watch, but a wrong path will not be.
    history = History()
    with (
        suppress(KeyboardInterrupt),
        closing(Builder(request)) as builder,
        closing(session.watch(builder, arguments.poll, progress_bar)) as builds,
    ):
        screen = _Screen(arguments, builder)
        for number, (summary, seconds) in enumerate(builds):
            if not number:
                summary = summary.with_warnings(
                    unused_config(builder.request.path, builder.state.document, "watch", Files({}))
                )
            now = time.strftime("%H:%M:%S")
            undone = history.add(summary, now)
            if arguments.format == "json":
                more = {"seconds": round(seconds, 4), "restored": sorted(undone.outputs)}
                sys.stdout.write(render.json_line(summary, arguments.explain, **more))
            else:
                sys.stdout.write(screen.report(summary, undone, now, seconds))
            sys.stdout.flush()
    return 0


class _Screen:
    def __init__(self, arguments: Namespace, builder: Builder) -> None:
        self._arguments = arguments
        self._builder = builder
        self._had_errors = False
        self._style = render.Style(sys.stdout)
        self._first = True
        self._had_diagnostics = True

    def report(self, summary: BuildSummary, undone: Undone, now: str, seconds: float) -> str:
        arguments, style = self._arguments, self._style
        # Warnings about programs that this save did not touch have been seen already.
        touched = {None, *summary.rebuilt}
        shown = [
            found
            for found in summary.result.diagnostics
            if self._first or arguments.all_warnings or found.severity == "error" or found.program in touched
        ]
        shown += summary.notes if summary.notes_changed or arguments.all_warnings else ()
        # Editors drop their old marks at this line.
        text = style("dim", f"--- building {'-' * 47}") + "\n" if shown or self._had_diagnostics else ""
        if arguments.format == "github":
            text += render.github_lines(summary)
        else:
            text += render.diagnostics_text(shown, summary.root, style, arguments.all_warnings)
        if arguments.explain and not summary.aborted:
            text += render.reasons_text(summary)
        text += self._layout_changes(summary, undone)
        text += f"{style('dim', now)} {self._outcome(summary, undone, seconds)}\n"
        if summary.is_first and arguments.format == "text":
            text += usage_text(self._builder)
        if self._first:
            text += style("dim", "Watching for changes. Ctrl-C stops.") + "\n"
        self._first, self._had_diagnostics, self._had_errors = False, bool(shown), not summary.result.ok
        return text

    def _layout_changes(self, summary: BuildSummary, undone: Undone) -> str:
        programs: dict[str, list[str]] = {}
        for program, change in summary.layout_changes:
            if program not in undone.interfaces:
                programs.setdefault(change, []).append(program)
        restored = "".join(
            f"{self._style('good', 'interface restored:')} it is as it was at {then} ({names})\n"
            for then, names in _by_time(undone.interfaces)
        )
        rows = [
            f"{self._style('warning', 'interface changed:')} {render.printable(change)} ({_names(names)})\n"
            for change, names in programs.items()
        ]
        rows += ["  A running game takes this only if it was built with this interface.\n"] * bool(rows)
        return restored + "".join(rows)

    def _outcome(self, summary: BuildSummary, undone: Undone, seconds: float) -> str:
        style = self._style
        if summary.aborted:
            return style("error", "nothing was built")
        if self._first:
            return render.summary_line(summary, seconds, style).rstrip()
        errors = sum(found.severity == "error" for found in summary.result.diagnostics)
        parts = [f"{style('good', 'restored')} {names}, as at {then}" for then, names in _by_time(undone.outputs)]
        if rebuilt := [name for name in summary.updated if name not in undone.outputs]:
            parts.insert(0, f"{style('good', 'rebuilt')} {_names(rebuilt)}")
        if not parts and not errors:
            same = (
                "ok again, with the outputs from before the error"
                if self._had_errors
                else "ok, and the outputs are the same"
            )
            parts.append(style("good", f"now {render.count(summary.programs, 'program')}" if summary.written else same))
        if errors:
            failed = render.count(summary.failed, "program")
            kept = f" in {failed}, whose outputs stay as they were" if summary.failed else ""
            parts.append(style("error", render.count(errors, "error")) + kept)
        return f"{'; '.join(parts)} {style('dim', f'({render.duration(seconds)})')}"


def _by_time(programs: dict[str, str]) -> list[tuple[str, str]]:
    times = sorted(set(programs.values()))
    return [(then, _names([name for name in programs if programs[name] == then])) for then in times]


def _names(names: list[str]) -> str:
    more = len(names) - _NAMES_SHOWN
    return render.printable(", ".join(sorted(names)[:_NAMES_SHOWN])) + (f" and {more:,} more" if more > 0 else "")
