"""Gives Slang's module the meaning that DXC's has, and finds where it cannot."""

import contextlib
import re
from collections.abc import Iterator

from shaderpipe.compilers.job import CompileJob
from shaderpipe.compilers.slang.hlsl import (
    arithmetic,
    bindings,
    blocks,
    checks,
    flags,
    patches,
)
from shaderpipe.compilers.slang.hlsl.declarations import Declarations, Unknown
from shaderpipe.compilers.slang.hlsl.differences import Fault
from shaderpipe.spirv.module import Module
from shaderpipe.spirv.stage import Stage


def mend(module: Module, job: CompileJob, found: Declarations) -> Iterator[Fault]:
    arithmetic.choose_instructions(module)
    arithmetic.expand_whole_mads(module)
    arithmetic.mask_shifts(module)
    with contextlib.suppress(Unknown):
        yield from bindings.assign(module, bindings.resources(found, dict(job.register_shifts)))
    yield from blocks.pack(module, found, job.compiler.flags)
    yield from checks.widths(module, found.code)
    yield from checks.quads(module, found.code, job.stage)
    if set(job.compiler.flags).isdisjoint([*flags.NO_FORMATS, flags.INFER_FORMATS]):
        yield from checks.formatless_images(module, found)
    if entry := found.function(job.entry):
        precise = [Fault("precise", each.start()) for each in re.finditer(r"\bprecise\b", found.code)]
        arithmetic.forbid_contraction(module, bool(checks.live(precise, found, entry)))
        if job.stage in (Stage.TESS_CONTROL, Stage.TESS_EVALUATION):
            with contextlib.suppress(Unknown):
                yield from patches.place(module, found, entry, job.stage)
        yield from checks.bool_varyings(found, entry, job.stage)
        yield from checks.live([*checks.in_source(found, entry, module)], found, entry)
