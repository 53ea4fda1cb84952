"""What a program's pipeline layout asks of a device: sets, descriptors, buffer sizes and push constants."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from shaderpipe.config.settings import Program, SetBinding
from shaderpipe.reflect.layout import location_count, size_of
from shaderpipe.reflect.model import DescriptorKind as Kind
from shaderpipe.spirv.stage import Stage
from shaderpipe.stages.validate.descriptors import Bindings, Use
from shaderpipe.stages.validate.finding import Setting, Subject
from shaderpipe.stages.validate.limits import Excess
from shaderpipe.stages.validate.unit import Unit, listing, stage_words

# How the names of a class's two limits end, its name in words, and the kinds that count towards it.
_CLASSES = (
    ("SampledImages", "sampled images", {Kind.SAMPLED_IMAGE, Kind.COMBINED_IMAGE_SAMPLER, Kind.UNIFORM_TEXEL_BUFFER}),
    ("Samplers", "samplers", {Kind.SAMPLER, Kind.COMBINED_IMAGE_SAMPLER}),
    ("StorageImages", "storage images", {Kind.STORAGE_IMAGE, Kind.STORAGE_TEXEL_BUFFER}),
    ("UniformBuffers", "uniform buffers", {Kind.UNIFORM_BUFFER}),
    ("StorageBuffers", "storage buffers", {Kind.STORAGE_BUFFER}),
    ("InputAttachments", "input attachments", {Kind.INPUT_ATTACHMENT}),
)
_RESOURCES = set(Kind) - {Kind.SAMPLER, Kind.ACCELERATION_STRUCTURE}
_RANGES = {Kind.UNIFORM_BUFFER: "maxUniformBufferRange", Kind.STORAGE_BUFFER: "maxStorageBufferRange"}


class _Binding(NamedTuple):
    set: int
    kind: Kind
    length: int
    stages: Collection[Stage]
    source: Use | SetBinding

    def __str__(self) -> str:
        return str(self.source) if isinstance(self.source, Use) else f"`{self.source.set_name}.{self.source.name}`"

    def subject(self) -> Subject | Setting:
        return self.source.subject() if isinstance(self.source, Use) else Setting(self.source.line)


def check(program: Program, units: Sequence[Unit], bindings: Bindings, limits: dict[str, int]) -> Iterator[Excess]:
    yield from _push_constants(units, limits["maxPushConstantsSize"])
    for group in bindings.values():
        for use in group:
            limit = _RANGES.get(use.descriptor.kind)
            if limit and use.descriptor.used and (size := size_of(use.descriptor.type)) > limits[limit]:
                yield Excess(limit, size, f"block {use} takes {size} bytes", use.subject())
                break

    layout = _layout(program, bindings)
    if not layout:
        return
    last = max(layout, key=lambda binding: binding.set)
    if last.set >= limits["maxBoundDescriptorSets"]:
        message = f"{last} is in set {last.set}, which takes {last.set + 1} bound sets"
        yield Excess("maxBoundDescriptorSets", last.set + 1, message, last.subject())

    stages = {unit.stage: unit for unit in units}
    for suffix, words, kinds in _CLASSES:
        members = [binding for binding in layout if binding.kind in kinds]
        total = sum(binding.length for binding in members)
        if total > limits[limit := f"maxPerStageDescriptor{suffix}"]:
            for stage in stages:
                yield from _count(limit, limits, [each for each in members if stage in each.stages], stage, words)
        if total > limits.get(limit := f"maxDescriptorSet{suffix}", total):
            yield from _count(limit, limits, members, None, words)
    for stage, unit in stages.items():
        members = [binding for binding in layout if binding.kind in _RESOURCES and stage in binding.stages]
        outputs = unit.entry.outputs if stage is Stage.FRAGMENT else ()
        attachments = sum({output.location: location_count(output.type) for output in outputs}.values())
        yield from _count("maxPerStageResources", limits, members, stage, "resources", attachments)


def _layout(program: Program, bindings: Bindings) -> list[_Binding]:
    """The engine's sets in full, and elsewhere what the program uses."""
    layout = [
        _Binding(owned.set, Kind(owned.kind), owned.count, owned.stages or tuple(Stage), owned)
        for owned in program.sets
    ]
    owned_sets = {binding.set for binding in layout}
    sizes = dict(program.host.array_sizes)

    def length(use: Use) -> int:
        return use.descriptor.count or sizes.get(use.descriptor.name) or sizes.get(use.block_name, 0)

    for (number, _), group in sorted(bindings.items()):
        uses = [use for use in group if use.descriptor.used]
        if uses and number not in owned_sets:
            longest = max(uses, key=length)
            kind = longest.descriptor.kind
            if kind in (Kind.SAMPLER, Kind.SAMPLED_IMAGE) and any(use.descriptor.kind != kind for use in uses):
                kind = Kind.COMBINED_IMAGE_SAMPLER
            layout.append(_Binding(number, kind, length(longest), [use.unit.stage for use in uses], longest))
    return layout


def _count(
    limit: str, limits: dict[str, int], members: list[_Binding], stage: Stage | None, words: str, others: int = 0
) -> Iterator[Excess]:
    total = others + sum(binding.length for binding in members)
    if total <= limits[limit] or not members:
        return
    # If the engine's sets are too much alone, every program gets the same warning, which is then shown once.
    owned = [binding for binding in members if isinstance(binding.source, SetBinding)]
    if (size := sum(binding.length for binding in owned)) > limits[limit]:
        members, total = owned, size
        subject = f"the engine's sets give {'a stage' if stage else 'a program'}"
    else:
        subject = f"the {stage_words(stage)} stage has" if stage else "the program has"
    largest = sorted(members, key=lambda binding: (isinstance(binding.source, Use), binding.length))[::-1]
    message = f"with {listing(map(str, largest), most=5)}, {subject} {total} {words}"
    yield Excess(limit, total, message, largest[0].subject())


def _push_constants(units: Sequence[Unit], limit: int) -> Iterator[Excess]:
    blocks = [(unit, block) for unit in units for block in unit.entry.push_constants if block.used]
    if blocks:
        unit, block = max(blocks, key=lambda pair: pair[1].offset + pair[1].size)
        if (end := block.offset + block.size) > limit:
            past = [member for member in block.members if (member.offset or 0) + size_of(member.type) > limit]
            names = listing((unit.declare(member.type, member.name) for member in past), most=4)
            message = f"with {names}, the push constants {unit.declare(block.type, block.name)} reach {end} bytes"
            yield Excess("maxPushConstantsSize", end, message, Subject(unit.shader, (block.name, past[0].name)))
