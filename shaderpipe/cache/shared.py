"""The team's cache, behind the local one. Whatever goes wrong with it costs one warning and a bounded wait."""

from __future__ import annotations

import os
import threading
import time
from collections import deque
from collections.abc import Callable
from functools import partial

from shaderpipe.cache import entry
from shaderpipe.cache.shared_stores import LARGEST_SHARED_ENTRY, Folder, Remote, Throttled, Unavailable
from shaderpipe.config.settings import Cache
from shaderpipe.diagnostics import Diagnostic

_LOOK_UPS_AT_ONCE = 32
_UPLOADS_AT_ONCE = 8
_MOST_QUEUED_BYTES = 256 << 20
# About what a compile takes. A store that keeps this pace delays nothing, however large the build.
_SECONDS_EARNED_BY_AN_ANSWER = 0.002
_REST_SECONDS = 60

# When each store that ran out of time may be tried again, so that a watcher does not wait for it at every save.
_resting_until: dict[Cache, float] = {}

Done = Callable[[bytes | None], None]


class _Lane:
    """Runs calls on up to `width` threads. They are daemons, as one stuck on a network drive cannot be ended."""

    def __init__(self, width: int) -> None:
        self._width = width
        self._calls: deque[Callable[[], None]] = deque()
        self._threads: list[threading.Thread] = []
        self._running = 0
        self._lock = threading.Lock()

    def add(self, call: Callable[[], None]) -> None:
        with self._lock:
            self._calls.append(call)
            if self._running < self._width:
                self._running += 1
                self._threads = [*filter(threading.Thread.is_alive, self._threads)]
                self._threads.append(threading.Thread(target=self._run, name="shared cache", daemon=True))
                self._threads[-1].start()

    def join(self, deadline: float) -> None:
        for thread in self._threads:
            thread.join(max(0, deadline - time.monotonic()))

    def _run(self) -> None:
        while True:
            with self._lock:
                if not self._calls:
                    self._running -= 1
                    return
                call = self._calls.popleft()
            call()


class SharedCache:
    """Serves one build. Its patience starts at `timeout_seconds`, and runs down while the build waits for the store."""

    def __init__(self, settings: Cache) -> None:
        assert settings.shared
        self._settings = settings
        chosen = os.environ.get("SHADERPIPE_CACHE_UPLOAD")
        self._writing = settings.upload if not chosen else chosen.lower() in ("1", "true")
        self._reading = True
        self._store = _open(settings.shared, settings.timeout_seconds, self._writing)
        self._warning: Diagnostic | None = None
        self._changed = threading.Condition()
        self._look_ups, self._uploads, self._timer = _Lane(_LOOK_UPS_AT_ONCE), _Lane(_UPLOADS_AT_ONCE), _Lane(1)
        self._waiting: dict[object, Done] = {}
        self._queued_bytes = 0
        self._finishing = False
        self._patience = settings.timeout_seconds
        self._charged_until = time.monotonic()
        if self._charged_until < _resting_until.get(settings, 0):
            self._give_up(Unavailable("was too slow a moment ago", "it is tried again after a minute"))

    def fetch(self, key: str, done: Done) -> None:
        """Returns at once. `done` is called exactly once, from any thread, with a whole entry or None."""
        with self._changed:
            if not self._reading:
                return done(None)
            self._charge()
            if not self._waiting:
                self._timer.add(partial(self._wait_while, lambda: bool(self._waiting)))
            ticket = object()
            self._waiting[ticket] = done
        return self._look_ups.add(partial(self._look_up, key, ticket))

    def offer(self, key: str, data: bytes) -> None:
        """Upload in the background, if that is allowed."""
        with self._changed:
            if not self._writing or len(data) > LARGEST_SHARED_ENTRY:
                return None
            if self._queued_bytes > _MOST_QUEUED_BYTES:
                return self._warn(Unavailable("takes uploads too slowly", "some results were not shared"))
            self._queued_bytes += len(data)
        return self._uploads.add(partial(self._upload, key, data))

    def finish(self) -> list[Diagnostic]:
        """Give the uploads what patience is left, and stop."""
        with self._changed:
            self._charge()
            self._finishing = True
        self._wait_while(lambda: bool(self._waiting) or (self._writing and self._queued_bytes > 0))
        with self._changed:
            self._reading = self._writing = False
            warning = self._warning
        self._store.close()
        # A thread that is stuck ends when its call does.
        deadline = time.monotonic() + 0.1
        for lane in (self._timer, self._look_ups, self._uploads):
            lane.join(deadline)
        return [warning] if warning else []

    def _look_up(self, key: str, ticket: object) -> None:
        data = None
        try:
            data = self._store.get(key) if self._reading else None
        except Throttled as problem:
            with self._changed:
                self._warn(problem)
        except Unavailable as problem:
            return self._give_up(problem)
        damaged = data is not None and not entry.is_whole(key, data)
        with self._changed:
            if damaged:
                self._warn(Unavailable("sent damaged data", "it was not used; a build that uploads will replace it"))
            self._charge(_SECONDS_EARNED_BY_AN_ANSWER)
            if done := self._waiting.pop(ticket, None):
                done(None if damaged else data)
            if not self._waiting:
                self._changed.notify_all()
        return None

    def _upload(self, key: str, data: bytes) -> None:
        try:
            if self._writing:
                self._store.put(key, data)
        except Unavailable as problem:
            with self._changed:
                self._warn(problem)
                self._writing &= isinstance(problem, Throttled)
        with self._changed:
            self._charge(_SECONDS_EARNED_BY_AN_ANSWER * self._finishing)
            self._queued_bytes -= len(data)
            if self._finishing:
                self._changed.notify_all()

    def _charge(self, earned: float = 0) -> None:
        now = time.monotonic()
        spent = now - self._charged_until if self._waiting or self._finishing else 0
        self._patience = min(self._patience - spent + earned, self._settings.timeout_seconds)
        self._charged_until = now

    def _wait_while(self, busy: Callable[[], bool]) -> None:
        with self._changed:
            while busy():
                self._charge()
                if self._patience <= 0:
                    self._give_up(Unavailable.slow(self._settings.timeout_seconds))
                else:
                    # Windows delivers no Ctrl-C to a long wait.
                    self._changed.wait(min(self._patience, 0.25))

    def _give_up(self, problem: Unavailable) -> None:
        with self._changed:
            if problem.timed_out and self._reading:
                _resting_until[self._settings] = time.monotonic() + _REST_SECONDS
            self._warn(problem)
            self._reading = self._writing = False
            waiting, self._waiting = self._waiting, {}
            for done in waiting.values():
                done(None)
            self._changed.notify_all()

    def _warn(self, problem: Unavailable) -> None:
        if self._warning is None:
            message = f"the team's cache at {self._store.name} {problem}"
            self._warning = Diagnostic("warning", "cache-unavailable", message, hint=problem.hint)


def _open(address: str, seconds: float, writing: bool) -> Remote:
    if "://" not in address:
        return Folder(address, writing)
    from shaderpipe.cache.shared_http import Server

    return Server(address, seconds, _LOOK_UPS_AT_ONCE + _UPLOADS_AT_ONCE)
