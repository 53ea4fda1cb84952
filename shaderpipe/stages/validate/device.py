"""Everything that a program asks of a device beyond its target's limits, as one warning for each declaration."""

from collections.abc import Iterable

from shaderpipe.stages.validate import layout_limits, limits, stage_limits
from shaderpipe.stages.validate.finding import Finding
from shaderpipe.stages.validate.pipeline import Pipeline


def check(pipeline: Pipeline) -> Iterable[Finding]:
    assumed = limits.assumed(pipeline.program)
    excesses = [*layout_limits.excesses(pipeline, assumed), *stage_limits.excesses(pipeline, assumed)]
    return limits.findings(pipeline.program, excesses)
