"""Variables that share a set and a binding, across stages and within each."""

from collections.abc import Iterator
from itertools import combinations

from shaderpipe.config.settings import Program
from shaderpipe.interface.descriptors import COMBINABLE, HEAPS, MUTABLE
from shaderpipe.reflect.model import DescriptorKind
from shaderpipe.reflect.types import Image, Struct
from shaderpipe.stages.validate import blocks
from shaderpipe.stages.validate.finding import Finding, Subject
from shaderpipe.stages.validate.pipeline import Bindings, Pipeline, Use
from shaderpipe.stages.validate.unit import Unit, article

_MOVE_APART = (
    "Registers b0, t0, s0 and u0 are all binding 0 in Vulkan. Move them apart with "
    "`register_shifts = { t = 16, s = 32, u = 48 }` under `[compile]`"
)
_SHIFTS = f"{_MOVE_APART}, or with `[[vk::binding(N)]]`."
_STAGE_SHIFTS = (
    "Direct3D gives each stage its own registers, and Vulkan does not. If these are two resources, move one stage's: "
    '`{{ file = "{}", register_shifts = {{ b = 8 }} }}` in `stages`, or likewise for `t`, `s` or `u`.'
)


def kind_words(kind: str) -> str:
    return article(kind.replace("_", " "))


def is_listed(program: Program, unit: Unit) -> bool:
    """Whether an unreferenced variable still counts as used: glslang lists it in the entry point from SPIR-V 1.4."""
    return program.options.target >= "vulkan1.2" and unit.language == "glsl"


def unreferenced(finding: Finding, name: str, unit: Unit) -> Finding:
    """What would be an error if the variable were used."""
    hint = f"Nothing in {unit} uses {name}, so this is harmless for now. Remove it, or make it agree."
    return finding._replace(severity="warning", code="unused-conflict", hint=hint)


def check(pipeline: Pipeline) -> Iterator[Finding]:
    program, bindings = pipeline.program, pipeline.bindings
    mutable = {(each.set, each.binding) for each in program.sets if each.choices}
    for place, group in bindings.items():
        names = (name for use in group for name in (use.descriptor.name, use.block_name))
        if place in mutable or (program.host.flags and MUTABLE in program.host.flags_of(set(names))):
            # Each of its descriptors is of one kind or another, as the host chooses.
            for kind in dict.fromkeys(use.descriptor.kind for use in group):
                yield from _binding(program, [use for use in group if use.descriptor.kind is kind])
        elif len(group) > 1:
            yield from _binding(program, group)
    yield from _moved_blocks(program, bindings)


def _binding(program: Program, group: list[Use]) -> Iterator[Finding]:
    """At most one finding of each code, and only the errors if there are any."""
    found: dict[str, Finding] = {}
    for first, second in combinations(group, 2):
        idle = [use for use in (first, second) if not use.descriptor.used]
        if first.descriptor == second.descriptor or not all(is_listed(program, use.unit) for use in idle):
            continue
        for finding in _with_byte_code(program, first, second, list(_pair(program, first, second))):
            if not idle:
                found.setdefault(finding.code, finding)
            elif finding.severity == "error":
                found.setdefault("unused-conflict", unreferenced(finding, str(idle[0]), idle[0].unit))
    yield from [finding for finding in found.values() if finding.severity == "error"] or found.values()


def _with_byte_code(program: Program, first: Use, second: Use, findings: list[Finding]) -> list[Finding]:
    """Byte code cannot be edited, so only a shift helps. Its stages were written for registers of their own."""
    fixed = [program.shaders[use.unit.shader] for use in (first, second)]
    fixed = [shader for shader in fixed if shader.language == "dxbc"]
    if not fixed:
        return findings
    a, b = first.descriptor, second.descriptor
    if first.unit is second.unit or (a.kind != b.kind and not program.options.register_shifts):
        return [each._replace(hint=f"{_MOVE_APART}.") for each in findings]
    if not findings and a.name != b.name and a.kind is not DescriptorKind.UNIFORM_BUFFER:
        message = f"{first.place} is {first} in {first.unit} but {second} in {second.unit}"
        findings = [Finding("warning", "shared-register", message, (second.subject(), first.subject("also here")))]
    return [each._replace(hint=_STAGE_SHIFTS.format(fixed[-1].file)) for each in findings]


def _pair(program: Program, first: Use, second: Use) -> Iterator[Finding]:
    a, b = first.descriptor, second.descriptor

    def both(what: str = "", other: str = "") -> tuple[str, tuple[Subject, Subject]]:
        message = f"{first.place} is {first}{what} in {first.unit} but {second}{other} in {second.unit}"
        if first.unit is second.unit:
            message = f"{first.place} is both {first}{what} and {second}{other} in {first.unit}"
        return message, (second.subject(), first.subject("also at this binding"))

    is_heap = a.name in HEAPS and b.name in HEAPS
    registers = _has_registers(first, second) and a.name != b.name and not program.options.register_shifts
    apart = _SHIFTS if registers else "Give one of them another binding, or declare both alike."
    if a.kind != b.kind and not (a.kind in COMBINABLE and b.kind in COMBINABLE):
        kinds = both(f" ({kind_words(a.kind)})", f" ({kind_words(b.kind)})")
        if is_heap:
            hint = (
                "The compiler keeps its descriptor heap here, so the generated binding is "
                "`VK_DESCRIPTOR_TYPE_MUTABLE_EXT`. Enable `VK_EXT_mutable_descriptor_type` and its feature."
            )
            yield Finding("warning", "binding-conflict", *kinds, hint)
        else:
            if a.dimensions and b.dimensions:
                apart += f' For a heap of both, set `flags = {{ {a.name} = ["mutable"] }}` under `[bindings]`.'
            yield Finding("error", "binding-conflict", *kinds, apart)
        return
    if a.count and b.count and a.count != b.count:
        hint = f"The binding gets {max(a.count, b.count)} descriptors. If one length is stale, make them equal."
        yield Finding("warning", "descriptor-count-mismatch", *both(), hint)
    if isinstance(a.type, Image) and isinstance(b.type, Image):
        if not a.dimensions and not b.dimensions and _view(a.type) != _view(b.type):
            hint = "No image view fits both. Give one of them another binding, or declare both alike."
            yield Finding("error", "image-mismatch", *both(), hint)
    elif isinstance(a.type, Struct) and isinstance(b.type, Struct) and not is_heap:
        views = a.kind is DescriptorKind.STORAGE_BUFFER and not (a.type.name and a.type.name == b.type.name)
        views = views or a.raw or b.raw
        if not views:
            yield from _blocks(first, a.type, second, b.type)
        elif registers and first.unit is second.unit and a.readonly != b.readonly and not a.dimensions:
            yield Finding("warning", "shared-register", *both(), _SHIFTS)


def _has_registers(first: Use, second: Use) -> bool:
    return first.unit.language != "glsl" or second.unit.language != "glsl"


def _view(image: Image) -> tuple[object, ...]:
    # A 16-bit sampled type reads the same formats as a 32-bit one.
    numbers = image.sampled_type.kind, max(image.sampled_type.bits, 32)
    return image.dimension, image.arrayed, image.multisampled, numbers


def _blocks(first: Use, a: Struct, second: Use, b: Struct) -> Iterator[Finding]:
    sides = blocks.Block(first.unit, first.descriptor.name, a), blocks.Block(second.unit, second.descriptor.name, b)
    conflicts, renamed = blocks.compare(*sides)
    namesakes = a.name and a.name == b.name
    if not conflicts and not (renamed and (namesakes or _unrelated(first, a, second, b))):
        return
    text, subjects = blocks.explain(*sides, conflicts or renamed)
    if not namesakes and not conflicts:
        message = f"{first} and {second} share {first.place}, and have no member in common: {text}"
        hint = "In Vulkan all stages share the registers, so both read the same buffer. Give one of them another."
        yield Finding("warning", "aliased-blocks", message, subjects, hint)
    elif not namesakes:
        message = f"{first} and {second} share {first.place}, and their layouts differ: {text}"
        hint = "Both read the same buffer. Give one of them another binding, or declare both alike."
        yield Finding("warning", "aliased-blocks", message, subjects, hint)
    elif conflicts:
        message = f"block `{a.name}` has two layouts: {text}"
        yield Finding("error", "block-mismatch", message, subjects, blocks.DECLARE_ONCE)
    else:
        hint = "If they are the same thing, give them the same name."
        yield Finding("warning", "member-name-mismatch", f"in block `{a.name}`, {text}", subjects, hint)


def _unrelated(first: Use, a: Struct, second: Use, b: Struct) -> bool:
    """Direct3D gives each stage its own registers, so there two blocks with no name in common are two buffers."""
    apart = _has_registers(first, second) and first.unit is not second.unit
    return apart and blocks.leaf_names(a).isdisjoint(blocks.leaf_names(b))


def _moved_blocks(program: Program, bindings: Bindings) -> Iterator[Finding]:
    # HLSL and Slang reuse one struct for many buffers, so there it is the variable that names the block.
    named: dict[str, list[Use]] = {}
    for group in bindings.values():
        for use in group:
            if use.descriptor.used and use.block_name:
                named.setdefault(use.block_name if use.unit.language == "glsl" else use.descriptor.name, []).append(use)
    for name, uses in named.items():
        for first, second in combinations(uses if name else (), 2):
            # A stage with shifts of its own was moved on purpose.
            shifts = {program.shaders[use.unit.shader].register_shifts for use in (first, second)}
            if first.unit is not second.unit and first.place != second.place and len(shifts) == 1:
                yield Finding(
                    "warning",
                    "block-at-two-bindings",
                    f"block `{name}` is at {first.place} in {first.unit} but at {second.place} in {second.unit}",
                    (second.subject(), first.subject(f"at {first.place}")),
                    "If it is one buffer, give both the same binding. If they are two, give each its own name.",
                )
                break
