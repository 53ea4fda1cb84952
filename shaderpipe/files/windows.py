"""Opens files on Windows as other systems do. Python's own `open` there blocks their deletion."""

import ctypes
import msvcrt
import os
import sys
from ctypes.wintypes import DWORD, HANDLE, LPCWSTR, LPVOID

assert sys.platform == "win32"

_READ, _SHARE_ALL, _EXISTING = 0x80000000, 7, 3

_create = ctypes.WinDLL("kernel32", use_last_error=True).CreateFileW
_create.restype = ctypes.c_ssize_t
_create.argtypes = (LPCWSTR, DWORD, DWORD, LPVOID, DWORD, DWORD, HANDLE)


def opener(path: str, flags: int) -> int:
    if (handle := _create(path, _READ, _SHARE_ALL, None, _EXISTING, 0, None)) == -1:
        raise ctypes.WinError(ctypes.get_last_error())
    return msvcrt.open_osfhandle(handle, os.O_RDONLY | os.O_NOINHERIT)
