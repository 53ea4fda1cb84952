"""Any compiler, run as a command in a private folder that holds the job's files and nothing else."""

from __future__ import annotations

import ctypes
import functools
import itertools
import os
import posixpath
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence

from shaderpipe.compilers.adapter import CannotRun, Ignored
from shaderpipe.compilers.dxc import dialect
from shaderpipe.compilers.external import log as logs
from shaderpipe.compilers.installation import with_libraries
from shaderpipe.compilers.job import CompileJob, Outcome, failure
from shaderpipe.compilers.slang.run import Preprocessed
from shaderpipe.config.settings import Compiler, Options
from shaderpipe.source.sources import Sources
from shaderpipe.spirv import SpirvError
from shaderpipe.spirv.binary import MAX_BYTES
from shaderpipe.spirv.grammar import Op
from shaderpipe.spirv.module import Module, decode_string, encode_string
from shaderpipe.spirv.stage import SPIRV_VERSION

_PLACEHOLDER = r"\{([a-z_]+)\}"
_PLACEHOLDERS = (
    *("input", "output", "entry", "stage", "slang_stage", "dxc_stage", "target", "spirv_version"),
    *("define", "include_dir", "debug", "register_shifts"),
)
_OUTPUT = "shaderpipe-output.spv"
_MOST_LOG_BYTES = 1 << 20


def find(compiler: Compiler, folder: str | None) -> Compiler:
    _check_placeholders(compiler.command)
    program, *rest = compiler.command
    return compiler._replace(command=(_program(program), *(_argument(each, folder) for each in rest)), library=None)


def files(compiler: Compiler) -> list[str]:
    return with_libraries([*compiler.command, *compiler.flags])


def ignored(compiler: Compiler, options: Options) -> Iterator[Ignored]:
    if compiler.library:
        yield Ignored("library", "", "a command loads no `library`", "remove the key, or the command")
    if options.debug and not any("{debug}" in argument for argument in compiler.command):
        message = "`debug` is set, but the command has no {debug}, so it is not asked for debug information"
        yield Ignored("compiler", "", message, 'add an argument such as "-g{debug}" to it')


def _check_placeholders(command: Sequence[str]) -> None:
    used = {name for argument in command for name in re.findall(_PLACEHOLDER, argument)}
    if unknown := sorted(used.difference(_PLACEHOLDERS)):
        known = ", ".join(f"{{{name}}}" for name in _PLACEHOLDERS)
        raise CannotRun(f"the command has an unknown placeholder, {{{unknown[0]}}}", f"the placeholders are {known}")
    for name in ("input", "output"):
        if name not in used:
            raise CannotRun(f"the command has no {{{name}}}", 'as in ["glslc", "{input}", "-o", "{output}"]')
    if any("{register_shifts}" in argument and argument != "{register_shifts}" for argument in command):
        raise CannotRun("{register_shifts} stands for several arguments", "make it an argument of its own")


def _program(name: str) -> str:
    sdk = os.environ.get("VULKAN_SDK")
    if found := shutil.which(name) or (sdk and shutil.which(name, path=os.path.join(sdk, "bin"))):
        return os.path.abspath(found)
    if os.path.isabs(name):
        raise CannotRun(f"there is no program to run at {name}")
    raise CannotRun(f"{name} is neither on PATH nor in the Vulkan SDK", "install it, or give its path")


def _argument(argument: str, folder: str | None) -> str:
    """A command runs in a folder of its own. A bare word is left alone, even if some file has that name."""
    if folder is not None and re.search(r"[./\\]", argument) and os.path.isfile(path := os.path.join(folder, argument)):
        return os.path.abspath(path)
    return argument


def compile_shader(job: CompileJob) -> Outcome:
    program = os.path.basename(job.compiler.command[0])
    # Without these the command would succeed, and build something other than what the config asks for.
    needed = {"define": job.defines, "register_shifts": job.language != "glsl" and dialect.shift_flags(job)}
    for name, values in needed.items():
        if values and not any(f"{{{name}}}" in argument for argument in job.compiler.command):
            example = '"-D{define}"' if name == "define" else '"{register_shifts}"'
            message = f"the command under [compile.{job.language}] has no {{{name}}}, which this shader needs"
            return failure("compile-error", message, f"add {example} to it")
    _end_children_with_this_process()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as temporary, tempfile.TemporaryFile() as said:
        top = os.path.realpath(temporary)
        folder = os.path.join(top, *["shaderpipe-project"] * (1 + _levels_above(job.sources)))
        scrub = _scrubber(top, folder, job.compiler.command)
        try:
            _write_sources(job.sources, top, folder)
            done = subprocess.run(arguments(job), cwd=folder, stdin=subprocess.DEVNULL, stdout=said, stderr=said)
        except OSError as error:
            return failure("compile-error", f"{program} could not be run: {error.strerror}")
        said.seek(0)
        log = scrub(said.read(_MOST_LOG_BYTES).decode(errors="replace"))
        if done.returncode:
            how = f"exited with {done.returncode}" if done.returncode > 0 else f"died of signal {-done.returncode}"
            return Outcome(None, logs.failure(log, job.sources.files, f"{program} {how}"))
        try:
            with open(os.path.join(folder, _OUTPUT), "rb") as output:
                module = Module(output.read(MAX_BYTES + 1))
            entries = [decode_string(each.operands, 2)[0] for each in module.find(Op.EntryPoint)]
            _scrub_strings(module, scrub)
        except OSError:
            return Outcome(None, logs.failure(log, job.sources.files, f"{program} wrote nothing to {{output}}"))
        except SpirvError as error:
            return failure("compile-error", f"what {program} wrote cannot be used: {error}")
    if job.entry not in entries:
        hint = "pass {entry} to it; slangc also needs -fvk-use-entrypoint-name"
        return failure("compile-error", f"what {program} wrote has no entry point called '{job.entry}'", hint)
    module.big_endian = False
    if job.language == "hlsl" and dialect.may_have_locations(job):
        # We cannot ask a command for its preprocessor's text, so Slang's stands in.
        macros = (each for each in (*job.compiler.command, *job.compiler.flags) if re.fullmatch(r"-D\w+(=.*)?", each))
        dialect.mark_locations(module, job, Preprocessed(job._replace(compiler=Compiler(flags=tuple(macros)))).root)
    warnings = tuple(each for each in logs.parse_log(log, job.sources.files) if each.severity == "warning")
    return Outcome(module.write(), warnings)


def arguments(job: CompileJob) -> list[str]:
    """An argument is repeated for each value of its placeholders, so one with no value drops it."""
    root = job.sources.root
    values = {
        "input": [f"./{root}" if root.startswith(("-", "@")) else root],
        "output": [_OUTPUT],
        "entry": [job.entry],
        "stage": [job.stage.extension],
        "slang_stage": [job.stage.in_slang],
        "dxc_stage": [job.stage.in_dxc],
        "target": [job.target],
        "spirv_version": ["{}_{}".format(*SPIRV_VERSION[job.target])],
        "define": [f"{name}={value}" for name, value in job.defines],
        "include_dir": [folder or "." for folder in job.sources.include_dirs],
        "debug": [""] * job.debug,
        "register_shifts": dialect.shift_flags(job),
    }
    program, *templates = job.compiler.command
    filled = [program]
    for template in templates:
        # Every second part is the name of a placeholder.
        parts = re.split(_PLACEHOLDER, template)
        choices = [values.get(part, [f"{{{part}}}"]) if at % 2 else [part] for at, part in enumerate(parts)]
        filled += map("".join, itertools.product(*choices))
    return [*filled, *job.compiler.flags]


def _levels_above(sources: Sources) -> int:
    return max(posixpath.normpath(name).split("/").count("..") for name in (*sources.files, *sources.include_dirs))


def _write_sources(sources: Sources, top: str, folder: str) -> None:
    def inside(name: str) -> str | None:
        path = os.path.normpath(os.path.join(folder, name))
        return path if path.startswith(top + os.sep) else None

    # The system follows `#include "a/../b.h"` only if there is a folder `a`.
    detours = [
        posixpath.join(start, written[1:-1].partition("/../")[0])
        for (includer, written), found in sources.includes.items()
        if found and "/../" in written
        for start in (posixpath.dirname(includer), *sources.include_dirs)
    ]
    for name, text in sources.files.items():
        if path := inside(name):
            os.makedirs(os.path.dirname(path), exist_ok=True)
            with open(path, "wb") as file:
                file.write(text)
    for path in filter(None, map(inside, [".", *sources.include_dirs, *detours])):
        if not os.path.exists(path):
            os.makedirs(path)


def _scrubber(top: str, folder: str, command: tuple[str, ...]) -> Callable[[str], str]:
    """A function that makes paths into the private folder relative, and takes the folders off the command's files."""
    replacements: list[tuple[str, str]] = []
    for level in range(folder.count(os.sep) - top.count(os.sep)):
        replacements += [(folder + os.sep, "../" * level), (folder, "../" * level + ".")]
        folder = os.path.dirname(folder)
    replacements += [(path, os.path.basename(path)) for path in command if os.path.isabs(path)]
    # slangc searches its own folder, and records that in its debug information.
    replacements += [(f'-I "{os.path.dirname(os.path.realpath(command[0]))}"', "")]

    def scrub(text: str) -> str:
        for old, new in replacements:
            text = text.replace(old, new).replace(old.replace(os.sep, "/"), new)
        return text

    return scrub


def _scrub_strings(module: Module, scrub: Callable[[str], str]) -> None:
    for instruction in module.find(Op.String, Op.ModuleProcessed):
        start = 1 if instruction.op == Op.String else 0
        text = decode_string(instruction.operands, start)[0]
        if (scrubbed := scrub(text)) != text:
            instruction.operands[start:] = encode_string(scrubbed)


@functools.cache
def _end_children_with_this_process() -> None:
    """Elsewhere than on Windows, the worker's process group sees to this."""
    if sys.platform == "win32":
        kernel = ctypes.WinDLL("kernel32")
        kernel.CreateJobObjectW.restype = ctypes.c_void_p
        job = ctypes.c_void_p(kernel.CreateJobObjectW(None, None))
        # JOBOBJECT_EXTENDED_LIMIT_INFORMATION, which is class 9, with JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE.
        limits = (ctypes.c_uint32 * 36)(0, 0, 0, 0, 0x2000)
        kernel.SetInformationJobObject(job, 9, limits, ctypes.sizeof(limits))
        kernel.AssignProcessToJobObject(job, ctypes.c_void_p(-1))
