"""Finds the axes that make a stage's modules: plain macros where their values are a product, and else named values."""

import itertools
import math
import re
from collections.abc import Iterator
from typing import NamedTuple, TypeVar

Text = TypeVar("Text", str, list[str])
Macros = dict[str, str]
Rows = dict[str, Macros]
"""The macros of each module, by its name or by what is left of it."""
Product = list[Rows]
"""Axes whose values, joined in every way, make names."""

# A product is worth a program of its own if it saves more than this.
_LINES_OF_A_PROGRAM = 4
_CANDIDATES = 32
WIDEST = 200
"""Of a line that holds a whole axis or a whole program."""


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
        yield from (_named(axes, start, end, shared) for axes in _factored(middles))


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


def _factored(rows: Rows) -> list[Product]:
    """The products that make every row once, in the fewest lines that we can find."""
    best, taken = [[rows]], list[Product]()
    while rows:
        heads, tails = _best_product(rows)
        made = {head + tail for head in heads for tail in tails}
        if (len(heads) - 1) * (len(tails) - 1) < (1 if 2 * len(made) > len(rows) else _LINES_OF_A_PROGRAM):
            break
        ways = itertools.product(([[heads]], _factored(heads)), ([[tails]], _factored(tails)))
        taken += min(([a + b for a in starts for b in ends] for starts, ends in ways), key=_lines)
        rows = {name: each for name, each in rows.items() if name not in made}
        best = min(taken + [[rows]] * bool(rows), best, key=_lines)
    return best


def _lines(products: list[Product]) -> int:
    """Roughly, as a short axis is written on one."""
    axes = [axis for product in products for axis in product]
    return _LINES_OF_A_PROGRAM * len(products) + sum(len(axis) if len(repr(axis)) > WIDEST else 1 for axis in axes)


def _best_product(rows: Rows) -> tuple[Rows, Rows]:
    """The starts of names that are followed by the same endings, where each ending always has the same macros."""
    endings: dict[str, Rows] = {}
    for name, macros in rows.items():
        for cut in re.finditer(r"(?=_)|\Z", name):
            endings.setdefault(name[: cut.start()], {})[name[cut.start() :]] = macros
    alike: dict[object, list[Rows]] = {}
    for following in endings.values():
        tails = _without_shared(following)[1]
        alike.setdefault(frozenset((tail, frozenset(each.items())) for tail, each in tails.items()), []).append(tails)
    likely = sorted(alike.values(), key=lambda each: -len(each) * (len(each[0]) - 1))[:_CANDIDATES]
    products = ((_heads_before(each[0], endings), each[0]) for each in likely)
    return max(products, key=lambda each: (len(each[0]) - 1) * (len(each[1]) - 1))


def _heads_before(tails: Rows, endings: dict[str, Rows]) -> Rows:
    heads: Rows = {}
    made: set[str] = set()
    for head, following in endings.items():
        if tails.keys() <= following.keys() and made.isdisjoint(names := [head + tail for tail in tails]):
            shared, own = _without_shared({tail: following[tail] for tail in tails})
            if own == tails:
                heads[head] = shared
                made.update(names)
    return heads


def _named(axes: Product, start: str, end: str, shared: Macros) -> Family:
    named: dict[str, Rows] = {}
    for axis in axes:
        more, axis = _without_shared(axis)
        # The words that all its values start with are said once.
        stem = next(iter(axis)) if len(axis) == 1 else re.sub(r"[^_]*\Z", "", common_start(list(axis)))
        start, shared = start + stem, shared | more
        if len(axis) > 1:
            name = f"kind{len(named) + 1}" if named else "kind"
            start, named[name] = f"{start}{{{name}}}", {key[len(stem) :]: each for key, each in axis.items()}
    return Family(start + end, shared, {}, named)
