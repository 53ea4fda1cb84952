"""Converts between numbers and the bits of the floats that are not IEEE 754's."""

from __future__ import annotations

import math
import struct

from shaderpipe.spirv.grammar import FPEncoding

ENCODINGS = {
    (FPEncoding.BFloat16KHR, 16): "bfloat16",
    (FPEncoding.Float8E4M3EXT, 8): "floate4m3",
    (FPEncoding.Float8E5M2EXT, 8): "floate5m2",
}
"""From SPIR-V's encoding and width, to `Scalar.encoding`."""


def decode(encoding: str, bits: int) -> float:
    number: float
    if encoding == "bfloat16":  # The upper half of a 32-bit float.
        (number,) = struct.unpack("<f", (bits << 16).to_bytes(4, "little"))
    elif encoding == "floate5m2":  # The upper half of a 16-bit float.
        (number,) = struct.unpack("<e", bytes((0, bits)))
    elif bits & 0x7F == 0x7F:  # E4M3 has this one NaN, and no infinity.
        number = math.nan
    else:
        exponent, fraction = bits >> 3 & 15, bits & 7
        number = math.ldexp(fraction + 8 * bool(exponent), max(exponent, 1) - 10)
        number = -number if bits & 0x80 else number
    return number


def encode(encoding: str, number: float) -> int:
    """The bits of a number that `decode` gave."""
    if encoding == "bfloat16":
        return int.from_bytes(struct.pack("<f", number)[2:], "little")
    # By text, so that NaN finds itself and -0.0 does not find 0.0.
    return next(bits for bits in range(256) if repr(decode(encoding, bits)) == repr(number))
