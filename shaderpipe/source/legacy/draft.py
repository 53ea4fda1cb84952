"""The files of some pipelines while they are being rewritten, and each stage's view of them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from shaderpipe.source import outline
from shaderpipe.source.conditions import Preprocessor, value_of
from shaderpipe.source.legacy.globals import Global, Variable, parse
from shaderpipe.source.sources import Sources
from shaderpipe.source.tokens import Directive, blank_comments, blank_spans, directives

_PREDEFINED = {"VULKAN": "100", "GL_core_profile": "1"}


class Unit(NamedTuple):
    """One stage of a pipeline."""

    stage: str
    """Its usual extension, such as "vert"."""
    sources: Sources
    variants: Sequence[tuple[tuple[str, str], ...]]
    """The macros of each."""
    failed: bool
    """One that compiles keeps its declarations, and the others take their numbers from it."""


class View:
    """What a stage's compiler reads, in any of its variants."""

    def __init__(self, unit: Unit, texts: dict[str, str]) -> None:
        self.stage, self.root, self.failed = unit.stage, unit.sources.root, unit.failed
        self.defined = {name for name, _ in unit.variants[0]}
        self.macros = dict(unit.variants[0])
        self.whole = {name: blank_comments(texts[name].encode("latin-1")) for name in unit.sources.files}
        """Without comments, but with the branches that are skipped."""
        self.directives = {name: directives(code) for name, code in self.whole.items()}
        self._includes = unit.sources.includes
        self._live: dict[str, set[int]] = {}
        for defines in unit.variants:
            self._follow(self.root, Preprocessor(_PREDEFINED | dict(defines)), set())
        self.code = {name: blank_spans(self.whole[name], self._skipped(name)).decode("latin-1") for name in self._live}
        """The files that it reads, without those branches."""
        self.globals = [
            found
            for name, code in self.code.items()
            for statement in outline.statements(name, outline.code_of(code.encode("latin-1")))
            if (found := parse(statement, self.macros))
        ]
        self.structs = {each.block: each for each in self.globals if each.is_struct}

    def number(self, expression: str) -> int | None:
        constants = {one.name: one.value for each in self.globals if each.storage == "const" for one in each.variables}
        return value_of(expression, (constants | self.macros).get)

    def variables(self, storage: str) -> Iterator[tuple[Global, Variable]]:
        """Those that are no block."""
        plain = (each for each in self.globals if each.storage == storage and not each.block)
        return ((each, one) for each in plain for one in each.variables)

    def find(self, pattern: str) -> Iterator[tuple[str, re.Match[str]]]:
        return ((name, match) for name, code in self.code.items() for match in re.finditer(pattern, code))

    def condition_at(self, file: str, offset: int) -> list[Directive]:
        """The latest directive of each condition that is open there, from the outside in, with its `#if` first."""
        stack: list[list[Directive]] = []
        for each in (each for each in self.directives[file] if each.start < offset):
            if each.nesting > 0:
                stack.append([each])
            elif stack and each.nesting < 0:
                stack.pop()
            elif stack and each.name in (b"else", b"elif"):
                stack[-1].append(each)
        return [each for level in stack for each in level]

    def after_preamble(self) -> int:
        """The offset in the root of the line that follows `#version` and the extensions."""
        end, depth, waiting = -1, 0, False
        first = min((each.start for each in self.globals if each.file == self.root), default=len(self.code[self.root]))
        for each in self.directives[self.root]:
            depth += each.nesting
            waiting |= each.name in (b"version", b"extension") and each.start < first
            if waiting and not depth:
                end, waiting = each.end, False
            elif each.name == b"include" and not depth:
                break
        return end + 1

    def _follow(self, file: str, preprocessor: Preprocessor, visited: set[str]) -> None:
        visited.add(file)
        live = self._live.setdefault(file, {0})
        for count, each in enumerate(self.directives[file], 1):
            argument = each.argument.decode("latin-1")
            if preprocessor.live and each.name == b"include":
                header = self._includes.get((file, each.header_name or ""))
                if header and header not in visited:
                    self._follow(header, preprocessor, visited)
            elif preprocessor.live and each.name == b"define" and (macro := re.match(r"(?s)(\w+)(.*)", argument)):
                self.macros[macro[1]] = macro[2].strip()
            preprocessor.follow(each.name.decode(), argument)
            if preprocessor.live:
                live.add(count)

    def _skipped(self, file: str) -> Iterator[tuple[int, int]]:
        """The text after the nth directive is numbered n."""
        found = self.directives[file]
        ends = [*(each.end for each in found), len(self.whole[file])]
        return ((ends[at - 1], ends[at]) for at in range(1, len(ends)) if at not in self._live[file])


class Draft:
    """Text is held as Latin-1, which has a character for each byte."""

    def __init__(self, pipelines: Sequence[Sequence[Unit]]) -> None:
        self._units = pipelines
        units = [unit for pipeline in pipelines for unit in pipeline]
        self.texts = {name: text.decode("latin-1") for unit in units for name, text in unit.sources.files.items()}
        self.needs: dict[str, dict[str, None]] = {}
        """By file, a few words on each kind of change."""
        self._edits: dict[str, dict[tuple[int, int], list[str]]] = {}
        self.pipelines = self._views()

    def failed(self) -> Iterable[View]:
        return (view for pipeline in self.pipelines for view in pipeline if view.failed)

    def edit(self, file: str, start: int, end: int, new: str, need: str) -> None:
        """Stages that share a file ask for the same edits. Of two for one span the first stands; insertions add up."""
        known = self._edits.setdefault(file, {}).setdefault((start, end), [])
        if not known or (start == end and new not in known):
            known.append(new)
        self.needs.setdefault(file, {})[need] = None

    def replace(self, declared: Global, statements: Sequence[str], need: str) -> None:
        """With a line for each line of the statements. With none, the declaration's lines go, and its comment."""
        text, start, end = self.texts[declared.file], declared.start, declared.end
        before = text[text.rfind("\n", 0, start) + 1 : start]
        after = re.compile(r"[ \t]*(?://.*)?(?:\n|\Z)").match(text, end)
        if not statements and after and not before.strip():
            start, end = start - len(before), after.end()
        indent = "" if before.strip() else before
        self.edit(declared.file, start, end, "\n".join(statements).replace("\n", f"\n{indent}"), need)

    def unused_name(self, wanted: str) -> str:
        """The same for each stage."""
        while any(re.search(rf"\b{wanted}\b", code) for view in self.failed() for code in view.code.values()):
            wanted += "_" if wanted[-1] != "_" else "1"
        return wanted

    def commit(self) -> None:
        """Make the edits, and read the result."""
        for file, edits in self._edits.items():
            text, parts, done = self.texts[file], list[str](), 0
            for (start, end), new in sorted(edits.items()):
                if start >= done:
                    parts += (text[done:start], "\n" * (start > len(text)), *new)
                    done = end
            self.texts[file] = "".join(parts) + text[done:]
        if self._edits:
            self._edits, self.pipelines = {}, self._views()

    def _views(self) -> list[list[View]]:
        return [[View(unit, self.texts) for unit in pipeline] for pipeline in self._units]
