"""Hover, inlay hints and go to definition, for one file as it now reads."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from shaderpipe.diagnostics import Related
from shaderpipe.lsp.notes import Note, notes_of
from shaderpipe.lsp.views import View, owners
from shaderpipe.source import outline
from shaderpipe.source.outline import Declaration
from shaderpipe.source.references import written_references
from shaderpipe.source.search import Position
from shaderpipe.source.sources import Sources
from shaderpipe.source.uses import use_at
from shaderpipe.stages.validate.unit import listing

_MOST_SHOWN = 6
_DECLARATOR = re.compile(r"\w+(?:\s*\[[^\]]*\])*")


class Cursor(NamedTuple):
    """Both count from 1, and the column in characters."""

    line: int
    column: int


class Answers:
    def __init__(self, file: str, sources: Sources, views: Sequence[View]) -> None:
        """`sources` are any that have the file. A file that several programs share may mean another thing in each."""
        self._file, self._sources, self._views = file, sources, views
        self._notes: dict[str, dict[int, list[tuple[Note, View]]]] = {}

    def hover(self, cursor: Cursor) -> str | None:
        """In Markdown."""
        sections: dict[str, list[tuple[Note, View]]] = {}
        for (file, offset), (_, root) in self._meant(cursor).items():
            notes = self._notes_in(file).get(offset, [])
            for note, view in [each for each in notes if root and each[0].root == root] or notes:
                sections.setdefault(note.text, []).append((note, view))
        texts = [_section(text, found, len(sections) > 1) for text, found in sections.items()]
        if len(texts) > _MOST_SHOWN:
            texts[_MOST_SHOWN:] = [f"And {len(texts) - _MOST_SHOWN} more."]
        return "\n\n---\n\n".join(texts) or None

    def inlays(self) -> Iterator[Related]:
        """Each is a place, and the text to show there."""
        for found in self._notes_in(self._file).values():
            if labels := list(dict.fromkeys(note.inlay for note, _ in found if note.inlay)):
                label = " or ".join(labels[:3]) + " or ..." * (len(labels) > 3)
                yield self._sources.place(self._file, _end_of(found[0][0].declaration), label)

    def definitions(self, cursor: Cursor) -> list[Related]:
        """From an include its file, from a use its declaration, and from a varying's declaration the other stage's."""
        offset = self._offset(cursor)
        for written, start, end in written_references(self._sources.files[self._file]):
            if start <= offset <= end:
                every = (self._sources, *(stage.sources for view in self._views for stage in view.stages))
                files = dict.fromkeys(each.includes.get((self._file, written)) for each in every)
                return [Related(file, 1, "") for file in files if file]
        places = []
        for (file, at), (sources, _) in self._meant(cursor).items():
            place = sources.place(file, at)
            peers = [peer._replace(message="") for note, _ in self._notes_in(file).get(at, ()) for peer in note.peers]
            is_here = (file, place.line) == (self._file, cursor.line)
            places += [each for each in peers if each != place] if is_here else []
            places += [] if is_here and places else [place]
        return list(dict.fromkeys(places))

    def _offset(self, cursor: Cursor) -> int:
        rows = self._sources.files[self._file].split(b"\n", cursor.line)[: cursor.line]
        before = rows[-1].decode(errors="replace")[: cursor.column - 1]
        return sum(len(row) + 1 for row in rows[:-1]) + len(before.encode())

    def _meant(self, cursor: Cursor) -> dict[Position, tuple[Sources, str]]:
        """Where the name at the cursor is declared, with sources that have that place, and the root of its use."""
        offset = self._offset(cursor)
        stages = {id(stage.declarations): stage for view in self._views for stage in view.stages}
        return {
            (use.declaration.statement.file, use.declaration.offset): (stage.sources, use.root)
            for stage in stages.values()
            if stage.declarations and (use := use_at(stage.declarations, self._file, offset))
        }

    def _notes_in(self, file: str) -> dict[int, list[tuple[Note, View]]]:
        if file not in self._notes:
            self._notes[file] = {}
            for view in self._views:
                for note in notes_of(view, file):
                    self._notes[file].setdefault(note.declaration.offset, []).append((note, view))
        return self._notes[file]


def _section(text: str, found: list[tuple[Note, View]], has_rivals: bool) -> str:
    peers = dict.fromkeys(peer for note, _ in found for peer in note.peers)
    rows = [f"- {each.message}, in `{each.file}{f':{each.line}' if each.line else ''}`" for each in peers]
    if len(rows) > _MOST_SHOWN:
        rows[_MOST_SHOWN:] = [f"- and {len(rows) - _MOST_SHOWN} more"]
    programs = listing(owners([view for _, view in found]), most=_MOST_SHOWN)
    roots = [f"`{note.root}`" for note, _ in found if has_rivals and note.root]
    where = f"In {programs}, through {listing(roots, most=_MOST_SHOWN)}." if roots else f"In {programs}."
    return "\n\n".join(filter(None, (text, "\n".join(rows), where)))


def _end_of(declaration: Declaration) -> int:
    """After its statement, unless that has a body or declares other names too."""
    statement = declaration.statement
    if statement.body_end > statement.head_end:
        return statement.start + len(statement.head.rstrip())
    declarator = _DECLARATOR.match(statement.code, declaration.offset)
    return declarator.end() if declarator and len(outline.declarations(statement)) > 1 else statement.end
