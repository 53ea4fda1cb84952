"""What a build returns."""

from collections.abc import Mapping
from typing import NamedTuple

from shaderpipe.diagnostics import Diagnostic


class Result(NamedTuple):
    diagnostics: tuple[Diagnostic, ...] = ()
    compiled: int = 0
    """Stage compilations that really ran."""
    cached: int = 0
    """Those that did not need to."""

    @property
    def ok(self) -> bool:
        return not any(diagnostic.severity == "error" for diagnostic in self.diagnostics)


class Reason(NamedTuple):
    """Why a stage was looked at again."""

    program: str
    file: str
    compiled: bool
    causes: tuple[str, ...]


class Change(NamedTuple):
    """Hashes, from before and after a build. They mean nothing to another process."""

    outputs: tuple[int, int]
    interface: tuple[int, int] | None


class BuildSummary(NamedTuple):
    """A result, with what only the command line shows."""

    result: Result
    root: str
    """The folder that the diagnostics' files are relative to."""
    aborted: bool = False
    """The config or the arguments were wrong, or a folder could not be used."""
    programs: int = 0
    failed: int = 0
    rebuilt: tuple[str, ...] = ()
    updated: tuple[str, ...] = ()
    """The programs whose outputs changed."""
    written: int = 0
    reasons: tuple[Reason, ...] = ()
    layout_changes: tuple[tuple[str, str], ...] = ()
    """A program, and a sentence on what moved in it."""
    changes: Mapping[str, Change] = {}
    """Of the programs that were published again."""
    is_first: bool = False
    """Whether it has put the first programs into the output folder."""
    notes: tuple[Diagnostic, ...] = ()
    """What is worth knowing, and is no fault."""
    notes_changed: bool = False
    """Whether they, or the files that they are about, differ from those of the builder's last build."""
    waiting: frozenset[str] = frozenset()
    """The stale programs that were left for a later build."""

    def with_warnings(self, warnings: tuple[Diagnostic, ...]) -> "BuildSummary":
        return self._replace(result=self.result._replace(diagnostics=(*self.result.diagnostics, *warnings)))

    @property
    def standing(self) -> tuple[Diagnostic, ...]:
        """The diagnostics that hold until a file changes, without those about how this one build went."""
        passing = ("cache-unavailable", "cluster-unavailable", "foreign-output")
        return tuple(
            found for found in self.result.diagnostics if found.severity == "error" or found.code not in passing
        )
