"""What the host sees of a program in a graphics API other than Vulkan."""

import json
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from xxhash import xxh3_64_intdigest

Place = tuple[int, int]
"""A set and a binding, as Vulkan has them."""
PUSH: Place = (-1, 0)
"""Stands for the push constants."""
Kind = Literal["uniform_buffer", "storage_buffer", "texture", "sampler", "sampled_texture", "storage_texture"]


class Slot(NamedTuple):
    """Where one API wants a resource. A "sampled_texture" is bound together with a sampler."""

    name: str
    kind: Kind
    place: Place
    stages: int
    space: int = 0
    """A bind group, a descriptor set or a register space, where the API has those."""
    number: int = 0
    length: int | None = 1
    """How many numbers it takes, or None for all the rest."""
    access: str = "read"
    size: int = 0
    """The bytes of a uniform buffer."""
    compares: bool = False
    """Whether it is a depth texture or a comparison sampler."""
    sampler: str = ""
    """The name of the sampler that goes with it, if that is a variable of its own."""
    sampler_place: Place | None = None
    symbol: str = ""
    """Its name in GLSL."""


class Wire(NamedTuple):
    """One location of a stage's inputs or outputs, as both stages declare it."""

    location: int
    kind: str
    length: int
    decorations: tuple[int, ...] = ()
    """How it is interpolated."""
    blend_source: int = 0
    symbol: str = ""


class BindingMap(NamedTuple):
    """For one layout of a program."""

    slots: tuple[Slot, ...]
    version: int = 0
    """Of GLSL."""
    features: tuple[str, ...] = ()
    """Those that a wgpu device must be asked for."""
    attributes: tuple[tuple[int, str], ...] = ()
    """The name that each location of the vertex input has in GLSL."""


class Port(NamedTuple):
    """A program as it has been built for one API."""

    api: str
    maps: Sequence[BindingMap]
    """For each of the program's layouts."""
    forms: Sequence[tuple[int, str]]
    """The index of a shader, and a language that it is written in."""
    modules: Sequence[bytes]
    """The distinct modules and texts."""
    choices: Sequence[tuple[int, ...]]
    """For each variant and each form, an index into `modules`."""
    reload_checks_stages: bool
    """If so, the stages of its slots are checked as Vulkan's are, and are not part of its layout hash."""

    def layout_hash(self, of_program: int) -> int:
        """A game loads a pack only if this is the same, so what is hashed can never change."""
        maps = [describe_map(each) for each in self.maps]
        for slot in (each for map in maps for each in map["slots"] if self.reload_checks_stages):
            del slot["stages"]
        return xxh3_64_intdigest(json.dumps([of_program, self.api, self.forms, maps]).encode())


def describe_map(map: BindingMap) -> dict[str, Any]:
    """As the manifest has it. Empty parts are left out."""
    slots = [
        {"name": each.name, "kind": each.kind, "stages": each.stages, "space": each.space, "number": each.number}
        | ({} if each.place == PUSH else {"set": each.place[0], "binding": each.place[1]})
        | ({} if each.length == 1 else {"count": each.length})
        | {key: value for key in ("access", "size", "compares", "sampler", "symbol") if (value := getattr(each, key))}
        for each in map.slots
    ]
    attributes = [{"location": location, "symbol": symbol} for location, symbol in map.attributes]
    rest = {"version": map.version, "features": list(map.features), "attributes": attributes}
    return {"slots": slots} | {key: value for key, value in rest.items() if value}
