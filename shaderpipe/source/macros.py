"""Which macros a text could ever expand. It is an over-estimate: every `#if` branch counts."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping

from shaderpipe.source.tokens import WORD, directives, without_comments, words


def definitions(text: bytes) -> Iterator[tuple[bytes, bytes]]:
    """The name of each macro that a file defines, and the rest of its `#define`."""
    if b"define" in text:
        for directive in directives(without_comments(text)):
            if directive.name == b"define" and (name := re.match(WORD, directive.argument)):
                yield name[0], directive.argument[name.end() :]


def table(macros: Iterable[tuple[bytes, bytes]]) -> dict[bytes, bytes]:
    """By name, every definition that a macro has, one on each line."""
    bodies: dict[bytes, list[bytes]] = {}
    for name, body in macros:
        bodies.setdefault(name, []).append(body)
    return {name: b"\n".join(each) for name, each in bodies.items()}


def reachable(code: bytes, macros: Mapping[bytes, bytes]) -> dict[bytes, bytes]:
    """Those of the macros that the code names, that those name in turn, or that `##` could put together."""
    reached: dict[bytes, bytes] = {}
    known: set[bytes] = set()
    pastes = False
    while code:
        new = words(code) - known
        known |= new
        pastes |= b"##" in code
        names = [name for name in macros if can_be_pasted(name, known)] if pastes else sorted(new & macros.keys())
        found = {name: macros[name] for name in names if name not in reached}
        reached |= found
        code = b"\n".join(found.values())
    return reached


def can_be_pasted(name: bytes, known: Collection[bytes]) -> bool:
    # Digits can also come from `__LINE__` and its kin.
    starts = {0}
    for end in range(1, len(name) + 1):
        if any(name[start:end] in known or name[start:end].isdigit() for start in starts):
            starts.add(end)
    return len(name) in starts
