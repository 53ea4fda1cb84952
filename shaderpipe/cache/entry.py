"""The bytes of a cache entry, which are the same in the local store and in a shared one.

    "SPC3" | XXH3-128 of the key and all that follows | u32 length of the JSON | [pin, diagnostics] as JSON | output

A key passes over comments and spacing. A result that shows lines has a pin, the digest of the very bytes that gave it,
and serves no others.
"""

import json

from xxhash import xxh3_128

from shaderpipe.compilers.job import Outcome
from shaderpipe.diagnostics import from_plain, to_plain

_MAGIC = b"SPC3"
_BODY = 20


def encode(key: str, outcome: Outcome, pin: str = "") -> bytes:
    return b"".join(parts(key, outcome, pin))


def parts(key: str, outcome: Outcome, pin: str, *rest: bytes) -> list[bytes]:
    """`rest` follows the outcome's output."""
    assert outcome.output is not None, "only successes are stored"
    said = json.dumps([pin, list(map(to_plain, outcome.diagnostics))]).encode()
    body = (len(said).to_bytes(4, "little"), said, outcome.output, *rest)
    return [_head(key, *body), *body]


def is_whole(key: str, data: bytes) -> bool:
    return data[:_BODY] == _head(key, memoryview(data)[_BODY:])


def decode(key: str, data: bytes, exact: str = "") -> Outcome | None:
    """None unless the data is a whole entry for this key, that serves the sources whose digest is `exact`."""
    if not is_whole(key, data):
        return None
    end = _BODY + 4 + int.from_bytes(data[_BODY : _BODY + 4], "little")
    try:
        pin, diagnostics = json.loads(data[_BODY + 4 : end].decode())
        return Outcome(data[end:], tuple(map(from_plain, diagnostics))) if pin in ("", exact) else None
    except (ValueError, TypeError, RecursionError):
        return None


def _head(key: str, *body: bytes | memoryview) -> bytes:
    checksum = xxh3_128(key.encode())
    for part in body:
        checksum.update(part)
    return _MAGIC + checksum.digest()
