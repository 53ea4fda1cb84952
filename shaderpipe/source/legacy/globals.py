"""Reads one of GLSL's declarations outside the functions into its qualifiers, its type and its variables."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import NamedTuple

from shaderpipe.source.outline import Statement, flatten

OPAQUE = re.compile(r"[iu]?(?:sampler|image|texture|subpassInput)(?:[123]D|Cube|Buffer|Shadow|MS|External|$)\w*")
NUMERIC = re.compile(r"float|double|u?int|bool|[dbiu]?vec[234]|d?mat[234](?:x[234])?")

_STORAGE = ("in", "out", "uniform", "buffer", "const")
_QUALIFIERS = {*_STORAGE, "attribute", "varying", "shared", "flat", "smooth", "noperspective", "centroid", "sample"}
_QUALIFIERS |= {"patch", "invariant", "precise", "highp", "mediump", "lowp"}
_QUALIFIERS |= {"coherent", "volatile", "restrict", "readonly", "writeonly"}
_LAYOUT = re.compile(r"\s*+layout\s*+\(((?:[^()]++|\([^()]*+\))*+)\)")
_WORD = re.compile(r"\s*+(\w++)((?:\s*+\[[^\]]*+\])*+)")


class Variable(NamedTuple):
    name: str
    dimensions: tuple[str, ...]
    value: str = ""

    def __str__(self) -> str:
        return self.name + "".join(f"[{each}]" for each in self.dimensions)


class Global(NamedTuple):
    file: str
    start: int
    end: int
    layout: dict[str, str]
    layout_span: tuple[int, int] | None
    """Of what is between the brackets of its last `layout`."""
    qualifiers: tuple[str, ...]
    """As they are written."""
    storage: str
    type: str
    variables: tuple[Variable, ...]
    members: tuple[Global, ...] = ()
    block: str = ""
    """The name of the block or the struct that it declares."""

    @property
    def is_struct(self) -> bool:
        return self.type == "struct" and bool(self.block)

    def alone(self, variable: Variable, layout: Mapping[str, str]) -> str:
        """The declaration of one of its variables."""
        return " ".join((*[f"layout({spelled(layout)})"] * bool(layout), *self.qualifiers, self.type, f"{variable};"))


def spelled(layout: Mapping[str, str]) -> str:
    return ", ".join(f"{name} = {value}" if value else name for name, value in layout.items())


def parse(statement: Statement, macros: Mapping[str, str]) -> Global | None:
    """None for a function, and for whatever else declares no variable, block or struct."""
    code, at, limit = statement.code, statement.start, statement.head_end
    start = limit - len(statement.head.lstrip())
    layout: dict[str, str] = {}
    span, qualifiers, storage = None, [], ""
    while True:
        if found := _LAYOUT.match(code, at, limit):
            pairs = (each.partition("=") for each in found[1].split(",") if each.strip())
            layout |= {name.strip(): value.strip() for name, _, value in pairs}
            span = found.span(1)
        elif (found := _WORD.match(code, at, limit)) is None:
            return None
        elif _QUALIFIERS.issuperset(meant := macros.get(found[1], found[1]).split()):
            qualifiers.append(found[1])
            storage = next((word for word in meant if word in _STORAGE), storage)
        else:
            break
        at = found.end()
    declared = Global(statement.file, start, statement.end, layout, span, tuple(qualifiers), storage, found[1], ())
    rest = code[found.end() : limit]
    if statement.body_end == limit or "=" in flatten(rest):
        variables = _variables(code[found.end() : statement.end - 1], _dimensions(found[2]))
        return declared._replace(variables=variables) if variables and declared.type != "precision" else None
    if not re.fullmatch(r"\w*", rest.strip()) or code[statement.body_end : statement.body_end + 1] != "}":
        return None
    members = tuple(filter(None, (parse(each, macros) for each in statement.members())))
    instances = _variables(code[statement.body_end + 1 : statement.end - 1], ())
    return declared._replace(variables=instances, members=members, block=rest.strip() or declared.type)


def _dimensions(text: str) -> tuple[str, ...]:
    return tuple(each.strip() for each in re.findall(r"\[([^\]]*)\]", text))


def _variables(text: str, of_type: tuple[str, ...]) -> tuple[Variable, ...]:
    flat = flatten(re.sub("[<>]", " ", text).replace("{", "(").replace("}", ")"))
    found = []
    for part in re.finditer("[^,]+", flat):
        word = _WORD.match(text, *part.span())
        rest = text[word.end() : part.end()].strip() if word else ""
        if not word or rest[:1] not in ("", "="):
            return ()
        found.append(Variable(word[1], _dimensions(word[2]) + of_type, " ".join(rest[1:].split())))
    return tuple(found)
