"""Merges `[compile]`, a profile, a program's own keys and the caller's arguments into `settings`."""

from __future__ import annotations

import keyword
import os
import posixpath
import re
import sys
from fnmatch import fnmatchcase
from typing import Any

from shaderpipe.config.document import Document, Key, suggest
from shaderpipe.config.settings import Axis, Cache, Compiler, Host, Limits, Options, Program, Request, SetBinding
from shaderpipe.diagnostics import ShaderpipeError
from shaderpipe.files.paths import relative_to
from shaderpipe.spirv.stage import STAGE_BY_NAME

Table = dict[str, Any]
_SCALARS = ("target", "optimize", "debug", "language", "merge", "flip_y", "remap_depth", "pack")


def macro_text(value: object) -> str:
    return str(int(value) if isinstance(value, bool) else value)


def checked_define(name: str, value: str) -> tuple[str, str]:
    if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name):
        raise ValueError(f"{name!r} is not a macro's name")
    if not re.fullmatch(r"[^\x00-\x08\n-\x1f\ud800-\udfff]*(?<!\\)", value):
        raise ValueError(f"the value of {name} is not one line of text")
    return name, value


class Settings:
    """A config as one build sees it."""

    def __init__(self, document: Document, request: Request) -> None:
        self.document = document
        self.root = document.root
        data = document.data
        project = data.get("project", {})
        self.name: str = project.get("name", "shaders")
        if keyword.iskeyword(self.name) or self.name in sys.stdlib_module_names:
            hint = "choose another, since the generated package takes this name"
            raise self.error(("project", "name"), f"Python already has `{self.name}`", hint)
        self.sources = [self.relative(folder) for folder in project.get("sources", ["."])]
        self.output = request.output or self.absolute(self.relative(project.get("output", "build/shaders")))
        self.scheduler: str | None = os.environ.get("SHADERPIPE_SCHEDULER") or data.get("cluster", {}).get("scheduler")
        self.cache = Cache(**data.get("cache", {}))
        if self.cache.shared and "://" not in self.cache.shared:
            self.cache = self.cache._replace(shared=self.absolute(self.cache.shared))
        self._defines, self._profile = request.defines, request.profile
        self._layers: list[Table] = [data.get("compile", {})]
        if request.profile is not None:
            profiles = data.get("profiles", {})
            if request.profile not in profiles:
                hint = suggest(request.profile, profiles, "profiles")
                raise self.error(("profiles",), f"there is no profile `{request.profile}`", hint)
            self._layers.append(profiles[request.profile])
        self._sets = [(table.get("programs", ["*"]), self._set(name, table)) for name, table in self._tables("sets")]
        check = data.get("check", {})
        self.template = Program(
            "",
            "",
            (),
            self.name,
            self._options({}),
            declared=False,
            allow=tuple(check.get("allow", ())),
            device_limits=tuple(check.get("limits", {}).items()),
            host=self._host({}, ()),
            limits=Limits(**data.get("limits", {})),
            config=document.name,
        )

    def error(self, key: Key, message: str, hint: str | None = None, word: str | None = None) -> ShaderpipeError:
        return ShaderpipeError(self.document.diagnostic(key, message, hint, word))

    def absolute(self, name: str) -> str:
        # If the project is reached through a link, its parent is that of the link's target.
        return os.path.normpath(os.path.join(os.path.realpath(self.root) if name[:2] == ".." else self.root, name))

    def relative(self, path: str) -> str:
        """A path from the config, in the one spelling that names and keys use."""
        path = path.replace("\\", "/")
        return relative_to(self.root, path) if os.path.isabs(path) else posixpath.normpath(path)

    def declared(self) -> list[tuple[Program, list[Any]]]:
        """Each declared program, without its shaders yet, and its `stages` as they were written."""
        return [(self._program(name, table), table["stages"]) for name, table in self._tables("programs")]

    def named_files(self) -> set[str]:
        """The absolute path of each stage and library that the config names, in any profile."""
        data, programs = self.document.data, [table for _, table in self._tables("programs")]
        layers = [data.get("compile", {}), *data.get("profiles", {}).values(), *programs]
        names = [path for layer in layers for path in layer.get("libraries", ())]
        names += (item if isinstance(item, str) else item["file"] for table in programs for item in table["stages"])
        return {self.absolute(self.relative(name)) for name in names}

    def compiler_key(self, program: str, language: str, key: str) -> Key:
        """Where the config gives a program one key of a language's compiler."""
        places: list[Key] = [("programs", program), ("profiles", self._profile or ""), ("compile",)]
        tables = [self.document.data.get("programs", {}).get(program, {}), *(self._layers[1:] or [{}]), self._layers[0]]
        found = (place for place, table in zip(places, tables, strict=True) if key in table.get(language, {}))
        return (*next(found, ("compile",)), language, key)

    def sets_for(self, program: str) -> tuple[SetBinding, ...]:
        chosen: dict[int, tuple[SetBinding, ...]] = {}
        for patterns, bindings in self._sets:
            if any(fnmatchcase(program, pattern) for pattern in patterns):
                first = bindings[0]
                if first.set in chosen:
                    message = f"`{program}` already has set {first.set} from [sets.{chosen[first.set][0].set_name}]"
                    raise self.error(("sets", first.set_name), message, "give each set its own `programs`")
                chosen[first.set] = bindings
        return tuple(binding for number in sorted(chosen) for binding in chosen[number])

    def _tables(self, section: str) -> list[tuple[str, Table]]:
        return list(self.document.data.get(section, {}).items())

    def _program(self, name: str, table: Table) -> Program:
        key = ("programs", name)
        axes = tuple(Axis(axis, tuple(values)) for axis, values in table.get("variants", {}).items())
        for axis in axes:
            if len(set(map(macro_text, axis.values))) < len(axis.values):
                raise self.error((*key, "variants", axis.name), "a value stands twice")
        return self.template._replace(
            name=name,
            declared=True,
            options=self._options(table),
            axes=axes,
            exclude=tuple(self._exclusion((*key, "exclude"), rule, axes) for rule in table.get("exclude", ())),
            allow=(*self.template.allow, *table.get("allow", ())),
            host=self._host(table, key),
            line=self.document.line(key),
        )

    def _exclusion(self, key: Key, rule: Table, axes: tuple[Axis, ...]) -> tuple[tuple[str, Any], ...]:
        values = {axis.name: {macro_text(value): value for value in axis.values} for axis in axes}
        for name, value in rule.items():
            if name not in values:
                raise self.error(key, f"`{name}` is not in `variants`", suggest(name, values, "axes"), name)
            if macro_text(value) not in values[name]:
                raise self.error(key, f"{name} is never {value}", suggest("", values[name], "values"), name)
        return tuple((name, values[name][macro_text(value)]) for name, value in rule.items())

    def _options(self, program: Table) -> Options:
        """Tables merge by key, and lists of paths join with the most specific first. Any other value is replaced."""
        layers = [*self._layers, program]

        def merged(key: str) -> Table:
            return {name: value for layer in layers for name, value in layer.get(key, {}).items()}

        def paths(key: str) -> tuple[str, ...]:
            return tuple(dict.fromkeys(self.relative(path) for layer in layers[::-1] for path in layer.get(key, ())))

        defines = {name: macro_text(value) for name, value in merged("defines").items()} | dict(self._defines)
        for axis in program.get("variants", ()):
            defines.pop(axis, None)
        return Options(
            include_dirs=paths("include_dirs"),
            libraries=paths("libraries"),
            defines=tuple(sorted(defines.items())),
            register_shifts=tuple(sorted(merged("register_shifts").items())),
            glsl=self._compiler(merged("glsl")),
            hlsl=self._compiler(merged("hlsl")),
            slang=self._compiler(merged("slang")),
            dxbc=self._compiler({**merged("dxbc"), "compiler": "vkd3d"}),
            **{key: layer[key] for layer in layers for key in _SCALARS if key in layer},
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

    def _host(self, program: Table, key: Key) -> Host:
        layers = [self.document.data.get("bindings", {}), program.get("bindings", {})]

        def joined(key: str) -> tuple[str, ...]:
            return tuple(dict.fromkeys(item for layer in layers for item in layer.get(key, ())))

        def merged(key: str) -> tuple[tuple[str, Any], ...]:
            return tuple((layers[0].get(key, {}) | layers[1].get(key, {})).items())

        places = zip(layers, (("bindings",), (*key, "bindings")), strict=True)
        lines = {name: line for layer, at in places for name in layer if (line := self.document.line((*at, name)))}
        tables = (merged("array_sizes"), merged("vertex_formats"), merged("c_types"))
        return Host(joined("dynamic"), *tables, joined("c_includes"), tuple(lines.items()))

    def _set(self, name: str, table: Table) -> tuple[SetBinding, ...]:
        bindings: dict[int, SetBinding] = {}
        key = ("sets", name, "bindings")
        for item in table["bindings"]:
            word = f'"{item["name"]}"'
            if item["binding"] in bindings:
                raise self.error(key, f"binding {item['binding']} stands twice", word=word)
            if item.get("dynamic") and item["kind"] not in ("uniform_buffer", "storage_buffer"):
                raise self.error(key, "only a uniform or storage buffer can be dynamic", word=word)
            stages = tuple(STAGE_BY_NAME[stage] for stage in item.get("stages", ()))
            fields: Table = {**item, "stages": stages, "line": self.document.line(key, word)}
            bindings[item["binding"]] = SetBinding(name, table["set"], **fields)
        return tuple(bindings[number] for number in sorted(bindings))
