"""What one layout of a program needs of an API, over all the variants that have it."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from shaderpipe.apis import signs
from shaderpipe.apis.features import explain
from shaderpipe.apis.survey import Half, Survey
from shaderpipe.config.settings import ApiOptions, Program
from shaderpipe.config.vertex_formats import Format
from shaderpipe.interface.descriptors import STAGE_BITS, Binding
from shaderpipe.interface.hosttypes import free_name
from shaderpipe.interface.layout import Layout
from shaderpipe.interface.ports import PUSH, Kind, Place, Slot
from shaderpipe.reflect.layout import round_up, size_of
from shaderpipe.reflect.model import Descriptor, EntryPoint, Varying
from shaderpipe.reflect.types import Image, Struct
from shaderpipe.source.search import Role
from shaderpipe.spirv.stage import Stage

VERTEX, FRAGMENT, COMPUTE = (STAGE_BITS[each][0] for each in (Stage.VERTEX, Stage.FRAGMENT, Stage.COMPUTE))

_KINDS: dict[str, tuple[Kind, ...]] = {
    "uniform_buffer": ("uniform_buffer",),
    "storage_buffer": ("storage_buffer",),
    "sampler": ("sampler",),
    "combined_image_sampler": ("texture", "sampler"),
    "storage_image": ("storage_texture",),
    "storage_texel_buffer": ("storage_texture",),
}
_QUALIFIERS = {"NoPerspective": "no_perspective", "Sample": "sample_shading"}


class Site(NamedTuple):
    """Where a refusal points: to a declaration, to the first use of a feature, or else to the entry point."""

    shader: int
    name: str = ""
    role: Role = "global"
    alias: str = ""
    feature: str = ""


class Refusal(NamedTuple):
    site: Site
    what: str
    instead: str


class Resource(NamedTuple):
    """A buffer, a texture or a sampler. A `sampler2D` is two, with one name."""

    name: str
    kind: Kind
    place: Place
    site: Site
    declared: int = 0
    """The stages that declare it."""
    used: int = 0
    how: frozenset[str] = frozenset()
    """As in `Survey`."""
    access: str = "read"
    """As it is declared."""
    length: int | None = 1
    size: int = 0
    image: Image | None = None
    features: frozenset[str] = frozenset()
    shared: int = 0
    """If it belongs to one of the engine's sets, which must be alike in every program, the stages that may use it."""

    @property
    def stages(self) -> int:
        """By the rule of Vulkan's tables, so that a shader can stop using a texture while the game runs."""
        return self.used or self.declared

    def slot(self) -> Slot:
        compares = "compare" in self.how or (not self.how and bool(self.image and self.image.depth))
        return Slot(self.name, self.kind, self.place, self.stages, 0, 0, self.length, self.access, self.size, compares)


class Needs:
    def __init__(
        self,
        program: Program,
        layout: Layout,
        variants: Collection[Sequence[tuple[EntryPoint, Survey]]],
        api: ApiOptions,
        has: Collection[str],
    ) -> None:
        """`variants` has the stages of each that differs."""
        self.program, self.layout, self.api = program, layout, api
        self.refusals: list[Refusal] = []
        self.features: dict[str, Site] = {}
        self._pairs: dict[tuple[Place, Place | None], int] = {}
        self._bindings = {(each.set, each.binding): each for each in layout.bindings}
        self._resources: dict[Half, Resource] = {}
        for stages in variants:
            for shader, (entry, survey) in enumerate(stages):
                self._take(shader, entry, survey)
        self._take_engine_sets()
        for each in self._resources.values():
            self.features |= {feature: each.site for feature in sorted(each.features) if each.used}
        lacking = {feature: site for feature, site in self.features.items() if feature not in has}
        self.refusals += (Refusal(site._replace(feature=each), *explain(each)) for each, site in lacking.items())
        self.resources = [each for _, each in sorted(self._resources.items()) if each.features.issubset(has)]
        """By place, with push constants first. Those that the API lacks, and nothing uses, are left out."""

    def refuse(self, resource: Resource, what: str, instead: str) -> None:
        """Only if it is used."""
        if resource.used:
            self.refusals.append(Refusal(resource.site, what, instead))

    def refuse_input(self, name: str, what: str, instead: str) -> None:
        self.refusals.append(Refusal(Site(0, name, "input"), what, instead))

    def refuse_vertex_formats(self, accepts: Callable[[Format], object]) -> None:
        for each in self.layout.attributes:
            if not accepts(each.format):
                what = f"the vertex format {each.format.name}"
                self.refuse_input(each.name, what, "choose another in bindings.vertex_formats")

    def within(self, resources: Sequence[Resource], limit: int, noun: str) -> list[Resource]:
        """All of them if they fit, and else those that are used."""
        for kept in (resources, [each for each in resources if each.used]):
            if (count := sum(each.length or 1 for each in kept)) <= limit:
                return list(kept)
        self.refuse(kept[-1], f"{count} {noun}, where it has room for {limit},", "join some, or split the pass")
        return []

    def pairs(self, texture: Resource) -> list[tuple[Resource | None, int]]:
        """Each sampler that a texture is used with, or None for a use without one, and the stages that do so."""
        samplers = {each.place: each for each in self.resources if each.kind == "sampler"}
        found = sorted(
            (sampler or (), stages) for (own, sampler), stages in self._pairs.items() if own == texture.place
        )
        if found:
            return [(samplers.get(place) if place else None, stages) for place, stages in found]
        # The likely one, so that the table stays as it is while a use is commented out.
        likely = samplers.get(texture.place) or (next(iter(samplers.values())) if len(samplers) == 1 else None)
        return [(likely, texture.stages)]

    def _take(self, shader: int, entry: EntryPoint, survey: Survey) -> None:
        bit = STAGE_BITS[entry.stage][0]
        for feature, site in _stage_features(shader, entry, survey):
            self.features.setdefault(feature, site)
        for pair in survey.pairs:
            self._pairs[pair] = self._pairs.get(pair, 0) | bit
        users: dict[Half, str] = {}
        for resource, used in self._declared(shader, entry):
            half = resource.place, resource.kind == "sampler"
            used &= half in survey.uses
            if (
                used
                and not resource.kind.endswith("buffer")
                and users.setdefault(half, resource.site.name) != resource.site.name
            ):
                what = f"`{resource.site.name}`, which shares its binding with `{users[half]}`,"
                self.refusals.append(Refusal(resource.site, what, "give each a binding of its own"))
            known = self._resources.get(half, resource)
            # An unused variable may clash with a used one, and then has no say.
            first = resource if used and not known.used else known
            self._resources[half] = first._replace(
                declared=known.declared | bit,
                used=known.used | bit * used,
                how=known.how.union(survey.uses[half] if used else ()),
                size=max(known.size, resource.size),
            )

    def _declared(self, shader: int, entry: EntryPoint) -> Iterator[tuple[Resource, bool]]:
        for descriptor in entry.descriptors:
            site = Site(shader, descriptor.name, alias=getattr(descriptor.type, "name", ""))
            binding = self._bindings[descriptor.set, descriptor.binding]
            yield from ((each, descriptor.used) for each in _resources_of(binding, site, descriptor))
        name = free_name("push_constants", {name for each in self.layout.bindings for name in each.names})
        size = round_up(max((each.offset + each.size for each in self.layout.push_ranges), default=0), 16)
        for block in entry.push_constants:
            site = Site(shader, block.name, alias=block.type.name)
            yield Resource(name, "uniform_buffer", PUSH, site, size=size), block.used

    def _take_engine_sets(self) -> None:
        for owned in self.program.sets:
            binding = self._bindings[owned.set, owned.binding]
            for descriptor in owned.declared or (None,):
                for each in _resources_of(binding, Site(0), descriptor):
                    half = each.place, each.kind == "sampler"
                    self._resources[half] = self._resources.get(half, each)._replace(shared=binding.stages)


def numbered(slots: Iterable[Slot]) -> list[Slot]:
    """From 0 in each space."""
    ends: dict[int, int] = {}
    found = []
    for slot in slots:
        found.append(slot._replace(number=ends.get(slot.space, 0)))
        ends[slot.space] = found[-1].number + (slot.length or 1)
    return found


def _stage_features(shader: int, entry: EntryPoint, survey: Survey) -> Iterator[tuple[str, Site]]:
    if entry.stage not in (Stage.VERTEX, Stage.FRAGMENT):
        yield "compute", Site(shader)
    yield from ((feature, Site(shader)) for feature in survey.features)
    if any(mode == "EarlyFragmentTests" for mode, _ in entry.modes):
        yield "early_tests", Site(shader, "early_fragment_tests", "word")
    sides: tuple[tuple[Role, Sequence[Varying]], ...] = (("input", entry.inputs), ("output", entry.outputs))
    for role, varyings in sides:
        for varying in (each for each in varyings if each.read or each.written):
            site = Site(shader, varying.name, role, varying.semantic or "")
            qualifiers = {each for part in (varying, *varying.members) for each in part.decorations}
            yield from ((feature, site) for name, feature in _QUALIFIERS.items() if name in qualifiers)
            yield from [("dual_source", site)] * varying.index


def _resources_of(binding: Binding, site: Site, descriptor: Descriptor | None) -> Iterator[Resource]:
    """Without a descriptor, it is one that the config lists and no stage declares."""
    own = descriptor.name if descriptor else ""
    name = next((each for each in binding.names if each.partition("_at_")[0] == own or each == own), binding.names[0])
    kind, type = (descriptor.kind, descriptor.type) if descriptor else (binding.kind, None)
    features = frozenset(
        signs.of_descriptor(descriptor) if descriptor else ["descriptor_array"] * (binding.length != 1)
    )
    if not descriptor and kind not in (*_KINDS, "sampled_image"):
        return
    for half in _KINDS.get(kind, ("texture",)):
        uniform = half == "uniform_buffer" and isinstance(type, Struct)
        yield Resource(
            name,
            half,
            (binding.set, binding.binding),
            site,
            access=binding.access if half.startswith("storage") else "read",
            length=None if "unbounded_array" in features else binding.length,
            size=round_up(size_of(type), 16) if uniform and type else 0,
            image=type if isinstance(type, Image) else None,
            features=features,
        )
