"""Gathers a shader with every file that it could include, and notes each place where one was looked for."""

import os
import posixpath
from collections import deque
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from shaderpipe.diagnostics import Diagnostic
from shaderpipe.files.disk import ABSENT
from shaderpipe.files.paths import Spellings, relative_to, same_file
from shaderpipe.files.recorder import Files, TooLarge
from shaderpipe.source import macros
from shaderpipe.source.meaning import sealed
from shaderpipe.source.references import References, candidates, references, through_macros
from shaderpipe.source.sources import REFUSED_TEXT, Sources, too_deep, too_large

_LARGEST_MODULE = 256 << 20
# Each file counts as at least this much, so that the size limit bounds their number too.
_LEAST_BYTES = 1024


class Unreadable(Exception):
    def __init__(self, diagnostic: Diagnostic) -> None:
        self.diagnostic = diagnostic


class Search(NamedTuple):
    """What decides which file a reference means."""

    glsl: bool
    include_dirs: tuple[str, ...] = ()
    defines: tuple[tuple[str, str], ...] = ()
    """With every value that a macro from outside the source may have."""


class _Lookup(NamedTuple):
    found: str | None
    paths: list[str]


class Reader:
    """Reads each file once in a build, so that every shader sees, and is compiled from, the bytes that were hashed.

    Each method adds to `inputs` every path that it looked at, even if it then raises Unreadable.
    """

    def __init__(self, root: str, files: Files, source_mib: int, include_depth: int) -> None:
        self._root = root
        self._files = files
        self._source_mib = source_mib
        self._include_depth = include_depth
        self._texts: dict[str, bytes | Diagnostic | None] = {}
        self._modules: dict[str, bytes | Diagnostic | None] = {}
        self._references: dict[tuple[str, bool], References] = {}
        self._definitions: dict[str, list[tuple[bytes, bytes]]] = {}
        self._lookups: dict[tuple[str, str, bool, tuple[str, ...]], _Lookup] = {}

    def module(self, file: str, inputs: set[str]) -> bytes:
        inputs.add(self.path(file))
        if file not in self._modules:
            try:
                self._modules[file] = self._read(file, _LARGEST_MODULE)
            except TooLarge:
                message = f"the module is larger than the limit of {_LARGEST_MODULE >> 20} MiB"
                self._modules[file] = Diagnostic("error", "limit-exceeded", message, file)
        return _usable(self._modules[file], file)

    def gather(self, file: str, search: Search, inputs: set[str]) -> Sources:
        inputs.add(self.path(file))
        try:
            sources = Sources(file, {file: _usable(self._text(file), file)}, {}, search.include_dirs)
            return sealed(self._closure(sources, search, inputs))
        except TooLarge:
            raise Unreadable(too_large(file, self._source_mib)) from None

    def macros(self, files: Iterable[str], defines: Iterable[tuple[str, str]]) -> dict[bytes, bytes]:
        """Every definition of each macro, in files that have been gathered and in the config."""
        found = [(name.encode(), value.encode()) for name, value in defines]
        for name in files:
            if name not in self._definitions:
                text = self._texts[name]
                self._definitions[name] = list(macros.definitions(text)) if isinstance(text, bytes) else []
            found += self._definitions[name]
        return macros.table(found)

    def path(self, name: str) -> str:
        path = os.path.join(self._root, name)
        return path if name.startswith("../") else os.path.normpath(path)

    def _closure(self, sources: Sources, search: Search, inputs: set[str]) -> Sources:
        """Breadth first, so that a file's depth is the least at which a compiler can meet it."""
        depths, refusals, size = {sources.root: 0}, {}, 0
        spellings = Spellings(self._root)
        spellings.first(sources.root)
        pending = deque([(sources.root, self._references_of(sources.root, search.glsl).named)])
        while pending:
            includer, wanted = pending.popleft()
            for written in wanted:
                found = self._look_up(includer, written, search, inputs)
                found = sources.includes[includer, written] = found and spellings.first(found)
                if found is None or found in depths:
                    continue
                depths[found], text = depths[includer] + 1, self._texts[found] or b""
                if depths[found] > self._include_depth:
                    text = too_deep(includer, None, self._include_depth)
                if isinstance(text, Diagnostic):
                    refusals[found], text = text, REFUSED_TEXT
                else:
                    pending.append((found, self._references_of(found, search.glsl).named))
                sources.files[found] = text
                size += max(len(text), _LEAST_BYTES)
                if size + len(sources.files[sources.root]) > self._source_mib << 20:
                    raise TooLarge(found)
            if not pending and not search.glsl:
                pending += self._computed([name for name in depths if name not in refusals], sources, search)
        return sources._replace(refusals=tuple(refusals.items()))

    def _computed(self, files: list[str], sources: Sources, search: Search) -> Iterable[tuple[str, list[str]]]:
        """The references that macros may make, and that have not been followed yet."""
        asking = {name: self._references_of(name, False) for name in files}
        if any(each.computed or any(name[0] not in '"<' for name in each.named) for each in asking.values()):
            known = self.macros(files, search.defines)
            for name, found in asking.items():
                if new := [each for each in through_macros(found, known) if (name, each) not in sources.includes]:
                    yield name, new

    def _references_of(self, name: str, glsl: bool) -> References:
        if (name, glsl) not in self._references:
            self._references[name, glsl] = references(_usable(self._texts[name], name), glsl)
        return self._references[name, glsl]

    def _look_up(self, includer: str, written: str, search: Search, inputs: set[str]) -> str | None:
        key = (includer.rpartition("/")[0], written, search.glsl, search.include_dirs)
        if key not in self._lookups:
            places = candidates(written, includer, search.include_dirs, search.glsl)
            self._lookups[key] = self._first(places, inputs)
        inputs.update(self._lookups[key].paths)
        return self._lookups[key].found

    def _first(self, places: Sequence[str], inputs: set[str]) -> _Lookup:
        paths = []
        for place in places:
            name = relative_to(self._root, place) if os.path.isabs(place) else posixpath.normpath(place)
            if "/../" in place:
                # After a symbolic link, `..` is the parent of its target.
                as_written = os.path.join(self._root, place)
                paths.append(as_written)
                if self._files.digest(as_written) == ABSENT:
                    continue
                if not same_file(as_written, self.path(name)):
                    name = relative_to(os.path.realpath(self._root), os.path.realpath(as_written))
            paths.append(self.path(name))
            inputs.update(paths)
            if self._text(name) is not None:
                return _Lookup(name, paths)
        return _Lookup(None, paths)

    def _text(self, name: str) -> bytes | Diagnostic | None:
        if name not in self._texts:
            data = self._read(name, self._source_mib << 20)
            self._texts[name] = _as_source(data, name) if isinstance(data, bytes) else data
        return self._texts[name]

    def _read(self, name: str, limit: int) -> bytes | Diagnostic | None:
        try:
            return self._files.read(self.path(name), limit)
        except OSError as error:
            return Diagnostic("error", "io-error", f"cannot read the file: {error.strerror}", name)


def _as_source(data: bytes, name: str) -> bytes | Diagnostic:
    if data[:2] in (b"\xff\xfe", b"\xfe\xff") or b"\0" in data[:2]:
        return Diagnostic("error", "compile-error", "this file is UTF-16", name, 1, hint="save it as UTF-8")
    return data.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def _usable(content: bytes | Diagnostic | None, file: str) -> bytes:
    if isinstance(content, bytes):
        return content
    raise Unreadable(content or Diagnostic("error", "missing-file", "there is no such file", file))
