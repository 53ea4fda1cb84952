"""Mends some things that HLSL allows and Slang rejects, at the places that Slang's errors give.

Only a compiler knows an expression's type, so these are found by trying.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import combinations
from typing import NamedTuple

from shaderpipe.compilers.slang.hlsl.declarations import Declarations
from shaderpipe.compilers.slang.hlsl.text import Edit, Text
from shaderpipe.diagnostics import Diagnostic

# An assignment to a member, passing one as `out`, or calling a method that is `[mutating]`.
_NOT_MUTABLE = ("[E30011]", "[E30047]", "[E30050]")
# A `static const` global whose value is known only when the shader runs.
_NOT_CONSTANT = "[E31226]"
_MISMATCH = re.compile(r"expected an expression of type '(.*)', got '(.*)' \[E30019\]")
_NO_OVERLOAD = re.compile(r"no overload for '(.*)' applicable to arguments of type \((.*)\) \[E39999\]")
_TYPE = re.compile(r"vector<(\w+),([2-4])>|matrix<(\w+),([2-4]),([2-4])>|(\w+)")
_COMPONENTWISE = re.compile(r"[-+*/%&|^<>=!]+|dot|distance|min|max|clamp|lerp|pow|step|smoothstep|mad|fmod|reflect")
_ASSIGNMENT = re.compile(r"(?:[-+*/%&|^]|<<|>>)=")
_FLATTENS = re.compile(r"(?:[=,{]\s*\{|(?:\b(?:float|half|double|bool|u?int)(?:\d+_t)?[1-4](?:x[1-4])?|>)\s*\()\Z")
_TOKEN = re.compile(r"\w+|::|[<>]{2}=|[<>=!]=|\S")
_AROUND_AN_EXPRESSION = {",", ";", "{", "}", "=", "<<=", ">>=", "return"}
_MUL = (
    "".join(
        f"vector<T, N> mul<T : __BuiltinFloatingPointType, let N : int>({a}, {b}) {{ return mul({x}, {y}); }}\n"
        for less, more in combinations((2, 3, 4), 2)
        for a, b, x, y in (
            (f"matrix<T, N, {less}> m", f"vector<T, {more}> v", "m", f"v.{'xyzw'[:less]}"),
            (f"vector<T, {more}> v", f"matrix<T, {less}, N> m", f"v.{'xyzw'[:less]}", "m"),
            (f"matrix<T, N, {more}> m", f"vector<T, {less}> v", f"shaderpipe_corner<T, N, {less}, N, {more}>(m)", "v"),
            (f"vector<T, {less}> v", f"matrix<T, {more}, N> m", "v", f"shaderpipe_corner<T, {less}, N, {more}, N>(m)"),
        )
    )
    + """
matrix<T, R, C> shaderpipe_corner<T, let R : int, let C : int, let M : int, let N : int>(matrix<T, M, N> m)
{ matrix<T, R, C> r; [ForceUnroll] for (int i = 0; i < R * C; i++) r[i / C][i % C] = m[i / C][i % C]; return r; }
"""
)
_REORDER = """
Array<matrix<T, R, C>, N> shaderpipe_reorder<T, let R : int, let C : int, let L : int, let N : int>(
    Array<matrix<T, R, C, L>, N> a)
{ Array<matrix<T, R, C>, N> r; for (int i = 0; i < N; i++) r[i] = a[i]; return r; }
"""


class Repair(NamedTuple):
    offset: int
    edits: tuple[Edit, ...] = ()
    declares: str = ""
    truncates: bool = True


def may_help(errors: Iterable[Diagnostic]) -> bool:
    return any(
        each.message.endswith((*_NOT_MUTABLE, _NOT_CONSTANT))
        or re.search(r"(?:vector|matrix)<.*\[E3(?:0019|9999)\]", each.message)
        for each in errors
    )


def repairs(text: Text, errors: Iterable[Diagnostic]) -> Iterator[Repair]:
    """`errors` have positions in `text.numbered(False)`."""
    found = Declarations(text.code)
    methods = [method for struct in found.structs.values() for method in struct.methods]
    for error in errors:
        if (offset := text.offset(error.line or 0, error.column or 1)) is None:
            continue
        if error.message.endswith(_NOT_MUTABLE):
            for method in methods:
                head, (start, end) = method.result, method.body
                if start < offset < end and "mutating" not in head.prefix and "static" not in head.qualifiers:
                    yield Repair(offset, (Edit(head.start, head.start, "[mutating] "),), truncates=False)
        elif error.message.endswith(_NOT_CONSTANT):
            for each in found.globals:
                if each.start <= offset <= each.end and (word := re.search(r"\bconst\b", each.prefix)):
                    yield Repair(
                        offset, (Edit(each.start + word.start(), each.start + word.end(), ""),), truncates=False
                    )
        elif mismatch := _MISMATCH.search(error.message):
            yield from _conversion(text.code, offset, *mismatch.groups())
        elif call := _NO_OVERLOAD.search(error.message):
            yield from _overload(offset, call[1], call[2].split(", "))


def _shape(type: str) -> tuple[str, tuple[int, ...]]:
    """A type's scalar and its lengths."""
    words = list(filter(None, match.groups())) if (match := _TYPE.fullmatch(type)) else [type]
    return words[0], tuple(map(int, words[1:]))


def _conversion(code: str, offset: int, expected: str, given: str) -> Iterator[Repair]:
    (scalar, wanted), (_, got) = _shape(expected), _shape(given)
    start, end = _expression(code, offset)
    if expected == given and re.fullmatch(r"matrix<.*>\[\d+\]", given) and "shaderpipe_reorder" not in code[start:end]:
        # They differ in their order.
        yield Repair(offset, (Edit(start, start, " shaderpipe_reorder("), Edit(end, end, ")")), _REORDER, False)
        return
    if operand := _operand_of_a_cast(code, start, offset, scalar):
        start, end = operand
    elif _is_flattened(code, start):
        return
    if re.search(r"\bmul\s*\(\s*\Z", code[max(start - 16, 0) : start]) or {len(wanted), len(got)} == {1, 2}:
        # Slang blames an argument for not fitting the one overload that it likes best.
        yield Repair(offset, declares=_MUL)
    elif got and not wanted and re.fullmatch(r"bool|half|float|double|u?int(?:\d+_t)?", scalar):
        name = f"shaderpipe_to_{scalar}"
        declares = f"{scalar} {name}({given} x) {{ return {scalar}(x{'[0]' * len(got)}); }}\n"
        yield Repair(offset, (Edit(start, start, f" {name}("), Edit(end, end, ")")), declares)
    elif wanted != got and len(wanted) == len(got) and all(a <= b for a, b in zip(wanted, got, strict=True)):
        name = f"shaderpipe_to_{scalar}{'x'.join(map(str, wanted))}"
        part = (
            f"x.{'xyzw'[: wanted[0]]}" if len(got) == 1 else f"(matrix<{_shape(given)[0]}, {wanted[0]}, {wanted[1]}>)x"
        )
        declares = f"{expected} {name}({given} x) {{ return {expected}({part}); }}\n"
        yield Repair(offset, (Edit(start, start, f" {name}("), Edit(end, end, ")")), declares)


def _overload(offset: int, name: str, types: list[str]) -> Iterator[Repair]:
    """One for these very types, which cuts each vector to the length of the shortest."""
    shapes = [_shape(type)[1] for type in types]
    lengths = {shape[0] for shape in shapes if shape}
    if name == "mul" and sorted(map(len, shapes)) == [1, 2]:
        yield Repair(offset, declares=_MUL)
    if len(lengths) < 2 or any(len(shape) > 1 for shape in shapes) or not _COMPONENTWISE.fullmatch(name):
        return
    parameters = ", ".join(f"{type} a{at}" for at, type in enumerate(types))
    parts = [f"a{at}" + f".{'xyzw'[: min(lengths)]}" * bool(shape) for at, shape in enumerate(shapes)]
    scalars = [_shape(type)[0] for type in types]
    # The usual conversions, for the types that are not rare.
    scalar = next((each for each in ("double", "float", "half", "uint", "int") if each in scalars), scalars[0])
    result = f"vector<{'bool' if re.fullmatch('[<>]=?|[=!]=', name) else scalar}, {min(lengths)}>"
    if _ASSIGNMENT.fullmatch(name):
        if shapes[0] == (min(lengths),):
            body = f"a0 {name} {parts[1]}; return a0;"
            yield Repair(offset, declares=f"{types[0]} operator{name}(inout {parameters}) {{ {body} }}\n")
    elif name.isalpha():
        result = scalar if name in ("dot", "distance") else result
        yield Repair(offset, declares=f"{result} {name}({parameters}) {{ return {name}({', '.join(parts)}); }}\n")
    else:
        yield Repair(offset, declares=f"{result} operator{name}({parameters}) {{ return {name.join(parts)}; }}\n")


def _expression(code: str, offset: int) -> tuple[int, int]:
    """The argument, the initialiser or the value of a `return` that a position is in."""
    first = max(code.rfind(each, 0, offset) for each in ";{}") + 1
    starts = [first]
    for token in _TOKEN.finditer(code, first, offset):
        if token[0] in "([":
            starts.append(token.end())
        elif token[0] in ")]" and len(starts) > 1:
            starts.pop()
        elif token[0] in _AROUND_AN_EXPRESSION:
            starts[-1] = token.end()
    depth = 0
    for token in _TOKEN.finditer(code, offset):
        depth += (token[0] in "([") - (token[0] in ")]")
        if depth < 0 or (depth == 0 and token[0] in ",;}"):
            return starts[-1], token.start()
    return starts[-1], len(code)


def _is_flattened(code: str, start: int) -> bool:
    """In a constructor or a list in braces, HLSL spreads a vector over several places, and cuts nothing."""
    depth = 0
    for at in range(start - 1, code.rfind(";", 0, start), -1):
        depth += (code[at] in ")]}") - (code[at] in "([{")
        if depth < 0:
            return bool(_FLATTENS.search(code, max(at - 40, 0), at + 1))
    return False


def _operand_of_a_cast(code: str, start: int, offset: int, scalar: str) -> tuple[int, int] | None:
    """A name and its members, where the position is in one that is cast to a scalar."""
    operands = re.compile(rf"\(\s*{scalar}\s*\)\s*(\w++(?:\s*\.\s*\w++)*+)(?!\s*[(\[])").finditer(
        code, start, offset + 200
    )
    return next((each.span(1) for each in operands if each.start(1) <= offset < each.end(1)), None)
