"""Turns the log of glslang into diagnostics."""

import re

from shaderpipe.diagnostics import Diagnostic

_LOG_LINE = r"(ERROR|WARNING|INTERNAL ERROR|UNIMPLEMENTED): (?:(.*?):(\d+): )?(.*)"
_LOG_NOISE = r"\d+ compilation errors|'' : compilation terminated"


def parse_log(log: str) -> tuple[Diagnostic, ...]:
    found: list[Diagnostic] = []
    for line in log.splitlines():
        match = re.match(_LOG_LINE, line)
        if match is None:
            # Some messages go on over several lines, such as a list of the extensions that would serve.
            if found and line.strip():
                found[-1] = found[-1]._replace(message=f"{found[-1].message} {line.strip()}")
            continue
        level, file, number, message = match.groups()
        # Stopping at an error inside a condition leaves that condition open.
        if re.match(_LOG_NOISE, message) or ("missing #endif" in message and found and found[-1].severity == "error"):
            continue
        message = tidied(message)
        number = int(number) if number else None
        if level == "WARNING":
            found.append(Diagnostic("warning", "compile-warning", message, file, number or None))
        else:
            found.append(Diagnostic("error", "compile-error", message, file, number or None))
    return tuple(dict.fromkeys(found))


def tidied(message: str) -> str:
    """glslang starts with the token at fault, even if there is none, and pads its colons."""
    return re.sub(r"^'' : +", "", message.strip()).replace("' :  ", "' : ").replace("' : ", "': ", 1)
