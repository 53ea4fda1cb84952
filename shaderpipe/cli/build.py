"""`shaderpipe build` and `shaderpipe check`."""

from __future__ import annotations

import os
import sys
import time
from argparse import Namespace
from contextlib import closing, suppress

from shaderpipe.cli import memo, render
from shaderpipe.cli.progress import progress_bar
from shaderpipe.cli.request import request_of
from shaderpipe.cli.unused_config import unused_config
from shaderpipe.cli.usage import usage_text
from shaderpipe.codegen import manifest
from shaderpipe.coordinator.builder import Builder
from shaderpipe.coordinator.output import LOCK
from shaderpipe.coordinator.result import BuildSummary, Result
from shaderpipe.files import disk
from shaderpipe.files.recorder import Files
from shaderpipe.integrations.depfile import write_depfile
from shaderpipe.workers import warm_up

_MOST_PASSES = 5


def build(arguments: Namespace) -> int:
    started = time.monotonic()
    with closing(Builder(request_of(arguments))) as builder:
        with progress_bar() as progress:
            summary = builder.run(progress=progress)
            # A build system takes a new stamp to cover every earlier edit, also one made while we ran.
            for _ in range(_MOST_PASSES if arguments.stamp else 0):
                if summary.aborted or not builder.has_changes():
                    break
                summary = builder.run(progress=progress)
        builder.crew.dismiss()
        builder.save()
        around = Files({})
        summary = summary.with_warnings(
            unused_config(builder.request.path, builder.state.document, arguments.command, around)
        )
        status = render.exit_status(summary)
        _serve_build_system(arguments, builder, summary)
        out, err = report(summary, arguments, time.monotonic() - started)
        sys.stderr.write(err)
        sys.stdout.write(out)
        # A build system has its own way to the outputs.
        if summary.is_first and arguments.format == "text" and not (arguments.stamp or arguments.depfile):
            sys.stdout.write(usage_text(builder))
        if builder.is_settled():
            _remember(arguments, builder, summary, status, around)
    return status


def report(summary: BuildSummary, arguments: Namespace, seconds: float | None) -> tuple[str, str]:
    """What goes to the standard output, and to the standard error."""
    if arguments.format == "json":
        return render.json_line(summary, arguments.explain), ""
    out = render.reasons_text(summary) if arguments.explain and not summary.aborted else ""
    out += render.summary_line(summary, seconds, render.Style(sys.stdout))
    if arguments.format == "github":
        return render.github_lines(summary) + out, ""
    style = render.Style(sys.stderr)
    shown = (*summary.notes, *summary.result.diagnostics)
    return out, render.diagnostics_text(shown, summary.root, style, arguments.all_warnings)


def _serve_build_system(arguments: Namespace, builder: Builder, summary: BuildSummary) -> None:
    if arguments.depfile and not summary.aborted:
        listing, inputs = os.path.join(builder.output, manifest.NAME), builder.inputs()
        if arguments.stamp and builder.request.publish:
            inputs.add(listing)  # So that a deleted output folder is built again.
        write_depfile(arguments.depfile, arguments.stamp or listing, inputs)
    if arguments.stamp and summary.result.ok:
        os.makedirs(os.path.dirname(os.path.abspath(arguments.stamp)), exist_ok=True)
        with open(arguments.stamp, "ab"):
            os.utime(arguments.stamp)
    elif arguments.stamp:
        with suppress(FileNotFoundError):
            if not os.path.getsize(arguments.stamp):  # One with anything in it is not a file that we made.
                os.unlink(arguments.stamp)


def _remember(arguments: Namespace, builder: Builder, summary: BuildSummary, status: int, around: Files) -> None:
    """Store what this command will say as long as nothing changes."""
    result, seen = summary.result, around.seen | builder.state.files.seen
    again = BuildSummary(
        Result(summary.standing, 0, result.compiled + result.cached),
        summary.root,
        False,
        summary.programs,
        summary.failed,
        notes=summary.notes,
    )
    if builder.request.publish:
        seen[os.path.join(builder.output, LOCK)] = (disk.NO_STAMP, disk.ABSENT)
    if arguments.stamp and not result.ok:
        seen[os.path.abspath(arguments.stamp)] = (None, disk.digest(arguments.stamp))
    if arguments.depfile:
        seen[os.path.abspath(arguments.depfile)] = (None, disk.digest(arguments.depfile))
    target = warm_up.likely_target(builder.catalogue.programs.values() if builder.catalogue else ())
    memo.remember(seen, status, report(again, arguments, None), arguments.stamp if result.ok else None, target)
