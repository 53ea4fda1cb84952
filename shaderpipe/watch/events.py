"""Turns the system's file events into hints: which of a build's inputs may have changed."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Collection
from contextlib import suppress
from queue import Empty, SimpleQueue

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import ObservedWatch

from shaderpipe.coordinator.walk import is_discovered
from shaderpipe.diagnostics import Diagnostic, ShaderpipeError
from shaderpipe.files.paths import folded
from shaderpipe.watch.places import Places

# Our own reads raise open and close events, so those are left out.
_WANTED: list[type[events.FileSystemEvent]] = [
    *(events.FileCreatedEvent, events.FileModifiedEvent, events.FileAttribEvent),
    *(events.FileMovedEvent, events.FileDeletedEvent, events.EventsLostEvent),
    *(events.DirCreatedEvent, events.DirMovedEvent, events.DirDeletedEvent),
]
if sys.platform == "darwin":
    # In a watch that is not recursive, this is all that FSEvents says of a new folder.
    _WANTED.append(events.DirModifiedEvent)
# How long a file may be gone or empty before we take it to be so, and not in the middle of a save.
_SAVE_SECONDS = 0.2
# When many files change at once, as in a branch switch, the quiet that ends the burst.
_BURST_SECONDS = 0.05
_BURST_FILES = 3
_LONGEST_WAIT_SECONDS = 1.0

if sys.platform == "linux":
    from watchdog.observers.inotify_move_event_grouper import InotifyMoveEventGrouper

    # A move out of a watched folder holds back all later events this long. Vim's backups would cost the default 0.5 s.
    InotifyMoveEventGrouper.delay = 0.002


class Hints:
    def __init__(self) -> None:
        self.paths: set[str] = set()
        self.everything = False
        self.files: set[str] = set()


class Listener(events.FileSystemEventHandler):
    def __init__(self) -> None:
        self.inputs: Collection[str] = ()
        self.endings: tuple[str, ...] = ()
        """Of the files that the config's patterns could match."""
        self._places = Places((), "")
        self._watches: dict[tuple[str, bool], ObservedWatch] = {}
        self._queue: SimpleQueue[events.FileSystemEvent] = SimpleQueue()
        self._observer = Observer()
        self._observer.start()

    def close(self) -> None:
        self._observer.stop()
        self._observer.join()

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        self._queue.put(event)

    def follow(self, inputs: Collection[str], root: str) -> None:
        self.inputs, self._places = inputs, Places(inputs, root)
        wanted = self._places.watches()
        for watch in self._watches.keys() - wanted:
            with suppress(KeyError):
                self._observer.unschedule(self._watches.pop(watch))
        for folder, recursive in wanted - self._watches.keys():
            try:
                self._watches[folder, recursive] = self._observer.schedule(
                    self, folder, recursive=recursive, event_filter=_WANTED
                )
            except (FileNotFoundError, NotADirectoryError, PermissionError):
                continue
            except OSError as error:
                message = f"cannot watch {folder}: {error.strerror}"
                raise ShaderpipeError(Diagnostic("error", "io-error", message, hint="try --poll")) from None

    def wait(self, seconds: float) -> Hints | None:
        """The hints of the next save, once it looks complete. None if none began in time."""
        hints = Hints()
        end = time.monotonic() + seconds
        while not (hints.paths or hints.everything):
            if time.monotonic() >= end:
                return None
            # Windows delivers no Ctrl-C to a long wait.
            self._take(hints, min(end - time.monotonic(), 0.5))
        end = time.monotonic() + _LONGEST_WAIT_SECONDS
        while time.monotonic() < end and (self._take(hints, 0) or self._take(hints, self._patience(hints))):
            pass
        if hints.everything:
            # A folder that was replaced has taken its watch with it.
            self._observer.unschedule_all()
            self._watches.clear()
            self.inputs = ()
        return hints

    def _patience(self, hints: Hints) -> float:
        if any(_is_gone_or_empty(path) for path in hints.files):
            return _SAVE_SECONDS
        return _BURST_SECONDS if hints.everything or len(hints.files) > _BURST_FILES else 0

    def _take(self, hints: Hints, seconds: float) -> bool:
        try:
            event = self._queue.get(timeout=max(seconds, 0))
        except Empty:
            return False
        places = self._places
        hints.everything |= isinstance(event, events.EventsLostEvent)
        for path in filter(None, map(os.fsdecode, (event.src_path, event.dest_path))):
            folder, name = os.path.split(path)
            known, listing = places.inputs_at.get(folded(path), ()), places.inputs_at.get(folded(folder), ())
            if isinstance(event, events.DirModifiedEvent):
                hints.paths.update(known)
            elif folded(path) in places.on_the_way or (
                listing and name[:1] != "." and (event.is_directory or os.path.isdir(path))
            ):
                hints.everything = True
            elif known or (listing and (is_discovered(name.lower()) or name.endswith(self.endings))):
                hints.paths.update(known)
                hints.files.add(path)
                # Most saves leave the folder's names as they were, and a large folder is slow to list.
                if not known or event.event_type == events.EVENT_TYPE_DELETED or not os.path.exists(path):
                    hints.paths.update(listing)
        return True


def _is_gone_or_empty(path: str) -> bool:
    try:
        return os.path.getsize(path) == 0
    except OSError:
        return True
