"""Works out which `#if` branches are live, well enough to choose between two declarations of one name.

No output depends on it. For a diagnostic's line, whatever it cannot evaluate counts as false. `value_of` never guesses.
"""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Iterator
from itertools import chain, islice

_TOKEN = re.compile(r"\w+|&&|\|\||[<>=!]=|<<|>>|\S")
_DEFINITION = re.compile(r"(\w+)(\()?(.*)", re.DOTALL)
_COMPILERS_OWN = re.compile(r"GL_|__(?i:slang|hlsl|shader|spirv|dxc|target|clang|version|line|file)")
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

    def __init__(self, macros: dict[str, str], cautious: bool = False) -> None:
        """If it is `cautious`, every branch that a compiler might take is live."""
        self._macros, self._cautious = macros, cautious
        self._doubtful: set[str] = set()
        self.live = True
        # For each open `#if`: whether the text around it is live, whether a branch has been taken, and whether that
        # is in doubt.
        self._open: list[tuple[bool, bool, bool]] = []

    def follow(self, name: str, argument: str) -> None:
        if name in ("if", "ifdef", "ifndef"):
            prefix = {"if": "", "ifdef": "defined ", "ifndef": "!defined "}[name]
            self._enter(self.live, False, False, prefix + argument)
        elif name in ("elif", "else") and self._open:
            self._enter(*self._open.pop(), argument if name == "elif" else "1")
        elif name == "endif" and self._open:
            self.live = self._open.pop()[0]
        elif self.live and (match := _DEFINITION.match(argument)):
            if name in ("define", "undef") and any(doubt for _, _, doubt in self._open):
                self._doubtful.add(match[1])
            if name == "define":
                self._macros[match[1]] = "" if match[2] else match[3]
            elif name == "undef":
                self._macros.pop(match[1], None)
            elif name == "version":
                self._macros["__VERSION__"] = match[1]
            elif name == "extension":
                self._macros[match[1]] = "1"

    def _enter(self, outer: bool, taken: bool, doubt: bool, condition: str) -> None:
        holds = outer and not taken and self._holds(condition)
        self.live = holds is not False
        self._open.append((outer, taken or bool(holds), doubt or holds is None))

    def _holds(self, condition: str) -> bool | None:
        """None if it is in doubt."""
        try:
            tokens = list(islice(self._expand(condition, ()), _MOST_TOKENS))[::-1]
            holds = bool(_evaluate(tokens))
        except (IndexError, ValueError, RecursionError):
            return None if self._cautious else False
        return None if tokens and self._cautious else holds

    def _expand(self, text: str, within: tuple[str, ...]) -> Iterator[str]:
        testing = False
        for token in _TOKEN.findall(text):
            if token == "defined":
                testing = True
            elif not token.isidentifier():
                yield token
            elif self._cautious and (
                token in self._doubtful or (token not in self._macros and _COMPILERS_OWN.match(token))
            ):
                raise ValueError(token)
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
