"""Splits GLSL, HLSL or Slang into its declarations, without parsing more than their names."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from shaderpipe.source.tokens import STRING, blank_comments, blank_spans, directives

_BOUNDARY = re.compile(r"[{;]")
_PARAMETER_BOUNDARY = re.compile(r"[(\[<)\]>,]")
_BRACE = re.compile(r"[{}]")
_INSTANCES = re.compile(r"\s*+(?:\w++(?:\s*+\[[^\];{]*+\])*+(?:\s*+,\s*+\w++(?:\s*+\[[^\];{]*+\])*+)*+)?\s*+;")
_GROUP = re.compile(r"\([^()]*+\)|\[[^\[\]]*+\]")
_ANGLES = re.compile(r"<[^<>]*+>")
_WORD = re.compile(r"[A-Za-z_\x80-\xff][\w\x80-\xff]*+")
_DECLARATOR = re.compile(r"(?:^|(?<=,))[^,]*?(?<!\w)([A-Za-z_]\w*+)\s*+(?:[:=][^,]*+)?(?=,|\Z)")
_AGGREGATE = re.compile(r"\b(?:struct|class|cbuffer|tbuffer)\s++(\w++)")
_OPENING = re.compile(r"\s*+\(")
_PARAMETERS = re.compile(r"\s*+(?:<[^{};]*>\s*+)?\(")
# What may follow the name and the parameters of a function: a semantic, or Slang's result and constraints.
_TRAILER = re.compile(r":|->|\b(?:where|throws)\b")
_NAMESPACE = re.compile(r"\bnamespace\b")
_PUNCTUATION = bytes.maketrans(b"{};()[]<>,=", b" " * 11)


class Statement(NamedTuple):
    """Text up to a semicolon or a body, the body, and the instance names after it. Offsets are into `code`."""

    file: str
    code: str
    """The whole file, as `code_of` gives it."""
    start: int
    head_end: int
    body_end: int
    """The same as `head_end` if it has no body."""
    end: int

    @property
    def head(self) -> str:
        return self.code[self.start : self.head_end]

    def mentions(self, text: str) -> bool:
        return self.code.find(text, self.start, self.end) >= 0

    def members(self) -> list[Statement]:
        return _split(self.file, self.code, self.head_end + 1, self.body_end)


class Declaration(NamedTuple):
    name: str
    kind: str
    """One of "variable", "type" (a struct, or a block with an instance name), "block" and "function"."""
    offset: int
    statement: Statement

    def words(self) -> list[str]:
        """Its qualifiers, its type and its semantic. For a function, only what stands before its name."""
        statement = self.statement
        return _WORD.findall(
            statement.code, statement.start, self.offset if self.kind == "function" else statement.head_end
        )

    def parameters(self) -> Iterator[Statement]:
        statement, depth = self.statement, 0
        start = statement.code.index("(", self.offset) + 1
        for match in _PARAMETER_BOUNDARY.finditer(statement.code, start, statement.head_end):
            depth += (match[0] in "([<") - (match[0] in ")]>")
            if depth < 0 or (depth == 0 and match[0] == ","):
                yield statement._replace(start=start, head_end=match.start(), body_end=match.start(), end=match.start())
                start = match.end()
            if depth < 0:
                return


def code_of(text: bytes) -> str:
    """A character for each byte of a file, without its comments, its directives or the punctuation in its strings."""
    code = blank_comments(text)
    code = blank_spans(code, ((each.start, each.end) for each in directives(code)))
    return re.sub(STRING, lambda match: match[0].translate(_PUNCTUATION), code).decode("latin-1")


@lru_cache(maxsize=64)
def statements(file: str, code: str) -> list[Statement]:
    return _split(file, code, 0, len(code))


def declarations(statement: Statement) -> list[Declaration]:
    code, start = statement.code, statement.start
    head = flatten(statement.head)
    if statement.body_end == statement.head_end or "=" in head:
        # One word alone declares nothing: it is a macro, or the `in` of `layout(triangles) in;`.
        return [
            Declaration(match[1], "variable", start + match.start(1), statement)
            for match in _DECLARATOR.finditer(head)
            if head[: match.start(1)].strip() and not _OPENING.match(code, start + match.end(1))
        ]

    if aggregate := _AGGREGATE.search(head):
        name, offset = aggregate[1], start + aggregate.start(1)
    elif words := list(_WORD.finditer(_TRAILER.split(head.replace("::", "  "))[0])):
        name, offset = words[-1][0], start + words[-1].start()
        if _PARAMETERS.match(code, offset + len(name), statement.head_end):
            return [Declaration(name, "function", offset, statement)]
    else:
        return []
    instances = _WORD.findall(flatten(code[statement.body_end : statement.end]))
    is_type = instances or (aggregate and aggregate[0].startswith(("struct", "class")))
    # An instance is shown at the line that opens its block, which has the layout.
    found = [Declaration(instance, "variable", offset, statement) for instance in instances]
    return [*found, Declaration(name, "type" if is_type else "block", offset, statement)]


def _split(file: str, code: str, start: int, end: int) -> list[Statement]:
    found = []
    while boundary := _BOUNDARY.search(code, start, end):
        head_end = body_end = boundary.start()
        after = boundary.end()
        # The members of a namespace are listed as if they stood outside it.
        if boundary[0] == "{" and not _NAMESPACE.search(code, start, head_end):
            body_end = _closing(code, after, end)
            instances = _INSTANCES.match(code, body_end + 1, end)
            after = instances.end() if instances else body_end + 1
        found.append(Statement(file, code, start, head_end, body_end, after))
        start = after
    return found


def _closing(code: str, start: int, end: int) -> int:
    depth = 1
    for brace in _BRACE.finditer(code, start, end):
        depth += 1 if brace[0] == "{" else -1
        if not depth:
            return brace.start()
    return end


def flatten(text: str) -> str:
    """The text at the same offsets, without anything that is in brackets of any kind."""
    for pattern in _GROUP, _ANGLES:
        count = 1
        while count:
            text, count = pattern.subn(lambda match: " " * len(match[0]), text)
    return text
