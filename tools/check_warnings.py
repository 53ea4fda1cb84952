"""Checks that no GLSL shader below a folder gets a warning that `may_warn` rules out.

Run it on glslang's own `Test` folder whenever the bundled glslang changes. Each file is tried as it is, as version 450,
and as that without its extensions and pragmas, which would make it suspect anyway.
"""

import re
import sys
from pathlib import Path

from shaderpipe.compilers.glslang import library as glslang
from shaderpipe.compilers.glslang.suspects import may_warn
from shaderpipe.spirv.stage import STAGE_BY_EXTENSION


def main(folder: str) -> int:
    tried = cleared = missed = 0
    for path in sorted(Path(folder).rglob("*")):
        if not (stage := STAGE_BY_EXTENSION.get(path.suffix[1:])):
            continue
        text = path.read_bytes().replace(b"\r\n", b"\n")
        modern = re.sub(rb"#\s*version.*", b"#version 450", text)
        for form in dict.fromkeys((text, modern, re.sub(rb"#\s*(?:extension|pragma).*", b"", modern))):
            tried += 1
            if not may_warn(form):
                cleared += 1
                _, log = glslang.compile_text(form + b"\n\n#error\n", path.name, stage, "vulkan1.2")
                if "WARNING" in log:
                    missed += 1
                    print(log)
    print(f"{tried} shaders, {cleared} ruled out, {missed} of them wrongly")
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
