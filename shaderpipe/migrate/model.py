"""What an existing build compiles, and what of it a config cannot say."""

from typing import Any, NamedTuple

from shaderpipe.spirv.stage import Stage


class Compile(NamedTuple):
    """One module. Paths of sources are relative to the project's folder."""

    line: int
    file: str
    stage: Stage | None
    """None if the file says."""
    entry: str | None
    output: str
    defines: dict[str, str]
    options: dict[str, Any]
    """By their keys under `[compile]`, which may be dotted."""


class Lost(NamedTuple):
    """A line or a flag that was not carried over."""

    line: int
    message: str


class Build(NamedTuple):
    compiles: list[Compile]
    lost: list[Lost]
