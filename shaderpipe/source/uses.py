"""Finds the declaration that a name in a shader's text refers to. It serves an editor, and no output depends on it."""

import re
import string
from collections.abc import Iterator

from shaderpipe.source import outline
from shaderpipe.source.outline import Declaration, Statement
from shaderpipe.source.search import Declarations, named

_NAME = re.compile(r"[A-Za-z_]\w*")
_LETTERS = string.ascii_letters + string.digits + "_"
_LONGEST_NAME = 1024
# A statement in a function declares something if it starts with a type and a name.
_LOCAL = re.compile(r"\s*+(?:for\s*+\()?\s*+(?=(?!(?:return|else|do|case)\b)\w++(?:<[^;=]*>|\[\w*\])?\s++\w)")


def declaration_at(declarations: Declarations, file: str, offset: int) -> Declaration | None:
    """For a keyword or a built-in type outside a function, it is the declaration that they are part of."""
    code = declarations.code.get(file, "")
    if not (name := _name_at(code, offset)):
        return None
    nest = _enclosing(outline.statements(file, code), name.start())
    own = [each for statement in nest for each in outline.declarations(statement)]
    function = next((each for each in own if each.kind == "function"), None)
    scope = list(_scope(nest, function, name.start())) if function else []
    for declared in (*scope, function) if function else reversed(own):
        if declared.offset == name.start():
            return declared
    first, *members = _chain(code, name)
    found = next((each for each in scope if each.name == first), None) or _global(declarations, first)
    for member in members:
        found = found and next(named(declarations.members(found), member), None)
    if found or function or not nest or name.start() >= nest[-1].head_end:
        return found
    return next(iter(outline.declarations(nest[-1])), None)


def _name_at(code: str, offset: int) -> re.Match[str] | None:
    names = _NAME.finditer(code, max(offset - _LONGEST_NAME, 0), offset + _LONGEST_NAME)
    return next((each for each in names if each.start() <= offset <= each.end()), None)


def _enclosing(statements: list[Statement], offset: int) -> list[Statement]:
    """From the outside in."""
    nest = []
    while found := next((each for each in statements if each.start <= offset < each.end), None):
        nest.append(found)
        statements = found.members() if found.head_end < offset < found.body_end else []
    return nest


def _scope(nest: list[Statement], function: Declaration, offset: int) -> Iterator[Declaration]:
    """What hides a global at this place, the nearest first: locals, parameters, and a method's fellow members."""
    level = nest.index(function.statement)
    for block in reversed(nest[level:]):
        for statement in reversed(block.members()):
            if statement.start <= offset and (local := _LOCAL.match(statement.code, statement.start, statement.end)):
                found = outline.declarations(statement._replace(start=local.end()))
                yield from (each for each in found if each.offset <= offset)
    for statement in (*function.parameters(), *(each for outer in nest[:level] for each in outer.members())):
        yield from outline.declarations(statement)


def _chain(code: str, name: re.Match[str]) -> list[str]:
    """The names in `lights[i].color`, up to this one. The first is empty if it starts with a call."""
    names = [name[0]]
    before = code[max(name.start() - _LONGEST_NAME, 0) : name.start()].rstrip()
    while before.endswith(".") and names[0]:
        before, depth = before[:-1].rstrip(), 0
        while before and (depth or before[-1] == "]"):
            depth += (before[-1] == "]") - (before[-1] == "[")
            before = before[:-1].rstrip()
        names.insert(0, before[len(before.rstrip(_LETTERS)) :])
        before = before.removesuffix(names[0]).rstrip()
    return names


def _global(declarations: Declarations, name: str) -> Declaration | None:
    """A block with no instance name, or a `cbuffer`, makes its members global."""
    if found := declarations.declared(name, "variable") or declarations.declared(name, "type", "block", "function"):
        return found[0]
    for statement in declarations.top(name) if name else ():
        if any(each.kind == "block" for each in outline.declarations(statement)):
            for member in named(statement.members(), name):
                return member
    return None
