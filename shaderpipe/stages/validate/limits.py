"""The limits that a program's devices are taken to have, and the warning for going past one."""

from collections.abc import Sequence
from typing import NamedTuple

from shaderpipe.config.device_limits import DEVICE_LIMITS
from shaderpipe.config.settings import Program
from shaderpipe.stages.validate.finding import Finding, Setting, Subject

_GUARANTEES = tuple({name: values[column] for name, values in DEVICE_LIMITS.items()} for column in (0, 1))


class Excess(NamedTuple):
    limit: str
    need: int
    message: str
    """What the program does, ending in the figure that the limit bounds."""
    subject: Subject | Setting


def assumed(program: Program) -> dict[str, int]:
    return _GUARANTEES[program.options.target >= "vulkan1.4"] | dict(program.device_limits)


def findings(program: Program, excesses: Sequence[Excess]) -> list[Finding]:
    """One warning for each declaration, however many limits it passes."""
    by_subject: dict[Subject | Setting, list[Excess]] = {}
    for excess in excesses:
        by_subject.setdefault(excess.subject, []).append(excess)
    found = []
    for subject, group in by_subject.items():
        limit, _, message, _ = group[0]
        source = f"Vulkan {program.options.target.removeprefix('vulkan')} guarantees"
        if limit in dict(program.device_limits):
            source = "the config allows"
        needs: dict[str, int] = {}
        for excess in group:
            needs[excess.limit] = max(excess.need, needs.get(excess.limit, 0))
        settings = ", ".join(f"`{name} = {need}`" for name, need in needs.items())
        hint = f"If every device that you ship on has that much, say so under `[check.limits]`: {settings}."
        message += f", but {source} only {assumed(program)[limit]}"
        found.append(Finding("warning", "device-limit", message, (subject,), hint))
    return found
