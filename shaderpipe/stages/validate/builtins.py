"""The built-in variables that one stage hands to the next."""

from __future__ import annotations

from collections.abc import Iterator

from shaderpipe.reflect.model import Varying
from shaderpipe.reflect.types import Array
from shaderpipe.spirv.stage import Stage
from shaderpipe.stages.validate.finding import Finding, Subject
from shaderpipe.stages.validate.footprint import builtins
from shaderpipe.stages.validate.pipeline import Pipeline
from shaderpipe.stages.validate.unit import Unit, hops, listing

DISTANCES = ("ClipDistance", "CullDistance")

# In GLSL, then in HLSL and Slang, where the name is not just SPIR-V's behind a prefix.
_NAMES = {"PrimitiveId": ("gl_PrimitiveID", "SV_PrimitiveID"), "DrawIndex": ("gl_DrawID", "SV_DrawIndex")}


def name(unit: Unit, builtin: str | None) -> str:
    """What a stage's author calls a built-in."""
    glsl, hlsl = _NAMES.get(builtin or "", (f"gl_{builtin}", f"SV_{builtin}"))
    return glsl if unit.language == "glsl" else hlsl


def mention(unit: Unit, builtin: str | None) -> Subject:
    return Subject(unit.shader, (name(unit, builtin),), role="word")


def length(varying: Varying) -> int:
    return (varying.type.length or 0) if isinstance(varying.type, Array) else 1


def check(pipeline: Pipeline) -> Iterator[Finding]:
    for producer, consumer in hops(pipeline.units):
        yield from (_fragment if consumer.stage is Stage.FRAGMENT else _blocks)(producer, consumer)


def _blocks(producer: Unit, consumer: Unit) -> Iterator[Finding]:
    output = next((item for item in producer.entry.builtin_outputs if item.members), None)
    input = next((item for item in consumer.entry.builtin_inputs if item.members), None)
    if not output or not input:
        return

    def subjects(*member: str) -> tuple[Subject, Subject]:
        path = ("gl_PerVertex", *member)
        return Subject(consumer.shader, path, role="input"), Subject(producer.shader, path, "the output", "output")

    if [member.builtin for member in output.members] != [member.builtin for member in input.members]:
        given = listing(f"`{name(producer, member.builtin)}`" for member in output.members)
        taken = listing(f"`{name(consumer, member.builtin)}`" for member in input.members)
        yield Finding(
            "error",
            "builtin-mismatch",
            f"{producer} outputs a `gl_PerVertex` of {given}, but {consumer} expects one of {taken}",
            subjects(),
            "Redeclare the block with the same members in both stages, or in neither.",
        )
        return
    for source, member in zip(output.members, input.members, strict=True):
        if member.builtin in DISTANCES and length(source) != length(member):
            word = name(consumer, member.builtin)
            message = (
                f"{producer} outputs {producer.declare(source.type, name(producer, source.builtin))}, "
                f"but {consumer} expects {consumer.declare(member.type, word)}"
            )
            hint = f"Redeclare `gl_PerVertex` in both stages, with the same length for `{word}`."
            if member.read:
                yield Finding("error", "builtin-mismatch", message, subjects(word), hint)
            else:
                message += ", which it never reads"
                yield Finding("warning", "unread-builtin-mismatch", message, subjects(word), hint)


def _fragment(producer: Unit, consumer: Unit) -> Iterator[Finding]:
    for input in builtins(consumer.entry.builtin_inputs):
        required = input.builtin == "PrimitiveId" and producer.stage in (Stage.GEOMETRY, Stage.MESH)
        if not input.read or not (required or input.builtin in DISTANCES):
            continue
        outputs = builtins(producer.entry.builtin_outputs)
        written = sum(length(output) for output in outputs if output.builtin == input.builtin and output.written)
        if written >= length(input):
            continue
        taken, given = name(consumer, input.builtin), name(producer, input.builtin)
        subjects = (mention(consumer, input.builtin), Subject(producer.shader, note=str(producer)))
        message = f"{consumer} reads `{taken}`, which {producer} never writes"
        if required:
            hint = f"After a geometry or mesh stage nothing else supplies it. Write `{given}` for each primitive."
            yield Finding("error", "missing-builtin", message, subjects, hint)
        else:
            if written:
                message = f"{consumer} reads {consumer.declare(input.type, taken)}, of which {producer} has {written}"
            hint = f"Its value is undefined. Write `{given}` in {producer}, or stop reading it."
            yield Finding("warning", "unwritten-output", message, subjects, hint)
