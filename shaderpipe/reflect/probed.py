"""Reads the values that a probe has stored: each store of a tag is followed by the store of one value."""

from shaderpipe.reflect.constants import Constants, number_of, scalar_type
from shaderpipe.reflect.types import Scalar
from shaderpipe.spirv.grammar import Op
from shaderpipe.spirv.index import Index
from shaderpipe.spirv.module import Module

TAG = 0x5EE00000
"""That of the first value. Each next one is 2 more, and 1 more if its value is a bool that is stored as a number."""

Probed = tuple[Scalar, tuple[bool | int | float, ...]]


def probed_values(spirv: bytes) -> dict[int, Probed]:
    """By position, those that are constants. One that a specialization constant can change is not."""
    index = Index(spirv)
    constants = Constants(index)
    stored = (each.operands[1] for each in Module(spirv).find(Op.Store))
    found = {}
    for id in stored:
        tag = (constants.literal(id) or 0) - TAG
        if 0 <= tag < 1 << 20 and (value := _value(index, constants, next(stored, 0))):
            found[tag // 2] = (Scalar("bool", 32), (bool(value[1][0]),)) if tag % 2 else value
    return found


def _value(index: Index, constants: Constants, id: int) -> Probed | None:
    if id not in index.constants or (value := constants.find(id)) is None:
        return None
    type_id = index.words[index.constants[id] + 1]
    op, operands = index.type(type_id)
    scalar = scalar_type(index, operands[0] if op == Op.TypeVector else type_id)
    return scalar, tuple(number_of(scalar, each) for each in value.parts or (value,))
