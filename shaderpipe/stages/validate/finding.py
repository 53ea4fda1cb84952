"""What a rule reports: names, not yet lines, so that a clean program never has its source searched."""

from typing import NamedTuple

from shaderpipe.diagnostics import Severity
from shaderpipe.source.search import Role


class Subject(NamedTuple):
    """A declaration that a finding is about."""

    shader: int
    """An index into the program's shaders."""
    path: tuple[str, ...] = ()
    """From the outside in: a variable's or block's name, then members. Empty for the stage as a whole."""
    note: str = ""
    role: Role = "global"
    """A "word" has no declaration, like a built-in or a mode: `path` is then the ways to write it, best first."""
    alias: str = ""
    """What to look for if the compiler made the name up: a varying's semantic, or a variable's struct."""


class Setting(NamedTuple):
    """A place in the config that a finding is about."""

    line: int | None
    note: str = ""
    file: str | None = None
    """None for the one that declares the program."""


class Finding(NamedTuple):
    severity: Severity
    code: str
    message: str
    subjects: tuple[Subject | Setting, ...] = ()
    """The first is where the diagnostic points."""
    hint: str | None = None
