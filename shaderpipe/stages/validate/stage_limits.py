"""What each stage asks of a device: locations, workgroups, shared memory and primitives."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

from shaderpipe.reflect.layout import location_count, round_up, size_of
from shaderpipe.reflect.model import Varying
from shaderpipe.reflect.types import Array, Matrix, Scalar, Struct, Type, Vector
from shaderpipe.spirv.stage import Stage
from shaderpipe.stages.validate import builtins, footprint, mesh, rays
from shaderpipe.stages.validate.finding import Subject
from shaderpipe.stages.validate.footprint import Leaf
from shaderpipe.stages.validate.limits import Excess
from shaderpipe.stages.validate.pipeline import Pipeline
from shaderpipe.stages.validate.unit import Unit, listing

# The limits on a stage's inputs and on its outputs.
_VARYINGS = {
    Stage.VERTEX: ("maxVertexInputAttributes", "maxVertexOutputComponents"),
    Stage.TESS_CONTROL: (
        "maxTessellationControlPerVertexInputComponents",
        "maxTessellationControlPerVertexOutputComponents",
    ),
    Stage.TESS_EVALUATION: ("maxTessellationEvaluationInputComponents", "maxTessellationEvaluationOutputComponents"),
    Stage.GEOMETRY: ("maxGeometryInputComponents", "maxGeometryOutputComponents"),
    Stage.MESH: ("", "maxMeshOutputComponents"),
    Stage.FRAGMENT: ("maxFragmentInputComponents", "maxFragmentOutputAttachments"),
}
_WORKGROUPS = {
    Stage.COMPUTE: "maxComputeWorkGroupInvocations",
    Stage.TASK: "maxTaskWorkGroupInvocations",
    Stage.MESH: "maxMeshWorkGroupInvocations",
}
# A stage's modes that have a limit: what the mode counts, and the words that set it in each language.
_PATCH = ("OutputVertices", "maxTessellationPatchSize", "vertices a patch", ("vertices", "outputcontrolpoints"))
_MODES = {
    Stage.TESS_CONTROL: (_PATCH,),
    Stage.GEOMETRY: (
        ("Invocations", "maxGeometryShaderInvocations", "invocations", ("invocations", "instance")),
        ("OutputVertices", "maxGeometryOutputVertices", "output vertices", ("max_vertices", "maxvertexcount")),
    ),
    Stage.MESH: (
        ("OutputVertices", "maxMeshOutputVertices", "output vertices", ("max_vertices", "vertices", "OutputVertices")),
        ("OutputPrimitivesEXT", "maxMeshOutputPrimitives", "output primitives", ("max_primitives", "indices")),
    ),
}
_MEMORY: dict[Stage, list[tuple[tuple[str, ...], str, str]]] = {
    Stage.COMPUTE: [(("Workgroup",), "maxComputeSharedMemorySize", "shared memory")],
    Stage.TASK: [
        ((mesh.PAYLOAD,), "maxTaskPayloadSize", "payload"),
        (("Workgroup",), "maxTaskSharedMemorySize", "shared memory"),
        (("Workgroup", mesh.PAYLOAD), "maxTaskPayloadAndSharedMemorySize", "payload and shared memory"),
    ],
    Stage.MESH: [
        (("Workgroup",), "maxMeshSharedMemorySize", "shared memory"),
        (("Workgroup", mesh.PAYLOAD), "maxMeshPayloadAndSharedMemorySize", "payload and shared memory"),
    ],
    Stage.INTERSECTION: [((rays.ATTRIBUTE,), "maxRayHitAttributeSize", "hit attribute")],
}
_LOCAL_SIZE = ("local_size_x", "local_size_y", "local_size_z", "local_size_x_id", "numthreads")
_PER_VERTEX = ("Position", "PointSize", *builtins.DISTANCES)


def excesses(pipeline: Pipeline, limits: dict[str, int]) -> Iterator[Excess]:
    too_many = None
    for unit, both in zip(pipeline.units, pipeline.sides, strict=True):
        if unit.stage in _VARYINGS:
            entry, names = unit.entry, _VARYINGS[unit.stage]
            # Inputs are too many because the outputs before them are, which makes it one warning.
            for excess in _locations(unit, both.inputs, entry.builtin_inputs, names[0], limits):
                yield excess._replace(subject=too_many.subject) if too_many else excess
            too_many = next(_locations(unit, both.outputs, entry.builtin_outputs, names[1], limits), None)
            if too_many:
                yield too_many
            yield from _outputs(unit, both.outputs, limits)
        for mode, limit, words, spellings in _MODES.get(unit.stage, ()):
            if (count := _operand(unit, mode)) > limits[limit]:
                yield Excess(limit, count, f"{unit} has {count} {words}", Subject(unit.shader, spellings, role="word"))
        if unit.stage in _WORKGROUPS:
            yield from _workgroup(unit, limits)
        for storages, limit, words in _MEMORY.get(unit.stage, ()):
            yield from _memory(unit, storages, limit, words, limits)


def _operand(unit: Unit, name: str) -> int:
    mode = unit.mode(name)
    return mode[1][0] if mode and mode[1] else 0


def _builtin_components(varyings: Sequence[Varying], names: Sequence[str] = _PER_VERTEX) -> int:
    """Only those in use: glslang declares all of `gl_PerVertex` in every shader."""
    used = (item for item in footprint.builtins(varyings) if item.builtin in names and (item.read or item.written))
    return sum(size_of(item.type) // 4 for item in used)


def _end(leaf: Leaf) -> int:
    return leaf.start // 4 + location_count(leaf.type)


def _locations(
    unit: Unit, side: list[Leaf], built_in: Sequence[Varying], limit: str, limits: dict[str, int]
) -> Iterator[Excess]:
    side = [leaf for leaf in side if "Patch" not in leaf.decorations]
    if not side or not limit:
        return
    last = max(side, key=_end)
    need, words = _end(last), "locations"
    if limit.endswith("Components"):
        need, words = 4 * need, "components (4 a location)"
        # Built-ins can only tip over what nearly fills the limit.
        if need > limits[limit] // 2:
            taken = {slot // 4 for leaf in side for slot in leaf.slots}
            if (total := 4 * len(taken) + _builtin_components(built_in)) > need:
                need, words = total, "components (4 a location, and the built-ins)"
    if need > limits[limit]:
        message = f"with {last} at {last.place}, the {last.role}s of {unit} take {need} {words}"
        yield Excess(limit, need, message, last.subject())


def _outputs(unit: Unit, outputs: list[Leaf], limits: dict[str, int]) -> Iterator[Excess]:
    built_in = unit.entry.builtin_outputs
    limit = "maxCombinedClipAndCullDistances"
    if (count := _builtin_components(built_in, builtins.DISTANCES)) > limits[limit]:
        spellings = tuple(builtins.name(unit, distance) for distance in builtins.DISTANCES)
        names = (item.builtin for item in footprint.builtins(built_in) if item.written)
        words = listing(f"`{builtins.name(unit, name)}`" for name in names if name in builtins.DISTANCES)
        yield Excess(
            limit, count, f"{unit} has {count} distances in {words}", Subject(unit.shader, spellings, "", "word")
        )

    if unit.stage is Stage.TESS_CONTROL:
        limit = "maxTessellationControlPerPatchOutputComponents"
        patch = [leaf for leaf in outputs if "Patch" in leaf.decorations]
        if (count := 4 * len({slot // 4 for leaf in patch for slot in leaf.slots})) > limits[limit]:
            message = f"with {patch[-1]}, {unit} has {count} per-patch components (4 a location)"
            yield Excess(limit, count, message, patch[-1].subject())
    elif unit.stage is Stage.GEOMETRY:
        limit = "maxGeometryTotalOutputComponents"
        each = sum(len(leaf.slots) for leaf in outputs) + _builtin_components(built_in)
        vertices = _operand(unit, "OutputVertices")
        if each * vertices > limits[limit]:
            message = f"{unit} emits {vertices} vertices of {each} components, {each * vertices} in all"
            subject = Subject(unit.shader, ("max_vertices", "maxvertexcount"), role="word")
            yield Excess(limit, each * vertices, message, subject)


def _workgroup(unit: Unit, limits: dict[str, int]) -> Iterator[Excess]:
    size = unit.entry.workgroup_size or (1, 1, 1)
    needs = [(_WORKGROUPS[unit.stage], math.prod(size), "invocations")]
    if unit.stage is Stage.COMPUTE:
        needs += [(f"maxComputeWorkGroupSize{axis}", size[n], f"along {axis.lower()}") for n, axis in enumerate("XYZ")]
    for limit, need, words in needs:
        if need > limits[limit]:
            message = f"{unit} has workgroups of {size[0]} x {size[1]} x {size[2]}, which is {need} {words}"
            yield Excess(limit, need, message, Subject(unit.shader, _LOCAL_SIZE, role="word"))


def _memory(unit: Unit, storages: Sequence[str], limit: str, words: str, limits: dict[str, int]) -> Iterator[Excess]:
    declared = (item for storage in storages for item in unit.variables(storage))
    variables = [item for item in declared if item.read or item.written or item.passed]
    if len({item.storage for item in variables}) < len(storages):
        return  # A limit on two kinds together says nothing new of one.
    total = aliased = 0
    for variable in variables:
        type = variable.type
        laid_out = isinstance(type, Struct) and type.members and type.members[0].offset is not None
        if unit.stage is Stage.INTERSECTION or (
            laid_out and "WorkgroupMemoryExplicitLayoutKHR" in unit.entry.capabilities
        ):
            # Shared blocks with an explicit layout are views of the same bytes.
            aliased = max(aliased, size_of(type))
        else:
            size, alignment = _std430(type)
            total = round_up(total, alignment) + size
    if (total := total + aliased) > limits[limit]:
        variables.sort(key=lambda variable: -size_of(variable.type))
        names = listing((unit.declare(variable.type, variable.name) for variable in variables), most=3)
        yield Excess(limit, total, f"with {names}, {unit} has {total} bytes of {words}", unit.subject(variables[0]))


def _std430(type: Type) -> tuple[int, int]:
    """The size and alignment by which Vulkan counts memory that has no layout of its own."""
    match type:
        case Scalar(kind="bool"):
            return 4, 4
        case Vector():
            size, _ = _std430(type.element)
            return size * type.count, size * (type.count + type.count % 2)
        case Matrix():
            return _std430(Array(Vector(type.element, type.rows), type.columns))
        case Array():
            size, alignment = _std430(type.element)
            return round_up(size, alignment) * (type.length or 0), alignment
        case Struct():
            end, widest = 0, 1
            for member in type.members:
                size, alignment = _std430(member.type)
                end, widest = round_up(end, alignment) + size, max(widest, alignment)
            return round_up(end, widest), widest
    return size_of(type), size_of(type) or 1
