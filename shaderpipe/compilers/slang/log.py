"""Turns what Slang says under `-enable-machine-readable-diagnostics` into diagnostics."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Container, Iterable

from shaderpipe.diagnostics import Diagnostic, Related

# The code, the kind, the file, two pairs of line and column, and the text, which may go on over several lines.
_RECORD = re.compile(r"^(E\d*)\t([^\t\n]+)\t([^\t\n]*)\t(\d+)\t(\d+)\t\d+\t\d+\t", re.MULTILINE)
_BOILERPLATE = re.compile(r"\s*(?:For assistance, file an issue|Usage: slangc).*", re.DOTALL)
_MOST_NOTES = 8


def parse_log(log: str, files: Container[str], columns: bool = False) -> tuple[Diagnostic, ...]:
    """Places outside `files`, such as in Slang's own modules, are left out.

    `columns` are those of the text that Slang was given, which may not be the author's.
    """
    fields = iter(_RECORD.split(log)[1:])
    found: list[Diagnostic] = []
    previous = ""
    for code, kind, path, number, column, text in zip(*[fields] * 6, strict=True):
        path = posixpath.normpath(path.replace("\\", "/"))
        file, line = (path, int(number) or None) if path in files else (None, None)
        text = " ".join(_BOILERPLATE.sub("", text).replace("SLANG_parameterGroup_", "").split())
        at = int(column) or None if columns and line else None
        if kind == "warning":
            found.append(Diagnostic("warning", "compile-warning", f"{text} [{code}]", file, line, column=at))
        elif kind.endswith("error"):
            found.append(Diagnostic("error", "compile-error", f"{text} [{code}]", file, line, column=at))
        elif found and text:
            last = found[-1]
            if kind == "span" and previous not in ("span", "note", "note-span"):
                found[-1] = last._replace(message=with_detail(last.message, text))
            elif file and len(last.related) < _MOST_NOTES:
                found[-1] = last._replace(related=(*last.related, Related(file, line, text, column=at)))
        previous = kind
    # "Compilation ceased" only says that an earlier error was the last.
    return tuple(dict.fromkeys(each for each in found if len(found) == 1 or not each.message.endswith("[E40003]")))


def with_detail(message: str, detail: str) -> str:
    """The detail is either the title again with the names filled in, or something more."""
    title, _, code = message.rpartition(" ")
    return f"{detail} {code}" if title in detail else f"{title}: {detail} {code}"


def errors_in(said: Iterable[Diagnostic]) -> tuple[Diagnostic, ...]:
    return tuple(each for each in said if each.severity == "error")
