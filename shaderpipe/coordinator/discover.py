"""Decides which programs a project has: those that the config declares, and those that file names make."""

import posixpath
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from shaderpipe.config.resolve import Settings
from shaderpipe.config.settings import MOST_STRAYS, Program, Shader
from shaderpipe.coordinator import naming
from shaderpipe.coordinator.declared import Declared, StageFile, stages_error
from shaderpipe.coordinator.entry_points import EntryPoints, Question
from shaderpipe.coordinator.walk import OTHER_ENDINGS, Walk, split_name
from shaderpipe.diagnostics import Diagnostic
from shaderpipe.files.paths import Spellings
from shaderpipe.files.recorder import Files
from shaderpipe.spirv.stage import Stage

_MIDDLE_STAGES = (Stage.TESS_CONTROL, Stage.TESS_EVALUATION, Stage.GEOMETRY)


class Catalogue(NamedTuple):
    programs: dict[str, Program]
    broken: set[str]
    """The programs that cannot be built as they stand."""
    diagnostics: list[Diagnostic]
    unread: set[str]
    """The files whose programs are not known, and such folders, with a final slash. What came of them must stay."""
    inputs: set[str]
    """The folders and files that were looked at."""
    endings: tuple[str, ...]
    """A new file whose name ends so may match a pattern, or be a shader that is skipped."""
    unclaimed: dict[str, str]
    """The files that may be shaders and are no stage, each with its path below its source folder."""


def discover(settings: Settings, files: Files, finder: EntryPoints) -> Catalogue:
    return _Discovery(settings, files, finder).catalogue()


def program_of_file(
    settings: Settings, files: Files, finder: EntryPoints, file: str
) -> tuple[Program, list[Diagnostic]]:
    """The first declared program that names the file, or the file alone, with only that file's shaders."""
    discovery = _Discovery(settings, files, finder)
    declared = (
        (program, [each for each in stages if each.question.file == file])
        for program, stages in discovery.declared.programs
    )
    program, stages = next((each for each in declared if each[1]), (settings.template, [discovery.found(file)]))
    (shaders,) = discovery.shaders([(program.name, stages)])
    return program._replace(shaders=tuple(shaders or ())), discovery.diagnostics


def _lacks_first_stage(shaders: Sequence[Shader]) -> bool:
    """Such a program borrows another's vertex or mesh shader, and may read any of its outputs."""
    return all(s.stage.pipeline == "graphics" and s.stage not in (Stage.VERTEX, Stage.MESH) for s in shaders)


def _with_hidden(
    declared: list[tuple[Program, list[StageFile]]], stems: dict[str, str], template: Program
) -> Iterator[tuple[Program, list[StageFile]]]:
    """Fills in `hides`. `stems` has the name that each file would give its program."""

    def own(stage: StageFile) -> tuple[str, ...]:
        return tuple(name for name, _ in stage.question.program.options.defines if name not in shared)

    shared = dict(template.options.defines)
    plain = {
        each.question.file
        for program, stages in declared
        for each in stages
        if program.axes or not own(each) or program.name == stems.get(each.question.file)
    }
    hidden = stems.keys() - plain
    for program, stages in declared:
        hides = ((each.question.file, own(each)) for each in stages if each.question.file in hidden)
        yield program._replace(hides=tuple(hides)), stages


def _skipped(file: str) -> Diagnostic:
    message = "this file is not built, as its extension is not in lower case"
    return Diagnostic("warning", "skipped-file", message, file, hint="rename it, or declare it in the config")


class _Discovery:
    def __init__(self, settings: Settings, files: Files, finder: EntryPoints) -> None:
        self.diagnostics: list[Diagnostic] = []
        self._settings = settings
        self._finder = finder
        self._walk = Walk(settings, files)
        self.declared = Declared(settings, files, self._walk)

    def catalogue(self) -> Catalogue:
        settings, walk, declared = self._settings, self._walk, self.declared.programs
        self.diagnostics += self.declared.diagnostics
        self.declared.require_headers()
        spellings = Spellings(settings.root)
        named = {spellings.first(each.question.file) for _, stages in declared for each in stages}
        groups: dict[tuple[str, str], list[StageFile]] = {}
        stems: dict[str, str] = {}
        modules: dict[str, str] = {}
        for source in settings.sources:
            for file, below in walk.shaders_in(source):
                stems[spellings.first(file)] = split_name(below)[0]
                if spellings.first(file) not in named:
                    named.add(file)
                    modules.update({file: below} if file.endswith(".slang") else {})
                    groups.setdefault((source, split_name(below)[0]), []).append(self.found(file))
        self.diagnostics += (each for each in walk.unread.values() if each.code not in settings.template.allow)
        endings, unclaimed = tuple(self.declared.endings), {}
        if "skipped-file" not in settings.template.allow:
            named.update(spellings.first(each.file) for each in settings.set_headers())
            endings += OTHER_ENDINGS
            unclaimed = {file: below for file, below in walk.others.items() if spellings.first(file) not in named}
            self.diagnostics += (_skipped(file) for file in walk.miscased if spellings.first(file) not in named)
        catalogue = Catalogue({}, set(), self.diagnostics, set(walk.unread), walk.paths, endings, unclaimed)

        taken = {program.name: program for program, _ in declared}
        owners = [
            (program.name, program, stages) for program, stages in _with_hidden(declared, stems, settings.template)
        ]
        owners += ((stem, settings.template, stages) for (_, stem), stages in groups.items())
        found: list[tuple[str, Program, Sequence[Shader]]] = []
        for (name, program, stages), shaders in zip(owners, self.shaders([each[::2] for each in owners]), strict=True):
            if shaders is None:
                catalogue.broken.add(name)
                catalogue.unread.update(each.question.file for each in stages)
            elif program.declared:
                found.append((name, program, naming.labelled(shaders)))
            else:
                if name in taken and taken[name].partial and shaders and shaders[0].stage.pipeline == "graphics":
                    # Some stages of this stem are declared on their own, and these are the rest.
                    name += f"_{min((each.stage for each in shaders), key=lambda stage: stage.order).extension}"
                made = naming.programs_of(name, shaders, name in taken)
                found += ((each, program, naming.labelled(members)) for each, members in made)
        if modules and "skipped-file" not in settings.template.allow:
            # A Slang file that marks no entry point is a module, or else its author has forgotten the mark.
            known = catalogue.unread.union(shader.file for _, _, shaders in found for shader in shaders)
            known.update([each.file for each in settings.set_headers()], (each.file or "" for each in self.diagnostics))
            catalogue.unclaimed.update({file: below for file, below in modules.items() if file not in known})
        catalogue.inputs.update(self._finder.paths)
        self._add(catalogue, found)
        return catalogue

    def found(self, file: str) -> StageFile:
        template = self._settings.template
        _, stage, language = split_name(posixpath.basename(file))
        return StageFile(Question(template, file, language or template.options.language), stage)

    def shaders(self, groups: Sequence[tuple[str, Sequence[StageFile]]]) -> Iterable[list[Shader] | None]:
        """The entry points of each group of files, or None where one of the files is too broken to tell."""
        answers = iter(self._finder.find(each.question for _, stages in groups for each in stages))
        for name, stages in groups:
            marked = [next(answers) for _ in stages]
            for diagnostic in (diagnostic for each in marked for diagnostic in each.diagnostics):
                self.diagnostics.append(diagnostic._replace(program=name if diagnostic.severity == "error" else None))
            if any(each.entries is None for each in marked):
                yield None
            else:
                yield [
                    one
                    for each, found in zip(stages, marked, strict=True)
                    for one in self._choose(each, found.entries or [])
                ]

    def _choose(self, given: StageFile, marked: list[tuple[Stage, str]]) -> list[Shader]:
        (program, _, language, _), stage, entry, written, _ = given
        if language == "dxbc":
            # Byte code has no name for its entry point, and takes any.
            marked = [(each, entry or name) for each, name in marked]
        found = [each for each in marked if stage in (None, each[0])] or ([(stage, "main")] if stage else [])
        if entry is not None:
            found = [each for each in found if each[1] == entry] or ([(stage, entry)] if stage else [])
        if written and not found:
            hint = f'write {{ file = "{written}", stage = "fragment", entry = "{entry or "main"}" }}'
            raise stages_error(
                self._settings, program, f"the stage of {written} cannot be told from the file", hint, written
            )
        if written and stage and stage.pipeline != "ray" and len(found) > 1:
            message = f"{written} has several {stage} entry points: {', '.join(name for _, name in found)}"
            raise stages_error(self._settings, program, message, "choose one with `entry`", written)
        return [given.shader(each, name) for each, name in found]

    def _add(self, catalogue: Catalogue, found: list[tuple[str, Program, Sequence[Shader]]]) -> None:
        # A stage that lacks a partner, or that we could not read, may be fed by any vertex shader of the project.
        borrowing = bool(catalogue.unread) or any(_lacks_first_stage(shaders) for _, _, shaders in found)
        strays: dict[str, list[Shader]] = {}
        for _, program, shaders in found:
            if not program.declared and all(shader.stage in _MIDDLE_STAGES for shader in shaders):
                strays.setdefault(posixpath.dirname(shaders[0].file), []).extend(shaders)
        identifiers, first = naming.identifiers({name for name, _, _ in found}), dict[str, Program]()
        for name, program, shaders in found:
            # A declared program is whole by its author's word, unless they also say that its outputs have other users.
            whole = program.table == name and "unused-output" not in program.allow
            nearby = () if program.declared or not strays else strays.get(posixpath.dirname(shaders[0].file), ())
            sets, headers = self._settings.sets_for(name)
            program = program._replace(
                name=name,
                identifier=identifiers[name],
                shaders=tuple(shaders),
                closed=not program.partial and (whole or not borrowing),
                # One more than a hint shows, so that it can tell when there are more.
                strays=tuple(nearby[: MOST_STRAYS + 1]),
                sets=sets,
                set_headers=headers,
            )
            # Windows and macOS would give two names that differ in case one file.
            key = program.identifier if program.generate or program.options.pack else name
            if message := _collision(program, first.setdefault(key.lower(), program)):
                hint = "rename one, or declare it in the config under another name, as [programs.NAME]"
                catalogue.broken.add(name)
                catalogue.diagnostics.append(Diagnostic("error", "name-collision", message, shaders[0].file, hint=hint))
            else:
                catalogue.programs[name] = program
        for name, fault in dict(naming.output_faults(catalogue.programs.values())).items():
            catalogue.diagnostics.append(fault)
            catalogue.broken.add(name)
            del catalogue.programs[name]


def _collision(program: Program, rival: Program) -> str | None:
    if rival is not program:
        return (
            f"the programs `{program.name}` ({program.shaders[0].file}) and `{rival.name}` ({rival.shaders[0].file}) "
            f"would both be generated as `{program.identifier}`"
        )
    for before, after in pairwise(() if program.declared else program.shaders):
        if before.stage is after.stage and before.stage.pipeline != "ray":
            return f"{before.file} and {after.file} would be the same stage of the program `{program.name}`"
    return None
