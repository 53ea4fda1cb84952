"""HLSL and Slang, by the bundled Slang library or the user's own."""

import re
from collections.abc import Iterator

from shaderpipe.compilers.adapter import CannotRun, Ignored
from shaderpipe.compilers.bundled import library_path
from shaderpipe.compilers.installation import require_library
from shaderpipe.compilers.job import CompileJob, Outcome
from shaderpipe.compilers.slang.compile import compile_text, without_false_overlaps
from shaderpipe.compilers.slang.hlsl.compile import compile_hlsl
from shaderpipe.compilers.slang.run import Preprocessed, guarded
from shaderpipe.config.settings import Compiler, Options
from shaderpipe.source.tokens import blank_comments, replace_spans

# Flags that choose what to compile, or that read or write files behind the cache's back.
_REFUSED = (
    r"-(?:o|r|-|E|entry|stage|target|lang|depfile|reflection-json|file-system|spirv-core-grammar|pass-through"
    r"|output-preprocessor|(?:no|skip)-codegen|separate-debug-info|(?:dump|load|save|extract|repro)-.*"
    r"|.*-(?:path|output))"
)
_BYTE_ARRAY = re.compile(rb"ByteAddressBuffer(?=\s+\w+\s*\[)")


def find(compiler: Compiler, folder: str | None) -> Compiler:
    for flag in compiler.flags:
        if re.fullmatch(_REFUSED, flag):
            raise CannotRun(f"{flag} cannot be passed to Slang", "shaderpipe chooses the inputs and the outputs")
    if compiler.library is not None:
        require_library(compiler.library)
    return compiler


def files(compiler: Compiler) -> list[str]:
    return [compiler.library or library_path("slang")]


def ignored(compiler: Compiler, options: Options) -> Iterator[Ignored]:
    for flag in compiler.flags:
        if re.fullmatch(r"-X(?!\.$).+", flag):
            message = f"Slang ignores {flag} and what follows it, since it runs no other tool here"
            yield Ignored("flags", flag, message, "to optimise, set `optimize` under [compile]")


def compile_shader(job: CompileJob) -> Outcome:
    compile = compile_hlsl if job.language == "hlsl" else _compile_slang
    if job.probe == "resources":
        sources = job.sources
        files = {name: _without_byte_arrays(text) for name, text in sources.files.items()}
        other = job._replace(sources=sources._replace(files=files))
        if files != sources.files and (outcome := without_false_overlaps(guarded(other, compile))).output:
            return outcome
    return without_false_overlaps(guarded(job, compile))


def _compile_slang(job: CompileJob) -> Outcome:
    return compile_text(job, Preprocessed(job))


def _without_byte_arrays(text: bytes) -> bytes:
    """Slang cannot keep an unused array of byte buffers. One of structured buffers takes the same descriptors."""
    found = _BYTE_ARRAY.finditer(blank_comments(text))
    return replace_spans(text, ((*match.span(), b"StructuredBuffer<uint>") for match in found))
