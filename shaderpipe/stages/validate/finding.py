"""What a rule reports: names, not yet lines, so that a clean program never has its source searched."""

from __future__ import annotations

from typing import NamedTuple

from shaderpipe.diagnostics import Severity


class Subject(NamedTuple):
    """A declaration that a finding is about."""

    shader: int
    """An index into the program's shaders."""
    path: tuple[str, ...] = ()
    """From the outside in: a variable's or block's name, then members. Empty for the stage as a whole."""
    note: str = ""


class Finding(NamedTuple):
    severity: Severity
    code: str
    message: str
    subjects: tuple[Subject, ...] = ()
    """The first is where the diagnostic points."""
    hint: str | None = None
