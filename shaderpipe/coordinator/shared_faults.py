"""Makes one diagnostic of what several programs say about one mistake in a file that they share."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress

from shaderpipe.coordinator.discover import Catalogue
from shaderpipe.coordinator.inputs import InputReader
from shaderpipe.coordinator.state import Record
from shaderpipe.diagnostics import Diagnostic
from shaderpipe.source.gather import Unreadable

# What these say of a line does not depend on who included it.
_OF_THE_TEXT = ("compile-error", "compile-warning", "missing-file", "differs-from-dxc", "needs-dxc")
_VARIANTS = r"(?m) \(in (?:every variant|\d+ of \d+ variants: .*)\)$"


def without_repeats(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    distinct: dict[Diagnostic, Diagnostic] = {}
    for each in diagnostics:
        key = each._replace(program=None)
        if each.code in _OF_THE_TEXT and each.line:
            key = key._replace(message=re.sub(_VARIANTS, "", each.message), related=(), hint=None)
        # One program's variants say nothing of another's.
        if distinct.setdefault(key, each).message != each.message:
            distinct[key] = distinct[key]._replace(message=key.message)
    return list(distinct.values())


class JointAdvice:
    """Each program numbers its own OpenGL shaders. Where programs share a file, they must be numbered together."""

    def __init__(self) -> None:
        self._records: dict[str, Record] = {}
        self._advice: dict[str | None, Diagnostic] = {}

    def apply(
        self, found: list[Diagnostic], catalogue: Catalogue, records: Mapping[str, Record], inputs: InputReader
    ) -> list[Diagnostic]:
        advice = [each for each in found if each.code == "opengl-glsl"]
        if len({(each.file, each.message) for each in advice}) == len({each.file for each in advice}):
            return found
        concerned = {each.program: records[each.program] for each in advice if each.program}
        if concerned != self._records:
            self._records, self._advice = concerned, {}
            with suppress(Unreadable):
                self._advice = _advise(concerned, catalogue, inputs)
        return [
            self._advice.get(each.file, each)._replace(program=each.program) if each.code == "opengl-glsl" else each
            for each in found
        ]


def _advise(records: dict[str, Record], catalogue: Catalogue, inputs: InputReader) -> dict[str | None, Diagnostic]:
    from shaderpipe.stages.causes.opengl import proposals_for

    programs = []
    for name, record in records.items():
        program, faulty = (
            catalogue.programs[name],
            {each.file for each in record.diagnostics if each.severity == "error"},
        )
        sources = [inputs.sources(program.for_stage(s.defines), s.file, s.language, set()) for s in program.shaders]
        programs.append((program, sources, {at for at, each in enumerate(sources) if faulty & each.files.keys()}))
    return {file: each.diagnostic() for file, each in proposals_for(programs).items()}
