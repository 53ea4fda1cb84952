"""Intrinsics that Slang lacks, or that ask more of a device there than under DXC."""

import re
from collections.abc import Container

from shaderpipe.compilers.slang.hlsl.text import Edit

_LANES = "vector<{0}, N> shaderpipe_{1}<let N : int>(vector<{2}, N> x) {{ vector<{0}, N> r; {3} return r; }}"
_EACH = "[ForceUnroll] for (int i = 0; i < N; i++) r[i] = shaderpipe_{0}(x[i]);"


def _with_vectors(result: str, name: str, argument: str, body: str) -> str:
    scalar = f"{result} shaderpipe_{name}({argument} x) {{ {body} }}"
    return f"{scalar}\n{_LANES.format(result, name, argument, _EACH.format(name))}"


_OURS = {
    # Slang goes through a 16-bit type, which takes two device features.
    "f16tof32": _with_vectors(
        "float", "f16tof32", "uint", "return (spirv_asm { result:$$float2 = OpExtInst glsl450 UnpackHalf2x16 $x }).x;"
    ),
    "f32tof16": _with_vectors(
        "uint",
        "f32tof16",
        "float",
        "float2 pair = float2(x, 0); return spirv_asm { result:$$uint = OpExtInst glsl450 PackHalf2x16 $pair };",
    ),
    # Slang's exponent is an integer.
    "frexp": """
        float shaderpipe_frexp(float x, out int e) { return frexp(x, e); }
        float shaderpipe_frexp(float x, out float e) { int i; float m = frexp(x, i); e = float(i); return m; }
        vector<float, N> shaderpipe_frexp<let N : int>(vector<float, N> x, out vector<int, N> e) { return frexp(x, e); }
        vector<float, N> shaderpipe_frexp<let N : int>(vector<float, N> x, out vector<float, N> e)
        { vector<int, N> i; vector<float, N> m = frexp(x, i); e = vector<float, N>(i); return m; }""",
}
_CALL = re.compile(rf"(?<![.:] )\b({'|'.join(_OURS)})(?=\s*\()")


def replacements(code: str, own_functions: Container[str]) -> tuple[list[Edit], str]:
    """The calls that go to our functions, and those functions."""
    calls = [match for match in _CALL.finditer(code) if match[0] not in own_functions]
    edits = [Edit(match.start(), match.start(), "shaderpipe_") for match in calls]
    return edits, "".join(f"{_OURS[name]}\n" for name in sorted({match[0] for match in calls}))
