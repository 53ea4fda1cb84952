"""Whether glslang might warn about a shader. Learning its warnings takes a second parse, which most can skip."""

import functools
import re

from xxhash import xxh3_128_digest

from shaderpipe.compilers.glslang.library import compile_text
from shaderpipe.spirv.stage import Stage

# An alternative for each kind of warning that glslang 16 can give a shader of version 450 or 460. It errs towards
# yes: comments are searched too. `tools/check_warnings.py` tests it on a folder of shaders.
_SUSPECT = re.compile(
    rb"""
    # Another version, a pragma, an extension that is to warn, or a macro that may hide any of the rest.
      \#[ \t]*+(?:/|version(?!\ 4[56]0(?:\ core)?[ \t]*\n)|pragma(?!\ unroll)|define(?![ \t]+\w++[\s(])
                 |extension(?![ \t]+\w++[ \t]*:[ \t]*(?:require|enable|disable)))
    | \#[ \t]*(?:define[ \t]+\w++(?:\([^)\n]*+\))?[ \t]*\[|(?:define|undef)[^\n]*?(?:defined|layout))
    | define[ \t]+(?:dont_)?(?:unroll|loop|flatten|branch)\b
    # An attribute, unless it is a plain one on its own kind of statement.
    | \[\s*+\[(?!(?:unroll|dont_unroll|loop)\]\]\s*+(?:for|while|do)\b|(?:flatten|dont_flatten|branch)\]\]\s*+if\b)
    # An array of arrays of resources, or a declaration that is too long to tell. A macro or a comment can hide one
    # from this, but not from the validator, which rejects it.
    | (?:uniform|rayQuery|hitObject)[^;{\[]{0,200}+(?:\[[^;{\[]{0,200}+)?+[^;{]
    | \}\s*+\w++\s*+\[[^;=\[]{0,200}+[^;=][^;=]{0,200}+(?!=)
    # A layout that qualifies no variable.
    | \)\s*+(?:(?:in|out|uniform|buffer|const|flat|patch|shared)\s++)*+
      (?:(?!(?:in|out|uniform|buffer|break|continue|return|discard)\b)\w++\s*+;|struct\b)
    | __ | \\\n | switch | precis | invariant | highp | mediump | lowp | attribute\b | varying | nontemporal | typecast
    """,
    re.VERBOSE,
)
_ASKED_FOR = re.compile(rb"#[ \t]*extension[ \t]+(\w++)[ \t]*:[ \t]*(?:enable|disable)")
_MOST_REMEMBERED = 4096

# By the digest of a piece of text: the extensions that it asks for, or None if it is suspect.
_known: dict[bytes, list[bytes] | None] = {}


def may_warn(text: bytes, stage: Stage, target: str) -> bool:
    """Of expanded text. Its pieces are searched once, since many shaders and all their variants have the same."""
    extensions: set[bytes] = set()
    for piece in text.split(b"#line "):
        if (digest := xxh3_128_digest(piece)) not in _known:
            if len(_known) >= _MOST_REMEMBERED:
                _known.clear()
            _known[digest] = None if _SUSPECT.search(piece) else _ASKED_FOR.findall(piece)
        if (asked := _known[digest]) is None:
            return True
        extensions.update(asked)
    version = 460 if extensions and b"version 460" in text else 450  # Another would have to warm up first.
    return any(_is_unknown(name, version, stage, target) for name in extensions)


@functools.lru_cache(_MOST_REMEMBERED)
def _is_unknown(extension: bytes, version: int, stage: Stage, target: str) -> bool:
    text = b"#version %d\n#extension %s : enable\n#error\n" % (version, extension)
    return "WARNING" in compile_text(text, "probe", stage, target)[1]
