"""Starts the bundled glslang in a process that has loaded little else, and loads the rest meanwhile."""

import threading
from collections.abc import Callable
from contextlib import suppress

from shaderpipe.compilers.glslang import library
from shaderpipe.spirv.stage import Stage

# Python is free while glslang starts. But imports that began before that call would keep us from making it.
_LEAD_SECONDS = 0.002


def load_beside(load: Callable[[], None]) -> threading.Thread:
    """Call this just before `warm_up`."""
    with suppress(Exception):  # The first job will meet it again, and report it.
        library.load()
    loader = threading.Timer(_LEAD_SECONDS, load)
    loader.daemon = True
    loader.start()
    return loader


def warm_up(kind: str) -> bool:
    """Start the bundled glslang in this process, if the kind is one of its own."""
    match kind.split(" ", 2):
        case "bundled", target, version:
            library.compile_text(f"#version {version}\nvoid main() {{}}".encode(), "empty", Stage.COMPUTE, target)
            return True
    return False
