"""Types as a shader's author would write them."""

from __future__ import annotations

from shaderpipe.reflect.types import Array, Image, Matrix, Opaque, Pointer, Scalar, Struct, Type, Vector

_GLSL_PREFIXES = {"float": "", "double": "d", "int": "i", "uint": "u", "bool": "b"}
_GLSL_PREFIXES |= {"bfloat16_t": "bf16", "floate4m3_t": "fe4m3", "floate5m2_t": "fe5m2"}
_HLSL_ENCODINGS = {"bfloat16": "BFloat16", "floate4m3": "FloatE4M3", "floate5m2": "FloatE5M2"}
_DIMENSIONS = {"1d": "1D", "2d": "2D", "3d": "3D", "cube": "Cube", "rect": "2DRect", "buffer": "Buffer"}
_GLSL_OPAQUE = {"acceleration_structure": "accelerationStructureEXT"}
_HLSL_OPAQUE = {"acceleration_structure": "RaytracingAccelerationStructure", "sampler": "SamplerState"}


def spell(type: Type, language: str = "glsl") -> str:
    """`language` is "glsl", "hlsl" or "slang", as in `EntryPoint.language`."""
    glsl = language == "glsl"
    match type:
        case Scalar():
            return _scalar(type, glsl)
        case Vector() if type.count > 4 or (type.count == 1 if glsl else type.element.encoding):
            return f"vector<{_scalar(type.element, glsl)}, {type.count}>"
        case Vector():
            return f"{_prefix(type.element)}vec{type.count}" if glsl else f"{_scalar(type.element, glsl)}{type.count}"
        case Matrix():
            # GLSL's matCxR and HLSL's floatRxC both put SPIR-V's column count first.
            shape = f"{type.columns}x{type.rows}"
            if glsl:
                return f"{_prefix(type.element)}mat{type.columns if type.columns == type.rows else shape}"
            return _scalar(type.element, glsl) + shape
        case Array():
            lengths = ""
            while isinstance(type, Array):
                lengths += "[]" if type.length is None else f"[{type.length}]"
                type = type.element
            return spell(type, language) + lengths
        case Struct():
            return type.name or "struct"
        case Pointer():
            return (type.name or "reference") if glsl else f"{type.name or 'void'}*"
        case Image():
            return _glsl_image(type) if glsl else _hlsl_image(type)
        case Opaque():
            return (_GLSL_OPAQUE if glsl else _HLSL_OPAQUE).get(type.name, type.name)


def strides(type: Type) -> list[str]:
    """How the elements of an array and the vectors of a matrix lie in a block."""
    notes = []
    while isinstance(type, Array):
        notes += [f"stride {type.stride}", *sized_by(type.spec_ids)]
        type = type.element
    if isinstance(type, Matrix):
        # The author of HLSL calls SPIR-V's columns rows.
        order = "row" if type.row_major != type.transposed else "column"
        notes.append(f"{order}-major, {order} stride {type.stride}")
    return notes


def sized_by(ids: tuple[int, ...]) -> list[str]:
    return [f"sized by constant {' and '.join(map(str, ids))}"] if ids else []


def _scalar(scalar: Scalar, glsl: bool) -> str:
    if scalar.encoding:
        return f"{scalar.encoding}_t" if glsl else _HLSL_ENCODINGS.get(scalar.encoding, scalar.encoding)
    if scalar.kind == "bool" or scalar.bits == 32:
        return scalar.kind
    if scalar.kind == "float" and scalar.bits == 64:
        return "double"
    if scalar.kind == "float" and scalar.bits == 16 and not glsl:
        return "half"
    return f"{scalar.kind}{scalar.bits}_t"


def _prefix(scalar: Scalar) -> str:
    return _GLSL_PREFIXES.get(_scalar(scalar, glsl=True), scalar.encoding or f"{scalar.kind[0]}{scalar.bits}")


def _glsl_image(image: Image) -> str:
    prefix, multisampled = _prefix(image.sampled_type), "MS" if image.multisampled else ""
    if image.dimension == "subpass":
        return f"{prefix}subpassInput{multisampled}"
    if image.dimension == "tile":
        return f"{prefix}attachmentEXT"
    base = "sampler" if image.combined else "image" if image.storage else "texture"
    suffix = ("Array" if image.arrayed else "") + ("Shadow" if image.depth and image.combined else "")
    return f"{prefix}{base}{_DIMENSIONS[image.dimension]}{multisampled}{suffix}"


def _hlsl_image(image: Image) -> str:
    # SPIR-V keeps the kind of number in a texel, but not how many there are.
    element = "" if image.sampled_type.kind == "float" else f"<{_scalar(image.sampled_type, glsl=False)}>"
    multisampled, access = "MS" if image.multisampled else "", "RW" if image.storage else ""
    if image.dimension in ("subpass", "tile"):
        return f"SubpassInput{multisampled}{element}"
    if image.dimension == "buffer":
        return f"{access}Buffer{element}"
    base, arrayed = "Sampler" if image.combined else "Texture", "Array" if image.arrayed else ""
    return f"{access}{base}{_DIMENSIONS[image.dimension]}{multisampled}{arrayed}{element}"
