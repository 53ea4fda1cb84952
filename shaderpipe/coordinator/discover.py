"""Decides which programs a project has: those that the config declares, and those that file names make."""

import os
import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from shaderpipe.config.document import suggest
from shaderpipe.config.resolve import Settings
from shaderpipe.config.settings import Language, Program, Shader
from shaderpipe.diagnostics import Diagnostic
from shaderpipe.files import disk
from shaderpipe.files.recorder import Files, TooLarge
from shaderpipe.source.gather import size_limit
from shaderpipe.spirv.stage import STAGE_BY_EXTENSION, STAGE_BY_NAME, Stage

_LANGUAGES: dict[str, Language] = {"glsl": "glsl", "hlsl": "hlsl", "slang": "slang", "spv": "spirv"}
# A folder that holds one of these is an environment or another tool's build tree, with shaders that are not ours.
_FOREIGN = frozenset(("pyvenv.cfg", "conda-meta/", "CMakeCache.txt", "meson-private/", "CACHEDIR.TAG"))
_DEEPEST_FOLDER = 200
_NOT_A_NAME = r'(?:^|/)\.{0,2}(?:/|$)|[\\:*?"<>|\x00-\x1f]'


class Plan(NamedTuple):
    programs: dict[str, Program]
    problems: dict[str, Diagnostic]
    """By name, the programs that cannot be built as they stand."""
    inputs: set[str]
    """The folders and files that were looked at."""
    strays: list[Program]
    """Those that lack a first stage, and so may belong in the middle of another."""


def split_name(file: str) -> tuple[str, Stage | None, Language | None]:
    """A file's stem, and what its extensions say."""
    stem, _, extension = file.rpartition(".")
    language = _LANGUAGES.get(extension)
    if language is None:
        return stem, STAGE_BY_EXTENSION.get(extension), None
    inner, _, extension = stem.rpartition(".")
    stage = STAGE_BY_EXTENSION.get(extension) if inner else None
    return inner if stage else stem, stage, language


def is_discovered(name: str) -> bool:
    """Whether a file of this name can be a stage without being declared."""
    stem, stage, language = split_name(name)
    return bool(stem) and name[0] != "." and language != "spirv" and (stage is not None or language == "slang")


def discover(settings: Settings, files: Files) -> Plan:
    return _Discovery(settings, files).plan()


def program_of_file(settings: Settings, files: Files, file: str) -> Program:
    """The first declared program that names the file, or the file alone, with only that file's shaders."""
    discovery = _Discovery(settings, files)
    for program, stages in settings.declared():
        found = (shader for item in stages for shader in discovery.declared_shaders(program, item))
        if shaders := tuple(shader for shader in found if shader.file == file):
            return program._replace(shaders=shaders)
    _, stage, language = split_name(posixpath.basename(file))
    alone = discovery.shaders(file, stage, language or settings.template.options.language)
    return settings.template._replace(shaders=tuple(alone))


def _lacks_first_stage(shaders: list[Shader]) -> bool:
    """Such a program borrows another's vertex or mesh shader, and may read any of its outputs."""
    return all(s.stage.pipeline == "graphics" and s.stage not in (Stage.VERTEX, Stage.MESH) for s in shaders)


class _Discovery:
    def __init__(self, settings: Settings, files: Files) -> None:
        self._settings = settings
        self._files = files
        self._plan = Plan({}, {}, set(), [])
        self._identifiers: dict[str, Program] = {}
        self._ours = (settings.output, disk.cache_folder(), settings.cache.shared)

    def plan(self) -> Plan:
        settings = self._settings
        named: set[str] = set()
        for program, stages in settings.declared():
            if re.search(_NOT_A_NAME, program.name):
                hint = 'a name becomes a path below the output folder, such as "pbr/mesh"'
                raise settings.error(("programs", program.name), "this cannot be a program's name", hint)
            shaders = [shader for item in stages for shader in self.declared_shaders(program, item)]
            named.update(shader.file for shader in shaders)
            self._add(program, shaders)
        groups: dict[tuple[str, str], list[Shader]] = {}
        for source in settings.sources:
            folder = os.path.join(settings.absolute(source), "")[:-1] + "/"
            if not os.path.isdir(folder):
                self._files.digest(folder)  # So that a watcher waits for it.
                raise settings.error(("project", "sources"), f"there is no folder {source}", word=source)
            prefix = "" if source == "." else source + "/"
            for below in self._walk(folder, "", set()):
                if (file := prefix + below) not in named:
                    named.add(file)
                    stem, stage, language = split_name(below)
                    found = self.shaders(file, stage, language or settings.template.options.language)
                    groups.setdefault((source, stem), []).extend(found)
        grouped = [program for (_, stem), shaders in groups.items() for program in self._programs_of(stem, shaders)]
        closed = not any(_lacks_first_stage(members) for _, members in grouped)
        for name, members in grouped:
            self._add(settings.template._replace(name=name, closed=closed), members)
        return self._plan

    def _walk(self, folder: str, below: str, above: set[str]) -> Iterator[str]:
        """`above` has the folders that we left by a link. A link that leads back over one of them is a circle."""
        if below.count("/") > _DEEPEST_FOLDER:
            raise self._settings.error(("project", "sources"), f"folders nest deeper than {_DEEPEST_FOLDER}")
        names = self._files.listing(folder)
        if below and (markers := _FOREIGN.intersection(names)):
            self._plan.inputs.add(folder + min(markers))
            self._files.digest(folder + min(markers))
            return
        self._plan.inputs.add(folder)
        for name in names:
            if name.endswith(disk.DANGLING):
                # Its target can come to be a folder without a change to this one.
                self._plan.inputs.add(folder + name[:-1])
                self._files.digest(folder + name[:-1])
                name = name.removesuffix(disk.DANGLING)
            if name[-1] != "/":
                if is_discovered(name):
                    yield below + name
            elif name[0] != "." and name not in ("node_modules/", "__pycache__/", "CMakeFiles/"):
                path = folder + name[:-1]
                if os.path.islink(path):
                    target, here = (os.path.join(os.path.realpath(each), "") for each in (path, folder))
                    if not any(left.startswith(target) for left in (here, *above)):
                        yield from self._walk(path + "/", below + name, above | {here})
                elif os.path.normpath(path) not in self._ours:
                    yield from self._walk(path + "/", below + name, above)

    def shaders(self, file: str, stage: Stage | None, language: Language) -> list[Shader]:
        """A file's entry points, as far as its name and its attributes tell."""
        marked = [] if language == "glsl" else self._entry_points(file, language)
        found = [item for item in marked if stage in (None, item[0])] or ([(stage, "main")] if stage else [])
        return [Shader(file, stage, entry, language, "") for stage, entry in found]

    def _entry_points(self, file: str, language: Language) -> list[tuple[Stage, str]]:
        path = self._settings.absolute(file)
        self._plan.inputs.add(path)
        try:
            data = self._files.read(path, size_limit(language, self._settings.template.limits)) or b""
        except (OSError, TooLarge):
            return []
        if language != "spirv":
            from shaderpipe.source.references import entry_points

            return entry_points(data)
        from shaderpipe.reflect import SpirvError, reflect

        try:
            return [(entry.stage, entry.name) for entry in reflect(data).entry_points]
        except SpirvError:
            # Any stage will do: building it reports what is wrong with the module.
            return [(split_name(file)[1] or Stage.COMPUTE, "main")]

    def declared_shaders(self, program: Program, item: str | dict[str, Any]) -> list[Shader]:
        settings, key = self._settings, ("programs", program.name, "stages")
        table = {"file": item} if isinstance(item, str) else item
        written, entry = table["file"], table.get("entry")
        file = settings.relative(written)
        if not os.path.isfile(settings.absolute(file)):
            folder, name = os.path.split(settings.absolute(file))
            self._files.digest(settings.absolute(file))  # So that a watcher waits for it.
            near = suggest(name, os.listdir(folder) if os.path.isdir(folder) else (), "files")
            hint = near if near.startswith("did you") else "paths are relative to the config file"
            raise settings.error(key, f"there is no file {written}", hint, written)
        _, stage, language = split_name(posixpath.basename(file))
        stage = STAGE_BY_NAME[table["stage"]] if "stage" in table else stage
        shaders = self.shaders(file, stage, language or program.options.language)
        if entry is not None:
            chosen = [shader for shader in shaders if shader.entry == entry]
            shaders = chosen or [shader._replace(entry=entry) for shader in shaders[:1] if stage]
        if not shaders:
            hint = f'write {{ file = "{written}", stage = "fragment", entry = "{entry or "main"}" }}'
            raise settings.error(key, f"the stage of {written} cannot be told from the file", hint, written)
        if stage and stage.pipeline != "ray" and len(shaders) > 1:
            names = ", ".join(shader.entry for shader in shaders)
            message = f"{written} has several {stage} entry points: {names}"
            raise settings.error(key, message, "choose one with `entry`", written)
        return shaders

    def _programs_of(self, stem: str, shaders: list[Shader]) -> Iterator[tuple[str, list[Shader]]]:
        """The programs that the files of one stem make. The first kind present takes the bare stem."""
        taken = stem in self._plan.programs and self._plan.programs[stem].declared
        for pipeline in ("graphics", "ray", "compute"):
            members = [shader for shader in shaders if shader.stage.pipeline == pipeline]
            if not members:
                continue
            counts = Counter((shader.file, shader.stage) for shader in members)
            repeated = {stage for (_, stage), count in counts.items() if count > 1 and pipeline != "ray"}
            if len(repeated) == 1:
                common = [shader for shader in members if shader.stage not in repeated]
                yield from ((f"{stem}_{s.entry}", [*common, s]) for s in members if s.stage in repeated)
            elif repeated:
                # Nothing says which of the file's entry points belong together.
                yield from ((f"{stem}_{shader.entry}", [shader]) for shader in members)
            else:
                yield f"{stem}_{pipeline}" if taken and pipeline != "graphics" else stem, members
                taken = True

    def _add(self, program: Program, shaders: Iterable[Shader]) -> None:
        counts: dict[Stage, int] = {}
        labelled = []
        for shader in sorted(shaders, key=lambda shader: shader.stage.order):
            count = counts[shader.stage] = counts.get(shader.stage, 0) + 1
            labelled.append(Shader(*shader[:4], shader.stage.extension + (str(count) if count > 1 else "")))
        identifier = re.sub(r"[^A-Za-z0-9]", "_", program.name)
        program = program._replace(
            identifier=identifier, shaders=tuple(labelled), sets=self._settings.sets_for(program.name)
        )
        # Windows and macOS would give two names that differ in case one file.
        rival = self._identifiers.setdefault(identifier.lower(), program)
        twice = [shader.file for shader in labelled if counts[shader.stage] > 1 and shader.stage.pipeline != "ray"]
        if rival is not program:
            message = (
                f"the programs `{program.name}` ({labelled[0].file}) and `{rival.name}` ({rival.shaders[0].file}) "
                f"would both be generated as `{identifier}`"
            )
        elif twice and not program.declared:
            message = f"{twice[0]} and {twice[1]} would be the same stage of the program `{program.name}`"
        else:
            self._plan.programs[program.name] = program
            if not program.closed and _lacks_first_stage(labelled) and labelled[0].stage is not Stage.FRAGMENT:
                self._plan.strays.append(program)
            return
        hint = "rename one, or declare it in the config under another name, as [programs.NAME]"
        self._plan.problems[program.name] = Diagnostic("error", "name-collision", message, labelled[0].file, hint=hint)
