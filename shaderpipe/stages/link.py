"""Decides what linking does to each stage of a program. The work itself is done by compilers/link.py."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from shaderpipe.compilers.job import LinkJob, Part
from shaderpipe.config.settings import Program
from shaderpipe.reflect.layout import location_count
from shaderpipe.reflect.model import EntryPoint, Varying
from shaderpipe.reflect.types import Array, Matrix, Scalar, Struct, Type, Vector
from shaderpipe.spirv.stage import Stage
from shaderpipe.stages.validate.finding import Finding, Subject
from shaderpipe.stages.wiring import Slot, moves, neighbours, per_primitive, slot_of

_CAN_FEED_RASTERIZER = (Stage.VERTEX, Stage.TESS_EVALUATION, Stage.GEOMETRY)
# Transform feedback captures what has an offset, and a sample-rate input changes how often the fragment stage runs.
_NEEDED_ANYWAY = frozenset(("Offset", "Sample"))


def check(program: Program, entries: Sequence[EntryPoint]) -> list[Finding]:
    """What the options ask for and linking cannot do."""
    options, findings = program.options, []
    if options.flip_y or options.remap_depth:
        option = "flip_y" if options.flip_y else "remap_depth"
        message = f"`{option}` cannot change the positions of a mesh stage, which may not read its outputs back"
        hint = f"set `{option} = false` for this program, and correct the position in the shader or the projection"
        meshes = (at for at, entry in enumerate(entries) if entry.stage is Stage.MESH)
        findings += [Finding("error", "cannot-link", message, (Subject(at),), hint) for at in meshes]
    if options.merge:
        first: dict[tuple[Stage, str], int] = {}
        for at, entry in enumerate(entries):
            other = first.setdefault((entry.stage, entry.name), at)
            if program.shaders[other].file != program.shaders[at].file:
                stage = entry.stage.value.replace("_", " ")
                message = f"cannot merge two {stage} stages whose entry points are both named '{entry.name}'"
                hint = "give one of them another `entry` in the program's stages, or set `merge = false` for it"
                both = (Subject(at), Subject(other, (), "the other stage"))
                findings.append(Finding("error", "cannot-link", message, both, hint))
    if _shares_a_workgroup(program, entries) and "device-feature" not in program.allow:
        message = "in a merged module, a specializable workgroup size takes the feature `maintenance4`"
        hint = "target vulkan1.3, or set `merge = false` for this program"
        subjects = (Subject(at, ("numthreads",), role="word") for at in _beyond_the_target(program, entries))
        findings += [Finding("warning", "device-feature", message, (subject,), hint) for subject in subjects]
    return findings


def _beyond_the_target(program: Program, entries: Sequence[EntryPoint]) -> list[int]:
    """The stages that set their workgroup's size with `LocalSizeId`, before Vulkan 1.3."""
    if program.options.target >= "vulkan1.3":
        return []
    return [at for at, entry in enumerate(entries) if any(mode == "LocalSizeId" for mode, _ in entry.modes)]


def _shares_a_workgroup(program: Program, entries: Sequence[EntryPoint]) -> bool:
    """Whether one module will have several stages with workgroups, to all of which a built-in size would apply."""
    return program.options.merge and sum(entry.workgroup_size is not None for entry in entries) > 1


def plan(
    program: Program,
    spirv: Sequence[bytes],
    compiled: Sequence[EntryPoint],
    wired: Sequence[EntryPoint],
    validator: str | None = None,
) -> list[bytes | LinkJob]:
    """For each stage, its finished module or the job that gives it. With `merge`, one item that serves them all."""
    options = program.options
    parts = [Part(module, entry.stage, entry.name) for module, entry in zip(spirv, compiled, strict=True)]
    plain = list(parts)
    for at in _beyond_the_target(program, compiled) if not _shares_a_workgroup(program, compiled) else ():
        parts[at] = parts[at]._replace(workgroup_as_builtin=True)
    prune = options.optimize != "none" and program.closed
    for before, after in neighbours(compiled):
        if moved := moves(program, compiled, before, after):
            parts[after] = parts[after]._replace(moved_inputs=moved)
        if slots := per_primitive(program, compiled, before, after):
            parts[after] = parts[after]._replace(per_primitive_inputs=slots)
        if prune:
            outputs, inputs = _unread(wired[before], wired[after])
            parts[before] = parts[before]._replace(pruned_outputs=outputs)
            parts[after] = parts[after]._replace(pruned_inputs=inputs)
    if options.flip_y or options.remap_depth:
        last = max((at for at, part in enumerate(parts) if part.stage.order < Stage.FRAGMENT.order), default=None)
        if last is not None and parts[last].stage in _CAN_FEED_RASTERIZER:
            parts[last] = parts[last]._replace(flip_y=options.flip_y, remap_depth=options.remap_depth)

    def job(*parts: Part) -> LinkJob:
        return LinkJob(parts, options.target, options.optimize, options.debug, program.limits, validator)

    if options.merge and len(parts) > 1:
        return [job(*dict.fromkeys(parts))]
    untouched = options.optimize == "none"
    return [part.spirv if untouched and part is was else job(part) for part, was in zip(parts, plain, strict=True)]


def _unread(producer: EntryPoint, consumer: EntryPoint) -> tuple[tuple[Slot, ...], tuple[Slot, ...]]:
    """The outputs and the inputs that can go. An unread input must go too, since every input needs an output."""
    kept: list[range] = []
    inputs = []
    for input in consumer.inputs:
        if input.read or _must_stay(input):
            kept += _spans(input)
        else:
            inputs.append(slot_of(input))
    outputs = []
    for output in producer.outputs:
        # The invocations of a control stage see each other's outputs, but not each other's private variables.
        shared = output.read and producer.stage in (Stage.TESS_CONTROL, Stage.MESH)
        feeds = any(a.start < b.stop and b.start < a.stop for a in _spans(output) for b in kept)
        if not (feeds or shared or _must_stay(output)):
            outputs.append(slot_of(output))
    return tuple(outputs), tuple(inputs)


def _spans(varying: Varying) -> Iterator[range]:
    for part in varying.members or (varying,):
        yield range(part.location or 0, (part.location or 0) + location_count(part.type))


def _must_stay(varying: Varying) -> bool:
    decorated = any(part.decorations & _NEEDED_ANYWAY for part in (varying, *varying.members))
    return decorated or varying.location is None or _holds_what_must_stay(varying.type)


def _holds_what_must_stay(type: Type) -> bool:
    """A captured member, or a 16-bit number, which a module may be allowed in its interface and nowhere else."""
    match type:
        case Scalar():
            return type.bits < 32
        case Vector() | Matrix() | Array():
            return _holds_what_must_stay(type.element)
        case Struct():
            return any(member.offset is not None or _holds_what_must_stay(member.type) for member in type.members)
    return False
