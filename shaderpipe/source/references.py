"""The files that a shader may ask for, whichever way each `#if` goes, and where its compiler looks for them.

A reference is `"name"` or `<name>` for a header, and `import folder/name` for a Slang module or a part of one.
"""

import os
import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from shaderpipe.source import macros
from shaderpipe.source.tokens import HEADER_NAME, STRING, WORD, blank_comments, directives, without_comments

MODULE = "import "

_DOTTED = WORD + rb"(?:\s*+\.\s*+" + WORD + rb")*+"
_IMPORT = rb'\b(?:import|__import|__include|implementing)\b\s*+(?P<module>"[^"\n]+"|' + _DOTTED + rb"(?=\s*;))"
_PATH = rb"(?<![\w./\\-])[\w./\\-]*\.[A-Za-z]\w*+"


class References(NamedTuple):
    named: list[str]
    computed: list[bytes]
    """The argument of each `#include` that leaves its name to a macro."""


def references(text: bytes, glsl: bool) -> References:
    if glsl and b"include" not in text:
        return References([], [])
    code = blank_comments(text) if glsl else without_comments(text)
    includes = [each for each in directives(code) if each.name == b"include"]
    named = [name for each in includes if (name := each.header_name)]
    if glsl:  # Its `#include` takes a name and nothing else.
        return References(named, [])
    computed = [each.argument for each in includes if not each.header_name]
    return References(list(dict.fromkeys([*named, *imports(code)])), computed)


def imports(code: bytes) -> Iterator[str]:
    """The references to modules in text that has no comments."""
    if b"imp" in code or b"__include" in code:
        yield from (_module(match["module"]) for match in re.finditer(_IMPORT + b"|" + STRING, code) if match["module"])


def written_references(text: bytes) -> Iterator[tuple[str, int, int]]:
    """Each that is spelled out, with the offsets at which its directive or its import starts and ends."""
    code = blank_comments(text)
    for each in directives(code):
        if each.name == b"include" and each.header_name:
            yield each.header_name, code.index(b"#", each.start), each.end
    for match in re.finditer(_IMPORT + b"|" + STRING, code):
        if match["module"]:
            yield _module(match["module"]), *match.span()


def through_macros(found: References, known: Mapping[bytes, bytes]) -> list[str]:
    """What else a file's references may come to once macros are expanded, short of pasting a name with `##`."""
    more: list[str] = []
    for argument in found.computed:
        text = b"\n".join([argument, *macros.reachable(argument, known).values()])
        # A bare path is one that `#` may turn into a string.
        names = [*re.findall(HEADER_NAME, text), *(b'"%s"' % path for path in re.findall(_PATH, text))]
        more += map(os.fsdecode, names)
    for name in (each.removeprefix(MODULE).encode(errors="replace") for each in found.named if each[0] not in '"<'):
        for body in macros.reachable(name, known).values():
            more += map(_module, re.findall(rb'"[^"\n]+"|' + _DOTTED, body))
    return list(dict.fromkeys(more))


def candidates(reference: str, includer: str, include_dirs: Sequence[str], glsl: bool) -> list[str]:
    """The paths that are tried for a reference, in order: beside the file that asks, unless it has brackets, and then
    in each include folder."""
    folders = list(include_dirs) if reference[0] == "<" else [posixpath.dirname(includer), *include_dirs]
    names = _module_files(reference.removeprefix(MODULE)) if reference.startswith(MODULE) else [reference[1:-1]]
    names = [name.replace("\\", "/") for name in names]
    if glsl:
        return names if os.path.isabs(names[0]) else [posixpath.join(folder, names[0]) for folder in folders]
    return list(dict.fromkeys(posixpath.normpath(posixpath.join(folder, name)) for name in names for folder in folders))


def _module(spelling: bytes) -> str:
    name = spelling[1:-1] if spelling.startswith(b'"') else b"".join(spelling.split()).replace(b".", b"/")
    return MODULE + os.fsdecode(name)


def _module_files(name: str) -> list[str]:
    if name.lower().endswith((".slang", ".md")):
        return [name]
    sources = [f"{name}.slang", f"{name.replace('_', '-')}.slang"]
    return [*sources, *(f"{source}.md" for source in sources)]
