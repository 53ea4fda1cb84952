"""Builds a checked program for each graphics API other than Vulkan: survey, refuse or bind, and rewrite."""

from collections.abc import Sequence
from typing import NamedTuple

from shaderpipe.apis.features import explain
from shaderpipe.apis.needs import Needs, Refusal, Site
from shaderpipe.apis.survey import Survey
from shaderpipe.apis.table import APIS
from shaderpipe.apis.wires import wires_of
from shaderpipe.cache.keys import key_of
from shaderpipe.compilers.job import Job, Outcome, Part, PortJob, SurveyJob
from shaderpipe.config.settings import BINARY_LANGUAGES, ApiOptions, Compiler
from shaderpipe.diagnostics import Diagnostic
from shaderpipe.interface.model import Interface
from shaderpipe.interface.ports import BindingMap, Port
from shaderpipe.reflect.model import EntryPoint
from shaderpipe.spirv.stage import Stage
from shaderpipe.stages.compile import StageJobs, Steps
from shaderpipe.stages.given import ProgramInput
from shaderpipe.stages.log import DiagnosticLog
from shaderpipe.stages.validate.finding import Finding, Subject
from shaderpipe.stages.validate.locate import locate
from shaderpipe.stages.variants import defines_of
from shaderpipe.stages.wiring import moves, neighbours

_STAGES = (Stage.VERTEX, Stage.FRAGMENT, Stage.COMPUTE)


class Compiled(NamedTuple):
    """The variants whose modules are all the same."""

    modules: Sequence[bytes]
    entries: Sequence[EntryPoint]
    wired: Sequence[EntryPoint]
    variants: list[int]


class Porting:
    def __init__(
        self,
        given: ProgramInput,
        plans: Sequence[StageJobs],
        interface: Interface,
        groups: list[Compiled],
        log: DiagnosticLog,
    ) -> None:
        self._given, self._plans, self._interface, self._groups, self._log = given, plans, interface, groups, log
        self._program = interface.program
        self._layouts = [interface.layout_by_slot[interface.slots[each.variants[0]]] or 0 for each in groups]
        self._parts = [self._parts_of(each) for each in groups]
        self._surveys: list[list[Survey]] = []

    def run(self) -> Steps[list[Port]]:
        """Nothing, if the log has an error."""
        program, log = self._program, self._log
        for shader in (at for at, each in enumerate(program.shaders) if each.stage not in _STAGES):
            for options in program.options.apis:
                yield from self._refuse(options, Refusal(Site(shader), *explain("other_stage")), [0])
        if not log.failed:
            asked = [
                [SurveyJob(each._replace(moved_inputs=()), program.limits) for each in parts] for parts in self._parts
            ]
            found = yield from self._ask(asked, range(len(program.shaders)))
            decoded = {each: Survey.decode(each) for each in {each for row in found for each in row if each}}
            self._surveys = [[decoded[each] for each in row if each] for row in found]
        maps = []
        for options in () if log.failed else program.options.apis:
            maps.append((yield from self._bind(options)))
        ports = []
        for options, own in () if log.failed else zip(program.options.apis, maps, strict=True):
            ports.append((yield from self._write(options, own)))
        return [] if log.failed else ports

    def _parts_of(self, group: Compiled) -> list[Part]:
        parts = [
            Part(module, entry.stage, entry.name) for module, entry in zip(group.modules, group.entries, strict=True)
        ]
        for before, after in neighbours(group.entries):
            parts[after] = parts[after]._replace(moved_inputs=moves(self._program, group.entries, before, after))
        return parts

    def _key(self, job: Job) -> str:
        translates = isinstance(job, PortJob) and job.compiler.library
        return key_of(job, self._given.translator[1] if translates else self._given.linker)

    def _ask(self, rows: Sequence[Sequence[Job]], shaders: Sequence[int]) -> Steps[list[list[bytes]]]:
        """There is a row for each group, and `shaders` says whose each column is."""
        keys = [[self._key(job) for job in row] for row in rows]
        outcomes = yield {key: job for pair in zip(keys, rows, strict=True) for key, job in zip(*pair, strict=True)}
        for group, row in zip(self._groups, keys, strict=True):
            for shader, key in zip(shaders, row, strict=True):
                for said in outcomes[key].diagnostics:
                    self._log.add(self._at(Site(shader), said, group), group.variants)
        return [[outcomes[key].output or b"" for key in row] for row in keys]

    def _bind(self, options: ApiOptions) -> Steps[list[BindingMap]]:
        api, maps = APIS[options.name], []
        sharing: dict[int, list[int]] = {}
        for number, index in enumerate(self._layouts):
            sharing.setdefault(index, []).append(number)
        for index, layout in enumerate(self._interface.layouts):
            variants = {
                (id(self._groups[at].wired), *map(id, self._surveys[at])): list(
                    zip(self._groups[at].wired, self._surveys[at], strict=True)
                )
                for at in sharing[index]
            }
            needs = Needs(self._program, layout, variants.values(), options, api.has(options))
            maps.append(BindingMap(()) if needs.refusals else api.bind(needs))
            for refusal in dict.fromkeys(needs.refusals):
                yield from self._refuse(options, refusal, sharing[index])
        return maps

    def _write(self, options: ApiOptions, maps: list[BindingMap]) -> Steps[Port]:
        program, api = self._program, APIS[options.name]
        languages = api.languages([each.name for each in program.options.apis])
        forms = [(shader, language) for language in languages for shader in range(len(program.shaders))]
        rows = []
        for group, parts, layout in zip(self._groups, self._parts, self._layouts, strict=True):
            wires = wires_of(group.wired, maps[layout])
            rows.append(
                [
                    PortJob(
                        parts[at],
                        options,
                        language,
                        maps[layout],
                        *wires[at],
                        group.entries[at].workgroup_size,
                        program.options.optimize,
                        program.options.debug,
                        Compiler() if language == "spirv" else self._given.translator[0],
                        program.limits,
                    )
                    for at, language in forms
                ]
            )
        written = yield from self._ask(rows, [at for at, _ in forms])
        distinct: dict[bytes, int] = {}
        choices: list[tuple[int, ...]] = [()] * len(self._log.variants)
        for group, row in zip(self._groups, written, strict=True):
            chosen = tuple(distinct.setdefault(each, len(distinct)) for each in row)
            for variant in group.variants:
                choices[variant] = chosen
        return Port(options.name, maps, forms, list(distinct), choices, api.reload_checks_stages)

    def _refuse(self, options: ApiOptions, refusal: Refusal, numbers: list[int]) -> Steps[None]:
        """`numbers` are the groups that it may be about."""
        api, (site, what, instead) = APIS[options.name], refusal
        if site.feature and self._surveys:
            numbers = [at for at in numbers if site.feature in self._surveys[at][site.shader].features] or numbers
        ways = filter(None, (instead, api.advice(site.feature), f'take "{options.name}" out of this program\'s `apis`'))
        said = Diagnostic(
            "error", "api-unsupported", f"{what} cannot be built for {api.title}", hint="; or ".join(ways)
        )
        group = self._groups[numbers[0]]
        said = self._at(site, said, group)
        if not site.name and site.feature and (line := (yield from self._line_of(site, group))):
            said = said._replace(file=line[0], line=line[1], source=None)
        self._log.add(said, [each for at in numbers for each in self._groups[at].variants] if self._surveys else ())

    def _at(self, site: Site, said: Diagnostic, group: Compiled) -> Diagnostic:
        subject = Subject(site.shader, (site.name,) * bool(site.name), role=site.role, alias=site.alias)
        defines = defines_of(self._program, self._log.variants[group.variants[0]])
        finding = Finding(said.severity, said.code, said.message, (subject,), said.hint)
        return locate(finding, self._program, self._log.sources, defines)

    def _line_of(self, site: Site, group: Compiled) -> Steps[tuple[str, int] | None]:
        """The compiler knows: the stage is compiled once more, with lines."""
        if self._program.shaders[site.shader].language in BINARY_LANGUAGES:
            return None
        plan, stage, entry = self._plans[site.shader], self._given.stages[site.shader], group.entries[site.shader]
        job = plan.jobs[plan.keys[group.variants[0]]]._replace(debug=True, probe="lines")
        compiled: Outcome = (yield {(key := key_of(job, stage.identity)): job})[key]
        asked = SurveyJob(Part(compiled.output or b"", entry.stage, entry.name), self._program.limits)
        found = (yield {(key := self._key(asked)): asked})[key].output
        file, line = Survey.decode(found).features.get(site.feature, ("", 0)) if found else ("", 0)
        file = file.replace("\\", "/").removeprefix("./")
        return (file, line) if line and file in stage.sources.files else None
