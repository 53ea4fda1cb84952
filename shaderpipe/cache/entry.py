"""The bytes of a cache entry, which are the same in the local store and in a shared one.

    "SPC2" | XXH3-128 of the key and all that follows | u32 length of the diagnostics | diagnostics as JSON | output

Reflection is not stored: reading it from the module is as quick as reading it from JSON.
"""

import json

from xxhash import xxh3_128_digest

from shaderpipe.compilers.job import Outcome
from shaderpipe.diagnostics import from_plain, to_plain

_MAGIC = b"SPC2"


def encode(key: str, outcome: Outcome) -> bytes:
    assert outcome.output is not None, "only successes are stored"
    said = json.dumps(list(map(to_plain, outcome.diagnostics))).encode()
    body = len(said).to_bytes(4, "little") + said + outcome.output
    return _MAGIC + xxh3_128_digest(key.encode() + body) + body


def decode(key: str, data: bytes) -> Outcome | None:
    """None unless the data is a whole entry for this key."""
    body = data[20:]
    if data[:20] != _MAGIC + xxh3_128_digest(key.encode() + body):
        return None
    end = 4 + int.from_bytes(body[:4], "little")
    try:
        return Outcome(body[end:], tuple(map(from_plain, json.loads(body[4:end]))))
    except (ValueError, TypeError, RecursionError):
        return None
