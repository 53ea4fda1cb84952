"""`shaderpipe doctor`: shows each compiler, its version and its place, and compiles a test shader with it."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
from argparse import Namespace
from base64 import b64decode
from collections.abc import Iterator
from contextlib import closing
from importlib import metadata
from queue import SimpleQueue

from shaderpipe.cli.render import printable
from shaderpipe.cli.request import request_of
from shaderpipe.compilers import table
from shaderpipe.compilers.adapter import CannotRun
from shaderpipe.compilers.job import CompileJob, Job, Outcome, Part, PortJob, failure
from shaderpipe.config.load import load
from shaderpipe.config.resolve import Settings
from shaderpipe.config.settings import ApiOptions, Compiler, Language, Limits
from shaderpipe.config.wording import worded
from shaderpipe.coordinator.walk import split_name
from shaderpipe.files.recorder import Files
from shaderpipe.interface.ports import BindingMap
from shaderpipe.source.sources import Sources
from shaderpipe.spirv.stage import Stage
from shaderpipe.workers.executor import Executor, Order, Reply
from shaderpipe.workers.pool import Pool

_NAMES: dict[Language, str] = {"glsl": "GLSL", "hlsl": "HLSL", "slang": "Slang", "dxbc": "DXBC"}
_SOURCE_LANGUAGES: tuple[Language, ...] = ("glsl", "hlsl", "slang")
_SHADERS = {
    "glsl": b"#version 450\nlayout(location = 0) out vec4 pixel;\nvoid main() { pixel = vec4(1.0); }\n",
    "hlsl": b"float4 main() : SV_Target { return 1.0; }\n",
    "slang": b'[shader("fragment")] float4 main() : SV_Target { return 1.0; }\n',
    # The HLSL above, from `fxc /T ps_4_0 /Qstrip_reflect`.
    "dxbc": b64decode(
        "RFhCQ51pweqa5hxlGl6jNKDgCFgBAAAAsAAAAAMAAAAsAAAAPAAAAHAAAABJU0dOCAAAAAAAAAAIAAAAT1NHTiwAAAABAAAACAAAACAA"
        "AAAAAAAAAAAAAAMAAAAAAAAADwAAAFNWX1RhcmdldACrq1NIRFI4AAAAQAAAAA4AAABlAAAD8iAQAAAAAAA2AAAI8iAQAAAAAAACQAAA"
        "AACAPwAAgD8AAIA/AACAPz4AAAE="
    ),
}
_SECONDS = 60


def doctor(arguments: Namespace) -> int:
    request = request_of(arguments)
    settings = Settings(load(request.path, Files({})), request)
    programs = (settings.template, *(program for program, _ in settings.declared()))
    compilers = [(language, Compiler()) for language in _SOURCE_LANGUAGES]
    compilers += ((each, program.options.compiler(each)) for program in programs for each in _SOURCE_LANGUAGES)
    compilers += (("dxbc", compiler) for compiler in _translators(settings))
    results = []
    for language, compiler in dict.fromkeys(compilers):
        # In a worker of its own, since one compiler can load a library that hides the lack of it in another.
        with closing(Pool(1)) as pool:
            results.append(_verdict(_examine(language, compiler, pool, settings.root), settings))
    for compiler in dict.fromkeys(each.options.spirv_cross for each in programs if each.options.translates):
        with closing(Pool(1)) as pool:
            results.append(_verdict(_examine_cross(compiler, pool), settings))
    return 0 if all(results) else 1


def _translators(settings: Settings) -> Iterator[Compiler]:
    """libvkd3d-shader is a package apart, which only a project with byte code needs."""
    for program, stages in ((settings.template, []), *settings.declared()):
        options, files = program.options, (each if isinstance(each, str) else each["file"] for each in stages)
        if options.dxbc.library or "dxbc" in (options.language, *(split_name(file)[2] for file in files)):
            yield options.dxbc


def _examine(language: Language, chosen: Compiler, executor: Executor, folder: str | None) -> Outcome:
    print(printable(f"{_NAMES[language]}: {_title(chosen, language)}"))
    try:
        compiler = table.find(chosen, language, folder)
    except CannotRun as error:
        return failure("config-error", error.message, error.hint)
    files = table.files(compiler, language)
    _row("version", _version(compiler, files[0]))
    _row("place", "\n".join(files))
    if compiler.flags:
        _row("flags", " ".join(compiler.flags))

    name = f"doctor.frag.{language}"
    sources, limits = Sources(name, {name: _SHADERS[language]}, {}), Limits(compile_seconds=_SECONDS)
    return _run(CompileJob(sources, language, Stage.FRAGMENT, compiler=compiler, limits=limits), executor)


def _examine_cross(chosen: Compiler, executor: Executor) -> Outcome:
    print("Other APIs: SPIRV-Cross")
    try:
        compiler = table.find(chosen, "spirv")
    except CannotRun as error:
        return failure("config-error", error.message, error.hint)
    _row("place", compiler.library or "")
    sources = Sources("doctor.frag", {"doctor.frag": _SHADERS["glsl"]}, {})
    part = Part(_run(CompileJob(sources, "glsl", Stage.FRAGMENT), executor).output or b"", Stage.FRAGMENT, "main")
    job = PortJob(part, ApiOptions("opengl"), "glsl", BindingMap((), 330), (), (), None, compiler=compiler)
    return _run(job, executor)


def _run(job: Job, executor: Executor) -> Outcome:
    replies: SimpleQueue[Reply] = SimpleQueue()
    executor.submit(Order(job, "doctor"), replies.put)
    return replies.get().answer.outcome


def _verdict(outcome: Outcome, settings: Settings) -> bool:
    if first := next((each for each in outcome.diagnostics if each.severity == "error"), None):
        first = worded(first, settings.document)
        return _failed(first.message, first.hint)
    _row("test", "ok")
    return True


def _title(compiler: Compiler, language: Language) -> str:
    if compiler.kind == "command":
        return " ".join(compiler.command)
    if compiler.kind != "bundled":
        return {"shaderc": "libshaderc", "dxc": "DXC", "vkd3d": "libvkd3d-shader"}[compiler.kind]
    return "Slang" if compiler.library else f"the bundled {'glslang' if language == 'glsl' else 'Slang'}"


def _version(compiler: Compiler, path: str) -> str:
    if compiler.kind == "command":
        # A script among the arguments is the compiler, and its interpreter is not.
        scripts = [each for each in compiler.command[1:2] if os.path.isabs(each)]
        return _ask([path, *scripts]) or "unknown"
    if compiler.kind == "shaderc":
        # The library has no call that tells, but the glslc that came with it does.
        above = os.path.dirname(os.path.dirname(os.path.realpath(path)))
        glslc = shutil.which("glslc", path=os.path.join(above, "bin"))
        return f"{version}, says the glslc beside it" if glslc and (version := _ask([glslc])) else "unknown"
    if compiler.kind == "vkd3d":
        with open(path, "rb") as file:
            named = re.search(rb"vkd3d-shader (\d+\.[\d.]+)", file.read())
        return named[1].decode() if named else "unknown"
    release = re.search(r"20\d\d(?:\.\d+)+", os.path.basename(os.path.realpath(path)))
    parts = [f"Slang release {release[0]}"] if release else []
    if os.path.basename(os.path.dirname(path)) == "slangpy":
        parts.append(f"from slangpy {metadata.version('slangpy')}")
    return ", ".join(parts) or "unknown"


def _ask(command: list[str]) -> str | None:
    for flag in ("--version", "-version"):
        try:
            done = subprocess.run([*command, flag], stdin=subprocess.DEVNULL, capture_output=True, timeout=10)
        except (OSError, subprocess.TimeoutExpired):
            return None
        if done.returncode == 0 and (said := (done.stdout + done.stderr).decode(errors="replace").strip()):
            return said.splitlines()[0]
    return None


def _failed(message: str, hint: str | None) -> bool:
    _row("test", f"FAILED: {message}")
    if hint:
        _row("hint", hint)
    return False


def _row(label: str, text: str) -> None:
    for line in text.splitlines():
        print(f"  {label:8} {printable(line)}", flush=True)
        label = ""
