"""Notices the files that look like shaders, and that no program builds or includes."""

import posixpath
import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import Any

from shaderpipe.cache.keys import digest_of
from shaderpipe.config.resolve import Settings
from shaderpipe.coordinator.discover import Catalogue
from shaderpipe.coordinator.state import Record
from shaderpipe.diagnostics import Diagnostic
from shaderpipe.files import disk
from shaderpipe.files.recorder import Files, TooLarge

_LARGEST = 1 << 20


class SkippedFiles:
    """It keeps what it has worked out, so that the save of a shader or a header costs it no read and no search."""

    def __init__(self) -> None:
        self.changed = False
        """Whether the last call found the files of its note, or their text, different from the call before."""
        self._catalogue: Catalogue | None = None
        self._paths: dict[str, str] = {}
        self._users: dict[str, str] = {}
        self._loose: set[str] | None = None
        self._followed: set[str] = set()
        self._notes: tuple[Diagnostic, ...] = ()
        self._digests: list[str] = []

    def notes(
        self,
        settings: Settings,
        catalogue: Catalogue,
        files: Files,
        records: Mapping[str, Record],
        rebuilt: Collection[str],
        tool: str,
    ) -> tuple[Diagnostic, ...]:
        """`tool` identifies this shaderpipe."""
        if catalogue is not self._catalogue:
            self._catalogue, self._loose, self._followed, rebuilt = catalogue, None, set(), records
            self._paths = {settings.absolute(file): file for file in catalogue.unclaimed}
        loose, self.changed = self._unused(records, rebuilt), False
        if loose != self._loose:
            # The note depends on their text, so from now on a change to one must be seen. A header's need not.
            catalogue.inputs.difference_update(self._followed)
            self._loose, self._followed = loose, loose - catalogue.inputs
            catalogue.inputs.update(self._followed)
            digests = {self._paths[path]: files.digest(path) for path in sorted(loose)}
            notes, named = _recalled(settings, catalogue, files, digests, tool) if loose else ((), [])
            now = notes, [digests[file] for file in named]
            self.changed, (self._notes, self._digests) = now != (self._notes, self._digests), now
        return self._notes

    def _unused(self, records: Mapping[str, Record], rebuilt: Collection[str]) -> set[str]:
        """Each header is remembered with one program that includes it."""
        users = self._users = {
            path: name for path, name in self._users.items() if name in records and path in records[name].inputs
        }
        loose = self._paths.keys() - users.keys()
        for name in rebuilt if self._loose is not None and loose <= self._loose else records:
            if not loose:
                break
            if used := loose & records[name].inputs:
                users.update(dict.fromkeys(used, name))
                loose -= used
        return loose


def _recalled(
    settings: Settings, catalogue: Catalogue, files: Files, digests: dict[str, str], tool: str
) -> tuple[tuple[Diagnostic, ...], list[str]]:
    """As `skipped_note`. A project may have hundreds of unused headers, which no later build should read again."""
    programs = [
        (name, [(each.file, each.stage.value, each.entry) for each in program.shaders])
        for name, program in catalogue.programs.items()
    ]
    configs = [settings.template.options.language, *(each.text for each in settings.document.every())]
    key = digest_of({tool: ascii((digests, configs, programs, sorted(catalogue.broken), catalogue.unclaimed))})
    path = disk.record_path("skipped", settings.root, settings.document.name)
    stored: Any = disk.load_record(path)
    if stored and stored[0] == key:
        return tuple(Diagnostic(*each) for each in stored[1]), stored[2]
    notes, named = skipped_note(settings, catalogue, files, digests)
    # One that has been saved meanwhile was not read as the key has it.
    if all(files.seen[settings.absolute(file)][1] == digest for file, digest in digests.items()):
        disk.save_record(path, (key, list(map(tuple, notes)), named))
    return notes, named


def skipped_note(
    settings: Settings, catalogue: Catalogue, files: Files, unused: Collection[str]
) -> tuple[tuple[Diagnostic, ...], list[str]]:
    """A note or none, and the files that it is about."""
    texts: dict[str, bytes] = {}
    for file in sorted(unused):
        with suppress(OSError, TooLarge):
            texts[file] = files.read(settings.absolute(file), _LARGEST) or b""
    included = {
        name for text in texts.values() for name in re.findall(rb'#\s*include\s*["<](?:.*[/\\])?(.+?)[">]', text)
    }
    texts = {
        file: text for file, text in texts.items() if posixpath.basename(file).encode(errors="replace") not in included
    }
    # Only HLSL's entry points have other names.
    if not any(b"main" in text or b"float" in text for text in texts.values()):
        return (), []
    from shaderpipe.coordinator.skipped.suggest import suggestion

    found = suggestion(settings, catalogue, texts)
    return (found.note(),) if found.files else (), found.files
