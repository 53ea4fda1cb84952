"""The modes that the two tessellation stages share, and what they hand to a geometry stage."""

from __future__ import annotations

from collections.abc import Iterator

from shaderpipe.spirv.stage import Stage
from shaderpipe.stages.validate.finding import Finding, Subject
from shaderpipe.stages.validate.pipeline import Pipeline
from shaderpipe.stages.validate.unit import Unit, find

# Each mode as GLSL writes it, then as HLSL and Slang do.
_DOMAINS = {"Triangles": ("triangles", "tri"), "Quads": ("quads", "quad"), "Isolines": ("isolines", "isoline")}
_SPACINGS = {
    "SpacingEqual": ("equal_spacing", "integer"),
    "SpacingFractionalEven": ("fractional_even_spacing", "fractional_even"),
    "SpacingFractionalOdd": ("fractional_odd_spacing", "fractional_odd"),
}
_WINDINGS = {"VertexOrderCw": ("cw", "triangle_cw"), "VertexOrderCcw": ("ccw", "triangle_ccw")}
_PRIMITIVES = {
    "InputPoints": ("points", "point"),
    "InputLines": ("lines", "line"),
    "InputLinesAdjacency": ("lines_adjacency", "lineadj"),
    "Triangles": ("triangles", "triangle"),
    "InputTrianglesAdjacency": ("triangles_adjacency", "triangleadj"),
}
# What the setting is called, its attribute in HLSL and Slang, and its modes.
_SETTINGS = (
    ("domain", "domain", _DOMAINS),
    ("output patch size", "outputcontrolpoints", {"OutputVertices": ("vertices", "outputcontrolpoints")}),
    ("spacing", "partitioning", _SPACINGS),
    ("winding", "outputtopology", _WINDINGS),
)


def check(pipeline: Pipeline) -> Iterator[Finding]:
    units = pipeline.units
    evaluation = find(units, Stage.TESS_EVALUATION)
    if not evaluation:
        return
    control, geometry = find(units, Stage.TESS_CONTROL), find(units, Stage.GEOMETRY)
    stages = [evaluation, control] if control else [evaluation]
    points = next((unit for unit in stages if unit.mode("PointMode")), None)
    domains = {mode[0]: unit for unit in stages if (mode := unit.mode(*_DOMAINS))}
    if control:
        yield from _modes(control, evaluation, has_winding=not points and "Isolines" not in domains)
    if geometry and len(domains) == 1:
        ((domain, owner),) = domains.items()
        if points:
            emitted, source = "InputPoints", Subject(points.shader, ("point_mode", "outputtopology"), role="word")
        else:
            emitted = "InputLines" if domain == "Isolines" else "Triangles"
            source = Subject(owner.shader, (_word(owner, _DOMAINS[domain]), "domain"), role="word")
        yield from _geometry(geometry, emitted, source._replace(note=f"makes {_PRIMITIVES[emitted][0]}"))


def _word(unit: Unit, spellings: tuple[str, str]) -> str:
    return spellings[unit.language != "glsl"]


def _modes(control: Unit, evaluation: Unit, has_winding: bool) -> Iterator[Finding]:
    for setting, attribute, modes in _SETTINGS:
        first, second = control.mode(*modes), evaluation.mode(*modes)
        if first and second and first != second:
            words = _word(control, modes[first[0]]), _word(evaluation, modes[second[0]])
            values = (first[1][0], second[1][0]) if first[1] else (f"`{words[0]}`", f"`{words[1]}`")
            yield Finding(
                "error",
                "tessellation-mismatch",
                f"the {setting} is {values[0]} in {control} but {values[1]} in {evaluation}",
                (
                    Subject(evaluation.shader, (words[1], attribute), role="word"),
                    Subject(control.shader, (words[0], attribute), f"sets it to {values[0]}", "word"),
                ),
                "Make them equal. GLSL sets `equal_spacing` and `ccw` unless it is told otherwise."
                if modes in (_SPACINGS, _WINDINGS)
                else "Make them equal.",
            )
        elif not first and not second and (has_winding or modes is not _WINDINGS):
            word = next(iter(modes.values()))[0]
            glsl = "layout(vertices = 3) out;" if word == "vertices" else f"layout({word}) in;"
            yield Finding(
                "error",
                "missing-tessellation-mode",
                f"neither tessellation stage sets the {setting}",
                (Subject(evaluation.shader), Subject(control.shader, note=str(control))),
                f"Set it in one of them: with a line like `{glsl}` in GLSL, or `[{attribute}(...)]` in HLSL and Slang.",
            )


def _geometry(geometry: Unit, emitted: str, source: Subject) -> Iterator[Finding]:
    taken = geometry.mode(*_PRIMITIVES)
    if taken and taken[0] != emitted:
        word = _word(geometry, _PRIMITIVES[taken[0]])
        yield Finding(
            "error",
            "primitive-mismatch",
            f"tessellation makes {_PRIMITIVES[emitted][0]}, but {geometry} takes `{word}`",
            (Subject(geometry.shader, (word,), role="word"), source),
            f"Make {geometry} take `{_word(geometry, _PRIMITIVES[emitted])}`, or change what is tessellated.",
        )
