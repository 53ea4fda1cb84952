"""The loop of watch mode."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Collection, Generator, Iterator
from contextlib import AbstractContextManager, closing

from shaderpipe.compilers.bundled import own_files
from shaderpipe.coordinator.builder import Builder
from shaderpipe.coordinator.discover import Catalogue
from shaderpipe.coordinator.result import BuildSummary
from shaderpipe.coordinator.runner import Progress
from shaderpipe.watch.events import Hints, Listener

# Events are only hints. Once they stop for this long, we check every file, which finds whatever they missed.
_QUIET_SECONDS = 1.0
_POLL_SECONDS = 0.2
# While idle we look at every input this often, but for no more than one part in so many of the time.
_SWEEP_SECONDS = 2.0
_SWEEP_SHARE = 100

Hint = Collection[str] | None


def watch(
    builder: Builder, poll: bool, progress: Callable[[], AbstractContextManager[Progress | None]]
) -> Generator[tuple[BuildSummary, float], None, None]:
    """Yields the first build and each later one that made a difference, with how long it took, without end."""
    last: list[BuildSummary] = []
    for hint in _poll(builder) if poll else _listen(builder, last):
        started = time.monotonic()
        with progress() as report:
            summary = builder.run(hint, report)
        before, last[:] = list(last), [summary]
        news = summary.rebuilt or summary.written or summary.notes_changed
        if not before or news or _standing(summary) != _standing(before[0]):
            yield summary, time.monotonic() - started
        if not before:
            builder.warm_up()


def _standing(summary: BuildSummary) -> object:
    return summary.standing, summary.programs


def _poll(builder: Builder) -> Iterator[Hint]:
    while True:
        yield None
        builder.save()
        changed, looking = False, 0.0
        while not changed:
            # However large the project or slow the drive, looking takes at most a tenth of the time.
            time.sleep(max(_POLL_SECONDS, 9 * looking))
            started = time.monotonic()
            changed, looking = builder.has_changes(), time.monotonic() - started


def _listen(builder: Builder, last: list[BuildSummary]) -> Iterator[Hint]:
    with closing(Listener()) as listener:
        yield None
        followed: Catalogue | None = None
        while True:
            read = (path for name in last[0].rebuilt for path in builder.state.records[name].inputs)
            is_new = builder.catalogue is None or builder.catalogue is not followed
            if is_new or not listener.inputs or not all(path in listener.inputs for path in read):
                followed = builder.catalogue
                listener.endings = followed.endings if followed else ()
                listener.follow(builder.inputs().difference(own_files()), builder.root)
                # What we have only now begun to listen for may have changed since the build read it.
                if builder.has_changes():
                    time.sleep(_POLL_SECONDS)  # A file that never stops changing must not keep us busy.
                    yield None
                    followed = None
                    continue
            hints = listener.wait(_QUIET_SECONDS)
            if hints is None:
                yield None
                builder.save()
                if last[0].rebuilt or builder.catalogue is not followed:
                    followed = None
                    continue
                hints = _idle(builder, listener)
            yield None if hints is None or hints.everything else hints.paths
            # An event that was missed, or a link that now leads elsewhere, means that the watches are out of date.
            if hints is None or any(map(os.path.islink, hints.paths)):
                followed = None


def _idle(builder: Builder, listener: Listener) -> Hints | None:
    """The next save's hints, or None once a sweep finds a change that no event showed, as through a hard link."""
    looking = 0.0
    while not (hints := listener.wait(max(_SWEEP_SECONDS, _SWEEP_SHARE * looking))):
        started = time.monotonic()
        if builder.has_changes():
            break
        looking = time.monotonic() - started
    return hints
