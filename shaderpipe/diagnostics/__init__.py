"""What a build has to say, as data. Only the command line renders it."""

from typing import Literal, NamedTuple

Severity = Literal["error", "warning"]


class Related(NamedTuple):
    """Another place that a diagnostic is about."""

    file: str
    line: int | None
    message: str
    source: str | None = None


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


class ShaderpipeError(Exception):
    """The build could not run: the config or the arguments are wrong, or a folder cannot be used."""

    def __init__(self, *diagnostics: Diagnostic) -> None:
        super().__init__("; ".join(diagnostic.message for diagnostic in diagnostics))
        self.diagnostics = diagnostics
