"""The limits that every Vulkan device meets, under Vulkan's names, and the warning for going past one."""

from collections.abc import Sequence
from typing import NamedTuple

from shaderpipe.config.settings import Program
from shaderpipe.stages.validate.finding import Finding, Setting, Subject

# The guarantee of Vulkan 1.0 to 1.3, and that of Vulkan 1.4.
DEVICE_LIMITS: dict[str, tuple[int, int]] = {
    "maxBoundDescriptorSets": (4, 7),
    "maxPushConstantsSize": (128, 256),
    "maxUniformBufferRange": (16384, 65536),
    "maxStorageBufferRange": (2**27, 2**27),
    "maxPerStageDescriptorSamplers": (16, 16),
    "maxPerStageDescriptorSampledImages": (16, 16),
    "maxPerStageDescriptorStorageImages": (4, 4),
    "maxPerStageDescriptorUniformBuffers": (12, 15),
    "maxPerStageDescriptorStorageBuffers": (4, 4),
    "maxPerStageDescriptorInputAttachments": (4, 4),
    "maxPerStageResources": (128, 200),
    "maxDescriptorSetSamplers": (96, 96),
    "maxDescriptorSetSampledImages": (96, 96),
    "maxDescriptorSetStorageImages": (24, 144),
    "maxDescriptorSetUniformBuffers": (72, 90),
    "maxDescriptorSetStorageBuffers": (24, 96),
    "maxVertexInputAttributes": (16, 16),
    "maxVertexOutputComponents": (64, 64),
    "maxTessellationControlPerVertexInputComponents": (64, 64),
    "maxTessellationControlPerVertexOutputComponents": (64, 64),
    "maxTessellationControlPerPatchOutputComponents": (120, 120),
    "maxTessellationEvaluationInputComponents": (64, 64),
    "maxTessellationEvaluationOutputComponents": (64, 64),
    "maxGeometryInputComponents": (64, 64),
    "maxGeometryOutputComponents": (64, 64),
    "maxMeshOutputComponents": (128, 128),
    "maxFragmentInputComponents": (64, 64),
    "maxFragmentOutputAttachments": (4, 4),
    "maxCombinedClipAndCullDistances": (8, 8),
    "maxTessellationPatchSize": (32, 32),
    "maxGeometryShaderInvocations": (32, 32),
    "maxGeometryOutputVertices": (256, 256),
    "maxGeometryTotalOutputComponents": (1024, 1024),
    "maxComputeWorkGroupInvocations": (128, 256),
    "maxComputeWorkGroupSizeX": (128, 256),
    "maxComputeWorkGroupSizeY": (128, 256),
    "maxComputeWorkGroupSizeZ": (64, 64),
    "maxComputeSharedMemorySize": (16384, 16384),
    "maxTaskWorkGroupInvocations": (128, 128),
    "maxTaskPayloadSize": (16384, 16384),
    "maxMeshWorkGroupInvocations": (128, 128),
    "maxMeshOutputVertices": (256, 256),
    "maxMeshOutputPrimitives": (256, 256),
    "maxRayHitAttributeSize": (32, 32),
}
_GUARANTEES = tuple({name: values[column] for name, values in DEVICE_LIMITS.items()} for column in (0, 1))


class Excess(NamedTuple):
    limit: str
    need: int
    message: str
    """What the program does, ending in the figure that the limit bounds."""
    subject: Subject | Setting


def assumed(program: Program) -> dict[str, int]:
    return _GUARANTEES[program.options.target >= "vulkan1.4"] | dict(program.device_limits)


def findings(program: Program, excesses: Sequence[Excess]) -> list[Finding]:
    """One warning for each declaration, however many limits it passes."""
    by_subject: dict[Subject | Setting, list[Excess]] = {}
    for excess in excesses:
        by_subject.setdefault(excess.subject, []).append(excess)
    found = []
    for subject, group in by_subject.items():
        limit, _, message, _ = group[0]
        source = f"Vulkan {program.options.target.removeprefix('vulkan')} guarantees"
        if limit in dict(program.device_limits):
            source = "the config allows"
        needs: dict[str, int] = {}
        for excess in group:
            needs[excess.limit] = max(excess.need, needs.get(excess.limit, 0))
        settings = ", ".join(f"`{name} = {need}`" for name, need in needs.items())
        hint = f"If every device that you ship on has that much, say so under `[check.limits]`: {settings}."
        message += f", but {source} only {assumed(program)[limit]}"
        found.append(Finding("warning", "device-limit", message, (subject,), hint))
    return found
