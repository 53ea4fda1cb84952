"""Searches the source folders for files whose names say that they are shaders."""

import os
from collections.abc import Iterator
from contextlib import suppress

from shaderpipe.codegen.manifest import MODULE_FOLDERS
from shaderpipe.codegen.marks import is_marked
from shaderpipe.config.document import CONFIG_NAME, PYPROJECT, suggest
from shaderpipe.config.load import config_in
from shaderpipe.config.resolve import Settings
from shaderpipe.config.settings import BINARY_LANGUAGES, Language
from shaderpipe.coordinator.patterns import Pattern, matcher
from shaderpipe.diagnostics import Diagnostic
from shaderpipe.files import disk
from shaderpipe.files.paths import same_name
from shaderpipe.files.recorder import Files, TooLarge
from shaderpipe.spirv.stage import STAGE_BY_EXTENSION, Stage

_LANGUAGES: dict[str, Language] = {"glsl": "glsl", "hlsl": "hlsl", "slang": "slang", "spv": "spirv"}
_LANGUAGES |= {"dxbc": "dxbc", "cso": "dxbc"}
# A folder that holds one of these is an environment or another tool's build tree, with shaders that are not ours.
_FOREIGN = frozenset(("pyvenv.cfg", "conda-meta/", "CMakeCache.txt", "meson-private/", "CACHEDIR.TAG"))
_OTHERS = "glsl hlsl vs fs gs cs ps hs ds tcs tes vsh fsh gsh csh psh vp fp geo"
_OTHERS += " vertex fragment geometry compute vshader fshader vertexshader fragmentshader geometryshader"
_OTHERS += " vert.txt frag.txt comp.txt"
OTHER_ENDINGS = tuple(f".{each}" for each in _OTHERS.split())
"""Those that shaders often have, and that no build finds by itself."""
_DEEPEST_FOLDER = 200
_SKIPPED = ("node_modules/", "__pycache__/", "CMakeFiles/", "lost+found/", "System Volume Information/")


def split_name(file: str) -> tuple[str, Stage | None, Language | None]:
    """A file's stem, and what its extensions say."""
    stem, _, extension = file.rpartition(".")
    # Old games often have their files' names in capitals.
    language = _LANGUAGES.get(extension.lower() if extension in ("CSO", "DXBC") else extension)
    if language is None:
        return stem, STAGE_BY_EXTENSION.get(extension), None
    inner, _, extension = stem.rpartition(".")
    stage = STAGE_BY_EXTENSION.get(extension) if inner else None
    return inner if stage else stem, stage, language


def is_discovered(name: str) -> bool:
    """Whether a file of this name can be a stage without being declared."""
    stem, stage, language = split_name(name)
    return (
        bool(stem)
        and name[0] != "."
        and language not in BINARY_LANGUAGES
        and (stage is not None or language == "slang")
    )


def _near(folder: str) -> str:
    """A hint for a source folder that is not there."""
    if "*" in folder or os.path.isfile(folder[:-1]):
        return "list folders, which are searched with all below them; to name files, use `stages` in [programs.NAME]"
    above, name = os.path.split(folder[:-1])
    with suppress(OSError):
        if (hint := suggest(name, (each[:-1] for each in disk.list_folder(above) if each[-1] == "/"))).startswith(
            "did"
        ):
            return hint
    return "paths are relative to the config file"


class Walk:
    def __init__(self, settings: Settings, files: Files) -> None:
        self.paths: set[str] = set()
        """The folders and files that were looked at."""
        self.unread: dict[str, Diagnostic] = {}
        """By the start of their files' names, the folders that could not be listed."""
        self.miscased: list[str] = []
        """The files that would have been found, had their extensions been in lower case."""
        self.others: dict[str, str] = {}
        """The files with one of `OTHER_ENDINGS`, each with its path below its source folder."""
        self._settings = settings
        self._files = files
        self._is_excluded = matcher(settings.excluded)
        self._ours = (settings.output, disk.cache_folder(), settings.cache.shared)

    def shaders_in(self, source: str) -> Iterator[tuple[str, str]]:
        """Each file's name in the project, and its path below the source folder."""
        folder = os.path.join(self._settings.absolute(source), "")[:-1] + "/"
        if not os.path.isdir(folder):
            self._files.digest(folder)  # So that a watcher waits for it.
            raise self._settings.error(("project", "sources"), f"there is no folder {source}", _near(folder), source)
        prefix = "" if source == "." else source + "/"
        homes, others = set(), []
        for below in self._walk(folder, prefix, "", set(), _DEEPEST_FOLDER):
            home, _, name = below.rpartition("/")
            if is_discovered(name):
                homes.add(home)
                yield prefix + below, below
            elif is_discovered(name.lower()):
                self.miscased.append(prefix + below)
            elif name[0] != "." and name.lower().endswith(OTHER_ENDINGS):
                homes.update([home] * (not name.endswith(".cs")))
                others.append(below)
        # A folder with nothing but `.cs` files has C#, and a game may have thousands.
        self.others |= {prefix + each: each for each in others if each.rpartition("/")[0] in homes}

    def stems(self, pattern: Pattern) -> list[str]:
        """What its wildcard stands for in each file that it matches."""
        folder = os.path.join(self._settings.absolute(pattern.folder), "")[:-1] + "/"
        prefix = "" if pattern.folder == "." else pattern.folder.removesuffix("/") + "/"
        depth = _DEEPEST_FOLDER if pattern.deep else pattern.end.count("/") - 1
        files = (below for below in self._walk(folder, prefix, "", set(), depth) if below.rpartition("/")[2][0] != ".")
        return [stem for below in files if (stem := pattern.stem(prefix + below))]

    def _is_generated(self, path: str, below: str) -> bool:
        """Whether it is the GLSL or HLSL that a build into another folder has written."""
        if not path.endswith((".glsl", ".hlsl")) or set(MODULE_FOLDERS).isdisjoint(below.split("/")):
            return False
        self.paths.add(path)
        with suppress(OSError, TooLarge):
            return is_marked(path, self._files.read(path, self._settings.template.limits.source_mib << 20) or b"")
        return False

    def _walk(self, folder: str, prefix: str, below: str, above: set[str], depth: int) -> Iterator[str]:
        """Every file, down to one folder past `depth`.

        `above` has the folders that we left by a link. A link that leads back over one of them is a circle.
        """
        if below.count("/") > _DEEPEST_FOLDER:
            raise self._settings.error(("project", "sources"), f"folders nest deeper than {_DEEPEST_FOLDER}")
        try:
            names = self._files.listing(folder)
        except OSError as error:
            self.paths.add(folder)
            message = f"cannot search the folder for shaders: {error.strerror}"
            hint = "make it readable, or list only the folders that hold shaders in `sources` under [project]"
            name = (prefix + below).removesuffix("/") or "."
            self.unread[prefix + below] = Diagnostic("error", "io-error", message, name, hint=hint)
            return
        if below and (markers := _FOREIGN.intersection(names)):
            self.paths.add(folder + min(markers))
            self._files.digest(folder + min(markers))
            return
        self.paths.add(folder)
        if below and self._settings.stops_at_configs and (configs := {CONFIG_NAME, PYPROJECT}.intersection(names)):
            self.paths.update(folder + name for name in configs)
            if config_in(folder, self._files):
                return
        for name in names:
            if name.endswith(disk.DANGLING):
                # Its target can come to be a folder without a change to this one.
                self.paths.add(folder + name[:-1])
                self._files.digest(folder + name[:-1])
                name = name.removesuffix(disk.DANGLING)
            if self._is_excluded(prefix + below + name):
                continue
            if name[-1] != "/":
                yield from [below + name] * (not self._is_generated(folder + name, below))
            elif name[0] != "." and name not in _SKIPPED and below.count("/") <= depth:
                path = folder + name[:-1]
                if os.path.islink(path):
                    target, here = (os.path.join(os.path.realpath(each), "") for each in (path, folder))
                    if not any(left.startswith(target) for left in (here, *above)):
                        yield from self._walk(path + "/", prefix, below + name, above | {here}, depth)
                elif not any(same_name(os.path.normpath(path), each) for each in self._ours if each):
                    yield from self._walk(path + "/", prefix, below + name, above, depth)
