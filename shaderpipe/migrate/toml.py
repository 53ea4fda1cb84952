"""Writes a config as a person would: a line for each short program, and a table for each with many named values."""

import json
import re

from shaderpipe.migrate.axes import WIDEST
from shaderpipe.migrate.programs import Config, Table


def config_text(name: str, config: Config) -> str:
    lines = ["[project]", f"name = {value(name)}", "sources = []  # every program is declared"]
    lines.append('generate = []  # add "c" or "python" for bindings')
    lines += [f"exclude = {value(config.exclude)}"] * bool(config.exclude)
    lines += ["", "[compile]", *_pairs(config.compile)] if config.compile else []
    inline = {name: f"{key(name)} = {value(table)}" for name, table in config.programs.items()}
    named = {name: each for name, each in config.programs.items() if _named_axes(each) and len(inline[name]) > WIDEST}
    plain = [line for name, line in inline.items() if name not in named]
    lines += ["", "[programs]", *plain] if plain else []
    for name, table in named.items():
        lines += ["", f"[programs.{key(name)}]", *_pairs({k: v for k, v in table.items() if k != "variants"})]
        for axis, rows in _named_axes(table).items():
            short = len(whole := f"variants.{axis} = {value(rows)}") <= WIDEST
            lines += [whole] if short else (f"variants.{axis}.{key(each)} = {value(rows[each])}" for each in rows)
    return "\n".join([*lines, ""])


def key(name: str) -> str:
    return name if re.fullmatch(r"[\w-]+", name, re.ASCII) else value(name)


def value(item: object) -> str:
    if isinstance(item, dict):
        return f"{{ {', '.join(_pairs(item))} }}" if item else "{}"
    if isinstance(item, list):
        return f"[{', '.join(map(value, item))}]"
    return json.dumps(item, ensure_ascii=False).replace("\x7f", "\\u007f")


def _pairs(table: Table) -> list[str]:
    """A key with a dot is one of a compiler's table."""
    return [f"{'.'.join(map(key, name.split('.')))} = {value(item)}" for name, item in table.items()]


def _named_axes(table: Table) -> Table:
    return {name: axis for name, axis in table.get("variants", {}).items() if isinstance(axis, dict)}
