"""A program's variants: which there are, which axes a stage can see, and how to name a set of them."""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Iterable, Sequence

from shaderpipe.compilers.job import CompileJob, ScanJob
from shaderpipe.config.settings import BINARY_LANGUAGES, Axis, Defines, Program, Value, macro_text
from shaderpipe.source import macros
from shaderpipe.source.tokens import without_comments, words

Values = tuple[Value, ...]

# Exclusions may bring a large product under the limit, but we will not count through an endless one to find out.
_LARGEST_PRODUCT = 16
_LARGEST_KEPT = 1 << 20


def combinations(program: Program) -> list[Values] | None:
    """The product of the axes less the excluded, or None if that is past the limit."""
    limit = program.limits.variants
    if math.prod(len(axis.values) for axis in program.axes) > limit * (_LARGEST_PRODUCT if program.exclude else 1):
        return None
    position = {axis.name: index for index, axis in enumerate(program.axes)}
    excluded: dict[tuple[int, ...], set[Values]] = {}
    for rule in program.exclude:
        excluded.setdefault(tuple(position[name] for name, _ in rule), set()).add(tuple(value for _, value in rule))
    kept = (
        values
        for values in itertools.product(*(axis.values for axis in program.axes))
        if not any(tuple(values[index] for index in indexes) in rules for indexes, rules in excluded.items())
    )
    found = list(itertools.islice(kept, limit + 1))
    return found if len(found) <= limit else None


def combinations_or_first(program: Program) -> list[Values]:
    """Never empty, for reading a file whose program may not build: failing all else, each axis has its first value."""
    return combinations(program) or [tuple(axis.values[0] for axis in program.axes)]


def covering(variants: Sequence[Values], few: int) -> Sequence[Values]:
    """All of a `few` variants. Of more, the first in which each axis has each of its values."""
    if len(variants) <= few:
        return variants
    first: dict[tuple[int, Value], Values] = {}
    for values in variants:
        for choice in enumerate(values):
            first.setdefault(choice, values)
    return list(dict.fromkeys(first.values()))


def visible_axes(axes: Sequence[Axis], job: CompileJob | ScanJob) -> list[int]:
    """The axes whose macro the stage could ever expand. To be safe, every word counts, even in a dead branch."""
    if not axes or job.language in BINARY_LANGUAGES:
        return []
    if job.compiler.kind == "command":
        return list(range(len(axes)))  # It may add text of its own.
    code = b"\n".join(
        [*map(_vocabulary, job.sources.files.values()), " ".join(job.compiler.flags).replace("-D", " ").encode()]
    )
    reached = macros.reachable(
        code, macros.table((name.encode(), value.encode()) for name, value in every_define(axes, job.defines))
    )
    return [index for index, axis in enumerate(axes) if any(name.encode() in reached for name in axis.macro_names())]


def _vocabulary(text: bytes) -> bytes:
    """Each word of its code once, and `##` if it pastes any. A program's build starts several times."""
    return (_vocabulary_again if len(text) <= _LARGEST_KEPT else _vocabulary_of)(text)


def _vocabulary_of(text: bytes) -> bytes:
    code = without_comments(text)
    return b" ".join(words(code)) + b" ##" * (b"##" in code)


_vocabulary_again = functools.lru_cache(64)(_vocabulary_of)


def every_define(axes: Sequence[Axis], defines: Defines) -> Defines:
    """With each value that an axis can have."""
    return (*defines, *(each for axis in axes for value in axis.values for each in axis.defines(value)))


def defines_of(program: Program, values: Values, axes: Iterable[int] | None = None) -> Defines:
    """The macros of one variant, with only some of its axes if they are given."""
    chosen = range(len(program.axes)) if axes is None else axes
    own = (each for at in chosen for each in program.axes[at].defines(values[at]))
    return tuple(dict((*program.options.defines, *own)).items())


def idle_axes(axes: Sequence[Axis], results: dict[Values, int]) -> list[Axis]:
    """The axes that change nothing: wherever two variants differ only there, their results are equal."""
    idle = []
    for index, axis in enumerate(axes):
        first: dict[Values, int] = {}
        rest = ((values[:index] + values[index + 1 :], result) for values, result in results.items())
        if all(first.setdefault(others, result) == result for others, result in rest) and len(first) < len(results):
            idle.append(axis)
    return idle


def describe(axes: Sequence[Axis], chosen: Sequence[Values], every: Sequence[Values]) -> str:
    """Which variants these are, in the fewest words that are exact."""
    if len(chosen) == len(every):
        return "in every variant"
    taken = [{values[index] for values in chosen} for index in range(len(axes))]

    def matching(indexes: list[int]) -> int:
        return sum(all(values[index] in taken[index] for index in indexes) for values in every)

    count = f"in {len(chosen)} of {len(every)} variants"
    narrowed = [index for index, axis in enumerate(axes) if len(taken[index]) < len(axis.values)]
    if matching(narrowed) == len(chosen):
        for index in list(narrowed):  # An exclusion can narrow an axis that has nothing to do with it.
            if matching([other for other in narrowed if other != index]) == len(chosen):
                narrowed.remove(index)
        conditions = (
            f"{axes[index].name}="
            + "|".join(macro_text(value) for value in axes[index].values if value in taken[index])
            for index in narrowed
        )
        return f"{count}: those with {' and '.join(conditions)}"
    listed = (" ".join(f"{a.name}={macro_text(v)}" for a, v in zip(axes, values, strict=True)) for values in chosen[:4])
    return f"{count}: {'; '.join(listed)}{'; ...' * (len(chosen) > 4)}"
