"""What an HLSL module means to the host, the device and the other stages, in words that DXC and Slang share."""

import re
from collections.abc import Iterator

from shaderpipe.reflect import Array, EntryPoint, Image, Matrix, Scalar, Struct, Type, Vector, reflect
from shaderpipe.reflect.model import Descriptor, Varying
from shaderpipe.source.semantics import split_semantic
from shaderpipe.spirv.grammar import Decoration, Op
from shaderpipe.spirv.module import Module
from shaderpipe.spirv.stage import Stage

Facts = Iterator[tuple[str, object]]

# Every Vulkan device has these, or the features that DXC's way of saying the same thing needs.
_FREE = {
    *("Matrix", "Shader", "InputAttachment", "ImageQuery", "DerivativeControl", "StorageImageExtendedFormats"),
    *("Sampled1D", "Image1D", "SampledBuffer", "ImageBuffer", "GroupNonUniform"),
}
_IMPLIED = {"MeshShadingEXT": {"Geometry"}, "ShaderNonUniform": {"RuntimeDescriptorArray"}}
_INTERPOLATION = {"Flat", "NoPerspective", "Centroid", "Sample"}


def differences(ours: bytes, theirs: bytes, name: str) -> list[str]:
    """Either compiler may leave out what it finds to be unused, and that is no difference."""
    mine, other = (next(each for each in reflect(spirv).entry_points if each.name == name) for spirv in (ours, theirs))
    left, right = dict(_facts(mine, False)), dict(_facts(other, False))
    # Slang keeps more dead code, which in ray stages is all that most built-ins are read for.
    keys = [key for key, _ in _facts(mine, True) if mine.stage.pipeline != "ray" or not key.startswith("input ")]
    if any(each.written for each in mine.outputs + mine.builtin_outputs):
        keys += (key for key, _ in _facts(other, True) if key.startswith("output "))
    keys += (key for key in right if key in left or key.startswith("mode "))
    idle = [f"{each.name}.data" for each in (*mine.descriptors, *other.descriptors) if each.raw]
    idle.append("input HelperInvocation")  # DXC asks by an instruction.
    # Formats matter where texels are read or written.
    if not any("WithoutFormat" in each for each in mine.capabilities):
        idle += (key for key, value in left.items() if key.endswith(" format") and value is None)
    keys = [key for key in dict.fromkeys(keys) if not key.startswith(tuple(idle))]
    found = [f"{key}: {left.get(key)}, not {right.get(key)}" for key in keys if left.get(key) != right.get(key)]
    allowed = _FREE.union(other.capabilities, *(_IMPLIED.get(each, ()) for each in other.capabilities))
    allowed |= {"DemoteToHelperInvocation"} if Module(ours).version >= (1, 6) else set()
    found += (f"capability {each}" for each in mine.capabilities if each not in allowed)
    return found + list(_lost_marks(Module(ours), Module(theirs)))


def _facts(entry: EntryPoint, only_used: bool) -> Facts:
    for each in entry.descriptors:
        if each.used or not only_used:
            yield from _descriptor(each)
    for push in entry.push_constants:
        if push.used or not only_used:
            yield from _layout("push constants", push.type, 0)
    for constant in () if only_used else entry.spec_constants:
        yield f"constant {constant.id}", (_shape(constant.type), constant.default)
    sides = {"input": entry.inputs + entry.builtin_inputs, "output": entry.outputs + entry.builtin_outputs}
    for side, varyings in sides.items():
        for varying in (part for each in varyings for part in each.members or (each,)):
            if varying.read or varying.written or not only_used:
                yield _varying(side, varying, entry.stage)
    for variable in entry.variables:
        if variable.storage == "ShaderRecordBufferKHR" and (variable.read or not only_used):
            yield from _layout("shader record", variable.type, 0)
    yield "workgroup", entry.workgroup_size
    yield from ((f"mode {mode}", operands) for mode, operands in entry.modes if not mode.startswith("LocalSize"))


def _descriptor(each: Descriptor) -> Facts:
    name = re.sub(r"^counter\.var\.(.*)", r"\1.counter", each.name.removesuffix(".elements"))
    name = {"globalParams": "$Globals", "GlobalParams": "$Globals"}.get(name, name)
    name = name if name.endswith(".counter") else name.rpartition(".")[2]
    # A texture and a sampler at one binding are a combined image sampler to the host.
    kind = each.kind.replace("combined_image_sampler", "sampled_image")
    yield name, f"{kind}[{each.count}] at {each.set}.{each.binding}"
    if isinstance(image := each.type, Image):
        yield f"{name} image", (image.dimension, image.arrayed, image.multisampled, _shape(image.sampled_type))
        if each.used:
            yield f"{name} attachment", each.input_attachment
        if image.storage:
            yield f"{name} format", image.format
    elif isinstance(each.type, Struct) and not each.raw and not name.endswith(".counter"):
        yield from _layout(name, each.type, 0)


def _layout(path: str, type: Type, offset: int) -> Facts:
    match type:
        case Struct():
            # The two compilers name a base and the word of some bit fields differently.
            for member in type.members:
                inner = path if member.name in ("", "base", "_ptr") else f"{path}.{member.name}"
                yield from _layout(inner, member.type, offset + (member.offset or 0))
        case Array():
            yield f"{path} array", f"{type.length} of stride {type.stride}"
            yield from _layout(f"{path}[0]", type.element, offset)
        case Matrix():
            order = "column_major" if type.row_major else "row_major"
            yield path, f"{order} {_shape(type)} of stride {type.stride} at {offset}"
        case _:
            yield f"{path.rpartition('.')[0]} at {offset}", _shape(type)


def _varying(side: str, each: Varying, stage: Stage) -> tuple[str, object]:
    if each.builtin:
        length = each.type.length if isinstance(each.type, Array) else None
        return f"{side} {each.builtin}", (length, "Invariant" in each.decorations)
    interpolated = (side, stage) == ("input", Stage.FRAGMENT) and "PerVertexKHR" not in each.decorations
    marks = sorted(each.decorations - {"RelaxedPrecision"} - (set() if interpolated else _INTERPOLATION))
    # Vertex inputs are fed by location, and we pair patch constants so too.
    paired = (side, stage) != ("input", Stage.VERTEX) and "Patch" not in marks
    semantic = ["{}{}".format(*split_semantic(each.semantic or each.name))] * paired
    return f"{side} {each.location}.{each.component}.{each.index}", " ".join([*marks, _shape(each.type), *semantic])


def _shape(type: Type) -> str:
    match type:
        case Scalar():
            return f"{type.kind}{type.bits}"
        case Vector():
            return f"{_shape(type.element)}_{type.count}"
        case Matrix():
            return f"{_shape(type.element)}_{type.columns}x{type.rows}"
        case Array():
            return f"{_shape(type.element)}[{type.length}]"
    return type.__class__.__name__


def _lost_marks(ours: Module, theirs: Module) -> Iterator[str]:
    def marked(module: Module, kind: int) -> set[int]:
        """The opcodes of what has a decoration."""
        ids = {each.operands[0] for each in module.find(Op.Decorate) if each.operands[1] == kind}
        ids |= {each.operands[0] for each in module.find(Op.MemberDecorate) if each.operands[2] == kind}
        return {each.op for each in module.instructions if each.result in ids}

    precise = marked(theirs, Decoration.NoContraction) & {Op.FAdd, Op.FSub, Op.FMul, Op.FDiv, Op.ExtInst}
    if ours.find(*precise) and not marked(ours, Decoration.NoContraction):
        yield "no NoContraction"
    for name in ("NonUniform", "Coherent"):
        if marked(theirs, getattr(Decoration, name)) and not marked(ours, getattr(Decoration, name)):
            yield f"no {name}"
