"""Checks that `may_warn` rules out no warning that glslang gives to a GLSL shader below a folder.

Run it on glslang's own `Test` folder whenever the bundled glslang changes. Each file is tried as version 450. One
suspect line would hide all others, so those are blanked, and what is left must get no warning.
"""

import re
import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path

from shaderpipe.compilers.glslang import library as glslang
from shaderpipe.compilers.glslang.suspects import may_warn
from shaderpipe.spirv.stage import STAGE_BY_EXTENSION, Stage

_TARGET = "vulkan1.2"


def main(folder: str) -> int:
    tried = missed = crashed = 0
    compiler = ProcessPoolExecutor(1)
    for path in sorted(Path(folder).rglob("*")):
        if not (stage := STAGE_BY_EXTENSION.get(path.suffix[1:])):
            continue
        for text in dict.fromkeys(cleared(path.read_bytes(), stage)):
            tried += 1
            try:
                _, log = compiler.submit(
                    glslang.compile_text, text + b"\n\n#error\n", path.name, stage, _TARGET
                ).result()
            except BrokenProcessPool:
                compiler, log, crashed = ProcessPoolExecutor(1), "", crashed + 1
            if "WARNING" in log:
                missed += 1
                print(log)
    print(f"{tried} shaders ruled out, {missed} of them wrongly; glslang crashed on {crashed}")
    return int(missed > 0)


def cleared(text: bytes, stage: Stage) -> Iterator[bytes]:
    """The forms of a shader that `may_warn` rules out."""
    whole = re.sub(rb"#\s*version.*", b"#version 450", text.replace(b"\r\n", b"\n"))
    rows = (b"\n" if may_warn(row, stage, _TARGET) else row for row in re.sub(rb"//.*", b"", whole).splitlines(True))
    forms = (whole, b"".join(rows))
    return (form for form in forms if b"#version 450" in form and not may_warn(form, stage, _TARGET))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
