"""Ends the life of a `for` loop's variable with the loop, as HLSL 2021 does. Under Slang it lives on."""

import re
from collections.abc import Iterator

from shaderpipe.compilers.slang.hlsl.declarations import Declarations
from shaderpipe.compilers.slang.hlsl.text import Edit
from shaderpipe.source.outline import flatten

_LOOP = re.compile(r"\bfor\s*+\(\s*+(?:\w++\s*+(?:<[^<>;]*+>\s*+)?)+?(\w++\s*+(?:[=,][^;]*+)?);")
_NAME = re.compile(r"(?:^|,)\s*+(\w++)")
# A name after a type, or after a comma and before what only a declaration has.
_DECLARED = re.compile(r"(?:\b(?!return\b|else\b)\w++\s|>(?=\s*+\w++\s*+=[^=])|,(?=\s*+\w++\s*+[=;]))\s*+(\w++)")
_ATTRIBUTES_BEFORE = re.compile(r"(?:\[[^\[\]]*+\]\s*+)*+\Z")
_HEAD = re.compile(r"\s*+(?:\[[^\[\]]*+\]\s*+)*+(?:(if|for|while|switch|do)\b)?\s*+")
_ELSE = re.compile(r"\s*+else\b")
_BRACKET = re.compile(r"[(){};]")


def scopes(found: Declarations) -> Iterator[Edit]:
    """Older code may use the variable after its loop. That keeps working wherever the name can mean nothing else."""
    code = found.code
    everywhere = {each.name for each in found.outermost()}
    functions = [(each, everywhere) for each in found.functions]
    for struct in found.structs.values():
        functions += ((each, everywhere | {field.name for field in found.fields(struct)}) for each in struct.methods)
    for function, outside in functions:
        if not (loops := list(_LOOP.finditer(code, *function.body))):
            continue
        names = {loop: [*_NAME.finditer(flatten(loop[1]))] for loop in loops}
        heads = {loop.start(1) + name.end(1) for loop in loops for name in names[loop]}
        declared = _DECLARED.finditer(code, function.result.offset, function.body[1])
        others = {each[1] for each in declared if each.end() not in heads}
        for loop in loops:
            end = _end(code, loop.start())
            mentions = (
                re.compile(rf"(?<!\. )\b{name[1]}\b").search(code, end, function.body[1]) for name in names[loop]
            )
            if any(each and (each.end() in heads or each[0] in others or each[0] in outside) for each in mentions):
                before = _ATTRIBUTES_BEFORE.search(code, max(loop.start() - 200, function.body[0]), loop.start())
                start = before.start() if before else loop.start()
                yield from (Edit(start, start, "{ "), Edit(end, end, " }"))


def _end(code: str, start: int) -> int:
    """Of the statement that starts there."""
    pending = []
    while (head := _HEAD.match(code, start)) is not None:
        start = head.end()
        if head[1]:
            pending.append(head[1])
            start = start if head[1] == "do" else _after(code, start, ")")
            continue
        start = _after(code, start, "}" if code.startswith("{", start) else ";")
        while pending:
            word = pending.pop()
            if word == "do":
                start = _after(code, start, ";")
            elif word == "if" and (other := _ELSE.match(code, start)):
                start = other.end()
                break
        else:
            break
    return start


def _after(code: str, start: int, closing: str) -> int:
    depth = 0
    for match in _BRACKET.finditer(code, start):
        depth += (match[0] in "({") - (match[0] in ")}")
        if depth <= 0 and match[0] == closing:
            return match.end()
    return len(code)
