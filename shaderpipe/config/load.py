"""Finds a project's config file, and reads it."""

import os
import posixpath
import re
from contextlib import suppress
from typing import Protocol

from shaderpipe.config.document import CONFIG_NAME, PYPROJECT, Document
from shaderpipe.config.wording import wording
from shaderpipe.diagnostics import Diagnostic, ShaderpipeError
from shaderpipe.files.disk import ABSENT, UNREADABLE
from shaderpipe.files.paths import Spellings, relative_to
from shaderpipe.files.recorder import Files, TooLarge

_LARGEST = 16 << 20
_DEEPEST = 64


def candidates(path: str) -> list[str]:
    """The files that can hold the config of PATH, in order."""
    if os.path.isdir(path):
        return [os.path.join(path, CONFIG_NAME), os.path.join(path, PYPROJECT)]
    if not os.path.exists(path):
        raise ShaderpipeError(Diagnostic("error", "config-error", f"there is no file or folder at {path}"))
    if not path.lower().endswith(".toml"):
        hint = "give a folder or a .toml file; `shaderpipe reflect` takes a single shader"
        raise ShaderpipeError(Diagnostic("error", "config-error", f"{path} is not a config file", hint=hint))
    return [path]


class Checked(Protocol):
    """Spares checking a text that has passed before, which takes longer than a small build."""

    def recall(self, blank: Document, included: bool) -> Document | None: ...

    def remember(self, document: Document, included: bool) -> None: ...


def load(path: str, files: Files, known: Checked | None = None) -> Document:
    """The config of a file or folder."""
    options = candidates(path)
    root = os.path.dirname(options[0])
    for option in options:
        name = os.path.basename(option)
        content = _read(files, option, name)
        if content is None or (name == PYPROJECT and b"shaderpipe" not in content and option != path):
            continue
        with wording(Document(root, name)):
            if parsed := _checked(root, name, content, known):
                return parsed._replace(included=tuple(map(tuple, _included(parsed, files, known))))
        if option == path:
            raise ShaderpipeError(Document(root, name).error_at(None, "there is no [tool.shaderpipe] table", None))
    return Document(root)


def nearest(folder: str, files: Files) -> str | None:
    """The path of the config of a folder, or of the first folder above it that has one. The config is not checked."""
    while not (path := config_in(folder, files)):
        if folder == (folder := os.path.dirname(folder)):
            return None
    return path


def config_in(folder: str, files: Files) -> str | None:
    if files.digest(path := os.path.join(folder, CONFIG_NAME)) not in (ABSENT, UNREADABLE):
        return path
    return path if has_our_table(path := os.path.join(folder, PYPROJECT), files) else None


def has_our_table(pyproject: str, files: Files) -> bool:
    with suppress(OSError, TooLarge):
        text = files.read(pyproject, _LARGEST) or b""
        return b"shaderpipe" in text and ("tool", "shaderpipe") in _key_lines(text.decode("utf-8-sig", "replace"))
    return False


def _read(files: Files, path: str, name: str) -> bytes | None:
    try:
        return files.read(path, _LARGEST)
    except TooLarge:
        message = f"the config is larger than the limit of {_LARGEST >> 20} MiB"
        raise ShaderpipeError(Diagnostic("error", "config-error", message, name)) from None


def _checked(root: str, name: str, content: bytes, known: Checked | None, included: bool = False) -> Document | None:
    # A comment in a legacy encoding is harmless. Such a byte in a value is refused by `_parse`.
    text = content.decode("utf-8-sig", "surrogateescape").replace("\r\n", "\n").replace("\r", "\n")
    blank = Document(root, name, text)
    if known and (document := known.recall(blank, included)):
        return document
    if (document := _parse(blank, included)) and known:
        known.remember(document, included)
    return document


def _included(main: Document, files: Files, known: Checked | None) -> list[Document]:
    """Each file once, however many include it."""
    spellings = Spellings(main.root)
    found: dict[str, Document] = {}

    def follow(document: Document, above: tuple[str, ...]) -> None:
        for written in document.data.get("include", ()):
            path = os.path.join(main.root, posixpath.dirname(above[-1]), written.replace("\\", "/"))
            name = spellings.first(relative_to(main.root, os.path.normpath(path)))
            if name in above or len(above) > _DEEPEST:
                circle = ", ".join((*above[above.index(name) :], name)) if name in above else None
                message = f"the includes make a circle: {circle}" if circle else f"includes nest deeper than {_DEEPEST}"
                raise ShaderpipeError(document.diagnostic(("include",), message, "take one of them out", written))
            if name not in found:
                content = _read(files, included_path(main, name), name)
                if content is None or not (parsed := _checked(main.root, name, content, known, included=True)):
                    hint = f"the path is relative to {document.name}"
                    raise ShaderpipeError(
                        document.diagnostic(("include",), f"there is no file {written}", hint, written)
                    )
                found[name] = parsed
                follow(parsed, (*above, name))

    follow(main, (spellings.first(main.name or ""),))
    return list(found.values())


def included_path(main: Document, name: str) -> str:
    return os.path.normpath(os.path.join(main.root, name))


def _parse(document: Document, included: bool) -> Document | None:
    import tomllib

    from shaderpipe.config import schema

    if "\0" in document.text:
        raise ShaderpipeError(document.error_at(1, "the file looks like UTF-16", "save it as UTF-8"))
    try:
        data = tomllib.loads(document.text)
    except (ValueError, RecursionError) as error:
        raise ShaderpipeError(_syntax_error(document, str(error))) from None
    lines = _key_lines(document.text)
    if document.name == PYPROJECT and not included:
        tool = data.get("tool")
        if not isinstance(tool, dict) or "shaderpipe" not in tool:
            return None
        data = tool["shaderpipe"]
        lines = {key[2:]: line for key, line in lines.items() if key[:2] == ("tool", "shaderpipe")}
    document = document._replace(data=data, lines=lines)
    if problems := schema.check(document, included):
        raise ShaderpipeError(*problems)
    return document


def _syntax_error(document: Document, text: str) -> Diagnostic:
    message, _, place = text.partition(" (at ")
    match = re.match(r"line (\d+), column (\d+)", place)
    line = int(match[1]) if match else document.text.rstrip("\n").count("\n") + 1
    row = document.text.split("\n")[line - 1]
    hint = None
    if "\\" in row:
        hint = "write paths with forward slashes, or between single quotes"
    elif re.search("[\u201c\u201d\u2018\u2019\u00a0]", row):
        hint = "this line has a typographic quote or a non-breaking space; type a plain one"
    elif bare := re.search(r"=\s*\[?\s*([A-Za-z_./][\w./-]*)\s*(?:[],#]|$)", row):
        word = bare[1]
        if word not in ("true", "false"):
            hint = f"write {word.lower()}" if word in ("True", "False") else f'put text in quotes: "{word}"'
    found = document.error_at(line, f"this is not valid TOML: {message[:1].lower()}{message[1:]}", hint)
    return found._replace(column=int(match[2]) if match else None)


def _key_lines(text: str) -> dict[tuple[str, ...], int]:
    """Where each table and each key that starts a line first stands. `tomllib` keeps no positions."""
    part = r"""[\w-]+|"[^"]*"|'[^']*'"""
    statement = re.compile(rf"\s*(\[\[?)?\s*((?:{part})(?:\s*\.\s*(?:{part}))*)\s*(?(1)\]\]?\s*(?:#|$)|=)")
    lines: dict[tuple[str, ...], int] = {}
    table: tuple[str, ...] = ()
    for number, row in enumerate(text.split("\n"), 1):
        if match := statement.match(row):
            key = tuple(name.strip("\"'") for name in re.findall(part, match[2]))
            table, key = (key, key) if match[1] else (table, table + key)
            for count in range(1, len(key) + 1):
                lines.setdefault(key[:count], number)
    return lines
