"""HLSL by DXC in the worker's own process."""

import functools
import os
import posixpath
import re
import shutil
import sys
from collections.abc import Iterable, Sequence

from shaderpipe.compilers.adapter import CannotRun, Ignored
from shaderpipe.compilers.bundled import library_path
from shaderpipe.compilers.dxc import dialect
from shaderpipe.compilers.dxc.api import Dxc, Reader
from shaderpipe.compilers.external import log as logs
from shaderpipe.compilers.installation import library_near, require_library
from shaderpipe.compilers.job import CompileJob, Outcome, failure, why_unusable
from shaderpipe.config.settings import Compiler, Options
from shaderpipe.source.sources import Sources, aliases
from shaderpipe.source.tokens import blank_comments, directives, replace_spans
from shaderpipe.spirv.grammar import Op
from shaderpipe.spirv.module import Module, decode_string

_NAME = {"win32": "dxcompiler.dll", "darwin": "libdxcompiler.dylib"}.get(sys.platform, "libdxcompiler.so")
_DEFAULT_MODEL = "6_6"
# Flags that choose what to compile, that read or write files behind the cache's back, or that optimise.
_REFUSED = r"[-/](?:[EI].*|F[a-z]+|P|M[DF]?|O[1-3]|Oconfig=.*|fcgl|ast-dump.*|fspv-entrypoint-name.*)|@.*"

_load = functools.cache(Dxc)


def find(compiler: Compiler, folder: str | None) -> Compiler:
    for flag in _split_model(compiler.flags)[1]:
        if re.fullmatch(_REFUSED, flag):
            hint = "shaderpipe chooses the inputs and the outputs, and `optimize` under [compile] optimises"
            raise CannotRun(f"{flag} cannot be passed to DXC", hint)
    if compiler.library is not None:
        require_library(compiler.library)
        return compiler
    # slangpy has the library for Windows alone.
    folders = [os.path.dirname(library_path("slang"))]
    if sdk := os.environ.get("VULKAN_SDK"):
        folders.append(os.path.join(sdk, "bin"))
    if program := shutil.which("dxc"):
        folders.append(os.path.dirname(os.path.realpath(program)))
    if library := next(filter(None, (library_near(each, [_NAME]) for each in folders)), None):
        return compiler._replace(library=library)
    hint = "it comes with the Vulkan SDK, and with the releases of microsoft/DirectXShaderCompiler on GitHub"
    raise CannotRun(f"{_NAME} was not found", f"{hint}; set VULKAN_SDK, or give its path as `library`")


def files(compiler: Compiler) -> list[str]:
    return [compiler.library or ""]


def ignored(compiler: Compiler, options: Options) -> Iterable[Ignored]:
    return ()


def compile_shader(job: CompileJob) -> Outcome:
    path = job.compiler.library or ""
    try:
        dxc = _load(path)
    except (OSError, AttributeError) as error:
        return failure(
            "compile-error", f"DXC cannot be used: {why_unusable(path, error)}", f"`library` must name {_NAME}"
        )
    model, flags = _split_model(job.compiler.flags)
    root, read = job.sources.root, _reader(job.sources)
    name = f"./{root}" if root.startswith(("-", "@")) else root
    profile, arguments = f"{job.stage.in_dxc}_{model}", [*_arguments(job), *flags]
    spirv, log = dxc.compile(name, job.entry, profile, arguments, read)
    if not spirv:
        return Outcome(None, logs.failure(log, job.sources.files, "DXC wrote no SPIR-V"))
    module = Module(spirv)
    if job.entry not in (decode_string(each.operands, 2)[0] for each in module.find(Op.EntryPoint)):
        return failure("compile-error", f"there is no entry point called '{job.entry}'")
    if dialect.may_have_locations(job):
        text = dxc.preprocess(name, [*arguments, "-T", profile], read).output or b""
        lines = ((each.start, each.end, b"") for each in directives(blank_comments(text)))
        dialect.mark_locations(module, job, replace_spans(text, lines))
    return Outcome(module.write(), logs.parse_log(log, job.sources.files))


def _arguments(job: CompileJob) -> list[str]:
    return [
        # DXC does not know Vulkan 1.4, whose SPIR-V is that of 1.3. We validate afterwards.
        *("-spirv", f"-fspv-target-env={min(job.target, 'vulkan1.3')}", "-O0", "-Vd"),
        *("-fspv-preserve-bindings", "-fspv-preserve-interface"),
        *(["-fspv-debug=line"] if job.debug else []),
        *(f"-D{name}={value}" for name, value in job.defines),
        *(f"-I{folder or '.'}" for folder in job.sources.include_dirs),
        *dialect.shift_flags(job),
    ]


def _split_model(flags: Sequence[str]) -> tuple[str, list[str]]:
    """The shader model that `-T` names, for whichever stage, and the other flags."""
    model, others, rest = _DEFAULT_MODEL, [], iter(flags)
    for flag in rest:
        if flag[:2] not in ("-T", "/T"):
            others.append(flag)
        elif named := re.fullmatch(r"(?:[a-z]+_)?(\d_\d+)", flag[2:] or next(rest, "")):
            model = named[1]
        else:
            raise CannotRun("-T needs a shader model", 'as in flags = ["-T", "6_2"]')
    return model, others


def _reader(sources: Sources) -> Reader:
    other_names = aliases(sources)

    def read(path: str) -> bytes | None:
        name = path.replace("\\", "/").removeprefix("./")
        normal = posixpath.normpath(name)
        text = sources.files.get(other_names.get(name) or other_names.get(normal) or normal)
        # A comment in a legacy encoding must not spoil the rest.
        return text and text.decode(errors="replace").encode()

    return read
