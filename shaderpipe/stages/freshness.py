"""Decides which programs must be built again, from their settings and from the files that their last build saw."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection

from shaderpipe.cache.keys import digest_of
from shaderpipe.config.resolve import Settings
from shaderpipe.config.settings import Program
from shaderpipe.stages.compile import compiler_of
from shaderpipe.stages.discover import Plan, discover
from shaderpipe.stages.state import Record, State
from shaderpipe.stages.toolchain import VARIABLES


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
        return self.plan, changed

    def stale(self) -> list[str]:
        records = self._state.records
        return [name for name, now in self.fingerprints.items() if name not in records or records[name][0] != now]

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
        self.fingerprints = {
            name: self.fingerprints[name] if before.get(name) == program else self._fingerprint(program)
            for name, program in plan.programs.items()
        }
        state.records = {name: record for name, record in state.records.items() if name in plan.programs}
        digest = digest_of({"programs": " ".join(self.fingerprints.values()), "config": settings.document.text})
        if digest != state.plan:
            state.plan = digest
            self.mark_stale(lambda record: _may_quote_the_plan(record, settings.document.name))
        return plan

    def _fingerprint(self, program: Program) -> str:
        own_compiler = any(compiler_of(program, shader).kind != "bundled" for shader in program.shaders)
        places = [os.environ.get(name) for name in VARIABLES] if own_compiler else None
        return digest_of({"": repr((program, self._werror, places))})


def _may_quote_the_plan(record: Record, config: str | None) -> bool:
    """An error's hint can name other programs, and any diagnostic can show a line of the config."""
    return any(
        found.severity == "error" or config in (found.file, *(place.file for place in found.related))
        for found in record.diagnostics
    )
