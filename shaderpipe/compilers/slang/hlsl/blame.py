"""Finds a line for a failure that has none: a crash, an internal error of Slang's, or an invalid module."""

import re

from shaderpipe.compilers.job import USE_DXC, CompileJob, Job
from shaderpipe.compilers.slang.hlsl.differences import DIFFERENCES, suspects
from shaderpipe.diagnostics import Diagnostic
from shaderpipe.source.tokens import blank_comments

PERHAPS = f"if DXC accepts this, {USE_DXC}"


def blame(job: Job, failure: Diagnostic) -> Diagnostic:
    """At a construct that is known to cause one, or else at the entry point. Other compilers' are left as they are."""
    if not isinstance(job, CompileJob) or (job.language, job.compiler.kind) != ("hlsl", "bundled"):
        return failure
    texts = {name: blank_comments(text).decode("latin-1") for name, text in job.sources.files.items()}
    for name, code in texts.items():
        for key, offset, _ in suspects(code):
            hint = f"the likely cause is {DIFFERENCES[key].subject}: {DIFFERENCES[key].hint}"
            return failure._replace(file=name, line=_line(code, offset), hint=hint)
    for name, code in texts.items():
        if entry := re.search(rf"\b{re.escape(job.entry.rpartition(':')[2])}\s*\(", code):
            return failure._replace(file=name, line=_line(code, entry.start()), hint=PERHAPS)
    return failure._replace(hint=PERHAPS)


def _line(code: str, offset: int) -> int:
    return 1 + code.count("\n", 0, offset) + code.count("\r", 0, offset)
