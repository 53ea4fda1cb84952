"""One project in the editor: checks what is stale, a few programs at a time, with those on the screen first."""

import os
import time
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress

from shaderpipe.config.settings import BINARY_LANGUAGES, Program, Request
from shaderpipe.coordinator.builder import Builder
from shaderpipe.coordinator.result import BuildSummary
from shaderpipe.coordinator.walk import split_name
from shaderpipe.files.paths import relative_to
from shaderpipe.files.unsaved import Unsaved
from shaderpipe.lsp.answers import Answers
from shaderpipe.lsp.views import views_of
from shaderpipe.source.gather import Unreadable
from shaderpipe.source.sources import Sources

_FIRST_PROGRAMS = 8
# Steps grow until they take this long. A keystroke waits for the step that is running.
_STEP_SECONDS = 0.25
# Stopping a step ends the warm compilers, so one that has been overtaken may go on for this long.
_PATIENCE_SECONDS = 2.0


class Overtaken(Exception):
    """The text has changed, and the work was taking too long to be worth finishing."""


class Session:
    def __init__(self, request: Request, unsaved: Unsaved, is_overtaken: Callable[[], bool]) -> None:
        self.builder = Builder(request, unsaved)
        self.summary: BuildSummary | None = None
        self.is_behind = True
        """Whether a change has come since the last step."""
        self._unsaved, self._is_overtaken = unsaved, is_overtaken
        self._suspects: set[str] | None = None
        self._edited: Collection[str] = ()
        self._size = _FIRST_PROGRAMS
        self._is_warm = False
        self._answers: dict[str, Answers | None] = {}

    @property
    def has_work(self) -> bool:
        return self.is_behind or bool(self.summary and self.summary.waiting)

    def notice(self, document: str | None = None) -> None:
        """That a document has been edited, or that anything may have changed."""
        self.is_behind, self._size = True, _FIRST_PROGRAMS
        if document:
            self._edited = self._unsaved.spellings(document)
        self._suspects = None if document is None or self._suspects is None else {*self._suspects, *self._edited}

    def step(self) -> None:
        started, suspects = time.monotonic(), self._suspects
        self.summary, self.is_behind, self._suspects = None, False, set()
        self._answers.clear()
        try:
            self.summary = self.builder.run(suspects, self._timer(), self._choose)
        except Overtaken:
            return self.notice()
        if time.monotonic() - started < _STEP_SECONDS:
            self._size *= 2
        if not (self._is_warm or self.has_work or self.summary.aborted):
            self.builder.warm_up()
        self._is_warm = not self.summary.aborted and (self._is_warm or not self.has_work)
        return None

    def path(self, file: str) -> str:
        """Of a file in a diagnostic. If it is open, it is the editor's path."""
        path = os.path.join(self.builder.root, file)
        path = os.path.realpath(path) if file.startswith("../") else os.path.normpath(path)
        return self._unsaved.document_at(path) or path

    def users(self, document: str) -> Iterator[Program]:
        """The programs that have been checked with the document's present text."""
        catalogue, paths = self.builder.catalogue, self._unsaved.spellings(document)
        if catalogue and self.summary:
            for name, record in self.builder.state.records.items():
                if not paths.isdisjoint(record.inputs) and name not in self.summary.waiting:
                    yield catalogue.programs[name]

    def reads(self, document: str) -> bool:
        """Whether a program has it, or it may be why a program could not be made out."""
        catalogue, paths = self.builder.catalogue, self._unsaved.spellings(document)
        return any(self.users(document)) or bool(catalogue and catalogue.broken and paths & catalogue.inputs)

    def sources(self, document: str, program: Program | None) -> Iterator[tuple[str, Sources]]:
        """The document's name, and the sources of each stage that has it. With no program, it stands for a stage."""
        settings, inputs, _ = self.builder.workbench()
        if program:
            stages = [(program.for_stage(each.defines), each.file, each.language) for each in program.shaders]
        else:
            language = split_name(document)[2] or settings.template.options.language
            stages = [(settings.template, relative_to(settings.root, document), language)]
        for owner, file, language in stages:
            with suppress(Unreadable):
                sources = inputs.sources(owner, file, language, set())
                names = () if language in BINARY_LANGUAGES else sources.files
                yield from ((name, sources) for name in names if self.path(name) == document)

    def answers(self, document: str) -> Answers | None:
        if document not in self._answers and self.builder.catalogue:
            users, records = list(self.users(document)), self.builder.state.records
            found = next(self.sources(document, users[0] if users else None), None)
            mishaps = ("compiler-crash", "compiler-timeout")  # Asking again would only repeat them.
            sound = [each for each in users if all(said.code not in mishaps for said in records[each.name].diagnostics)]
            try:
                views = views_of(sound, self.builder.workbench(), self._timer())
            except Overtaken:
                self.builder.close()
                raise
            self._answers[document] = found and Answers(*found, views)
        return self._answers.get(document)

    def _choose(self, stale: list[str], programs: Mapping[str, Program]) -> list[str]:
        if len(stale) <= self._size:
            return stale
        records = self.builder.state.records
        root, shown = self.builder.root, self._unsaved.texts
        edited = {relative_to(root, path) for path in self._edited}
        opened = {relative_to(root, path) for document in shown for path in self._unsaved.spellings(document)}

        def urgency(name: str) -> tuple[bool, bool, bool]:
            files = [shader.file for shader in programs[name].shaders]
            return (
                edited.isdisjoint(files),
                opened.isdisjoint(files),
                not (name in records and records[name].diagnostics),
            )

        return sorted(stale, key=urgency)[: self._size]

    def _timer(self) -> Callable[[int, int], None]:
        end = time.monotonic() + _PATIENCE_SECONDS

        def progress(done: int, asked: int) -> None:
            if done < asked and time.monotonic() > end and self._is_overtaken():
                raise Overtaken

        return progress
