"""Finds the entry points of a file whose macros or `#if` branches may have a say in them."""

import contextlib
import json
import re

from shaderpipe.compilers.job import CompileJob, Outcome, ScanJob, failure
from shaderpipe.compilers.slang import source
from shaderpipe.compilers.slang.log import errors_in, parse_log
from shaderpipe.compilers.slang.run import Preprocessed, guarded, input_arguments, preprocess, run
from shaderpipe.diagnostics import Diagnostic
from shaderpipe.source.functions import functions, stage_attributes
from shaderpipe.source.tokens import blank_comments, directives, replace_spans
from shaderpipe.spirv.stage import STAGE_BY_NAME

_OPEN, _CLOSE = b"shaderpipe_include_begins", b"shaderpipe_include_ends"


def scan(job: ScanJob) -> Outcome:
    return guarded(job.as_compile(), _scan)


def _scan(job: CompileJob) -> Outcome:
    text = _own_text(job)
    entries = [(STAGE_BY_NAME[stage], name) for name, stage in functions(text or b"") if stage in STAGE_BY_NAME]
    found = json.dumps(entries).encode()
    attributes = stage_attributes(text or b"")
    if text is not None and len(attributes) <= len(entries):
        return Outcome(found)
    # An entry point may be hidden by a fault, such as a missing brace, which only the parser can name.
    if errors := _errors(job):
        return Outcome(None, errors)
    if text is None:
        return failure("compile-error", "Slang's preprocessor rejects the file, and gave no reason")
    unknown = [word for word in attributes if word not in STAGE_BY_NAME]
    if not unknown and len(set(attributes)) <= len(dict(entries)):  # A prototype has the attribute too.
        return Outcome(found)
    what = (
        f'`[shader("{unknown[0]}")]` is no stage of Vulkan'
        if unknown
        else "a `[shader]` attribute is not on a function at the top of the file"
    )
    warning = Diagnostic("warning", "skipped-entry-point", f"{what}, so that entry point is not built")
    return Outcome(found, (warning,))


def _own_text(job: CompileJob) -> bytes | None:
    """The file after the preprocessor, less what it includes: another file's entry points are that file's."""
    files, root = source.decoded(job.sources), job.sources.root
    includes = [each for each in directives(blank_comments(files[root])) if each.name == b"include"]
    marked = (
        (
            each.start,
            each.end,
            b"%s\n%s\n%s\n#line %d" % (_OPEN, files[root][each.start : each.end], _CLOSE, each.next_line),
        )
        for each in includes
    )
    files[root] = replace_spans(files[root], marked)
    text = preprocess(job, root, files).output
    return text and re.sub(rb"(?s)%s.*?%s" % (_OPEN, _CLOSE), b" ", text)


def _errors(job: CompileJob) -> tuple[Diagnostic, ...]:
    arguments = ["-skip-codegen", *input_arguments(job.sources.root, job.language)]
    done = run(job, arguments, source.prepare(job), Preprocessed(job).needs_glsl)
    with contextlib.closing(done.request):
        said = parse_log(done.log.decode(errors="replace"), job.sources.files, columns=True)
    return errors_in(said)
