"""Writes the config lines that would build some skipped files: a pattern where one is exact, and else their names."""

import posixpath
from collections.abc import Iterable, Mapping
from itertools import chain, count
from typing import NamedTuple

from shaderpipe.config.resolve import Settings
from shaderpipe.config.spelling import program_header, quoted
from shaderpipe.coordinator.discover import Catalogue
from shaderpipe.coordinator.skipped.guess import Entry, guess
from shaderpipe.diagnostics import Diagnostic
from shaderpipe.spirv.stage import Stage

_MOST_NAMED = 5
_MOST_TABLES = 12


class _Member(NamedTuple):
    file: str
    entry: Entry
    language: str
    """Empty if the file's name says it."""
    ending: str = ""


class Suggestion(NamedTuple):
    files: list[str]
    tables: list[list[str]]

    def note(self) -> Diagnostic:
        first, *others = self.files
        message, them = "this file looks like a shader, and is not built", "it"
        if others:
            named = ", ".join(others[:_MOST_NAMED]) + f" and {len(others) - _MOST_NAMED} more" * (
                len(others) > _MOST_NAMED
            )
            message, them = f"{message}; nor {'are' if others[1:] else 'is'} {named}", "them"
        rows = [f"    {row}" for table in self.tables[:_MOST_TABLES] for row in table]
        rows += [f"    # The next build shows {len(self.tables) - _MOST_TABLES} more."] * (
            len(self.tables) > _MOST_TABLES
        )
        opening = f"to build {them}, use a stage's extension (.vert, .frag, .comp.hlsl) or add this to the config:"
        closing = f"To leave {them} out, list {them} in `exclude` under [project]."
        return Diagnostic("note", "skipped-file", message, first, hint="\n".join((opening, *rows, closing)))


def suggestion(settings: Settings, catalogue: Catalogue, texts: Mapping[str, bytes]) -> Suggestion:
    """Of the files, only those that have an entry point."""
    sources: dict[str, dict[str, list[_Member]]] = {}
    for file, text in texts.items():
        if found := guess(file, text):
            below, language = catalogue.unclaimed[file], "hlsl" if found.is_hlsl else "glsl"
            folder = posixpath.dirname(below)
            stem = posixpath.join(folder, found.stem) if found.stem else folder or "shader"
            told = file.endswith((f".{language}", ".slang")) or language == settings.template.options.language
            members = sources.setdefault(file.removesuffix(below), {}).setdefault(stem, [])
            members += (_Member(file, each, "" if told else language, found.ending) for each in found.entries)
    writer = _Writer(settings, catalogue)
    tables = [table for prefix, stems in sources.items() for table in writer.tables(prefix, stems)]
    files = {each.file for stems in sources.values() for members in stems.values() for each in members}
    return Suggestion(sorted(files), tables)


class _Writer:
    def __init__(self, settings: Settings, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self._taken = {name.lower() for name in (*catalogue.programs, *catalogue.broken)}
        self._taken |= {name.lower() for each in settings.document.every() for name in each.data.get("programs", ())}
        self._every = [*catalogue.unclaimed, *(s.file for each in catalogue.programs.values() for s in each.shaders)]

    def tables(self, prefix: str, stems: dict[str, list[_Member]]) -> list[list[str]]:
        """For the files of one source folder."""
        programs = {
            name: (stem, each) for stem, members in stems.items() for name, each in self._programs(stem, members)
        }
        members = [each for _, own in programs.values() for each in own]
        misnamed = {each.ending for name, (stem, own) in programs.items() if name != stem for each in own}
        endings: dict[str, list[_Member]] = {}
        for ending in dict.fromkeys(each.ending for each in members if each.ending and "*" not in self._taken):
            own = [each for each in members if each.ending == ending]
            matched = {file for file in self._every if file.startswith(prefix) and file.endswith(ending)}
            alike = len({each.entry for each in own}) == 1 and not any(each.language for each in own)
            if alike and matched == {each.file for each in own} and ending not in misnamed:
                endings[ending] = own
        # A program that is declared by name comes before a pattern.
        named = {name: own for name, (_, own) in programs.items() if any(each.ending not in endings for each in own)}
        tables = [_table(name, own) for name, own in named.items()]
        stages = []
        for ending, own in endings.items():
            if any(each not in chain(*named.values()) for each in own):
                deep = "**/" * any("/" in each.file.removeprefix(prefix) for each in own)
                stages.append(own[0]._replace(file=f"{prefix}{deep}*{ending}"))
        self._taken.update("*" * bool(stages))
        return [_table("*", stages)] * bool(stages) + tables

    def _programs(self, stem: str, members: list[_Member]) -> Iterable[tuple[str, list[_Member]]]:
        graphics = [each for each in members if each.entry.stage.pipeline == "graphics"]
        groups = [[each] for each in members if each not in graphics]
        if graphics:
            # The files of this stem that are found by their extensions belong to the same pipeline.
            found = self._catalogue.programs.get(stem)
            shaders = found.shaders if found and not found.declared else ()
            partners = [_Member(each.file, Entry(each.stage, each.entry), "") for each in shaders]
            if partners and _is_one_pipeline(partners + graphics):
                self._taken.discard(stem.lower())
                graphics = partners + graphics
            groups[:0] = [graphics] if _is_one_pipeline(graphics) else [[each] for each in graphics]
        for group in groups:
            entry = group[0].entry
            other = f"{stem}_{entry.stage.extension if entry.name == 'main' else entry.name}"
            names = chain((stem, other), (f"{other}{number}" for number in count(2)))
            name = next(each for each in names if each.lower() not in self._taken)
            self._taken.add(name.lower())
            yield name, group


def _is_one_pipeline(members: list[_Member]) -> bool:
    stages = {each.entry.stage for each in members}
    languages = {each.language for each in members}
    return len(stages) == len(members) and len(languages - {""}) < 2 and all(s.pipeline == "graphics" for s in stages)


def _table(name: str, members: list[_Member]) -> list[str]:
    stages = {each.entry.stage for each in members}
    whole = Stage.VERTEX in stages and (Stage.TESS_CONTROL in stages) == (Stage.TESS_EVALUATION in stages)
    items = [_stage(each) for each in sorted(members, key=lambda each: each.entry.stage.order)]
    rows = [f"stages = [{items[0]}]"] if len(items) == 1 else ["stages = [", *(f"    {each}," for each in items), "]"]
    rows += [f'language = "{language}"' for language in sorted({each.language for each in members} - {""})]
    rows += ["partial = true  # the game supplies the other stages"] * (not whole and stages != {Stage.COMPUTE})
    return [program_header(name), *rows]


def _stage(member: _Member) -> str:
    stage, name, macro = member.entry
    fields = [f"file = {quoted(member.file)}", f'stage = "{stage}"']
    fields += [f"entry = {quoted(name)}"] * (name != "main") + [f"defines = {{ {macro} = 1 }}"] * bool(macro)
    return f"{{ {', '.join(fields)} }}"
