"""A failed compile, and the same compile with some files changed."""

from collections.abc import Mapping
from typing import NamedTuple

from shaderpipe.compilers.job import CompileJob, Outcome
from shaderpipe.diagnostics import Diagnostic
from shaderpipe.source.meaning import sealed


class Failure(NamedTuple):
    stage: int
    """Its place in the program."""
    key: str
    job: CompileJob
    errors: tuple[Diagnostic, ...]

    def trial(self, texts: Mapping[str, bytes]) -> CompileJob:
        sources = self.job.sources
        files = {name: texts.get(name, text) for name, text in sources.files.items()}
        return self.job._replace(sources=sealed(sources._replace(files=files)), probe="trial", debug=False)


def errors_of(outcome: Outcome) -> tuple[Diagnostic, ...]:
    return tuple(each for each in outcome.diagnostics if each.severity == "error")
