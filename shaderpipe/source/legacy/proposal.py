"""Runs the steps in order, and puts each changed file into words."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import partial

from shaderpipe.diagnostics import Diagnostic
from shaderpipe.source.legacy import numbers, uniforms, words
from shaderpipe.source.legacy.draft import Draft, Unit

_STEPS = (
    words.raise_version,
    words.expand_ftransform,
    words.rename,
    uniforms.name_structs,
    uniforms.free_samplers,
    uniforms.gather,
    numbers.drop_unfed_inputs,
)
_HINT = "replace the lines marked - with those marked +; their numbers agree with the other stages'"
_MORE_HINTS = {
    uniforms.BLOCK: "The game must then fill each block as one buffer, in place of setting uniforms by name.",
    words.VERSION: 'To go on drawing with OpenGL, add "opengl" or "gles" to `apis` under [compile].',
}


class Proposal:
    """One file, as it is and as it should be."""

    def __init__(self, file: str, old: bytes, new: bytes, needs: Sequence[str]) -> None:
        self.file, self.text, self.needs = file, new, needs
        self._old, self._new = old.split(b"\n"), new.split(b"\n")
        self._steps = SequenceMatcher(None, self._old, self._new, autojunk=len(self._old) > 2000).get_opcodes()

    def old_line(self, line: int) -> int:
        """Where a line of the new text came from."""
        for _, start, end, first, last in self._steps:
            if first < line <= last:
                return min(start + line - first, max(end, start + 1))
        return len(self._old)

    def diagnostic(self) -> Diagnostic:
        *most, last = self.needs
        needs = f"{', '.join(most)} and {last}" if most else last
        is_old = words.VERSION in self.needs
        opening = "this GLSL is written for OpenGL; for Vulkan it" if is_old else "unlike OpenGL's GLSL, Vulkan's"
        message = "\n".join((f"{opening} needs {needs}", *self._rows()))
        hint = "\n".join((_HINT, *(more for need, more in _MORE_HINTS.items() if need in self.needs)))
        line = next(start + 1 for step, start, *_ in self._steps if step != "equal")
        source = self._old[min(line, len(self._old)) - 1].decode(errors="replace")
        return Diagnostic("error", "opengl-glsl", message, self.file, line, source, hint=hint)

    def _rows(self) -> Iterator[str]:
        """Every number is that of a line in the file as it is. A new line without one follows the row above it."""
        width = len(str(len(self._old)))
        for _, start, end, first, last in (each for each in self._steps if each[0] != "equal"):
            old = [(f"{at + 1:{width}} -", self._old[at]) for at in range(start, end)]
            new = [(f"{'':{width}} +", text) for text in self._new[first:last]]
            if not old:
                new[0] = (f"{start + 1:{width}} +", new[0][1])
            rows = [row for pair in zip(old, new, strict=True) for row in pair] if len(old) == len(new) else old + new
            yield from (f"{mark} {text.decode(errors='replace')}".rstrip() for mark, text in rows)


def propose(pipelines: Sequence[Sequence[Unit]], free_set: int) -> dict[str, Proposal]:
    """By file. Each pipeline has its stages in the order in which they run."""
    draft = Draft(pipelines)
    before = dict(draft.texts)
    for step in (*_STEPS, partial(numbers.number, free_set=free_set)):
        step(draft)
        draft.commit()
    return {
        file: Proposal(file, before[file].encode("latin-1"), text.encode("latin-1"), list(draft.needs[file]))
        for file, text in draft.texts.items()
        if text != before[file]
    }
