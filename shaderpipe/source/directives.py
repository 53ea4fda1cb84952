"""Finds the preprocessor directives of a GLSL file, without evaluating them."""

import re
from typing import NamedTuple

# Comments, and the two kinds of text in which `//` starts none.
_TOKEN = re.compile(rb'/\*.*?(?:\*/|\Z)|//(?:\\\n|[^\n])*+|\\\n|"[^"\n]*+"|include[ \t]*+<[^>\n]{1,1024}+>', re.DOTALL)
_DIRECTIVE = re.compile(rb"^[ \t\r\f\v]*+#[ \t\r]*+(\w+)(.*)", re.MULTILINE)
_HEADER_NAME = re.compile(rb'"[^"]+"|<[^>]+>')
_BLANK = bytes(ord("\r") if byte == ord("\n") else ord(" ") for byte in range(256))


class Directive(NamedTuple):
    name: bytes
    argument: bytes
    start: int
    end: int
    """The offset of the line feed that ends it."""
    line: int
    next_line: int

    @property
    def nesting(self) -> int:
        """1 if it opens a condition, -1 if it closes one."""
        return self.name.startswith(b"if") - (self.name == b"endif")


def blank_comments(text: bytes) -> bytes:
    """The text at the same offsets, without comments. A line feed that ends no directive becomes a carriage return."""
    return _TOKEN.sub(lambda match: match[0].translate(_BLANK) if match[0][0] in b"/\\" else match[0], text)


def directives(code: bytes) -> list[Directive]:
    """Those of text that has been through `blank_comments`."""
    found = []
    line, counted = 1, 0
    for match in _DIRECTIVE.finditer(code):
        word = match.start(1)
        line += code.count(b"\n", counted, word) + code.count(b"\r", counted, word)
        counted = word
        found.append(Directive(match[1], match[2].strip(), *match.span(), line, line + match[2].count(b"\r") + 1))
    return found


def header_name(directive: Directive) -> str | None:
    """What an `#include` names, with its quotes or brackets."""
    return directive.argument.decode(errors="surrogateescape") if _HEADER_NAME.fullmatch(directive.argument) else None


def included_names(text: bytes) -> list[str]:
    if b"include" not in text:
        return []
    names = (header_name(found) for found in directives(blank_comments(text)) if found.name == b"include")
    return [name for name in names if name]
