"""Vertex inputs as attributes of interleaved buffers, and fragment outputs."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from shaderpipe.config.settings import Host, VertexStream
from shaderpipe.config.vertex_formats import VERTEX_FORMATS, Format, plain_format
from shaderpipe.interface.faults import BadSetting, Unusable
from shaderpipe.interface.hosttypes import UNBOUNDED, Field, Grid, HostType, Record, Series, Value, free_name
from shaderpipe.interface.lowering import Lowering
from shaderpipe.reflect.layout import location_count, round_up
from shaderpipe.reflect.model import Varying
from shaderpipe.reflect.spelling import spell
from shaderpipe.reflect.types import Array, Matrix, Member, Scalar, Struct, Type, Vector

_MAX_LOCATIONS = 4096
"""For one input. Devices have a few dozen for all."""


class Attribute(NamedTuple):
    """One location. A matrix or an array has several, all of its name."""

    name: str
    location: int
    format: Format
    offset: int
    size: int
    buffer: int = 0


class VertexBuffer(NamedTuple):
    binding: int
    record: Record
    rate: str


class Output(NamedTuple):
    name: str
    location: int
    blend_source: int
    type: str


class _Input(NamedTuple):
    name: str
    location: int
    component: int
    type: Type


def _flatten(varyings: Iterable[Varying], prefix: str = "") -> Iterator[_Input]:
    for varying in varyings:
        name = varying.name or varying.semantic or f"location_{varying.location}"
        if varying.members:
            yield from _flatten(varying.members, f"{prefix}{name}.")
        elif varying.location is not None:
            yield _Input(prefix + name, varying.location, varying.component, varying.type)


def _has_format(scalar: Scalar) -> bool:
    return not scalar.encoding and scalar.bits in ((16, 32, 64) if scalar.kind == "float" else (8, 16, 32, 64))


def _slots(type: Type) -> list[tuple[Scalar, int]]:
    """The scalar and the component count of each attribute."""
    match type:
        case Scalar() if _has_format(type):
            return [(type, 1)]
        case Vector() if _has_format(type.element) and type.count <= 4:
            return [(type.element, type.count)]
        case Matrix():
            return _slots(Vector(type.element, type.rows)) * type.columns
        case Array() if type.length and location_count(type) <= _MAX_LOCATIONS:
            return _slots(type.element) * type.length
    raise Unusable(f"a vertex input has the type {spell(type, 'glsl')}, which no vertex format can feed")


def _placed(each: _Input) -> Iterator[tuple[int, Scalar, int]]:
    location = each.location
    for scalar, count in _slots(each.type):
        yield location, scalar, count
        location += 2 if scalar.bits == 64 and count > 2 else 1


def _whole_locations(inputs: list[_Input]) -> list[_Input]:
    """Inputs that share a location by `component` become one vector, as one attribute feeds them all."""
    packed = {location for each in inputs if each.component for location, _, _ in _placed(each)}
    if not packed:
        return inputs
    whole = []
    shared: dict[int, _Input] = {}
    for each in sorted(inputs, key=lambda each: each.component):
        slots = list(_placed(each))
        if packed.isdisjoint(location for location, _, _ in slots):
            whole.append(each)
            continue
        for index, (location, scalar, count) in enumerate(slots):
            name = each.name if len(slots) == 1 else f"{each.name}_{index}"
            if location in shared:
                name = f"{shared[location].name}_{name}"
            count += each.component // (2 if scalar.bits == 64 else 1)
            if count > 4:
                raise Unusable(f"the vertex input '{each.name}' runs past the last component of location {location}")
            shared[location] = _Input(name, location, 0, Vector(scalar, count))
    return sorted([*whole, *shared.values()], key=lambda each: each.location)


def _format(each: _Input, host: Host) -> Format:
    scalar, count = _slots(each.type)[0]
    name = dict(host.vertex_formats).get(each.name)
    if name is None:
        return plain_format(scalar.kind, scalar.bits, count)
    format = VERTEX_FORMATS.get(name.removeprefix("VK_FORMAT_"))
    if format is None:
        message = f"bindings.vertex_formats gives '{each.name}' the unknown format '{name}'"
        raise BadSetting(message, "name a VkFormat, such as R8G8B8A8_UNORM", setting="vertex_formats")
    wide = scalar.bits == 64
    if format.reads_as != scalar.kind or (format.bits == 64) != wide or (wide and format.components < count):
        raise BadSetting(
            f"bindings.vertex_formats gives '{each.name}' the format {format.name}, "
            f"which cannot feed a {spell(each.type, 'glsl')}",
            "UINT formats feed uint, SINT formats feed int, and the rest feed float; 64-bit types need 64-bit formats",
            setting="vertex_formats",
        )
    return format


def _stored(type: Type, format: Format) -> HostType:
    slot = Value(Scalar(format.stored_as, format.bits), format.components)
    if isinstance(type, Array):
        element = _stored(type.element, format)
        return Series(element, type.length, element.size)
    if not isinstance(type, Matrix):
        return slot
    if format.stored_as != "float" or format.components != type.rows:
        return Series(slot, type.columns, slot.size)
    rows, columns = (type.columns, type.rows) if type.transposed else (type.rows, type.columns)
    return Grid(slot.scalar, rows, columns, type.transposed, slot.size, UNBOUNDED)


def build_vertex(
    varyings: Sequence[Varying], label: str, host: Host, lowering: Lowering
) -> tuple[tuple[Attribute, ...], tuple[VertexBuffer, ...]]:
    """Nothing if any input has no format, since a pipeline needs an attribute for each."""
    inputs = list(_flatten(varyings))
    try:
        return _split(_whole_locations(inputs), host)
    except Unusable as error:
        whole = Struct("", tuple(Member(each.name, each.type, 4 * each.location + each.component) for each in inputs))
        lowering.leave_out(
            error, label, next((each.name for each in inputs if not _can_be_fed(each)), ""), whole, "input"
        )
        return (), ()


def _can_be_fed(each: _Input) -> bool:
    try:
        return bool(_whole_locations([each]) and _slots(each.type))
    except Unusable:
        return False


def _split(inputs: list[_Input], host: Host) -> tuple[tuple[Attribute, ...], tuple[VertexBuffer, ...]]:
    """An input that no buffer lists goes to the one that lists none, or else to the first."""
    streams = host.vertex_buffers or (VertexStream("VertexInput"),)
    rest = next((number for number, each in enumerate(streams) if not each.inputs), 0)
    listed = {name: (number, at) for number, each in enumerate(streams) for at, name in enumerate(each.inputs)}
    held: dict[int, list[_Input]] = {}
    for each in sorted(inputs, key=lambda each: listed.get(each.name, (rest, len(listed)))):
        held.setdefault(listed.get(each.name, (rest,))[0], []).append(each)
    attributes: list[Attribute] = []
    buffers = []
    for number, members in held.items():
        own, record = _interleave(members, number, streams[number].name, host)
        attributes += own
        buffers.append(VertexBuffer(number, record, streams[number].rate))
    return tuple(attributes), tuple(buffers)


def _interleave(inputs: list[_Input], buffer: int, struct: str, host: Host) -> tuple[list[Attribute], Record]:
    attributes = []
    fields: list[Field] = []
    end, step = 0, 4
    for each in inputs:
        format = _format(each, host)
        type = _stored(each.type, format)
        name = free_name(each.name, [field.name for field in fields])
        # Metal, and so wgpu and MoltenVK, want offsets and strides that are multiples of 4.
        offset = round_up(end, max(type.grain, 4))
        fields.append(Field(name, offset, type))
        size = format.bits // 8 * format.components
        for index, (location, _, _) in enumerate(_placed(each)):
            attributes.append(Attribute(name, location, format, offset + index * size, size, buffer))
        end, step = offset + type.size, max(step, type.grain)
    return attributes, Record(struct, tuple(fields), round_up(end, step))


def build_outputs(varyings: Sequence[Varying], language: str) -> tuple[Output, ...]:
    outputs: dict[str, Output] = {}
    for varying in varyings:
        for name, location, _, type in _flatten([varying]):
            name = free_name(name, outputs)
            outputs[name] = Output(name, location, varying.index, spell(type, language))
    return tuple(outputs.values())
