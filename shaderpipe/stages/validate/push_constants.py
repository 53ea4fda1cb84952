"""Push constants: one byte space that all the stages share, whatever they call their blocks."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations

from shaderpipe.stages.validate import blocks
from shaderpipe.stages.validate.descriptors import unreferenced
from shaderpipe.stages.validate.finding import Finding, Subject
from shaderpipe.stages.validate.pipeline import Pipeline
from shaderpipe.stages.validate.unit import listing


def check(pipeline: Pipeline) -> Iterator[Finding]:
    # A block that several stages declare alike is compared once.
    distinct: list[tuple[blocks.Block, bool]] = []
    for unit in pipeline.units:
        used = [block for block in unit.entry.push_constants if block.used]
        if len(used) > 1:
            yield Finding(
                "error",
                "several-push-blocks",
                f"{unit} uses {len(used)} push-constant blocks: "
                + listing(unit.declare(block.type, block.name) for block in used),
                tuple(Subject(unit.shader, (block.name,), "also used") for block in reversed(used)),
                "A stage may use only one. Merge them.",
            )
        for block in unit.entry.push_constants:
            if not any(other.type == block.type and is_used >= block.used for other, is_used in distinct):
                distinct.append((blocks.Block(unit, block.name, block.type), block.used))

    for (first, first_used), (second, second_used) in combinations(distinct, 2):
        if first.unit is second.unit or not (first_used or second_used):
            continue
        conflicts, renamed = blocks.compare(first, second)
        if not conflicts and not (renamed and first_used and second_used):
            continue
        text, subjects = blocks.explain(first, second, conflicts or renamed)
        placement = "`layout(offset = N)`" if second.unit.language == "glsl" else "`[[vk::offset(N)]]`"
        hint = (
            "All stages share one range of bytes. Declare shared members alike, and place the others with "
            f"{placement}: those of {first.unit} end at {blocks.extent(first.type)}."
        )
        if any(block.type.name == "EntryPointParams" for block in (first, second)):
            hint = (
                "The `uniform` parameters of every stage start at byte 0 of one shared range. Give the stages the "
                "same parameters, or move them all to one global `[[vk::push_constant]]` struct."
            )
        if not conflicts:
            yield Finding("warning", "push-constant-alias", f"in the push constants, {text}", subjects, hint)
            continue
        finding = Finding("error", "push-constant-mismatch", f"push constants disagree: {text}", subjects, hint)
        idle = second if first_used else first
        yield finding if first_used and second_used else unreferenced(finding, f"`{idle.name}`", idle.unit)
