"""Writes the lines of a config, for a hint that shows them."""

import re


def quoted(text: str) -> str:
    escaped = re.sub(r'["\\]', r"\\\g<0>", text)
    return '"' + re.sub(r"[\x00-\x1f\x7f]", lambda match: f"\\u{ord(match[0]):04x}", escaped) + '"'


def program_header(name: str) -> str:
    return f"[programs.{name if re.fullmatch(r'[A-Za-z0-9_-]+', name) else quoted(name)}]"
