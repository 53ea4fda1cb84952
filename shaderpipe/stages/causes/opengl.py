"""GLSL that was written for OpenGL gets one error for each file, which lists every change."""

import re
from collections.abc import Collection, Iterable, Sequence
from itertools import count

from shaderpipe.compilers.job import CompileJob, Outcome
from shaderpipe.config.settings import Program
from shaderpipe.diagnostics import Diagnostic
from shaderpipe.source.legacy.draft import Unit
from shaderpipe.source.legacy.proposal import Proposal, propose
from shaderpipe.source.legacy.words import VERSION
from shaderpipe.source.sources import Sources
from shaderpipe.source.tokens import without_comments
from shaderpipe.stages.causes.trial import Failure, errors_of
from shaderpipe.stages.compile import StageInput, Steps
from shaderpipe.stages.probes import ask
from shaderpipe.stages.variants import combinations, covering, defines_of

# Looks for any reason to go on, so that a plain mistake in a shader for Vulkan costs no time. It errs towards yes.
_OLD_TEXT = re.compile(
    rb"""(?mx) \#\s*version\s+(?:[1-3]|4[01]|\d+\s+compat) | \b(?:attribute|varying|ftransform|packed)\b
    | (?:^|;)[ \t]*+(?:(?!layout)\w++[ \t]++)*?(?:in|out|uniform|buffer)\s | \b(?:texture|shadow)(?:\dD|Cube)\w*\s*\(
    | \bgl_(?:VertexID|InstanceID|Frag(?:Color|Data))"""
)
_OLD_ERROR = re.compile(r"version|'location'|'binding'|Vulkan|SPIR-V|'gl_|extension|SAMPLE|BUFFER|function syntax")
# What has no one counterpart, by the compiler's words.
_BY_HAND = {
    "'subroutine'": "Vulkan has no subroutines: make each a plain function, and choose with `if` or with a variant",
    "'atomic counter": "Vulkan has no `atomic_uint`: use a `uint` in a `buffer` block, with `atomicAdd`",
    "'gl_(?:Light|Fog|Front|Back|DepthRange|ClipVertex|ClipPlane|Secondary|Point')": (
        "Vulkan has none of OpenGL's fixed state: declare a variable of your own, and have the game set it"
    ),
    "'non-opaque uniforms": "move it into a block: `layout(binding = 0) uniform Name { ... };`",
}
_LARGEST = 1 << 20
_MOST_VARIANTS = 64


def explain(program: Program, stages: Sequence[StageInput], failures: Sequence[Failure]) -> Steps[dict[str, Outcome]]:
    """By their keys, the failures that this accounts for."""
    failures = [each for each in failures if each.job.language == "glsl"]
    if not any(map(_is_suspect, failures)):
        return {}
    proposals = proposals_for([(program, [each.sources for each in stages], {each.stage for each in failures})])
    texts = {file: each.text for file, each in proposals.items()}
    explained = {}
    # A stage that compiles can need a new version, to match the others.
    failing = {file for each in failures for file in each.job.sources.files}
    others = [each.diagnostic() for file, each in proposals.items() if file not in failing]
    for number, stage in enumerate(stages):
        own = [proposals[file] for file in stage.sources.files if file in proposals]
        failed = [each for each in failures if each.stage == number and own]
        trials = (yield from ask([each.trial(texts) for each in failed], stage.identity)) if failed else []
        for failure, trial in zip(failed, trials, strict=True):
            left = [_in_old_text(each, proposals) for each in errors_of(trial)]
            if _has_helped(failure, left, own):
                explained[failure.key] = Outcome(None, (*(each.diagnostic() for each in own), *others, *left))
    return explained


def with_hint(error: Diagnostic, job: CompileJob) -> Diagnostic:
    """For the errors that no list of changes cures."""
    if error.hint or job.language != "glsl":
        return error
    if "Missing entry point" in error.message:
        hint = "write a `void main()`; if the file is a header, name it .glsl"
        if b"mainImage" in job.sources.files[job.sources.root]:
            hint = "Shadertoy's `mainImage` needs a `void main()` that calls it with an `out vec4` and gl_FragCoord.xy"
        return error._replace(hint=hint)
    return error._replace(hint=next((hint for sign, hint in _BY_HAND.items() if re.match(sign, error.message)), None))


def proposals_for(programs: Iterable[tuple[Program, Sequence[Sources], Collection[int]]]) -> dict[str, Proposal]:
    """Each program comes with the sources of its shaders, and with the places of those that have failed."""
    pipelines, owned = [], set[int]()
    for program, sources, failed in programs:
        owned.update(each.set for each in program.sets)
        owned.update(each.set for each in program.set_headers)
        variants, units = combinations(program) or [], []
        for number, (shader, files) in enumerate(zip(program.shaders, sources, strict=True)):
            if shader.language == "glsl":
                own = program.for_stage(shader.defines)
                macros = [defines_of(own, values) for values in covering(variants, _MOST_VARIANTS)]
                units.append(Unit(shader.stage.extension, files, macros, number in failed))
        pipelines.append(units)
    return propose(pipelines, next(number for number in count() if number not in owned))


def _is_suspect(failure: Failure) -> bool:
    texts = failure.job.sources.files.values()
    if sum(map(len, texts)) > _LARGEST:
        return False
    return bool(_OLD_ERROR.search(failure.errors[0].message)) or any(
        _OLD_TEXT.search(without_comments(text)) for text in texts
    )


def _in_old_text(error: Diagnostic, proposals: dict[str, Proposal]) -> Diagnostic:
    if error.file not in proposals or not error.line:
        return error
    return error._replace(line=proposals[error.file].old_line(error.line), column=None, source=None)


def _has_helped(failure: Failure, left: list[Diagnostic], proposals: list[Proposal]) -> bool:
    """The changes must cure the compiler's first error, or else that error is the news."""
    if not left:
        return True
    text = failure.job.sources.files[failure.job.sources.root]
    if b"#version" not in text and (list(proposals[0].needs) == [VERSION] or re.search(rb"\bfloat[234]\b", text)):
        return False  # It may be no GLSL at all, which the compiler's own hint allows for.
    first = failure.errors[0]
    return not any((each.file, each.line, each.message) == (first.file, first.line, first.message) for each in left)
