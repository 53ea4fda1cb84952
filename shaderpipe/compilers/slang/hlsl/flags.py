"""Those of DXC's flags and macros that the bundled compiler honours, in Slang's words."""

from collections.abc import Sequence
from typing import Literal

from shaderpipe.compilers.job import CompileJob
from shaderpipe.spirv.stage import SPIRV_VERSION, Stage

Packing = Literal["relaxed", "dx", "gl", "scalar"]

SIXTEEN_BITS = "-enable-16bit-types"
# These two are ours, for what DXC does when it is given no flag.
RELAXED = "-fvk-use-relaxed-layout"
INFER_FORMATS = "-fspv-infer-image-format"
NO_FORMATS = ("-fspv-use-unknown-image-format", "-default-image-format-unknown")
_IN_SLANG = {"-Zpr": "-matrix-layout-row-major", "-Zpc": "-matrix-layout-column-major", NO_FORMATS[0]: NO_FORMATS[1]}
_PACKINGS: dict[str, Packing] = {
    RELAXED: "relaxed",
    "-fvk-use-dx-layout": "dx",
    "-fvk-use-gl-layout": "gl",
    "-fvk-use-scalar-layout": "scalar",
    "-force-glsl-scalar-layout": "scalar",
}
_STAGES = {
    "PIXEL": (0, Stage.FRAGMENT),
    "VERTEX": (1, Stage.VERTEX),
    "GEOMETRY": (2, Stage.GEOMETRY),
    "HULL": (3, Stage.TESS_CONTROL),
    "DOMAIN": (4, Stage.TESS_EVALUATION),
    "COMPUTE": (5, Stage.COMPUTE),
    "LIBRARY": (6, None),
    "MESH": (13, Stage.MESH),
    "AMPLIFICATION": (14, Stage.TASK),
}


def macro_flags(job: CompileJob) -> list[str]:
    """Without DXC's macros, `#if __SHADER_TARGET_STAGE == __SHADER_STAGE_PIXEL` would hold in every stage."""
    major, minor = SPIRV_VERSION[job.target]
    macros = {f"__SHADER_STAGE_{name}": number for name, (number, _) in _STAGES.items()}
    macros["__SHADER_TARGET_STAGE"] = next((number for number, stage in _STAGES.values() if stage is job.stage), 6)
    macros |= {"__SHADER_TARGET_MAJOR": 6, "__SHADER_TARGET_MINOR": 0}
    macros |= {"__spirv__": 1, "__SPIRV_MAJOR_VERSION__": major, "__SPIRV_MINOR_VERSION__": minor}
    if SIXTEEN_BITS in job.compiler.flags:
        macros["__HLSL_ENABLE_16_BIT"] = 1
    return [f"-D{name}={value}" for name, value in macros.items()]


def for_slang(flags: Sequence[str]) -> list[str]:
    return [_IN_SLANG.get(flag, flag) for flag in flags if flag not in (SIXTEEN_BITS, RELAXED, INFER_FORMATS)]


def matrix_order(flags: Sequence[str]) -> str:
    chosen = [flag for flag in for_slang(flags) if flag.startswith("-matrix-layout-")]
    return "row_major" if chosen and "row" in chosen[-1] else "column_major"


def packing(flags: Sequence[str]) -> Packing | None:
    return next((_PACKINGS[flag] for flag in reversed(flags) if flag in _PACKINGS), None)
