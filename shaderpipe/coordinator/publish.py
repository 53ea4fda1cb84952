"""Publishes programs one by one, then the manifest and the files that list them all."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Collection
from typing import TYPE_CHECKING, NamedTuple

from xxhash import xxh3_128_hexdigest

from shaderpipe.codegen import manifest
from shaderpipe.coordinator.output import Output
from shaderpipe.diagnostics import Diagnostic, ShaderpipeError

if TYPE_CHECKING:
    from shaderpipe.interface.checked import Generated


class Published(NamedTuple):
    identifier: str
    files: list[str]
    entry: str
    """The digest of its entry in the manifest."""
    revision: int


class Inventory:
    """What an output folder holds, as far as we remember. It is trusted only while the manifest is the one we wrote."""

    def __init__(self) -> None:
        self.manifest = ""
        self.project = ""
        self.files: list[str] = []
        """Those that belong to no one program."""
        self.programs: dict[str, Published] = {}

    def names(self) -> set[str]:
        return set(self.files).union(*(program.files for program in self.programs.values()))


class Occupied(Exception):
    """An output would replace a file that is not ours."""

    def __init__(self, path: str) -> None:
        message = f"{path} is in the way, and shaderpipe did not write it"
        self.diagnostic = Diagnostic("error", "io-error", message, hint="move it, or choose another output folder")


class Publisher:
    def __init__(self, output: Output, project: str, inventory: Inventory) -> None:
        self.output = output
        self.layout_changes: list[tuple[str, str]] = []
        self.updated: list[str] = []
        self._project = project
        self._inventory = inventory
        self._entries: dict[str, str] | None = None
        self._owned: set[str] | None = None
        self._owns_all = False
        self._revised = False
        self.trusted = output.digest(manifest.NAME) == inventory.manifest and not output.interrupted
        """False if others have been at the folder, so that every program must be published again."""
        if not self.trusted:
            self._recover()
        self.disturbed = not self.trusted or not all(map(output.is_as_we_left_it, inventory.files))
        """True if they have, or if a build of other sources has, which the revision files show."""
        self._list_changed = self.disturbed or project != inventory.project

    def put(self, name: str, generated: Generated) -> None:
        before = self._inventory.programs.get(name)
        text = manifest.entry_text(generated.manifest)
        digest = xxh3_128_hexdigest(text.encode())
        now = Published(generated.manifest["identifier"], generated.manifest["files"], digest, generated.revision)
        differing = self._prepare(generated.files, before.files if before else ())

        def publish() -> None:
            for file, replacing in differing.items():
                self.output.write(file, generated.files[file], replacing)
            if before is None or before.entry != digest:
                self._load_entries()[name] = text
            self._inventory.programs[name] = now
            self._revised |= before is None or before.revision != now.revision
            self._list_changed |= before is None or before.files != now.files

        if before and before.entry != digest and self.trusted:
            self._compare_layouts(name, generated)
        _despite_interrupt(publish)
        if differing:
            self.updated.append(name)

    def finish(self, wanted: Collection[str]) -> None:
        """Remove the programs that are not wanted, and bring the project's own files up to date."""
        _despite_interrupt(lambda: self._finish(wanted))

    def _finish(self, wanted: Collection[str]) -> None:
        inventory, output = self._inventory, self.output
        for name in inventory.programs.keys() - wanted:
            self._list_changed = True
            self._load_entries().pop(name, None)
            output.claim(inventory.programs.pop(name).files)
        if not (self._list_changed or self._revised or self._entries is not None or output.journaled):
            return output.close_journal()
        from shaderpipe.codegen.generate import project_files, revision_files

        last = revision_files(self._project, sum(program.revision for program in inventory.programs.values()) % 2**64)
        if self._list_changed:
            files = project_files(self._project, self._identifiers())
            self._write(files, inventory.files)
            self._prepare(last, ())
            inventory.project, inventory.files = self._project, [*files, *last]
            self._load_entries()
        if self._entries is not None:
            data = manifest.text(self._project, inventory.files, self._entries)
            if (digest := xxh3_128_hexdigest(data)) != output.digest(manifest.NAME):
                output.write(manifest.NAME, data, False)
            inventory.manifest = digest
        # Running games poll these, so they go after all that they announce.
        self._write(last, last)
        if output.journaled:
            kept = inventory.names()
            folded = {name.casefold(): name for name in kept}
            gone = output.journaled - kept
            output.remove(name for name in gone if not output.is_respelling(name, folded.get(name.casefold(), "")))
        return output.close_journal()

    def clean(self) -> int:
        """Remove all that we wrote, and return the number of files."""
        self.output.claim(self._inventory.names())
        self.output.remove([*sorted(self.output.journaled), manifest.NAME])
        self.output.close_journal()
        return self.output.written

    def _identifiers(self) -> list[str]:
        """Not those of failed programs whose last good outputs have the project's former name."""
        folder, programs = f"include/{self._project}/", self._inventory.programs.values()
        return sorted(each.identifier for each in programs if any(file.startswith(folder) for file in each.files))

    def _write(self, files: dict[str, bytes], before: Collection[str]) -> None:
        for name, replacing in self._prepare(files, before).items():
            self.output.write(name, files[name], replacing)

    def _prepare(self, files: dict[str, bytes], before: Collection[str]) -> dict[str, bool]:
        """What must be written to turn the files `before` into these. Raises Occupied before anything is touched."""
        differing = self.output.differing(files)
        known = set(before)
        for name, exists in differing.items():
            if exists and name not in known and not self._is_ours(name):
                raise Occupied(os.path.normpath(self.output.path(name)))
        self.output.claim(known.symmetric_difference(files))
        return differing

    def _is_ours(self, name: str) -> bool:
        if self._owned is None:
            self._owned = self._inventory.names()
        if self._owns_all or name in self._owned or name in self.output.journaled:
            return True
        return any(self.output.is_respelling(name, owned) for owned in self._owned)

    def _load_entries(self) -> dict[str, str]:
        if self._entries is None:
            self._entries = manifest.split(self.output.read(manifest.NAME) or b"")
        return self._entries

    def _compare_layouts(self, name: str, generated: Generated) -> None:
        before = json.loads(self._load_entries()[name])
        if any(before.get(key) != generated.manifest[key] for key in ("layout_hash", "layouts")):
            from shaderpipe.codegen.generate import layout_changes

            changes = layout_changes(before, json.loads(json.dumps(generated.manifest)))
            self.layout_changes += ((name, change) for change in changes)

    def _recover(self) -> None:
        """Take stock from the manifest on disk. What we wrote and still find is ours too, and goes unless needed."""
        inventory, output = self._inventory, self.output
        remembered = list(filter(output.is_as_we_left_it, inventory.names()))
        data = output.read(manifest.NAME)
        parsed = manifest.parse(data, output.path(manifest.NAME)) if data else None
        if parsed is None:
            # With the list of our files lost, a header of ours shows that the folder is.
            headers = (output.read(f"include/{name}.h") or b"" for name in (self._project, inventory.project))
            self._owns_all = any(b"Generated by shaderpipe" in header[:200] for header in headers)
            if data and not (self._owns_all or output.interrupted):
                raise ShaderpipeError(Occupied(os.path.normpath(output.path(manifest.NAME))).diagnostic)
        output.claim(remembered)
        inventory.files, entries = parsed or ([], {})
        inventory.programs, self._entries = {}, {}
        for name, entry in entries.items():
            self._entries[name] = manifest.entry_text(entry)
            digest = xxh3_128_hexdigest(self._entries[name].encode())
            inventory.programs[name] = Published(entry["identifier"], entry["files"], digest, 0)


def _despite_interrupt(action: Callable[[], None]) -> None:
    """Let Ctrl-C through only once the action, which can safely run twice, is complete."""
    try:
        action()
    except KeyboardInterrupt:
        action()
        raise
