"""A shader with all the text that its compiler may read."""

import os
import posixpath
from typing import NamedTuple

from xxhash import xxh3_128_hexdigest

from shaderpipe.diagnostics import Diagnostic, Related
from shaderpipe.files.paths import folded
from shaderpipe.source.references import candidates

REFUSED_TEXT = b"#error this file cannot be used\n"


class Sources(NamedTuple):
    """A shader and every file that it could include or import, whichever way each `#if` goes.

    Names are relative to the project's folder, with forward slashes, and may start with `../`.
    """

    root: str
    files: dict[str, bytes]
    """Source text has no byte-order mark and ends its lines with a line feed."""
    includes: dict[tuple[str, str], str | None]
    """From an including file and a reference as it is written there, to the file that was found."""
    include_dirs: tuple[str, ...] = ()
    digest: str = ""
    """Of all this, but for the comments and the spacing that cannot change what is compiled."""
    exact: str = ""
    """Of all this."""
    refusals: tuple[tuple[str, Diagnostic], ...] = ()
    """Why a file has `REFUSED_TEXT` in place of its own. That is an error only if the compiler reaches it."""

    def describe(self) -> dict[str, str]:
        """As tagged fields, for `--explain`."""
        description = {"the source's path": self.root}
        for name, text in self.files.items():
            description[f"file {name}"] = xxh3_128_hexdigest(text)
        for (includer, written), found in self.includes.items():
            description[f"the file that {written} means in {includer}"] = found or ""
        return description

    def line(self, file: str | None, number: int | None) -> str | None:
        text = self.files.get(file or "", REFUSED_TEXT)
        rows = text.split(b"\n", number) if number and text != REFUSED_TEXT else []
        return rows[number - 1].decode(errors="replace") if number and number <= len(rows) else None

    def place(self, file: str, offset: int, message: str = "") -> Related:
        """The line and the column of an offset into a file's bytes."""
        text = self.files[file]
        start, end = text.rfind(b"\n", 0, offset) + 1, text.find(b"\n", offset)
        source = text[start : None if end < 0 else end].decode(errors="replace").rstrip()
        column = len(text[start:offset].decode(errors="replace")) + 1
        return Related(file, text.count(b"\n", 0, offset) + 1, message, source, column)

    def explain(self, diagnostic: Diagnostic) -> Diagnostic:
        """What a compiler said, with the true cause if it ran into a refused file, and with a file if it had none."""
        cause = next((why for name, why in self.refusals if name == diagnostic.file), diagnostic)
        return cause._replace(file=cause.file or self.root)


def aliases(sources: Sources) -> dict[str, str]:
    """Paths that a compiler tries whose file has another name: absolute, in another case, or by `..` and a link."""
    found = {}
    for (includer, written), file in sources.includes.items():
        name = written[1:-1].replace("\\", "/")
        if file and ((written[0] == '"' and "../" in name) or os.path.isabs(name)):
            found[posixpath.join(posixpath.dirname(includer), name)] = file
        elif file:
            places = map(posixpath.normpath, candidates(written, includer, sources.include_dirs, False))
            found |= {each: file for each in places if each not in sources.files and folded(each) == folded(file)}
    return found


def too_large(file: str, limit_mib: int) -> Diagnostic:
    message = f"the source with its includes is larger than the limit of {limit_mib} MiB"
    hint = "look for a header without an include guard, or raise `source_mib` under [limits]"
    return Diagnostic("error", "limit-exceeded", message, file, hint=hint)


def too_deep(file: str, line: int | None, limit: int) -> Diagnostic:
    message = f"includes are nested deeper than the limit of {limit}"
    return Diagnostic("error", "limit-exceeded", message, file, line, hint="raise `include_depth` under [limits]")
