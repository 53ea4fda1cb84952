"""What the attributes of HLSL and Slang say of a text's functions and their varyings.

The answers are facts only of text that has been through the compiler's preprocessor, or that has no use for it.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from shaderpipe.source import outline
from shaderpipe.source.outline import Declaration, Statement

_STAGE = r'\b[sS]hader\s*\(\s*"([^"\n]*)"'
_LOCATION = r"\bvk\s*(?:::\s*|_)location\b"


class Function(NamedTuple):
    name: str
    stage: str | None
    """The word in its `[shader("...")]` attribute, in lower case."""


class Locations(NamedTuple):
    """Where the author wrote `[[vk::location]]`."""

    structs: set[str]
    parameters: set[str]


def functions(text: bytes) -> list[Function]:
    """Each function that has a body and stands outside any type or function, in order."""
    found = []
    for each in _declared(text, "function"):
        stage = re.search(_STAGE, each.statement.code[each.statement.start : each.offset])
        found.append(Function(_decoded(each.name), stage and stage[1].lower()))
    return list(dict.fromkeys(found))


def stage_attributes(text: bytes) -> list[str]:
    """The word of every `[shader("...")]`, wherever it stands."""
    if b"hader" not in text:
        return []
    return [word.lower() for word in re.findall(r"[\[,]\s*" + _STAGE + r"\s*\)\s*[\],]", outline.code_of(text))]


def has_attribute(text: bytes, function: str, attribute: str) -> bool:
    heads = (each.statement.head for each in _declared(text, "function") if _decoded(each.name) == function)
    return any(re.search(rf"\b{re.escape(attribute)}\s*\(", head) for head in heads)


def locations(text: bytes, function: str) -> Locations:
    def placed(statements: Iterable[Statement]) -> list[Statement]:
        return [each for each in statements if re.search(_LOCATION, each.head)]

    entries = (each for each in _declared(text, "function") if _decoded(each.name) == function)
    parameters = (parameter for entry in entries for parameter in placed(entry.parameters()))
    structs = list(_declared(text, "type"))
    for struct in structs:
        structs += _with_body(struct.statement.members(), "type")
    return Locations(
        {_decoded(each.name) for each in structs if placed(each.statement.members())},
        {_decoded(each.name) for parameter in parameters for each in outline.declarations(parameter)},
    )


def placed_sides(text: bytes, function: str) -> tuple[bool, bool]:
    """Whether `[[vk::location]]` is on any of a function's inputs, and on any of its outputs."""
    structs = {each.name: each.statement for each in _declared(text, "type")}

    def is_placed(head: str, seen: set[str]) -> bool:
        named = [structs[word] for word in re.findall(r"\w+", head) if word in structs and word not in seen]
        seen.update(re.findall(r"\w+", head))
        inner = (each.head for struct in named for each in (struct, *struct.members()))
        return bool(re.search(_LOCATION, head)) or any(is_placed(each, seen) for each in inner)

    inputs, outputs = [], []
    for entry in (each for each in _declared(text, "function") if _decoded(each.name) == function):
        outputs.append(entry.statement.code[entry.statement.start : entry.offset])
        for head in (" ".join(parameter.head.split()) for parameter in entry.parameters()):
            outputs += [head] * bool(re.search(r"\b(?:in)?out\b", head))
            inputs += [head] * (not re.search(r"(?<!in )\bout\b|Stream\s*<", head))
    return any(is_placed(each, set()) for each in inputs), any(is_placed(each, set()) for each in outputs)


def _declared(text: bytes, kind: str) -> Iterator[Declaration]:
    return _with_body(outline.statements("", outline.code_of(text)), kind)


def _with_body(statements: Iterable[Statement], kind: str) -> Iterator[Declaration]:
    for statement in statements:
        if statement.body_end > statement.head_end:
            yield from (each for each in outline.declarations(statement) if each.kind == kind)


def _decoded(name: str) -> str:
    """An outline has a character for each byte."""
    return name.encode("latin-1").decode(errors="replace")
