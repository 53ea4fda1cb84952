"""Selects a program's shaders, and notices when they are rebuilt."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from itertools import product
from math import prod
from typing import Any

from . import webgpu
from .layout import Layout, Stage
from .packs import HEADER, InterfaceChanged, Pack, PackError

Value = bool | int | str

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


class Shaders(Mapping[str, Shader]):
    """The stages of one variant, all from one build, by label: "vert", "frag", "comp" and so on."""

    def __init__(self, name: str, layout: Layout, shaders: dict[str, Shader]) -> None:
        self.layout = layout
        self._name = name
        self._shaders = shaders

    def __getitem__(self, label: str) -> Shader:
        if label not in self._shaders:
            raise KeyError(f"{self._name} has no shader {label!r}, only {', '.join(self._shaders)}")
        return self._shaders[label]

    def __iter__(self) -> Iterator[str]:
        return iter(self._shaders)

    def __len__(self) -> int:
        return len(self._shaders)

    def __repr__(self) -> str:
        return f"<{self._name}: {', '.join(self._shaders)}>"

    def wgpu_stage(self, device: Any, label: str) -> dict[str, Any]:
        """The `module` and `entry_point` of a pipeline's `vertex`, `fragment` or `compute`."""
        shader = self[label]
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
        self._pack: Pack | None = None
        _imported[name] = self

    def __repr__(self) -> str:
        return f"<program {self.name}>"

    def _open(self, data: bytes) -> Pack:
        return Pack(
            data, self.name, self.layout_hash, len(self.labels), prod(map(len, self.axes.values())), self._visible
        )

    def _loaded(self) -> Pack:
        if self._pack is None:
            try:
                data = import_module("pkgutil").get_data(_PACKAGE, f"_packs/{self._file}")
            except OSError as error:
                raise PackError(f"the pack of {self.name} cannot be read: {error}") from error
            self._pack = self._open(data or b"")
        return self._pack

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
        shaders = {}
        for index, label in enumerate(self.labels):
            stage, entry, code, capabilities, extensions = pack.shader(variant, index)
            shaders[label] = Shader(Stage(stage), entry, code, capabilities, extensions)
        return Shaders(self.name, self.layouts[self._layout_table[cell]], shaders)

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
        self._seen: dict[Program, bytes | int] = {}
        """A content hash, or the header of a pack that was refused."""
        # Loading now keeps the last good shaders, should the first change be an unsafe one.
        for program in self._followed():
            try:
                self._seen[program] = program._loaded().content_hash
            except PackError:
                self._seen[program] = b""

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
        seen = self._seen.get(program, program._pack and program._pack.content_hash)
        with open(os.path.join(_FOLDER, program._file), "rb") as file:
            header = file.read(HEADER.size)
            if len(header) == HEADER.size and HEADER.unpack(header)[5] == seen:
                self._seen[program] = HEADER.unpack(header)[5]
                return None
            data = header + file.read()
        try:
            program._pack = program._open(data)
        except PackError as error:
            self._seen[program] = header
            return Change(program, error) if header != seen else None
        self._seen[program] = program._pack.content_hash
        # Nobody has asked for the shaders of a program that was never loaded, so they cannot be out of date.
        return None if seen is None else Change(program)
