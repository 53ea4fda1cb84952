"""Coverage-guided fuzzing of the include expander. Needs `pip install atheris`.

python tools/fuzz_includes.py -max_total_time=300 -max_len=100 -timeout=10

Each input is used twice. As raw text it must be expanded or refused. As choices among the lines below it gives a
project, whose expansion must have the live lines, at the places, that a preprocessor with real includes finds.
"""

import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module

atheris = import_module("atheris")

with atheris.instrument_imports(include=["shaderpipe"]):
    from shaderpipe.compilers.glslang import expand
    from shaderpipe.compilers.glslang.expand import TRAP, Expander, Refused
    from shaderpipe.config.settings import Limits
    from shaderpipe.source.references import references
    from shaderpipe.source.sources import Sources

# So that projects of a few lines reach the paths that only large ones would.
expand._SPARE_BYTES = 512

NAMES = ("a", "b", "c", "d")
LIMITS = Limits(source_mib=1, include_depth=3)
LINES = (
    *(f'#include "{name}"' for name in (*NAMES, "absent")),
    *(f"#{word} {macro}" for word in ("ifdef", "ifndef", "define", "undef") for macro in "XYZ"),
    *("#else", "#endif", "#endif", "#pragma once", "code", "code", ""),
    *('// #include "absent"', '/*\n#include "absent"\n*/', '  #  include "b" // note', '#include \\\n"c"'),
)


class Failed(Exception):
    def __init__(self, trap: int | None = None) -> None:
        self.trap = trap


def logical_lines(text: bytes) -> Iterator[tuple[list[str], int]]:
    """The words of each line, and how many physical lines it takes."""
    for line in re.findall(r"(?:/\*[\s\S]*?\*/|\\\n|[^\n])*\n", text.decode() + "\n"):
        yield re.findall(r"#|\w+", re.sub(r"/\*[\s\S]*?\*/|//.*", "", line)), line.count("\n")


def preprocess(files: dict[str, bytes], file: str, macros: set[str], depth: int = 0) -> Iterator[tuple[str, int]]:
    """The place of each live line of code. A file under `#pragma once` is noted among the macros."""
    if file not in files or depth > LIMITS.include_depth:
        raise Failed
    shown, following, live = file, 1, list[bool]()
    for words, length in logical_lines(files[file]):
        number, following = following, following + length
        match words:
            case ["#", "ifdef" | "ifndef" as word, macro]:
                live.append((macro in macros) == (word == "ifdef"))
            case ["#", "else"]:
                live[-1] = not live[-1]
            case ["#", "endif"]:
                live.pop()
            case _ if not all(live):
                pass
            case ["#", "define", macro]:
                macros.add(macro)
            case ["#", "undef", macro]:
                macros.discard(macro)
            case ["#", "pragma", "once"]:
                macros.add(file)
            case ["#", "include", name] if name not in macros:
                yield from preprocess(files, name, macros, depth + 1)
            case ["#", "line", line, name]:
                shown, following = name, int(line)
            case ["#", "error", trap]:
                raise Failed(int(trap.removeprefix(TRAP)))
            case ["code"]:
                yield shown, number


def write_file(choices: bytes) -> bytes:
    """Lines whose conditionals are balanced."""
    lines, had_else = [], list[bool]()
    for choice in choices[:10]:
        line = LINES[choice % len(LINES)]
        if line.startswith("#if"):
            had_else.append(False)
        elif line == "#else" and had_else and not had_else[-1]:
            had_else[-1] = True
        elif line == "#endif" and had_else:
            had_else.pop()
        elif line in ("#else", "#endif"):
            continue
        lines.append(line)
    return "\n".join(lines + ["#endif"] * len(had_else)).encode()


def expander_of(files: dict[str, bytes]) -> Expander:
    includes = {
        (file, written): written[1:-1] if written[1:-1] in files else None
        for file, text in files.items()
        for written in references(text, glsl=True).named
    }
    return Expander(Sources("a", files, includes), (), LIMITS)


def expanded_lines(files: dict[str, bytes]) -> list[tuple[str, int]]:
    expander = expander_of(files)
    for _ in range(1000):
        try:
            return list(preprocess({"a": expander.expand()}, "a", set()))
        except Failed as failure:
            assert failure.trap is not None, "an include was left in the expansion"
            expander.spring(f"{TRAP}{failure.trap}")
    raise AssertionError("the traps never end")


def check(data: bytes) -> None:
    pieces = data.split(b"\xff")
    raw = expander_of(dict(zip(NAMES, pieces, strict=False)))
    with suppress(Refused):
        for _ in range(4):
            trap = re.search(rb"\n#error %s(\d+)" % TRAP.encode(), raw.expand())
            if trap and TRAP.encode() not in data:
                raw.spring(trap[0].decode())

    files = {name: write_file(data[10 * at :]) for at, name in enumerate(NAMES)}
    expected: list[tuple[str, int]] | None = None
    with suppress(Failed):
        expected = list(preprocess(files, "a", set()))
    try:
        assert expanded_lines(files) == expected, files
    except Refused as refusal:
        assert expected is None or "MiB" in refusal.diagnostic.message, files


if __name__ == "__main__":
    atheris.Setup(sys.argv, check)
    atheris.Fuzz()
