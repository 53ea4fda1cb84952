"""What a task stage hands to a mesh stage."""

from __future__ import annotations

from collections.abc import Iterator

from shaderpipe.spirv.stage import Stage
from shaderpipe.stages.validate import builtins, shapes, varying_lints
from shaderpipe.stages.validate.finding import Finding, Subject
from shaderpipe.stages.validate.pipeline import Pipeline
from shaderpipe.stages.validate.unit import Unit, find

PAYLOAD = "TaskPayloadWorkgroupEXT"


def check(pipeline: Pipeline) -> Iterator[Finding]:
    program, units = pipeline.program, pipeline.units
    mesh, task = find(units, Stage.MESH), find(units, Stage.TASK)
    # A mesh shader that was found by name may have a task shader of another name.
    if not mesh or not (task or program.whole):
        return
    yield from _payload(task, mesh)
    if task and any(input.builtin == "DrawIndex" for input in mesh.entry.builtin_inputs):
        yield Finding(
            "error",
            "draw-index-after-task",
            f"{mesh} uses `{builtins.name(mesh, 'DrawIndex')}`, which it does not get after a task stage",
            (builtins.mention(mesh, "DrawIndex"), Subject(task.shader, note=str(task))),
            "Read it in the task stage, and pass it on in the payload.",
        )


def _payload(task: Unit | None, mesh: Unit) -> Iterator[Finding]:
    sent = [variable for variable in task.variables(PAYLOAD) if variable.passed] if task else []
    for payload in mesh.variables(PAYLOAD):
        differences = [shapes.difference(variable.type, payload.type) for variable in sent]
        if task and not all(differences):
            yield from varying_lints.crossed_members(mesh, payload, [(task, variable) for variable in sent])
            continue
        subjects: tuple[Subject, ...]
        if task and differences and differences[0]:
            given, taken = differences[0]
            message = (
                f"the payload has {shapes.describe(task, sent[0].name, given, taken)} in {task} "
                f"but {shapes.describe(mesh, payload.name, taken, given)} in {mesh}"
            )
            subjects = (mesh.subject(payload, "", taken.path), task.subject(sent[0], "what is sent", given.path))
            hint = "Give both payloads the same type, best from a file that both include."
        else:
            reason = f"{task} sends none" if task else "there is no task stage to send it"
            message = f"{mesh} expects the payload {mesh.declare(payload.type, payload.name)}, but {reason}"
            subjects = (mesh.subject(payload), *([Subject(task.shader, note=str(task))] if task else []))
            hint = "Send it from a task stage, or remove it."
        if payload.switched_off:
            hint = f"With its specialization constants at their defaults the stage never uses it. {hint}"
            yield Finding("warning", "unused-payload", message, subjects, hint)
        elif payload.read or payload.written:
            yield Finding("error", "payload-mismatch", message, subjects, hint)
        else:
            yield Finding("warning", "unused-payload", message, subjects, "The mesh stage never uses it: remove it.")
