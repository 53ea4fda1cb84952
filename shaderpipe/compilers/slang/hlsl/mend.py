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
from shaderpipe.compilers.slang.hlsl.declarations import Declarations, Function, Unknown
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
        arithmetic.forbid_contraction(module, _reaches_precise(found, entry))
        if job.stage in (Stage.TESS_CONTROL, Stage.TESS_EVALUATION):
            with contextlib.suppress(Unknown):
                yield from patches.place(module, found, entry, job.stage)
        yield from checks.in_source(found, entry)


def _reaches_precise(found: Declarations, entry: Function) -> bool:
    """Whether it stands anywhere but in a function that the entry point never names."""
    if not (places := [each.start() for each in re.finditer(r"\bprecise\b", found.code)]):
        return False
    idle = [each for each in found.functions if each is not entry]
    methods = (method for each in found.structs.values() for method in each.methods)
    reached = [entry, *methods]
    for function in reached:
        words = set(re.findall(r"\w+", found.code[function.result.start : function.body[1]]))
        reached += [each for each in idle if each.result.name in words]
        idle = [each for each in idle if each.result.name not in words]
    return any(not any(each.result.start <= at < each.body[1] for each in idle) for at in places)
