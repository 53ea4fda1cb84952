"""Finds `(Light)1` and `(float[4])x`. DXC gives the number to every part, and Slang to the first alone."""

import re
from collections.abc import Iterator

from shaderpipe.compilers.slang.hlsl.declarations import Declarations
from shaderpipe.compilers.slang.hlsl.differences import Fault

_CAST = re.compile(
    r"(?P<call>\b(?!return\b)\w++\s*+)?\(\s*+(?:\w++\s*+::\s*+)*+(?P<type>\w++)\s*+(?P<array>\[[^\[\]]*+\]\s*+)?\)"
    r"[-~(\s]*+(?P<operand>[\w.]++(?:\s*+\.\s*+\w++)*+)(?!\s*+[(\[:])"
)
_NUMBER = re.compile(r"\.?\d.*|true|.*\.\s*[xyzwrgba]")
_ZERO = re.compile(r"(?:0x)?0*\.?0*[uUfFhHlL]*")
_NUMERIC = r"(?:float|half|double|u?int|bool|min1[026]\w+?)(?:\d+_t)?"


def numbers_cast(found: Declarations) -> Iterator[Fault]:
    """A cast of one struct to another is right, so an operand counts only if it is plainly a number."""
    code = found.code
    local = set(re.findall(r"\bstruct\s+(\w+)", code)) - found.structs.keys()
    for cast in _CAST.finditer(code) if "__init" not in code else ():
        name, operand = cast["type"], cast["operand"]
        struct = found.struct_of(found.typedefs[name]) if name in found.typedefs else found.structs.get(name)
        fields = found.fields(struct) if struct else []
        several = len(fields) > 1 or any(each.dimensions or found.struct_of(each) for each in fields) or name in local
        if cast["call"] or not (re.fullmatch(rf"{_NUMERIC}[1-4x]*", name) if cast["array"] else several):
            continue
        scalar = re.search(rf"\b{_NUMERIC}\s+{re.escape(operand)}\s*[=;,):]", code)
        zero = _ZERO.fullmatch(operand) and operand[0] in "0." and "~" not in cast[0]
        if (scalar or _NUMBER.fullmatch(operand)) and not zero:
            yield Fault("cast", cast.start())
