"""The shader groups of a ray tracing pipeline, and the sizes of what its stages pass to each other."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from shaderpipe.config.document import suggest
from shaderpipe.config.settings import HitGroup, Program, Shader
from shaderpipe.interface.faults import BadGroup
from shaderpipe.reflect.layout import round_up, size_of
from shaderpipe.reflect.model import EntryPoint
from shaderpipe.reflect.types import Array, Matrix, Struct, Type, Vector
from shaderpipe.spirv.stage import Stage

HIT_STAGES = (Stage.CLOSEST_HIT, Stage.ANY_HIT, Stage.INTERSECTION)
_TRIANGLE_ATTRIBUTE = 8


class Group(NamedTuple):
    name: str
    kind: str
    """One of "raygen", "miss", "triangles", "procedural" and "callable"."""
    general: int | None = None
    """An index into the program's shaders, as are the rest."""
    closest_hit: int | None = None
    any_hit: int | None = None
    intersection: int | None = None

    def shaders(self) -> list[int]:
        return [index for index in self[2:] if isinstance(index, int)]


class Rays(NamedTuple):
    groups: tuple[Group, ...]
    """In the order of a shader binding table. Empty if only the config could tell which stages hit together."""
    payload_size: int
    """The largest of any variant, as is `attribute_size`."""
    attribute_size: int


def build_rays(program: Program, variants: Iterable[Sequence[EntryPoint]]) -> Rays | None:
    """None for a program of another kind. Raises BadGroup."""
    shaders, hits = program.shaders, hit_groups(program)
    if shaders[0].stage.pipeline != "ray":
        return None

    def general(stage: Stage, kind: str) -> list[Group]:
        return [Group(each.label, kind, index) for index, each in enumerate(shaders) if each.stage is stage]

    def largest(*storages: str) -> int:
        return max((_scalar_layout(each.type)[0] for each in variables if each.storage in storages), default=0)

    variables = {each for entries in variants for entry in entries for each in entry.variables}
    first = general(Stage.RAY_GENERATION, "raygen") + general(Stage.MISS, "miss")
    return Rays(
        () if hits is None else (*first, *hits, *general(Stage.CALLABLE, "callable")),
        largest("RayPayloadKHR", "IncomingRayPayloadKHR"),
        max(largest("HitAttributeKHR"), _TRIANGLE_ATTRIBUTE),
    )


def hit_groups(program: Program) -> list[Group] | None:
    """Those that the config declares, or the only ones that the stages can make. Raises BadGroup."""
    if program.hit_groups:
        return [_declared(each, program.shaders) for each in program.hit_groups]
    hits = [(each.stage, index) for index, each in enumerate(program.shaders) if each.stage in HIT_STAGES]
    if len(dict(hits)) == len(hits):
        return [_hit_group("hit", dict(hits))] if hits else []
    if dict(hits).keys() == {Stage.CLOSEST_HIT}:
        return [_hit_group(program.shaders[index].label, {stage: index}) for stage, index in hits]
    return None


def _hit_group(name: str, members: dict[Stage, int]) -> Group:
    kind = "procedural" if Stage.INTERSECTION in members else "triangles"
    return Group(name, kind, None, *map(members.get, HIT_STAGES))


def _declared(group: HitGroup, shaders: Sequence[Shader]) -> Group:
    if shaders[0].stage.pipeline != "ray":
        raise BadGroup("only a ray tracing program has hit groups", "take `hit_groups` out", group.line)
    if any(each.label == group.name and each.stage not in HIT_STAGES for each in shaders):
        raise BadGroup(f"`{group.name}` is the name of a stage's own group", "choose another", group.line)
    members = {}
    for stage, written in group.stages:
        # The config's folder has been put before the name, as it may be a path.
        word = written.rpartition("/")[2]
        fitting = {index: each for index, each in enumerate(shaders) if each.stage is stage}
        found = [index for index, each in fitting.items() if written == each.file or word in (each.entry, each.label)]
        if len(found) != 1:
            message = f"`{written}` names {len(found) or 'none'} of the program's {stage} stages"
            known = {each.label if found else each.file for each in fitting.values()}
            raise BadGroup(message, suggest("" if found else written, known, f"{stage} stages"), group.line)
        members[stage] = found[0]
    return _hit_group(group.name, members)


def _scalar_layout(type: Type) -> tuple[int, int]:
    """The size and the alignment. Vulkan measures payloads and attributes by scalar alignment."""
    match type:
        case Vector() | Matrix():
            return size_of(type), size_of(type.element)
        case Array():
            size, alignment = _scalar_layout(type.element)
            return size * (type.length or 0), alignment
        case Struct():
            end, widest = 0, 1
            for member in type.members:
                size, alignment = _scalar_layout(member.type)
                end, widest = round_up(end, alignment) + size, max(widest, alignment)
            return round_up(end, widest), widest
    return size_of(type), size_of(type) or 1
