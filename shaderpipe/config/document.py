"""A config as it was written, and the line of each key."""

import re
from typing import Any, NamedTuple

from shaderpipe.diagnostics import Diagnostic

CONFIG_NAME = "shaderpipe.toml"
PYPROJECT = "pyproject.toml"

Key = tuple[str | int, ...]


class Document(NamedTuple):
    """A config that has passed the schema. It is plain data, so a later build can use it without pydantic."""

    root: str
    name: str | None = None
    """None if the project has no config file."""
    text: str = ""
    data: dict[str, Any] = {}  # noqa: RUF012
    lines: dict[tuple[str, ...], int] = {}  # noqa: RUF012
    included: tuple[tuple[Any, ...], ...] = ()
    """The fields of each file that `include` leads to, however deep. Their names are relative to `root`."""

    def every(self) -> list["Document"]:
        return [self, *(Document(*fields) for fields in self.included)]

    def declaring(self, section: str, name: str) -> "Document":
        """The file that has a program or a set."""
        return next((each for each in self.every() if name in each.data.get(section, ())), self)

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
        path = "tool.shaderpipe." * bool(path and self.name == PYPROJECT) + path
        found = self.error_at(self.line(key, word), f"{path}: {message}" if path else message, hint)
        for sought in filter(None, (word, *(part for part in key[-1:] if isinstance(part, str)))):
            if match := re.search(rf"(?<![\w-]){re.escape(sought)}(?![\w-])", found.source or ""):
                return found._replace(column=match.start() + 1)
        return found

    def error_at(self, line: int | None, message: str, hint: str | None) -> Diagnostic:
        return Diagnostic("error", "config-error", message, self.name, line, self.row(line), hint=hint)

    def row(self, line: int | None) -> str | None:
        rows = self.text.split("\n", line) if line else []
        return rows[line - 1].encode(errors="replace").decode() if line and line <= len(rows) else None


def suggest(word: str, known: Any, noun: str = "keys") -> str:
    """A hint for a word that is not among the known ones."""
    import difflib

    names = sorted(known)
    if close := difflib.get_close_matches(word, names, 1):
        return f"did you mean `{close[0]}`?"
    return f"the {noun} are {', '.join(names[:20])}{', ...' * (len(names) > 20)}" if names else f"there are no {noun}"
