"""The stage of each execution model."""

from shaderpipe.spirv.grammar import ExecutionModel
from shaderpipe.spirv.stage import Stage

STAGE_BY_MODEL = {
    ExecutionModel.Vertex: Stage.VERTEX,
    ExecutionModel.TessellationControl: Stage.TESS_CONTROL,
    ExecutionModel.TessellationEvaluation: Stage.TESS_EVALUATION,
    ExecutionModel.Geometry: Stage.GEOMETRY,
    ExecutionModel.TaskEXT: Stage.TASK,
    ExecutionModel.TaskNV: Stage.TASK,
    ExecutionModel.MeshEXT: Stage.MESH,
    ExecutionModel.MeshNV: Stage.MESH,
    ExecutionModel.Fragment: Stage.FRAGMENT,
    ExecutionModel.GLCompute: Stage.COMPUTE,
    ExecutionModel.RayGenerationKHR: Stage.RAY_GENERATION,
    ExecutionModel.IntersectionKHR: Stage.INTERSECTION,
    ExecutionModel.AnyHitKHR: Stage.ANY_HIT,
    ExecutionModel.ClosestHitKHR: Stage.CLOSEST_HIT,
    ExecutionModel.MissKHR: Stage.MISS,
    ExecutionModel.CallableKHR: Stage.CALLABLE,
}
