"""Specialization constants that one `VkSpecializationInfo` could not serve, or that have two defaults."""

from __future__ import annotations

from collections.abc import Iterator

from shaderpipe.reflect.model import SpecConstant
from shaderpipe.stages.validate.finding import Finding, Subject
from shaderpipe.stages.validate.pipeline import Pipeline
from shaderpipe.stages.validate.unit import Unit

Held = tuple[Unit, SpecConstant]


def check(pipeline: Pipeline) -> Iterator[Finding]:
    by_id: dict[int, list[Held]] = {}
    by_name: dict[str, list[Held]] = {}
    for unit in pipeline.units:
        yield from _workgroup_twins(unit)
        for constant in unit.entry.spec_constants:
            by_id.setdefault(constant.id, []).append((unit, constant))
            if constant.name:
                by_name.setdefault(constant.name, []).append((unit, constant))

    reported = set()
    for id, group in by_id.items():
        # A wrong type is the graver fault, so it is the one to report.
        pairs = sorted(_pairs(group), key=lambda pair: pair[0][1].type == pair[1][1].type)
        for first, second in pairs:
            a, b = first[1], second[1]
            if a.type != b.type:
                code = "spec-constant-type"
                hint = "One value for both would be misread. Give them one type, or two ids."
            elif repr(a.default) != repr(b.default) or (a.name and b.name and a.name != b.name):
                code, hint = "spec-constant-mismatch", "Declare it once, in a file that both include, or use two ids."
            else:
                continue
            message = f"specialization constant {id} is {_declare(first)} but {_declare(second)}"
            yield Finding("warning", code, message, _subjects(first, second), hint)
            reported.add(id)
            break

    for name, group in by_name.items():
        for first, second in _pairs(group):
            a, b = first[1], second[1]
            if a.id != b.id and not {a.id, b.id} <= reported:
                message = f"specialization constant `{name}` has id {a.id} in {first[0]} but id {b.id} in {second[0]}"
                hint = "Setting one leaves the other at its default. Give both the same id."
                yield Finding("warning", "spec-constant-mismatch", message, _subjects(first, second), hint)
                break


def _workgroup_twins(unit: Unit) -> Iterator[Finding]:
    """In GLSL, `local_size_x_id` makes a constant of its own, beside any that the author declares with that id."""
    entry = unit.entry
    for axis, size, id in zip("xyz", entry.workgroup_size or (), entry.workgroup_spec_ids, strict=False):
        for constant in entry.spec_constants:
            if constant.id == id and constant.default != size and unit.language == "glsl":
                yield Finding(
                    "warning",
                    "spec-constant-mismatch",
                    f"specialization constant {id} is {_declare((unit, constant))}, "
                    f"but as the workgroup's size along {axis} its default is {size}",
                    (
                        Subject(unit.shader, (constant.name,)),
                        Subject(unit.shader, (f"local_size_{axis}_id",), "the workgroup's size", "word"),
                    ),
                    f"The workgroup is {size} wide without specialization data, and {constant.default} with the "
                    f"generated defaults. Add `local_size_{axis} = {constant.default}` beside `local_size_{axis}_id`.",
                )


def _pairs(group: list[Held]) -> list[tuple[Held, Held]]:
    return [(a, b) for index, b in enumerate(group) for a in group[:index] if a[0] is not b[0]]


def _declare(held: Held) -> str:
    unit, constant = held
    value = constant.default
    text = f"{value:.7g}" if isinstance(value, float) and not value.is_integer() else str(value).lower()
    return f"{unit.declare(constant.type, constant.name)[:-1]} = {text}` in {unit}"


def _subjects(first: Held, second: Held) -> tuple[Subject, Subject]:
    return Subject(second[0].shader, (second[1].name,)), Subject(first[0].shader, (first[1].name,), f"in {first[0]}")
