"""Gives the bundled glslang the resource limits that glslc has.

The library sets every limit to 9999 and has no call to change them. They reach the output: `gl_MaxDrawBuffers` and
`gl_in.length()` fold to 9999, and tessellation inputs get 9999 elements. No rewriting of source or SPIR-V undoes all
of that, so we find the table in the loaded library's data and fill it in. The file on disk is not touched.
"""

import ctypes
import struct
import sys
from collections.abc import Iterable, Iterator

from shaderpipe.compilers.resource_limits import LIMITS

_HEADER_BYTES = 8192


def install(address: int, raised: Iterable[tuple[str, int]]) -> None:
    """Fill in the table, which the library reads at each compile."""
    table = struct.pack(f"={len(LIMITS)}i", *(LIMITS | dict(raised)).values())
    ctypes.memmove(address, table, len(table))


def table_address(library: ctypes.CDLL) -> int:
    """Raises LookupError if the library does not hold exactly the table that we know, as it is when loaded."""
    # The flags that follow the table pin its length, so a release that adds a limit is noticed.
    theirs = b"".join(struct.pack("=i", -9999 if value < 0 else 9999) for value in LIMITS.values()) + b"\x01" * 4
    base = _base_address(library)
    for start, size in writable_ranges(ctypes.string_at(base, _HEADER_BYTES)):
        found = ctypes.string_at(base + start, size).find(theirs)
        if found >= 0:
            return base + start + found
    raise LookupError("this release of slangpy keeps glslang's resource limits in a form that shaderpipe does not know")


def _base_address(library: ctypes.CDLL) -> int:
    if sys.platform == "win32":
        return library._handle
    info = (ctypes.c_size_t * 4)()  # Dl_info, whose second field is the base.
    ctypes.CDLL(None).dladdr(library.glslang_compile_1_2, info)
    return int(info[1])


def writable_ranges(header: bytes) -> Iterator[tuple[int, int]]:
    """The start and size of each writable part of a 64-bit ELF, PE or Mach-O library, from its base address."""
    if header.startswith(b"\x7fELF"):
        table, step, count = struct.unpack_from("<32xQ14xHH", header)
        for index in range(count):
            kind, flags, start, size = struct.unpack_from("<II8xQ16xQ", header, table + index * step)
            if kind == 1 and flags & 2:  # PT_LOAD, PF_W
                yield start, size
    elif header.startswith(b"MZ"):
        (signature,) = struct.unpack_from("<60xI", header)
        count, optional_size = struct.unpack_from("<6xH12xH", header, signature)
        for index in range(count):
            size, start, flags = struct.unpack_from("<8xII20xI", header, signature + 24 + optional_size + index * 40)
            if flags & 0x80000000:  # IMAGE_SCN_MEM_WRITE
                yield start, size
    else:
        position = 32
        for _ in range(struct.unpack_from("<16xI", header)[0]):
            command, length = struct.unpack_from("<II", header, position)
            if command == 0x19:  # LC_SEGMENT_64
                name, start, size = struct.unpack_from("<8x16sQQ", header, position)
                if name.rstrip(b"\0") == b"__DATA":
                    yield start, size
            position += length
