"""A program's whole result as bytes, which is how it leaves a worker and how it is cached.

u32 length of the index | the index as JSON | the facts | the manifest's entry | each distinct file
"""

import json
from collections.abc import Mapping
from itertools import accumulate, pairwise
from typing import NamedTuple

from shaderpipe.codegen import manifest
from shaderpipe.compilers.job import Outcome
from shaderpipe.diagnostics import Diagnostic
from shaderpipe.files.staged import Content
from shaderpipe.stages.program import ProgramOutput


class Outputs(NamedTuple):
    files: Mapping[str, Content]
    """As in `Generated`."""
    entry: str
    """For the manifest."""
    revision: int


class ProgramResult(NamedTuple):
    """A `ProgramOutput` as it is read back."""

    outputs: Outputs | None
    diagnostics: tuple[Diagnostic, ...]
    keys: list[list[str]]
    facts: bytes = b""
    retry: bool = True


def encode(built: ProgramOutput) -> tuple[bytes, list[bytes]]:
    """All but the files, and the files that follow it. They are not joined, since a pack can be very large."""
    files, entry, revision = built.generated or ({}, None, None)
    distinct: dict[bytes, int] = {}
    numbers = {name: distinct.setdefault(data, len(distinct)) for name, data in files.items()}
    about = [built.facts, manifest.entry_text(entry).encode() if entry else b""]
    index = json.dumps([list(map(len, (*about, *distinct))), numbers, revision, built.keys, built.retry]).encode()
    return b"".join((len(index).to_bytes(4, "little"), index, *about)), list(distinct)


def decode(outcome: Outcome, staged: Mapping[str, Content] | None = None) -> ProgramResult:
    """An outcome with no output is that of a worker that died. One without its files needs them `staged`."""
    if outcome.output is None:
        return ProgramResult(None, outcome.diagnostics, [])
    data = memoryview(outcome.output)
    start = 4 + int.from_bytes(data[:4], "little")
    sizes, numbers, revision, keys, retry = json.loads(str(data[4:start], "ascii"))
    facts, entry, *files = (data[begin:end] for begin, end in pairwise(accumulate(sizes, initial=start)))
    outputs = None
    if revision is not None:
        outputs = Outputs(
            staged or {name: files[at] for name, at in numbers.items()}, str(entry, "ascii"), int(revision)
        )
    return ProgramResult(outputs, outcome.diagnostics, keys, bytes(facts), bool(retry))


def is_sound(outcome: Outcome, identifier: str, foreign: bool) -> bool:
    """Whether a stored result can be read and names only outputs. A `foreign` one must agree with its entry too."""
    try:
        outputs, _, keys, _, _ = decode(outcome)
        if not all(type(key) is str for stage in keys for key in stage):
            return False
        if outputs and foreign:
            entry = json.loads(outputs.entry)
            if (entry["identifier"], entry["files"]) != (identifier, sorted(outputs.files)) or "\n" in outputs.entry:
                return False
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
        return False
    return not outputs or all(map(manifest.is_output, outputs.files))
