"""Decides which programs must be built again, from their settings and from the files that their last build saw."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection

from shaderpipe.cache.keys import digest_of
from shaderpipe.config.resolve import Settings
from shaderpipe.config.settings import Compiler, Program
from shaderpipe.coordinator.discover import Plan, discover
from shaderpipe.coordinator.state import Record, State
from shaderpipe.files import disk


class Freshness:
    def __init__(self, state: State, werror: bool) -> None:
        self.plan: Plan | None = None
        self.fingerprints: dict[str, str] = {}
        self._state = state
        self._werror = werror
        self.mark_stale(lambda record: record.retry)

    def mark_stale(self, test: Callable[[Record], bool] = lambda record: True) -> None:
        records = self._state.records
        records.update({name: record._replace(fingerprint="") for name, record in records.items() if test(record)})

    def update(self, settings: Settings, suspects: Collection[str] | None, used: set[str]) -> tuple[Plan, set[str]]:
        """Look again at the suspects, or at every path. Returns the plan, and the paths that changed.

        This build has already `used` some paths. We must remember those as it saw them, even if they have moved on.
        """
        files = self._state.files
        files.look_again((files.seen.keys() if suspects is None or self.plan is None else set(suspects)) - used)
        changed = files.take_changed()
        if self.plan is None or not changed.isdisjoint(self.plan.inputs):
            self.plan = self._replan(settings)
            changed |= files.take_changed()
        self._mark_users(changed, ())
        if changed:  # Whatever was in the way may have gone. A hang is not worth waiting for again at each save.
            self.mark_stale(lambda record: record.retry and any(item.code == "io-error" for item in record.diagnostics))
        return self.plan, changed

    def stale(self) -> list[str]:
        records = self._state.records
        return [
            name for name, now in self.fingerprints.items() if name not in records or records[name].fingerprint != now
        ]

    def after_build(self, built: Collection[str]) -> None:
        """A file that changed during the build is right in the programs that read it then, but not in the others."""
        changed = self._state.files.take_changed()
        self._mark_users(changed, set(built))
        if self.plan and not changed.isdisjoint(self.plan.inputs):
            self._state.files.put_back(changed & self.plan.inputs)
            self.mark_stale(lambda record: not changed.isdisjoint(record.inputs))

    def _mark_users(self, changed: set[str], spared: Collection[str]) -> None:
        records = self._state.records
        for name, record in records.items() if changed else ():
            if not (changed.isdisjoint(record.inputs) and changed.isdisjoint(record.outputs)) and name not in spared:
                records[name] = record._replace(fingerprint="")

    def _replan(self, settings: Settings) -> Plan:
        state, before = self._state, self.plan.programs if self.plan else {}
        plan = discover(settings, state.files)
        known: dict[object, str] = {}
        self.fingerprints = {
            name: self.fingerprints[name] if before.get(name) == program else self._fingerprint(program, known)
            for name, program in plan.programs.items()
        }
        state.records = {name: record for name, record in state.records.items() if name in plan.programs}
        digest = digest_of({"programs": " ".join(self.fingerprints.values()), "config": settings.document.text})
        if digest != state.plan:
            state.plan = digest
            self.mark_stale(lambda record: _may_quote_the_plan(record, settings.document.name))
        return plan

    def _fingerprint(self, program: Program, settings: dict[object, str]) -> str:
        """Most programs differ only in their names and shaders, so the text of the rest is made once."""
        rest = program._replace(name="", identifier="", shaders=())
        if rest not in settings or program.declared:
            own_compiler = any(compiler.kind != "bundled" for compiler in program.options if type(compiler) is Compiler)
            places = [os.environ.get(name) for name in disk.COMPILER_VARIABLES] if own_compiler else None
            settings[rest] = digest_of({"": repr((rest, self._werror, places))})
        shaders = "\0".join(field for shader in program.shaders for field in shader)
        return digest_of({"name": program.name, "shaders": shaders, "settings": settings[rest]})


def _may_quote_the_plan(record: Record, config: str | None) -> bool:
    """An error's hint can name other programs, and any diagnostic can show a line of the config."""
    return any(
        found.severity == "error" or config in (found.file, *(place.file for place in found.related))
        for found in record.diagnostics
    )
