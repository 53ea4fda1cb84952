"""From a program's compiled stages to its files: reflect, derive the interface, validate, link, port, generate.

Every step runs once for each distinct input, however many variants share it.
"""

import functools
import pickle
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from shaderpipe.cache.keys import digest_of, key_of
from shaderpipe.codegen.generate import generate
from shaderpipe.codegen.manifest import Generated
from shaderpipe.codegen.modules import OutputClash
from shaderpipe.codegen.pack import PackTooLarge
from shaderpipe.compilers.job import Job, LinkJob, Outcome, not_optimized
from shaderpipe.config.settings import Program, Shader
from shaderpipe.diagnostics import Diagnostic
from shaderpipe.interface.again import unless_same_as_last
from shaderpipe.interface.faults import BadGroup, BadSetting
from shaderpipe.interface.layout import NamedValue
from shaderpipe.interface.model import Interface
from shaderpipe.interface.ports import Port
from shaderpipe.reflect import SpirvError
from shaderpipe.reflect.model import EntryPoint, Reflection
from shaderpipe.reflect.reader import read
from shaderpipe.stages import ifdefs, link
from shaderpipe.stages.compile import StageInput, StageJobs, Steps
from shaderpipe.stages.facts import facts_of
from shaderpipe.stages.given import ProgramInput
from shaderpipe.stages.log import DiagnosticLog
from shaderpipe.stages.set_headers import with_headers
from shaderpipe.stages.validate.finding import Finding
from shaderpipe.stages.validate.locate import locate, locate_invalid
from shaderpipe.stages.validate.rules import validate
from shaderpipe.stages.values import evaluate
from shaderpipe.stages.variants import Values, defines_of, idle_axes
from shaderpipe.stages.wiring import wire

Entries = tuple[EntryPoint, ...]
Modules = tuple[bytes, ...]
_MOST_SETS = 4096
_LARGEST_KEPT = 1 << 18


class _Shape(NamedTuple):
    """The stages of all the variants that reflect alike."""

    compiled: Entries
    wired: Entries
    findings: list[Finding]
    values: tuple[NamedValue, ...]
    variants: list[int]


class _Group(NamedTuple):
    """The variants whose modules are all the same."""

    modules: Modules
    shape: int
    variants: list[int]


class Assembly:
    def __init__(self, program: Program, log: DiagnosticLog, reflected: Mapping[bytes, bytes]) -> None:
        self.facts = b""
        self._program = program
        self._log = log
        self._shapes: list[_Shape] = []
        self._groups: list[_Group] = []
        self._reflected = reflected

    def modules_of(self, outcomes: Sequence[Sequence[Outcome]]) -> list[Modules]:
        """Take in the outcome of each shader in each variant. Gives each variant's modules, or none if any failed."""
        program, log, sound = self._program, self._log, True
        for shader, sources, column in zip(program.shaders, log.sources, outcomes, strict=True):
            explained: dict[Diagnostic, Diagnostic] = {}
            for index, (output, diagnostics) in enumerate(column):
                sound &= output is not None
                for said in diagnostics:
                    if said not in explained:
                        explained[said] = sources.explain(said)
                        if said.code == "invalid-spirv":
                            defines = defines_of(program.for_stage(shader.defines), log.variants[index])
                            explained[said] = locate_invalid(explained[said], shader, sources, defines)
                    log.add(explained[said], (index,), fatal=output is None)
                    sound &= said.severity == "warning" or said.code in program.allow
        return (
            list(zip(*([each.output or b"" for each in column] for column in outcomes), strict=True)) if sound else []
        )

    def finish(
        self, compiled: Sequence[Modules], given: ProgramInput, plans: Sequence[StageJobs]
    ) -> Steps[Generated | None]:
        program, log, stages = self._program, self._log, given.stages
        if given.headers:
            program = self._program = yield from with_headers(program, given.headers, log)
        wanted = program.host.constants
        self._reflect(compiled, (yield from evaluate(program, stages, plans)) if wanted else [()] * len(compiled))
        if log.failed:
            return None
        yield {}
        interface = self._derive()
        yield {}
        self._validate(interface)
        if log.failed or interface is None:
            return None
        modules, choices = (yield from self._link(stages, given.linker)) if program.options.vulkan else ([], [])
        ports = (yield from self._port(given, plans, interface)) if program.options.apis and not log.failed else []
        if log.failed:
            return None
        self.facts = facts_of(interface)
        try:
            return generate(interface, modules, choices, ports)
        except BadSetting as error:
            self._refuse(error)
        except OutputClash as clash:
            hint = "put each axis that the stage depends on into `output`, in braces"
            log.add(Diagnostic("error", "name-collision", str(clash), program.config, clash.line, hint=hint))
        except PackTooLarge as error:
            hint = "exclude variants, or split the program in two"
            log.add(Diagnostic("error", "limit-exceeded", str(error), program.config, program.line, hint=hint))
        return None

    def _reflect(self, compiled: Sequence[Modules], named: Sequence[tuple[NamedValue, ...]]) -> None:
        by_modules: dict[tuple[Modules, str], list[int]] = {}
        for index, modules in enumerate(compiled):
            by_modules.setdefault((modules, repr(named[index])), []).append(index)
        known: dict[tuple[bytes, str], EntryPoint | Diagnostic] = {}
        # Equal reflections become one object, which saves memory and lets `id` stand for it.
        distinct: dict[EntryPoint, EntryPoint] = {}
        numbers: dict[tuple[object, ...], int] = {}
        for (modules, values), variants in by_modules.items():
            entries = []
            for shader, spirv in zip(self._program.shaders, modules, strict=True):
                reflection = self._reflected.get(spirv)
                if (key := (reflection or spirv, shader.label)) not in known:
                    found = entry_point_of(shader, spirv, reflection)
                    if isinstance(found, EntryPoint) and len(by_modules) > 1:
                        found = distinct.setdefault(found, found)
                    known[key] = found
                if isinstance(found := known[key], Diagnostic):
                    self._log.add(found, variants)
                else:
                    entries.append(found)
            if len(entries) == len(modules):
                number = numbers.setdefault((values, *map(id, entries)), len(numbers))
                if number == len(self._shapes):
                    self._shapes.append(_Shape(tuple(entries), *wire(self._program, entries), named[variants[0]], []))
                self._shapes[number].variants.extend(variants)
                self._groups.append(_Group(modules, number, variants))

    def _derive(self) -> Interface | None:
        shape_of = {index: group.shape for group in self._groups for index in group.variants}
        variants = [(values, shape_of[index]) for index, values in enumerate(self._log.variants)]
        sets = (each.set for shape in self._shapes for entry in shape.wired for each in entry.descriptors)
        if (highest := max(sets, default=0)) >= _MOST_SETS:
            # A pipeline layout lists every set below its highest.
            message, file = f"set {highest} is past the limit of {_MOST_SETS - 1}", self._program.shaders[0].file
            self._log.add(Diagnostic("error", "limit-exceeded", message, file, hint="number the sets or spaces from 0"))
            return None
        values = [shape.values for shape in self._shapes]
        exact = pickle.dumps((self._program, values))
        try:
            return _interface_of(exact, self._program, [shape.wired for shape in self._shapes], variants, values)
        except BadSetting as error:
            self._refuse(error)
        except BadGroup as error:
            config = self._program.config
            self._log.add(Diagnostic("error", "config-error", str(error), config, error.line, hint=error.hint))
        return None

    def _validate(self, interface: Interface | None) -> None:
        program, log = self._program, self._log
        having: dict[Finding, list[int]] = {}
        checked = _checked(interface) if interface else [validate(program, each.wired, None) for each in self._shapes]
        for shape, found in zip(self._shapes, checked, strict=True):
            findings = (*shape.findings, *found)
            for finding in (
                *(each for each in findings if each.code not in program.allow),
                *link.check(program, shape.wired),
            ):
                having.setdefault(finding, []).extend(shape.variants)
        for finding, variants in having.items():
            log.add(locate(finding, program, log.sources, defines_of(program, log.variants[min(variants)])), variants)
        misread = list(ifdefs.check(program, log.sources)) if program.falses else []
        for _, diagnostic in misread:
            log.add(diagnostic)
        for diagnostic in ifdefs.hidden_defaults(program, log.sources):
            log.add(diagnostic)
        if program.axes:
            results = {log.variants[at]: number for number, group in enumerate(self._groups) for at in group.variants}
            for axis in (each for each in idle_axes(program.axes, results) if each.name not in dict(misread)):
                message = f"`{axis.name}` has no effect on `{program.name}`: each of its values gives the same modules"
                hint = "check its spelling against the shaders, or take it out of `variants`"
                log.add(Diagnostic("warning", "unused-axis", message, program.config, program.line, hint=hint))

    def _link(self, stages: Sequence[StageInput], linker: str) -> Steps[tuple[list[bytes], list[tuple[int, ...]]]]:
        """The distinct final modules, and for each variant and each shader, which of them it has."""
        program = self._program
        own = next((stage for stage in stages if stage.compiler.validator), None)
        validator, linker = (own.compiler.validator, digest_of({linker: own.identity})) if own else (None, linker)
        jobs: dict[str, LinkJob] = {}
        steps: list[list[bytes | str]] = []
        for group in self._groups:
            shape = self._shapes[group.shape]
            steps.append([])
            for step in link.plan(program, group.modules, shape.compiled, shape.wired, validator):
                if isinstance(step, LinkJob):
                    jobs[key := key_of(step, linker)] = step
                steps[-1].append(key if isinstance(step, LinkJob) else step)
        outcomes = yield from _run_links(jobs, linker)

        finals: dict[bytes, int] = {}
        choices: list[tuple[int, ...]] = [()] * len(self._log.variants)
        for group, planned in zip(self._groups, steps, strict=True):
            chosen = []
            for shader, done in zip(program.shaders, planned, strict=False):
                spirv, diagnostics = (done, ()) if isinstance(done, bytes) else outcomes[done]
                for diagnostic in diagnostics:
                    self._log.add(diagnostic._replace(file=diagnostic.file or shader.file), group.variants)
                chosen.append(finals.setdefault(spirv or b"", len(finals)))
            # Merged stages share one module.
            for index in group.variants:
                choices[index] = tuple(chosen) * (len(program.shaders) // len(chosen))
        return list(finals), choices

    def _port(self, given: ProgramInput, plans: Sequence[StageJobs], interface: Interface) -> Steps[list[Port]]:
        from shaderpipe.stages.ports import Compiled, Porting

        groups = [Compiled(each.modules, *self._shapes[each.shape][:2], each.variants) for each in self._groups]
        return Porting(given, plans, interface, groups, self._log).run()

    def _refuse(self, error: BadSetting) -> None:
        program = self._program
        file, line = dict(program.host.lines).get(error.setting, (program.config or program.shaders[0].file, None))
        self._log.add(Diagnostic("error", "bad-bindings-setting", str(error), file, line, hint=error.hint))


@unless_same_as_last
def _interface_of(
    _exact: bytes,
    program: Program,
    reflections: list[Entries],
    variants: list[tuple[Values, int]],
    values: list[tuple[NamedValue, ...]],
) -> Interface:
    """The first argument tells apart settings and values that Python holds equal, such as 1 and true."""
    return Interface(program, reflections, variants, values)


@unless_same_as_last
def _checked(interface: Interface) -> list[list[Finding]]:
    return [validate(interface.program, each, interface.layout_of[at]) for at, each in enumerate(interface.reflections)]


def _run_links(jobs: dict[str, LinkJob], linker: str) -> Steps[dict[str, Outcome]]:
    """A crash of the optimiser must not fail a shader that builds without it."""
    outcomes = yield dict[str, Job](jobs)
    again = {
        key: job._replace(optimize="none")
        for key, job in jobs.items()
        if job.optimize != "none" and any(each.code == "compiler-crash" for each in outcomes[key].diagnostics)
    }
    plain = yield {key_of(job, linker): job for job in again.values()}
    for key, job in again.items():
        if output := plain[key_of(job, linker)].output:
            outcomes[key] = Outcome(output, (not_optimized(outcomes[key].diagnostics[0].message),))
    return outcomes


def _read(spirv: bytes) -> Reflection:
    return (_read_again if len(spirv) <= _LARGEST_KEPT else read)(spirv)


# A save changes one stage of a program, and the next save most often the same one.
_read_again = functools.lru_cache(8)(read)


def entry_point_of(shader: Shader, spirv: bytes, reflection: bytes | None) -> EntryPoint | Diagnostic:
    try:
        every: Entries = (pickle.loads(reflection) if reflection else _read(spirv)).entry_points
    except SpirvError as error:
        return Diagnostic("error", "invalid-spirv", str(error), shader.file)
    fitting = [entry for entry in every if entry.stage is shader.stage]
    named = [entry for entry in fitting if entry.name == shader.entry]
    # A compiler may rename the one entry point that it was asked for.
    if named or (len(fitting) == 1 and shader.language != "spirv"):
        return (named or fitting)[0]
    has = ", ".join(f"`{entry.name}` ({entry.stage})" for entry in every) or "none"
    message = f"the module has no {shader.stage} entry point `{shader.entry}`; it has {has}"
    return Diagnostic("error", "invalid-spirv", message, shader.file, hint="set `stage` and `entry` in the config")
