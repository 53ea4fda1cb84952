"""The programs that the config declares, with each pattern turned into the programs that its files make."""

import os
import posixpath
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from shaderpipe.config.document import suggest
from shaderpipe.config.resolve import Settings
from shaderpipe.config.settings import BINARY_LANGUAGES, Program, Shader
from shaderpipe.coordinator.entry_points import Question
from shaderpipe.coordinator.naming import NOT_A_NAME
from shaderpipe.coordinator.patterns import WILDCARD, Pattern
from shaderpipe.coordinator.walk import Walk, split_name
from shaderpipe.diagnostics import Diagnostic, ShaderpipeError
from shaderpipe.files import disk
from shaderpipe.files.recorder import Files
from shaderpipe.spirv.stage import STAGE_BY_NAME, Stage

Table = dict[str, Any]
_NAME_HINT = 'a name becomes a path below the output folder, such as "pbr/mesh"'


class StageFile(NamedTuple):
    """A file, and what its name or the config says of it."""

    question: Question
    stage: Stage | None
    entry: str | None = None
    written: str | None = None
    """As the config spells it, if it is declared."""
    own: Table = {}  # noqa: RUF012
    """The fields of `Shader` that its table sets."""

    def shader(self, stage: Stage, entry: str) -> Shader:
        return Shader(self.question.file, stage, entry, self.question.language, "", **self.own)


def stages_error(settings: Settings, program: Program, message: str, hint: str, word: str) -> ShaderpipeError:
    return settings.error(("programs", program.table, "stages"), message, hint, word)


class Declared:
    def __init__(self, settings: Settings, files: Files, walk: Walk) -> None:
        self.diagnostics: list[Diagnostic] = []
        self.endings: set[str] = set()
        """Of the files that a pattern could match."""
        self._settings, self._files, self._walk = settings, files, walk
        self.programs: list[tuple[Program, list[StageFile]]] = []
        tables = settings.declared()
        named = {program.name for program, _ in tables}
        for program, items in tables:
            if re.search(NOT_A_NAME, WILDCARD.sub("x", program.name, count=1)):
                raise settings.error(("programs", program.name), "this cannot be a program's name", _NAME_HINT)
            stages = [{"file": item} if isinstance(item, str) else item for item in items]
            if pattern := Pattern.of(program.name):
                # As in Make, a program that is declared by name comes before a pattern.
                self.programs += (each for each in self._expand(program, pattern, stages) if each[0].name not in named)
            else:
                self.programs.append(
                    (program, [self._stage(program, each, self._file(program, each)) for each in stages])
                )

    def require_headers(self) -> None:
        for header in self._settings.set_headers():
            if near := self._missing(header.file):
                raise self._settings.error(("sets", header.set_name, "from"), f"there is no file {header.file}", near)

    def _expand(
        self, program: Program, name: Pattern, stages: list[Table]
    ) -> Iterator[tuple[Program, list[StageFile]]]:
        settings, key = self._settings, ("programs", program.table, "stages")
        patterns = [Pattern.of(settings.relative(each["file"], program.config)) for each in stages]
        if not any(patterns):
            raise settings.error(
                key, "the program's name has a `*`, and no stage has", 'write one such as "post/*.frag"'
            )
        stems: list[set[str]] = []
        for table, pattern in zip(stages, patterns, strict=True):
            if pattern and "*" in pattern.end:
                hint = "use one; `**` also crosses folders"
                raise settings.error(key, f"{table['file']} has two wildcards", hint, table["file"])
            stems.append(set(self._walk.stems(pattern) if pattern else ()))
            self.endings.update([pattern.end.rpartition("/")[2]] if pattern else ())
            if pattern and not stems[-1]:
                hint = "paths are relative to the config file, and `*` does not cross folders as `**` does"
                self.diagnostics.append(
                    settings.diagnostic(key, f"no file matches {table['file']}", hint, table["file"])
                )
        shared = [
            None if pattern else self._file(program, each) for each, pattern in zip(stages, patterns, strict=True)
        ]
        for stem in sorted(set().union(*stems)):
            files = [
                pattern.filled(stem) if pattern and stem in found else file
                for pattern, found, file in zip(patterns, stems, shared, strict=True)
            ]
            one = program._replace(name=name.filled(stem), partial=program.partial or not all(files))
            yield (
                one,
                [self._stage(program, each, file, stem) for each, file in zip(stages, files, strict=True) if file],
            )

    def _file(self, program: Program, table: Table) -> str:
        settings, written = self._settings, table["file"]
        file = settings.relative(written, program.config)
        if hint := self._missing(file):
            if "*" in written:
                hint = 'for a program of each file, put a `*` into its name too, as in [programs."post/*"]'
            raise stages_error(settings, program, f"there is no file {written}", hint, written)
        return file

    def _missing(self, file: str) -> str | None:
        """A hint, if there is no such file."""
        if os.path.isfile(path := self._settings.absolute(file)) or self._files.digest(path) != disk.ABSENT:
            return None
        folder, name = os.path.split(path)
        near = suggest(name, os.listdir(folder) if os.path.isdir(folder) else (), "files")
        return near if near.startswith("did you") else "paths are relative to the config file"

    def _stage(self, program: Program, table: Table, file: str, stem: str | None = None) -> StageFile:
        settings, written = self._settings, table["file"]
        _, stage, language = split_name(posixpath.basename(file))
        stage = stage or split_name(posixpath.basename(file).lower())[1]
        stage = STAGE_BY_NAME[table["stage"]] if "stage" in table else stage
        language = language or program.options.language
        own: Table = {"register_shifts": tuple(table.get("register_shifts", {}).items())}
        own["defines"] = settings.stage_defines(program, table)
        if own["register_shifts"] and language in ("glsl", "spirv"):
            hint = "`register_shifts` is for HLSL, Slang and DXBC; take it out of this stage"
            raise stages_error(settings, program, f"{written} has no registers to shift", hint, written)
        if "defines" in table and language in BINARY_LANGUAGES:
            raise stages_error(settings, program, f"{written} is compiled already", "take `defines` out", written)
        if output := table.get("output"):
            axes = [axis.name for axis in program.axes]
            for name in (name for name in re.findall(r"\{([^{}]*)\}", output) if name not in axes):
                raise stages_error(
                    settings, program, f"`{name}` is not in `variants`", suggest(name, axes, "axes"), output
                )
            own["output"] = output if stem is None else WILDCARD.sub(lambda _: stem, output)
            own["line"] = settings.diagnostic(("programs", program.table, "stages"), "", word=output).line
        question = Question(program.for_stage(own["defines"]), file, language, stage is None)
        return StageFile(question, stage, table.get("entry"), written, own)
