"""The compiled stages that a file is part of, in a sample of its programs and their variants."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from shaderpipe.config.settings import BINARY_LANGUAGES, Program, Shader
from shaderpipe.coordinator.inputs import defines_in
from shaderpipe.coordinator.runner import Progress
from shaderpipe.coordinator.workbench import Workbench
from shaderpipe.reflect.model import EntryPoint
from shaderpipe.source.gather import Unreadable
from shaderpipe.source.search import Declarations, live_declarations
from shaderpipe.source.sources import Sources
from shaderpipe.stages.assemble import entry_point_of
from shaderpipe.stages.compile import Steps, plan_stage
from shaderpipe.stages.variants import Values, combinations, covering, defines_of, describe
from shaderpipe.stages.wiring import wire

_MOST_VARIANTS = 16
_MOST_VIEWS = 48

_reflected = lru_cache(maxsize=256)(entry_point_of)


class StageView(NamedTuple):
    shader: Shader
    sources: Sources
    declarations: Declarations | None
    """None for a prebuilt module."""
    entry: EntryPoint | None
    """None if it does not compile."""


class View(NamedTuple):
    """One variant of one program."""

    program: Program
    variant: Values
    sample: Sequence[Values]
    """All the variants of the program that were looked at."""
    variants: int
    stages: tuple[StageView, ...]

    @property
    def is_whole(self) -> bool:
        return all(each.entry for each in self.stages)


def views_of(programs: Sequence[Program], workbench: Workbench, progress: Progress) -> list[View]:
    """The build has left their modules in the cache. Programs whose options differ come first."""
    distinct = set({(each.options, each.axes): each.name for each in reversed(programs)}.values())
    views: list[View] = []
    for program in sorted(programs, key=lambda each: each.name not in distinct):
        if len(views) >= _MOST_VIEWS:
            break
        with suppress(Unreadable):
            workbench.runner.start(_look(program, workbench, views))
            workbench.runner.wait(progress)
    return views


def owners(views: Sequence[View]) -> Iterator[str]:
    """The programs of these views, each with its variants unless they are all that were looked at."""
    by_name: dict[str, list[View]] = {}
    for view in views:
        by_name.setdefault(view.program.name, []).append(view)
    for name, (first, *rest) in by_name.items():
        chosen = list(dict.fromkeys(each.variant for each in (first, *rest)))
        notes = [describe(first.program.axes, chosen, first.sample)] * (len(chosen) < len(first.sample))
        notes += [f"{len(first.sample)} of {first.variants:,} variants were read"] * (
            len(first.sample) < first.variants
        )
        yield f"`{name}` ({'; '.join(notes)})" if notes else f"`{name}`"


def _look(program: Program, workbench: Workbench, views: list[View]) -> Steps[None]:
    every = combinations(program) or []
    sample = covering(every, _MOST_VARIANTS)[:_MOST_VARIANTS]
    shaders = [(each, program.for_stage(each.defines)) for each in program.shaders]
    inputs = [workbench.inputs.stage(own, shader.file, shader.language, set()) for shader, own in shaders]
    plans = [plan_stage(program, *pair, sample) for pair in zip(program.shaders, inputs, strict=True)]
    outcomes = yield {key: job for plan in plans for key, job in plan.jobs.items()}
    known: dict[str, StageView] = {}
    for number, variant in enumerate(sample):
        for (shader, own), stage, plan in zip(shaders, inputs, plans, strict=True):
            if (key := plan.keys[number]) not in known:
                spirv = outcomes[key].output
                entry = spirv and _reflected(shader, spirv, None)
                declarations = None
                if shader.language not in BINARY_LANGUAGES:
                    defines = (*defines_of(own, variant), *defines_in(stage.compiler))
                    declarations = live_declarations(stage.sources, shader.language, shader.entry, defines)
                entry = entry if isinstance(entry, EntryPoint) else None
                known[key] = StageView(shader, stage.sources, declarations, entry)
        stages = tuple(known[plan.keys[number]] for plan in plans)
        if len(entries := [each.entry for each in stages if each.entry]) == len(stages):
            wired, _ = wire(program, entries)
            stages = tuple(each._replace(entry=entry) for each, entry in zip(stages, wired, strict=True))
        views.append(View(program, variant, sample, len(every), stages))
