"""Compiles HLSL with Slang: rewrites what it would misread, mends the module, and reports what is left."""

import contextlib
import re
import struct

from shaderpipe.compilers.job import USE_DXC, CompileJob, Outcome
from shaderpipe.compilers.slang import run, source
from shaderpipe.compilers.slang.compile import compile_text
from shaderpipe.compilers.slang.hlsl import (
    checks,
    intrinsics,
    repairs,
)
from shaderpipe.compilers.slang.hlsl.blame import PERHAPS, blame
from shaderpipe.compilers.slang.hlsl.declarations import Declarations
from shaderpipe.compilers.slang.hlsl.differences import report, suspects
from shaderpipe.compilers.slang.hlsl.mend import mend
from shaderpipe.compilers.slang.hlsl.rewrite import rewrite
from shaderpipe.compilers.slang.hlsl.text import Text, from_marked, marked
from shaderpipe.compilers.slang.log import errors_in, parse_log
from shaderpipe.diagnostics import Diagnostic
from shaderpipe.source.tokens import without_comments
from shaderpipe.spirv.grammar import Capability, Op
from shaderpipe.spirv.module import Module

_ROUNDED = re.compile(r"from '(?:vector<)?float\b.*' to '(?:vector<)?u?int\b.*\[E30081\]|divide by zero")
_INT64 = struct.pack("=2I", 2 << 16 | Op.Capability, Capability.Int64)


def compile_hlsl(job: CompileJob) -> Outcome:
    files = source.decoded(job.sources)
    printed, said = run.preprocess(job, job.sources.root, marked(files))
    if printed is None:
        return Outcome(None, said) if errors_in(said) else compile_text(job, run.Preprocessed(job))
    text = from_marked(printed, files, job.sources.root)
    found = Declarations(text.code)
    entry = found.function(job.entry)
    for fault in checks.inherited_varyings(found, entry, job.stage) if entry else ():
        return Outcome(None, (report(text, fault),))
    job, rewritten, faults = rewrite(job, text, found)
    outcome = _compile(job, rewritten)
    if outcome.output is None and repairs.may_help(errors_in(outcome.diagnostics)):
        rewritten, warnings = _repaired(job, rewritten)
        outcome, said = _compile(job, rewritten), (*said, *warnings)
    if overloads := _overloads(job, outcome, rewritten):
        outcome = _compile(job, rewritten.edited((), overloads))
    said = tuple(dict.fromkeys(map(_attribute_as_error, (*said, *outcome.diagnostics))))
    if outcome.output is None:
        return Outcome(None, _explained(said, job, text))
    module = Module(outcome.output)
    faults += mend(module, job, found)
    return Outcome(module.write(), (*said, *dict.fromkeys(report(text, each) for each in faults)))


def _compile(job: CompileJob, text: Text) -> Outcome:
    # The config's macros are still needed by imported modules, and must not be expanded here again.
    names = [*dict(job.defines), *re.findall(r"(?:^| )-D ?(\w+)", " ".join(job.compiler.flags))]
    undefined = "".join(f"#undef {name}\n" for name in names).encode()
    return compile_text(job, run.Preprocessed(job, undefined + text.numbered()))


def _repaired(job: CompileJob, text: Text) -> tuple[Text, list[Diagnostic]]:
    """One repair may bring the next error to light, as when a method calls another."""
    warnings: list[Diagnostic] = []
    declared: set[str] = set()
    root = job.sources.root
    for _ in range(32):
        files = run.Preprocessed(job, text.numbered(as_written=False)).to_compile()
        done = run.run(job._replace(defines=()), ["-skip-codegen", *run.input_arguments(root, "hlsl")], files)
        with contextlib.closing(done.request):
            errors = errors_in(parse_log(done.log.decode(errors="replace"), [root], columns=True))
        found = list(repairs.repairs(text, errors))
        edits, new = {edit for each in found for edit in each.edits}, {each.declares for each in found} - declared
        if not edits and not any(new):
            break
        cut = (text.place(each.offset) for each in found if each.truncates)
        warnings += (
            Diagnostic("warning", "compile-warning", "implicit truncation of a vector or a matrix", *at) for at in cut
        )
        text = text.edited(edits, "".join(sorted(new)))
        declared |= new
    return text, warnings


def _overloads(job: CompileJob, outcome: Outcome, text: Text) -> str:
    """Those that a shader turns out to need. They would slow every other compile."""
    rounded = any(_ROUNDED.search(each.message) for each in outcome.diagnostics)
    # That warning is how we learn of them.
    texts = (" ".join(job.compiler.flags).encode(), *job.sources.files.values())
    unheard = any(b"30081" in without_comments(each) for each in texts if b"30081" in each)
    fractions = (rounded or unheard) and re.search(r"[-+*/%]=", text.code)
    signs = "int64_t" not in text.code and _INT64 in (outcome.output or b"")[:256]
    return (intrinsics.for_fractions() if fractions else "") + (intrinsics.for_mixed_signs() if signs else "")


def _attribute_as_error(said: Diagnostic) -> Diagnostic:
    if name := checks.unknown_attribute(said.message):
        message = f"the bundled compiler does not know the attribute `{name}`"
        return said._replace(severity="error", code="needs-dxc", message=message, hint=USE_DXC)
    return said


def _explained(said: tuple[Diagnostic, ...], job: CompileJob, text: Text) -> tuple[Diagnostic, ...]:
    """Slang's errors, or in their place the construct that is known to cause the first."""
    first = errors_in(said)[0]
    places = {(first.file, first.line), *((each.file, each.line) for each in first.related)}
    for fault in suspects(text.code):
        file, line = text.place(fault.offset)
        # A template's own line is followed by that of its function.
        if first.line is None or {(file, line), (file, line + (fault.key == "template"))} & places:
            return (report(text, fault),)
    if first.line is None and first.hint is None:
        return tuple(blame(job, each) if each is first else each for each in said)
    return tuple(each._replace(hint=PERHAPS) if each is first and not each.hint else each for each in said)
