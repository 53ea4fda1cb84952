"""Everything that the host must know to run one variant of a program. The checks judge this very object, and
the back ends only spell it."""

import struct
from collections.abc import Sequence
from typing import NamedTuple

from shaderpipe.config.settings import Program
from shaderpipe.interface.blocks import Block, Declaration, merge, name_types
from shaderpipe.interface.descriptors import Binding, Users, build_bindings
from shaderpipe.interface.faults import Gap, Unusable
from shaderpipe.interface.hosttypes import Field, Record, Value, free_name, records_in, stored_scalar
from shaderpipe.interface.lowering import Lowering
from shaderpipe.interface.push import Push, Range, build_push
from shaderpipe.interface.vertex import Attribute, Output, VertexBuffer, build_outputs, build_vertex
from shaderpipe.reflect.floats import encode
from shaderpipe.reflect.layout import round_up
from shaderpipe.reflect.model import EntryPoint, SpecConstant
from shaderpipe.reflect.types import Array, Pointer, Scalar, Struct, Type
from shaderpipe.spirv.stage import Stage


class Constant(NamedTuple):
    name: str
    id: int
    type: Scalar
    default: bool | int | float
    """The bits, for a float that the host keeps as bits."""
    offset: int
    size: int
    shaders: tuple[int, ...]
    """Those that declare it, as indices into the program's."""


class NamedValue(NamedTuple):
    """A macro or a constant that the config asks for."""

    name: str
    type: Scalar
    numbers: tuple[bool | int | float, ...]
    """One, or those of a vector."""


class Workgroup(NamedTuple):
    shader: int
    size: tuple[int, int, int]
    spec_ids: tuple[int | None, int | None, int | None]


class Layout(NamedTuple):
    types: dict[str, Record]
    """Inner structs come before those that hold them. One struct may have several names."""
    bindings: tuple[Binding, ...]
    push_ranges: tuple[Range, ...]
    pushes: tuple[Push, ...]
    attributes: tuple[Attribute, ...]
    vertex_buffers: tuple[VertexBuffer, ...]
    outputs: tuple[Output, ...]
    constants: tuple[Constant, ...]
    specialization: Record | None
    workgroups: tuple[Workgroup, ...]
    heap_types: tuple[str, ...] = ()
    """The names in `types` that only a descriptor heap brings."""
    gaps: tuple[Gap, ...] = ()
    values: tuple[NamedValue, ...] = ()

    @property
    def vertex(self) -> Record | None:
        """The struct of vertex binding 0."""
        return next((each.record for each in self.vertex_buffers if each.binding == 0), None)


def build_layout(
    program: Program,
    entries: Sequence[EntryPoint],
    values: tuple[NamedValue, ...],
    users: dict[tuple[int, int], Users],
    lowering: Lowering,
) -> Layout:
    bindings = build_bindings(program, entries, users, lowering)
    push_ranges, pushes = build_push(program, entries, lowering)
    referenced, indexed = _referenced(program, entries, lowering)
    blocks = [block for binding in bindings for block in binding.blocks] + [push.block for push in pushes]
    types = name_types(blocks + referenced, indexed)

    stages = {entry.stage: entry for entry in entries}
    vertex_stage, fragment_stage = stages.get(Stage.VERTEX), stages.get(Stage.FRAGMENT)
    inputs = vertex_stage.inputs if vertex_stage else ()
    attributes, vertex_buffers = build_vertex(inputs, Stage.VERTEX.extension, program.host, lowering)
    outputs = build_outputs(fragment_stage.outputs, fragment_stage.language) if fragment_stage else ()
    constants, specialization = _constants(program, entries, lowering)
    for record in (*(each.record for each in vertex_buffers), specialization):
        if record:
            _add(types, record.name, record)
    shaders = zip(program.shaders, entries, strict=True)
    in_heap = [Declaration(block, shader.label) for shader, entry in shaders for block in entry.heap_blocks]
    named = name_types(merge(in_heap, lowering, "heap")) if in_heap else {}
    heap_types = tuple(_add(types, name, record) for name, record in named.items() if types.get(name) != record)
    workgroups = tuple(
        Workgroup(index, entry.workgroup_size, entry.workgroup_spec_ids)
        for index, entry in enumerate(entries)
        if entry.workgroup_size
    )
    return Layout(
        types,
        bindings,
        push_ranges,
        pushes,
        attributes,
        vertex_buffers,
        outputs,
        constants,
        specialization,
        workgroups,
        heap_types,
        lowering.take_gaps(),
        values,
    )


def _add(types: dict[str, Record], name: str, record: Record) -> str:
    name = free_name(name, types)
    types[name] = record
    return name


def _referenced(
    program: Program, entries: Sequence[EntryPoint], lowering: Lowering
) -> tuple[list[Block], list[Record]]:
    """The blocks that no descriptor holds, and those of them that the shader indexes as arrays."""
    shader_records, blocks, indexed = [], [], []
    pointees: dict[int | None, list[Declaration]] = {}
    for shader, entry in zip(program.shaders, entries, strict=True):
        strides = _pointer_strides(entry) if entry.pointees else {}
        for index, type in enumerate(entry.pointees):
            if isinstance(type, Struct):
                pointees.setdefault(strides.get(index), []).append(Declaration(type, shader.label))
            elif isinstance(type, Array):
                records = _elements(type, shader.label, lowering)
                indexed += records
                blocks += [Block(record, shader.label, "address") for record in records]
        for variable in entry.variables:
            if variable.storage == "ShaderRecordBufferKHR" and isinstance(variable.type, Struct):
                shader_records.append(Declaration(variable.type, shader.label, variable.name))
    for stride, declarations in pointees.items():
        for block in merge(declarations, lowering, "address", step=1):
            record = block.record
            if not record.tail:
                size = stride if stride and stride >= record.size else round_up(record.size, record.grain)
                record = Record(record.name, record.fields, size)
            blocks.append(block._replace(record=record))
    return blocks + merge(shader_records, lowering, "record"), indexed


def _elements(array: Array, label: str, lowering: Lowering) -> list[Record]:
    try:
        series = lowering.lower(array)
    except Unusable as error:
        lowering.leave_out(error, label, "", array)
        return []
    return records_in(series) if series else []


def _pointer_strides(entry: EntryPoint) -> dict[int, int]:
    """For each pointee, the step of pointer arithmetic, where the module gives one."""
    pending: list[Type] = [*entry.pointees, *(each.type for each in entry.descriptors)]
    pending += [each.type for each in entry.push_constants] + [each.type for each in entry.variables]
    seen = set()
    strides = {}
    while pending:
        type = pending.pop()
        if isinstance(type, Pointer) and type.stride:
            strides[type.index] = type.stride
        elif isinstance(type, Array):
            pending.append(type.element)
        elif isinstance(type, Struct) and id(type) not in seen:
            seen.add(id(type))
            pending += [member.type for member in type.members]
    return strides


def _default(constant: SpecConstant) -> bool | int | float:
    encoding = constant.type.encoding
    return encode(encoding, constant.default) if encoding else as_written(constant.type, constant.default)


def as_written(type: Scalar, value: bool | int | float) -> bool | int | float:
    """2.2, as the author wrote it, for the 32-bit float that Python would print as 2.200000047683716."""
    if type == Scalar("float", 32) and abs(value) < 3e38:
        for digits in range(1, 9):
            if struct.pack("<f", short := float(f"{value:.{digits}g}")) == struct.pack("<f", value):
                return short
    return value


def _constants(
    program: Program, entries: Sequence[EntryPoint], lowering: Lowering
) -> tuple[tuple[Constant, ...], Record | None]:
    """Stages share a constant only if they declare it alike, as each has its own `VkSpecializationInfo`."""
    declared: dict[tuple[int, str, Scalar, str], tuple[SpecConstant, list[int]]] = {}
    for index, entry in enumerate(entries):
        by_id: dict[int, SpecConstant] = {}
        for constant in entry.spec_constants:
            if constant.id not in by_id or not by_id[constant.id].name:
                by_id[constant.id] = constant
        for id, constant in by_id.items():
            try:
                stored_scalar(constant.type)
            except Unusable as error:
                lowering.leave_out(error, program.shaders[index].label, constant.name, constant.type)
                continue
            name = constant.name or f"constant_{id}"
            if not constant.name and id in entry.workgroup_spec_ids:
                name = "workgroup_size_" + "xyz"[entry.workgroup_spec_ids.index(id)]
            declared.setdefault((id, name, constant.type, repr(constant.default)), (constant, []))[1].append(index)
    if not declared:
        return (), None

    names = [name for _, name, _, _ in declared]
    constants = []
    fields: dict[str, Field] = {}
    end = 0
    for (id, name, scalar, _), (constant, shaders) in sorted(declared.items(), key=lambda item: item[0][0]):
        if names.count(name) > 1:
            name = f"{name}_{program.shaders[shaders[0]].label}"
        name = free_name(name, fields)
        type = Value(scalar)
        offset = round_up(end, type.size)
        fields[name] = Field(name, offset, type)
        constants.append(Constant(name, id, scalar, _default(constant), offset, type.size, tuple(shaders)))
        end = offset + type.size
    size = round_up(end, max(each.size for each in constants))
    defaults = tuple(each.default for each in constants)
    return tuple(constants), Record("Specialization", tuple(fields.values()), size, defaults)
