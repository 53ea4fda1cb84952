"""Identifies the code that turns a job into SPIR-V: shaderpipe itself and the compiler, by their content."""

import os
from typing import NamedTuple

from shaderpipe.cache.keys import digest_of
from shaderpipe.compilers import table
from shaderpipe.compilers.adapter import CannotRun
from shaderpipe.compilers.bundled import own_files
from shaderpipe.config.settings import Compiler, Language
from shaderpipe.diagnostics import Diagnostic, ShaderpipeError
from shaderpipe.files.paths import same_file
from shaderpipe.files.recorder import Files


class Tool(NamedTuple):
    compiler: Compiler
    identity: str
    paths: tuple[str, ...]
    """A change at any of these may mean another compiler."""


class Toolchain:
    def __init__(self, root: str, files: Files) -> None:
        self._root = root
        self._files = files
        self._tools: dict[tuple[Compiler, Language], Tool] = {}
        self.paths = own_files()
        self.identity = self._identify(self.paths)

    def forget_compilers(self, changed: set[str]) -> bool:
        """Forget each compiler that has one of these paths, and return whether there was any."""
        known = len(self._tools)
        self._tools = {key: tool for key, tool in self._tools.items() if changed.isdisjoint(tool.paths)}
        return len(self._tools) < known

    def tool(self, compiler: Compiler, language: Language) -> Tool:
        if (compiler, language) not in self._tools:
            self._tools[compiler, language] = self._find(compiler, language)
        return self._tools[compiler, language]

    def _find(self, compiler: Compiler, language: Language) -> Tool:
        if compiler == Compiler() and language in ("glsl", "spirv"):
            return Tool(compiler, self.identity, ())
        try:
            found = table.find(compiler, language, self._root)
        except CannotRun as error:
            for path in filter(os.path.isabs, (*compiler.command[:1], compiler.library or "")):
                self._files.digest(path)  # So that a watcher waits for it.
            raise ShaderpipeError(Diagnostic("error", "config-error", error.message, hint=error.hint)) from None
        paths = table.files(found, language)
        # Files count by their content, so that a team can share results wherever each keeps its compiler.
        call = [found.kind, *("" if argument in paths else argument for argument in found.command)]
        digest = digest_of({"ours": self.identity, "files": self._identify(paths), "call": repr(call)})
        rivals = _earlier_on_path(compiler.command[0], found.command[0]) if compiler.command else []
        for path in rivals:
            self._files.digest(path)
        return Tool(found, digest, (*paths, *rivals))

    def _identify(self, paths: list[str]) -> str:
        return digest_of({str(index): self._files.digest(path) for index, path in enumerate(paths)})


def _earlier_on_path(program: str, found: str) -> list[str]:
    """The places where a new program would take over from the one that was found, and that one."""
    places = []
    if not os.path.isabs(program):
        for folder in os.get_exec_path():
            places.append(os.path.join(os.path.abspath(folder), program + ".exe" * (os.name == "nt")))
            if same_file(places[-1], found):
                break
    return places or [program]
