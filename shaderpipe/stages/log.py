"""Collects one program's diagnostics: applies `allow` and `--werror`, and folds the same fault in many variants."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from shaderpipe.config.settings import Program
from shaderpipe.diagnostics import Diagnostic
from shaderpipe.source.sources import Sources
from shaderpipe.stages.variants import Values, describe

# A verdict is the same in every profile, so what only an optimised build can say never fails it.
_NEVER_ERRORS = ("not-optimized",)


class DiagnosticLog:
    def __init__(
        self, program: Program, werror: bool, sources: Sequence[Sources], variants: Sequence[Values] = ()
    ) -> None:
        self.failed = False
        self.sources = sources
        self.variants = variants
        self._program = program
        self._werror = werror
        self._found: dict[Diagnostic, set[int]] = {}

    def add(self, diagnostic: Diagnostic, variants: Iterable[int] = (), fatal: bool = True) -> None:
        """A `fatal` error stands whatever `allow` says: there is nothing to go on with."""
        if diagnostic.code in self._program.allow and (diagnostic.severity == "warning" or not fatal):
            return
        if self._werror and diagnostic.code not in _NEVER_ERRORS:
            diagnostic = diagnostic._replace(severity="error")
        self.failed |= diagnostic.severity == "error"
        self._found.setdefault(diagnostic, set()).update(variants)

    def has(self, *codes: str) -> bool:
        return any(diagnostic.code in codes for diagnostic in self._found)

    def diagnostics(self) -> tuple[Diagnostic, ...]:
        return tuple(self._finish(diagnostic, variants) for diagnostic, variants in self._found.items())

    def _finish(self, diagnostic: Diagnostic, variants: set[int]) -> Diagnostic:
        message = diagnostic.message
        if variants and len(self.variants) > 1 and diagnostic.code != "opengl-glsl":
            chosen = [self.variants[index] for index in sorted(variants)]
            first, newline, rest = message.partition("\n")
            message = f"{first} ({describe(self._program.axes, chosen, self.variants)}){newline}{rest}"
        source = diagnostic.source or self._text(diagnostic.file, diagnostic.line)
        return diagnostic._replace(
            message=message,
            source=source,
            hint=(diagnostic.code == "compile-error" and _unseen_character(source or "")) or diagnostic.hint,
            related=tuple(
                place._replace(source=place.source or self._text(place.file, place.line))
                for place in diagnostic.related
            ),
            program=self._program.name,
        )

    def _text(self, file: str | None, line: int | None) -> str | None:
        return next((sources.line(file, line) for sources in self.sources if file in sources.files), None)


def _unseen_character(line: str) -> str | None:
    """Code pasted from a web page has characters that look like spaces, or like nothing."""
    found = re.search("[\x00\x1b\xa0\u2000-\u200f\u2013\u2212\u3000\ufeff]", re.split("//|/[*]", line)[0])
    return found and f"column {found.start() + 1} has the character U+{ord(found[0]):04X}; type that part again"
