"""The descriptor bindings of a program: what its stages declare, joined with what the config adds."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from shaderpipe.config.settings import Host, Program
from shaderpipe.interface.blocks import Block, Declaration, merge
from shaderpipe.interface.faults import BadSetting
from shaderpipe.interface.hosttypes import free_name
from shaderpipe.interface.lowering import Lowering
from shaderpipe.reflect.model import Descriptor, DescriptorKind, EntryPoint
from shaderpipe.reflect.types import Image, Struct
from shaderpipe.spirv.stage import Stage

# The values of VkShaderStageFlagBits, and the words in their names.
STAGE_BITS = {
    Stage.VERTEX: (0x1, "VERTEX"),
    Stage.TESS_CONTROL: (0x2, "TESSELLATION_CONTROL"),
    Stage.TESS_EVALUATION: (0x4, "TESSELLATION_EVALUATION"),
    Stage.GEOMETRY: (0x8, "GEOMETRY"),
    Stage.TASK: (0x40, "TASK"),
    Stage.MESH: (0x80, "MESH"),
    Stage.FRAGMENT: (0x10, "FRAGMENT"),
    Stage.COMPUTE: (0x20, "COMPUTE"),
    Stage.RAY_GENERATION: (0x100, "RAYGEN"),
    Stage.INTERSECTION: (0x1000, "INTERSECTION"),
    Stage.ANY_HIT: (0x200, "ANY_HIT"),
    Stage.CLOSEST_HIT: (0x400, "CLOSEST_HIT"),
    Stage.MISS: (0x800, "MISS"),
    Stage.CALLABLE: (0x2000, "CALLABLE"),
}
EXTENSION_BY_BIT = {bit: stage.extension for stage, (bit, _) in STAGE_BITS.items()}
ALL_STAGES = 0x7FFFFFFF
MUTABLE = "mutable"
HEAPS = ("__slang_resource_heap", "ResourceDescriptorHeap")
"""Slang and DXC stand in for a descriptor heap with arrays of every kind on one binding."""

_BUFFERS = {DescriptorKind.UNIFORM_BUFFER, DescriptorKind.STORAGE_BUFFER}
COMBINABLE = {DescriptorKind.SAMPLER, DescriptorKind.SAMPLED_IMAGE, DescriptorKind.COMBINED_IMAGE_SAMPLER}
"""The kinds that one combined image sampler can serve together."""


def stage_mask(stages: Iterable[Stage]) -> int:
    return sum(STAGE_BITS[stage][0] for stage in set(stages))


@cache
def stage_words(mask: int) -> tuple[str, ...]:
    return ("ALL",) if mask == ALL_STAGES else tuple(word for bit, word in STAGE_BITS.values() if mask & bit)


class Binding(NamedTuple):
    names: tuple[str, ...]
    """Of every variable that is bound here. No other binding of the layout has any of them."""
    set: int
    binding: int
    kind: str
    length: int | None
    """How many descriptors it has, or None if that is unbounded."""
    stages: int
    dynamic: bool = False
    spec_ids: tuple[int, ...] = ()
    image: Image | None = None
    access: str = "read_write"
    blocks: tuple[Block, ...] = ()
    choices: tuple[str, ...] = ()
    """The kinds that a mutable binding can hold."""
    flags: tuple[str, ...] = ()
    """Those that the config gives it."""
    sampler: str = ""
    """The name of a sampler that shares the binding with a texture."""


class Users(NamedTuple):
    """Who uses a binding, in any variant."""

    stages: int = 0
    kinds: frozenset[str] = frozenset()


def find_users(interfaces: Iterable[Sequence[EntryPoint]]) -> dict[tuple[int, int], Users]:
    users: dict[tuple[int, int], Users] = {}
    for entries in interfaces:
        for entry in entries:
            for descriptor in entry.descriptors:
                if descriptor.used:
                    use = users.get((descriptor.set, descriptor.binding), Users())
                    users[descriptor.set, descriptor.binding] = Users(
                        use.stages | STAGE_BITS[entry.stage][0], use.kinds | {descriptor.kind}
                    )
    return users


class _Declared(NamedTuple):
    descriptor: Descriptor
    stage: Stage
    label: str


def build_bindings(
    program: Program, entries: Sequence[EntryPoint], users: dict[tuple[int, int], Users], lowering: Lowering
) -> tuple[Binding, ...]:
    groups: dict[tuple[int, int], list[_Declared]] = {}
    for shader, entry in zip(program.shaders, entries, strict=True):
        for descriptor in entry.descriptors:
            declared = _Declared(descriptor, entry.stage, shader.label)
            groups.setdefault((descriptor.set, descriptor.binding), []).append(declared)
    bindings = {
        place: _binding(group, users.get(place, Users()), program.host, lowering) for place, group in groups.items()
    }
    for owned in program.sets:
        place = (owned.set, owned.binding)
        if place not in bindings and owned.declared:
            bindings[place] = declared_binding(owned.declared, program.shaders[0].label, Host(), lowering)
        known = bindings.get(place, Binding((), *place, owned.kind, 1, 0))
        if not set(known.flags) <= set(owned.flags):
            raise BadSetting(
                f"bindings.flags gives '{known.names[0]}' flags that the set `{owned.set_name}` does not have",
                f"all its programs need one layout: give the flags to '{owned.name}' under [bindings]",
                setting="flags",
            )
        bindings[place] = known._replace(
            names=tuple(dict.fromkeys((owned.name, *known.names))),
            kind=owned.kind,
            length=owned.count,
            stages=stage_mask(owned.stages) or ALL_STAGES,
            dynamic=owned.dynamic,
            spec_ids=(),
            choices=owned.choices,
            flags=owned.flags,
        )
    ordered = [_with_allowed_stages(bindings[place]) for place in sorted(bindings)]
    for flagged in (each for each in ordered if each.flags):
        _check_flags(flagged, [each for each in ordered if each.set == flagged.set])
    return _with_distinct_names(ordered)


def declared_binding(descriptors: Sequence[Descriptor], label: str, host: Host, lowering: Lowering) -> Binding:
    """What the variables at one place of a set's header come to, in whichever stage."""
    return _binding([_Declared(each, Stage.FRAGMENT, label) for each in descriptors], Users(), host, lowering)


def _check_flags(binding: Binding, siblings: list[Binding]) -> None:
    """Vulkan's rules for `VkDescriptorSetLayoutBindingFlagsCreateInfo` and `VkMutableDescriptorTypeListEXT`."""

    def refuse(flag: str, reason: str, hint: str) -> None:
        if flag in binding.flags:
            raise BadSetting(f"bindings.flags gives '{binding.names[0]}' {flag}, but {reason}", hint, setting="flags")

    if (last := siblings[-1]) is not binding:
        reason = f"'{last.names[0]}' comes after it in set {last.set}"
        refuse("variable_count", reason, "give it the highest binding number of its set")
    if binding.dynamic:
        for flag in ("variable_count", "mutable"):
            refuse(flag, "it is dynamic", "take it out of bindings.dynamic")
    if dynamic := next((each for each in siblings if each.dynamic), None):
        reason = f"its set has the dynamic buffer '{dynamic.names[0]}'"
        refuse("update_after_bind", reason, "keep dynamic buffers in a set that is not updated after binding")
    if binding.kind == DescriptorKind.INPUT_ATTACHMENT:
        refuse("update_after_bind", "it is an input attachment", "take that flag out")


def _with_allowed_stages(binding: Binding) -> Binding:
    """Vulkan lets no other stage see an input attachment (VUID-VkDescriptorSetLayoutBinding-descriptorType-01510)."""
    is_attachment = binding.kind == DescriptorKind.INPUT_ATTACHMENT
    return binding._replace(stages=stage_mask([Stage.FRAGMENT])) if is_attachment else binding


def _binding(group: list[_Declared], use: Users, host: Host, lowering: Lowering) -> Binding:
    declarations = [
        Declaration(each.descriptor.type, each.label, each.descriptor.name)
        for each in group
        if isinstance(each.descriptor.type, Struct)
    ]
    aliases = {*(each.descriptor.name for each in group), *(each.struct.name for each in declarations)}
    flags = host.flags_of(aliases)
    # An unused variable may clash with a used one, and then has no say.
    deciding = [each.descriptor for each in group if each.descriptor.kind in use.kinds or MUTABLE in flags]
    deciding = deciding or [each.descriptor for each in group]
    first = deciding[0]
    kinds = tuple(dict.fromkeys(each.kind for each in deciding))
    combined = len(kinds) > 1 and COMBINABLE.issuperset(kinds)
    mutable = MUTABLE in flags or (len(kinds) > 1 and not combined and all(each.name in HEAPS for each in deciding))
    kind = DescriptorKind.COMBINED_IMAGE_SAMPLER if combined else first.kind
    place = f"{first.set}_{first.binding}"
    names = tuple(dict.fromkeys(each.name for each in (*deciding, *(d.descriptor for d in group)) if each.name))
    dynamic = next((name for name in host.dynamic if name in aliases), None)
    if dynamic and kind not in _BUFFERS:
        raise BadSetting(
            f"'{dynamic}' is listed in bindings.dynamic, but it is a {kind.replace('_', ' ')}",
            "only uniform and storage buffers can be dynamic",
            setting="dynamic",
        )
    images = [each.type for each in deciding if isinstance(each.type, Image)]
    readonly, writeonly = all(each.readonly for each in deciding), all(each.writeonly for each in deciding)
    return Binding(
        names or (f"binding_{place}",),
        first.set,
        first.binding,
        MUTABLE if mutable else kind.value,
        _count(deciding, aliases, host),
        use.stages or stage_mask(each.stage for each in group),
        dynamic is not None,
        tuple(sorted({id for each in deciding for id in each.spec_ids})),
        replace(images[0], combined=False) if images else None,
        "read" if readonly else "write" if writeonly else "read_write",
        tuple(merge(declarations, lowering, place, uniform=kind == DescriptorKind.UNIFORM_BUFFER)),
        tuple(each.value for each in kinds) if mutable else (),
        flags,
        next((each.name for each in deciding if combined and each.kind == DescriptorKind.SAMPLER), ""),
    )


def _count(descriptors: list[Descriptor], aliases: set[str], host: Host) -> int | None:
    for name, size in host.array_sizes:
        if name in aliases and any(each.dimensions for each in descriptors):
            fixed = max((each.count or 1 for each in descriptors if not each.spec_ids), default=1)
            if size < fixed:
                raise BadSetting(
                    f"bindings.array_sizes gives '{name}' {size} descriptors, but the shader needs {fixed}",
                    f"raise it to {fixed} or more",
                    setting="array_sizes",
                )
            return size
    if any(each.count is None for each in descriptors):
        return None
    return max(each.count or 1 for each in descriptors)


def _with_distinct_names(bindings: list[Binding]) -> tuple[Binding, ...]:
    """Stages may each have their own `ubo`. Such a name is followed by its set and binding."""
    counts = Counter(name for binding in bindings for name in binding.names)
    if len(counts) == counts.total():
        return tuple(bindings)

    def distinct(name: str, binding: Binding) -> str:
        return free_name(f"{name}_at_{binding.set}_{binding.binding}", counts) if counts[name] > 1 else name

    return tuple(each._replace(names=tuple(distinct(name, each) for name in each.names)) for each in bindings)
