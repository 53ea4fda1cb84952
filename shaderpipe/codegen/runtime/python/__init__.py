"""What the bindings of every program share. Copied here by shaderpipe; do not edit."""

from .arrays import Array, Matrix, Vector, View
from .kinds import (
    Integer,
    Many,
    Real,
    address,
    float16,
    float32,
    float64,
    int8,
    int16,
    int32,
    int64,
    uint8,
    uint16,
    uint32,
    uint64,
)
from .layout import Attribute, Binding, Constant, Image, Layout, Output, PushRange, Stage
from .packs import InterfaceChanged, PackError
from .programs import Change, Program, Reloader, Shader, Shaders
from .structs import Member, Nested, Struct

__all__ = [
    "Array",
    "Attribute",
    "Binding",
    "Change",
    "Constant",
    "Image",
    "Integer",
    "InterfaceChanged",
    "Layout",
    "Many",
    "Matrix",
    "Member",
    "Nested",
    "Output",
    "PackError",
    "Program",
    "PushRange",
    "Real",
    "Reloader",
    "Shader",
    "Shaders",
    "Stage",
    "Struct",
    "Vector",
    "View",
    "address",
    "float16",
    "float32",
    "float64",
    "int8",
    "int16",
    "int32",
    "int64",
    "uint8",
    "uint16",
    "uint32",
    "uint64",
]
