"""Rewrites what Slang would misread, before it first sees a shader."""

import posixpath
import re

from shaderpipe.compilers.job import CompileJob
from shaderpipe.compilers.slang.hlsl import (
    bindings,
    checks,
    flags,
    intrinsics,
    loops,
    types,
    varyings,
)
from shaderpipe.compilers.slang.hlsl.declarations import Declarations
from shaderpipe.compilers.slang.hlsl.differences import Fault
from shaderpipe.compilers.slang.hlsl.matrices import Matrices
from shaderpipe.compilers.slang.hlsl.text import Text


def rewrite(job: CompileJob, text: Text, found: Declarations) -> tuple[CompileJob, Text, list[Fault]]:
    """With the job that compiles the new text, and the differences that no rewriting can remove."""
    given, pragmas = job.compiler.flags, text.matrix_orders()
    first = flags.matrix_order(given)
    # With Slang's own option, the usual pragma at the top of a header needs no rewriting.
    default = pragmas[0][1] if pragmas else first
    if default != first:
        given = (*given, f"-matrix-layout-{default.replace('_', '-')}")
    entry = found.function(job.entry)
    signature = varyings.signature(found, entry, job.stage) if entry else []
    copied = varyings.copied_matrices(found, entry, job.stage) if entry else set()
    orders, faults = Matrices(found, pragmas, first, default).edits(signature, copied)
    twins, different = ([], []) if flags.SIXTEEN_BITS in given else types.twins(found)
    faults += checks.live(different, found, entry) if entry else ()
    calls, functions = intrinsics.replacements(text.code, {each.result.name for each in found.functions})
    edits = [
        *orders,
        *types.format_attributes(found, flags.INFER_FORMATS in given),
        *bindings.rewrite(found, dict(job.register_shifts)),
        *varyings.builtin_semantics(text.code),
        *loops.scopes(found),
        *calls,
        *twins,
        *types.unscoped_enums(found),
        *intrinsics.sizes(text.code, found.structs),
    ]
    text = text.edited(edits, functions + intrinsics.for_enums(text.code))
    text = text.edited(types.widths(text.code, flags.SIXTEEN_BITS in given))
    found = found if text.code == found.code else Declarations(text.code)
    if entry := found.function(job.entry):
        text = text.edited(varyings.rewrite(found, entry, job.stage))
    # An `import` in a header looks beside that header.
    folders = (posixpath.dirname(text.place(each.start()).file) for each in re.finditer(r"\bimport\s", text.code))
    sources = job.sources._replace(include_dirs=(*dict.fromkeys(folders), *job.sources.include_dirs))
    return job._replace(sources=sources, compiler=job.compiler._replace(flags=given)), text, faults
