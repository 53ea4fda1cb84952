"""What an HLSL or Slang file refers to and which entry points it has, found without starting the compiler."""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Sequence

from shaderpipe.compilers.slang.text import STRING, functions, without_comments
from shaderpipe.spirv.stage import Stage

_REFERENCE = (
    rb"""\#[ \t]*include[ \t]*(?P<header>"[^"\n]+"|<[^<>\n]+>)"""
    rb"""|\b(?:import|__import|__include|implementing)\b\s*+"""
    rb"""(?P<module>"[^"\n]+"|[\w\x80-\xff]++(?:\s*+\.\s*+[\w\x80-\xff]++)*+(?=\s*;))"""
)
_MODULE = "import "


def references(text: bytes) -> list[str]:
    """Each file that the text asks for, whichever way each `#if` goes.

    A header is spelled `"name"` or `<name>`; a module, or a part of one, is spelled `import folder/name`.
    """
    found: dict[str, None] = {}
    for match in re.finditer(_REFERENCE + b"|" + STRING, without_comments(text)):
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


def _module_files(name: str) -> list[str]:
    if name.lower().endswith((".slang", ".md")):
        return [name]
    sources = [f"{name}.slang", f"{name.replace('_', '-')}.slang"]
    return [*sources, *(f"{source}.md" for source in sources)]
