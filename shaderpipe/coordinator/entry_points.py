"""Finds the entry points that HLSL, Slang, SPIR-V and DXBC files mark as such, and remembers them between builds.

A file with no directive and no macro is read as it stands. For any other, Slang's preprocessor has the say.
"""

import json
import re
from collections.abc import Iterable
from typing import NamedTuple

from shaderpipe.cache.keys import digest_of, key_of
from shaderpipe.compilers.dxbc.container import Container, Refused
from shaderpipe.compilers.job import ScanJob
from shaderpipe.config.settings import Compiler, Language, Program
from shaderpipe.coordinator.inputs import InputReader, defines_in, search_of
from shaderpipe.coordinator.runner import Runner
from shaderpipe.diagnostics import Diagnostic
from shaderpipe.files.recorder import Files
from shaderpipe.source import macros
from shaderpipe.source.functions import functions, stage_attributes
from shaderpipe.source.gather import Unreadable
from shaderpipe.source.sources import Sources
from shaderpipe.source.tokens import directives, open_comment, without_comments, words
from shaderpipe.spirv import SpirvError
from shaderpipe.spirv.stage import STAGE_BY_GLSLC_NAME, STAGE_BY_NAME, Stage
from shaderpipe.stages.compile import Steps
from shaderpipe.stages.log import DiagnosticLog
from shaderpipe.stages.variants import combinations_or_first, defines_of, visible_axes

_PRAGMA_STAGES = STAGE_BY_GLSLC_NAME | {"raygen": Stage.RAY_GENERATION}

Remembered = dict[str, tuple[dict[str, str], list[tuple[str, str]]]]
"""By a digest of a file's name and settings: the digest of each path that was read, and the stages and names found."""


class Marked(NamedTuple):
    entries: list[tuple[Stage, str]] | None
    """In the order of the source. None if the file is too broken to tell, and then a diagnostic says why."""
    diagnostics: tuple[Diagnostic, ...] = ()


class Question(NamedTuple):
    program: Program
    """Whose settings the file is read with."""
    file: str
    language: Language
    unknown: bool = False
    """Whether it is declared, and neither the config nor its name gives its stage."""


class EntryPoints:
    def __init__(self, inputs: InputReader, runner: Runner, files: Files, remembered: Remembered) -> None:
        self.paths: set[str] = set()
        """All that the answers depend on."""
        self.remembered: Remembered = {}
        self._inputs, self._runner, self._files, self._before = inputs, runner, files, remembered

    def find(self, questions: Iterable[Question]) -> list[Marked]:
        """The files that need a compiler are scanned side by side."""
        answers: list[Marked] = []
        settings: dict[int, str] = {}

        def task(question: Question, key: str, at: int) -> Steps[None]:
            paths: set[str] = set()
            try:
                answers[at] = entries, diagnostics = yield from self._read(question, paths)
            except Unreadable as problem:
                answers[at] = entries, diagnostics = Marked(None, (problem.diagnostic,))
            self.paths |= paths
            if entries is not None and not diagnostics:
                digests = {path: self._files.seen[path][1] for path in paths}
                self.remembered[key] = digests, [(stage.value, name) for stage, name in entries]

        for question in questions:
            program, file, language, unknown = question
            answers.append(Marked([]))
            if language != "glsl" or unknown:
                if id(program) not in settings:
                    settings[id(program)] = repr((program.options, program.axes, program.exclude, program.limits))
                key = digest_of({file: language, "": settings[id(program)]})
                if (known := self._recall(key)) is not None:
                    answers[-1] = Marked(known)
                else:
                    self._runner.start(task(question, key, len(answers) - 1))
        self._runner.wait()
        return answers

    def _recall(self, key: str) -> list[tuple[Stage, str]] | None:
        if key not in self._before:
            return None
        digests, entries = self._before[key]
        seen = self._files.seen
        if not all(path in seen and seen[path][1] == digest for path, digest in digests.items()):
            return None
        self.paths.update(digests)
        self.remembered[key] = self._before[key]
        return [(Stage(stage), name) for stage, name in entries]

    def _read(self, question: Question, paths: set[str]) -> Steps[Marked]:
        program, file, language, _ = question
        sources = self._inputs.sources(program, file, language, paths)
        if language == "glsl":
            return _of_pragma(sources)
        if language == "spirv":
            return _of_module(sources)
        if language == "dxbc":
            return _of_byte_code(sources)
        if hidden := _hidden_by_open_comment(sources):
            return Marked(None, (hidden,))
        text, known = (
            sources.files[file],
            self._inputs.reader.macros(sources.files, search_of(program, language).defines),
        )
        code, attributes = without_comments(text), stage_attributes(text)
        if not attributes and not any(
            b"hader" in body and b"(" in body for body in macros.reachable(code, known).values()
        ):
            return Marked([])
        if not directives(code) and words(code).isdisjoint(known):
            entries = [(STAGE_BY_NAME[stage], name) for name, stage in functions(code) if stage in STAGE_BY_NAME]
            if len(entries) == len(attributes):
                return Marked(entries)
        return (yield from self._scan(question, sources, len(attributes), paths))

    def _scan(self, question: Question, sources: Sources, most: int, paths: set[str]) -> Steps[Marked]:
        """An entry point of any variant is one of the program, and a variant that lacks it fails to compile."""
        program, _, language, _ = question
        compiler = program.options.compiler(language)
        if compiler.kind != "bundled":
            compiler = Compiler(flags=tuple(f"-D{name}={value or 1}" for name, value in defines_in(compiler)))
        tool = self._inputs.toolchain.tool(compiler, language)
        paths.update(tool.paths)
        base = ScanJob(
            sources, language, program.options.target, program.options.defines, tool.compiler, program.limits
        )
        visible = visible_axes(program.axes, base)
        variants = combinations_or_first(program)
        first, *rest = dict.fromkeys(defines_of(program, values, visible) for values in variants)

        entries: dict[tuple[Stage, str], None] = {}
        log = DiagnosticLog(program, False, [sources])
        for batch in ([first], rest):
            jobs = {key_of(job, tool.identity): job for job in (base._replace(defines=each) for each in batch)}
            outcomes = yield {**jobs}
            for output, diagnostics in map(outcomes.__getitem__, jobs):
                entries.update(((Stage(stage), name), None) for stage, name in json.loads(output or "[]"))
                for diagnostic in diagnostics:
                    log.add(sources.explain(diagnostic))
            if log.failed or len(entries) >= max(most, 1):
                break
        return Marked(
            None if log.failed else list(entries), tuple(each._replace(program=None) for each in log.diagnostics())
        )


def _hidden_by_open_comment(sources: Sources) -> Diagnostic | None:
    """Slang takes the end of a file for the end of a comment, so a half-typed one would remove a program in silence."""
    for file, text in sources.files.items():
        start = open_comment(text) if b"hader" in text else None
        if start is not None and re.search(rb"\[\s*[sS]hader", text[start:]):
            message, line = "this comment never ends, and hides an entry point", text.count(b"\n", 0, start) + 1
            return sources.explain(Diagnostic("error", "compile-error", message, file, line, hint="close it with */"))
    return None


def _of_pragma(sources: Sources) -> Marked:
    """glslc's way to give the stage. Where there are several, a macro may choose, and the config must say."""
    found = (each for text in sources.files.values() for each in directives(without_comments(text)))
    pragmas = (
        re.fullmatch(rb"shader_stage\s*\(\s*(\w+)\s*\)", each.argument) for each in found if each.name == b"pragma"
    )
    stages = {_PRAGMA_STAGES.get(match[1].decode()) for match in pragmas if match}
    return Marked([(stage, "main") for stage in stages if stage and len(stages) == 1])


def _of_byte_code(sources: Sources) -> Marked:
    try:
        return Marked([(Container(sources.files[sources.root]).stage, "main")])
    except Refused as refusal:
        return Marked(None, (sources.explain(refusal.diagnostic),))


def _of_module(sources: Sources) -> Marked:
    from shaderpipe.reflect import reflect

    try:
        return Marked([(entry.stage, entry.name) for entry in reflect(sources.files[sources.root]).entry_points])
    except SpirvError as error:
        return Marked(None, (Diagnostic("error", "invalid-spirv", str(error), sources.root),))
