"""Finds and reads a project's config, and knows the line of each key."""

import os
import re
from typing import Any, NamedTuple

from shaderpipe.diagnostics import Diagnostic, ShaderpipeError
from shaderpipe.files.recorder import Files, TooLarge

CONFIG_NAME = "shaderpipe.toml"
_LARGEST = 16 << 20

Key = tuple[str | int, ...]


class Document(NamedTuple):
    """A config that has passed the schema. It is plain data, so a later build can use it without pydantic."""

    root: str
    name: str | None = None
    """None if the project has no config file."""
    text: str = ""
    data: dict[str, Any] = {}  # noqa: RUF012
    lines: dict[tuple[str, ...], int] = {}  # noqa: RUF012

    def line(self, key: Key, word: str | None = None) -> int | None:
        """The line of a key, or of `word` in its value. Inside inline tables it is the first likely line."""
        names = tuple(part for part in key if isinstance(part, str))
        known = next((count for count in range(len(names), 0, -1) if names[:count] in self.lines), 0)
        if not known:
            return None
        line = self.lines[names[:known]]
        sought = [rf"(?<![\w-]){re.escape(name)}[\"']?\s*=" for name in names[known:]] + [re.escape(word or "")]
        if len(sought) > 1 or word:
            rows = self.text.split("\n")
            for pattern in sought:
                end = min((start for start in self.lines.values() if start > line), default=len(rows) + 1)
                line = next((row for row in range(line, end) if re.search(pattern, rows[row - 1])), line)
        return line

    def diagnostic(self, key: Key, message: str, hint: str | None = None, word: str | None = None) -> Diagnostic:
        path = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in key).removeprefix(".")
        return _diagnostic(self, self.line(key, word), f"{path}: {message}" if path else message, hint)


def suggest(word: str, known: Any, noun: str = "keys") -> str:
    """A hint for a word that is not among the known ones."""
    import difflib

    names = sorted(known)
    if close := difflib.get_close_matches(word, names, 1):
        return f"did you mean `{close[0]}`?"
    return f"the {noun} are {', '.join(names[:20])}{', ...' * (len(names) > 20)}" if names else f"there are no {noun}"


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
            raise ShaderpipeError(_diagnostic(document, None, "there is no [tool.shaderpipe] table", None))
    return Document(root)


def _parse(document: Document) -> Document | None:
    import tomllib

    from shaderpipe.config import schema

    if "\0" in document.text:
        raise ShaderpipeError(_diagnostic(document, 1, "the file looks like UTF-16", "save it as UTF-8"))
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
    return _diagnostic(document, line, f"this is not valid TOML: {message[:1].lower()}{message[1:]}", hint)


def _diagnostic(document: Document, line: int | None, message: str, hint: str | None) -> Diagnostic:
    source = document.text.split("\n")[line - 1].encode(errors="replace").decode() if line else None
    return Diagnostic("error", "config-error", message, document.name, line, source, hint=hint)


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
