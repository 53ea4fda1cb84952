"""Spares a save the work that the last one did. Most saves change only a body, and so leave the interface as it was."""

import functools
from collections.abc import Callable
from typing import TypeVar, TypeVarTuple

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")


def unless_same_as_last(function: Callable[[*Arguments], T]) -> Callable[[*Arguments], T]:
    """For a pure function. It compares the arguments where `lru_cache` would hash them, so a miss costs nothing."""
    last: tuple[tuple[*Arguments], T] | None = None

    @functools.wraps(function)
    def call(*arguments: *Arguments) -> T:
        nonlocal last
        if (known := last) is None or known[0] != arguments:
            known = last = arguments, function(*arguments)
        return known[1]

    return call
