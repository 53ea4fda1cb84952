"""Turns a build's summary into text, JSON or GitHub annotations, and into an exit status."""

from __future__ import annotations

import json
import os
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any, TextIO

from shaderpipe.coordinator.result import BuildSummary
from shaderpipe.diagnostics import Diagnostic, Related, marked_text

_WARNINGS_OF_A_KIND = 3
_LONGEST_SOURCE_LINE = 200
_CODES = {"bold": "1", "dim": "2", "error": "1;31", "good": "1;32", "warning": "1;33", "note": "1;36"}


class Style:
    def __init__(self, stream: TextIO) -> None:
        terminal = stream.isatty() and os.environ.get("TERM") != "dumb"
        if os.name == "nt":  # The old console shows escape codes as text.
            terminal = terminal and any(name in os.environ for name in ("WT_SESSION", "TERM_PROGRAM", "TERM"))
        self._coloured = not os.environ.get("NO_COLOR") and (terminal or bool(os.environ.get("FORCE_COLOR")))

    def __call__(self, look: str, text: str) -> str:
        return f"\x1b[{_CODES[look]}m{text}\x1b[0m" if self._coloured else text


def exit_status(summary: BuildSummary) -> int:
    if summary.aborted or any(found.code == "config-error" for found in summary.result.diagnostics):
        return 2
    return 0 if summary.result.ok else 1


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def printable(text: str) -> str:
    """Text from a user's file must not drive the terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "?", text)


def shown_path(root: str, file: str) -> str:
    """A path that works from the current folder, so that editors can open it."""
    path = os.path.normpath(os.path.join(root, file))
    with suppress(FileNotFoundError):  # A branch switch can remove the folder that a watcher was started in.
        path = path.removeprefix(os.path.join(os.getcwd(), ""))
    return path.replace(os.sep, "/")


def diagnostics_text(diagnostics: Sequence[Diagnostic], root: str, style: Style, all_warnings: bool = False) -> str:
    """Notes and warnings come first, so that errors end up next to the prompt."""
    rows = [row for each in diagnostics if each.severity == "note" for row in _rows(each, root, style)]
    warnings: Counter[str] = Counter()
    for diagnostic in diagnostics:
        if diagnostic.severity == "warning":
            warnings[diagnostic.code] += 1
            if all_warnings or warnings[diagnostic.code] <= _WARNINGS_OF_A_KIND:
                rows += _rows(diagnostic, root, style)
    hidden = [
        f"{number - _WARNINGS_OF_A_KIND} {code}" for code, number in warnings.items() if number > _WARNINGS_OF_A_KIND
    ]
    if hidden and not all_warnings:
        rows += [style("dim", f"More warnings, which --all-warnings shows: {', '.join(hidden)}"), ""]
    for diagnostic in diagnostics:
        if diagnostic.severity == "error":
            rows += _rows(diagnostic, root, style)
    return "".join(row + "\n" for row in rows)


def _rows(diagnostic: Diagnostic, root: str, style: Style) -> Iterable[str]:
    def place(at: Diagnostic | Related, kind: str, message: str) -> Iterable[str]:
        numbers = "".join(f":{number}" for number in (at.line, at.line and at.column) if number)
        where = printable(shown_path(root, at.file)) + numbers if at.file else "shaderpipe"
        yield f"{style('bold', where + ':')} {style(kind, kind + ':')} {message}"
        if at.source and at.source.strip():
            text, caret = _excerpt(at.source, at.column)
            yield f"{style('dim', f'{at.line:5} |')} {text}"
            if caret:
                yield f"{style('dim', '|'.rjust(len(f'{at.line:5} |')))} {style(kind, caret)}"

    first, *rest = printable(diagnostic.message).split("\n")
    headline = f"{first} {style('dim', f'[{diagnostic.code}]')}"
    yield from place(diagnostic, diagnostic.severity, headline)
    yield from (f"        {row}" for row in rest)
    for other in diagnostic.related:
        yield from place(other, "note", printable(other.message))
    if diagnostic.hint:
        first, *rest = printable(diagnostic.hint).split("\n")
        yield f"  {style('note', 'hint:')} {first}"
        yield from (f"        {row}".rstrip() for row in rest)
    yield ""


def _excerpt(source: str, column: int | None) -> tuple[str, str]:
    """A line, or the part of a long one around the column, and the caret to print below it."""
    source = printable(source).replace("\t", " ").rstrip()
    start, end = marked_text(source, column)
    first = max(len(source) - len(source.lstrip()), 0 if start < _LONGEST_SOURCE_LINE else start - 60)
    text = source[first : first + _LONGEST_SOURCE_LINE]
    if column is None:
        return text, ""
    indent = sum(map(_width, source[first:start]))
    return text, " " * indent + "^".ljust(min(end, first + _LONGEST_SOURCE_LINE) - start, "~")


def _width(character: str) -> int:
    return 0 if unicodedata.combining(character) else 2 if unicodedata.east_asian_width(character) in "WF" else 1


def reasons_text(summary: BuildSummary) -> str:
    rows = [
        f"{shown_path(summary.root, reason.file)}: {'compiled' if reason.compiled else 'from the cache'}, "
        f"as {', and '.join(reason.causes)}"
        for reason in summary.reasons
    ]
    explained = {reason.program for reason in summary.reasons}
    rows += (
        f"{name}: written again, as its outputs or its settings changed"
        for name in summary.updated
        if name not in explained
    )
    return "".join(printable(row) + "\n" for row in dict.fromkeys(rows)) or "No shader, include or setting changed.\n"


def summary_line(summary: BuildSummary, seconds: float | None, style: Style) -> str:
    if summary.aborted:
        return ""
    result = summary.result
    programs = count(summary.programs, "program")
    errors = sum(diagnostic.severity == "error" for diagnostic in result.diagnostics)
    if errors:
        head = style("error", f"{summary.failed:,} of {programs} failed" if summary.failed else "Failed")
    else:
        head = style("good", f"{programs} {'ok' if summary.rebuilt or summary.written else 'up to date'}")
    parts = [f"{result.compiled:,} compiled", f"{result.cached:,} cached"]
    parts += [count(errors, "error")] * bool(errors)
    parts += [count(len(result.diagnostics) - errors, "warning")] * (len(result.diagnostics) > errors)
    return f"{head}: {', '.join(parts)}{style('dim', f' ({duration(seconds)})') if seconds else ''}\n"


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.0f} ms" if seconds < 1 else f"{seconds:.1f} s"


def json_line(summary: BuildSummary, explain: bool, **more: object) -> str:
    result = summary.result
    report: dict[str, Any] = {"ok": result.ok, "compiled": result.compiled, "cached": result.cached, **more}
    report["updated"] = summary.updated
    report["layout_changes"] = [{"program": name, "message": message} for name, message in summary.layout_changes]
    for key, listed in (("diagnostics", result.diagnostics), ("notes", summary.notes)):
        report[key] = [each._asdict() | {"related": [place._asdict() for place in each.related]} for each in listed]
    if explain:
        report["reasons"] = [reason._asdict() for reason in summary.reasons]
    return json.dumps(report) + "\n"


def github_lines(summary: BuildSummary) -> str:
    """Workflow commands, which GitHub shows beside the lines of a pull request."""

    def escape(text: str, special: str = "") -> str:
        return re.sub(f"[%\r\n{special}]", lambda match: f"%{ord(match[0]):02X}", text)

    workspace = os.path.join(os.environ.get("GITHUB_WORKSPACE") or os.getcwd(), "")
    rows = []
    for found in (*summary.notes, *summary.result.diagnostics):
        file = found.file and os.path.normpath(os.path.join(summary.root, found.file)).removeprefix(workspace)
        file = file and file.replace(os.sep, "/")
        fields = {"file": file, "line": found.line, "col": found.column, "title": found.code}
        properties = ",".join(f"{name}={escape(str(value), ':,')}" for name, value in fields.items() if value)
        body = [found.message]
        body += (f"{place.file}{f':{place.line}' if place.line else ''}: {place.message}" for place in found.related)
        body += [f"hint: {found.hint}"] * bool(found.hint)
        command = "notice" if found.severity == "note" else found.severity
        rows.append(f"::{command} {properties}::{escape(chr(10).join(body))}\n")
    return "".join(rows)
