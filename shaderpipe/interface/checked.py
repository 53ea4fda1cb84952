"""What the generators take and give. Only a program that passed validation becomes a `Checked`."""

from typing import Any, NamedTuple

from shaderpipe.config.settings import Program, Value
from shaderpipe.diagnostics import Diagnostic
from shaderpipe.reflect.model import EntryPoint


class Variant(NamedTuple):
    values: tuple[Value, ...]
    """One for each of the program's axes."""
    interface: int
    """An index into `Checked.interfaces`."""
    modules: tuple[int, ...]
    """For each of the program's shaders, an index into `Checked.modules`. All the same if stages were merged."""


class Checked(NamedTuple):
    program: Program
    variants: tuple[Variant, ...]
    """The product of the axes, last axis fastest, less the excluded. A program with no axes has one."""
    interfaces: tuple[tuple[EntryPoint, ...], ...]
    """The distinct reflections of the unoptimised stages, each with one entry point for each shader."""
    modules: tuple[bytes, ...]
    """The distinct final modules."""


class Generated(NamedTuple):
    files: dict[str, bytes]
    """By path below the output folder. Two programs may both give a path, if they give it the same bytes."""
    manifest: dict[str, Any]
    """What the manifest says of the program's layout, with at least "layout_hash". No edit of a body changes it."""
    revision: int
    """64 bits that change whenever the program's modules or layout do."""
    diagnostics: tuple[Diagnostic, ...] = ()
    """With an error among them, nothing is published."""
