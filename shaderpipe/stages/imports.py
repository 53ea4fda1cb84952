"""What an HLSL or Slang file refers to and which entry points it has, found without starting the compiler."""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Iterator, Sequence

from shaderpipe.spirv.stage import STAGE_BY_NAME, Stage

# The patterns are left to `re`'s own cache, so that a project with no HLSL or Slang never compiles them.
_COMMENT = rb"//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)"
_STRING = rb"""\bR"(?P<fence>\w{0,16})\((?s:.*?)(?:\)(?P=fence)"|\Z)|"(?:[^"\\\n]|\\.)*+"?|'\\?[^\n]'"""
_REFERENCE = (
    rb"""\#[ \t]*include[ \t]*(?P<header>"[^"\n]+"|<[^<>\n]+>)"""
    rb"""|\b(?:import|__import|__include|implementing)\b\s*+"""
    rb"""(?P<module>"[^"\n]+"|[\w\x80-\xff]++(?:\s*+\.\s*+[\w\x80-\xff]++)*+(?=\s*;))"""
)
_TOKEN = rb"\#[^\n]*|[\w\x80-\xff]+|->|::|[][(){}<>;:]"
_MODULE = "import "


def references(text: bytes) -> list[str]:
    """Each file that the text asks for, whichever way each `#if` goes.

    A header is spelled `"name"` or `<name>`; a module, or a part of one, is spelled `import folder/name`.
    """
    found: dict[str, None] = {}
    for match in re.finditer(_REFERENCE + b"|" + _STRING, _without_comments(text)):
        if header := match["header"]:
            found[os.fsdecode(header)] = None
        elif module := match["module"]:
            name = module[1:-1] if module.startswith(b'"') else b"".join(module.split()).replace(b".", b"/")
            found[_MODULE + os.fsdecode(name)] = None
    return list(found)


def candidates(reference: str, includer: str, include_dirs: Sequence[str]) -> list[str]:
    """The paths that Slang tries for a reference, in its order."""
    folders = list(include_dirs) if reference.startswith("<") else [posixpath.dirname(includer), *include_dirs]
    names = _module_files(reference.removeprefix(_MODULE)) if reference.startswith(_MODULE) else [reference[1:-1]]
    paths = (posixpath.join(folder, name.replace("\\", "/")) for name in names for folder in folders)
    return list(dict.fromkeys(map(posixpath.normpath, paths)))


def entry_points(text: bytes) -> list[tuple[Stage, str]]:
    """The functions that have a `[shader("...")]` attribute, in source order."""
    if not re.search(rb'[sS]hader\s*\(\s*"', text):
        return []
    return list(dict.fromkeys((stage, name) for stage, name in functions(text) if stage))


def functions(text: bytes) -> Iterator[tuple[Stage | None, str]]:
    """Each function outside any type or function, with the stage that its attribute gives it."""
    stage, name, named = None, b"", False
    word = before = b""
    nesting = angles = 0
    in_namespace = in_body = False
    for token in _live_tokens(text):
        if token in (b"(", b"[") or (token == b"{" and not in_namespace):
            in_body = in_body if nesting else token == b"{"
            if not nesting and token == b"{":
                if name:
                    yield stage, name.decode(errors="replace")
                stage, name, named, angles = None, b"", False, 0
            elif not (nesting or angles or named) and token == b"(":
                # A macro with arguments may stand among the attributes, so the last such word is the name.
                name = word
            nesting += 1
        elif token in (b")", b"]", b"}"):
            nesting = max(nesting - 1, 0)
        elif nesting:
            if not in_body and token.startswith(b'"') and before in (b"shader", b"Shader"):
                stage = STAGE_BY_NAME.get(token[1:-1].decode(errors="replace").lower())
            before = token
        elif token in (b";", b"{"):
            stage, name, named, angles, in_namespace = None, b"", False, 0, False
        elif token in (b"<", b">"):
            angles = max(angles + (1 if token == b"<" else -1), 0)
        elif not angles:
            named = named or (bool(name) and token in (b":", b"->"))
            in_namespace = in_namespace or token == b"namespace"
            word = token


def _module_files(name: str) -> list[str]:
    if name.lower().endswith((".slang", ".md")):
        return [name]
    sources = [f"{name}.slang", f"{name.replace('_', '-')}.slang"]
    return [*sources, *(f"{source}.md" for source in sources)]


def _without_comments(text: bytes) -> bytes:
    joined = text.replace(b"\\\r\n", b"").replace(b"\\\n", b"")
    pattern = b"(?P<comment>" + _COMMENT + b")|" + _STRING
    return re.sub(pattern, lambda match: b" " if match["comment"] else match[0], joined)


def _live_tokens(text: bytes) -> Iterator[bytes]:
    """Words, strings and brackets, less directives and what `#if 0` turns off."""
    skipping = 0
    for match in re.finditer(_STRING + b"|" + _TOKEN, _without_comments(text)):
        token = match[0]
        if not token.startswith(b"#"):
            if not skipping:
                yield token
            continue
        words = token[1:].split() or [b""]
        if not skipping:
            skipping = int(words == [b"if", b"0"])
        elif words[0].startswith(b"if"):
            skipping += 1
        elif words[0] == b"endif" or (skipping == 1 and words[0].startswith(b"el")):
            skipping -= 1
