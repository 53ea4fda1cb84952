"""Finds a macro that the config switches off with 0, while the shader asks only whether it is defined."""

import re
from collections.abc import Iterator, Sequence

from shaderpipe.config.settings import Program
from shaderpipe.diagnostics import Diagnostic
from shaderpipe.source.sources import Sources
from shaderpipe.source.tokens import blank_comments, directives


def check(program: Program, stages: Sequence[Sources]) -> Iterator[tuple[str, Diagnostic]]:
    """Any other mention of the name, even in a dead branch, may be of its value, and then nothing is said."""
    files = {name: text for sources in stages for name, text in sources.files.items()}
    for macro in program.falses:
        name = macro.encode()
        test = re.compile(rb"(?:ifn?def\s+|defined\s*\(?\s*)%s\b" % name)
        codes = {file: blank_comments(text) for file, text in files.items() if name in text}
        if any(re.search(rb"\b%s\b" % name, test.sub(b"", code)) for code in codes.values()):
            continue
        tests = ((file, each) for file, code in codes.items() for each in directives(code))
        for file, directive in tests:
            if test.search(directive.name + b" " + directive.argument):
                axis = any(each.name == macro for each in program.axes)
                fix = f'make the axis {macro} = "ifdef"' if axis else "leave it out of the config"
                message = f"{macro} is defined as 0 when it is off, so this test takes it to be on"
                hint = f"write `#if {'!' * directive.name.endswith(b'ndef')}{macro}`, or {fix}"
                yield macro, Diagnostic("warning", "ifdef-of-false", message, file, directive.line, hint=hint)
                break
