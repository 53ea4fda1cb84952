"""Publishes programs one by one, then the manifest and the files that list them all. It destroys only our own files."""

import json
import os
import sys
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any

from xxhash import xxh3_128_hexdigest

from shaderpipe.codegen import manifest, marks
from shaderpipe.codegen.names import python_module
from shaderpipe.codegen.table import project_files, revision_files
from shaderpipe.config.resolve import Settings
from shaderpipe.config.settings import Program
from shaderpipe.coordinator.inventory import Inventory, Published, take_over
from shaderpipe.coordinator.output import Disturbed, Output
from shaderpipe.coordinator.ownership import Ownership
from shaderpipe.coordinator.result import Change
from shaderpipe.diagnostics import Diagnostic, ShaderpipeError
from shaderpipe.files import disk
from shaderpipe.files.paths import folded, is_refused_by_windows
from shaderpipe.files.staged import digest_of
from shaderpipe.interface.changes import layout_changes
from shaderpipe.stages.result import Outputs

# Common to Linux, macOS and Windows, whose limit counts characters where the others count bytes.
_LONGEST_NAME = 255
_MAIN_FILES = {"c": "include/{}.h", "python": "python/{}/__init__.py"}
_PROGRAM_FILES = {"c": "include/{0}/{1}.h", "python": "python/{0}/{2}.py"}
_MOVE_IT = "move it, or choose another output folder"


class Blocked(ShaderpipeError):
    """An output cannot be written without harm to a file that is not ours."""

    def __init__(self, message: str, hint: str = _MOVE_IT) -> None:
        super().__init__(Diagnostic("error", "io-error", message, hint=hint))


class Publisher:
    def __init__(self, output: Output, settings: Settings, inventory: Inventory) -> None:
        self.output = output
        self.layout_changes: list[tuple[str, str]] = []
        self.updated: list[str] = []
        self.changes: dict[str, Change] = {}
        self.warnings: list[Diagnostic] = []
        self._project, self._languages = settings.name, settings.generate
        self._inventory = inventory
        self._ownership = Ownership(output, settings.named_files())
        self._entries: dict[str, str] | None = None
        self._recorded: dict[str, str] | None = None
        self._unlisted: dict[str, str | None] = {}
        self._former_owner: str | None = None
        self._revised = self._foreign_manifest = False
        output.remove_temporaries()
        self._manifest = output.digest(manifest.NAME)
        self.trusted = self._manifest == inventory.manifest and not output.interrupted
        """False if others have been at the folder, so that every program must be published again."""
        if not self.trusted:
            self._recover(settings)
        self.disturbed = not self.trusted or not all(map(output.is_as_we_left_it, inventory.files))
        """True if they have, or if a build of other sources has, which the revision files show."""
        self._was_empty = not inventory.programs
        generated = [each for each, path in _MAIN_FILES.items() if path.format(self._project) in inventory.files]
        self._list_changed = self.disturbed or self._project != inventory.project or generated != [*self._languages]

    @property
    def is_first(self) -> bool:
        return self._was_empty and bool(self._inventory.programs)

    def staging_for(self, name: str) -> str | None:
        """Where a worker may write a program's files. Most of those of one that is here already will not change."""
        return None if name in self._inventory.programs else self.output.staging()

    def put(self, program: Program, generated: Outputs) -> None:
        """Raises Blocked before anything is touched."""
        self.output.check_lock()
        name, text = program.name, generated.entry
        before, sources = self._inventory.programs.get(name), [shader.file for shader in program.shaders]
        digests = {file: digest_of(content) for file, content in generated.files.items()}
        digest = xxh3_128_hexdigest(text.encode())
        now = Published(program.identifier, digests, sources, digest, generated.revision)
        differing = self._prepare(digests, before.files if before else {})

        def publish() -> None:
            for file, replacing in differing.items():
                self.output.write(file, generated.files[file], digests[file], replacing)
            if before is None or before.entry != digest:
                self._load_entries()[name] = text
            self._inventory.programs[name] = now
            self._revised |= before is None or before.revision != now.revision
            self._list_changed |= before is None or before.files.keys() != digests.keys()

        if before and self.trusted:
            interface = self._compare_layouts(name, text) if before.entry != digest else None
            old, new = (hash(frozenset(each.files.items())) for each in (before, now))
            self.changes[name] = Change((old, new), interface)
        _despite_interrupt(publish)
        if differing:
            self.updated.append(name)

    def finish(self, wanted: Mapping[str, str], unread: Collection[str]) -> None:
        """Remove the programs that are gone, and bring the project's own files up to date.

        `wanted` has the identifier of each program by its name. A program with a source among the `unread` stays too.
        """
        _despite_interrupt(lambda: self._finish(wanted, tuple(unread)))

    def clean(self) -> int:
        """Remove all that we wrote, and return the number of files."""
        self._drop(self._inventory.digests())
        self._remove(list(self.output.journaled))
        self._remove([manifest.NAME])
        self.output.close_journal()
        return self.output.written

    def _finish(self, wanted: Mapping[str, str], unread: tuple[str, ...]) -> None:
        inventory, output = self._inventory, self.output
        output.remove_staging()
        output.check_lock()
        if output.digest(manifest.NAME) not in (self._manifest, inventory.manifest):
            raise Disturbed
        gone = [
            name for name in inventory.programs.keys() - wanted if not _comes_from(inventory.programs[name], unread)
        ]
        for name in gone:
            self._list_changed = True
            self._load_entries().pop(name, None)
            self._drop(inventory.programs.pop(name).files)
        if self._former_owner and (gone or self.updated or inventory.project != self._project):
            message = f"{output.folder} held the outputs of {self._former_owner}, and now holds this project's instead"
            self._warn(message, "give each project an output folder of its own")
        if not (self._list_changed or self._revised or self._entries is not None or output.journaled):
            return output.close_journal()
        self._write_project_files()
        if output.journaled:
            kept = inventory.digests()
            spared = self._last_good_outputs(wanted, unread)
            if obsolete := [name for name in output.journaled if name not in kept and name not in spared]:
                alike = {folded(name): name for name in kept}
                self._remove([name for name in obsolete if not output.respell(name, alike.get(folded(name), ""))])
            if spared:
                inventory.manifest = ""  # No record has them, so the next build must look for them again.
        return output.close_journal()

    def _write_project_files(self) -> None:
        inventory, output = self._inventory, self.output
        programs = inventory.programs.values()
        packed = "c" not in self._languages and any(name[:6] == "packs/" for each in programs for name in each.files)
        last = revision_files(self._project, sum(each.revision for each in programs) % 2**64, self._languages, packed)
        first = project_files(self._project, self._identifiers(), self._languages) if self._list_changed else {}
        files = first | last
        digests = {name: xxh3_128_hexdigest(data) for name, data in files.items()}
        unchanged = (
            {} if self._list_changed else {name: each for name, each in inventory.files.items() if name not in last}
        )
        differing = self._prepare(
            digests, {name: each for name, each in inventory.files.items() if name not in unchanged}
        )
        for name in (name for name in differing if name in first):
            output.write(name, files[name], digests[name], differing[name])
        inventory.project, inventory.files = self._project, unchanged | digests
        if self._list_changed or self._entries is not None:
            data = manifest.text(self._project, inventory.files, self._load_entries())
            if self._foreign_manifest:
                self._set_aside(manifest.NAME)
                self._foreign_manifest, self._manifest = False, disk.ABSENT
            if (digest := xxh3_128_hexdigest(data)) != self._manifest:
                inventory.manifest = digest  # First, in case Ctrl-C has us do this again.
                output.write(manifest.NAME, data, digest, False)
            inventory.manifest = self._manifest = digest
        # Running games poll these, so they go after all that they announce.
        for name in (name for name in differing if name in last):
            output.write(name, files[name], digests[name], differing[name])

    def _identifiers(self) -> list[str]:
        """Not those of failed programs whose last good outputs have the project's former name, or other bindings."""
        paths = [_PROGRAM_FILES[each] for each in self._languages]
        programs = self._inventory.programs.values()
        return sorted(
            each.identifier
            for each in programs
            if all(
                path.format(self._project, each.identifier, python_module(each.identifier)) in each.files
                for path in paths
            )
        )

    def _prepare(self, digests: dict[str, str], before: dict[str, str]) -> dict[str, bool]:
        """Clear the way from the files `before` to these. Gives those to write, each with whether one is there."""
        output, differing, damaged = self.output, {}, []
        for name, digest in digests.items():
            if len(name) > _LONGEST_NAME // 4 and max(map(len, os.fsencode(name).split(b"/"))) > _LONGEST_NAME:
                message = f"the output {name} has a longer name than the {_LONGEST_NAME} bytes that disks allow"
                raise Blocked(message, "declare the program in the config under a shorter name, as [programs.NAME]")
            if sys.platform == "win32" and is_refused_by_windows(name):
                hint = "declare the program in the config under another name, as [programs.NAME]"
                raise Blocked(f"Windows allows no file to be called {name}", hint)
            if self._ownership.is_input(name):
                raise Blocked(f"{self._shown(name)} is an input, and would also be an output")
            there = output.digest(name) if name in before or output.exists(name) else None
            if there == digest:
                continue
            differing[name] = present = there is not None and (there != disk.ABSENT or output.exists(name))
            if present and not self._ownership.proof(name, before.get(name) or self._records().get(name, "")):
                if there == disk.ABSENT or not (name in before or name in self._records() or name in output.journaled):
                    reason = "as far as its content shows, shaderpipe did not write it"
                    raise Blocked(f"{self._shown(name)} is in the way, and {reason}")
                damaged.append(name)
        for name in damaged:
            self._set_aside(name)
        self._drop({name: digest for name, digest in before.items() if name not in digests})
        # If the build is killed, the journal vouches for a module that no pack does.
        bare = differing if all(name.partition("/")[0] in manifest.MODULE_FOLDERS for name in digests) else ()
        output.claim({name: digest for name, digest in digests.items() if name not in before or name in bare})
        return differing

    def _records(self) -> dict[str, str]:
        """Every path that the records had when this was first asked."""
        if self._recorded is None:
            self._recorded = self._inventory.digests()
        return self._recorded

    def _drop(self, files: Mapping[str, str]) -> None:
        """Journal files for removal, each with its proof, since a pack that vouches for one may be replaced first."""
        self.output.claim({name: self._ownership.proof(name, digest) or digest for name, digest in files.items()})

    def _claim_ours(self, names: Iterable[str]) -> None:
        self.output.claim({name: proof for name in names if (proof := self._ownership.proof(name))})

    def _remove(self, names: list[str]) -> None:
        """Bindings go last, since a later build finds what was left through them."""
        for name in sorted(names, key=lambda name: (name.endswith(marks.CLUES), name.endswith(".pack"), name)):
            if self._ownership.proof(name):
                self.output.remove(name)
            elif self.output.exists(name) and not self._ownership.is_input(name):
                message = f"{self._shown(name)} was an output, but is not what shaderpipe wrote there, so it stays"
                self._warn(message, "delete it if it is not yours")

    def _set_aside(self, name: str) -> None:
        place = self.output.set_aside(name)
        message = (
            f"{self._shown(name)} was not what shaderpipe wrote there, so it was moved to {place} and written again"
        )
        self._warn(message, "if it was only damaged, delete it; keep files of your own outside the output folder")

    def _last_good_outputs(self, wanted: Mapping[str, str], unread: tuple[str, ...]) -> set[str]:
        """Unlisted files that may be those of a program that fails."""
        failing = {identifier for name, identifier in wanted.items() if name not in self._inventory.programs}
        published = {program.identifier for program in self._inventory.programs.values()}
        spared = {
            name
            for name, owner in self._unlisted.items()
            if owner in failing or (unread and owner and owner not in published)
        }
        return spared | {name for name, owner in self._unlisted.items() if spared and owner is None}

    def _load_entries(self) -> dict[str, str]:
        if self._entries is None:
            data = self.output.read(manifest.NAME) or b""
            if xxh3_128_hexdigest(data) != self._manifest:
                raise Disturbed
            self._entries = manifest.split(data)
        return self._entries

    def _compare_layouts(self, name: str, entry: str) -> tuple[int, int] | None:
        before, now = json.loads(self._load_entries()[name]), json.loads(entry)
        if all(before.get(key) == now.get(key) for key in ("layout_hash", "layouts", "apis")):
            return None
        self.layout_changes += ((name, change) for change in layout_changes(before, now))
        return _interface_hash(before), _interface_hash(now)

    def _recover(self, settings: Settings) -> None:
        """Take stock from the manifest on disk. What else we wrote and still find goes, unless it is needed."""
        inventory, output = self._inventory, self.output
        data = output.read(manifest.NAME)
        found = manifest.parse(data, output.path(manifest.NAME)) if data else None
        self._former_owner = take_over(settings, found, inventory.project)
        if found is None and output.exists(manifest.NAME) and not self._ownership.proof(manifest.NAME):
            if data is None or not (inventory.manifest or output.interrupted or self._languages_found()):
                raise Blocked(f"{self._shown(manifest.NAME)} is in the way, and shaderpipe did not write it")
            self._foreign_manifest = True
        remembered, projects = inventory.digests(), {self._project, inventory.project or self._project}
        self._entries = inventory.restock(found)
        inventory.project = found.project if found else inventory.project
        listed = inventory.digests()
        self._recorded = remembered | listed
        self._drop({name: digest for name, digest in remembered.items() if name not in listed and output.exists(name)})
        for project in projects:
            self._unlisted.update(self._ownership.unlisted(project, listed))
        self._claim_ours(self._unlisted)
        if found is None and (languages := self._languages_found()):  # Nothing lists the project's own files.
            self._claim_ours(project_files(self._project, [], languages))
            self._claim_ours(revision_files(self._project, 0, languages, packed=True))

    def _languages_found(self) -> list[str]:
        """Those whose main file is here, with our mark."""
        names = {language: path.format(self._project) for language, path in _MAIN_FILES.items()}
        return [each for each, name in names.items() if self._ownership.proof(name) and self.output.read(name)]

    def _shown(self, name: str) -> str:
        return os.path.normpath(self.output.path(name)).replace(os.sep, "/")

    def _warn(self, message: str, hint: str) -> None:
        self.warnings.append(Diagnostic("warning", "foreign-output", message, hint=hint))


def _interface_hash(entry: dict[str, Any]) -> int:
    stages = [binding["stages"] for layout in entry.get("layouts", ()) for binding in layout.get("bindings", ())]
    return hash(
        repr((entry.get("layout_hash"), stages, [each["layout_hash"] for each in entry.get("apis", {}).values()]))
    )


def _comes_from(program: Published, unread: tuple[str, ...]) -> bool:
    folders = tuple(each for each in unread if each[-1:] in ("", "/"))
    return any(source in unread or source.startswith(folders) for source in program.sources)


def _despite_interrupt(action: Callable[[], None]) -> None:
    """Let Ctrl-C through only once the action, which can safely run twice, is complete."""
    try:
        action()
    except KeyboardInterrupt:
        action()
        raise
