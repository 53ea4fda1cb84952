"""manifest.json as text. Each program takes one line, so that one can be replaced without parsing the others."""

from __future__ import annotations

import json
import re
import sys
from collections.abc import Iterable
from typing import Any, NamedTuple

from shaderpipe.config.settings import API_NAMES
from shaderpipe.diagnostics import Diagnostic, ShaderpipeError

NAME = "manifest.json"
FORMAT = 1
MODULE_FOLDERS = ("spv", *API_NAMES[1:])

# On Windows a backslash parts names too, a colon names a stream, and dots and spaces at a name's end are dropped.
_NAME = r"(?![. ]+(?:/|$))[^/\\:\0]+" if sys.platform == "win32" else r"(?!\.\.?(?:/|$))[^/\0]+"
_OURS = re.compile(rf"(?:{'|'.join(MODULE_FOLDERS)}|include|src|python|packs)(?:/{_NAME})+")


class Generated(NamedTuple):
    """All that is published of one program."""

    files: dict[str, bytes]
    """By path below the output folder, in the order in which they are to be written."""
    manifest: dict[str, Any]
    """Its entry."""
    revision: int
    """64 bits that change whenever its modules or its layout do."""


class Manifest(NamedTuple):
    project: str
    files: list[str]
    """Those that belong to no one program."""
    programs: dict[str, dict[str, Any]]


def sources_of(entry: dict[str, Any]) -> list[str]:
    stages = entry.get("stages")
    found = (stage.get("source") for stage in stages if isinstance(stage, dict)) if isinstance(stages, list) else ()
    return [source for source in found if isinstance(source, str)]


def digests_of(entry: dict[str, Any]) -> dict[str, str]:
    digests = entry.get("digests")
    return {name: str(digest) for name, digest in digests.items()} if isinstance(digests, dict) else {}


def is_output(name: object) -> bool:
    """Whether a name that was read from disk is one that we could have written. No other is ever removed."""
    return isinstance(name, str) and _OURS.fullmatch(name) is not None


def may_be_shared(name: str) -> bool:
    """Whether other programs are likely to have the same output."""
    return "/_types/" in name


def entry_text(entry: dict[str, Any]) -> str:
    return json.dumps(entry, separators=(",", ":"))


def text(project: str, files: Iterable[str], entries: dict[str, str]) -> bytes:
    head = json.dumps({"format": FORMAT, "generator": "shaderpipe", "name": project, "files": sorted(files)})
    rows = ",".join(f"\n{json.dumps(name)}: {entries[name]}" for name in sorted(entries))
    return f'{head[:-1]}, "programs": {{{rows}\n}}}}\n'.encode()


def split(data: bytes) -> dict[str, str]:
    """The entries of a manifest that is known to be just as `text` made it."""
    decoder = json.JSONDecoder()
    entries = {}
    for row in data.decode().split("\n")[1:-2]:
        name, end = decoder.raw_decode(row)
        entries[name] = row[end + 2 :].removesuffix(",")
    return entries


def parse(data: bytes, path: str) -> Manifest | None:
    """Any manifest, or None if it is damaged."""
    try:
        top = json.loads(data)
    except (ValueError, RecursionError):
        return None
    if not isinstance(top, dict) or top.get("generator") != "shaderpipe":
        return None
    if isinstance(top.get("format"), int) and top["format"] > FORMAT:
        message = f"{path} has format {top['format']}, and this shaderpipe reads up to {FORMAT}"
        hint = "upgrade shaderpipe, or delete the output folder"
        raise ShaderpipeError(Diagnostic("error", "io-error", message, hint=hint))
    match top:
        case {"name": str(project), "files": list(files), "programs": dict(programs)}:
            whole = {name: entry for name, entry in programs.items() if _is_entry(entry)}
            return Manifest(project, list(filter(is_output, files)), whole)
    return None


def _is_entry(entry: object) -> bool:
    match entry:
        case {"identifier": str(identifier), "files": list(files)}:
            return re.fullmatch(r"[A-Za-z0-9_]+", identifier) is not None and all(map(is_output, files))
    return False
