"""A program's descriptors against the sets that the config declares for the engine."""

from __future__ import annotations

from collections.abc import Iterator

from shaderpipe.config.settings import SetBinding
from shaderpipe.interface.descriptors import COMBINABLE
from shaderpipe.reflect.model import DescriptorKind
from shaderpipe.stages.validate.descriptors import is_listed, kind_words, unreferenced
from shaderpipe.stages.validate.finding import Finding, Setting
from shaderpipe.stages.validate.pipeline import Pipeline, Use
from shaderpipe.stages.validate.unit import listing, stage_noun


def check(pipeline: Pipeline) -> Iterator[Finding]:
    program, bindings = pipeline.program, pipeline.bindings
    sets: dict[int, dict[int, SetBinding]] = {}
    for owned in program.sets:
        sets.setdefault(owned.set, {})[owned.binding] = owned
    for (set, _), group in bindings.items():
        if set not in sets:
            continue
        # Stages that share a declaration share its fault.
        found: dict[str, Finding] = {}
        for use in sorted(group, key=lambda use: not use.descriptor.used):
            finding = _compare(use, sets[set])
            if finding and use.descriptor.used:
                found.setdefault(finding.code, finding)
            elif finding and not found and is_listed(program, use.unit):
                found["unused-conflict"] = unreferenced(finding, str(use), use.unit)
        yield from found.values()


def _compare(use: Use, layout: dict[int, SetBinding]) -> Finding | None:
    descriptor = use.descriptor
    owned = layout.get(descriptor.binding)
    if owned is None:
        first = next(iter(layout.values()))
        header = next((each.header for each in layout.values() if each.header), None)
        known = listing(f"{number} (`{layout[number].name}`)" for number in sorted(layout))
        return Finding(
            "error",
            "set-unknown-binding",
            f"{use.unit} has {use} at {use.place}, but the set `{first.set_name}` has no binding {descriptor.binding}",
            (use.subject(), Setting(first.line, f"`{first.set_name}` has {known}", first.config)),
            f"Add the binding to {header or f'`[sets.{first.set_name}]`'}, or move the variable to another set.",
        )

    name = f"`{owned.set_name}.{owned.name}`"
    served = owned.kind == DescriptorKind.COMBINED_IMAGE_SAMPLER and descriptor.kind in COMBINABLE
    if descriptor.kind not in (owned.kind, *owned.choices) and not served:
        code = "set-kind-mismatch"
        fault = f"is {kind_words(owned.kind)}, but {use.unit} takes it as {use}, {kind_words(descriptor.kind)}"
        hint = f'Change the shader, or write `kind = "{descriptor.kind}"` in the config.'
    elif descriptor.count and owned.count and descriptor.count > owned.count:
        code = "set-count-mismatch"
        fault = f"has {owned.count} descriptor{'' if owned.count == 1 else 's'}, but {use.unit} takes it as {use}"
        hint = f"Shorten the array, or write `count = {descriptor.count}` in the config."
    elif descriptor.used and owned.stages and use.unit.stage not in owned.stages:
        code = "set-stage-mismatch"
        fault = f"is only for {listing(map(stage_noun, owned.stages))} stages, but {use.unit} uses it as {use}"
        hint = f'Add "{use.unit.stage}" to the binding\'s `stages`.'
    else:
        return None
    if owned.header:
        sized = code == "set-count-mismatch" and owned.declared[0].count is None
        hint = "Raise its size in `array_sizes`." if sized else f"Include {owned.header}, and use its declaration."
    subjects = (use.subject(), Setting(owned.line, f"the engine's {name}", owned.config))
    return Finding("error", code, f"{name}, at {use.place}, {fault}", subjects, hint)
