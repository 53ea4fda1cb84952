"""The loop of watch mode."""

from __future__ import annotations

import time
from collections.abc import Callable, Collection, Generator, Iterator
from contextlib import AbstractContextManager, closing

from shaderpipe.compilers.bundled import own_files
from shaderpipe.coordinator.builder import Builder
from shaderpipe.coordinator.result import Summary
from shaderpipe.coordinator.runner import Progress

# Events are only hints. Once they stop for this long, we check every file, which finds whatever they missed.
_QUIET_SECONDS = 1.0
_POLL_SECONDS = 0.2

Hint = Collection[str] | None


def watch(
    builder: Builder, poll: bool, progress: Callable[[], AbstractContextManager[Progress | None]]
) -> Generator[tuple[Summary, float], None, None]:
    """Yields the first build and each later one that made a difference, with how long it took, without end."""
    last: list[Summary] = []
    for hint in _poll(builder) if poll else _listen(builder, last):
        started = time.monotonic()
        with progress() as report:
            summary = builder.run(hint, report)
        before, last[:] = list(last), [summary]
        if not before or summary.rebuilt or summary.written or _standing(summary) != _standing(before[0]):
            yield summary, time.monotonic() - started
        if not before:
            builder.warm_up()


def _standing(summary: Summary) -> object:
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


def _listen(builder: Builder, last: list[Summary]) -> Iterator[Hint]:
    from shaderpipe.watch.events import Listener

    with closing(Listener()) as listener:
        yield None
        plan, checked = None, False
        while True:
            read = (path for name in last[0].rebuilt for path in builder.state.records[name].inputs)
            if (
                last[0].aborted
                or builder.plan is not plan
                or not all(path in listener.inputs for path in read)
                or not listener.inputs
            ):
                plan = builder.plan
                listener.follow(builder.inputs().difference(own_files()), builder.root)
                # What we have only now begun to listen for may have changed since the build read it.
                if builder.has_changes():
                    time.sleep(_POLL_SECONDS)  # A file that never stops changing must not keep us busy.
                    yield None
                    plan = None
                    continue
            hints = listener.wait(None if checked else _QUIET_SECONDS)
            checked = hints is None
            yield None if hints is None or hints.everything else hints.paths
            if checked:
                builder.save()
