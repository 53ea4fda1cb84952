"""Decides which programs must be built again, from their settings and from the files that their last build saw."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection
from typing import NamedTuple

from shaderpipe.cache.keys import digest_of, settings_digest
from shaderpipe.config.settings import Program
from shaderpipe.coordinator.discover import Catalogue
from shaderpipe.coordinator.state import Record, State
from shaderpipe.files import disk


class Fingerprint(NamedTuple):
    settings: str
    """The digest of a program's settings, which is the same on every machine."""
    whole: str
    """With `--werror`, and with where this machine looks for compilers."""


class Freshness:
    def __init__(self, state: State, werror: bool) -> None:
        self.catalogue: Catalogue | None = None
        self.fingerprints: dict[str, Fingerprint] = {}
        self._state = state
        self._werror = werror
        self.mark_stale(lambda record: record.retry)

    def mark_stale(self, test: Callable[[Record], bool] = lambda record: True) -> None:
        records = self._state.records
        records.update({name: record._replace(fingerprint="") for name, record in records.items() if test(record)})

    def look(self, suspects: Collection[str] | None, used: set[str]) -> set[str]:
        """Look again at the suspects, or at every path, and return the paths that changed.

        This build has already `used` some paths. We must remember those as it saw them, even if they have moved on.
        """
        files = self._state.files
        files.look_again((files.seen.keys() if suspects is None or self.catalogue is None else set(suspects)) - used)
        return files.take_changed()

    def update(self, changed: set[str], discover: Callable[[], Catalogue]) -> Catalogue:
        """Mark what the changed paths have made stale, after discovering the programs again if they can affect that."""
        if self.catalogue is None or not changed.isdisjoint(self.catalogue.inputs):
            self._adopt(discover())
            changed = changed | self._state.files.take_changed()
        assert self.catalogue
        self._mark_users(changed, ())
        if changed:  # Whatever was in the way may have gone. A hang is not worth waiting for again at each save.
            self.mark_stale(lambda record: record.retry and any(item.code == "io-error" for item in record.diagnostics))
        return self.catalogue

    def stale(self) -> list[str]:
        records = self._state.records
        return [
            name
            for name, now in self.fingerprints.items()
            if name not in records or records[name].fingerprint != now.whole
        ]

    def after_build(self, built: Collection[str]) -> None:
        """A file that changed during the build is right in the programs that read it then, but not in the others."""
        changed = self._state.files.take_changed()
        self._mark_users(changed, set(built))
        if self.catalogue and not changed.isdisjoint(self.catalogue.inputs):
            self._state.files.put_back(changed & self.catalogue.inputs)
            self.mark_stale(lambda record: not changed.isdisjoint(record.inputs))

    def _mark_users(self, changed: set[str], spared: Collection[str]) -> None:
        records = self._state.records
        for name, record in records.items() if changed else ():
            if not (changed.isdisjoint(record.inputs) and changed.isdisjoint(record.outputs)) and name not in spared:
                records[name] = record._replace(fingerprint="")

    def _adopt(self, catalogue: Catalogue) -> None:
        state, before = self._state, self.catalogue.programs if self.catalogue else {}
        known: dict[Program, str] = {}
        self.fingerprints = {
            name: self.fingerprints[name] if before.get(name) == program else self._fingerprint(program, known)
            for name, program in catalogue.programs.items()
        }
        state.records = {name: record for name, record in state.records.items() if name in catalogue.programs}
        self.catalogue = catalogue

    def _fingerprint(self, program: Program, known: dict[Program, str]) -> Fingerprint:
        options, settings = program.options, settings_digest(program, known)
        own_compiler = not options.glsl.kind == options.hlsl.kind == options.slang.kind == "bundled"
        own_compiler |= options.translates or "dxbc" in (
            options.language,
            *(shader.language for shader in program.shaders),
        )
        places = (
            digest_of({name: repr(os.environ.get(name)) for name in disk.COMPILER_VARIABLES}) if own_compiler else ""
        )
        return Fingerprint(settings, f"{settings}{self._werror:d}{places}")
