"""Payloads, callable data and hit attributes.

The binding table decides at run time which stages meet, so a type is wrong only if nothing in the program fits it.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations

from shaderpipe.config.settings import Program
from shaderpipe.interface.rays import HIT_STAGES, hit_groups
from shaderpipe.reflect.model import Variable
from shaderpipe.reflect.types import Array, Scalar, Struct, Type, Vector
from shaderpipe.spirv.stage import Stage
from shaderpipe.stages.validate import shapes, varying_lints
from shaderpipe.stages.validate.finding import Finding, Subject
from shaderpipe.stages.validate.pipeline import Pipeline
from shaderpipe.stages.validate.unit import Unit, find, listing

ATTRIBUTE = "HitAttributeKHR"
_READ_ATTRIBUTES = (Stage.ANY_HIT, Stage.CLOSEST_HIT)
_SHARE = "Give both the same type, best from a file that both include."

# The storage that sends, the storage that receives, what the data is called, and what sending it is called.
_CHANNELS = (
    ("RayPayloadKHR", "IncomingRayPayloadKHR", "payload", "traces"),
    ("CallableDataKHR", "IncomingCallableDataKHR", "callable data", "passes"),
)

Held = tuple[Unit, Variable]


def check(pipeline: Pipeline) -> Iterator[Finding]:
    program, units = pipeline.program, pipeline.units
    for unit in units:
        # HLSL and Slang always declare it, as a parameter; their compiler drops one that is unused.
        receives = unit.stage in (*_READ_ATTRIBUTES, Stage.MISS) and unit.language == "glsl"
        if receives and not unit.variables("IncomingRayPayloadKHR"):
            yield Finding(
                "warning",
                "undeclared-payload",
                f"{unit} declares no incoming payload",
                (Subject(unit.shader),),
                "Vulkan wants it even when it is unused. Declare a `rayPayloadInEXT` of the type that is traced.",
            )
    # With no ray generation stage this is part of a pipeline, and the rest may supply anything.
    whole = find(units, Stage.RAY_GENERATION) is not None
    if whole:
        yield from _incoming(program, units)
    if program.hit_groups and pipeline.layout:
        yield from _groups(program, units)
    elif whole or find(units, Stage.INTERSECTION):
        yield from _attributes(program, units)


def _groups(program: Program, units: Sequence[Unit]) -> Iterator[Finding]:
    """Declared groups say exactly which stages meet."""
    groups = [[units[index] for index in group.shaders()] for group in hit_groups(program) or ()]
    for members in groups:
        yield from _attributes(program._replace(partial=False), members)
        for (first, ours), (second, theirs) in combinations(_held(members, "IncomingRayPayloadKHR"), 2):
            if not _fits(theirs, [(first, ours)]):
                yield _mismatch("payload-mismatch", second, theirs, [(first, ours)], "payload", "of its group takes")
    grouped = {unit.shader for members in groups for unit in members}
    for unit in (each for each in units if each.stage in HIT_STAGES and each.shader not in grouped):
        message, hint = f"{unit} is in no hit group, so it can never run", "Add it to `hit_groups`, or remove it."
        yield Finding("warning", "ungrouped-stage", message, (Subject(unit.shader),), hint)


def _held(units: Sequence[Unit], storage: str) -> list[Held]:
    return [(unit, variable) for unit in units for variable in unit.variables(storage)]


def _incoming(program: Program, units: Sequence[Unit]) -> Iterator[Finding]:
    for outgoing, incoming, noun, verb in _CHANNELS:
        sent = [(unit, variable) for unit, variable in _held(units, outgoing) if variable.passed]
        for unit, variable in _held(units, incoming):
            yield from varying_lints.crossed_members(unit, variable, sent)
            if sent and not _fits(variable, sent):
                yield _mismatch("payload-mismatch", unit, variable, sent, noun, verb)
            elif not sent and program.whole:
                yield Finding(
                    "warning",
                    "unused-payload",
                    f"{unit} expects the {noun} {unit.declare(variable.type, variable.name)}, but no stage {verb} any",
                    (unit.subject(variable),),
                    "Nothing in this program can run the stage. Add the stage that does, or remove this one.",
                )


def _attributes(program: Program, units: Sequence[Unit]) -> Iterator[Finding]:
    hits = [unit for unit in units if unit.stage in _READ_ATTRIBUTES]
    read = [(unit, variable) for unit, variable in _held(hits, ATTRIBUTE) if variable.read]
    intersections = [unit for unit in units if unit.stage is Stage.INTERSECTION]
    written = [(unit, variable) for unit, variable in _held(intersections, ATTRIBUTE) if variable.written]
    for unit, variable in read:
        yield from varying_lints.crossed_members(unit, variable, written)
    strays = [(unit, variable) for unit, variable in read if not _fits(variable, written)]
    others = [unit for unit in hits if all(unit is not stray for stray, _ in strays)]
    for unit, variable in strays:
        # It may be the triangles' hit group, if another hit stage is there to serve the intersection stages.
        triangles = not intersections or len(strays) < len(read) or any(unit.stage is other.stage for other in others)
        floats = _floats(variable.type) if triangles else None
        declared = unit.declare(variable.type, variable.name)
        reads = f"{unit} reads the hit attribute {declared}"
        pair = unit.declare(Vector(Scalar("float", 32), 2), "")
        if floats == 2:
            continue
        if floats == 3 or not (intersections or program.whole):
            message = f"{reads}, but a triangle's is {pair}"
            hint = f"Declare it as {pair}, unless an intersection stage writes it: then add that to the program."
            yield Finding("warning", "triangle-attribute", message, (unit.subject(variable),), hint)
        elif written:
            yield _mismatch("attribute-mismatch", unit, variable, written, "hit attribute", "writes")
        elif intersections:
            subjects = (unit.subject(variable), Subject(intersections[0].shader, note=str(intersections[0])))
            hint = "Write it before reporting the intersection."
            yield Finding("error", "attribute-mismatch", f"{reads}, which no intersection stage writes", subjects, hint)
        else:
            message = f"{reads}, but with no intersection stage it is a triangle's {pair}"
            hint = f"Declare it as {pair}, or add the intersection stage that writes it."
            yield Finding("error", "attribute-mismatch", message, (unit.subject(variable),), hint)


def _fits(variable: Variable, offered: list[Held]) -> bool:
    return any(not shapes.difference(other.type, variable.type) for _, other in offered)


def _mismatch(code: str, unit: Unit, variable: Variable, offered: list[Held], noun: str, verb: str) -> Finding:
    message = f"{unit} expects the {noun} {unit.declare(variable.type, variable.name)}, but " + listing(
        f"{sender} {verb} {sender.declare(other.type, other.name)}" for sender, other in offered
    )
    subjects = [unit.subject(variable), *(sender.subject(other, f"what it {verb}") for sender, other in offered[:4])]
    # Of several, the one that was meant most likely has the same type name.
    name = getattr(variable.type, "name", None)
    sender, other = next((held for held in offered if getattr(held[1].type, "name", "") == name), offered[0])
    found = shapes.difference(other.type, variable.type)
    if found and isinstance(variable.type, Struct) and isinstance(other.type, Struct):
        given, taken = found
        message += (
            f"; {shapes.describe(unit, variable.name, taken, given)} "
            f"meets {shapes.describe(sender, other.name, given, taken)}"
        )
    return Finding("error", code, message, tuple(subjects), _SHARE)


def _floats(type: Type) -> int | None:
    """How many 32-bit floats a type is, or None if it holds anything else."""
    if isinstance(type, Struct):
        counts = [_floats(member.type) for member in type.members]
        return None if None in counts else sum(filter(None, counts))
    if isinstance(type, Vector | Array):
        each = _floats(type.element)
        return each and each * (type.count if isinstance(type, Vector) else type.length or 0)
    return 1 if type == Scalar("float", 32) else None
