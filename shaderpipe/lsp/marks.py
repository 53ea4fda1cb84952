"""Decides in which files, and at which lines, a project's diagnostics are shown."""

import os
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import islice

from shaderpipe.config.settings import Program
from shaderpipe.diagnostics import Diagnostic, Related
from shaderpipe.lsp.session import Session
from shaderpipe.source.references import written_references
from shaderpipe.source.sources import Sources
from shaderpipe.source.tokens import blank_comments, directives
from shaderpipe.stages.validate.locate import at

_MOST_FAILED = 4


def remark(path: str, message: str, *related: Related, hint: str | None = None) -> Diagnostic:
    """Why a document is not being checked."""
    return Diagnostic("note", "", message, path, 1, related=related, hint=hint)


def marks_of(session: Session, documents: Mapping[str, bytes], own: Collection[str]) -> Iterator[Diagnostic]:
    """With absolute paths. `documents` are all that are open, and `own` the shaders among them that it answers for."""
    if (summary := session.summary) is None:
        return
    found = [_at_real_line(each._replace(program=None), session, documents) for each in summary.result.diagnostics]
    errors = [each for each in found if each.severity == "error"]
    marks = [*found, *_once(mirror for each in found for mirror in _mirrors(each))]
    if summary.aborted:
        cause = _as_related(errors[0], errors[0].message)
        marks += (remark(path, f"This file is not checked: {errors[0].message}", *cause) for path in own)
    elif errors:
        marks += _once(mark for path in documents for mark in _at_includes(session, path))
    if not (summary.aborted or summary.waiting):
        message = "This file is not checked, as no program has it as a stage or includes it."
        for path in (each for each in own if not session.reads(each)):
            advice = (each.hint for each in summary.notes if os.path.basename(path) in f"{each.file} {each.message}")
            # A file that is broken may be one that includes it.
            if (hint := next(advice, None)) or not errors:
                marks.append(remark(path, message, hint=hint))
    for mark in marks:
        related = tuple(each._replace(file=session.path(each.file)) for each in mark.related)
        yield mark._replace(file=mark.file and session.path(mark.file), related=related)


def _once(marks: Iterable[Diagnostic]) -> Iterable[Diagnostic]:
    """Several programs may lead to one place, in words that differ only by their variants."""
    distinct: dict[object, Diagnostic] = {}
    for mark in marks:
        distinct.setdefault((mark.file, mark.line, mark.code, *(each[:2] for each in mark.related)), mark)
    return distinct.values()


def _at_real_line(said: Diagnostic, session: Session, documents: Mapping[str, bytes]) -> Diagnostic:
    """A compiler counts lines as `#line` tells it to."""
    text = documents.get(session.path(said.file)) if said.file and said.code.startswith("compile") else None
    if not (text and said.line and re.search(rb"#\s*line\b", text)):
        return said
    rows = text.splitlines()
    numbers = list(range(1, len(rows) + 1))
    for each in directives(blank_comments(b"\n".join(rows))):
        if each.name == b"line" and (start := re.match(rb"\d{1,9}", each.argument)):
            numbers[each.next_line - 1 :] = range(int(start[0]), int(start[0]) + len(rows) + 1 - each.next_line)
    if numbers.count(said.line) != 1:
        return said
    row = numbers.index(said.line)
    return said._replace(line=row + 1, source=rows[row].decode(errors="replace"), column=None)


def _as_related(diagnostic: Diagnostic, message: str) -> tuple[Related, ...]:
    file = diagnostic.file
    return (Related(file, diagnostic.line, message, diagnostic.source, diagnostic.column),) if file else ()


def _mirrors(diagnostic: Diagnostic) -> Iterator[Diagnostic]:
    """Two stages that disagree may be mended in either, and the author may have only the other one open."""
    for other in () if diagnostic.code.startswith("compile") else diagnostic.related:
        if other.file != diagnostic.file and other.line:
            yield at(other, diagnostic)._replace(related=_as_related(diagnostic, "the other declaration"))


def _at_includes(session: Session, document: str) -> Iterator[Diagnostic]:
    """A compile error in a header, at the line of this document that leads to that header."""
    for program, errors in islice(_failures(session, document), _MOST_FAILED):
        for file, sources in session.sources(document, program):
            for written, start, _ in written_references(sources.files[file]):
                reached = _reached(sources, sources.includes.get((file, written))) - {file}
                if error := next((each for each in errors if each.file in reached), None):
                    message = f"in {error.file}{f':{error.line}' if error.line else ''}: {error.message}"
                    mark = error._replace(message=message, related=_as_related(error, error.message), program=None)
                    yield at(sources.place(file, start), mark)


def _failures(session: Session, document: str) -> Iterator[tuple[Program | None, list[Diagnostic]]]:
    """With no program, if the document is too broken for its entry points to be found."""
    builder, users = session.builder, session.users(document)
    said = ((each, builder.state.records[each.name].diagnostics) for each in users)
    catalogue = builder.catalogue
    is_unread = catalogue and any(session.path(file) == document for file in catalogue.unread)
    for program, diagnostics in [(None, tuple(catalogue.diagnostics))] if catalogue and is_unread else said:
        if errors := [each for each in diagnostics if each.code == "compile-error"]:
            yield program, errors


def _reached(sources: Sources, header: str | None) -> set[str]:
    reached = {header} if header else set()
    while more := {file for (by, _), file in sources.includes.items() if file and by in reached} - reached:
        reached |= more
    return reached
