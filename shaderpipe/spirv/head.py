"""What can be told from a module's first instructions, without the grammar."""

_MAGIC = 0x07230203
_HEADER_WORDS = 5
_STRING = 7
# The opcodes that may stand before an `OpString`: capabilities, extensions, entry points, modes and sources.
_EARLIER = frozenset((17, 10, 11, 14, 15, 16, 331, 2, 3, 4))


def may_have_lines(spirv: bytes) -> bool:
    """Every way to note a line or to quote a source names its file with an `OpString`."""
    words = memoryview(spirv)[: len(spirv) & ~3].cast("I")
    if len(words) < _HEADER_WORDS or words[0] != _MAGIC:
        return True
    at = _HEADER_WORDS
    while at < len(words) and words[at] & 0xFFFF in _EARLIER and words[at] >> 16:
        at += words[at] >> 16
    return at < len(words) and words[at] & 0xFFFF == _STRING
