"""A project as it stands between builds: its settings, its compilers, and what the last build saw."""

import os
from collections.abc import Callable, Collection

from shaderpipe.codegen import manifest
from shaderpipe.config.document import CONFIG_NAME, PYPROJECT
from shaderpipe.config.load import included_path, load
from shaderpipe.config.resolve import Settings
from shaderpipe.config.settings import Request
from shaderpipe.coordinator.checked_configs import CheckedConfigs
from shaderpipe.coordinator.discover import Catalogue
from shaderpipe.coordinator.freshness import Freshness
from shaderpipe.coordinator.inventory import Inventory
from shaderpipe.coordinator.state import State
from shaderpipe.coordinator.toolchain import Toolchain
from shaderpipe.files import disk
from shaderpipe.files.recorder import Files
from shaderpipe.files.unsaved import EditorFiles, Unsaved


class Project:
    def __init__(self, request: Request, root: str, unsaved: Unsaved | None) -> None:
        """Start from the state that is on disk."""
        self.request, self.root = request, root
        name = request.path.removesuffix(os.sep + CONFIG_NAME)
        record = disk.record_path("state", name, request.output, request.publish, request.in_editor)
        self.state = State(record, EditorFiles({}, unsaved) if unsaved else Files({}))
        self.freshness = Freshness(self.state, request.werror)
        self._settings: Settings | None = None
        self._toolchain: Toolchain | None = None

    def toolchain(self) -> Toolchain:
        """Nothing that another shaderpipe has worked out is trusted."""
        state = self.state
        if self._toolchain is None:
            self._toolchain = Toolchain(self.root, state.files)
            if state.tool != self._toolchain.identity:
                state.tool, state.document, state.entry_points = self._toolchain.identity, None, {}
                state.inventory.manifest = state.inventory.manifest and "of another release"
                self.freshness.mark_stale()
        return self._toolchain

    def settings(self, suspects: Collection[str] | None, slow: Callable[[], None] = lambda: None) -> Settings:
        """The config is read again if it is among the suspects, or if anything may have changed.

        `slow` is called if it is about to be checked.
        """
        state, before = self.state, self._settings
        if before and suspects is not None and self.config_paths().isdisjoint(suspects):
            return before
        for path in self.config_paths():
            state.files.seen.pop(path, None)  # What is there afterwards is what this build has read.
        checked = CheckedConfigs(self.toolchain().identity, state.document, slow)
        state.document = load(self.request.path, state.files, checked)
        if before and before.document == state.document:
            return before
        self._settings = settings = Settings(state.document, self.request)
        self.freshness.catalogue = None
        if state.output != settings.output:
            state.output, state.inventory = settings.output, Inventory()
        return settings

    def config_paths(self) -> set[str]:
        document = self.state.document
        paths = {included_path(document, each.name or "") for each in document.every()[1:]} if document else set()
        if self.request.path != self.root:
            return paths | {self.request.path}
        names = [CONFIG_NAME] + [PYPROJECT] * (not document or document.name != CONFIG_NAME)
        return paths | {os.path.join(self.root, name) for name in names}

    def inputs(self, catalogue: Catalogue | None) -> set[str]:
        """Every path that the last build depended on. After an aborted one, all that it looked at."""
        state = self.state
        if catalogue is None:
            ours = {f"{state.output}/{name}" for name in (manifest.NAME, *state.inventory.digests())}
            paths = state.files.seen.keys() - ours
        else:
            paths = {*catalogue.inputs, *self.toolchain().paths}
        return paths.union(self.config_paths(), *(record.inputs for record in state.records.values()))

    def save(self, catalogue: Catalogue) -> None:
        """Store what a later process needs in order to skip the work that is done."""
        state, files = self.state, self.state.files
        files.settle()
        common = (manifest.NAME, *state.inventory.files) if self.request.publish else ()
        outputs = (record.outputs for record in state.records.values())
        paths = self.inputs(catalogue).union((f"{state.output}/{name}" for name in common), *outputs)
        files.seen = {path: seen for path, seen in files.seen.items() if path in paths}
        state.save()
