"""Turns any text into an identifier, a string or a comment of C or Python."""

from __future__ import annotations

import keyword
import re
from collections.abc import Callable, Iterable

_NOT_WORD = re.compile(r"\W", re.ASCII)


def word(text: str) -> str:
    """Only letters, digits and underscores, to follow a prefix."""
    return text if text.isascii() and text.isidentifier() else _NOT_WORD.sub("_", text) or "_"


def identifier(text: str) -> str:
    """A word that can stand alone. Two leading underscores belong to the compiler in C, and to the class in Python."""
    text = word(text)
    return "m" + text if text.startswith("__") else "_" + text if text[0].isdigit() else text


def reserved_in_python(name: str) -> bool:
    return keyword.iskeyword(name)


class Scope:
    """Hands out distinct names, adding underscores to one that is reserved or taken."""

    def __init__(
        self,
        clean: Callable[[str], str] = word,
        reserved: Callable[[str], bool] | None = None,
        taken: Iterable[str] = (),
    ) -> None:
        self._clean = clean
        self._reserved = reserved
        self._taken = set(taken)

    def _is_free(self, name: str) -> bool:
        return name not in self._taken and not (self._reserved and self._reserved(name))

    def add(self, text: str) -> str:
        name = self._clean(text)
        while not self._is_free(name):
            name = self._clean(name + "_")
        self._taken.add(name)
        return name

    def add_all(self, texts: Iterable[str]) -> dict[str, str]:
        """Texts that need no escape are served first, so that `lambda` never takes the name of `lambda_`."""
        names = dict.fromkeys(texts, "")
        for text in names:
            if self._clean(text) == text and self._is_free(text):
                names[text] = text
                self._taken.add(text)
        return {text: name or self.add(text) for text, name in names.items()}


def python_module(program: str) -> str:
    """The module of the program with this identifier. No two programs get one name, nor that of a support file."""
    if program[0].isdigit():
        return "_" + program
    if program[0] == "_":
        return "_p" + program
    stem = program.rstrip("_")
    special = keyword.iskeyword(stem) or stem.lower() == "runtime" or stem in ("Reloader", "PROGRAMS")
    return program + "_" if special else program


_PLAIN = frozenset("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_ .,:-/[]()=+<>")


def c_string(text: str) -> str:
    if not _PLAIN.issuperset(text):
        text = "".join(chr(b) if chr(b) in _PLAIN else f"\\{b:03o}" for b in text.encode(errors="replace"))
    return f'"{text}"'


def python_string(text: str) -> str:
    if not _PLAIN.issuperset(text):
        text = "".join(each if each in _PLAIN else f"\\U{ord(each):08x}" for each in text)
    return f'"{text}"'


def remark(text: str) -> str:
    """Text that is safe inside a comment or a docstring of either language."""
    return text if _PLAIN.issuperset(text) else "".join(each if each in _PLAIN else "_" for each in text)
