"""One run of the Slang library on a job's files, and what its preprocessor makes of them."""

import contextlib
import functools
import os
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from shaderpipe.compilers.bundled import library_path
from shaderpipe.compilers.job import END_OF_JOB, CompileJob, Outcome, failure, why_unusable
from shaderpipe.compilers.slang import source
from shaderpipe.compilers.slang.api import Request, Slang
from shaderpipe.compilers.slang.hlsl.flags import for_slang, macro_flags
from shaderpipe.compilers.slang.log import errors_in, parse_log
from shaderpipe.source.references import imports
from shaderpipe.source.sources import aliases
from shaderpipe.source.tokens import directives, without_comments, words
from shaderpipe.spirv.stage import SPIRV_VERSION

# A register with no `[[vk::binding]]`; a capability that the bare SPIR-V profile lacks; a SPIR-V older than 1.3.
_QUIET = "39029,41012,50011"
# A global that is a uniform without saying so, as all of HLSL's are; too large a shift, whose count we mask.
_QUIET_IN_HLSL = "39019,41030"

# The first with `-enable-machine-readable-diagnostics`.
_OLDEST = (2026, 2)

load = functools.cache(Slang)


class Run(NamedTuple):
    request: Request
    succeeded: bool
    log: bytearray


def guarded(job: CompileJob, work: Callable[[CompileJob], Outcome]) -> Outcome:
    """A user's own library may not be Slang at all."""
    try:
        if job.compiler.library and (release := _too_old(load(job.compiler.library).version)):
            message = f"this library is Slang {release}, and the oldest that works is {_OLDEST[0]}.{_OLDEST[1]}"
            hint = "name a newer one, remove `library` to use the bundled one, or run its slangc as a command"
            return failure("compile-error", message, hint)
        return work(job)
    except (OSError, AttributeError) as error:
        if job.compiler.library is None:
            raise
        reason = why_unusable(job.compiler.library, error)
        hint = "`library` must name Slang's slang-compiler"
        return failure("compile-error", f"the Slang library cannot be used: {reason}", hint)


def _too_old(version: str) -> str | None:
    release = re.match(r"v?(20\d\d)\.(\d+)[.\d]*", version)
    return release[0] if release and (int(release[1]), int(release[2])) < _OLDEST else None


def run(job: CompileJob, arguments: Sequence[str], files: dict[str, bytes], glsl: bool = False) -> Run:
    """`files` are all that Slang may see. With `glsl` it loads its GLSL module, which doubles its start."""
    log = bytearray()

    def hear(message: bytes) -> None:
        log.extend(message)
        # If Slang now crashes, what reached standard error is all that is left.
        for each in parse_log(message.decode(errors="replace"), job.sources.files):
            place = f"{each.file}:{each.line}: " if each.file else ""
            os.write(2, f"{place}{each.severity}: {each.message}\n".encode(errors="replace"))

    slang = load(job.compiler.library or library_path("slang"))
    request = Request(slang, files, aliases(job.sources), hear, glsl or "-allow-glsl" in job.compiler.flags)
    succeeded = request.run([*_options(job), *arguments])
    if log:
        # Some of what it said may never become a diagnostic, and must not be blamed for a later crash.
        os.write(2, END_OF_JOB)
    return Run(request, succeeded, log)


def input_arguments(name: str, language: str) -> list[str]:
    return ["-lang", language, f"./{name}" if name.startswith("-") else name]


def preprocess(job: CompileJob, name: str, files: dict[str, bytes]) -> Outcome:
    """The tokens that Slang's parser gets for one file and what it includes."""
    done = run(job, ["-E", *input_arguments(name, job.language if name == job.sources.root else "slang")], files)
    with contextlib.closing(done.request) as request:
        # With -E, Slang reports success after some errors, such as an `#if` that never ends.
        said = parse_log(done.log.decode(errors="replace"), job.sources.files)
        succeeded = done.succeeded and not errors_in(said)
        return Outcome(bytes(request.printed) if succeeded else None, said)


class Preprocessed:
    """A job's source as the compiler reads it: without comments or dead branches, and with macros expanded.

    Where the preprocessor fails there is no text, and the compile says why. `expanded` is the shader's own text
    where it has been through the preprocessor already, and is then what Slang compiles.
    """

    def __init__(self, job: CompileJob, expanded: bytes | None = None) -> None:
        self._job, self._expanded = job, expanded
        self._files = source.decoded(job.sources)
        self._flags = words(" ".join([*dict(job.defines), *job.compiler.flags]).replace("-D", " ").encode())
        self.root = self._of(job.sources.root) if expanded is None else expanded
        """Of the shader and what it includes."""
        self.whole = self._with_modules()
        """And of the modules that it imports."""

    def to_compile(self) -> dict[str, bytes]:
        if self._expanded is None:
            return source.prepare(self._job)
        # Only the modules that it imports are still read from their files.
        return (source.prepare(self._job) if self.whole != self.root else {}) | {self._job.sources.root: self._expanded}

    def _of(self, name: str) -> bytes:
        code = without_comments(self._files[name])
        if directives(code) or not self._flags.isdisjoint(words(code)):
            return preprocess(self._job, name, self._files).output or b""
        return code

    def _with_modules(self) -> bytes:
        meanings: dict[str, list[str]] = {}
        for (_, written), file in self._job.sources.includes.items():
            meanings.setdefault(written, []).extend(filter(None, [file]))
        texts, seen = [self.root], {self._job.sources.root}
        for text in texts:
            for file in (file for written in imports(text) for file in meanings.get(written, ())):
                if file not in seen:
                    seen.add(file)
                    texts.append(self._of(file))
        return b"\n;\n".join(texts)

    @functools.cached_property
    def needs_glsl(self) -> bool:
        # The preprocessor swallows `#version`, so that is looked for in every branch. It only loads a module.
        versions = (text for text in self._files.values() if b"version" in text)
        marked = any(each.name == b"version" for text in versions for each in directives(without_comments(text)))
        return marked or "import glsl" in imports(self.whole)


def _options(job: CompileJob) -> list[str]:
    flags, hlsl = job.compiler.flags, job.language == "hlsl"
    version = "spirv_{}_{}".format(*SPIRV_VERSION[job.target])
    return [
        "-enable-machine-readable-diagnostics",
        *("-target", "spirv", "-capability" if "-profile" in flags else "-profile", version),
        *("-O0", "-skip-spirv-validation", "-fvk-use-entrypoint-name", "-matrix-layout-column-major"),
        *("-warnings-disable", f"{_QUIET},{_QUIET_IN_HLSL}" if hlsl else _QUIET),
        # Slang's next level takes a device extension, and makes every input look read.
        *(["-g1"] if job.debug else []),
        *(["-incomplete-library"] if job.libraries else []),
        *(macro_flags(job) if hlsl else []),
        *(f"-D{name}={value}" for name, value in job.defines),
        *(f"-I{folder or '.'}" for folder in job.sources.include_dirs),
        *(for_slang(flags) if hlsl else flags),
    ]
