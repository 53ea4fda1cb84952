"""Finds the declaration that a name in a shader's text refers to. It serves an editor, and no output depends on it."""

import re
import string
from collections.abc import Iterator
from typing import NamedTuple

from shaderpipe.source import outline
from shaderpipe.source.outline import Declaration, Statement
from shaderpipe.source.search import Declarations, named

_NAME = re.compile(r"[A-Za-z_]\w*")
_LETTERS = string.ascii_letters + string.digits + "_"
_LONGEST_NAME = 1024
_STATEMENTS = r"(?:return|else|do|case)\b"
# A statement in a function declares something if it starts with a type and a name.
_LOCAL = re.compile(rf"\s*+(?:for\s*+\(|)(?=\s*+(?!{_STATEMENTS})\w++(?:<[^;=]*>|\[\w*\])?\s++\w)")


class Use(NamedTuple):
    declaration: Declaration
    root: str = ""
    """The first name of the expression, such as `camera` in `camera.lights[0].color`."""


def use_at(declarations: Declarations, file: str, offset: int) -> Use | None:
    """None rather than a guess. A keyword or a built-in type outside a function means the declaration that it is in."""
    code = declarations.code.get(file, "")
    if not (name := _name_at(code, offset)):
        return None
    nest = _enclosing(outline.statements(file, code), name.start())
    own = [each for statement in nest for each in outline.declarations(statement)]
    function = next((each for each in own if each.kind == "function"), None)
    scope = list(_scope(nest, function, name.start())) if function else []
    for declared in (*scope, function) if function else reversed(own):
        if declared.offset == name.start():
            return Use(declared)
    first, *members = _chain(code, name)
    outside, local = _globals(declarations, first), next((each for each in scope if each.name == first), None)
    if function and outside and _may_be_either(function, local, first, name.start()):
        return None

    def follow() -> Declaration | None:
        found = local or declarations.choose(outside)
        for member in members:
            found = found and declarations.member(found, member)
        return found

    found = declarations.sure(follow)
    if not (found or outside or function) and nest and name.start() < nest[-1].head_end:
        found, first = next(iter(outline.declarations(nest[-1])), None), ""
    return Use(found, first) if found else None


def _may_be_either(function: Declaration, local: Declaration | None, name: str, offset: int) -> bool:
    """Whether a local of a global's name has a scope that `_scope` does not work out, such as a loop's."""
    code, start = function.statement.code, function.statement.head_end
    if local:
        return local.offset > start and (offset < local.statement.end or code[local.statement.start - 1] == "(")
    return bool(re.compile(rf"\b(?!{_STATEMENTS})\w++(?:<[\w\s,]*>)?\s++{name}\b").search(code, start, offset))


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


def _globals(declarations: Declarations, name: str) -> list[Declaration]:
    """A block with no instance name, or a `cbuffer`, makes its members global."""
    found = declarations.declared(name, "variable", "type", "function")
    for statement in declarations.top(name) if name else ():
        if any(each.kind == "block" for each in outline.declarations(statement)):
            found += named(statement.members(), name)
    return found or declarations.declared(name, "block")  # As in `cbuffer scene { Scene scene; }`, it hides nothing.
