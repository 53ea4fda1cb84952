"""What an output folder holds, as far as we remember, and whose folder it is."""

import os
from typing import NamedTuple

from xxhash import xxh3_128_hexdigest

from shaderpipe.codegen import manifest
from shaderpipe.codegen.manifest import Manifest
from shaderpipe.config.resolve import Settings
from shaderpipe.diagnostics import Diagnostic, ShaderpipeError
from shaderpipe.files import disk


class Published(NamedTuple):
    identifier: str
    files: dict[str, str]
    """Each with the digest that we gave it, or with "" if only the manifest tells of it."""
    sources: list[str]
    entry: str
    """The digest of its entry in the manifest."""
    revision: int


class Inventory:
    """It is trusted only while the manifest is the one that we wrote."""

    def __init__(self) -> None:
        self.manifest = ""
        self.project = ""
        self.files: dict[str, str] = {}
        """Those that belong to no one program."""
        self.programs: dict[str, Published] = {}

    def digests(self) -> dict[str, str]:
        found = dict(self.files)
        for program in self.programs.values():
            found.update(program.files)
        return found

    def restock(self, found: Manifest | None) -> dict[str, str]:
        """Take the manifest's word for which files there are. Returns each program's entry as text."""
        known = self.digests()
        files, programs = (found.files, found.programs) if found else ([], {})
        self.files, self.programs = {name: known.get(name, "") for name in files}, {}
        entries = {name: manifest.entry_text(entry) for name, entry in programs.items()}
        for name, entry in programs.items():
            stated = manifest.digests_of(entry)
            digests = {file: stated.get(file) or known.get(file, "") for file in entry["files"]}
            text = xxh3_128_hexdigest(entries[name].encode())
            self.programs[name] = Published(entry["identifier"], digests, manifest.sources_of(entry), text, 0)
        return entries


def take_over(settings: Settings, found: Manifest | None, remembered: str) -> str | None:
    """Raise if the manifest is another project's. `remembered` is the name under which this project last built there.

    Outputs hold no absolute path, so the cache says who built there last. Without it, a manifest of another name is
    taken for our own, from before a renaming, if it names a source that we have. Returns whose the folder was, if it
    was not surely ours.
    """
    record, ours = disk.record_path("owner", os.path.realpath(settings.output)), _identity(settings)
    rival = None
    if found:
        match disk.load_record(record):
            case (str(builder), found.project):
                is_ours, rival = builder == ours, builder if builder != ours and os.path.exists(builder) else None
            case _:
                is_ours = found.project == remembered
        renamed = found.project != settings.name and not is_ours
        sources = [source for entry in found.programs.values() for source in manifest.sources_of(entry)]
        unrelated = bool(sources) and not any(os.path.exists(settings.absolute(source)) for source in sources)
        owner = f"`{found.project}`" + (f" in {rival}" if rival else "")
        if (renamed and (rival or unrelated)) or (rival and unrelated):
            message = f"{settings.output} holds the outputs of another project, {owner}"
            hint = "give each project an output folder of its own; or delete that folder, if its outputs are not needed"
            raise ShaderpipeError(Diagnostic("error", "io-error", message, hint=hint))
        rival = owner if rival or renamed else None
    disk.save_record(record, (ours, settings.name))
    return rival


def _identity(settings: Settings) -> str:
    """The project's folder, or its config if one folder could have several."""
    name = settings.document.name
    plain = name in (None, "shaderpipe.toml", "pyproject.toml")
    return os.path.join(os.path.realpath(settings.root), *([] if plain else [name or ""]))
