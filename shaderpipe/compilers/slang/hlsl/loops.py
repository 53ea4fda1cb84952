"""Ends the life of a `for` loop's variable with the loop, as HLSL 2021 does. Under Slang it lives on."""

import re
from collections.abc import Iterator

from shaderpipe.compilers.slang.hlsl.declarations import Declarations
from shaderpipe.compilers.slang.hlsl.text import Edit

_LOOP = re.compile(r"\bfor\s*+\(\s*+(?:\w++\s*+(?:<[^<>;]*+>\s*+)?)+?(\w++)\s*+[=;,]")
# A name after a type, or after a comma and before what only a declaration has.
_DECLARED = re.compile(r"(?:\b(?!return\b|else\b)\w++\s|>(?=\s*+\w++\s*+=[^=])|,(?=\s*+\w++\s*+[=;]))\s*+(\w++)")
_ATTRIBUTES_BEFORE = re.compile(r"(?:\[[^\[\]]*+\]\s*+)*+\Z")
_HEAD = re.compile(r"\s*+(?:\[[^\[\]]*+\]\s*+)*+(?:(if|for|while|switch|do)\b)?\s*+")
_ELSE = re.compile(r"\s*+else\b")
_BRACKET = re.compile(r"[(){};]")


def scopes(found: Declarations) -> Iterator[Edit]:
    """Older code may use the variable after its loop. That keeps working wherever the name can mean nothing else."""
    code = found.code
    outside = {each.name for each in found.members()}
    for function in (*found.functions, *(each for struct in found.structs.values() for each in struct.methods)):
        loops = list(_LOOP.finditer(code, *function.body))
        heads = {loop.end(1) for loop in loops}
        declared = _DECLARED.finditer(code, function.result.offset, function.body[1]) if loops else ()
        others = outside | {each[1] for each in declared if each.end() not in heads} if loops else outside
        for loop in loops:
            end = _end(code, loop.start())
            mentions = re.compile(rf"(?<![\w.])(?<!\. ){loop[1]}\b").search(code, end, function.body[1])
            if mentions and (mentions.end() in heads or loop[1] in others):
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
