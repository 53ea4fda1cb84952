"""What is sent to a worker and what comes back. A job carries all its input, so a worker needs no project folder."""

import os
from typing import Literal, NamedTuple

from shaderpipe.config.settings import ApiOptions, Compiler, Language, Limits, Optimize
from shaderpipe.diagnostics import Diagnostic
from shaderpipe.interface.ports import BindingMap, Wire
from shaderpipe.source.sources import Sources
from shaderpipe.spirv.stage import Stage

# A job that may have printed ends with this, so that a later crash is not blamed for those words.
END_OF_JOB = b"\0\0\0\n"
USE_DXC = 'set compiler = "dxc" under [compile.hlsl]'


class CompileJob(NamedTuple):
    """Compile one entry point without optimising, link it against `libraries`, and validate it.

    A prebuilt module has the language "spirv" and skips the first step.
    """

    sources: Sources
    language: Language
    stage: Stage
    entry: str = "main"
    target: str = "vulkan1.2"
    defines: tuple[tuple[str, str], ...] = ()
    debug: bool = False
    compiler: Compiler = Compiler()
    register_shifts: tuple[tuple[str, int], ...] = ()
    libraries: tuple[tuple[str, bytes], ...] = ()
    limits: Limits = Limits()
    resource_limits: tuple[tuple[str, int], ...] = ()
    """Those of glslang's that the config raises."""
    probe: Literal["", "resources", "folded", "lines", "trial"] = ""
    """A probe's module only answers a question, and is not linked or validated.

    It keeps all its "resources", whatever they ask of a device, or has its constants "folded" by the optimiser, or
    is only read for its "lines", or is a "trial" of whether changed text compiles.
    """


class ScanJob(NamedTuple):
    """Ask Slang which entry points a file has. The output is a JSON list of pairs of a stage and a name."""

    sources: Sources
    language: Language
    target: str = "vulkan1.2"
    defines: tuple[tuple[str, str], ...] = ()
    compiler: Compiler = Compiler()
    limits: Limits = Limits()

    def as_compile(self) -> CompileJob:
        """A compile that reads the same text. Its stage and its entry point mean nothing."""
        return CompileJob(stage=Stage.COMPUTE, **self._asdict())


class Part(NamedTuple):
    """A compiled stage, and the changes that linking makes to it."""

    spirv: bytes
    stage: Stage
    entry: str
    moved_inputs: tuple[tuple[tuple[int, int], tuple[int, int]], ...] = ()
    """Pairs of an input's location and component, and where it goes."""
    pruned_inputs: tuple[tuple[int, int], ...] = ()
    """Those to make private, each by its location and component after any move."""
    pruned_outputs: tuple[tuple[int, int], ...] = ()
    flip_y: bool = False
    remap_depth: bool = False
    per_primitive_inputs: tuple[tuple[int, int], ...] = ()
    """Those to decorate `PerPrimitiveEXT`, each by its location and component after any move."""
    workgroup_as_builtin: bool = False
    """Whether a specializable workgroup size must move from `LocalSizeId` to the `WorkgroupSize` built-in."""


class LinkJob(NamedTuple):
    """Rewrite the parts, merge them if there are several, optimise the result and validate it."""

    parts: tuple[Part, ...]
    target: str = "vulkan1.2"
    optimize: Optimize = "none"
    debug: bool = False
    limits: Limits = Limits()
    validator: str | None = None
    """As in `Compiler`."""


class SurveyJob(NamedTuple):
    """Ask what a stage does that other graphics APIs may lack. The output is a `Survey` of `apis/`."""

    part: Part
    limits: Limits = Limits()


class PortJob(NamedTuple):
    """Rewrite a stage for another graphics API. The output is a module or a text."""

    part: Part
    api: ApiOptions
    language: str
    """What to write: "spirv", "glsl", "msl" or "hlsl"."""
    map: BindingMap
    inputs: tuple[Wire, ...]
    outputs: tuple[Wire, ...]
    workgroup_size: tuple[int, int, int] | None
    optimize: Optimize = "none"
    debug: bool = False
    compiler: Compiler = Compiler()
    """SPIRV-Cross, if it writes a text."""
    limits: Limits = Limits()


ModuleJob = LinkJob | SurveyJob | PortJob
"""Those that start from SPIR-V, and have no sources."""
Job = CompileJob | ScanJob | ModuleJob


class Outcome(NamedTuple):
    output: bytes | None
    """A module, or what a scan found. None if the job failed."""
    diagnostics: tuple[Diagnostic, ...] = ()
    """Those with no file are about the job's own shader. An error beside an output is one that `allow` can lift."""


def is_native_crash(error: BaseException) -> bool:
    """On Windows, ctypes turns a crash in a library, or a C++ exception that escapes from one, into an OSError."""
    code = getattr(error, "winerror", None) or 0
    return isinstance(error, OSError) and (str(error).startswith("exception: ") or code < 0)


def why_unusable(library: str, error: Exception) -> str:
    """What ctypes said of a library that it could not load, less the folder. A crash is raised again."""
    if is_native_crash(error):
        raise error
    return str(error).replace(library, os.path.basename(library))


def failure(code: str, message: str, hint: str | None = None) -> Outcome:
    return Outcome(None, (Diagnostic("error", code, message, hint=hint),))


def not_optimized(reason: str) -> Diagnostic:
    message = f"this stage is published unoptimised, as the optimiser fails on it: {reason}"
    hint = "the module is valid and does the same; allow `not-optimized` to silence this"
    return Diagnostic("warning", "not-optimized", message, hint=hint)
