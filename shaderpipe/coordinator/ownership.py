"""Whether a file in the output folder is ours. Only its content can say so, never its path."""

import os
import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress

from xxhash import xxh3_128_hexdigest

from shaderpipe.codegen import marks
from shaderpipe.codegen.back_end import pack_name
from shaderpipe.codegen.manifest import MODULE_FOLDERS
from shaderpipe.codegen.modules import EXTENSIONS
from shaderpipe.codegen.names import python_module, remark
from shaderpipe.config.settings import API_NAMES
from shaderpipe.coordinator.output import Output
from shaderpipe.files import disk
from shaderpipe.files.paths import folded, link_chain, same_name
from shaderpipe.spirv.stage import STAGE_BY_EXTENSION

_EMPTY = xxh3_128_hexdigest(b"")


class Ownership:
    def __init__(self, output: Output, inputs: Iterable[str]) -> None:
        """`inputs` are the stages and libraries that the config names. Few have the extension of an output."""
        self._output = output
        self._inputs = {place for path in inputs if path.endswith((".spv", ".h", ".inc")) for place in link_chain(path)}
        self._input_names = {folded(os.path.basename(place)) for place in self._inputs}
        self._packed: set[str] | None = None

    def is_input(self, name: str) -> bool:
        if not self._inputs or folded(name.rpartition("/")[2]) not in self._input_names:
            return False
        place = link_chain(self._output.path(name))[0]
        return any(same_name(place, each) for each in self._inputs)

    def proof(self, name: str, recorded: str = "") -> str | None:
        """The file's digest if it is ours: it has the `recorded` digest or the journal's, our mark, or no bytes."""
        output = self._output
        digest = output.digest(name)
        if digest in (disk.ABSENT, disk.UNREADABLE) or self.is_input(name):
            return None
        if digest in (recorded, output.journaled.get(name), _EMPTY):
            return digest
        is_module = name.startswith("spv/") or name.endswith(".spv")
        marked = digest in self._packed_modules() if is_module else marks.is_marked(name, self._read(name))
        return digest if marked else None

    def unlisted(self, project: str, listed: Collection[str]) -> Iterator[tuple[str, str | None]]:
        """Files that no record has, but whose names and content are those of our outputs, each with its program's
        identifier if it has one. A copy that the user gave another name is not among them."""
        folders = (f"include/{project}", f"src/{project}", f"python/{project}", "packs", *MODULE_FOLDERS)
        present = [name for folder in folders for name in self._output.names_below(folder)]
        if not (found := {name for name in present if name not in listed and "/__pycache__/" not in name}):
            return
        modules: dict[str, list[str]] = {}
        for name in found:
            for stem in _program_names(name):
                modules.setdefault(stem, []).append(name)
        traced: set[str] = set()
        for clue in (name for name in present if name.endswith(marks.CLUES) and name not in traced):
            if written_for := marks.program_of(clue, self._read(clue), project):
                program, identifier = written_for
                if clue in (names := _binding_names(project, identifier)):
                    traced.update(names)
                    yield from ((name, identifier) for name in (*names, *modules.get(program, ())) if name in found)
        yield from (
            (name, None) for name in found if re.fullmatch(rf"python/{project}/_types/\w+_[0-9a-f]{{12}}\.py", name)
        )

    def _packed_modules(self) -> set[str]:
        """The digests of the modules in the folder's packs, as they were when this was first asked."""
        if self._packed is None:
            names = (name for folder in ("packs", "python") for name in self._output.names_below(folder))
            packs = (self._read(name) for name in names if name.endswith(".pack"))
            self._packed = {xxh3_128_hexdigest(module) for pack in packs for module in marks.modules_in(pack)}
        return self._packed

    def _read(self, name: str) -> bytes:
        with suppress(OSError):
            return self._output.read(name) or b""
        return b""


def _binding_names(project: str, identifier: str) -> list[str]:
    """Every file but a module that a program with this identifier could have to itself."""
    package = f"python/{project}"
    return [
        f"include/{project}/{identifier}.h",
        f"src/{project}/{identifier}.inc",
        f"{package}/{python_module(identifier)}.py",
        *(f"{at}/{pack_name(api, identifier)}" for at in ("packs", f"{package}/_packs") for api in API_NAMES),
    ]


def _program_names(name: str) -> set[str]:
    """The programs, as headers spell them, that could have a module of this name: with a stage and a variant or not."""
    folder, _, rest = name.partition("/")
    stem, _, extension = rest.rpartition(".")
    if folder not in MODULE_FOLDERS or extension not in EXTENSIONS.values():
        return set()
    stems = {stem, re.sub(r"\.\d+$", "", stem)}
    stems |= {re.sub(rf"\.(?:{'|'.join(STAGE_BY_EXTENSION)})\d*$", "", stem) for stem in stems}
    return set(map(remark, stems))
