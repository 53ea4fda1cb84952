"""Gathers what stands against a whole project: each program's diagnostics, and those about no one program."""

from __future__ import annotations

from shaderpipe.config.resolve import Settings
from shaderpipe.coordinator.discover import Plan
from shaderpipe.coordinator.state import Record
from shaderpipe.diagnostics import Diagnostic
from shaderpipe.stages import across


class Verdict:
    def __init__(self, werror: bool) -> None:
        self._werror = werror
        self._checked: object = None
        self._across: list[Diagnostic] = []

    def of(
        self, settings: Settings, plan: Plan, records: dict[str, Record], notes: list[Diagnostic]
    ) -> tuple[tuple[Diagnostic, ...], int]:
        """Every diagnostic, and how many programs have failed. `notes` are about this build, and never fail it."""
        distinct: dict[Diagnostic, Diagnostic] = {}
        failed = set(plan.problems)
        for name in sorted(name for name, record in records.items() if record.diagnostics):
            for diagnostic in records[name].diagnostics:
                # A fault in a shared file counts once.
                distinct.setdefault(diagnostic._replace(program=None), diagnostic)
                if diagnostic.severity == "error":
                    failed.add(name)
        facts = {name: record.facts for name, record in records.items() if record.facts}
        if (checked := (settings.document, facts, not failed)) != self._checked:
            self._checked, self._across = checked, list(across.check(*checked))
        warnings = list(self._across)
        if not (plan.programs or plan.problems):
            hint = "shaders are found by extension (.vert, .frag, .comp and so on) in the folders of `sources`"
            warnings.append(Diagnostic("warning", "no-shaders", "no shaders were found", hint=hint))
        if self._werror:
            warnings = [warning._replace(severity="error") for warning in warnings]
        allowed = settings.template.allow
        rest = (found for found in (*warnings, *notes) if found.code not in allowed)
        return (*plan.problems.values(), *distinct.values(), *rest), len(failed)
