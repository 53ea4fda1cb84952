"""Asks each module of this package in turn, and leaves one error for each mistake."""

import re
from collections.abc import Sequence

from shaderpipe.compilers.job import Outcome
from shaderpipe.config.settings import BINARY_LANGUAGES, Program
from shaderpipe.stages.causes import opengl, unclosed
from shaderpipe.stages.causes.trial import Failure, errors_of
from shaderpipe.stages.compile import StageInput, StageJobs, Steps

# A mistake of its own, even if it follows another on its line.
_UNKNOWN_NAME = "unde(?:clared|fined) identifier"


def explain(
    program: Program, stages: Sequence[StageInput], plans: Sequence[StageJobs], outcomes: dict[str, Outcome]
) -> Steps[dict[str, Outcome]]:
    """The outcomes, with the cause in place of the compiler's errors wherever one is found."""
    failures = [
        Failure(number, key, job, errors)
        for number, plan in enumerate(plans)
        for key, job in plan.jobs.items()
        if outcomes[key].output is None and job.language not in BINARY_LANGUAGES
        if (errors := errors_of(outcomes[key])) and errors[0].code == "compile-error"
    ]
    found = yield from unclosed.explain(stages, failures)
    found |= yield from opengl.explain(program, stages, [each for each in failures if each.key not in found])
    return outcomes | {each.key: _finish(found.get(each.key) or outcomes[each.key], each) for each in failures}


def _finish(outcome: Outcome, failure: Failure) -> Outcome:
    """A compiler goes on after an error with a stand-in, and the rest of the line then seems wrong too."""
    kept, lines = [], set()
    for each in outcome.diagnostics:
        if each.code != "compile-error":
            kept.append(each)
        elif not each.line or (each.file, each.line) not in lines or re.search(_UNKNOWN_NAME, each.message):
            kept.append(opengl.with_hint(each, failure.job))
            lines.add((each.file, each.line))
    return outcome._replace(diagnostics=tuple(kept))
