"""One build: finds what changed and takes those programs through the stages. `build`, `check` and `watch` run this."""

from __future__ import annotations

import gc
import os
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from importlib import import_module
from typing import TYPE_CHECKING

from shaderpipe.cache.store import Store
from shaderpipe.codegen import manifest
from shaderpipe.compilers.job import Executor, warm_up_job
from shaderpipe.config import document
from shaderpipe.config.resolve import Settings
from shaderpipe.config.settings import Options, Request
from shaderpipe.coordinator.discover import Plan
from shaderpipe.coordinator.freshness import Freshness
from shaderpipe.coordinator.output import open_output
from shaderpipe.coordinator.publish import Inventory, Occupied, Publisher
from shaderpipe.coordinator.result import Result, Summary
from shaderpipe.coordinator.runner import Progress, Runner
from shaderpipe.coordinator.state import State
from shaderpipe.coordinator.toolchain import Toolchain
from shaderpipe.coordinator.verdict import Verdict
from shaderpipe.diagnostics import Diagnostic, ShaderpipeError
from shaderpipe.files import disk
from shaderpipe.source.gather import Reader
from shaderpipe.stages.compile import warm_up_jobs
from shaderpipe.stages.program import Context, ProgramBuild
from shaderpipe.workers.pool import Pool

if TYPE_CHECKING:
    from shaderpipe.cache.shared import SharedCache
    from shaderpipe.workers.cluster import Cluster


class Builder:
    """Builds one project as often as asked, and keeps its compilers warm in between. Close it to end them."""

    def __init__(self, request: Request) -> None:
        self.request = request
        self.root = request.path if os.path.isdir(request.path) else os.path.dirname(request.path)
        self._settings: Settings | None = None
        self._pool = Pool(request.jobs)
        self._cluster: Cluster | None = None
        self._toolchain: Toolchain | None = None
        self._verdict = Verdict(request.werror)
        self._aborted = False
        self._load()

    @property
    def plan(self) -> Plan | None:
        """The programs, unless the last build was aborted."""
        return None if self._aborted else self._freshness.plan

    @property
    def output(self) -> str:
        return self.state.output or os.path.join(self.root, "build", "shaders")

    def close(self) -> None:
        """End the compilers. Another build would start new ones."""
        self._pool.close()
        if self._cluster:
            self._cluster.close()
        self._pool, self._cluster = Pool(self.request.jobs), None

    def dismiss(self) -> None:
        """Tell the compilers to end, which takes a few milliseconds. `close` waits for that."""
        self._pool.dismiss()

    def run(self, suspects: Collection[str] | None = None, progress: Progress | None = None) -> Summary:
        """Build. A watcher passes the only paths that may have changed; otherwise all are checked."""
        if self._aborted:
            # What we hold is half of a build. What is on disk is whole.
            self._load()
        self._aborted = True
        try:
            with _no_cycle_collection():
                summary = self._run(suspects, progress)
            self._aborted = False
            return summary
        except ShaderpipeError as error:
            diagnostics = error.diagnostics
        except Occupied as occupied:
            diagnostics = (occupied.diagnostic,)
        except OSError as error:
            place = error.filename2 or error.filename or self.output
            diagnostics = (Diagnostic("error", "io-error", f"cannot use {place}: {error.strerror}"),)
        self.close()
        # The build never got to these. Only a later change is a reason for a watcher to try again.
        self.state.files.look_again(self.inputs() - self._config_paths())
        for path in self._config_paths() - self.state.files.seen.keys():
            self.state.files.digest(path)
        self.state.files.take_changed()
        return Summary(Result(diagnostics), self.root, aborted=True)

    def save(self) -> None:
        """Store what a later process needs in order to skip the work that is done."""
        if self.plan:
            files, outputs = self.state.files, (record.outputs for record in self.state.records.values())
            files.settle()
            paths = self.inputs().union(self._common_outputs(), *outputs)
            files.seen = {path: seen for path, seen in files.seen.items() if path in paths}
            self.state.save()

    def inputs(self) -> set[str]:
        """Every path, present or absent, that the last build depended on. A folder's ends with a slash."""
        if self.plan is None or self._toolchain is None:
            others = {path for path in self.state.files.seen if not path.startswith(self.output + "/")}
            return others.union(*(record.inputs for record in self.state.records.values()))
        paths = {*self._config_paths(), *self.plan.inputs, *self._toolchain.paths}
        return paths.union(*(record.inputs for record in self.state.records.values()))

    def has_changes(self) -> bool:
        """Whether any input differs from what the last build saw."""
        files = self.state.files
        files.look_again(self.inputs())
        files.put_back(changed := files.take_changed())
        return bool(changed or (self.plan and self._freshness.stale()))

    def is_settled(self) -> bool:
        """Whether another build would do nothing, as long as no file changes."""
        return bool(self.plan) and all(
            record.fingerprint and not record.retry for record in self.state.records.values()
        )

    def warm_up(self) -> None:
        """Start the compilers that the project needs, so that the first save does not wait for them."""
        if self.plan and self._settings and not self._settings.scheduler:
            for job in warm_up_jobs(self.root, self.plan.programs.values()):
                self._pool.submit(job, lambda outcome: None)
            import_module("shaderpipe.stages.assemble")

    def clean(self) -> int:
        """Remove the outputs, and return how many files they were."""
        settings = self._configure(None)
        if not os.path.isdir(settings.output):
            return 0
        with open_output(settings.output, self.state.files) as output:
            removed = Publisher(output, settings.name, self.state.inventory).clean()
        with suppress(OSError):
            os.rmdir(settings.output)
        return removed

    def _load(self) -> None:
        request = self.request
        project = request.path.removesuffix(os.sep + document.CONFIG_NAME)
        self.state = State(disk.record_path("state", project, request.output, request.publish))
        self._freshness = Freshness(self.state, request.werror)
        self._settings = self._toolchain = None

    def _run(self, suspects: Collection[str] | None, progress: Progress | None) -> Summary:
        state, freshness = self.state, self._freshness
        if self._toolchain is None:
            self._toolchain = Toolchain(self.root, state.files)
            if state.tool != self._toolchain.identity:
                state.tool, state.document, state.inventory.manifest = self._toolchain.identity, None, ""
                freshness.mark_stale()
        state.files.settle()
        if not state.output and self.request.jobs != 1 and any(map(os.path.isfile, self._config_paths())):
            # A first build spends as long on checking its config as glslang needs to start, so we guess a version.
            for _ in range(2):
                self._pool.submit(warm_up_job("glsl", b"#version 450", Options().target), lambda outcome: None)
        settings = self._configure(suspects)
        with ExitStack() as stack:
            publisher = None
            if self.request.publish:
                output = stack.enter_context(open_output(settings.output, state.files))
                publisher = Publisher(output, settings.name, state.inventory)
                if not publisher.trusted:
                    freshness.mark_stale()
                if publisher.disturbed:
                    suspects = None  # Another build has been here, so hints about the sources are not enough.
            plan, changed = freshness.update(settings, suspects, {*self._config_paths(), *self._toolchain.paths})
            if self._toolchain.forget_compilers(changed):
                self.close()  # The workers may have the old one loaded.
            reader = Reader(self.root, state.files, settings.template.limits)
            werror, config_text = self.request.werror, settings.document.text
            context = Context(plan.strays, reader, self._toolchain, publisher, werror, config_text, state.records, [])
            try:
                summary = self._build(settings, plan, context, progress)
            except KeyboardInterrupt:
                self.close()
                raise
            finally:
                if publisher:
                    publisher.finish(plan.programs.keys() | plan.problems.keys())
        freshness.after_build(summary.rebuilt)
        if publisher is None:
            return summary
        return summary._replace(
            updated=tuple(sorted(publisher.updated)),
            written=publisher.output.written,
            layout_changes=tuple(publisher.layout_changes),
        )

    def _configure(self, suspects: Collection[str] | None) -> Settings:
        state, before = self.state, self._settings
        if before and suspects is not None and self._config_paths().isdisjoint(suspects):
            return before
        for path in self._config_paths():
            state.files.seen.pop(path, None)  # What is there afterwards is what this build has read.
        state.document = document.load(self.request.path, state.files, state.document)
        if before and before.document == state.document:
            return before
        self._settings = settings = Settings(state.document, self.request)
        self._freshness.plan = None
        if before and before.scheduler != settings.scheduler:
            self.close()
        if state.output != settings.output:
            state.output, state.inventory = settings.output, Inventory()
        return settings

    def _build(self, settings: Settings, plan: Plan, context: Context, progress: Progress | None) -> Summary:
        stale = self._freshness.stale()
        store = Store(disk.cache_folder(), settings.cache.size_mib << 20)
        runner = Runner(store, _shared_cache(settings) if stale else None, self._executor)
        for name in stale:
            runner.start(ProgramBuild(plan.programs[name], context).run(self._freshness.fingerprints[name]))
        if stale:
            import_module("shaderpipe.stages.assemble")  # While the compilers work.
        runner.finish(progress)

        notes = runner.diagnostics
        if self._cluster and (troubles := self._cluster.warnings()):
            notes += troubles
            self.close()  # The next build starts afresh.
        diagnostics, failed = self._verdict.of(settings, plan, self.state.records, notes)
        cached = sum(record.stages for record in self.state.records.values()) - runner.compiled
        return Summary(
            Result(diagnostics, runner.compiled, cached),
            self.root,
            programs=len(plan.programs.keys() | plan.problems.keys()),
            failed=failed,
            rebuilt=tuple(stale),
            reasons=tuple(sorted(context.reasons)),
        )

    def _executor(self) -> Executor:
        if self._settings and self._settings.scheduler and not self._cluster:
            from shaderpipe.workers.cluster import Cluster

            self._cluster = Cluster(self._settings.scheduler)
        return self._cluster or self._pool

    def _config_paths(self) -> set[str]:
        if self.request.path != self.root:
            return {self.request.path}
        found = self.state.document and self.state.document.name
        names = [document.CONFIG_NAME] + ["pyproject.toml"] * (found != document.CONFIG_NAME)
        return {os.path.join(self.root, name) for name in names}

    def _common_outputs(self) -> list[str]:
        names = (manifest.NAME, *self.state.inventory.files) if self.request.publish else ()
        return [f"{self.output}/{name}" for name in names]


def _shared_cache(settings: Settings) -> SharedCache | None:
    if not settings.cache.shared:
        return None
    from shaderpipe.cache.shared import SharedCache

    return SharedCache(settings.cache)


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
