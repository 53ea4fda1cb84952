"""Compiles the HLSL in this folder to the byte code beside it. Run it with Windows' Python, which Wine can do too.

python make.py [PATH_OF_d3dcompiler_47.dll]

The library must be Microsoft's, which is the compiler inside fxc. Wine's own cannot compile most of these shaders.
The files here are from its release 10.0.16299. Each line `// make: OUTPUT PROFILE ENTRY [stripped]` asks for one.

`python make.py --wine`, under Wine 8, compiles those of the lines `// wine: ...` with Wine's own library.
"""

import ctypes
import re
import sys
from pathlib import Path

STRIP_REFLECTION = 1


def content(blob):
    methods = ctypes.cast(blob, ctypes.POINTER(ctypes.POINTER(ctypes.c_void_p)))[0]
    start, size = (ctypes.WINFUNCTYPE(ctypes.c_size_t, ctypes.c_void_p)(methods[at])(blob) for at in (3, 4))
    return ctypes.string_at(start, size)


def compile_hlsl(library, text, profile, entry, stripped):
    code, errors = ctypes.c_void_p(), ctypes.c_void_p()
    source, results = (text, ctypes.c_size_t(len(text))), (ctypes.byref(code), ctypes.byref(errors))
    if library.D3DCompile(*source, None, None, None, entry.encode(), profile.encode(), 0, 0, *results):
        sys.exit(f"{entry}: {content(errors).decode()}")
    if stripped:
        whole = content(code)
        library.D3DStripShader(whole, ctypes.c_size_t(len(whole)), STRIP_REFLECTION, ctypes.byref(code))
    return content(code)


if __name__ == "__main__":
    marker, named = ("wine", []) if "--wine" in sys.argv else ("make", sys.argv[1:])
    compiler = ctypes.WinDLL(named[0] if named else "d3dcompiler_47.dll")
    for path in Path(__file__).parent.glob("*.hlsl"):
        for output, *request in re.findall(rf"// {marker}: (\S+) (\S+) (\S+)( stripped)?", path.read_text()):
            path.with_name(output).write_bytes(compile_hlsl(compiler, path.read_bytes(), *request))
