"""Finds a project's config file, and reads it."""

import os
import re

from shaderpipe.config.document import CONFIG_NAME, Document
from shaderpipe.diagnostics import Diagnostic, ShaderpipeError
from shaderpipe.files.recorder import Files, TooLarge

_LARGEST = 16 << 20


def candidates(path: str) -> list[str]:
    """The files that can hold the config of PATH, in order."""
    if os.path.isdir(path):
        return [os.path.join(path, CONFIG_NAME), os.path.join(path, "pyproject.toml")]
    if not os.path.exists(path):
        raise ShaderpipeError(Diagnostic("error", "config-error", f"there is no file or folder at {path}"))
    if not path.lower().endswith(".toml"):
        hint = "give a folder or a .toml file; `shaderpipe reflect` takes a single shader"
        raise ShaderpipeError(Diagnostic("error", "config-error", f"{path} is not a config file", hint=hint))
    return [path]


def load(path: str, files: Files, known: Document | None = None) -> Document:
    """The config of a file or folder. `known` saves checking it again if its text is the same."""
    options = candidates(path)
    root = os.path.dirname(options[0])
    for option in options:
        name = os.path.basename(option)
        try:
            content = files.read(option, _LARGEST)
        except TooLarge:
            message = f"the config is larger than the limit of {_LARGEST >> 20} MiB"
            raise ShaderpipeError(Diagnostic("error", "config-error", message, name)) from None
        if content is None or (name == "pyproject.toml" and b"shaderpipe" not in content and option != path):
            continue
        # A comment in a legacy encoding is harmless. Such a byte in a value is refused by `_parse`.
        document = Document(
            root, name, content.decode("utf-8-sig", "surrogateescape").replace("\r\n", "\n").replace("\r", "\n")
        )
        if known and known[:3] == document[:3]:
            return known
        if parsed := _parse(document):
            return parsed
        if option == path:
            raise ShaderpipeError(document.error_at(None, "there is no [tool.shaderpipe] table", None))
    return Document(root)


def _parse(document: Document) -> Document | None:
    import tomllib

    from shaderpipe.config import schema

    if "\0" in document.text:
        raise ShaderpipeError(document.error_at(1, "the file looks like UTF-16", "save it as UTF-8"))
    try:
        data = tomllib.loads(document.text)
    except (ValueError, RecursionError) as error:
        raise ShaderpipeError(_syntax_error(document, str(error))) from None
    lines = _key_lines(document.text)
    if document.name == "pyproject.toml":
        tool = data.get("tool")
        if not isinstance(tool, dict) or "shaderpipe" not in tool:
            return None
        data = tool["shaderpipe"]
        lines = {key[2:]: line for key, line in lines.items() if key[:2] == ("tool", "shaderpipe")}
    document = document._replace(data=data, lines=lines)
    if problems := schema.check(document):
        raise ShaderpipeError(*problems)
    return document


def _syntax_error(document: Document, text: str) -> Diagnostic:
    message, _, place = text.partition(" (at ")
    match = re.match(r"line (\d+)", place)
    line = int(match[1]) if match else document.text.rstrip("\n").count("\n") + 1
    row = document.text.split("\n")[line - 1]
    hint = None
    if "\\" in row:
        hint = "write paths with forward slashes, or between single quotes"
    elif re.search("[\u201c\u201d\u2018\u2019\u00a0]", row):
        hint = "this line has a typographic quote or a non-breaking space; type a plain one"
    return document.error_at(line, f"this is not valid TOML: {message[:1].lower()}{message[1:]}", hint)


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
