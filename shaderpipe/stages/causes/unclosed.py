"""A brace, a comment or an `#if` that is left open makes errors far from itself: for a header, in each includer."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from shaderpipe.compilers.job import Outcome
from shaderpipe.diagnostics import Diagnostic
from shaderpipe.source import outline
from shaderpipe.source.sources import Sources
from shaderpipe.source.tokens import blank_comments, directives, open_comment
from shaderpipe.stages.causes.trial import Failure
from shaderpipe.stages.compile import StageInput, Steps
from shaderpipe.stages.probes import ask

_MOST_GUESSES = 6
_REACHED = "shaderpipe_reached"


class _Guess(NamedTuple):
    file: str
    offset: int
    message: str
    mended: bytes | None
    """The file's text without the mistake. None for what is surely one, if only the compiler reads the file."""


def explain(stages: Sequence[StageInput], failures: Sequence[Failure]) -> Steps[dict[str, Outcome]]:
    """By their keys, the failures that this accounts for."""
    explained: dict[str, Outcome] = {}
    for number, stage in enumerate(stages):
        failed = [each for each in failures if each.stage == number]
        for file, offset, message, mended in list(_guesses(stage.sources))[:_MOST_GUESSES] if failed else ():
            tried = [each for each in failed if each.key not in explained]
            jobs = [each.trial({file: mended or f"#error {_REACHED}\n".encode()}) for each in tried]
            outcomes = (yield from ask(jobs, stage.identity)) if jobs else []
            line = stage.sources.files[file].count(b"\n", 0, offset) + 1
            for failure, (output, said) in zip(tried, outcomes, strict=True):
                if output if mended else any(_REACHED in each.message for each in said):
                    explained[failure.key] = Outcome(None, (Diagnostic("error", "compile-error", message, file, line),))
    return explained


def _guesses(sources: Sources) -> Iterator[_Guess]:
    conditions = {file: directives(blank_comments(text)) for file, text in sources.files.items()}
    # Under glslang, an includer may close a header's condition.
    is_open = sum(each.nesting for found in conditions.values() for each in found) > 0
    for file, text in sources.files.items():
        opened: list[int] = []
        for each in conditions[file] if is_open and file != sources.root else ():
            opened = [*opened, each.start] if each.nesting > 0 else opened[: len(opened) + each.nesting]
        if file != sources.root and (start := open_comment(text)) is not None:
            yield _Guess(file, start, "this file ends inside a comment, which starts here", None)
        elif opened:
            yield _Guess(file, opened[-1], "this condition has no #endif", None)
        else:
            yield from _closings(file, text, file == sources.root)


def _closings(file: str, text: bytes, is_root: bool) -> Iterator[_Guess]:
    code = outline.code_of(text)
    end, lacks_brace = len(code.rstrip()), code.count("{") > code.count("}")
    if not lacks_brace and (is_root or code[end - 1 : end] in ("", ";")):
        return
    last = next(reversed(outline.statements(file, code)), None)
    if last and lacks_brace:
        # The next declaration is most likely the next thing that is not indented.
        following = re.compile(r"[\r\n](?=[\w\[])").search(code, last.head_end)
        for at in dict.fromkeys((len(code[: following.start()].rstrip()) if following else end, end)):
            for closing in (b"}", b"};"):
                yield _Guess(file, last.head_end, "this `{` is never closed", text[:at] + closing + text[at:])
    elif not (last and last.end == end and any(each.kind == "function" for each in outline.declarations(last))):
        yield _Guess(file, end - 1, "a `;` is missing at the end of this line", text[:end] + b";" + text[end:])
