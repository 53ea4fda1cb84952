"""The build of one program: a pure function from its sources, options and compilers to its files and diagnostics."""

from collections.abc import Mapping
from typing import NamedTuple

from shaderpipe.codegen.manifest import Generated
from shaderpipe.config.settings import Program
from shaderpipe.diagnostics import Diagnostic
from shaderpipe.stages.compile import Steps, plan_stage
from shaderpipe.stages.given import ProgramInput
from shaderpipe.stages.log import DiagnosticLog
from shaderpipe.stages.variants import combinations


class ProgramOutput(NamedTuple):
    generated: Generated | None
    """None if the program has failed."""
    diagnostics: tuple[Diagnostic, ...]
    keys: tuple[tuple[str, ...], ...] = ()
    """For each stage, those of its distinct compile jobs."""
    facts: bytes = b""
    """For the checks across programs."""
    retry: bool = True
    """Whether it failed in a compiler, where the cause may lie outside its input."""


def build_program(given: ProgramInput, reflected: Mapping[bytes, bytes]) -> Steps[ProgramOutput]:
    """`reflected` only saves time. The driver may put there the pickled reflection of a module that it hands over."""
    program = given.program
    variants = combinations(program)
    log = DiagnosticLog(program, given.werror, [each.sources for each in given.stages], variants or ())
    if not variants:
        log.add(_too_many_variants(program) if variants is None else _no_variant(program))
        return ProgramOutput(None, log.diagnostics())
    plans = [plan_stage(program, *pair, variants) for pair in zip(program.shaders, given.stages, strict=True)]
    outcomes = yield {key: job for plan in plans for key, job in plan.jobs.items()}
    if any(each.output is None for each in outcomes.values()):
        from shaderpipe.stages.causes.explain import explain

        outcomes = yield from explain(program, given.stages, plans, outcomes)
    # The coordinator needs only the types of this module.
    from shaderpipe.stages.assemble import Assembly

    assembly = Assembly(program, log, reflected)
    compiled = assembly.modules_of([[outcomes[key] for key in plan.keys] for plan in plans])
    generated = None
    if compiled:
        generated = yield from assembly.finish(compiled, given, plans)
    keys = tuple(tuple(plan.jobs) for plan in plans)
    retry = not compiled or log.has("compile-error", "compiler-crash", "compiler-timeout")
    return ProgramOutput(generated, log.diagnostics(), keys, assembly.facts, retry)


def _too_many_variants(program: Program) -> Diagnostic:
    message = f"`{program.name}` has more variants than the limit of {program.limits.variants:,}"
    hint = "turn an axis into a specialization constant, or raise `variants` under [limits]"
    return Diagnostic("error", "limit-exceeded", message, program.config, program.line, hint=hint)


def _no_variant(program: Program) -> Diagnostic:
    message = f"`exclude` leaves `{program.name}` with no variant"
    return Diagnostic("error", "config-error", message, program.config, program.line)
