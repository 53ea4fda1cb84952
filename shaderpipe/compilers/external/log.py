"""Finds the errors and warnings in what a user's compiler printed."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Container

from shaderpipe.compilers.glslang import log as glslang_log
from shaderpipe.compilers.slang import log as slang_log
from shaderpipe.diagnostics import Diagnostic

_LEVEL = r"(?:fatal |internal )?(?P<level>error|warning)"
_FORMATS = (
    # slangc. The words after the marks under the source line, if any, are the ones that name things.
    rf"^{_LEVEL}\[(?P<code>E\d+)\]: (?P<message>.*)"
    r"(?:\n *--> (?P<file>.+):(?P<line>\d+):\d+\n(?:[ \d]*\|[^^\n]*\n)*[ \d]*\| *\^+ ?(?P<detail>.*))?",
    # slangc before 2026, and fxc.
    rf"^(?P<file>.*)\((?P<line>\d+)(?:,[-\d]+)?\): {_LEVEL} \w+: (?P<message>.*)",
    # glslc and dxc.
    rf"^(?:(?P<file>.+?):(?:(?P<line>\d+):(?:(?P<column>\d+):)?)? )?{_LEVEL}: (?P<message>.*)",
)
_MOST_CHARACTERS = 4000


def parse_log(log: str, files: Container[str]) -> tuple[Diagnostic, ...]:
    """Places outside `files` are left out."""
    log = log.replace("\r\n", "\n")
    found = list(slang_log.parse_log(log, files))
    for pattern in _FORMATS:
        found = found or [_diagnostic(match.groupdict()) for match in re.finditer(pattern, log, re.MULTILINE)]
    return tuple(dict.fromkeys(_placed(each, files) for each in found or glslang_log.parse_log(log)))


def failure(log: str, files: Container[str], summary: str) -> tuple[Diagnostic, ...]:
    """As `parse_log`, but with at least one error."""
    found = parse_log(log, files)
    if any(each.severity == "error" for each in found):
        return found
    said = log.strip()[-_MOST_CHARACTERS:]
    return (Diagnostic("error", "compile-error", f"{summary}: {said}" if said else summary),)


def _diagnostic(fields: dict[str, str | None]) -> Diagnostic:
    message = glslang_log.tidied(fields["message"] or "")
    if code := fields.get("code"):
        message = slang_log.with_detail(f"{message} [{code}]", (fields["detail"] or message).strip())
    file, line = fields["file"], int(fields["line"] or 0) or None
    column = int(fields.get("column") or 0) or None
    if fields["level"] == "warning":
        return Diagnostic("warning", "compile-warning", message, file, line, column=column)
    return Diagnostic("error", "compile-error", message, file, line, column=column)


def _placed(diagnostic: Diagnostic, files: Container[str]) -> Diagnostic:
    file = posixpath.normpath((diagnostic.file or "").replace("\\", "/"))
    return diagnostic._replace(file=file) if file in files else diagnostic._replace(file=None, line=None, column=None)
