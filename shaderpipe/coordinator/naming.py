"""Groups shaders into programs by their names, gives each program its identifier, and checks the outputs' names."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator

from shaderpipe.config.settings import Program, Shader, output_name
from shaderpipe.diagnostics import Diagnostic
from shaderpipe.spirv.stage import Stage
from shaderpipe.stages.variants import combinations

NOT_A_NAME = r'(?:^|/)\.{0,2}(?:/|$)|[\\:*?"<>|\x00-\x1f]'
"""Finds what a path below the output folder cannot have, on any system."""


def programs_of(stem: str, shaders: list[Shader], taken: bool) -> Iterator[tuple[str, list[Shader]]]:
    """The programs that the files of one stem make. The first kind present gets the bare stem, if not `taken`."""
    for pipeline in ("graphics", "ray", "compute"):
        members = [shader for shader in shaders if shader.stage.pipeline == pipeline]
        if not members:
            continue
        counts = Counter((shader.file, shader.stage) for shader in members)
        repeated = {stage for (_, stage), count in counts.items() if count > 1 and pipeline != "ray"}
        if len(repeated) == 1:
            common = [shader for shader in members if shader.stage not in repeated]
            yield from ((f"{stem}_{s.entry}", [*common, s]) for s in members if s.stage in repeated)
        elif repeated:
            # Nothing says which of the file's entry points belong together.
            yield from ((f"{stem}_{shader.entry}", [shader]) for shader in members)
        else:
            yield f"{stem}_{pipeline}" if taken and pipeline != "graphics" else stem, members
            taken = True


def labelled(shaders: Iterable[Shader]) -> tuple[Shader, ...]:
    """In the order in which they run."""
    counts: Counter[Stage] = Counter()
    found = []
    for shader in sorted(shaders, key=lambda shader: shader.stage.order):
        counts[shader.stage] += 1
        number = str(counts[shader.stage]) if counts[shader.stage] > 1 else ""
        found.append(shader._replace(label=shader.stage.extension + number))
    return tuple(found)


def identifiers(names: Collection[str]) -> dict[str, str]:
    """Each character but an ASCII letter or digit becomes `_`. Where that makes two alike, others keep their number."""
    plain = {name: re.sub(r"[^A-Za-z0-9]", "_", name) for name in names}
    counts = Counter(identifier.lower() for identifier in plain.values())
    for name, identifier in plain.items():
        if counts[identifier.lower()] > 1:
            # In lower case, since names that differ only in case must still be found to collide.
            numbered = re.sub(r"[^\x00-\x7f]", lambda match: f"u{ord(match[0].lower()[0]):04x}", name)
            plain[name] = re.sub(r"[^A-Za-z0-9]", "_", numbered)
    return plain


def output_faults(programs: Collection[Program]) -> Iterator[tuple[str, Diagnostic]]:
    """The programs with an `output` that leaves the folder, or that is another stage's file too."""
    if not any(shader.output for program in programs for shader in program.shaders):
        return
    claims: dict[str, tuple[Program, Shader]] = {}
    for program in programs:
        for shader in (shader for shader in program.shaders if not shader.output):
            # Other APIs are never merged.
            for label in [""] * program.options.merge + [f".{shader.label}"] * (
                not program.options.merge or bool(program.options.apis)
            ):
                claims[f"{program.name}{label}{'.*' if program.axes else ''}.spv".casefold()] = program, shader
    for program in programs:
        for shader in program.shaders:
            variants = (combinations(program) or ()) if shader.output else ()
            names = dict.fromkeys(output_name(shader.output or "", program.axes, values) for values in variants)
            if fault := _fault(names, program, shader, claims):
                yield program.name, Diagnostic("error", *fault[:2], program.config, shader.line, hint=fault[2])


def _fault(
    names: Iterable[str], program: Program, shader: Shader, claims: dict[str, tuple[Program, Shader]]
) -> tuple[str, str, str] | None:
    own: dict[str, str] = {}
    for name in names:
        if re.search(NOT_A_NAME, name):
            return (
                "config-error",
                f"{name} cannot be a file below spv/",
                'give a relative path with no "..", such as "a/b.spv"',
            )
        # Windows and macOS would give two names that differ in case one file.
        # Below the folder of another API, a name ends in `.spv` or the like, whether or not it did.
        key = (f"{name.removesuffix('.spv')}.spv" if program.options.apis else name).casefold()
        rival, other = claims.get(re.sub(r"\.\d+\.spv$", ".*.spv", key)) or claims.setdefault(key, (program, shader))
        shared = rival is program and (other is shader or program.options.merge)
        if not shared or own.setdefault(key, name) != name:
            message = f"{shader.file} of `{program.name}` and {other.file} of `{rival.name}` would both be spv/{name}"
            return "name-collision", message, "give each module an `output` of its own; in a pattern, put `*` into it"
    return None
