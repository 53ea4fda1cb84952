"""Makes what a diagnostic says of the config true of this project's.

Everywhere else, messages are written as for a `shaderpipe.toml`: "under [compile]", "in the config".
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from shaderpipe.config.document import CONFIG_NAME, PYPROJECT, Document
from shaderpipe.diagnostics import Diagnostic, ShaderpipeError

TABLES = ("project", "compile", "profiles", "check", "programs", "sets", "bindings", "limits", "cache", "cluster")
_INCLUDABLE = ("programs", "sets")
_MENTION = (
    rf"(?<![^\s(])(?P<before>(?:under )?`?)\[(?P<table>{'|'.join(TABLES)})"
    r'(?P<rest>(?:\.(?:"(?:[^"\\\n]|\\.)*"|[^\s\].]+))*)\](?P<after>`?)(?P<placed> in \w)?'
)
_THE_CONFIG = r"\b(in|to) the (?:main )?config\b(?!')"


def worded(diagnostic: Diagnostic, main: Document) -> Diagnostic:
    """Doing it twice changes nothing more."""
    # The other lines of a message quote a shader or a compiler.
    first, newline, rest = diagnostic.message.partition("\n")
    hint = diagnostic.hint and worded_text(diagnostic.hint, main, diagnostic.file)
    return diagnostic._replace(message=worded_text(first, main, diagnostic.file) + newline + rest, hint=hint)


def worded_text(text: str, main: Document, shown_in: str | None = None) -> str:
    if "[" not in text and "config" not in text:
        return text
    included = _is_included(shown_in, main)
    names_a_file = bool(re.search(_THE_CONFIG, text))
    name = main.name or f"a new {CONFIG_NAME}"

    def mention(found: re.Match[str]) -> str:
        table, rest, home = found["table"], found["rest"], name
        if table in _INCLUDABLE:
            declaring = main.declaring(table, rest[1:].strip('"')).name
            home = declaring if declaring and declaring != main.name else (included and shown_in) or name
        prefix = "tool.shaderpipe." * (home == name == PYPROJECT)
        # Nobody needs to be told of the usual file, or of the one that they are looking at.
        evident = home == shown_in or (home == CONFIG_NAME and not included) or names_a_file or found["placed"]
        place = "" if evident or (home == name and not found["before"].startswith("under")) else f" in {home}"
        return f"{found['before']}[{prefix}{table}{rest}]{found['after']}{place}{found['placed'] or ''}"

    text = re.sub(_MENTION, mention, text)
    # Which of several files is meant, only the writer of a message can say.
    vague = main.included and "[" not in text
    return text if vague else re.sub(_THE_CONFIG, lambda found: f"{found[1]} {name}", text)


@contextmanager
def wording(main: Document) -> Iterator[None]:
    """For the errors that end a command."""
    try:
        yield
    except ShaderpipeError as error:
        error.diagnostics = tuple(worded(each, main) for each in error.diagnostics)
        raise


def _is_included(file: str | None, main: Document) -> bool:
    return bool(
        file and file != main.name and (file.endswith(".toml") or any(file == each[1] for each in main.included))
    )
