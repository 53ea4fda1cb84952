"""Finds the columns of a compiler's messages.

glslang gives only lines, and Slang sees HLSL only after we have rewritten it. But a compiler that can name a line can
name a token too, if we compile once more with each token of that line on a line of its own.
"""

import re
from collections.abc import Callable, Iterator
from itertools import accumulate

from shaderpipe.compilers.job import CompileJob, Outcome
from shaderpipe.diagnostics import Diagnostic
from shaderpipe.source.meaning import TOKEN
from shaderpipe.source.sources import Sources
from shaderpipe.source.tokens import blank_comments, directives, replace_spans


def with_columns(job: CompileJob, outcome: Outcome, compile: Callable[[CompileJob], Outcome]) -> Outcome:
    """Only a compile that has failed is run again, and never as a command."""
    lines = {
        name: _Lines(job.sources, name) for name in job.sources.files.keys() & {e.file for e in outcome.diagnostics}
    }
    said = [_plain(each, lines[each.file], job) if each.file in lines else each for each in outcome.diagnostics]
    lacking = [each for each in said if each.column is None and each.code == "compile-error" and each.file in lines]
    if lacking and job.compiler.kind != "command":
        said = list(_asking_again(job, said, lacking, lines, compile))
    return outcome._replace(diagnostics=tuple(said))


class _Lines:
    def __init__(self, sources: Sources, file: str) -> None:
        self._sources, self._file = sources, file
        text = sources.files[file]
        self._code = blank_comments(text)
        self.starts = [0, *accumulate(len(row) + 1 for row in text.split(b"\n"))]
        self._directives = {line for each in directives(self._code) for line in range(each.line, each.next_line)}

    def span(self, line: int | None) -> tuple[int, int]:
        """Empty for a line that the file does not have, as `#line` can make up."""
        return (self.starts[line - 1], self.starts[line] - 1) if line and line < len(self.starts) else (0, 0)

    def tokens(self, line: int | None) -> list[re.Match[bytes]]:
        return [] if line in self._directives else list(TOKEN.finditer(self._code, *self.span(line)))

    def occurrences(self, word: str, line: int | None) -> list[int]:
        edges = (rb"(?<!\w)", rb"(?!\w)") if word.isidentifier() else (b"", b"")
        pattern = re.compile(re.escape(word.encode(errors="replace")).join(edges))
        return [each.start() for each in pattern.finditer(self._code, *self.span(line))]

    def column(self, offset: int) -> int | None:
        return self._sources.place(self._file, offset).column


def _plain(said: Diagnostic, lines: _Lines, job: CompileJob) -> Diagnostic:
    """With the column that can be told without compiling."""
    if said.column and job.compiler.kind != "bundled":  # DXC counts bytes.
        start, end = lines.span(said.line)
        return said._replace(column=lines.column(min(start + said.column - 1, end)) if end else None)
    # glslang starts a message with the token at which it stood.
    quoted = re.match(r"'([^']+)':", said.message) if job.language == "glsl" and not said.column else None
    found = lines.occurrences(quoted[1], said.line) if quoted else []
    return said._replace(column=lines.column(found[0])) if len(found) == 1 else said


def _asking_again(
    job: CompileJob,
    said: list[Diagnostic],
    lacking: list[Diagnostic],
    lines: dict[str, _Lines],
    compile: Callable[[CompileJob], Outcome],
) -> Iterator[Diagnostic]:
    files = dict(job.sources.files)
    # By a file and a line of the text that is spread out: the author's line, and the offset of the token.
    origins: dict[tuple[str | None, int | None], tuple[int, int]] = {}
    for name, own in lines.items():
        cuts: list[int] = []
        for line in sorted({each.line or 0 for each in lacking if each.file == name}):
            for token in own.tokens(line):
                cuts.append(token.start())
                origins[name, line + len(cuts)] = line, token.start()
        files[name] = replace_spans(files[name], ((cut, cut, b"\n") for cut in cuts))
    offsets: dict[tuple[str | None, int | None, str], int] = {}
    for again in compile(job._replace(sources=job.sources._replace(files=files))).diagnostics if origins else ():
        if origin := origins.get((again.file, again.line)):
            offsets.setdefault((again.file, origin[0], again.message), origin[1])
    for each in said:
        offset = offsets.get((each.file, each.line, each.message))
        yield each if offset is None or each.column else each._replace(column=lines[each.file or ""].column(offset))
