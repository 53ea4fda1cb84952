"""Gathers what stands against a whole project: each program's diagnostics, and those about no one program."""

from collections.abc import Iterator
from contextlib import suppress

from shaderpipe.compilers.table import adapter_of
from shaderpipe.config.document import Document
from shaderpipe.config.resolve import Settings
from shaderpipe.config.settings import Compiler
from shaderpipe.config.wording import worded
from shaderpipe.coordinator.discover import Catalogue
from shaderpipe.coordinator.inputs import InputReader
from shaderpipe.coordinator.shared_faults import JointAdvice, without_repeats
from shaderpipe.coordinator.skipped.notice import SkippedFiles
from shaderpipe.coordinator.state import Record
from shaderpipe.diagnostics import Diagnostic, Related
from shaderpipe.source.gather import Unreadable
from shaderpipe.stages import across
from shaderpipe.stages.shared_structs import Mismatch


class ProjectChecks:
    """It keeps what it has worked out, since a watcher asks again after each save."""

    def __init__(self, werror: bool) -> None:
        self.skipped = SkippedFiles()
        self._werror = werror
        self._advice = JointAdvice()
        self._checked: object = None
        self._across: list[Diagnostic | Mismatch] = []
        self._catalogue: Catalogue | None = None
        self._ignored: list[Diagnostic] = []

    def diagnostics(
        self,
        settings: Settings,
        catalogue: Catalogue,
        records: dict[str, Record],
        inputs: InputReader,
        notes: list[Diagnostic],
    ) -> tuple[tuple[Diagnostic, ...], int]:
        """Every diagnostic, and how many programs have failed. `notes` are about this build, and never fail it."""
        failed, found = set(catalogue.broken), list(catalogue.diagnostics)
        for name in sorted(name for name, record in records.items() if record.diagnostics):
            found += records[name].diagnostics
            if any(diagnostic.severity == "error" for diagnostic in records[name].diagnostics):
                failed.add(name)
        facts = {name: record.facts for name, record in records.items() if record.facts}
        complete = not failed and not catalogue.unread and len(records) == len(catalogue.programs)
        if (checked := (settings.document, facts, complete)) != self._checked:
            self._checked, self._across = checked, list(across.check(*checked))
        if catalogue is not self._catalogue:
            self._catalogue, self._ignored = catalogue, list(_ignored_settings(settings, catalogue))
        found += self._ignored
        found += (_located(each, catalogue, inputs) if isinstance(each, Mismatch) else each for each in self._across)
        if not (catalogue.programs or catalogue.broken or catalogue.unread):
            hint = "name each .vert, .frag, .comp or the like, and list its folder in `sources` under [project]"
            found.append(Diagnostic("warning", "no-shaders", "no shaders were found", hint=hint))

        allowed = settings.template.allow
        standing = []
        for diagnostic in self._advice.apply(found, catalogue, records, inputs):
            if diagnostic.program is None and diagnostic.severity == "warning":
                if diagnostic.code in allowed:
                    continue
                diagnostic = diagnostic._replace(severity="error") if self._werror else diagnostic
            standing.append(diagnostic)
        quoted = without_repeats(standing)
        for document in settings.document.every():
            quoted = [_with_config_lines(each, document) for each in quoted]
        quoted += (note for note in notes if note.code not in allowed)
        return tuple(worded(each, settings.document) for each in quoted), len(failed)


def _located(mismatch: Mismatch, catalogue: Catalogue, inputs: InputReader) -> Diagnostic:
    from shaderpipe.stages.validate.locate import at, declaration

    places = []
    for name, label in mismatch.sides:
        program = catalogue.programs[name]
        shader = next(each for each in program.shaders if each.label == label)
        program = program.for_stage(shader.defines)
        place = Related(shader.file, None, "")
        with suppress(Unreadable):
            sources = inputs.sources(program, shader.file, shader.language, set())
            place = declaration(mismatch.struct, shader, sources, program.options.defines)
        places.append(place)
    first, second = places
    hint = "if one buffer serves both, declare the struct once, in a file that both include; if not, rename one"
    related = (second._replace(message="the other layout"),)
    return at(first, Diagnostic("warning", "struct-mismatch", mismatch.message, related=related, hint=hint))


def _ignored_settings(settings: Settings, catalogue: Catalogue) -> Iterator[Diagnostic]:
    asked = set()
    for program in catalogue.programs.values():
        for language in (shader.language for shader in program.shaders):
            compiler, owner = program.options.compiler(language), program.table
            if compiler != Compiler() and (owner, language) not in asked and "ignored-setting" not in program.allow:
                asked.add((owner, language))
                for key, word, message, hint in adapter_of(compiler, language).ignored(compiler, program.options):
                    found = settings.diagnostic(settings.compiler_key(owner, language, key), message, hint, word)
                    yield found._replace(severity="warning", code="ignored-setting")


def _with_config_lines(diagnostic: Diagnostic, document: Document) -> Diagnostic:
    """A program's build knows the lines of the config that it points to, but not their text."""
    if document.name is None or document.name not in (diagnostic.file, *(each.file for each in diagnostic.related)):
        return diagnostic
    related = (
        each._replace(source=document.row(each.line)) if each.file == document.name else each
        for each in diagnostic.related
    )
    source = document.row(diagnostic.line) if diagnostic.file == document.name else diagnostic.source
    return diagnostic._replace(source=source, related=tuple(related))
