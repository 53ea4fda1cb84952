"""The values of constants, with each specialization constant at its default."""

from __future__ import annotations

import math
import operator
import struct
from collections.abc import Callable
from typing import NamedTuple

from shaderpipe.reflect.floats import ENCODINGS, decode
from shaderpipe.reflect.types import Scalar
from shaderpipe.spirv import SpirvError
from shaderpipe.spirv.binary import corrupt
from shaderpipe.spirv.grammar import Decoration, Op
from shaderpipe.spirv.index import NO_DECORATIONS, Index
from shaderpipe.spirv.operands import IDS_BEFORE_LITERALS

_NOT_SPECIALIZED: frozenset[int] = frozenset()
_FLOAT_FORMATS = {16: "<e", 32: "<f", 64: "<d"}


class Value(NamedTuple):
    bits: int = 0
    """A scalar's bits, as an unsigned number."""
    width: int = 32
    parts: tuple[Value, ...] | None = None
    """A composite's members."""
    spec_ids: frozenset[int] = _NOT_SPECIALIZED

    @property
    def signed(self) -> int:
        return self.bits - (self.bits >> self.width - 1 << self.width)


def _quotient(a: int, b: int) -> int:
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


_UNSIGNED: dict[int, Callable[..., int]] = {
    Op.UConvert: operator.pos,
    Op.Not: operator.invert,
    Op.IAdd: operator.add,
    Op.ISub: operator.sub,
    Op.IMul: operator.mul,
    Op.UDiv: operator.floordiv,
    Op.UMod: operator.mod,
    Op.ShiftRightLogical: lambda a, b: a >> min(b, 64),
    Op.ShiftLeftLogical: lambda a, b: a << min(b, 64),
    Op.BitwiseOr: operator.or_,
    Op.BitwiseXor: operator.xor,
    Op.BitwiseAnd: operator.and_,
    Op.LogicalOr: operator.or_,
    Op.LogicalAnd: operator.and_,
    Op.LogicalNot: operator.not_,
    Op.LogicalEqual: operator.eq,
    Op.LogicalNotEqual: operator.ne,
    Op.IEqual: operator.eq,
    Op.INotEqual: operator.ne,
    Op.ULessThan: operator.lt,
    Op.UGreaterThan: operator.gt,
    Op.ULessThanEqual: operator.le,
    Op.UGreaterThanEqual: operator.ge,
    Op.Select: lambda condition, a, b: a if condition else b,
}
_SIGNED: dict[int, Callable[..., int]] = {
    Op.SConvert: operator.pos,
    Op.SNegate: operator.neg,
    Op.SDiv: _quotient,
    Op.SRem: lambda a, b: a - b * _quotient(a, b),
    Op.SMod: operator.mod,
    Op.ShiftRightArithmetic: lambda a, b: a >> min(abs(b), 64),
    Op.SLessThan: operator.lt,
    Op.SGreaterThan: operator.gt,
    Op.SLessThanEqual: operator.le,
    Op.SGreaterThanEqual: operator.ge,
}


def scalar_type(index: Index, id: int) -> Scalar:
    op, operands = index.type(id)
    if op == Op.TypeBool:
        return Scalar("bool", 32)
    if op not in (Op.TypeInt, Op.TypeFloat) or not 0 < operands[0] <= 64:
        raise corrupt(f"%{id} is used as a scalar type, and is not one")
    if op == Op.TypeFloat and len(operands) > 1:
        bits, encoding = operands[:2]
        return Scalar("float", bits, ENCODINGS.get((encoding, bits)) or f"float{bits}_encoding{encoding}")
    return Scalar("float" if op == Op.TypeFloat else "int" if operands[1] else "uint", operands[0])


def number_of(scalar: Scalar, value: Value) -> bool | int | float:
    if scalar.kind == "bool":
        return bool(value.bits)
    if scalar.encoding and scalar.encoding in ENCODINGS.values():
        number = decode(scalar.encoding, value.bits)
    elif scalar.kind == "float" and scalar.bits in _FLOAT_FORMATS and not scalar.encoding:
        number = struct.unpack(_FLOAT_FORMATS[scalar.bits], value.bits.to_bytes(scalar.bits // 8, "little"))[0]
    else:
        return value.signed if scalar.kind == "int" else value.bits
    # One NaN for all, so that two reflections of a module are equal.
    return math.nan if math.isnan(number) else number


class Constants:
    def __init__(self, index: Index) -> None:
        self._index = index
        self._values: dict[int, Value] = {}
        # Large tables are common, and a specialization constant seldom needs one.
        self._put_off = list(index.constants) if index.spec_constants else []
        # A constant is declared after its operands, so in this order no evaluation nests.
        for id in index.spec_constants:
            self.find(id)

    def value(self, id: int) -> Value:
        value = self.find(id)
        if value is None:
            raise SpirvError(f"cannot evaluate %{id}, which the module uses as a size")
        return value

    def literal(self, id: int) -> int | None:
        """The value of a plain 32-bit constant, as a member's index is."""
        at = self._index.constants.get(id)
        if at is None:
            return None
        return self._index.words[at + 3] if self._index.words[at] & 0xFFFF == Op.Constant else 0

    def default(self, id: int) -> tuple[Scalar, bool | int | float]:
        """A scalar specialization constant's type and default."""
        type_id = self._index.words[self._index.spec_constants[id] + 1]
        scalar = scalar_type(self._index, type_id)
        return scalar, number_of(scalar, self.value(id))

    def find(self, id: int) -> Value | None:
        """None for what is not a constant, or cannot be evaluated."""
        if id not in self._values:
            at = self._index.constants.get(id) or self._index.spec_constants.get(id)
            if at is None or (value := self._evaluate(at)) is None:
                return None
            self._values[id] = value
        return self._values[id]

    def _evaluate(self, at: int) -> Value | None:
        index = self._index
        op, (type_id, id, *operands) = index.instruction(at)
        if op in (Op.ConstantComposite, Op.SpecConstantComposite):
            parts = self._operands(operands, at)
            return None if parts is None else self._composite(parts)
        if op == Op.SpecConstantOp:
            try:
                return self._operate(type_id, operands[0], operands[1:], at)
            except (IndexError, TypeError):
                # Too few operands, or an index past the end. That matters only if a size needs the value.
                return None
        if op == Op.ConstantNull:
            kind, shape = index.type(type_id)
            return Value(parts=(Value(),) * min(shape[1], 16)) if kind == Op.TypeVector else Value()
        width = scalar_type(index, type_id).bits
        if op in (Op.Constant, Op.SpecConstant):
            bits = operands[0] | (operands[1] << 32 if len(operands) > 1 else 0)
        else:
            bits = op in (Op.ConstantTrue, Op.SpecConstantTrue)
        spec_id = index.decorations.get(id, NO_DECORATIONS).get(Decoration.SpecId)
        spec_ids = _NOT_SPECIALIZED if spec_id is None else frozenset((spec_id,))
        return Value(bits & (1 << width) - 1, width, None, spec_ids)

    def _operands(self, ids: list[int], at: int) -> list[Value] | None:
        """The values of earlier constants. A composite among them has all plain constants evaluated, in order."""
        values = []
        for id in ids:
            earlier = self._index.constants.get(id, at)
            if id not in self._values and earlier < at:
                wanted = [id]
                if self._index.words[earlier] & 0xFFFF == Op.ConstantComposite:
                    wanted, self._put_off = self._put_off, []
                for each in wanted:
                    self.find(each)
            if (value := self._values.get(id)) is None:
                return None
            values.append(value)
        return values

    def _union(self, values: list[Value]) -> frozenset[int]:
        self._index.spend(sum(len(value.spec_ids) for value in values))
        return _NOT_SPECIALIZED.union(*(value.spec_ids for value in values))

    def _composite(self, parts: list[Value]) -> Value:
        self._index.spend(len(parts))
        return Value(parts=tuple(parts), spec_ids=self._union(parts))

    def _operate(self, type_id: int, op: int, operands: list[int], at: int) -> Value | None:
        id_count = IDS_BEFORE_LITERALS.get(op, len(operands))
        values, literals = self._operands(operands[:id_count], at), operands[id_count:]
        if values is None:
            return None
        if op == Op.CompositeExtract:
            value = values[0]
            for literal in literals:
                value = (value.parts or ())[literal]
            return value
        if op == Op.CompositeInsert:
            outer = [values[1]]
            for literal in literals[:-1]:
                outer.append((outer[-1].parts or ())[literal])
            value = values[0]
            for composite, literal in zip(reversed(outer), reversed(literals), strict=False):
                parts = list(composite.parts or ())
                parts[literal] = value
                value = self._composite(parts)
            return value
        if op == Op.VectorShuffle:
            both = (values[0].parts or ())[:16] + (values[1].parts or ())[:16]
            return self._composite([both[literal] for literal in literals])
        if op not in _SIGNED and op not in _UNSIGNED:
            return None
        kind, shape = self._index.type(type_id)
        if kind != Op.TypeVector:
            return self._arithmetic(op, values, type_id)
        lanes = ([value.parts[lane] if value.parts else value for value in values] for lane in range(min(shape[1], 16)))
        return self._composite([self._arithmetic(op, lane, shape[0]) for lane in lanes])

    def _arithmetic(self, op: int, values: list[Value], type_id: int) -> Value:
        spec_ids = self._union(values)
        if op == Op.Select and values[1].parts:
            return values[1 if values[0].bits else 2]._replace(spec_ids=spec_ids)
        try:
            if op in _SIGNED:
                bits = _SIGNED[op](*(value.signed for value in values))
            else:
                bits = _UNSIGNED[op](*(value.bits for value in values))
        except ZeroDivisionError:
            # The result is undefined, and the module is valid: the host may always set another value.
            bits = 0
        width = scalar_type(self._index, type_id).bits
        return Value(bits & (1 << width) - 1, width, None, spec_ids)
