"""Functions and overloads that Slang lacks, gets wrong, or asks more of a device for than DXC does."""

import re
from collections.abc import Container, Iterator
from itertools import product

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
    "dst": "float4 shaderpipe_dst(float4 a, float4 b) { return float4(1, a.y * b.y, a.z, b.w); }",
    # Slang's exponent is an integer.
    "frexp": """
        float shaderpipe_frexp(float x, out int e) { return frexp(x, e); }
        float shaderpipe_frexp(float x, out float e) { int i; float m = frexp(x, i); e = float(i); return m; }
        vector<float, N> shaderpipe_frexp<let N : int>(vector<float, N> x, out vector<int, N> e) { return frexp(x, e); }
        vector<float, N> shaderpipe_frexp<let N : int>(vector<float, N> x, out vector<float, N> e)
        { vector<int, N> i; vector<float, N> m = frexp(x, i); e = vector<float, N>(i); return m; }""",
}
_CALL = re.compile(rf"(?<!\. )(?<!:: )\b({'|'.join(_OURS)})(?=\s*\()")


def replacements(code: str, own_functions: Container[str]) -> tuple[list[Edit], str]:
    """The calls that go to our functions, and those functions."""
    calls = [match for match in _CALL.finditer(code) if match[0] not in own_functions]
    edits = [Edit(match.start(), match.start(), "shaderpipe_") for match in calls]
    return edits, "".join(f"{_OURS[name]}\n" for name in sorted({match[0] for match in calls}))


def sizes(code: str, structs: Container[str]) -> Iterator[Edit]:
    """Slang's `sizeof` leaves out the padding at the end of a struct."""
    rounded = "(({0} + alignof({1}) - 1) / alignof({1}) * alignof({1}))"
    for match in re.finditer(r"\bsizeof\s*\(\s*(\w+)\s*\)", code):
        if match[1] in structs:
            yield Edit(*match.span(), rounded.format(*match.group(0, 1)))


def for_enums(code: str) -> str:
    """Slang fails on an `enum` of which only constants are used, unless something keeps the type of one alive."""
    keeper = "enum shaderpipe_E { shaderpipe_A }; export int shaderpipe_keep(shaderpipe_E e) { return (int)e; }\n"
    return keeper if re.search(r"\benum\b", code) else ""


def _mixed(name: str, types: tuple[str, ...]) -> str:
    parameters = ", ".join(f"{type} a{at}" for at, type in enumerate(types))
    unsigned = types[0].replace("<int", "<uint") if "<" in types[0] else "uint"
    arguments = ", ".join(f"{unsigned}(a{at})" for at in range(len(types)))
    return f"{unsigned} {name}{'<let N : int>' * ('<' in unsigned)}({parameters}) {{ return {name}({arguments}); }}\n"


def for_mixed_signs() -> str:
    """Where an `int` meets a `uint`, HLSL works in `uint`. Slang takes the overload for `int64_t`."""
    return "int sign(uint x) { return int(x != 0); }\n" + "".join(
        _mixed(name, tuple(shape.format(each) for each in types))
        for name, count in (("min", 2), ("max", 2), ("dot", 2), ("clamp", 3), ("mad", 3))
        for types in product(("int", "uint"), repeat=count)
        for shape in ("{}", "vector<{}, N>")
        if len(set(types)) > 1
    )


def for_fractions() -> str:
    """In `i *= 1.5`, HLSL multiplies and then rounds toward zero. Slang rounds the 1.5."""
    return "".join(
        f"{left} operator{sign}={'<let N : int>' * ('<' in left)}(inout {left} a, {right} b)"
        f" {{ a = {left}({left.replace(whole, 'float')}(a) {sign} b); return a; }}\n"
        for sign, whole in product("+-*/%", ("int", "uint"))
        for left, right in (
            (whole, "float"),
            *((f"vector<{whole}, N>", each) for each in ("float", "vector<float, N>")),
        )
    )
