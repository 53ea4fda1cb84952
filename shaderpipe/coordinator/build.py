"""One build, in the order of its steps: configure, discover, find what is stale, build that, and publish."""

from collections.abc import Callable, Collection, Mapping
from contextlib import ExitStack

from shaderpipe.config.resolve import Settings
from shaderpipe.config.settings import Program
from shaderpipe.config.wording import worded, wording
from shaderpipe.coordinator.discover import Catalogue, discover
from shaderpipe.coordinator.entry_points import EntryPoints
from shaderpipe.coordinator.inputs import InputReader, reader_of
from shaderpipe.coordinator.output import open_output
from shaderpipe.coordinator.programs import ProgramBuilds
from shaderpipe.coordinator.project import Project
from shaderpipe.coordinator.project_checks import ProjectChecks
from shaderpipe.coordinator.publish import Publisher
from shaderpipe.coordinator.result import BuildSummary, Reason, Result
from shaderpipe.coordinator.runner import Progress, Runner
from shaderpipe.diagnostics import Diagnostic
from shaderpipe.workers import warm_up
from shaderpipe.workers.crew import Crew

Choose = Callable[[list[str], Mapping[str, Program]], list[str]]
"""Which of the stale programs to build now. The others stay stale, and have no say in the diagnostics."""


class Build:
    def __init__(self, project: Project, crew: Crew, suspects: Collection[str] | None) -> None:
        """A watcher passes the only paths that may have changed; otherwise all are checked."""
        self._project, self._crew, self._suspects = project, crew, suspects
        state, toolchain = project.state, project.toolchain()
        state.files.settle()
        guesses = iter(() if state.output or project.request.jobs == 1 else warm_up.for_first_build())
        self._settings: Settings = project.settings(suspects, lambda: crew.warm_up(guesses))
        with wording(self._settings.document):
            # What is being typed stays on this machine.
            crew.use_scheduler(None if project.request.in_editor else self._settings.scheduler)
        cache = self._settings.cache._replace(shared=None) if project.request.in_editor else self._settings.cache
        self._inputs = InputReader(reader_of(self._settings, state.files), toolchain)
        self._runner = Runner(cache, crew)

    def run(self, checks: ProjectChecks, progress: Progress | None, choose: Choose | None) -> BuildSummary:
        project, runner = self._project, self._runner
        with ExitStack() as stack:
            stack.enter_context(wording(self._settings.document))
            publisher = self._open(stack) if project.request.publish else None
            catalogue = self._survey()
            every = project.freshness.stale()
            stale = choose(every, catalogue.programs) if choose else every
            try:
                reasons = self._build(catalogue, stale, publisher, progress)
            except BaseException:
                self._crew.close()  # So that none of them still writes in the output folder.
                raise
            finally:
                if publisher:
                    wanted = {name: program.identifier for name, program in catalogue.programs.items()}
                    publisher.finish(dict.fromkeys(catalogue.broken, "") | wanted, catalogue.unread)
        state, waiting = project.state, frozenset(every).difference(stale)
        skipped: tuple[Diagnostic, ...] = ()
        if not waiting:  # Until all are built, we cannot tell which files none of them includes.
            rebuilt = state.records if choose else stale
            skipped = checks.skipped.notes(self._settings, catalogue, state.files, state.records, rebuilt, state.tool)
        project.freshness.after_build(stale)

        notes = runner.finish() + self._crew.take_warnings() + (publisher.warnings if publisher else [])
        records = state.records
        if waiting:
            records = {name: record for name, record in records.items() if name not in waiting}
        diagnostics, failed = checks.diagnostics(self._settings, catalogue, records, self._inputs, notes)
        cached = sum(record.stages for record in records.values()) - len(runner.compiled)
        return BuildSummary(
            Result(diagnostics, len(runner.compiled), cached),
            project.root,
            programs=len(catalogue.programs.keys() | catalogue.broken),
            failed=failed,
            rebuilt=tuple(stale),
            waiting=waiting,
            updated=tuple(sorted(publisher.updated)) if publisher else (),
            written=publisher.output.written if publisher else 0,
            reasons=tuple(sorted(reasons)),
            layout_changes=tuple(publisher.layout_changes) if publisher else (),
            changes=publisher.changes if publisher else {},
            is_first=bool(publisher and publisher.is_first),
            notes=tuple(worded(each, self._settings.document) for each in skipped),
            notes_changed=checks.skipped.changed,
        )

    def _open(self, stack: ExitStack) -> Publisher:
        state = self._project.state
        output = stack.enter_context(open_output(self._settings.output, state.files))
        publisher = Publisher(output, self._settings, state.inventory)
        if not publisher.trusted:
            self._project.freshness.mark_stale()
        if publisher.disturbed:
            self._suspects = None  # Another build has been here, so hints about the sources are not enough.
        return publisher

    def _survey(self) -> Catalogue:
        project, toolchain = self._project, self._inputs.toolchain
        changed = project.freshness.look(self._suspects, {*project.config_paths(), *toolchain.paths})
        if toolchain.forget_compilers(changed):
            self._crew.close()  # The workers may have the old one loaded.
        return project.freshness.update(changed, self._discover)

    def _discover(self) -> Catalogue:
        state = self._project.state
        finder = EntryPoints(self._inputs, self._runner, state.files, state.entry_points)
        catalogue = discover(self._settings, state.files, finder)
        state.entry_points = finder.remembered
        return catalogue

    def _build(
        self, catalogue: Catalogue, stale: list[str], publisher: Publisher | None, progress: Progress | None
    ) -> list[Reason]:
        project = self._project
        builds = ProgramBuilds(self._inputs, self._runner, publisher, project.state.records, project.request.werror)
        builds.start([(catalogue.programs[name], project.freshness.fingerprints[name]) for name in stale])
        self._runner.wait(progress)
        return builds.reasons
