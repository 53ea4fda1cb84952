"""Asks Linux for huge pages under glslang's tables. Faulting in 10,000 small ones is a fifth of glslang's start."""

import ctypes
from ctypes import c_size_t

_TRIM_THRESHOLD, _MMAP_THRESHOLD = -1, -3
_HUGE_PAGES = 14
_PAGE = 2 << 20
# The most that glibc's thresholds rise to by themselves.
_LARGEST_BLOCK = 32 << 20
_BLOCKS = (20 << 20,) * 2


def use_huge_pages() -> None:
    """Grow the C heap, advise the kernel, and leave the room to `malloc`. If any of it is refused, no harm is done."""
    libc = ctypes.CDLL(None)
    libc.malloc.restype = c_size_t
    libc.mallopt(_MMAP_THRESHOLD, _LARGEST_BLOCK)
    libc.mallopt(_TRIM_THRESHOLD, 2 * _LARGEST_BLOCK)
    blocks = [libc.malloc(c_size_t(size)) for size in _BLOCKS]
    for block, size in zip(blocks, _BLOCKS, strict=True):
        libc.madvise(c_size_t(block - block % -_PAGE), c_size_t(size), _HUGE_PAGES)
        libc.free(c_size_t(block))
