"""Prepares source text for Slang, where it would not read it as its author meant."""

from __future__ import annotations

import re

from shaderpipe.compilers.job import CompileJob
from shaderpipe.source.sources import Sources
from shaderpipe.source.tokens import blank_comments, replace_spans

_SHIFTS_HEADER = "shaderpipe-register-shifts.h"
_REGISTER = re.compile(rb"\bregister(?=\s*\()")


def decoded(sources: Sources) -> dict[str, bytes]:
    """A stray byte of a legacy encoding makes Slang skip the bytes after it, which may be the end of a comment."""
    return {name: text.decode(errors="replace").encode() for name, text in sources.files.items()}


def prepare(job: CompileJob) -> dict[str, bytes]:
    """The files that Slang compiles. Each line keeps its number."""
    files = decoded(job.sources)
    if any(shift for _, shift in job.register_shifts):
        header = _shifts_header(job)
        prelude = f'#include "/{_SHIFTS_HEADER}"\n#line 1\n'.encode()
        # A macro called `register` that expands to that word would send Slang's preprocessor round for ever.
        files = {name: prelude + _with_shifted_registers(text) for name, text in files.items()}
        files[f"/{_SHIFTS_HEADER}"] = header
    return files


def _with_shifted_registers(text: bytes) -> bytes:
    found = _REGISTER.finditer(blank_comments(text))
    return replace_spans(text, ((*match.span(), b"SHADERPIPE_REGISTER") for match in found))


def _shifts_header(job: CompileJob) -> bytes:
    """Macros that turn `register(t3)` into `register(t103)`, however the `t3` comes about.

    Slang's own `-fvk-t-shift` overrides `[[vk::binding]]`, moves resources that have no register onto each other,
    and crashes unless all four kinds are shifted.
    """
    text = b"\n".join([*job.sources.files.values(), repr((job.defines, job.compiler.flags)).encode()])
    # The preprocessor cannot add, so every register that the text could spell gets a macro. Pasting may use any number.
    prefix = b"(?:[btsuc]|space)" + b"?" * (b"##" in text)
    numbers = set(re.findall(rb"\b%s(\d{1,7})\b" % prefix, text, re.IGNORECASE))
    shifts = {"b": 0, "t": 0, "s": 0, "u": 0, "c": 0, "space": 0} | dict(job.register_shifts)
    lines = [
        "#pragma once",
        "#define SHADERPIPE_REGISTER(...) SHADERPIPE_SHIFT(__VA_ARGS__)",
        "#define SHADERPIPE_SHIFT(...) register(SHADERPIPE_##__VA_ARGS__)",
    ]
    for number in sorted(map(bytes.decode, numbers)):
        for kind, shift in shifts.items():
            lines += (f"#define SHADERPIPE_{each}{number} {kind}{int(number) + shift}" for each in (kind, kind.upper()))
    return "\n".join([*lines, ""]).encode()
