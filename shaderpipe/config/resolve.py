"""Merges `[compile]`, a profile, a program's own keys and the caller's arguments into `settings`."""

from __future__ import annotations

import keyword
import os
import posixpath
import re
import sys
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from shaderpipe.config.axes import as_defines, falses, read_axes, read_exclusion
from shaderpipe.config.document import Document, Key, suggest
from shaderpipe.config.host import read_hit_groups, read_host, read_listed
from shaderpipe.config.settings import (
    API_NAMES,
    DEFAULT_OUTPUT,
    LANGUAGES,
    ApiOptions,
    Cache,
    Compiler,
    Defines,
    Language,
    Limits,
    Options,
    Program,
    Request,
    SetBinding,
    SetHeader,
)
from shaderpipe.config.wording import worded
from shaderpipe.diagnostics import Diagnostic, ShaderpipeError
from shaderpipe.files.paths import relative_to

Table = dict[str, Any]
_HEADER_LANGUAGES: dict[str, Language] = {".glsl": "glsl", ".hlsl": "hlsl", ".hlsli": "hlsl", ".slang": "slang"}
_SCALARS = ("target", "optimize", "debug", "language", "merge", "flip_y", "remap_depth", "pack")


def checked_define(name: str, value: str) -> tuple[str, str]:
    if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name):
        raise ValueError(f"{name!r} is not a macro's name")
    if not re.fullmatch(r"[^\x00-\x08\n-\x1f\ud800-\udfff]*(?<!\\)", value):
        raise ValueError(f"the value of {name} is not one line of text")
    return name, value


class _Declared(NamedTuple):
    """A program or a set."""

    name: str
    table: Table
    document: Document


class _Set(NamedTuple):
    name: str
    number: int
    programs: list[str]
    listed: tuple[SetBinding, ...]
    headers: tuple[SetHeader, ...]


class Settings:
    """A config as one build sees it."""

    def __init__(self, document: Document, request: Request) -> None:
        self.document = document
        self.root = document.root
        data = document.data
        project = data.get("project", {})
        self.name: str = project.get("name", "shaders")
        self.generate = tuple(each for each in LANGUAGES if each in project.get("generate", LANGUAGES))
        self.excluded: list[str] = [self.relative(pattern) for pattern in project.get("exclude", ())]
        if "python" in self.generate and (keyword.iskeyword(self.name) or self.name in sys.stdlib_module_names):
            hint = "choose another, since the generated package takes this name"
            raise self.error(("project", "name"), f"Python already has `{self.name}`", hint)
        self.sources = [self.relative(folder) for folder in project.get("sources", ["."])]
        self.output = request.output or self.absolute(self.relative(project.get("output", DEFAULT_OUTPUT)))
        self.scheduler: str | None = os.environ.get("SHADERPIPE_SCHEDULER") or data.get("cluster", {}).get("scheduler")
        self.cache = Cache(**data.get("cache", {}))
        if self.cache.shared and "://" not in self.cache.shared:
            self.cache = self.cache._replace(shared=self.absolute(self.cache.shared))
        self.stops_at_configs = request.in_editor and document.name is None
        """An editor's folder is not a project by anyone's choice, so the projects inside it are not part of it."""
        self._defines, self._profile = request.defines, request.profile
        self._layers: list[Table] = [data.get("compile", {})]
        if request.profile is not None:
            profiles = data.get("profiles", {})
            if request.profile not in profiles:
                add = f"add a table [profiles.{request.profile}] to the config, with the settings that differ"
                hint = suggest(request.profile, profiles, "profiles") if profiles else add
                raise self.error(("profiles",), f"there is no profile `{request.profile}`", hint)
            self._layers.append(profiles[request.profile])
        check = data.get("check", {})
        self.template = Program(
            "",
            "",
            (),
            self.name,
            self._options({}),
            declared=False,
            allow=(*check.get("allow", ()), *["no-host-layout"] * (not self.generate)),
            device_limits=tuple(check.get("limits", {}).items()),
            host=read_host(document, document, {}, ()),
            limits=Limits(**data.get("limits", {})),
            config=document.name,
            generate=self.generate,
            falses=self._falses({}),
        )
        self._sets = [self._set(*each) for each in self._tables("sets")]

    def error(self, key: Key, message: str, hint: str | None = None, word: str | None = None) -> ShaderpipeError:
        return ShaderpipeError(self.diagnostic(key, message, hint, word))

    def diagnostic(self, key: Key, message: str, hint: str | None = None, word: str | None = None) -> Diagnostic:
        """In whichever file has the key."""
        document = self.document.declaring(str(key[0]), str(key[1])) if len(key) > 1 else self.document
        return worded(document.diagnostic(key, message, hint, word), self.document)

    def absolute(self, name: str) -> str:
        # If the project is reached through a link, its parent is that of the link's target.
        return os.path.normpath(os.path.join(os.path.realpath(self.root) if name[:2] == ".." else self.root, name))

    def relative(self, path: str, config: str | None = None) -> str:
        """A path from the config, or from a file that it includes, in the one spelling that names and keys use."""
        path = path.replace("\\", "/")
        path = path if os.path.isabs(path) else posixpath.join(posixpath.dirname(config or ""), path)
        return relative_to(self.root, path) if os.path.isabs(path) else posixpath.normpath(path)

    def declared(self) -> list[tuple[Program, list[Any]]]:
        """Each declared program, without its shaders yet, and its `stages` as they were written."""
        return [(self._program(*each), each.table["stages"]) for each in self._tables("programs")]

    def stage_defines(self, program: Program, stage: Table) -> Defines:
        """`-D` and an axis come before them."""
        taken = {*dict(self._defines), *(axis.name for axis in program.axes if axis.name in axis.macro_names())}
        return tuple(each for each in as_defines(stage.get("defines", {})) if each[0] not in taken)

    def named_files(self) -> set[str]:
        """The absolute path of each stage and library that the config names, in any profile."""
        layers = [self.document.data.get("compile", {}), *self.document.data.get("profiles", {}).values()]
        names = {self.relative(path) for layer in layers for path in layer.get("libraries", ())}
        for _, table, document in self._tables("programs"):
            stages = (item if isinstance(item, str) else item["file"] for item in table["stages"])
            names.update(self.relative(path, document.name) for path in (*stages, *table.get("libraries", ())))
        return set(map(self.absolute, names.union(each.file for each in self.set_headers())))

    def compiler_key(self, program: str, language: str, key: str) -> Key:
        """Where the config gives a program one key of a language's compiler."""
        places: list[Key] = [("programs", program), ("profiles", self._profile or ""), ("compile",)]
        own = self.document.declaring("programs", program).data.get("programs", {}).get(program, {})
        tables = [own, *(self._layers[1:] or [{}]), self._layers[0]]
        found = (place for place, table in zip(places, tables, strict=True) if key in table.get(language, {}))
        return (*next(found, ("compile",)), language, key)

    def set_headers(self) -> list[SetHeader]:
        return [header for each in self._sets for header in each.headers]

    def sets_for(self, program: str) -> tuple[tuple[SetBinding, ...], tuple[SetHeader, ...]]:
        """The bindings that its sets list, and the headers that declare the others."""
        chosen: dict[int, _Set] = {}
        for each in self._sets:
            if any(fnmatchcase(program, pattern) for pattern in each.programs):
                if each.number in chosen:
                    message = f"`{program}` already has set {each.number} from [sets.{chosen[each.number].name}]"
                    raise self.error(("sets", each.name), message, "give each set its own `programs`")
                chosen[each.number] = each
        sets = [chosen[number] for number in sorted(chosen)]
        return sum((each.listed for each in sets), ()), sum((each.headers for each in sets), ())

    def _tables(self, section: str) -> list[_Declared]:
        found: dict[str, _Declared] = {}
        for document in self.document.every():
            for name, table in document.data.get(section, {}).items():
                if name in found:
                    message = f"{found[name].document.name} declares this too"
                    raise ShaderpipeError(document.diagnostic((section, name), message, "rename one of them"))
                found[name] = _Declared(name, table, document)
        return list(found.values())

    def _program(self, name: str, table: Table, document: Document) -> Program:
        key = ("programs", name)
        axes = read_axes(document, (*key, "variants"), table.get("variants", {}))
        return self.template._replace(
            name=name,
            table=name,
            declared=True,
            partial=table.get("partial", False),
            options=self._options(self._rebased(table, document.name)),
            axes=axes,
            exclude=tuple(read_exclusion(document, (*key, "exclude"), rule, axes) for rule in table.get("exclude", ())),
            allow=(*self.template.allow, *table.get("allow", ())),
            hit_groups=tuple(
                each._replace(stages=tuple((stage, self.relative(path, document.name)) for stage, path in each.stages))
                for each in read_hit_groups(document, (*key, "hit_groups"), table.get("hit_groups", []))
            ),
            host=read_host(self.document, document, table, key),
            falses=self._falses(table),
            config=document.name,
            line=document.line(key),
        )

    def _rebased(self, table: Table, config: str | None) -> Table:
        """With the paths of its options as the main config would write them."""
        if "/" not in (config or ""):
            return table
        moved = {
            key: [self.relative(path, config) for path in table.get(key, ())] for key in ("include_dirs", "libraries")
        }
        compilers = {key: dict(table[key]) for key in ("glsl", "hlsl", "slang", "dxbc", "spirv_cross") if key in table}
        for each in compilers.values():
            if "library" in each:
                each["library"] = self.relative(each["library"], config)
            if isinstance(command := each.get("compiler"), list) and re.search(r"[/\\]", command[0]):
                each["compiler"] = [self.absolute(self.relative(command[0], config)), *command[1:]]
        return table | moved | compilers

    def _falses(self, program: Table) -> tuple[str, ...]:
        merged = {name: value for layer in (*self._layers, program) for name, value in layer.get("defines", {}).items()}
        stages = [item.get("defines", {}) for item in program.get("stages", ()) if isinstance(item, dict)]
        found = falses([merged, *stages], program.get("variants", {}))
        return tuple(name for name in found if name not in dict(self._defines))

    def _options(self, program: Table) -> Options:
        """Tables merge by key, and lists of paths join with the most specific first. Any other value is replaced."""
        layers = [*self._layers, program]

        def merged(key: str) -> Table:
            return {name: value for layer in layers for name, value in layer.get(key, {}).items()}

        def paths(key: str) -> tuple[str, ...]:
            return tuple(dict.fromkeys(self.relative(path) for layer in layers[::-1] for path in layer.get(key, ())))

        defines = dict(as_defines(merged("defines"))) | dict(self._defines)
        for name, axis in program.get("variants", {}).items():
            if not isinstance(axis, dict):
                defines.pop(name, None)
        scalars = {key: layer[key] for layer in layers for key in _SCALARS if key in layer}
        listed = next((layer["apis"] for layer in layers[::-1] if "apis" in layer), ["vulkan"])
        others = (name for name in API_NAMES[1:] if name in listed)
        return Options(
            include_dirs=paths("include_dirs"),
            libraries=paths("libraries"),
            defines=tuple(sorted(defines.items())),
            register_shifts=tuple(sorted(merged("register_shifts").items())),
            glsl=self._compiler(merged("glsl")),
            hlsl=self._compiler(merged("hlsl")),
            slang=self._compiler(merged("slang")),
            dxbc=self._compiler({**merged("dxbc"), "compiler": "vkd3d"}),
            vulkan="vulkan" in listed,
            apis=tuple(ApiOptions(name, **_inherited(name, scalars) | merged(name)) for name in others),
            spirv_cross=self._compiler({**merged("spirv_cross"), "compiler": "spirv_cross"}),
            **scalars | merged("vulkan"),
        )

    def _compiler(self, table: Table) -> Compiler:
        choice, flags = table.get("compiler", "bundled"), tuple(table.get("flags", ()))
        if isinstance(choice, list):
            program, *arguments = choice
            if "/" in program or "\\" in program:
                program = self.absolute(program)
            return Compiler("command", command=(program, *arguments), flags=flags)
        library = self.absolute(table["library"]) if "library" in table else None
        return Compiler(choice, library, flags=flags)

    def _set(self, name: str, table: Table, document: Document) -> _Set:
        host, headers = self.template.host, []
        if "from" in table:
            file, line = self.relative(table["from"], document.name), document.line(("sets", name, "from"))
            options = self._options({"defines": table.get("defines", {})})
            language = _HEADER_LANGUAGES.get(posixpath.splitext(file)[1].lower(), options.language)
            headers.append(SetHeader(name, table["set"], file, language, options, host, line, document.name))
        listed = read_listed(name, table, document, host)
        return _Set(name, table["set"], table.get("programs", ["*"]), listed, tuple(headers))


def _inherited(api: str, scalars: Table) -> Table:
    """`remap_depth` under [compile] says that the shaders have OpenGL's depth range, which OpenGL can keep."""
    keys = ("flip_y",) if api in ("opengl", "gles") else ("flip_y", "remap_depth")
    return {key: scalars[key] for key in keys if key in scalars}
