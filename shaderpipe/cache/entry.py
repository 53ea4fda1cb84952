"""The bytes of a cache entry, which are the same in the local store and in a shared one.

    "SPC1" | XXH3-128 of the key and all that follows | u32 length of the warnings | warnings as JSON | SPIR-V

Reflection is not stored: reading it from the module is as quick as reading it from JSON.
"""

from __future__ import annotations

import json

from xxhash import xxh3_128_digest

from shaderpipe.compilers.job import Outcome
from shaderpipe.diagnostics import Diagnostic

_MAGIC = b"SPC1"


def encode(key: str, outcome: Outcome) -> bytes:
    assert outcome.spirv is not None, "only successes are stored"
    warnings = json.dumps([[item.code, item.message, item.file, item.line, item.hint] for item in outcome.diagnostics])
    body = len(warnings).to_bytes(4, "little") + warnings.encode() + outcome.spirv
    return _MAGIC + xxh3_128_digest(key.encode() + body) + body


def decode(key: str, data: bytes) -> Outcome | None:
    """None unless the data is a whole entry for this key."""
    body = data[20:]
    if data[:20] != _MAGIC + xxh3_128_digest(key.encode() + body):
        return None
    end = 4 + int.from_bytes(body[:4], "little")
    warnings = []
    try:
        for fields in json.loads(body[4:end]):
            match fields:
                case [str(code), str(message), str() | None as file, int() | None as line, str() | None as hint]:
                    warnings.append(Diagnostic("warning", code, message, file, line, hint=hint))
                case _:
                    return None
    except (ValueError, TypeError, RecursionError):
        return None
    return Outcome(body[end:], tuple(warnings))
