"""Pairs the varyings of HLSL and Slang stages by semantic, as Direct3D does, since Vulkan knows only locations."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from shaderpipe.config.settings import Program
from shaderpipe.reflect.layout import location_count
from shaderpipe.reflect.model import EntryPoint, Varying
from shaderpipe.source.semantics import split_semantic
from shaderpipe.spirv.stage import Stage
from shaderpipe.stages.validate.finding import Finding, Subject

Slot = tuple[int, int]
"""A location and a component."""

_PER_PRIMITIVE = "PerPrimitiveEXT"


class _Route(NamedTuple):
    input: Varying
    slot: Slot | None
    """Where it belongs. None if nothing feeds it."""
    missing: bool
    """Whether no output has its semantic, and one should."""


def wire(program: Program, entries: Sequence[EntryPoint]) -> tuple[tuple[EntryPoint, ...], list[Finding]]:
    """The entries with each input at the location of the output that has its semantic.

    An input that has no such output is reported and left out, so that the rules on locations say no more of it.
    """
    wired, findings = list(entries), []
    for before, after in neighbours(entries):
        routes = _routes(program, entries, before, after)
        if any(route.slot != slot_of(route.input) for route in routes):
            inputs = [_moved(input, slot) for input, slot, _ in routes if slot is not None]
            inputs.sort(key=slot_of)
            wired[after] = replace(wired[after], inputs=tuple(inputs))
        if slots := per_primitive(program, entries, before, after):
            wired[after] = _with_per_primitive(wired[after], slots)
        findings += [_missing(program, entries, before, after, route) for route in routes if route.missing]
    return tuple(wired), findings


def moves(program: Program, entries: Sequence[EntryPoint], before: int, after: int) -> tuple[tuple[Slot, Slot], ...]:
    """Which inputs must move, and where, for the module to be as `wire` describes it."""
    routes = _routes(program, entries, before, after)
    if not routes:
        return ()
    # If its error is allowed, an input with no output goes where it cannot pick up another's.
    taken = [(output.location or 0, output) for output in entries[before].outputs]
    taken += [(slot[0], input) for input, slot, _ in routes if slot is not None]
    free = max((location + location_count(varying.type) for location, varying in taken), default=0)
    found = []
    for input, slot, _ in routes:
        if slot is None:
            slot, free = (free, input.component), free + location_count(input.type)
        if slot != slot_of(input):
            found.append((slot_of(input), slot))
    return tuple(found)


def per_primitive(program: Program, entries: Sequence[EntryPoint], before: int, after: int) -> tuple[Slot, ...]:
    """The inputs, as moved, that must become per-primitive like their outputs. HLSL and Slang cannot say so."""
    producer, consumer = entries[before], entries[after]
    if consumer.language == "glsl" or "MeshShadingEXT" not in producer.capabilities:
        return ()
    routes = _routes(program, entries, before, after) or [
        _Route(each, slot_of(each), False) for each in consumer.inputs
    ]
    found = []
    for input, slot, _ in routes:
        output = producer.output_at(*slot) if slot else None
        if slot and output and _PER_PRIMITIVE in output.decorations - input.decorations:
            found.append(slot)
    return tuple(found)


def neighbours(entries: Sequence[EntryPoint]) -> Iterator[tuple[int, int]]:
    """The index of each graphics stage that hands varyings on, and of the stage that takes them."""
    for (before, producer), (after, consumer) in pairwise(enumerate(entries)):
        if producer.stage.order < consumer.stage.order <= Stage.FRAGMENT.order and consumer.stage is not Stage.MESH:
            yield before, after


def slot_of(varying: Varying) -> Slot:
    return varying.location or 0, varying.component


def _with_per_primitive(entry: EntryPoint, slots: tuple[Slot, ...]) -> EntryPoint:
    inputs = (
        replace(input, decorations=input.decorations | {_PER_PRIMITIVE}) if slot_of(input) in slots else input
        for input in entry.inputs
    )
    return replace(
        entry,
        inputs=tuple(inputs),
        capabilities=tuple(dict.fromkeys((*entry.capabilities, "MeshShadingEXT"))),
        extensions=tuple(dict.fromkeys((*entry.extensions, "SPV_EXT_mesh_shader"))),
    )


def _routes(program: Program, entries: Sequence[EntryPoint], before: int, after: int) -> list[_Route]:
    """One for each input, or none if locations alone decide."""
    producer, consumer = entries[before], entries[after]
    if not any(input.semantic for input in consumer.inputs):
        return []
    has_semantics = any(output.semantic for output in producer.outputs)
    if not has_semantics and (producer.outputs or producer.language == "glsl"):
        return []
    slots = [_route(producer, input) for input in consumer.inputs]
    # A prebuilt module does not say if it had `[[vk::location]]`, under which semantics are free to differ.
    language = program.shaders[after].language
    may_be_pinned = language == "spirv" or program.options.compiler(language).kind == "command"
    routes = []
    for input, slot in zip(consumer.inputs, slots, strict=True):
        route = _Route(input, slot, missing=slot is None)
        if route.missing and may_be_pinned and slot_of(input) not in slots:
            opposite = producer.output_at(*slot_of(input))
            if opposite is not None and opposite.type == input.type:
                route = route._replace(slot=slot_of(input))
        routes.append(route)
    return routes


def _route(producer: EntryPoint, input: Varying) -> Slot | None:
    if not input.semantic:
        return slot_of(input)
    name, index = split_semantic(input.semantic)
    candidates = []
    for output in producer.outputs:
        output_name, first = split_semantic(output.semantic or "")
        # An array or a matrix takes one index of its semantic for each of its locations.
        if output.semantic and output_name == name and 0 <= index - first < location_count(output.type):
            slot = ((output.location or 0) + index - first, output.component)
            other_rate = ("Patch" in output.decorations) != ("Patch" in input.decorations)
            candidates.append((other_rate, first != index, output.name != input.name, slot != slot_of(input), slot))
    if input.pinned:
        opposite = producer.output_at(*slot_of(input))
        if not candidates or (opposite is not None and opposite.pinned):
            return slot_of(input)
    return min(candidates)[-1] if candidates else None


def _moved(varying: Varying, slot: Slot) -> Varying:
    shift = slot[0] - (varying.location or 0)
    members = tuple(_moved(member, ((member.location or 0) + shift, member.component)) for member in varying.members)
    return replace(varying, location=slot[0], component=slot[1], members=members)


def _missing(program: Program, entries: Sequence[EntryPoint], before: int, after: int, route: _Route) -> Finding:
    input = route.input
    producer, consumer = (entries[at].stage.value.replace("_", " ") for at in (before, after))
    offered = ", ".join(dict.fromkeys(output.semantic for output in entries[before].outputs if output.semantic))
    return Finding(
        "error" if route.slot is None else "warning",
        "missing-semantic",
        f"{consumer} input '{input.name}' has the semantic {input.semantic}, which no {producer} output has"
        + ("" if route.slot is None else f", so it reads the output at its own location, {input.location}"),
        (
            Subject(after, (input.name,), role="input", alias=input.semantic or ""),
            Subject(before, (), f"the {producer} stage writes {offered or 'no varying'}"),
        ),
        f"give an output in {program.shaders[before].file} that semantic, or delete the input",
    )
