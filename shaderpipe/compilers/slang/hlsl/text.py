"""An HLSL shader after the preprocessor, which still knows the file and the line that each part came from.

Slang compiles this text, so that what is rewritten in it is what macros and `#if` have left.
"""

from __future__ import annotations

import functools
import re
from bisect import bisect_right
from collections.abc import Iterable, Mapping
from itertools import accumulate
from typing import NamedTuple

from shaderpipe.source.outline import code_of
from shaderpipe.source.tokens import blank_comments, directives, replace_spans

_MARK = re.compile(r" ?shaderpipeMark(\d+)_(\d+) ?")
_STRING = re.compile(r'"(?:[^"\\\n]|\\.)*+"')
_FIRST_TOKEN = re.compile(rb"(?:^|[\n\r])[ \t\f\v]*+(?=\S)")
# The directives that say something to the compiler. Slang's preprocessor does not print them.
_CARRIED = (b"pragma", b"version", b"extension", b"language", b"lang")
_PACK_MATRIX = re.compile(rb"pack_matrix\s*\(\s*(row|column)_major\s*\)")


class Place(NamedTuple):
    file: str
    line: int


class Edit(NamedTuple):
    start: int
    end: int
    new: str


class Text:
    """Offsets count the characters of `code`, of which there is one for each byte."""

    def __init__(self, text: str, places: list[Place], directives: Mapping[int, bytes], appendix: str = "") -> None:
        self._text = text
        self._places = places
        self._directives = directives
        """By their rows, which are empty in the text."""
        self._appendix = appendix
        self._starts = [0, *accumulate(len(row) + 1 for row in text.split("\n"))]
        self.code = code_of(text.encode("latin-1")).replace("\r", " ").replace("\n", " ")
        """Without the punctuation in its strings, and on one line, so that no rewrite can depend on the author's."""

    def place(self, offset: int) -> Place:
        return self._places[bisect_right(self._starts, offset) - 1]

    def offset(self, row: int, column: int) -> int | None:
        """Of a position that Slang gives in `numbered(False)`. None in the appendix."""
        return self._starts[row - 1] + column - 1 if 0 < row <= len(self._places) else None

    def matrix_orders(self) -> list[tuple[int, str]]:
        """Where each `#pragma pack_matrix` stands, and the qualifier that it implies."""
        found = ((row, _PACK_MATRIX.search(directive)) for row, directive in self._directives.items())
        return [(self._starts[row], f"{match[1].decode()}_major") for row, match in found if match]

    def edited(self, edits: Iterable[Edit], appendix: str = "") -> Text:
        """An edit inside a string, or inside what another replaces, is left out. None adds a line.

        Slang lets a global be used before the `appendix` declares it.
        """
        parts: list[str] = []
        done = 0
        edges = [at for string in _STRING.finditer(self._text) for at in (string.start() + 1, string.end())]
        for start, end, new in sorted(edits, key=lambda edit: edit[:2]):
            if start < done or bisect_right(edges, start) % 2:
                continue
            parts += self._text[done:start], new.replace("\n", " "), "\n" * self._text.count("\n", start, end)
            done = end
        if not parts and not appendix:
            return self
        return Text("".join(parts) + self._text[done:], self._places, self._directives, self._appendix + appendix)

    def numbered(self, as_written: bool = True) -> bytes:
        """For Slang, with the `#line` directives that make it speak of the author's files unless not `as_written`."""
        rows, expected = [], None
        for at, (row, place) in enumerate(zip(self._text.encode("latin-1").split(b"\n"), self._places, strict=True)):
            if as_written and place != expected:
                name = place.file.replace("\\", "\\\\").replace('"', '\\"').encode(errors="surrogateescape")
                rows.append(b'#line %d "%s"' % (place.line, name))
            expected = Place(place.file, place.line + 1)
            directive = self._directives.get(at, b"")
            rows.append(row if _PACK_MATRIX.search(directive) else directive + row)
        return b"\n".join([*rows, b'#line 1 "shaderpipe"' * as_written, self._appendix.encode("latin-1")])


def marked(files: Mapping[str, bytes]) -> dict[str, bytes]:
    """The files with a word before each line, which comes through the preprocessor and says where it was."""
    pastes = any(b"##" in text for text in files.values())
    return {name: _marked(text, number, pastes) for number, (name, text) in enumerate(files.items())}


def from_marked(printed: bytes, files: Mapping[str, bytes], root: str) -> Text:
    """`printed` is what the preprocessor made of `marked(files)`."""
    names = list(files)
    # A macro may have put a mark into a string.
    text = _STRING.sub(lambda string: _MARK.sub(" ", string[0]), printed.decode("latin-1"))
    first, *rest = _MARK.split(text.replace("\n", " "))
    rows, places, carried = [first], [Place(root, 1)], {}
    for number, line, row in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        places.append(Place(names[int(number)], int(line)))
        if directive := _carried(files[places[-1].file]).get(int(line)):
            carried[len(rows)] = directive
            rows.append("")
            places.append(places[-1])
        rows.append(row)
    return Text("\n".join(rows), places, carried)


@functools.lru_cache(maxsize=256)
def _carried(text: bytes) -> dict[int, bytes]:
    found = (each for each in directives(blank_comments(text)) if each.name in _CARRIED and each.argument != b"once")
    return {each.line: b"#%s %s" % (each.name, each.argument.replace(b"\r", b" ")) for each in found}


@functools.lru_cache(maxsize=256)
def _marked(text: bytes, number: int, pastes: bool) -> bytes:
    code, edits, carried = blank_comments(text), [], _carried(text)
    rows = [0, *accumulate(len(row) + 1 for row in text.split(b"\n"))]
    found = directives(code)
    for each in found:
        if each.line in carried:
            written = b"" if _PACK_MATRIX.match(each.argument) else text[each.start : each.end]
            edits.append((each.start, each.end, b"%s\nshaderpipeMark%d_%d\n#line %d" % (written, number, *each[-2:])))
    code = replace_spans(code, ((each.start, each.end, b" " * (each.end - each.start)) for each in found))
    before, done = b"", 0
    for at in (match.end() for match in _FIRST_TOKEN.finditer(code)):
        before, done = code[done:at].rstrip()[-1:] or before, at
        # A mark must not part a macro from its arguments, split a word, or be pasted as an argument's first or last.
        parts = code[at] in b"(,)"
        if not parts and text[at - 2 : at] != b"\\\n" and not (pastes and before in (b"(", b",")):
            edits.append((at, at, b"shaderpipeMark%d_%d " % (number, bisect_right(rows, at))))
    return replace_spans(text, sorted(edits))
