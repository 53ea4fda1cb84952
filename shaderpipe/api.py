"""The build, for Python programs."""

from __future__ import annotations

import os
from collections.abc import Mapping
from contextlib import closing

from shaderpipe.config.resolve import checked_define
from shaderpipe.config.settings import Request, macro_text
from shaderpipe.coordinator.builder import Builder
from shaderpipe.coordinator.result import Result
from shaderpipe.diagnostics import Diagnostic
from shaderpipe.files.disk import absolute

__all__ = ["Diagnostic", "Result", "build"]


def build(
    path: str | os.PathLike[str] = ".",
    *,
    output: str | os.PathLike[str] | None = None,
    profile: str | None = None,
    defines: Mapping[str, bool | int | float | str] | None = None,
    jobs: int | None = None,
    werror: bool = False,
) -> Result:
    """Do what `shaderpipe build` does. Faults in the shaders or the config are diagnostics, not exceptions."""
    macros = tuple(checked_define(name, macro_text(value)) for name, value in (defines or {}).items())
    if jobs is not None and jobs < 1:
        raise ValueError("jobs must be at least 1")
    folder = absolute(output) if output is not None else None
    with closing(Builder(Request(absolute(path), folder, profile, macros, werror, jobs=jobs))) as builder:
        summary = builder.run()
        builder.save()
    return summary.result
