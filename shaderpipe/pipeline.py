"""One build: finds what changed, and takes those programs through the stages. `build`, `check` and `watch` run this."""

from __future__ import annotations

import gc
import os
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from importlib import import_module
from typing import TYPE_CHECKING

from shaderpipe.cache import disk
from shaderpipe.cache.keys import digest_of
from shaderpipe.cache.store import DEFAULT_MIB, Store
from shaderpipe.compilers.job import Executor
from shaderpipe.config import document
from shaderpipe.config.resolve import Settings
from shaderpipe.config.settings import Program, Request
from shaderpipe.diagnostics import Diagnostic, ShaderpipeError
from shaderpipe.result import Result, Summary
from shaderpipe.stages import manifest
from shaderpipe.stages.compile import compiler_of
from shaderpipe.stages.discover import Plan, discover
from shaderpipe.stages.output import open_output
from shaderpipe.stages.preprocess import Reader
from shaderpipe.stages.program import Context, ProgramBuild
from shaderpipe.stages.publish import Inventory, Occupied, Publisher
from shaderpipe.stages.runner import Progress, Runner
from shaderpipe.stages.state import State
from shaderpipe.stages.toolchain import VARIABLES, Toolchain

if TYPE_CHECKING:
    from shaderpipe.cache.shared import SharedCache


class Builder:
    """Builds one project as often as asked, and keeps its compilers warm in between. Close it to end them."""

    def __init__(self, request: Request) -> None:
        self.request = request
        self.root = request.path if os.path.isdir(request.path) else os.path.dirname(request.path)
        self.settings: Settings | None = None
        self.plan: Plan | None = None
        self._executor: Executor | None = None
        self._fingerprints: dict[str, str] = {}
        self._load()

    def close(self) -> None:
        if self._executor:
            self._executor.close()
            self._executor = None

    def run(self, suspects: Collection[str] | None = None, progress: Progress | None = None) -> Summary:
        """Build. A watcher passes the only paths that may have changed; otherwise all are checked."""
        try:
            return self._run(suspects, progress)
        except ShaderpipeError as error:
            diagnostics = error.diagnostics
        except Occupied as occupied:
            diagnostics = (occupied.diagnostic,)
        except OSError as error:
            place = error.filename2 or error.filename or (self.settings and self.settings.output)
            diagnostics = (Diagnostic("error", "io-error", f"cannot use {place}: {error.strerror}"),)
        # What we hold in memory is half of a build. What is on disk is whole, and the next run checks all of it.
        self.close()
        self._load()
        return Summary(Result(diagnostics), self.root, aborted=True)

    def save(self) -> None:
        """Store what a later process needs in order to skip the work that is done."""
        if self.plan:
            files = self.state.files
            files.settle()
            files.seen = {path: files.seen[path] for path in self.inputs() | self._outputs() if path in files.seen}
            self.state.save()

    def inputs(self) -> set[str]:
        """Every path, present or absent, that the last build depended on."""
        assert self.plan
        paths = {*self._config_paths, *self.plan.inputs, *self._toolchain.paths}
        return paths.union(*(record.inputs for record in self.state.records.values()))

    def has_changes(self) -> bool:
        """Whether any input differs from what the last build saw."""
        files = self.state.files
        files.look_again(self.inputs())
        changed = files.take_changed()
        files.put_back(changed)
        return bool(changed)

    def is_settled(self) -> bool:
        """Whether another build would do nothing, as long as no file changes."""
        return bool(self.plan) and all(
            record.fingerprint and not record.retry for record in self.state.records.values()
        )

    def clean(self) -> int:
        settings = Settings(document.load(self.request.path, self.state.files, self.state.document), self.request)
        if not os.path.isdir(settings.output):
            return 0
        inventory = self.state.inventory if self.state.output == settings.output else Inventory()
        with open_output(settings.output, self.state.files) as output:
            removed = Publisher(output, settings.name, inventory).clean()
        with suppress(OSError):
            os.rmdir(settings.output)
        return removed

    def _load(self) -> None:
        request = self.request
        path = request.path if request.path == self.root else request.path.removesuffix(os.sep + document.CONFIG_NAME)
        self.state = State(disk.record_path("state", path, request.output, request.publish))
        self.plan = None
        for name, record in self.state.records.items():
            if record.retry:
                self.state.records[name] = record._replace(fingerprint="")

    def _run(self, suspects: Collection[str] | None, progress: Progress | None) -> Summary:
        state = self.state
        if self.plan is None:
            suspects = None
            self._toolchain = Toolchain(self.root, state.files)
            if state.tool != self._toolchain.identity:
                state.tool, state.document, state.inventory.manifest = self._toolchain.identity, None, ""
                state.records = {name: record._replace(fingerprint="") for name, record in state.records.items()}
        state.files.settle()
        settings = self._configure(suspects)
        with ExitStack() as stack:
            stack.enter_context(_no_cycle_collection())
            publisher = None
            if self.request.publish:
                output = stack.enter_context(open_output(settings.output, state.files))
                publisher = Publisher(output, settings.name, state.inventory)
            damaged = self._find_changes(settings, suspects, publisher)
            assert self.plan
            stale = [self.plan.programs[name] for name in self._stale()]
            try:
                summary = self._build(settings, stale, publisher, progress)
            except KeyboardInterrupt:
                self.close()
                raise
            finally:
                if publisher:
                    publisher.finish(self.plan.programs.keys() | self.plan.problems.keys(), damaged)
        # A file that changed during the build is right in the programs that read it then, and maybe not in others.
        moved = state.files.take_changed()
        self._invalidate(moved, spare={program.name for program in stale})
        state.files.put_back(moved & self.plan.inputs)
        if publisher is None:
            return summary
        changes = tuple((name, change) for name, changes in publisher.layout_changes.items() for change in changes)
        return summary._replace(updated=tuple(publisher.updated), written=output.written, layout_changes=changes)

    def _configure(self, suspects: Collection[str] | None) -> Settings:
        state = self.state
        if self.settings and suspects is not None and self._config_paths.isdisjoint(suspects):
            return self.settings
        state.document = document.load(self.request.path, state.files, state.document)
        if self.plan is None or self.settings is None or self.settings.document is not state.document:
            scheduler = self.settings and self.settings.scheduler
            self.settings, self.plan = Settings(state.document, self.request), None
            if self.settings.scheduler != scheduler:
                self.close()
            options = document.candidates(self.request.path)
            self._config_paths = set(options[:1] if state.document.name == document.CONFIG_NAME else options)
        if state.output != self.settings.output:
            state.output, state.inventory = self.settings.output, Inventory()
        return self.settings

    def _find_changes(self, settings: Settings, suspects: Collection[str] | None, publisher: Publisher | None) -> bool:
        """Bring the plan up to date and mark what is stale. Returns whether the project's own outputs need repair."""
        state, files = self.state, self.state.files
        common = self._common_outputs() if publisher else set()
        files.look_again(common)
        changed = files.take_changed()
        # If our outputs have moved, another build has been here, and hints about the sources are not enough.
        everything = suspects is None or self.plan is None or not changed.isdisjoint(common)
        files.look_again(files.seen if everything else suspects or ())
        changed |= files.take_changed()
        if changed:
            self._toolchain.forget_compilers()
        if self.plan is None or not changed.isdisjoint(self.plan.inputs):
            self._replan(settings)
            changed |= files.take_changed()
        self._invalidate(changed)
        if publisher and not publisher.trusted:
            state.records = {name: record._replace(fingerprint="") for name, record in state.records.items()}
        return not changed.isdisjoint(common)

    def _replan(self, settings: Settings) -> None:
        state = self.state
        before = self.plan.programs if self.plan else {}
        self.plan = discover(settings, state.files)
        self._fingerprints = {
            name: self._fingerprints[name] if before.get(name) == program else self._fingerprint(program)
            for name, program in self.plan.programs.items()
        }
        state.records = {name: record for name, record in state.records.items() if name in self.plan.programs}
        # An error's hint may name other programs.
        plan = digest_of({"": " ".join(self._fingerprints.values()), "config": repr(settings.document.text)})
        if plan != state.plan:
            state.plan = plan
            for name, record in state.records.items():
                if any(
                    found.severity == "error" or settings.document.name in _files(found) for found in record.diagnostics
                ):
                    state.records[name] = record._replace(fingerprint="")

    def _fingerprint(self, program: Program) -> str:
        compilers = [compiler_of(program, shader) for shader in program.shaders]
        places = [os.environ.get(name) for name in VARIABLES if any(c.kind != "bundled" for c in compilers)]
        return digest_of({"": ascii((program, self.request.werror, places))})

    def _invalidate(self, changed: set[str], spare: Collection[str] = ()) -> None:
        records = self.state.records
        for name, record in records.items() if changed else ():
            if not (changed.isdisjoint(record.inputs) and changed.isdisjoint(record.outputs)) and name not in spare:
                records[name] = record._replace(fingerprint="")

    def _stale(self) -> list[str]:
        records = self.state.records
        return [name for name, now in self._fingerprints.items() if name not in records or records[name][0] != now]

    def _build(
        self, settings: Settings, stale: list[Program], publisher: Publisher | None, progress: Progress | None
    ) -> Summary:
        assert self.plan
        state, programs = self.state, self.plan.programs
        reader = Reader(settings.root, state.files, settings.template.limits)
        text = settings.document.text
        context = Context(
            programs.values(), reader, self._toolchain, publisher, self.request.werror, text, state.records, []
        )
        store = Store(disk.cache_folder(), (settings.cache.size_mib or DEFAULT_MIB) << 20)
        runner = Runner(store, _shared_cache(settings) if stale else None, self._start_executor)
        for program in stale:
            runner.start(ProgramBuild(program, context).run(self._fingerprints[program.name]))
        if stale:
            import_module("shaderpipe.stages.assemble")  # While the compilers work.
        runner.finish(progress)

        # A fault in a shared file is one fault, however many programs have it.
        distinct: dict[tuple[object, ...], Diagnostic] = {}
        failed = len(self.plan.problems)
        for name in sorted(name for name, record in state.records.items() if record.diagnostics):
            diagnostics = state.records[name].diagnostics
            failed += any(diagnostic.severity == "error" for diagnostic in diagnostics)
            for diagnostic in diagnostics:
                distinct.setdefault(diagnostic[:-1], diagnostic)
        notes = [note for note in runner.diagnostics if note.code not in settings.template.allow]
        if not programs and not self.plan.problems and "no-shaders" not in settings.template.allow:
            hint = "shaders are found by extension (.vert, .frag, .comp and so on) in the folders of `sources`"
            notes.append(Diagnostic("warning", "no-shaders", "no shaders were found", hint=hint))
        cached = sum(record.stages for record in state.records.values()) - runner.compiled
        result = Result((*self.plan.problems.values(), *distinct.values(), *notes), runner.compiled, cached)
        return Summary(
            result,
            self.root,
            programs=len(programs.keys() | self.plan.problems.keys()),
            failed=failed,
            rebuilt=tuple(program.name for program in stale),
            reasons=tuple(sorted(context.reasons)),
        )

    def _start_executor(self) -> Executor:
        if self._executor is None:
            if self.settings and self.settings.scheduler:
                from shaderpipe.compilers.cluster import Cluster

                self._executor = Cluster(self.settings.scheduler)
            else:
                from shaderpipe.compilers.pool import Pool

                self._executor = Pool(self.request.jobs)
        return self._executor

    def _common_outputs(self) -> set[str]:
        return {f"{self.state.output}/{name}" for name in (manifest.NAME, *self.state.inventory.files)}

    def _outputs(self) -> set[str]:
        if not self.request.publish:
            return set()
        return self._common_outputs().union(*(record.outputs for record in self.state.records.values()))


def _files(diagnostic: Diagnostic) -> list[str | None]:
    return [diagnostic.file, *(place.file for place in diagnostic.related)]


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
