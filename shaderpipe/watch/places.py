"""Where a build's inputs really are, which is what the system reports on, and which folders to watch for them."""

from __future__ import annotations

import functools
import os
from collections.abc import Collection
from contextlib import suppress

from shaderpipe.files.paths import folded, link_chain


class Places:
    def __init__(self, inputs: Collection[str], root: str) -> None:
        self.inputs_at: dict[str, list[str]] = {}
        """By folded path, as is `on_the_way`: an event has the disk's spelling, and an input has its includer's."""
        self.on_the_way: set[str] = set()
        """Each folder and link that leads to an input. A change to one can change anything."""
        self._searched: set[str] = set()
        self._folders: set[str] = set()
        resolve = functools.cache(os.path.realpath)
        for path in inputs:
            folder, name = os.path.split(path)
            places = {os.path.join(resolve(folder), name) if name else resolve(folder)}
            if not name:
                self._searched |= places
            elif os.path.islink(path):
                places.update(link_chain(path))
            self._folders.update(map(os.path.dirname, places) if name else places)
            for place in places:
                self.inputs_at.setdefault(folded(place), []).append(path)
        steps: set[str] = set()
        for folder in {*map(os.path.dirname, inputs), *self._folders}:
            while folder not in steps:
                steps.add(folder)
                folder = os.path.dirname(folder)
        for step in steps:
            parent, name = os.path.split(step)
            self.on_the_way.add(folded(os.path.join(resolve(parent), name)))
            # Only its parent hears that a link has been pointed elsewhere, or that the project has been moved.
            if step == root or os.path.islink(step):
                self._folders.add(resolve(parent))

    def watches(self) -> set[tuple[str, bool]]:
        """Each folder, and whether to watch all below it.

        A watch costs a thread, so a tree that is searched throughout gets one. Build trees and .git get none.
        """
        whole: set[str] = set()
        for folder in sorted(self._searched, key=len, reverse=True):
            with suppress(OSError), os.scandir(folder) as entries:
                if all(entry.path in whole for entry in entries if entry.is_dir(follow_symlinks=False)):
                    whole.add(folder)
        folders = set(map(_nearest, self._folders))
        return {(folder, folder in whole) for folder in folders if os.path.dirname(folder) not in whole}


def _nearest(folder: str) -> str:
    while not os.path.isdir(folder) and os.path.dirname(folder) != folder:
        folder = os.path.dirname(folder)
    return folder
