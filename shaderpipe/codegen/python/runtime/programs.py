# Copied here by shaderpipe; do not edit.
"""Selects a program's shaders, and notices when they are rebuilt."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import product
from math import prod
from typing import Any

from . import opengl, webgpu
from .layout import Layout, Stage
from .packs import HEADER, InterfaceChanged, Pack, PackError

Value = bool | int | str
_Seen = dict[str, bytes | int]
"""By API: a content hash, or the header of a pack that was refused."""

_PACKAGE = __name__.rsplit(".", 2)[0]
_FOLDER = os.path.join(os.path.dirname(os.path.dirname(os.path.abspath(__file__))), "_packs")
_imported: dict[str, Program] = {}


@dataclass(frozen=True)
class Shader:
    stage: Stage
    entry: str
    code: bytes = field(repr=False)
    capabilities: tuple[str, ...]
    """As SPIR-V names them."""
    extensions: tuple[str, ...]
    language: str = "spirv"
    """Or "glsl", "msl" or "hlsl"."""

    @property
    def text(self) -> str:
        if self.language == "spirv":
            raise ValueError("this shader is SPIR-V, and not text: choose an API with `for_api`")
        return self.code.decode()


@dataclass(frozen=True)
class Port:
    """What a program's pack for one API must be."""

    layout_hash: int
    labels: tuple[str, ...]
    checks_stages: bool


class Shaders(Mapping[str, Shader]):
    """The stages of one variant, all from one build, by label: "vert", "frag", "comp" and so on.

    They are Vulkan's, unless `for_api` gave them or the config leaves Vulkan out.
    """

    def __init__(
        self, name: str, layout: Layout, api: str, read: Callable[[str], dict[str, Shader]], in_use: set[str]
    ) -> None:
        self.layout = layout
        self._name, self._api, self._read, self._in_use = name, api, read, in_use
        self._shaders = read(api)

    def for_api(self, api: str) -> Shaders:
        """The same variant, for another of the config's `apis`."""
        return Shaders(self._name, self.layout, api, self._read, self._in_use)

    def moderngl_program(self, context: Any, /, **constants: bool | int | float) -> Any:
        """A program or a compute shader, with its blocks and textures on their slots."""
        api = self.layout._glsl_api()
        texts = {label: shader.text for label, shader in self.for_api(api).items()}
        return opengl.program(context, texts, self.layout, self.layout.apis[api], constants)

    def __getitem__(self, label: str) -> Shader:
        if label not in self._shaders:
            raise KeyError(f"{self._name} has no shader {label!r}, only {', '.join(self._shaders)}")
        self._in_use.add(self._api)
        return self._shaders[label]

    def __contains__(self, label: object) -> bool:
        return label in self._shaders

    def __iter__(self) -> Iterator[str]:
        return iter(self._shaders)

    def __len__(self) -> int:
        return len(self._shaders)

    def __repr__(self) -> str:
        return f"<{self._name}: {', '.join(self._shaders)}>"

    def wgpu_stage(self, device: Any, label: str) -> dict[str, Any]:
        """The `module` and `entry_point` of a pipeline's `vertex`, `fragment` or `compute`."""
        shader = self.for_api("wgpu" if "wgpu" in self.layout.apis else "vulkan")[label]
        if not shader.stage & (Stage.VERTEX | Stage.FRAGMENT | Stage.COMPUTE):
            raise ValueError(f"wgpu has only vertex, fragment and compute stages, and cannot run {self._name}.{label}")
        try:
            module = device.create_shader_module(label=f"{self._name}.{label}", code=shader.code)
        except Exception as error:
            webgpu.explain(error, f"{self._name}.{label}", shader.stage, self.layout)
            raise
        return {"module": module, "entry_point": shader.entry}


class Program:
    """`layout_table` has an index into `layouts` for each combination of `layout_axes`, the last fastest.

    `visible` has, for each binding, the stages that a reloaded shader may use it in.
    """

    def __init__(
        self,
        name: str,
        *,
        file: str,
        layout_hash: int,
        labels: tuple[str, ...],
        layouts: tuple[Layout, ...],
        visible: tuple[int, ...] = (),
        axes: Mapping[str, tuple[Value, ...]] | None = None,
        layout_axes: tuple[str, ...] = (),
        layout_table: Sequence[int] = (0,),
        ports: Mapping[str, Port] | None = None,
        vulkan: bool = True,
    ) -> None:
        self.name = name
        self.layout_hash = layout_hash
        self.labels = labels
        self.layouts = layouts
        self.axes = axes or {}
        self._file = file
        self._visible = visible
        self._layout_axes = layout_axes
        self._layout_table = layout_table
        self._ports = {**({"vulkan": Port(layout_hash, labels, True)} if vulkan else {}), **(ports or {})}
        self._packs: dict[str, Pack | PackError] = {}
        self._first = next(iter(self._ports))
        self._in_use: set[str] = set()
        """The APIs whose code the game has taken."""
        _imported[name] = self

    def __repr__(self) -> str:
        return f"<program {self.name}>"

    def _path(self, api: str) -> str:
        return self._file if api == "vulkan" else f"{api}/{self._file}"

    def _open(self, api: str, data: bytes) -> Pack | PackError:
        port, variants = self._ports[api], prod(map(len, self.axes.values()))
        try:
            return Pack(
                data, self.name, port.layout_hash, len(port.labels), variants, self._visible * port.checks_stages
            )
        except PackError as error:
            return error

    def _read(self, api: str) -> bytes:
        """Through the package's loader, which may be reading a zip file."""
        import pkgutil

        try:
            return pkgutil.get_data(_PACKAGE, f"_packs/{self._path(api)}") or b""
        except OSError as error:
            path = os.path.normpath(os.path.join(_FOLDER, self._path(api)))
            if os.path.exists(path):
                raise PackError(f"the pack of {self.name} cannot be read: {error}") from error
            raise PackError(f"the pack of {self.name} is missing: {path}\n{_how_to_ship()}") from None

    def _loaded(self) -> Pack:
        """Those of all its APIs are read at once, so that they are of one build. Gives the first."""
        packs = self._packs
        if not packs:
            packs = {api: self._open(api, self._read(api)) for api in self._ports}
        if isinstance(first := packs[self._first], PackError):
            raise first
        self._packs = packs
        return first

    def _shaders(self, packs: Mapping[str, Pack | PackError], variant: int, api: str) -> dict[str, Shader]:
        if api not in packs:
            cure = f'add "{api}" to `apis` in the `compile` table of the config'
            raise ValueError(f"{self.name} is built for {', '.join(packs)}: {cure}")
        if isinstance(pack := packs[api], PackError):
            raise pack
        shaders = {}
        for index, label in enumerate(self._ports[api].labels):
            stage, entry, code, capabilities, extensions = pack.shader(variant, index)
            language = "spirv" if api == "vulkan" else capabilities[0]
            code = code if language == "spirv" else code.rstrip(b"\0")
            shaders[label] = Shader(Stage(stage), entry, code, capabilities * (api == "vulkan"), extensions, language)
        return shaders

    def _position(self, axis: str, value: Value) -> int:
        values = self.axes[axis]
        # True equals 1, so a value of the same type is preferred.
        equal = [index for index, each in enumerate(values) if each == value]
        if not equal:
            raise ValueError(f"{self.name} has no variant with {axis}={value!r}: it is one of {list(values)}")
        return next((index for index in equal if type(values[index]) is type(value)), equal[0])

    def select(self, values: Mapping[str, Value] | None = None) -> Shaders:
        """The variant with a value for each axis, by the config's names. Each module's `shaders` is its typed form."""
        values = values or {}
        if values.keys() != self.axes.keys():
            raise ValueError(f"{self.name} has the variant axes {list(self.axes)}, not {list(values)}")
        variant = cell = 0
        for axis, choices in self.axes.items():
            position = self._position(axis, values[axis])
            variant = variant * len(choices) + position
            if axis in self._layout_axes:
                cell = cell * len(choices) + position
        pack = self._loaded()
        if not pack.has(variant):
            chosen = ", ".join(f"{axis}={values[axis]!r}" for axis in self.axes)
            raise ValueError(f"the config excludes the variant of {self.name} with {chosen}")
        layout = self.layouts[self._layout_table[cell]]
        return Shaders(self.name, layout, self._first, partial(self._shaders, self._packs, variant), self._in_use)

    def variants(self) -> Iterator[dict[str, Value]]:
        """The values of each variant that is not excluded."""
        pack = self._loaded()
        for variant, values in enumerate(product(*self.axes.values())):
            if pack.has(variant):
                yield dict(zip(self.axes, values, strict=True))


@dataclass(frozen=True)
class Change:
    program: Program
    error: PackError | None = None
    """Why the new shaders were not taken."""

    @property
    def safe(self) -> bool:
        """If so, the program's `shaders` now gives the new code. If not, it still gives the old."""
        return self.error is None

    @property
    def interface_changed(self) -> bool:
        return isinstance(self.error, InterfaceChanged)


class Reloader:
    """Follows the programs given, or else all that are imported."""

    def __init__(self, *programs: Program) -> None:
        self._programs = programs
        self._revision = b""
        self._seen: dict[Program, _Seen] = {}
        # Loading now keeps the last good shaders, should the first change be an unsafe one.
        for program in self._followed():
            with suppress(PackError):
                program._loaded()
            self._seen[program] = _hashes(program._packs)

    def _followed(self) -> Sequence[Program]:
        return self._programs or list(_imported.values())

    def poll(self) -> list[Change]:
        """The programs that changed since the last call. With no new build, it reads one small file."""
        try:
            with open(os.path.join(_FOLDER, "revision"), "rb", buffering=0) as file:
                revision = file.read(16)
        except OSError:
            return []
        if revision == self._revision:
            return []
        self._revision = revision
        changes = []
        for program in self._followed():
            try:
                if change := self._look(program):
                    changes.append(change)
            except FileNotFoundError:
                pass
            except OSError:
                self._revision = b""
        return changes

    def _look(self, program: Program) -> Change | None:
        seen = self._seen.get(program, _hashes(program._packs) or None)
        now: _Seen = {}
        fresh: dict[str, Pack | PackError] = {}
        for api in program._ports:
            with open(os.path.join(_FOLDER, program._path(api)), "rb") as file:
                header = file.read(HEADER.size)
                if seen and len(header) == HEADER.size and HEADER.unpack(header)[5] == seen.get(api):
                    now[api] = seen[api]
                    continue
                pack = fresh[api] = program._open(api, header + file.read())
            now[api] = pack.content_hash if isinstance(pack, Pack) else header
        # The packs of other APIs are no news to the game. One that is refused stays as it was.
        followed = program._in_use or {program._first}
        refused = {api: each for api, each in fresh.items() if isinstance(each, PackError)}
        if needed := [api for api in refused if api in followed]:
            self._seen[program] = {**(seen or {}), **{api: now[api] for api in needed}}
            return Change(program, refused[needed[0]]) if self._seen[program] != seen else None
        self._seen[program] = now
        program._packs = {**fresh, **program._packs, **{api: each for api, each in fresh.items() if api not in refused}}
        # Nobody has asked for the shaders of a program that was never loaded, so they cannot be out of date.
        return Change(program) if seen is not None and not followed.isdisjoint(fresh) else None


def _how_to_ship() -> str:
    """Packaging tools take a package's modules, and leave its other files out unless they are told."""
    cause = f"The shaders are data files in the folder _packs of the package {_PACKAGE}."
    if getattr(sys, "frozen", False):
        source = f"build/shaders/python/{_PACKAGE.rpartition('.')[2]}/_packs"
        return (
            f"{cause} The game was frozen without them.\n"
            "Give PyInstaller this option, in which build/shaders is shaderpipe's output folder:\n"
            f"    --add-data {source}:{_PACKAGE.replace('.', '/')}/_packs"
        )
    return (
        f"{cause} Build the shaders again, or ship that folder too.\n"
        "For a wheel that setuptools builds, add this to pyproject.toml:\n"
        "    [tool.setuptools.package-data]\n"
        f'    "{_PACKAGE}" = ["_packs/**/*"]'
    )


def _hashes(packs: Mapping[str, Pack | PackError]) -> _Seen:
    return {api: pack.content_hash for api, pack in packs.items() if isinstance(pack, Pack)}
