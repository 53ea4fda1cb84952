"""Checks the config against the macros of which a shader asks only whether they are defined."""

import re
from collections.abc import Iterator, Sequence

from shaderpipe.config.settings import Program
from shaderpipe.diagnostics import Diagnostic
from shaderpipe.source.sources import Sources
from shaderpipe.source.tokens import Directive, blank_comments, directives


def check(program: Program, stages: Sequence[Sources]) -> Iterator[tuple[str, Diagnostic]]:
    """Finds each macro that the config switches off with 0."""
    files = {name: text for sources in stages for name, text in sources.files.items()}
    for macro in program.falses:
        if found := _only_tested(macro, files):
            file, directive = found
            axis = any(each.name == macro for each in program.axes)
            fix = f'make the axis {macro} = "ifdef"' if axis else "leave it out of the config"
            message = f"{macro} is defined as 0 when it is off, so this test takes it to be on"
            hint = f"write `#if {'!' * directive.name.endswith(b'ndef')}{macro}`, or {fix}"
            yield macro, Diagnostic("warning", "ifdef-of-false", message, file, directive.line, hint=hint)


def hidden_defaults(program: Program, stages: Sequence[Sources]) -> Iterator[Diagnostic]:
    """Declaring a file with a switch on takes away the program that its name would make, with the switch off."""
    for file, macros in program.hides:
        files = next(sources.files for sources in stages if sources.root == file)
        if all(_only_tested(macro, files) for macro in macros):
            message = "every program that names this file defines a switch, so the file is no longer built without one"
            hint = 'to have both, make the macro an "ifdef" axis or declare a second program; else `exclude` the file'
            yield Diagnostic("warning", "hidden-default", message, file, hint=hint)


def _only_tested(macro: str, files: dict[str, bytes]) -> tuple[str, Directive] | None:
    """The first test of whether it is defined. Any other mention, even in a dead branch, may be of its value."""
    name = macro.encode()
    test = re.compile(rb"(?:ifn?def\s+|defined\s*\(?\s*)%s\b" % name)
    codes = {file: blank_comments(text) for file, text in files.items() if name in text}
    if any(re.search(rb"\b%s\b" % name, test.sub(b"", code)) for code in codes.values()):
        return None
    tests = ((file, each) for file, code in codes.items() for each in directives(code))
    return next((pair for pair in tests if test.search(pair[1].name + b" " + pair[1].argument)), None)
