"""What a program's pipeline layout asks of a device: sets, descriptors, buffer sizes and push constants.

Vulkan counts all that the layout has, whether or not a shader uses it.
"""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from shaderpipe.config.settings import SetBinding
from shaderpipe.interface.descriptors import Binding, stage_mask
from shaderpipe.interface.layout import Layout
from shaderpipe.reflect.layout import location_count, size_of
from shaderpipe.reflect.model import DescriptorKind as Kind
from shaderpipe.spirv.stage import Stage
from shaderpipe.stages.validate.finding import Setting, Subject
from shaderpipe.stages.validate.limits import Excess
from shaderpipe.stages.validate.pipeline import Pipeline, Use
from shaderpipe.stages.validate.unit import Unit, find, listing, stage_noun

# How the names of a class's two limits end, its name in words, and the kinds that count towards it.
_CLASSES = (
    ("SampledImages", "sampled images", {Kind.SAMPLED_IMAGE, Kind.COMBINED_IMAGE_SAMPLER, Kind.UNIFORM_TEXEL_BUFFER}),
    ("Samplers", "samplers", {Kind.SAMPLER, Kind.COMBINED_IMAGE_SAMPLER}),
    ("StorageImages", "storage images", {Kind.STORAGE_IMAGE, Kind.STORAGE_TEXEL_BUFFER}),
    ("UniformBuffers", "uniform buffers", {Kind.UNIFORM_BUFFER}),
    ("StorageBuffers", "storage buffers", {Kind.STORAGE_BUFFER}),
    ("InputAttachments", "input attachments", {Kind.INPUT_ATTACHMENT}),
    ("AccelerationStructures", "acceleration structures", {Kind.ACCELERATION_STRUCTURE}),
)
_RESOURCES = set(Kind) - {Kind.SAMPLER, Kind.ACCELERATION_STRUCTURE}
_WRITABLE = {Kind.STORAGE_BUFFER, Kind.STORAGE_IMAGE, Kind.STORAGE_TEXEL_BUFFER}
_RANGES = {Kind.UNIFORM_BUFFER: "maxUniformBufferRange", Kind.STORAGE_BUFFER: "maxStorageBufferRange"}


class _Counted(NamedTuple):
    """A binding of the layout, and the declaration to show for it."""

    binding: Binding
    length: int
    source: Use | SetBinding

    def __str__(self) -> str:
        return str(self.source) if isinstance(self.source, Use) else f"`{self.source.set_name}.{self.source.name}`"

    def subject(self) -> Subject | Setting:
        source = self.source
        return source.subject() if isinstance(source, Use) else Setting(source.line, file=source.config)


def excesses(pipeline: Pipeline, limits: dict[str, int]) -> Iterator[Excess]:
    if pipeline.layout is None:
        return
    yield from _push_constants(pipeline.units, pipeline.layout, limits["maxPushConstantsSize"])
    for group in pipeline.bindings.values():
        for use in group:
            limit = _RANGES.get(use.descriptor.kind)
            if limit and use.descriptor.used and (size := size_of(use.descriptor.type)) > limits[limit]:
                yield Excess(limit, size, f"block {use} takes {size} bytes", use.subject())
                break

    counted = _counted(pipeline, pipeline.layout)
    if not counted:
        return
    last = max(counted, key=lambda each: each.binding.set)
    if (number := last.binding.set) >= limits["maxBoundDescriptorSets"]:
        message = f"{last} is in set {number}, which takes {number + 1} bound sets"
        yield Excess("maxBoundDescriptorSets", number + 1, message, last.subject())
    # A set that is updated after binding counts only towards limits of their own, and so do all the sets beside it.
    late = {each.binding.set for each in counted if "update_after_bind" in each.binding.flags}
    yield from _descriptors(pipeline.units, [each for each in counted if each.binding.set not in late], limits, "")
    if late:
        yield from _descriptors(pipeline.units, counted, limits, "UpdateAfterBind")
    yield from _fragment_outputs(pipeline.units, counted, limits)


def _descriptors(units: list[Unit], counted: list[_Counted], limits: dict[str, int], late: str) -> Iterator[Excess]:
    """`late` is the middle of the limits' names."""
    stages = {unit.stage: unit for unit in units}
    for suffix, words, kinds in _CLASSES:
        if members := _of_kinds(counted, kinds):
            for stage in stages:
                yield from _count(f"maxPerStageDescriptor{late}{suffix}", limits, members, stage, words)
            yield from _count(f"maxDescriptorSet{late}{suffix}", limits, members, None, words)
        if dynamic := [each for each in members if each.binding.dynamic]:
            yield from _count(f"maxDescriptorSet{late}{suffix}Dynamic", limits, dynamic, None, f"dynamic {words}")
    resources = _of_kinds(counted, _RESOURCES)
    for stage, unit in stages.items():
        yield from _count(f"maxPerStage{late}Resources", limits, resources, stage, "resources", _attachments(unit))


def _fragment_outputs(units: list[Unit], counted: list[_Counted], limits: dict[str, int]) -> Iterator[Excess]:
    """This limit is on what the shader uses, and not on the layout."""
    if unit := find(units, Stage.FRAGMENT):
        used = {(each.set, each.binding) for each in unit.entry.descriptors if each.used}
        members = [each for each in _of_kinds(counted, _WRITABLE) if (each.binding.set, each.binding.binding) in used]
        words = "outputs, storage buffers and storage images"
        yield from _count("maxFragmentCombinedOutputResources", limits, members, unit.stage, words, _attachments(unit))


def _attachments(unit: Unit) -> int:
    outputs = unit.entry.outputs if unit.stage is Stage.FRAGMENT else ()
    return sum({output.location: location_count(output.type) for output in outputs}.values())


def _counted(pipeline: Pipeline, layout: Layout) -> list[_Counted]:
    owned = {(each.set, each.binding): each for each in pipeline.program.sets}

    def source(place: tuple[int, int]) -> Use | SetBinding:
        uses = pipeline.bindings.get(place, ())
        return owned.get(place) or max(uses, key=lambda use: (use.descriptor.used, use.descriptor.count or 1 << 32))

    return [_Counted(each, each.length or 0, source((each.set, each.binding))) for each in layout.bindings]


def _of_kinds(counted: list[_Counted], kinds: Collection[str]) -> list[_Counted]:
    """A mutable binding counts as each kind that it can hold."""
    return [each for each in counted if any(kind in kinds for kind in each.binding.choices or (each.binding.kind,))]


def _count(
    limit: str, limits: dict[str, int], members: list[_Counted], stage: Stage | None, words: str, others: int = 0
) -> Iterator[Excess]:
    if stage:
        mask = stage_mask([stage])
        members = [each for each in members if each.binding.stages & mask]
    total = others + sum(each.length for each in members)
    if total <= limits[limit] or not members:
        return
    # If the engine's sets are too much alone, every program gets the same warning, which is then shown once.
    owned = [each for each in members if isinstance(each.source, SetBinding)]
    if (size := sum(each.length for each in owned)) > limits[limit]:
        members, total = owned, size
        subject = f"the engine's sets give {'a stage' if stage else 'a program'}"
    else:
        subject = f"the {stage_noun(stage)} stage has" if stage else "the program has"
    largest = sorted(members, key=lambda each: (isinstance(each.source, Use), each.length))[::-1]
    message = f"with {listing(map(str, largest), most=5)}, {subject} {total} {words}"
    yield Excess(limit, total, message, largest[0].subject())


def _push_constants(units: list[Unit], layout: Layout, limit: int) -> Iterator[Excess]:
    if (end := max((each.offset + each.size for each in layout.push_ranges), default=0)) > limit:
        blocks = [(unit, block) for unit in units for block in unit.entry.push_constants if block.members]
        unit, block = max(blocks, key=lambda pair: (pair[1].offset + pair[1].size, pair[1].used))
        past = [member for member in block.members if (member.offset or 0) + size_of(member.type) > limit]
        past = past or [block.members[-1]]
        names = listing((unit.declare(member.type, member.name) for member in past), most=4)
        message = f"with {names}, the push constants {unit.declare(block.type, block.name)} reach {end} bytes"
        yield Excess("maxPushConstantsSize", end, message, Subject(unit.shader, (block.name, past[0].name)))
