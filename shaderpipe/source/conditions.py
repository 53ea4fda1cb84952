"""Works out which `#if` branches are live, well enough to choose between two declarations of one name.

Only a diagnostic's line depends on it, so whatever it cannot evaluate counts as false. `value_of` never guesses.
"""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Iterator
from itertools import chain, islice

_TOKEN = re.compile(r"\w+|&&|\|\||[<>=!]=|<<|>>|\S")
_DEFINITION = re.compile(r"(\w+)(\()?(.*)", re.DOTALL)
_MOST_TOKENS = 400

_UNARY: dict[str, Callable[[int], int]] = {"!": operator.not_, "-": operator.neg, "+": int, "~": operator.invert}
# From the loosest binding to the tightest.
_LEVELS: tuple[dict[str, Callable[[int, int], int]], ...] = (
    {"||": lambda a, b: bool(a or b)},
    {"&&": lambda a, b: bool(a and b)},
    {"|": operator.or_},
    {"^": operator.xor},
    {"&": operator.and_},
    {"==": operator.eq, "!=": operator.ne},
    {"<": operator.lt, ">": operator.gt, "<=": operator.le, ">=": operator.ge},
    {"<<": lambda a, b: a << b % 64, ">>": lambda a, b: a >> b % 64},
    {"+": operator.add, "-": operator.sub},
    {"*": operator.mul, "/": lambda a, b: b and a // b, "%": lambda a, b: b and a % b},
)
_BINARY = {sign: (level, apply) for level, signs in enumerate(_LEVELS) for sign, apply in signs.items()}


class Preprocessor:
    """Follows directives in the order in which a compiler meets them."""

    def __init__(self, macros: dict[str, str]) -> None:
        self._macros = macros
        self.live = True
        # For each open `#if`: whether the text around it is live, and whether a branch has been taken.
        self._open: list[tuple[bool, bool]] = []

    def follow(self, name: str, argument: str) -> None:
        if name in ("if", "ifdef", "ifndef"):
            prefix = {"if": "", "ifdef": "defined ", "ifndef": "!defined "}[name]
            self._enter(self.live, False, prefix + argument)
        elif name in ("elif", "else") and self._open:
            self._enter(*self._open.pop(), argument if name == "elif" else "1")
        elif name == "endif" and self._open:
            self.live, _ = self._open.pop()
        elif self.live and (match := _DEFINITION.match(argument)):
            if name == "define":
                self._macros[match[1]] = "" if match[2] else match[3]
            elif name == "undef":
                self._macros.pop(match[1], None)
            elif name == "version":
                self._macros["__VERSION__"] = match[1]
            elif name == "extension":
                self._macros[match[1]] = "1"

    def _enter(self, outer: bool, taken: bool, condition: str) -> None:
        self.live = outer and not taken and self._holds(condition)
        self._open.append((outer, taken or self.live))

    def _holds(self, condition: str) -> bool:
        try:
            return bool(_evaluate(list(islice(self._expand(condition, ()), _MOST_TOKENS))[::-1]))
        except (IndexError, ValueError, RecursionError):
            return False

    def _expand(self, text: str, within: tuple[str, ...]) -> Iterator[str]:
        testing = False
        for token in _TOKEN.findall(text):
            if token == "defined":
                testing = True
            elif not token.isidentifier():
                yield token
            elif testing:
                testing = False
                yield str(int(token in self._macros))
            elif self._macros.get(token, "").strip() and token not in within:
                yield from self._expand(self._macros[token], (*within, token))
            else:
                yield str(int(token == "true"))


def _evaluate(tokens: list[str], lowest: int = 0) -> int:
    """Takes an expression off a reversed list of tokens."""
    token = tokens.pop()
    if token == "(":
        value = _evaluate(tokens)
        tokens.pop()
    elif token in _UNARY:
        value = _UNARY[token](_evaluate(tokens, len(_LEVELS)))
    else:
        value = int(token.rstrip("uUlL"), 16 if token[:2] in ("0x", "0X") else 8 if token[0] == "0" else 10)
    while tokens and tokens[-1] in _BINARY and _BINARY[tokens[-1]][0] >= lowest:
        level, apply = _BINARY[tokens.pop()]
        value = apply(value, _evaluate(tokens, level + 1))
    return value


def value_of(expression: str, constant: Callable[[str], str | None]) -> int | None:
    """Of whole numbers, and of names whose own expressions `constant` gives. None if it is anything else."""

    def expand(text: str) -> Iterator[str]:
        for token in _TOKEN.findall(text):
            yield from chain("(", expand(constant(token) or "?"), ")") if token.isidentifier() else (token,)

    try:
        tokens = list(islice(expand(expression), _MOST_TOKENS))[::-1]
        value = _evaluate(tokens)
    except (IndexError, ValueError, RecursionError):
        return None
    return None if tokens else value
