"""The one table of where Slang and DXC read HLSL differently, and what we do about each. The manual lists the same."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from shaderpipe.compilers.job import USE_DXC
from shaderpipe.compilers.slang.hlsl.text import Text
from shaderpipe.diagnostics import Diagnostic


class Difference(NamedTuple):
    construct: str
    outcome: Literal["same", "warning", "error"]
    pattern: str = ""
    """Finds it in a shader that Slang rejects, to say why."""
    advice: str = ""

    @property
    def subject(self) -> str:
        return self.construct[0].lower() + self.construct[1:]

    @property
    def hint(self) -> str:
        return self.advice if self.outcome == "warning" else ", or ".join(filter(None, [self.advice, USE_DXC]))


class Fault(NamedTuple):
    """A difference that a shader has."""

    key: str
    offset: int
    message: str = ""


DIFFERENCES = {
    "half": Difference("`half`, and minimum-precision types such as `min16float`", "same"),
    "sampler": Difference("`sampler` and `dword`", "same"),
    "enum": Difference("An enumerator without the name of its `enum`", "same"),
    "macros": Difference("Predefined macros, such as `__spirv__` and `__SHADER_TARGET_STAGE`", "same"),
    "pack-matrix": Difference("`#pragma pack_matrix`", "same"),
    "row-major": Difference("`row_major` on an array or a typedef", "same"),
    "register-c": Difference("`register(c2)` on a global", "same"),
    "implicit-binding": Difference("The bindings of `$Globals` and of resources with no register", "same"),
    "register": Difference("`register(space1)`, and `register` on a `SubpassInput`", "same"),
    "counter-binding": Difference("`[[vk::counter_binding]]`", "same"),
    "combined": Difference("`[[vk::combinedImageSampler]]`", "same"),
    "shader-record": Difference("`[[vk::shader_record_ext]]`", "same"),
    "precise": Difference("`precise`", "same"),
    "arithmetic": Difference(
        "`round`, `min`, `max`, `mad`, `frexp`, `dst`, `f16tof32`, `f32tof16`, `sizeof` and shifts", "same"
    ),
    "truncation": Difference("Implicit truncation of a vector or a matrix", "same"),
    "mixed": Difference("`max(i, u)` of an `int` and a `uint`, and `i *= 1.5`", "same"),
    "raw-matrix": Difference("`Load<float3x4>` and `Store<float3x4>` on a byte address buffer", "same"),
    "loop": Difference("The scope of a `for` loop's variable", "same"),
    "static-const": Difference("A `static const` global whose value is known only at run time", "same"),
    "varying-matrix": Difference("A matrix among the inputs or outputs", "same"),
    "ordinary": Difference("`SV_Position` as a vertex input, and `SV_InstanceID` between stages", "same"),
    "method": Difference("A method that assigns to members of its struct", "same"),
    "builtin": Difference("`[[vk::builtin]]`", "same"),
    "distance": Difference("`SV_ClipDistance` and `SV_CullDistance` in a vertex or a pixel shader", "same"),
    "inheritance": Difference("Varyings that a vertex or a pixel shader inherits from a base struct", "same"),
    "locations": Difference("The locations of `out` parameters and of control points", "same"),
    "geometry-input": Difference("A geometry shader's input array with a system-value semantic", "same"),
    "patch-parameter": Difference("`SV_PrimitiveID` in a patch constant function", "same"),
    "packing": Difference(
        "A vector that DXC packs closer than std140 and std430 allow",
        "warning",
        advice='the bindings follow the module; under [compile.hlsl], flags = ["-fvk-use-dx-layout"] gives the packing '
        'of Direct3D, and flags = ["-fvk-use-relaxed-layout"] that of DXC for Vulkan',
    ),
    "image-format": Difference(
        "The format of an `RWTexture` or an `RWBuffer` of floats",
        "warning",
        advice='give it its true one, as in [[vk::image_format("rgba8")]]; or under [compile.hlsl], flags = '
        '["-fspv-infer-image-format"] gives those of DXC, and flags = ["-fspv-use-unknown-image-format"] none',
    ),
    "counter": Difference(
        "The counter of an append buffer that has a register or a binding",
        "warning",
        advice="the bindings follow the module; choose the number with [[vk::counter_binding(N)]]",
    ),
    "patch-constants": Difference(
        "The locations of user-defined patch constants",
        "warning",
        advice="it matters only if DXC builds the other stage; give them and the control points a [[vk::location]]",
    ),
    "bool-varying": Difference("A `bool` among the inputs or outputs", "warning", advice="declare it as a `uint`"),
    "uniform-parameter": Difference(
        "A `uniform` parameter of an entry point",
        "warning",
        advice="use a global [[vk::push_constant]] struct, or leave `uniform` out for an input",
    ),
    "template": Difference("A template", "error", r"\btemplate\s*<"),
    "heap": Difference("A descriptor heap", "error", r"\b(?:Resource|Sampler)DescriptorHeap\b"),
    "inline-spirv": Difference("Inline SPIR-V", "error", r"\bvk\s*::\s*(?:ext_\w+|Spirv\w*Type)\b"),
    "raw-buffer": Difference("A raw buffer address", "error", r"\bvk\s*::\s*RawBuffer\w+"),
    "attribute": Difference("An attribute that Slang does not know", "error"),
    "thin-matrix": Difference(
        "A matrix of one row or one column",
        "error",
        r"\b(?:float|half|double|u?int|bool)\w*?(?:1x[1-4]|[2-4]x1)\b",
        "use a vector",
    ),
    "counter-method": Difference(
        "The counter of an `RWStructuredBuffer`",
        "error",
        r"\b(?:In|De)crementCounter\b",
        "use an AppendStructuredBuffer, or InterlockedAdd",
    ),
    "texture-buffer": Difference("A `tbuffer` or a `TextureBuffer`", "error", r"\b(?:tbuffer|TextureBuffer)\b"),
    "class": Difference("A `class`", "error", r"(?<!enum )\bclass\b", "use a struct"),
    "sample-position": Difference("`GetSamplePosition`", "error", r"\.\s*GetSamplePosition\s*\("),
    "msad4": Difference("`msad4`", "error"),
    "cast": Difference("A cast of a number other than 0 to a struct or an array", "error", advice="set each member"),
    "half-overload": Difference(
        "Overloads for `half` and for `float` whose bodies differ", "error", advice="give them two names"
    ),
    "raw-row-major": Difference(
        "A struct with a row-major matrix in a byte address buffer", "error", advice="load its rows"
    ),
    "base": Difference("A base struct among the varyings of a geometry, tessellation or mesh shader", "error"),
    "shared-matrix": Difference(
        "A column-major matrix in a struct that is both a varying and in a buffer", "error", advice="use two structs"
    ),
    "resource-struct": Difference(
        "A struct of resources, in a shader with an array of resources that has no register",
        "error",
        advice="give the array a register",
    ),
    "raw-width": Difference(
        "A `double` or a 16-bit number in a byte address buffer", "error", advice="load and store whole words"
    ),
    "tail": Difference(
        "The size of a struct whose nested struct ends in padding", "error", advice="put the widest member last"
    ),
    "bit-field": Difference("Neighbouring bit fields of different types", "error", advice="give them one type"),
    "quad": Difference("Quad operations in a compute, mesh or amplification shader", "error"),
    "shared-struct": Difference(
        "A struct that a packing flag lays out one way in a constant buffer and another in push constants",
        "error",
        advice="use two structs",
    ),
    "stride": Difference("`GetDimensions` on a structured buffer whose stride a packing flag has changed", "error"),
}


def report(text: Text, fault: Fault) -> Diagnostic:
    """An error that comes with a module is one that `allow` can lift."""
    row, place = DIFFERENCES[fault.key], text.place(fault.offset)
    if row.outcome == "warning":
        return Diagnostic("warning", "differs-from-dxc", fault.message, *place, hint=row.hint)
    message = fault.message or f"the bundled compiler cannot build {row.subject}"
    return Diagnostic("error", "needs-dxc", message, *place, hint=row.hint)


def suspects(code: str) -> Iterator[Fault]:
    for key, row in DIFFERENCES.items():
        if row.pattern:
            yield from (Fault(key, match.start()) for match in re.finditer(row.pattern, code))
