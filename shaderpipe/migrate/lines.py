"""Splits the lines that a build prints into commands, as a POSIX shell or Windows would."""

import re
import shlex
from collections.abc import Iterator

_WINDOWS = re.compile(r"\.exe\b|\b[A-Za-z]:\\|[\w.]\\[\w.]", re.IGNORECASE)
_THROUGH_CMD = re.compile(r'\s*\S*cmd(?:\.exe)?"?\s+/[cC]\s+"(.*)"\s*')
_WINDOWS_WORD = re.compile(r'&&?|\|\|?|(?:"(?:\\"|[^"])*+"?|\\"|[^\s"&|])++')
_SEPARATORS = ("&&", "||", "&", "|", ";", "(", ")")


def logical_lines(text: str) -> Iterator[tuple[int, str]]:
    """Each with the number of its first row. A row that ends in ` \\` or ` ^` goes on in the next."""
    start, rows = 0, []
    for number, row in enumerate([*text.splitlines(), ""], 1):
        start = start or number
        rows.append(row[:-1] if (more := row.endswith((" \\", "\t\\", " ^"))) else row)
        if not more:
            yield start, " ".join(rows)
            start, rows = 0, []


def commands(line: str) -> list[list[str]]:
    """Raises ValueError if a quote is not closed."""
    if _WINDOWS.search(line):
        inner = _THROUGH_CMD.fullmatch(line)
        words = [re.sub(r'\\(")|"', r"\1", word) for word in _WINDOWS_WORD.findall(inner[1] if inner else line)]
    else:
        lexer = shlex.shlex(line, posix=True, punctuation_chars="&|;")
        lexer.whitespace_split, lexer.commenters = True, ""
        words = list(lexer)
    found: list[list[str]] = [[]]
    for word in words:
        if word in _SEPARATORS:
            found.append([])
        else:
            found[-1].append(word)
    return [each for each in found if each]
