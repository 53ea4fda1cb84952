"""The physical layout of a module: its header, its byte order, its words and its strings."""

from __future__ import annotations

import sys
from array import array
from collections.abc import Iterable, Sequence

from shaderpipe.spirv import SpirvError
from shaderpipe.spirv.grammar import MAGIC, OPERANDS

HEADER_WORDS = 5
MAX_BYTES = 256 << 20

# By opcode, the fewest words of an instruction. One that is newer than our tables has at least its first.
LEAST_WORDS = bytearray(b"\1") * 0x10000
for _op, (_least, _) in OPERANDS.items():
    LEAST_WORDS[_op] = _least


def to_words(data: bytes) -> tuple[array[int], bool]:
    """The words of a module whose header is sound, and whether it is big-endian."""
    if len(data) > MAX_BYTES:
        raise SpirvError(f"the module is over the limit of {MAX_BYTES >> 20} MiB")
    big_endian = data[:4] == MAGIC.to_bytes(4, "big")
    if not big_endian and data[:4] != MAGIC.to_bytes(4, "little"):
        raise SpirvError("not a SPIR-V module: it does not start with SPIR-V's magic number")
    if len(data) % 4 or len(data) < 4 * HEADER_WORDS:
        raise SpirvError(f"the module is truncated: {len(data)} bytes are not a header followed by whole words")
    words = array("I")
    words.frombytes(data)
    if big_endian != (sys.byteorder == "big"):
        words.byteswap()
    if words[1] >> 16 != 1 or words[1] & 0xFF:
        raise SpirvError(f"the module's version, {words[1]:#010x}, is not SPIR-V 1.x")
    return words, big_endian


def to_bytes(words: Iterable[int], big_endian: bool = False) -> bytes:
    packed = array("I", words)
    if big_endian != (sys.byteorder == "big"):
        packed.byteswap()
    return packed.tobytes()


def corrupt(reason: str) -> SpirvError:
    return SpirvError(f"the module is truncated or corrupt: {reason}")


def bad_length(words: Sequence[int], at: int) -> SpirvError:
    """The error for an instruction that is shorter than its opcode allows, or longer than the rest of the module."""
    op, count = words[at] & 0xFFFF, words[at] >> 16
    if at + count > len(words):
        return corrupt(f"the instruction at byte {4 * at} runs past the end")
    return corrupt(f"the instruction at byte {4 * at} has {count} words, and opcode {op} needs {LEAST_WORDS[op]}")


def encode_string(text: str) -> list[int]:
    data = text.encode() + b"\0"
    return [int.from_bytes(data[at : at + 4], "little") for at in range(0, len(data), 4)]


def decode_string(words: Sequence[int], start: int = 0) -> tuple[str, int]:
    """The string that begins at `words[start]`, and the index of the word after it."""
    text, terminator, _ = to_bytes(words[start:]).partition(b"\0")
    if not terminator:
        raise corrupt("a string has no end")
    return text.decode(errors="replace"), start + len(text) // 4 + 1
