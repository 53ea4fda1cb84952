"""Groups shaders into programs by their names, and gives each program its identifier."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator

from shaderpipe.config.settings import Shader
from shaderpipe.spirv.stage import Stage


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
