"""Whether glslang might warn about a shader. Learning its warnings takes a second parse, which most can skip."""

import re

# An alternative for each kind of warning that glslang 16 can give a shader of version 450 or 460. It errs towards
# yes: comments are searched too. `tools/check_warnings.py` tests it on a folder of shaders.
_SUSPECT = re.compile(
    rb"""
      \#(?![ \t]*+(?:version\ 4[56]0(?:\ core)?[ \t]*\n|line|if|el|endif|error|define[ \t]+\w++[\s(]))
    | \#[ \t]*define[^\n]*?(?:defined|layout|\[)
    | __ | \\\n | \[\s*+\[ | \]\s*+\w*+\s*+\[
    | \)\s*+(?:(?:in|out|uniform|buffer|const|flat|patch|shared)\s++)*+(?:\w++\s*+;|struct\b)
    | switch | precis | invariant | highp | mediump | lowp | attribute | varying | nontemporal
    """,
    re.VERBOSE,
)


def may_warn(text: bytes) -> bool:
    return _SUSPECT.search(text) is not None
