"""`shaderpipe watch`: a line for each build, under the errors that stand."""

from __future__ import annotations

import sys
import time
from argparse import Namespace
from contextlib import closing, suppress

from shaderpipe.cli import render
from shaderpipe.cli.progress import progress_bar
from shaderpipe.cli.request import request_of
from shaderpipe.config.load import candidates
from shaderpipe.coordinator.builder import Builder
from shaderpipe.coordinator.result import BuildSummary
from shaderpipe.watch import session

_NAMES_SHOWN = 4


def watch(arguments: Namespace) -> int:
    request = request_of(arguments)
    candidates(request.path)  # A broken config may be mended while we watch, but a wrong path will not be.
    screen = _Screen(arguments)
    with (
        suppress(KeyboardInterrupt),
        closing(Builder(request)) as builder,
        closing(session.watch(builder, arguments.poll, progress_bar)) as builds,
    ):
        for summary, seconds in builds:
            if arguments.format == "json":
                sys.stdout.write(render.json_line(summary, arguments.explain, seconds=round(seconds, 4)))
            else:
                sys.stdout.write(screen.report(summary, seconds))
            sys.stdout.flush()
    return 0


class _Screen:
    def __init__(self, arguments: Namespace) -> None:
        self._arguments = arguments
        self._style = render.Style(sys.stdout)
        self._first = True
        self._had_diagnostics = True

    def report(self, summary: BuildSummary, seconds: float) -> str:
        arguments, style = self._arguments, self._style
        # Warnings about programs that this save did not touch have been seen already.
        touched = {None, *summary.rebuilt}
        shown = [
            found
            for found in summary.result.diagnostics
            if self._first or arguments.all_warnings or found.severity == "error" or found.program in touched
        ]
        # Editors drop their old marks at this line.
        text = style("dim", f"--- building {'-' * 47}") + "\n" if shown or self._had_diagnostics else ""
        if arguments.format == "github":
            text += render.github_lines(summary)
        else:
            text += render.diagnostics_text(shown, summary.root, style, arguments.all_warnings)
        if arguments.explain and not summary.aborted:
            text += render.reasons_text(summary)
        text += self._layout_changes(summary)
        text += f"{style('dim', time.strftime('%H:%M:%S'))} {self._outcome(summary, seconds)}\n"
        if self._first:
            text += style("dim", "Watching for changes. Ctrl-C stops.") + "\n"
        self._first, self._had_diagnostics = False, bool(shown)
        return text

    def _layout_changes(self, summary: BuildSummary) -> str:
        programs: dict[str, list[str]] = {}
        for program, change in summary.layout_changes:
            programs.setdefault(change, []).append(program)
        rows = [
            f"{self._style('warning', 'interface changed:')} {render.printable(change)} ({_names(names)})\n"
            for change, names in programs.items()
        ]
        return "".join(rows) + "  A running game takes this only if it was built with this interface.\n" * bool(rows)

    def _outcome(self, summary: BuildSummary, seconds: float) -> str:
        style = self._style
        if summary.aborted:
            return style("error", "nothing was built")
        if self._first:
            return render.summary_line(summary, seconds, style).rstrip()
        errors = sum(found.severity == "error" for found in summary.result.diagnostics)
        parts = []
        if summary.updated:
            parts.append(f"{style('good', 'rebuilt')} {_names(list(summary.updated))}")
        elif not errors:
            now = f"now {render.count(summary.programs, 'program')}"
            parts.append(style("good", now if summary.written else "ok, and the outputs are the same"))
        if errors:
            failed = render.count(summary.failed, "program")
            kept = f" in {failed}, whose outputs stay as they were" if summary.failed else ""
            parts.append(style("error", render.count(errors, "error")) + kept)
        return f"{'; '.join(parts)} {style('dim', f'({render.duration(seconds)})')}"


def _names(names: list[str]) -> str:
    more = len(names) - _NAMES_SHOWN
    return render.printable(", ".join(sorted(names)[:_NAMES_SHOWN])) + (f" and {more:,} more" if more > 0 else "")
