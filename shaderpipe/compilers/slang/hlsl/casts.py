"""Makes `(Light)1` fill every member of the struct. Slang gives the number to the first, and zero to the rest."""

import re
from collections.abc import Iterator

from shaderpipe.compilers.slang.hlsl.declarations import Aggregate, Declarations
from shaderpipe.compilers.slang.hlsl.text import Edit

_CAST = re.compile(r"(?P<size>sizeof\s*+)?\(\s*+(?P<scope>(?:\w++\s*+::\s*+)*+)(?P<name>\w++)\s*+\)\s*+(?=[-\w.(])")
_ZERO = re.compile(r"(\(\s*)?(?:0+\.?0*[uUfFhHlL]*|false)(?![\w.])(?(1)\s*\))")
_PART = re.compile(r"\s*+(?:[(\[]|\.\s*+\w++)")
_START = re.compile(r"-?\s*+[\w.]*+")
_BRACKET = re.compile(r"[(\[)\]]")


def struct_casts(found: Declarations) -> Iterator[Edit]:
    """Each goes to a function, whose overloads tell a number from another struct."""
    code, done = found.code, set()
    for cast in _CAST.finditer(code):
        name, struct = cast["name"], found.structs.get(cast["name"])
        if cast["size"] or not struct or _ZERO.match(code, cast.end()) or "__init" in code:
            continue
        end = _end_of_operand(code, cast.end())
        yield from (Edit(*cast.span(), f" {cast['scope']}shaderpipe_as_{name}("), Edit(end, end, ")"))
        if name not in done:
            done.add(name)
            head, body = f"static {name} shaderpipe_as_{name}", " ".join(_fill(found, struct, "s"))
            fills = (f"{head}({type} x) {{ {name} s; {body} return s; }} " for type in ("float", "int", "uint"))
            yield Edit(struct.head.start, struct.head.start, f"{head}({name} s) {{ return s; }} {''.join(fills)}")


def _fill(found: Declarations, struct: Aggregate, path: str) -> Iterator[str]:
    for each in found.fields(struct):
        chain, place = found.aliases(each), f"{path}.{each.name}"
        lengths = re.findall(r"\[([^\[\]]*)\]", "".join(alias.dimensions for alias in chain))
        for length in lengths:
            index = f"shaderpipe_{place.count('[')}"
            yield f"{{ for (int {index} = 0; {index} < {length}; {index}++) {{"
            place += f"[{index}]"
        if (inner := found.struct_of(each)) and inner.head.offset < struct.head.offset:
            yield from _fill(found, inner, place)
        else:
            yield f"{place} = x;"
        yield "}}" * len(lengths)


def _end_of_operand(code: str, start: int) -> int:
    end = start + len(match[0] if (match := _START.match(code, start)) else "")
    while part := _PART.match(code, end):
        end, depth = part.end(), int(part[0][-1] in "([")
        while depth and (bracket := _BRACKET.search(code, end)):
            end, depth = bracket.end(), depth + (1 if bracket[0] in "([" else -1)
    return end
