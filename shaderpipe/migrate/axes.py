"""Finds the axes that make a stage's modules: plain macros where their values are a product, and else named values."""

import itertools
import math
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple, TypeVar

Text = TypeVar("Text", str, list[str])
Macros = dict[str, str]
Rows = dict[str, Macros]
"""The macros of each module, by its name or by what is left of it."""

# A suffix is worth an axis, and the program that comes with it, if it pairs at least this many modules.
_FEWEST_PAIRS = 4


class Family(NamedTuple):
    """The modules of one program."""

    output: str
    defines: Macros
    macro_axes: dict[str, list[str] | None]
    """The values of each, or None for one that is defined or not."""
    named_axes: dict[str, Rows]


def families(rows: Rows) -> Iterator[Family]:
    shared, rows = _without_shared(rows)
    if len(rows) == 1:
        yield Family(next(iter(rows)), shared, {}, {})
    elif found := _product(rows):
        yield Family(found[0], shared, found[1], {})
    else:
        start = re.sub(r"\w*\Z", "", common_start(list(rows)))
        end = re.sub(r"\A\w*", "", common_start([name[len(start) :][::-1] for name in rows])[::-1])
        middles = {name[len(start) : len(name) - len(end)]: macros for name, macros in rows.items()}
        if not all(re.fullmatch(r"\w*", middle, re.ASCII) for middle in middles):
            # The name of a value must be a word.
            yield from (Family(name, shared | macros, {}, {}) for name, macros in rows.items())
            return
        for first, *suffixes in _factored(middles, set()):
            yield _named(first, suffixes, start, end, shared)


def common_start(items: list[Text]) -> Text:
    """Of some strings, or of some lists."""
    first, last = min(items), max(items)
    return first[: next((at for at, (a, b) in enumerate(zip(first, last, strict=False)) if a != b), len(first))]


def _without_shared(rows: Rows) -> tuple[Macros, Rows]:
    first = next(iter(rows.values()))
    shared = {name: text for name, text in first.items() if all(each.get(name) == text for each in rows.values())}
    return shared, {key: {name: each[name] for name in each if name not in shared} for key, each in rows.items()}


def _product(rows: Rows) -> tuple[str, dict[str, list[str] | None]] | None:
    """The name that every combination of the macros' values fills in, if there is one."""
    axes: dict[str, list[str] | None] = {}
    for name in dict.fromkeys(name for each in rows.values() for name in each):
        values = list(dict.fromkeys(each.get(name) for each in rows.values()))
        if None in values and set(values) != {None, "1"}:
            return None
        axes[name] = None if None in values else [value or "" for value in values]
    distinct = {frozenset(each.items()) for each in rows.values()}
    if not len(rows) == len(distinct) == math.prod(len(values or "01") for values in axes.values()):
        return None
    filled = {output: {name: each.get(name, "0") for name in axes} for output, each in rows.items()}
    for template in itertools.islice(_templates(*next(iter(filled.items()))), 2000):
        if all(_fill(template, each) == name for name, each in filled.items()):
            return template, axes
    return None


def _templates(output: str, values: Macros) -> Iterator[str]:
    """Each way to take some text in a name for the value of each macro."""
    if not values:
        yield output
    for at, (name, value) in itertools.product(range(len(output)), values.items()):
        if value and output.startswith(value, at):
            rest = {other: text for other, text in values.items() if other != name}
            yield from (f"{output[:at]}{{{name}}}{tail}" for tail in _templates(output[at + len(value) :], rest))


def _fill(template: str, values: Macros) -> str:
    return re.sub(r"\{(\w+)\}", lambda match: values.get(match[1], ""), template)


def _factored(rows: Rows, tried: set[str]) -> Iterator[list[Rows]]:
    """Lists of axes, each a product. Names that differ in a suffix, and always in the same macros, give an axis."""
    endings = Counter(f"_{name.rpartition('_')[2]}" for name in rows if name.rpartition("_")[0] in rows)
    suffix = next((each for each, count in endings.most_common() if count >= _FEWEST_PAIRS and each not in tried), None)
    if suffix is None:
        yield from [[rows]] if rows else ()
        return
    alike: dict[tuple[frozenset[tuple[str, str]], ...], Rows] = {}
    for name in (name for name in rows if name + suffix in rows):
        without, with_it = rows[name].items(), rows[name + suffix].items()
        change = frozenset(without - with_it), frozenset(with_it - without)
        alike.setdefault(change, {})[name] = dict(each for each in without if each in with_it)
    rest = dict(rows)
    for (off, on), stems in alike.items():
        free = all(name in rest and name + suffix in rest and name + suffix not in stems for name in stems)
        if len(stems) >= _FEWEST_PAIRS and free:
            for name in stems:
                del rest[name], rest[name + suffix]
            axis = {"": dict(sorted(off)), suffix: dict(sorted(on))}
            yield from ([*axes, axis] for axes in _factored(stems, set()))
    yield from _factored(rest, tried | {suffix})


def _named(first: Rows, suffixes: list[Rows], start: str, end: str, shared: Macros) -> Family:
    more, first = _without_shared(first)
    stem = next(iter(first)) if len(first) == 1 else common_start(list(first)).rpartition("_")[0]
    stem += "_" * (len(first) > 1 and bool(stem))
    axes = {"name": {key[len(stem) :]: each for key, each in first.items()}} if len(first) > 1 else {}
    for axis in suffixes:
        name = f"with{max(axis)}"
        axes[f"{name}_{len(axes)}" if name in axes else name] = axis
    return Family(f"{start}{stem}{''.join(f'{{{name}}}' for name in axes)}{end}", shared | more, {}, axes)
