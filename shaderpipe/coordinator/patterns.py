"""Paths with `*`, which matches within one name, and `**`, which also crosses folders."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

WILDCARD = re.compile(r"\*\*/\*|\*\*|\*")


class Pattern(NamedTuple):
    """A path with one wildcard, as in Make."""

    start: str
    end: str
    deep: bool

    @staticmethod
    def of(path: str) -> "Pattern | None":
        found = WILDCARD.search(path)
        return found and Pattern(path[: found.start()], path[found.end() :], found[0] != "*")

    @property
    def folder(self) -> str:
        return self.start.rpartition("/")[0] or ("/" if self.start[:1] == "/" else ".")

    def stem(self, path: str) -> str | None:
        """What the wildcard stands for in a path."""
        stem = path[len(self.start) : len(path) - len(self.end)]
        return stem if stem and self.filled(stem) == path and (self.deep or "/" not in stem) else None

    def filled(self, stem: str) -> str:
        return self.start + stem + self.end


def matcher(patterns: Iterable[str]) -> Callable[[str], object]:
    """Whether a path, or a folder above it, matches any of some patterns, each of which may have several wildcards."""
    words = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*"}
    parts = (re.split(r"(\*\*/|\*\*|\*)", re.sub(r"\*{3,}", "**", each)) for each in patterns)
    choices = ["".join(words.get(part) or re.escape(part) for part in each) for each in parts]
    return re.compile(f"(?:{'|'.join(choices)})(?:/|$)" if choices else "(?!)", re.DOTALL).match
