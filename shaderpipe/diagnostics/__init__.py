"""What a build has to say, as data. Only the command line renders it."""

import re
from typing import Literal, NamedTuple

Severity = Literal["error", "warning", "note"]
"""A note is only for the command line: no `Result` has one."""


class Related(NamedTuple):
    """Another place that a diagnostic is about."""

    file: str
    line: int | None
    message: str
    source: str | None = None
    column: int | None = None


class Diagnostic(NamedTuple):
    severity: Severity
    code: str
    message: str
    file: str | None = None
    """Relative to the project's folder, with forward slashes."""
    line: int | None = None
    source: str | None = None
    """The text of that line."""
    related: tuple[Related, ...] = ()
    hint: str | None = None
    program: str | None = None
    column: int | None = None
    """From 1, in characters of `source`, where it is known."""


class ShaderpipeError(Exception):
    """The build could not run: the config or the arguments are wrong, or a folder cannot be used."""

    def __init__(self, *diagnostics: Diagnostic) -> None:
        super().__init__("; ".join(diagnostic.message for diagnostic in diagnostics))
        self.diagnostics = diagnostics


def marked_text(source: str | None, column: int | None) -> tuple[int, int]:
    """The start and end of what to underline in a line: the word or the sign at the column, or else all its text."""
    source = source or ""
    if column is None:
        return len(source) - len(source.lstrip()) if source.strip() else 0, len(source.rstrip())
    start = min(column - 1, len(source))
    word = re.match(r"#?\w+|\"[^\"]*\"|\S", source[start:])
    return start, start + (word.end() if word else 0)


def to_plain(diagnostic: Diagnostic) -> list[object]:
    """Every field, as values that JSON and marshal can hold."""
    return [list(map(list, field)) if isinstance(field, tuple) else field for field in diagnostic]


def from_plain(plain: object) -> Diagnostic:
    """Raises ValueError for anything that `to_plain` could not have given."""
    match plain:
        case [
            "error" | "warning" as severity,
            str(code),
            str(message),
            str() | None as file,
            int() | None as line,
            str() | None as source,
            list(related),
            str() | None as hint,
            str() | None as program,
            int() | None as column,
        ]:
            places = tuple(map(_related, related))
            return Diagnostic(severity, code, message, file, line, source, places, hint, program, column)
    raise ValueError("this is not a diagnostic")


def _related(plain: object) -> Related:
    match plain:
        case [str(file), int() | None as line, str(message), str() | None as source, int() | None as column]:
            return Related(file, line, message, source, column)
    raise ValueError("this is not a place")
