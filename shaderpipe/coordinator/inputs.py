"""Reads from the project all that a program's build needs, so that the build itself need read nothing."""

import re
from typing import NamedTuple

from shaderpipe.config.resolve import Settings
from shaderpipe.config.settings import BINARY_LANGUAGES, Compiler, Language, Program
from shaderpipe.coordinator.toolchain import Toolchain
from shaderpipe.files.recorder import Files
from shaderpipe.source.gather import Reader, Search
from shaderpipe.source.meaning import sealed
from shaderpipe.source.sources import Sources
from shaderpipe.stages.compile import StageInput
from shaderpipe.stages.variants import every_define


class InputReader(NamedTuple):
    """Each method adds to `paths` every path that it depends on, even if it then raises Unreadable."""

    reader: Reader
    toolchain: Toolchain

    def stage(self, program: Program, file: str, language: Language, paths: set[str]) -> StageInput:
        tool = self.toolchain.tool(program.options.compiler(language), language)
        paths.update(tool.paths)
        sources = self.sources(program, file, language, paths)
        libraries = tuple((name, self.reader.module(name, paths)) for name in program.options.libraries)
        return StageInput(sources, tool.compiler, tool.identity, libraries)

    def sources(self, program: Program, file: str, language: Language, paths: set[str]) -> Sources:
        if language in BINARY_LANGUAGES:
            return sealed(Sources(file, {file: self.reader.module(file, paths)}, {}), binary=True)
        return self.reader.gather(file, search_of(program, language), paths)


def reader_of(settings: Settings, files: Files) -> Reader:
    limits = settings.template.limits
    return Reader(settings.root, files, limits.source_mib, limits.include_depth)


def search_of(program: Program, language: Language) -> Search:
    options = program.options
    if language == "glsl":
        return Search(True, options.include_dirs)
    defines = every_define(program.axes, (*options.defines, *defines_in(options.compiler(language))))
    return Search(False, options.include_dirs, defines)


def defines_in(compiler: Compiler) -> tuple[tuple[str, str], ...]:
    """The macros that a compiler's flags or its command define, as `-DNAME=VALUE` or as `-D NAME=VALUE`."""
    words = "\n".join((*compiler.command, *compiler.flags))
    return tuple(re.findall(r"(?m)^-D\n?([A-Za-z_]\w*)(?:=(.*))?$", words))
