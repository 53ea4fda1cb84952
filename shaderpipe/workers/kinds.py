"""Which compiles need the same warm-up. This imports little, so that glslang can start before the rest has loaded.

glslang takes as long to start, for each version and target, as for a hundred shaders. A wrong guess costs only time.
"""

import os
import re
from contextlib import suppress

from shaderpipe.files.disk import open_shared

_VERSION = rb"#[ \t]*version[ \t]+(\d{1,9}(?:[ \t]{1,9}es\b)?)"


def of_glsl(compiler: str, target: str, text: bytes) -> str:
    version = version_in(text)
    return f"{compiler} {target} {version}" if version else compiler


def of_file(path: str, target: str) -> str:
    """For a worker that starts before the config is read. There is no `target` unless the bundled glslang is in use."""
    return of_glsl("bundled", target, head_of(path)) if target and os.path.isfile(path) else ""


def version_in(text: bytes) -> str | None:
    found = re.search(_VERSION, text)
    return found and found[1].decode()


def head_of(path: str) -> bytes:
    with suppress(OSError), open_shared(path) as file:
        return file.read(4096)
    return b""
