"""Builds one project as often as asked. `build`, `check`, `watch`, `clean` and the Python API all come through here."""

import gc
import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress

from shaderpipe.config.settings import Request
from shaderpipe.coordinator.build import Build, Choose
from shaderpipe.coordinator.discover import Catalogue
from shaderpipe.coordinator.output import Disturbed, open_output
from shaderpipe.coordinator.project import Project
from shaderpipe.coordinator.project_checks import ProjectChecks
from shaderpipe.coordinator.publish import Publisher
from shaderpipe.coordinator.result import BuildSummary, Result
from shaderpipe.coordinator.runner import Progress
from shaderpipe.coordinator.state import State
from shaderpipe.coordinator.workbench import Workbench, workbench_of
from shaderpipe.diagnostics import Diagnostic, ShaderpipeError
from shaderpipe.files.unsaved import Unsaved
from shaderpipe.workers import warm_up
from shaderpipe.workers.crew import Crew

_MOST_ATTEMPTS = 3


class Builder:
    """It keeps its compilers warm between builds. Close it to end them."""

    def __init__(self, request: Request, unsaved: Unsaved | None = None) -> None:
        self.request, self._unsaved = request, unsaved
        self.root = request.path if os.path.isdir(request.path) else os.path.dirname(request.path)
        self.crew = Crew(request.jobs)
        self._project = Project(request, self.root, unsaved)
        self._checks = ProjectChecks(request.werror)
        self._aborted = False
        self._identity = ""

    @property
    def state(self) -> State:
        return self._project.state

    @property
    def catalogue(self) -> Catalogue | None:
        """The programs, unless the last build was aborted."""
        return None if self._aborted else self._project.freshness.catalogue

    @property
    def output(self) -> str:
        return self.state.output or os.path.join(self.root, "build", "shaders")

    def close(self) -> None:
        """End the compilers. Another build would start new ones."""
        self.crew.close()

    def run(
        self, suspects: Collection[str] | None = None, progress: Progress | None = None, choose: Choose | None = None
    ) -> BuildSummary:
        """Build. A watcher passes the only paths that may have changed; otherwise all are checked."""
        try:
            with _no_cycle_collection():
                return self._run(suspects, progress, choose)
        except ShaderpipeError as error:
            diagnostics = error.diagnostics
        except OSError as error:
            place = error.filename2 or error.filename or self.output
            diagnostics = (Diagnostic("error", "io-error", f"cannot use {place}: {error.strerror}"),)
        self.close()
        # The build never got to these. Only a later change is a reason for a watcher to try again.
        files, configs = self.state.files, self._project.config_paths()
        files.look_again(self.inputs() - configs)
        for path in configs - files.seen.keys():
            files.digest(path)
        files.take_changed()
        return BuildSummary(Result(diagnostics), self.root, aborted=True)

    def save(self) -> None:
        if self.catalogue:
            self._project.save(self.catalogue)

    def inputs(self) -> set[str]:
        """Every path, present or absent, that the last build depended on. A folder's ends with a slash."""
        return self._project.inputs(self.catalogue)

    def config_paths(self) -> set[str]:
        return self._project.config_paths()

    def has_changes(self) -> bool:
        """Whether any input differs from what the last build saw."""
        files = self.state.files
        files.look_again(self.inputs())
        files.put_back(changed := files.take_changed())
        return bool(changed or (self.catalogue and self._project.freshness.stale()))

    def is_settled(self) -> bool:
        """Whether another build would do nothing, as long as no file changes."""
        if self.catalogue is None or self.catalogue.unread:
            return False
        return all(record.fingerprint and not record.retry for record in self.state.records.values())

    def warm_up(self) -> None:
        """Start the compilers that the project needs, so that the first save does not wait for them."""
        if self.catalogue:
            self.crew.warm_up(warm_up.for_programs(self.root, self.catalogue.programs.values()))

    def workbench(self) -> Workbench:
        """For questions about the shaders, after a build that was not aborted."""
        return workbench_of(self._project.settings(()), self.state.files, self._project.toolchain(), self.crew)

    def clean(self) -> tuple[int, list[Diagnostic]]:
        """Remove the outputs. Returns how many files they were, and a warning for each that had to stay."""
        settings = self._project.settings(None)
        removed, warnings = 0, list[Diagnostic]()
        if not os.path.isdir(settings.output):
            return removed, warnings
        with suppress(Disturbed), open_output(settings.output, self.state.files) as output:
            publisher = Publisher(output, settings, self.state.inventory)
            removed, warnings = publisher.clean(), publisher.warnings
        with suppress(OSError):
            os.rmdir(settings.output)
        return removed, warnings

    def _run(self, suspects: Collection[str] | None, progress: Progress | None, choose: Choose | None) -> BuildSummary:
        for _ in range(_MOST_ATTEMPTS):
            if self._aborted:
                # What we hold is half of a build. What is on disk is whole.
                self._project = Project(self.request, self.root, self._unsaved)
            self._aborted = True
            self._check_identity()
            try:
                summary = Build(self._project, self.crew, suspects).run(self._checks, progress, choose)
            except Disturbed:
                self.close()
            else:
                self._aborted = False
                return summary
        message = f"something keeps removing or changing files in {self.output} while they are written"
        raise ShaderpipeError(Diagnostic("error", "io-error", message, hint="build again once it has finished"))

    def _check_identity(self) -> None:
        """The code that is loaded must not store its results under the name of newer code."""
        now = self._project.toolchain().identity
        self._identity = self._identity or now
        if now != self._identity:
            message = "shaderpipe has changed on disk since this process started"
            raise ShaderpipeError(Diagnostic("error", "io-error", message, hint="start it again"))


@contextmanager
def _no_cycle_collection() -> Iterator[None]:
    """A build makes many small objects and few cycles, so looking for cycles only costs time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
