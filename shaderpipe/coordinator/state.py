"""What one build of a project leaves for the next, so that it looks again only at what changed."""

from typing import Any, NamedTuple

from shaderpipe.config.document import Document
from shaderpipe.coordinator.entry_points import Remembered
from shaderpipe.coordinator.inventory import Inventory, Published
from shaderpipe.diagnostics import Diagnostic, Related, from_plain, to_plain
from shaderpipe.files import disk
from shaderpipe.files.recorder import Files


class Record(NamedTuple):
    """The last build of one program."""

    fingerprint: str
    """Of its settings. Empty if it must be built again."""
    inputs: frozenset[str]
    outputs: frozenset[str]
    stages: int
    """How many compilations it takes."""
    descriptions: bytes
    """Of its stages, for `--explain`."""
    facts: bytes
    """For the checks across programs."""
    retry: bool
    """It failed to compile or to be written, which the next process tries again: the cause may lie outside it."""
    diagnostics: tuple[Diagnostic, ...]


# Another release at the same place must not misread what this one stored.
_LAYOUT = (2, Record._fields, Published._fields, Document._fields, Diagnostic._fields, Related._fields)


class State:
    def __init__(self, path: str, files: Files) -> None:
        """Load what is stored at the path, if anything."""
        self._path = path
        self.files = files
        self.tool = ""
        self.output = ""
        self.document: Document | None = None
        self.entry_points: Remembered = {}
        self.records: dict[str, Record] = {}
        self.inventory = Inventory()
        stored: Any = disk.load_record(path)
        if stored is None or stored[0] != _LAYOUT:
            return
        inventory = self.inventory
        _, self.files.seen, self.tool, self.output, self.entry_points, document, records, *rest = stored
        inventory.manifest, inventory.project, inventory.files, published = rest
        self.document = document and Document(*document)
        self.records = {
            name: Record._make((*row[:-1], tuple(map(from_plain, row[-1])))) for name, row in records.items()
        }
        inventory.programs = {name: Published._make(row) for name, row in published.items()}

    def save(self) -> None:
        inventory = self.inventory
        records = {name: (*row[:-1], tuple(map(to_plain, row.diagnostics))) for name, row in self.records.items()}
        published = {name: tuple(row) for name, row in inventory.programs.items()}
        document = self.document and tuple(self.document)
        values = (self.files.seen, self.tool, self.output, self.entry_points, document, records)
        disk.save_record(
            self._path, (_LAYOUT, *values, inventory.manifest, inventory.project, inventory.files, published)
        )
