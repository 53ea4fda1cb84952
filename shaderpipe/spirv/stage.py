"""The shader stages and the Vulkan versions, which every layer names."""

from enum import StrEnum


class Stage(StrEnum):
    """A shader stage. Graphics stages are listed in the order in which they run."""

    VERTEX = "vertex"
    TESS_CONTROL = "tessellation_control"
    TESS_EVALUATION = "tessellation_evaluation"
    GEOMETRY = "geometry"
    TASK = "task"
    MESH = "mesh"
    FRAGMENT = "fragment"
    COMPUTE = "compute"
    RAY_GENERATION = "ray_generation"
    INTERSECTION = "intersection"
    ANY_HIT = "any_hit"
    CLOSEST_HIT = "closest_hit"
    MISS = "miss"
    CALLABLE = "callable"

    @property
    def extension(self) -> str:
        """The stage's file extension, without the dot."""
        return _EXTENSIONS[self]

    @property
    def in_slang(self) -> str:
        """As in `[shader("...")]` and in `slangc -stage`."""
        return _IN_SLANG.get(self) or self.value.replace("_", "")

    @property
    def in_dxc(self) -> str:
        """How its profile starts, as in `-T ps_6_0`."""
        return _IN_DXC.get(self, "lib")

    @property
    def order(self) -> int:
        return _ORDER[self]

    @property
    def pipeline(self) -> str:
        """The kind of pipeline that runs this stage: "graphics", "compute" or "ray"."""
        if self is Stage.COMPUTE:
            return "compute"
        return "graphics" if self.order < Stage.COMPUTE.order else "ray"


_ORDER = {stage: index for index, stage in enumerate(Stage)}
_IN_SLANG = {Stage.TESS_CONTROL: "hull", Stage.TESS_EVALUATION: "domain", Stage.TASK: "amplification"}

STAGE_BY_EXTENSION = {
    "vert": Stage.VERTEX,
    "tesc": Stage.TESS_CONTROL,
    "tese": Stage.TESS_EVALUATION,
    "geom": Stage.GEOMETRY,
    "task": Stage.TASK,
    "mesh": Stage.MESH,
    "frag": Stage.FRAGMENT,
    "comp": Stage.COMPUTE,
    "rgen": Stage.RAY_GENERATION,
    "rint": Stage.INTERSECTION,
    "rahit": Stage.ANY_HIT,
    "rchit": Stage.CLOSEST_HIT,
    "rmiss": Stage.MISS,
    "rcall": Stage.CALLABLE,
}
_EXTENSIONS = {stage: extension for extension, stage in STAGE_BY_EXTENSION.items()}

STAGE_BY_PROFILE = {
    "vs": Stage.VERTEX,
    "hs": Stage.TESS_CONTROL,
    "ds": Stage.TESS_EVALUATION,
    "gs": Stage.GEOMETRY,
    "as": Stage.TASK,
    "ms": Stage.MESH,
    "ps": Stage.FRAGMENT,
    "cs": Stage.COMPUTE,
}
_IN_DXC = {stage: profile for profile, stage in STAGE_BY_PROFILE.items()}

# Every way to name a stage: ours, its extension, and the word in a `[shader("...")]` attribute.
STAGE_BY_NAME = {
    **{stage.value: stage for stage in Stage},
    **STAGE_BY_EXTENSION,
    **{stage.in_slang: stage for stage in Stage},
    "pixel": Stage.FRAGMENT,
}
# With the two that only glslc knows, in `-fshader-stage` and `#pragma shader_stage`.
STAGE_BY_GLSLC_NAME = STAGE_BY_NAME | {"tesscontrol": Stage.TESS_CONTROL, "tesseval": Stage.TESS_EVALUATION}

# The newest SPIR-V that each target must accept. Targets compare correctly as strings.
SPIRV_VERSION = {
    "vulkan1.0": (1, 0),
    "vulkan1.1": (1, 3),
    "vulkan1.2": (1, 5),
    "vulkan1.3": (1, 6),
    "vulkan1.4": (1, 6),
}
