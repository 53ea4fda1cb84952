"""Remembers what each program has been since the watcher started, so that it can tell an undo from a change."""

from typing import NamedTuple

from shaderpipe.coordinator.result import BuildSummary


class Undone(NamedTuple):
    """By program, the time of the earlier build that it is back to."""

    outputs: dict[str, str]
    interfaces: dict[str, str]
    """Only a return to the first counts: a game that has run all along cannot take any other."""


class History:
    def __init__(self) -> None:
        self._started: str | None = None
        self._outputs: dict[tuple[str, int], str] = {}
        self._interfaces: dict[str, int] = {}
        self._added: dict[str, str] = {}

    def add(self, summary: BuildSummary, time: str) -> Undone:
        undone = Undone({}, {})
        if self._started is None:
            self._started = time
            return undone
        self._added |= {name: time for name in summary.updated if name not in summary.changes}
        for name, ((old, new), interface) in summary.changes.items():
            # What a program was before its first change, it has been all along.
            since = self._added.get(name, self._started)
            self._outputs.setdefault((name, old), since)
            if old != new and (name, new) in self._outputs:
                undone.outputs[name] = self._outputs[name, new]
            self._outputs.setdefault((name, new), time)
            if interface and self._interfaces.setdefault(name, interface[0]) == interface[1] != interface[0]:
                undone.interfaces[name] = since
        return undone
