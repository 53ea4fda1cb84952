"""Reads a program's `variants` and `exclude`."""

from typing import Any

from shaderpipe.config.document import Document, Key, suggest
from shaderpipe.config.settings import Axis, Defines, Value, macro_text
from shaderpipe.diagnostics import ShaderpipeError


def as_defines(table: dict[str, Any]) -> Defines:
    return tuple(sorted((name, macro_text(value)) for name, value in table.items()))


def read_axes(document: Document, key: Key, variants: dict[str, Any]) -> tuple[Axis, ...]:
    axes = []
    owners: dict[str, str] = {}
    for name, written in variants.items():
        if written == "ifdef":
            axis = Axis(name, (False, True), ((), ((name, "1"),)))
        elif isinstance(written, dict):
            axis = Axis(name, tuple(written), tuple(map(as_defines, written.values())))
        else:
            axis = Axis(name, tuple(written))
        if len(set(map(macro_text, axis.values))) < len(axis.values):
            raise ShaderpipeError(document.diagnostic((*key, name), "a value stands twice"))
        for macro in sorted(axis.macro_names()):
            if owners.setdefault(macro, name) != name:
                message, hint = f"the axis `{owners[macro]}` also sets {macro}", "let one axis decide each macro"
                raise ShaderpipeError(document.diagnostic((*key, name), message, hint))
        axes.append(axis)
    return tuple(axes)


def read_exclusion(
    document: Document, key: Key, rule: dict[str, Any], axes: tuple[Axis, ...]
) -> tuple[tuple[str, Value], ...]:
    values = {axis.name: {macro_text(value): value for value in axis.values} for axis in axes}
    for name, value in rule.items():
        if name not in values:
            message, hint = f"`{name}` is not in `variants`", suggest(name, values, "axes")
            raise ShaderpipeError(document.diagnostic(key, message, hint, name))
        if macro_text(value) not in values[name]:
            message, hint = f"{name} is never {value}", suggest("", values[name], "values")
            raise ShaderpipeError(document.diagnostic(key, message, hint, name))
    return tuple((name, values[name][macro_text(value)]) for name, value in rule.items())


def falses(defines: list[dict[str, Any]], variants: dict[str, Any]) -> tuple[str, ...]:
    """The macros that stand for "off" and are defined all the same."""
    named = (macros for axis in variants.values() if isinstance(axis, dict) for macros in axis.values())
    found = {name for table in (*defines, *named) for name, value in table.items() if value is False}
    found -= variants.keys()
    return tuple(sorted(found | {name for name, axis in variants.items() if isinstance(axis, list) and 0 in axis}))
