"""Turns a finding into a diagnostic, with the file, line and text of each declaration that it names."""

from __future__ import annotations

import re
from collections.abc import Sequence

from shaderpipe.config.settings import BINARY_LANGUAGES, Defines, Program, Shader
from shaderpipe.diagnostics import Diagnostic, Related
from shaderpipe.source.search import Sought, find
from shaderpipe.source.sources import Sources
from shaderpipe.stages.validate.declare import real_pipeline
from shaderpipe.stages.validate.finding import Finding, Setting, Subject


def locate(finding: Finding, program: Program, sources: Sequence[Sources], defines: Defines) -> Diagnostic:
    """`sources` has one item for each of the program's shaders."""
    places = [_place(subject, program, sources, defines) for subject in finding.subjects]
    first, *related = places or [Related(program.shaders[0].file, None, "")]
    hint = finding.hint
    stages = {subject.shader for subject in finding.subjects if isinstance(subject, Subject)}
    if finding.severity == "error" and len(stages) > 1 and not program.declared:
        hint = "\n".join(filter(None, (hint, real_pipeline(program))))
    diagnostic = Diagnostic(finding.severity, finding.code, finding.message)
    return at(first, diagnostic._replace(related=tuple(related), hint=hint, program=program.name))


def at(place: Related, diagnostic: Diagnostic) -> Diagnostic:
    return diagnostic._replace(file=place.file, line=place.line, source=place.source, column=place.column)


def locate_invalid(diagnostic: Diagnostic, shader: Shader, sources: Sources, defines: Defines) -> Diagnostic:
    """The validator knows no lines, but it quotes ids by the names of their declarations."""
    for name in re.findall(r"%([A-Za-z]\w*)(?:\]| = OpVariable)", diagnostic.message) if _has_text(shader) else ():
        if position := find(Sought((name,)), sources, shader.language, shader.entry, defines):
            return at(sources.place(*position), diagnostic)
    return diagnostic


def declaration(name: str, shader: Shader, sources: Sources, defines: Defines) -> Related:
    position = find(Sought((name,)), sources, shader.language, shader.entry, defines) if _has_text(shader) else None
    return sources.place(*position) if position else Related(shader.file, None, "")


def _place(subject: Subject | Setting, program: Program, sources: Sequence[Sources], defines: Defines) -> Related:
    if isinstance(subject, Setting):
        return Related(subject.file or program.config or program.shaders[0].file, subject.line, subject.note)
    shader, files = program.shaders[subject.shader], sources[subject.shader]
    for sought in (Sought(subject.path, subject.role, subject.alias), Sought()) if _has_text(shader) else ():
        if position := find(sought, files, shader.language, shader.entry, (*defines, *shader.defines)):
            return files.place(*position, subject.note)
    return Related(shader.file, None, subject.note)


def _has_text(shader: Shader) -> bool:
    return shader.language not in BINARY_LANGUAGES
