"""The one tokenizer of GLSL, HLSL and Slang: comments, strings, words and directives. It evaluates nothing.

All text here is as `gather` gives it: no byte-order mark, and lines that end with a line feed.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

STRING = rb"""R"(?<!\wR")(?P<fence>\w{0,16})\((?s:.*?)(?:\)(?P=fence)"|\Z)|"(?:[^"\\\n]|\\.)*+"?|'\\?[^\n]'"""
HEADER_NAME = rb'"[^"\n]+"|<[^>\n]{1,1024}+>'
WORD = rb"[\w\x80-\xff]++"

# Comments and continued lines, and the kinds of text in which `//` starts no comment.
_SKIPPED = re.compile(
    rb"/\*(?s:.*?)(?:\*/|\Z)|//(?:\\\n|[^\n])*+|\\\n|include[ \t]*+(?:" + HEADER_NAME + b")|" + STRING
)
_DIRECTIVE = re.compile(rb"^[ \t\r\f\v]*+#[ \t\r]*+(\w+)(.*)", re.MULTILINE)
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

    @property
    def header_name(self) -> str | None:
        """What an `#include` names, with its quotes or brackets. None if that is left to a macro."""
        return self.argument.decode(errors="surrogateescape") if re.fullmatch(HEADER_NAME, self.argument) else None


def blank_comments(text: bytes) -> bytes:
    """The text at the same offsets, without comments. A line feed that ends no directive becomes a carriage return."""
    return _SKIPPED.sub(lambda match: match[0].translate(_BLANK) if match[0][0] in b"/\\" else match[0], text)


def without_comments(text: bytes) -> bytes:
    """Continued lines are joined too, so a word that was split is whole, and offsets are not kept."""
    return blank_comments(text.replace(b"\\\n", b""))


def open_comment(text: bytes) -> int | None:
    """The offset of a comment that runs to the end of the text without being closed."""
    if b"/*" not in text:
        return None
    found = (each for each in _SKIPPED.finditer(text) if each[0][:2] == b"/*" and not each[0][2:].endswith(b"*/"))
    return next((each.start() for each in found), None)


def directives(code: bytes) -> list[Directive]:
    """Those of text that has no comments."""
    found = []
    line, counted = 1, 0
    for match in _DIRECTIVE.finditer(code):
        word = match.start(1)
        line += code.count(b"\n", counted, word) + code.count(b"\r", counted, word)
        counted = word
        found.append(Directive(match[1], match[2].strip(), *match.span(), line, line + match[2].count(b"\r") + 1))
    return found


def words(code: bytes) -> set[bytes]:
    return set(re.findall(WORD, code))


def replace_spans(text: bytes, edits: Iterable[tuple[int, int, bytes]]) -> bytes:
    """Each edit is a start, an end and what takes their place. They are in order, and do not overlap."""
    parts: list[bytes] = []
    done = 0
    for start, end, new in edits:
        parts += text[done:start], new
        done = end
    return b"".join(parts) + text[done:]


def blank_spans(text: bytes, spans: Iterable[tuple[int, int]]) -> bytes:
    return replace_spans(text, ((start, end, b" " * (end - start)) for start, end in spans))
