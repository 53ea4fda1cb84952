"""Turns a finding into a diagnostic, with the file, line and text of each declaration that it names."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Sequence

from shaderpipe.compilers.job import Sources
from shaderpipe.config.settings import Program, Shader
from shaderpipe.diagnostics import Diagnostic, Related
from shaderpipe.source import search
from shaderpipe.spirv.stage import Stage
from shaderpipe.stages.validate.finding import Finding, Setting, Subject

_MIDDLE_STAGES = (Stage.TESS_CONTROL, Stage.TESS_EVALUATION, Stage.GEOMETRY)


def locate(
    finding: Finding,
    program: Program,
    sources: Sequence[Sources],
    defines: tuple[tuple[str, str], ...],
    others: Iterable[Program] = (),
) -> Diagnostic:
    """`sources` has one item for each of the program's shaders. `others` are the project's other programs."""
    places = [_place(subject, program, sources, defines) for subject in finding.subjects]
    first, *related = places or [Related(program.shaders[0].file, None, "")]
    hint = finding.hint
    stages = {subject.shader for subject in finding.subjects if isinstance(subject, Subject)}
    if finding.severity == "error" and len(stages) > 1 and not program.declared:
        hint = "\n".join(filter(None, (hint, _declaration(program, others))))
    return Diagnostic(
        finding.severity,
        finding.code,
        finding.message,
        first.file,
        first.line,
        first.source,
        tuple(related),
        hint,
        program.name,
    )


def _place(
    subject: Subject | Setting, program: Program, sources: Sequence[Sources], defines: tuple[tuple[str, str], ...]
) -> Related:
    if isinstance(subject, Setting):
        return Related(program.config or program.shaders[0].file, subject.line, subject.note)
    shader, files = program.shaders[subject.shader], sources[subject.shader]
    position = None if shader.language == "spirv" else search.find(subject, shader, files, defines)
    if not position:
        return Related(shader.file, None, subject.note)
    file, offset = position
    text = files.files[file]
    end = text.find(b"\n", offset)
    line = text[text.rfind(b"\n", 0, offset) + 1 : None if end < 0 else end]
    return Related(file, text.count(b"\n", 0, offset) + 1, subject.note, line.decode(errors="replace").rstrip())


def _declaration(program: Program, others: Iterable[Program]) -> str:
    """Config lines for the pipeline that a discovered program may be part of."""
    shaders = list(program.shaders)
    present = {shader.stage for shader in shaders}
    folder = posixpath.dirname(shaders[0].file)
    # Tessellation and geometry shaders nearby, which have no vertex shader of their own name.
    strays = [
        other.shaders
        for other in others
        if Stage.VERTEX in present
        and not other.declared
        and posixpath.dirname(other.shaders[0].file) == folder
        and all(shader.stage in _MIDDLE_STAGES and shader.stage not in present for shader in other.shaders)
    ]
    added = [shader for stray in strays for shader in stray]
    comment = []
    if added and len({shader.stage for shader in added}) == len(added):
        shaders = sorted(shaders + added, key=lambda shader: shader.stage.order)
    elif added:
        comment = [f"# Add any that it runs: {', '.join(map(_stage, added))}"]
    else:
        comment = ["# Add or replace stages, to match the pipeline that you create."]
    key = program.name if re.fullmatch(r"[A-Za-z0-9_-]+", program.name) else _quote(program.name)
    table = "tool.shaderpipe.programs" if program.config == "pyproject.toml" else "programs"
    lines = [f"[{table}.{key}]", *comment, f"stages = [{', '.join(map(_stage, shaders))}]"]
    opening = (
        "These stages were grouped by name. If the real pipeline has others, "
        f"declare it in {program.config or 'shaderpipe.toml'}:"
    )
    return "\n    ".join([opening, *lines])


def _stage(shader: Shader) -> str:
    if shader.entry == "main" and shader.stage.extension in posixpath.basename(shader.file).split(".")[1:]:
        return _quote(shader.file)
    return f'{{ file = {_quote(shader.file)}, stage = "{shader.stage}", entry = {_quote(shader.entry)} }}'


def _quote(text: str) -> str:
    escaped = re.sub(r'["\\]', r"\\\g<0>", text)
    return '"' + re.sub(r"[\x00-\x1f\x7f]", lambda match: f"\\u{ord(match[0]):04x}", escaped) + '"'
