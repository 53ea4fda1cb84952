"""What a SPIR-V module asks of the host and of its neighbouring stages."""

from __future__ import annotations

import os

from shaderpipe.reflect.model import (
    Descriptor,
    DescriptorKind,
    EntryPoint,
    PushConstants,
    Reflection,
    SpecConstant,
    Variable,
    Varying,
)
from shaderpipe.reflect.types import Array, Image, Matrix, Member, Opaque, Pointer, Scalar, Struct, Type, Vector
from shaderpipe.spirv import SpirvError
from shaderpipe.spirv.stage import Stage

__all__ = [
    "Array",
    "Descriptor",
    "DescriptorKind",
    "EntryPoint",
    "Image",
    "Matrix",
    "Member",
    "Opaque",
    "Pointer",
    "PushConstants",
    "Reflection",
    "Scalar",
    "SpecConstant",
    "SpirvError",
    "Stage",
    "Struct",
    "Type",
    "Variable",
    "Varying",
    "Vector",
    "reflect",
]


def reflect(module: str | os.PathLike[str] | bytes | bytearray | memoryview) -> Reflection:
    """Describe a SPIR-V module, given as a path or as its bytes. Raises `SpirvError` if it cannot be read."""
    # Code that only uses the model, as the config's schema does, need not load the grammar.
    from shaderpipe.reflect.reader import read
    from shaderpipe.spirv.binary import MAX_BYTES

    if isinstance(module, bytes | bytearray | memoryview):
        return read(bytes(module))
    with open(module, "rb") as file:
        return read(file.read(MAX_BYTES + 1))
