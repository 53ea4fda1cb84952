"""Puts a module's reflection together, one entry point at a time."""

from __future__ import annotations

from typing import Literal

from shaderpipe.reflect import declared, resources, switches
from shaderpipe.reflect.constants import Constants, Value
from shaderpipe.reflect.model import EntryPoint, Reflection, SpecConstant, Variable, Varying
from shaderpipe.reflect.type_reader import TypeReader
from shaderpipe.reflect.types import Struct
from shaderpipe.reflect.varyings import VaryingReader
from shaderpipe.spirv import SpirvError
from shaderpipe.spirv.binary import corrupt
from shaderpipe.spirv.grammar import (
    CAPABILITY_NAMES,
    EXECUTION_MODE_NAMES,
    EXECUTION_MODEL_NAMES,
    STORAGE_CLASS_NAMES,
    BuiltIn,
    Capability,
    Decoration,
    ExecutionMode,
    Op,
    SourceLanguage,
    StorageClass,
)
from shaderpipe.spirv.index import NO_DECORATIONS, Entry, Index
from shaderpipe.spirv.models import STAGE_BY_MODEL
from shaderpipe.spirv.stage import Stage
from shaderpipe.spirv.usage import PASS, READ, WRITE, Usage, Uses, combined

_Language = Literal["glsl", "hlsl", "slang"]

_LANGUAGES: dict[int | None, _Language] = {
    SourceLanguage.GLSL: "glsl",
    SourceLanguage.ESSL: "glsl",
    SourceLanguage.HLSL: "hlsl",
    SourceLanguage.Slang: "slang",
}
# For stripped modules: DXC's and Slang's numbers in the Khronos registry of generators.
_GENERATOR_LANGUAGES: dict[int, _Language] = {14: "hlsl", 40: "slang"}

_DESCRIPTORS = (StorageClass.UniformConstant, StorageClass.Uniform, StorageClass.StorageBuffer)
_VARIABLES = (
    StorageClass.Workgroup,
    StorageClass.TaskPayloadWorkgroupEXT,
    StorageClass.RayPayloadKHR,
    StorageClass.IncomingRayPayloadKHR,
    StorageClass.CallableDataKHR,
    StorageClass.IncomingCallableDataKHR,
    StorageClass.HitAttributeKHR,
    StorageClass.ShaderRecordBufferKHR,
)


def read(data: bytes) -> Reflection:
    return _Reader(Index(data)).reflection()


class _Reader:
    def __init__(self, index: Index) -> None:
        self._index = index
        self._constants = Constants(index)
        self._language = _LANGUAGES.get(index.source_language) or _GENERATOR_LANGUAGES.get(index.generator, "glsl")
        self._capabilities = tuple(sorted({CAPABILITY_NAMES.get(n) or str(n) for n in index.capabilities}))
        # Debug information brings this extension, and must not change the reflection.
        self._extensions = tuple(sorted(set(index.extensions) - {"SPV_KHR_non_semantic_info"}))
        self._spec_constants = self._read_spec_constants()

    def reflection(self) -> Reflection:
        index = self._index
        usage = Usage(index)
        if not index.entries and Capability.Linkage not in index.capabilities:
            raise corrupt("it has no entry point, and is not a library")
        uses = [usage.of(entry.function) for entry in index.entries]
        claimed = {id for entry, used in zip(index.entries, uses, strict=True) for id in (*entry.interface, *used)}
        entries = (self._entry(entry, used, claimed) for entry, used in zip(index.entries, uses, strict=True))
        return Reflection(index.version, tuple(entries), self._capabilities, self._extensions)

    def _entry(self, entry: Entry, uses: dict[int, Uses], claimed: set[int]) -> EntryPoint:
        index, language = self._index, self._language
        index.spend(
            len(index.variables) + len(self._spec_constants) + len(self._capabilities) + len(self._extensions) + 16
        )
        stage = STAGE_BY_MODEL.get(entry.model)
        if stage is None:
            model = EXECUTION_MODEL_NAMES.get(entry.model, entry.model)
            raise SpirvError(f"entry point '{entry.name}' has the execution model {model}, which is no Vulkan stage")
        listed = set(entry.interface)
        if not listed <= index.variables.keys():
            raise corrupt(f"entry point '{entry.name}' lists %{min(listed - index.variables.keys())}, no variable")

        types = TypeReader(index, self._constants, language)
        varyings = VaryingReader(index, self._constants, types, stage, language)
        inputs: list[Varying] = []
        outputs: list[Varying] = []
        descriptors, push_constants, variables = [], [], []
        for id in sorted(index.variables, key=self._declaration_order):
            variable, used = index.variables[id], id in uses
            storage, type_id = variable.storage, index.data_type(variable)
            if type_id is None or (id in claimed and not used and id not in listed):
                continue
            if storage == StorageClass.Input or storage == StorageClass.Output:
                if id in listed:
                    side = inputs if storage == StorageClass.Input else outputs
                    side.append(varyings.read(id, type_id, uses.get(id, {})))
            elif storage in _DESCRIPTORS:
                if found := resources.descriptor(index, id, types.read(type_id), type_id, used, language):
                    descriptors.append(found)
            elif storage == StorageClass.PushConstant:
                if isinstance(block := types.read(type_id), Struct):
                    push_constants.append(resources.push_constants(index.name(id), block, used))
            elif storage in _VARIABLES:
                type, flags = types.read(type_id), combined(uses.get(id, {}))
                name = index.name(id) or (type.name if isinstance(type, Struct) else "")
                access = bool(flags & READ), bool(flags & WRITE) or variable.initialized, bool(flags & PASS)
                optional = used and stage is Stage.MESH and storage == StorageClass.TaskPayloadWorkgroupEXT
                off = optional and switches.is_switched_off(index, self._constants, entry.function, id)
                variables.append(Variable(name, STORAGE_CLASS_NAMES[storage], type, *access, off))

        if index.notes:
            descriptors = declared.with_members(index, descriptors)
        in_heap = resources.heap_block_ids(index) if "DescriptorHeapEXT" in self._capabilities else ()
        heap_blocks = tuple(dict.fromkeys(block for id in in_heap if isinstance(block := types.read(id), Struct)))
        modes, size = self._modes(entry, stage)
        return EntryPoint(
            entry.name,
            stage,
            language,
            _located(inputs),
            _located(outputs),
            _builtins(inputs),
            _builtins(outputs),
            tuple(descriptors) if language == "glsl" else resources.with_whole_buffers(descriptors),
            tuple(push_constants),
            self._spec_constants,
            tuple(variables),
            types.pointees(),
            (size[0].bits, size[1].bits, size[2].bits) if size else None,
            (_spec_id(size[0]), _spec_id(size[1]), _spec_id(size[2])) if size else (None, None, None),
            modes,
            self._capabilities,
            self._extensions,
            heap_blocks,
        )

    def _declaration_order(self, id: int) -> tuple[int, int, int, str]:
        """Compilers declare variables in order of first use, which an edit to a function's body must not show in."""
        index = self._index
        storage = index.variables[id].storage
        if storage == StorageClass.Input or storage == StorageClass.Output:
            return (0, 0, 0, "")
        if storage in _DESCRIPTORS:
            decorations = index.decorations.get(id, NO_DECORATIONS)
            set, binding = decorations.get(Decoration.DescriptorSet, 0), decorations.get(Decoration.Binding, 0)
            return (1, set, binding, index.name(id))
        return (2, storage, 0, index.name(id))

    def _modes(self, entry: Entry, stage: Stage) -> tuple[tuple[tuple[str, tuple[int, ...]], ...], list[Value]]:
        """The execution modes, and the three axes of the workgroup if there is one."""
        index = self._index
        modes, size = [], None
        for at in index.modes.get(entry.function, ()):
            op, (_, mode, *operands) = index.instruction(at)
            index.spend(1 + len(operands))
            if op == Op.ExecutionMode:
                values = [Value(word) for word in operands]
            else:
                # FPFastMathDefault names a type, whose id means nothing outside the module.
                values = [self._constants.value(id) for id in operands if id not in index.types]
            modes.append((EXECUTION_MODE_NAMES.get(mode) or str(mode), tuple(value.bits for value in values)))
            if mode in (ExecutionMode.LocalSize, ExecutionMode.LocalSizeId):
                size = values
        if stage in (Stage.COMPUTE, Stage.TASK, Stage.MESH):
            index.spend(len(index.decorations))
            for id, decorations in index.decorations.items():
                # A constant that is this built-in overrides the modes.
                if decorations.get(Decoration.BuiltIn) == BuiltIn.WorkgroupSize and id not in index.variables:
                    size = list(self._constants.value(id).parts or ())
        if size is not None and len(size) != 3:
            raise corrupt(f"the workgroup of entry point '{entry.name}' has {len(size)} axes")
        return tuple(modes), size or []

    def _read_spec_constants(self) -> tuple[SpecConstant, ...]:
        index = self._index
        found: dict[int, list[SpecConstant]] = {}
        for id in index.spec_constants:
            spec_id = index.decorations.get(id, NO_DECORATIONS).get(Decoration.SpecId)
            if spec_id is not None:
                found.setdefault(spec_id, []).append(
                    SpecConstant(index.name(id), spec_id, *self._constants.default(id))
                )
        # glslang declares a nameless twin of a constant that also sets the workgroup's size.
        return tuple(
            constant
            for _, same_id in sorted(found.items())
            for constant in dict.fromkeys([named for named in same_id if named.name] or same_id[:1])
        )


def _spec_id(axis: Value) -> int | None:
    return min(axis.spec_ids, default=None)


def _is_builtin(varying: Varying) -> bool:
    return varying.builtin is not None or any(member.builtin for member in varying.members)


def _located(varyings: list[Varying]) -> tuple[Varying, ...]:
    located = (varying for varying in varyings if not _is_builtin(varying))
    return tuple(sorted(located, key=lambda varying: (varying.location or 0, varying.component, varying.index)))


def _builtins(varyings: list[Varying]) -> tuple[Varying, ...]:
    return tuple(sorted(filter(_is_builtin, varyings), key=lambda varying: (varying.builtin or "", varying.name)))
