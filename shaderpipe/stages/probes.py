"""Asks a compiler about a shader, by compiling the shader's text with a few lines of ours added."""

from shaderpipe.cache.keys import key_of
from shaderpipe.compilers.job import CompileJob, Job, Outcome
from shaderpipe.source.meaning import sealed
from shaderpipe.stages.compile import Steps

ENTRY = "shaderpipeProbe"
"""The entry point that a probe adds to HLSL or Slang."""


def around(job: CompileJob, before: str, after: str) -> CompileJob:
    """The job with text at each end of its root file. Warnings are not heard, so they must not fail it."""
    sources, root = job.sources, job.sources.root
    files = sources.files | {root: b"%s%s\n\n%s" % (before.encode(), sources.files[root], after.encode())}
    flags = tuple(flag for flag in job.compiler.flags if flag not in ("-Werror", "-WX"))
    return job._replace(
        sources=sealed(sources._replace(files=files)), compiler=job.compiler._replace(flags=flags), debug=False
    )


def ask(jobs: list[CompileJob], identity: str) -> Steps[list[Outcome]]:
    keys = [key_of(job, identity) for job in jobs]
    outcomes = yield dict[str, Job](zip(keys, jobs, strict=True))
    return [outcomes[key] for key in keys]
