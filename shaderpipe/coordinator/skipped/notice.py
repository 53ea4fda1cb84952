"""Notices the files that look like shaders, and that no program builds or includes."""

import posixpath
import re
from collections.abc import Collection, Mapping
from contextlib import suppress

from shaderpipe.config.resolve import Settings
from shaderpipe.coordinator.discover import Catalogue
from shaderpipe.coordinator.state import Record
from shaderpipe.diagnostics import Diagnostic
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
        self._texts: dict[str, bytes] = {}

    def notes(
        self,
        settings: Settings,
        catalogue: Catalogue,
        files: Files,
        records: Mapping[str, Record],
        rebuilt: Collection[str],
    ) -> tuple[Diagnostic, ...]:
        if catalogue is not self._catalogue:
            self._catalogue, self._loose, self._followed, rebuilt = catalogue, None, set(), records
            self._paths = {settings.absolute(file): file for file in catalogue.unclaimed}
        loose, self.changed = self._unused(records, rebuilt), False
        if loose != self._loose:
            # The note depends on their text, so from now on a change to one must be seen. A header's need not.
            catalogue.inputs.difference_update(self._followed)
            self._loose, self._followed = loose, loose - catalogue.inputs
            catalogue.inputs.update(self._followed)
            before = self._notes, self._texts
            self._notes, self._texts = skipped_note(settings, catalogue, files, [self._paths[each] for each in loose])
            self.changed = before != (self._notes, self._texts)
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


def skipped_note(
    settings: Settings, catalogue: Catalogue, files: Files, unused: Collection[str]
) -> tuple[tuple[Diagnostic, ...], dict[str, bytes]]:
    """A note or none, and the text of each file that it is about."""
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
        return (), {}
    from shaderpipe.coordinator.skipped.suggest import suggestion

    found = suggestion(settings, catalogue, texts)
    return ((found.note(),), {file: texts[file] for file in found.files}) if found.files else ((), {})
