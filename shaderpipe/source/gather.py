"""Gathers a shader with every file that it could include, and notes each place where one was looked for."""

import os
import posixpath
from collections.abc import Sequence
from typing import NamedTuple

from shaderpipe.cache.keys import describe_sources, digest_of
from shaderpipe.compilers.job import Sources, too_large
from shaderpipe.config.resolve import relative_to
from shaderpipe.config.settings import Language, Limits
from shaderpipe.diagnostics import Diagnostic
from shaderpipe.files.disk import ABSENT
from shaderpipe.files.recorder import Files, TooLarge
from shaderpipe.source.directives import included_names

_LARGEST_MODULE = 256 << 20
# Each file counts as at least this much, so that the size limit bounds their number too.
_LEAST_BYTES = 1024
_NOT_UTF8 = b'#error "this file is UTF-16: save it as UTF-8"\n'


class Unreadable(Exception):
    def __init__(self, diagnostic: Diagnostic) -> None:
        self.diagnostic = diagnostic


class _Lookup(NamedTuple):
    written: str
    found: str | None
    paths: list[str]


def size_limit(language: Language, limits: Limits) -> int:
    return _LARGEST_MODULE if language == "spirv" else limits.source_mib << 20


class Reader:
    """Reads each file once in a build, so that every shader sees, and is compiled from, the bytes that were hashed."""

    def __init__(self, root: str, files: Files, limits: Limits) -> None:
        self._root = root
        self._files = files
        self._limits = limits
        self._texts: dict[str, bytes | None] = {}
        self._modules: dict[str, bytes | None] = {}
        self._lookups: dict[tuple[str, bool, tuple[str, ...]], list[_Lookup]] = {}

    def gather(self, file: str, language: Language, include_dirs: tuple[str, ...], inputs: set[str]) -> Sources:
        """Adds to `inputs` every path that was looked at, even if it then raises Unreadable."""
        try:
            if language == "spirv":
                sources = Sources(file, {file: self.module(file, inputs)}, {})
            else:
                sources = self._closure(file, language == "glsl", include_dirs, inputs)
        except TooLarge:
            raise Unreadable(too_large(file, self._limits)) from None
        return sources._replace(digest=digest_of(describe_sources(sources)))

    def module(self, file: str, inputs: set[str]) -> bytes:
        inputs.add(self._path(file))
        if file not in self._modules:
            try:
                self._modules[file] = self._read(file, _LARGEST_MODULE)
            except TooLarge:
                message = f"the module is larger than the limit of {_LARGEST_MODULE >> 20} MiB"
                raise Unreadable(Diagnostic("error", "limit-exceeded", message, file)) from None
        return _present(self._modules[file], file)

    def _closure(self, root: str, glsl: bool, include_dirs: tuple[str, ...], inputs: set[str]) -> Sources:
        inputs.add(self._path(root))
        sources = Sources(root, {root: _present(self._text(root), root)}, {}, include_dirs)
        if sources.files[root] == _NOT_UTF8:
            raise Unreadable(
                Diagnostic("error", "compile-error", "this file is UTF-16", root, 1, hint="save it as UTF-8")
            )
        pending, size = [root], 0
        while pending:
            includer = pending.pop()
            size += max(len(sources.files[includer]), _LEAST_BYTES)
            if size > self._limits.source_mib << 20:
                raise TooLarge(root)
            for written, found, paths in self._look_up(includer, glsl, include_dirs, inputs):
                inputs.update(paths)
                sources.includes[includer, written] = found
                if found is not None and found not in sources.files:
                    sources.files[found] = self._texts[found] or b""
                    pending.append(found)
        return sources

    def _look_up(self, includer: str, glsl: bool, include_dirs: tuple[str, ...], inputs: set[str]) -> list[_Lookup]:
        key = (includer, glsl, include_dirs)
        if key not in self._lookups:
            text = self._texts[includer] or b""
            if glsl:
                places = {name: _glsl_candidates(name, includer, include_dirs) for name in included_names(text)}
            else:
                from shaderpipe.source.references import candidates, references

                places = {name: candidates(name, includer, include_dirs) for name in references(text)}
            self._lookups[key] = [self._first(written, names, inputs) for written, names in places.items()]
        return self._lookups[key]

    def _first(self, written: str, candidates: Sequence[str], inputs: set[str]) -> _Lookup:
        paths = []
        for candidate in candidates:
            name = relative_to(self._root, candidate) if os.path.isabs(candidate) else posixpath.normpath(candidate)
            if "/../" in candidate:
                # After a symbolic link, `..` is the parent of its target.
                as_written = os.path.join(self._root, candidate)
                paths.append(as_written)
                if self._files.digest(as_written) == ABSENT:
                    continue
                if not os.path.exists(self._path(name)) or not os.path.samefile(as_written, self._path(name)):
                    name = relative_to(os.path.realpath(self._root), os.path.realpath(as_written))
            paths.append(self._path(name))
            inputs.update(paths)
            if self._text(name) is not None:
                return _Lookup(written, name, paths)
        return _Lookup(written, None, paths)

    def _text(self, name: str) -> bytes | None:
        if name not in self._texts:
            text = self._read(name, self._limits.source_mib << 20)
            if text and text[:2] in (b"\xff\xfe", b"\xfe\xff"):
                text = _NOT_UTF8  # An error only if it is really included.
            self._texts[name] = text and text.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n").replace(
                b"\r", b"\n"
            )
        return self._texts[name]

    def _read(self, name: str, limit: int) -> bytes | None:
        try:
            return self._files.read(self._path(name), limit)
        except OSError as error:
            raise Unreadable(Diagnostic("error", "io-error", f"cannot read the file: {error.strerror}", name)) from None

    def _path(self, name: str) -> str:
        path = os.path.join(self._root, name)
        return path if name.startswith("../") else os.path.normpath(path)


def _present(data: bytes | None, file: str) -> bytes:
    if data is None:
        raise Unreadable(Diagnostic("error", "missing-file", "there is no such file", file))
    return data


def _glsl_candidates(written: str, includer: str, include_dirs: tuple[str, ...]) -> list[str]:
    """As in glslc: beside the including file for quotes, and then in each include folder."""
    folders = [posixpath.dirname(includer)] * (written[0] == '"') + list(include_dirs)
    name = written[1:-1].replace("\\", "/")
    return [name] if os.path.isabs(name) else [posixpath.join(folder, name) for folder in folders]
