"""Finds where a shader's source declares a name, so that a diagnostic can point to its line."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Literal, NamedTuple, TypeVar

from shaderpipe.source import outline
from shaderpipe.source.conditions import Preprocessor
from shaderpipe.source.outline import Declaration, Statement
from shaderpipe.source.semantics import split_semantic
from shaderpipe.source.sources import Sources
from shaderpipe.source.tokens import Directive, blank_comments, blank_spans, directives

T = TypeVar("T")
Position = tuple[str, int]
"""A file, and an offset into its bytes."""
Role = Literal["input", "output", "global", "word"]


class Sought(NamedTuple):
    path: tuple[str, ...] = ()
    """From the outside in: a variable's or block's name, then members. Empty for the entry point."""
    role: Role = "global"
    """A "word" has no declaration, like a built-in or a mode: `path` is then the ways to write it, best first."""
    alias: str = ""
    """What to look for if the compiler made the name up: a varying's semantic, or a variable's struct."""


_PREDEFINED = {
    "glsl": {"VULKAN": "100", "GL_core_profile": "1"},
    "hlsl": {"__SLANG_COMPILER__": "1", "__HLSL__": "1", "__spirv__": "1"},
    "slang": {"__SLANG_COMPILER__": "1", "__SLANG__": "1", "__spirv__": "1"},
}
_OUTPUT_WORDS = {"out", "inout", "OutputVertices", "OutputPrimitives"}
_SEMANTIC = re.compile(r"(?<!:):\s*(\w+)\s*\Z")


def find(
    sought: Sought, sources: Sources, language: str, entry: str, defines: Iterable[tuple[str, str]]
) -> Position | None:
    files = {name: _read(text) for name, text in sources.files.items()}
    search = Declarations(language, entry, {name: files[name][0] for name in dict.fromkeys((sources.root, *files))})
    position = search.find(sought)
    has_branches = any(found.name.startswith(b"if") for _, each in files.values() for found in each)
    if has_branches and (search.had_choice or not position):
        live = _live(sources, Preprocessor(_PREDEFINED[language] | dict(defines)))
        position = Declarations(language, entry, live).find(sought) or position
    # A macro may have made the declaration. The best left is then where the name stands outside every function.
    if not position and sought.role != "word" and sought.path and sought.path[0]:
        return search.mention(sought.path[0])
    return position


def live_declarations(
    sources: Sources, language: str, entry: str, defines: Iterable[tuple[str, str]]
) -> "Declarations":
    """Those in every branch that the compiler may take. Two of one name may then both be there."""
    certain = {"VULKAN": "100"} if language == "glsl" else {}
    return Declarations(language, entry, _live(sources, Preprocessor(certain | dict(defines), cautious=True)))


@lru_cache(maxsize=64)
def _read(text: bytes) -> tuple[str, list[Directive]]:
    return outline.code_of(text), directives(blank_comments(text))


def _live(sources: Sources, preprocessor: Preprocessor) -> dict[str, str]:
    """The files that the compiler read, without the branches that it skipped."""
    live: dict[str, str] = {}

    def visit(file: str) -> None:
        code, found = _read(sources.files[file])
        live[file], dead, done = "", [], 0
        for directive in found:
            if not preprocessor.live:
                dead.append((done, directive.start))
            elif directive.name == b"include":
                header = sources.includes.get((file, directive.header_name or ""))
                if header and header not in live:
                    visit(header)
            preprocessor.follow(directive.name.decode(), directive.argument.decode("latin-1"))
            done = directive.end
        live[file] = blank_spans(code.encode("latin-1"), dead).decode("latin-1")

    visit(sources.root)
    for (_, written), file in sources.includes.items():
        if file and file not in live and not written.startswith(('"', "<")):
            visit(file)
    return live


class Declarations:
    def __init__(self, language: str, function: str, code: dict[str, str]) -> None:
        self.language = language
        self.function = function
        self.code = code
        self.had_choice = False

    def find(self, sought: Sought) -> Position | None:
        if sought.role == "word":
            return self.word(sought.path)
        found = self.declaration(sought)
        return (found.statement.file, found.offset) if found else None

    def declaration(self, sought: Sought) -> Declaration | None:
        """Of a member that cannot be found, that of what holds it."""
        path = [name for part in sought.path for name in part.split(".")]
        if not path:
            found = self.entry()
        elif self.language != "glsl" and sought.role != "global":
            found = self.hlsl_varying(sought, path[-1])
        else:
            found = self.variable(sought, path[0])
            for name in path[1:]:
                found = found and (self.member(found, name) or found)
        return found

    def choose(self, candidates: Iterable[Declaration]) -> Declaration | None:
        found = list(candidates)
        self.had_choice |= len({(each.statement.file, each.offset) for each in found}) > 1
        return found[0] if found else None

    def sure(self, look: Callable[[], T]) -> T | None:
        """What a search finds, unless it had to choose between two declarations, as of two namespaces."""
        self.had_choice = False
        found = look()
        return None if self.had_choice else found

    def member(self, holder: Declaration, name: str) -> Declaration | None:
        return self.choose(named(self.members(holder), name))

    def top(self, text: str) -> Iterator[Statement]:
        """The statements outside all bodies that have this text in them."""
        for file, code in self.code.items():
            if text in code:
                yield from (statement for statement in outline.statements(file, code) if statement.mentions(text))

    def declared(self, name: str, *kinds: str) -> list[Declaration]:
        return [each for each in named(self.top(name), name) if each.kind in kinds] if name else []

    def entry(self) -> Declaration | None:
        return self.choose(self.declared(self.function, "function"))

    def variable(self, sought: Sought, name: str) -> Declaration | None:
        found = self.declared(name, "variable", "block") or self.declared(name, "type")
        if sought.role != "global":
            # An input block and an output block may have one name, as `gl_PerVertex` does.
            other = "out" if sought.role == "input" else "in"
            every = self.declared(name, "variable", "block", "type")
            return self.choose(each for each in found if other not in each.words()) or self.choose(
                each for each in every if other not in each.words()
            )
        if self.language == "glsl":
            return self.choose(each for each in found if {"in", "out"}.isdisjoint(each.words()))
        entry = self.entry()
        # Slang gathers loose uniforms, global or parameters, in a block that it names itself.
        for each in (name, *sought.path[1:2]):
            if chosen := self.choose(named(entry.parameters() if entry else (), each)):
                return chosen
            if chosen := self.choose(found if each == name else self.declared(each, "variable")):
                return chosen
        return self.choose(self.declared(sought.alias, "type", "block"))

    def members(self, declaration: Declaration) -> list[Statement]:
        """Those of its own body, or else those of the struct that is its type."""
        if declaration.kind != "function" and (own := declaration.statement.members()):
            return own
        for word in declaration.words():
            if word != declaration.name and (struct := self.choose(self.declared(word, "type", "block"))):
                return struct.statement.members()
        return []

    def hlsl_varying(self, sought: Sought, name: str) -> Declaration | None:
        """A parameter of the entry point, or a field, at any depth, of a parameter or of the result."""
        entry = self.entry()
        if not entry:
            return None
        is_output = sought.role == "output"
        queue = [entry] if is_output else []
        for parameter in entry.parameters():
            for each in outline.declarations(parameter):
                words = each.words()
                if _OUTPUT_WORDS.isdisjoint(words) != is_output or "inout" in words:
                    queue.append(each)
        # A patch's constants come from another function, which an attribute names.
        if is_output and (patch := re.search(r'patchconstantfunc\s*\(\s*"(\w+)', entry.statement.head)):
            queue += self.declared(patch[1], "function")
        seen = set(queue)
        for each in queue:
            fields = [field for member in self.members(each) for field in outline.declarations(member)]
            queue += (field for field in fields if field.kind == "variable" and field not in seen)
            seen.update(fields)
        by_name = [each for each in queue if each.name == name and each.kind == "variable"]
        wanted = split_semantic(sought.alias)
        semantics = [each for each in queue if sought.alias and _semantic(each) == wanted]
        return self.choose([each for each in by_name if each in semantics] or by_name or semantics)

    def word(self, words: tuple[str, ...]) -> Position | None:
        """The first of the words, in the entry point's own attributes if it can be, and else anywhere."""
        entry = self.entry() if self.language != "glsl" else None
        spans = [(entry.statement.file, entry.statement.start, entry.statement.head_end)] if entry else []
        for scope in spans, [(file, 0, len(code)) for file, code in self.code.items()]:
            for word in words:
                found = [(file, at) for file, *span in scope for at in _occurrences(self.code[file], word, *span)]
                self.had_choice |= len(found) > 1
                # A mode is set between brackets; a variable of the same name is not.
                found.sort(key=lambda position: not _is_bracketed(self.code[position[0]], position[1]))
                if found:
                    return found[0]
        return None

    def mention(self, name: str) -> Position | None:
        for statement in self.top(name):
            is_function = any(each.kind == "function" for each in outline.declarations(statement))
            end = statement.code.rfind("(", statement.start, statement.head_end) if is_function else statement.head_end
            for offset in _occurrences(statement.code, name, statement.start, end):
                return statement.file, offset
        return None


def named(statements: Iterable[Statement], name: str) -> Iterator[Declaration]:
    for statement in statements:
        if name and statement.mentions(name):
            yield from (each for each in outline.declarations(statement) if each.name == name)


def _semantic(declaration: Declaration) -> tuple[str, int] | None:
    match = _SEMANTIC.search(declaration.statement.head)
    return split_semantic(match[1]) if match else None


def _occurrences(code: str, word: str, start: int, end: int) -> Iterator[int]:
    """HLSL ignores the case of semantics and attributes, and numbers its semantics."""
    digits = r"\d?" if word.startswith("SV_") else ""
    if word.isascii() and word.lower() not in code[start:end].lower():  # This is far quicker than the pattern.
        return iter(())
    return (match.start() for match in re.compile(rf"(?i)\b{re.escape(word)}{digits}\b").finditer(code, start, end))


def _is_bracketed(code: str, offset: int) -> bool:
    before = code[max(offset - 200, 0) : offset].rpartition(";")[2]
    return "layout" in before and before.count("(") > before.count(")")
