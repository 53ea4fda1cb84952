"""What SPIR-V's arithmetic gives, for `simulate`. An integer is kept unsigned, and a vector or a matrix is a list."""

import math
import operator
import struct
from collections.abc import Callable
from typing import Any

Value = Any
Operation = Callable[..., Value]


def signed(value: int) -> int:
    return value - (value >> 31 << 32)


def as_float(word: int) -> float:
    return float(struct.unpack("f", struct.pack("I", word))[0])


def as_word(value: float) -> int:
    return int(struct.unpack("I", struct.pack("f", value if abs(value) < 3e38 else value * math.inf))[0])


def by_lane(function: Operation) -> Operation:
    def apply(*values: Value) -> Value:
        if length := next((len(each) for each in values if isinstance(each, list)), 0):
            return [apply(*(each[at] if isinstance(each, list) else each for each in values)) for at in range(length)]
        try:
            result = function(*values)
        except (ArithmeticError, ValueError):
            return math.nan if isinstance(values[0], float) else 0
        return result & 0xFFFFFFFF if type(result) is int else result

    return apply


def _signed(function: Operation) -> Operation:
    return lambda *values: function(*map(signed, values))


def _dot(a: Value, b: Value) -> float:
    return float(sum(map(operator.mul, a, b)))


def _transpose(m: Value) -> Value:
    return [list(row) for row in zip(*m, strict=True)]


def _determinant(m: Value) -> float:
    minors = ([row[:at] + row[at + 1 :] for row in m[1:]] for at in range(len(m)))
    return float(sum((-1) ** at * m[0][at] * _determinant(minor) for at, minor in enumerate(minors))) if m else 1.0


def _refract(i: Value, n: Value, eta: float) -> Value:
    k = 1 - eta * eta * (1 - _dot(n, i) ** 2)
    return [eta * a - (eta * _dot(n, i) + k**0.5) * b if k >= 0 else 0.0 for a, b in zip(i, n, strict=True)]


def _smooth_step(low: float, high: float, x: float) -> float:
    t = min(max((x - low) / (high - low), 0.0), 1.0)
    return t * t * (3 - 2 * t)


def _length(v: Value) -> float:
    return math.hypot(*v) if isinstance(v, list) else abs(v)


_ORDERS = {"LessThan": operator.lt, "GreaterThan": operator.gt, "LessThanEqual": operator.le}
_ORDERS["GreaterThanEqual"] = operator.ge
_ON_LANES: dict[str, Operation] = {
    "FAdd IAdd": operator.add,
    "FSub ISub": operator.sub,
    "FMul IMul VectorTimesScalar MatrixTimesScalar": operator.mul,
    "FNegate SNegate": operator.neg,
    "FDiv": operator.truediv,
    "UDiv": operator.floordiv,
    "SDiv": _signed(lambda a, b: int(a / b)),
    "FRem": math.fmod,
    "FMod UMod": operator.mod,
    "SRem": _signed(lambda a, b: int(math.fmod(a, b))),
    "SMod": _signed(operator.mod),
    "IEqual FOrdEqual LogicalEqual": operator.eq,
    "INotEqual FOrdNotEqual FUnordNotEqual LogicalNotEqual": operator.ne,
    **{f"U{name} FOrd{name}": compare for name, compare in _ORDERS.items()},
    **{f"S{name}": _signed(compare) for name, compare in _ORDERS.items()},
    "BitwiseAnd LogicalAnd": operator.and_,
    "BitwiseOr LogicalOr": operator.or_,
    "BitwiseXor": operator.xor,
    "LogicalNot": operator.not_,
    "Not": operator.invert,
    "ShiftLeftLogical": lambda a, n: a << min(n, 32),
    "ShiftRightLogical": operator.rshift,
    "ShiftRightArithmetic": lambda a, n: signed(a) >> n,
    "BitCount": int.bit_count,
    "BitReverse": lambda a: int(f"{a:032b}"[::-1], 2),
    "BitFieldUExtract": lambda a, at, count: a >> at & (1 << count) - 1,
    "BitFieldSExtract": lambda a, at, count: signed(a << 32 - at - count & 0xFFFFFFFF) >> 32 - count,
    "BitFieldInsert": lambda a, b, at, count: a & ~((1 << count) - 1 << at) | (b & (1 << count) - 1) << at,
    "ConvertFToS ConvertFToU": lambda x: int(x) if math.isfinite(x) else 0,
    "ConvertUToF": float,
    "ConvertSToF": _signed(float),
    "IsNan": math.isnan,
    "IsInf": math.isinf,
    "DPdx DPdxFine DPdxCoarse": lambda x: x / 8,
    "DPdy DPdyFine DPdyCoarse": lambda x: x * x / 16,
    "Fwidth": lambda x: abs(x / 8) + x * x / 16,
    # GLSL.std.450
    "RoundEven": lambda x: float(round(x)),
    "Round": lambda x: float(math.floor(x + 0.5)),
    "Trunc": lambda x: float(math.trunc(x)),
    "Floor": lambda x: float(math.floor(x)),
    "Ceil": lambda x: float(math.ceil(x)),
    "Fract": lambda x: x - math.floor(x),
    "FAbs": abs,
    "SAbs": _signed(abs),
    "FSign": lambda x: float((x > 0) - (x < 0)),
    "SSign": _signed(lambda x: (x > 0) - (x < 0)),
    **{name: getattr(math, name.lower()) for name in ("Sin", "Cos", "Tan", "Asin", "Acos", "Atan", "Atan2", "Pow")},
    **{name: getattr(math, name.lower()) for name in ("Sinh", "Cosh", "Tanh", "Exp", "Exp2", "Log", "Log2", "Sqrt")},
    "Radians": math.radians,
    "Degrees": math.degrees,
    "InverseSqrt": lambda x: 1 / math.sqrt(x),
    "FMin UMin": min,
    "FMax UMax": max,
    "NMin": lambda a, b: b if math.isnan(a) else min(a, b),
    "NMax": lambda a, b: b if math.isnan(a) else max(a, b),
    "SMin": _signed(min),
    "SMax": _signed(max),
    "FClamp UClamp": lambda x, low, high: min(max(x, low), high),
    "SClamp": _signed(lambda x, low, high: min(max(x, low), high)),
    "FMix": lambda a, b, t: a + (b - a) * t,
    "Step": lambda edge, x: float(x >= edge),
    "SmoothStep": _smooth_step,
    "Fma": lambda a, b, c: a * b + c,
    "FindILsb": lambda a: (a & -a).bit_length() - 1,
    "FindUMsb": lambda a: a.bit_length() - 1,
    "FindSMsb": _signed(lambda a: max(a, ~a).bit_length() - 1),
}
OPERATIONS: dict[str, Operation] = {name: by_lane(each) for names, each in _ON_LANES.items() for name in names.split()}
OPERATIONS |= {
    **dict.fromkeys(("CopyObject", "CopyLogical"), lambda value: value),
    "Select": lambda test, a, b: (
        by_lane(lambda *x: x[2 - x[0]])(test, a, b) if isinstance(test, list) else [b, a][test]
    ),
    "Any": any,
    "All": all,
    "Dot": _dot,
    "Transpose": _transpose,
    "VectorTimesMatrix": lambda v, m: [_dot(v, column) for column in m],
    "MatrixTimesVector": lambda m, v: [_dot(v, row) for row in _transpose(m)],
    "MatrixTimesMatrix": lambda a, b: [[_dot(column, row) for row in _transpose(a)] for column in b],
    "VectorExtractDynamic": lambda v, at: v[at % len(v)],
    "VectorInsertDynamic": lambda v, new, at: [new if lane == at % len(v) else old for lane, old in enumerate(v)],
    "Determinant": _determinant,
    "Length": _length,
    "Distance": lambda a, b: _length(OPERATIONS["FSub"](a, b)),
    "Normalize": lambda v: OPERATIONS["FDiv"](v, _length(v)),
    "Cross": lambda a, b: [a[at - 2] * b[at - 1] - a[at - 1] * b[at - 2] for at in range(3)],
    "Reflect": lambda i, n: [a - 2 * _dot(n, i) * b for a, b in zip(i, n, strict=True)],
    "Refract": _refract,
    "FaceForward": lambda n, i, other: n if _dot(other, i) < 0 else [-each for each in n],
    "ModfStruct": lambda x: [by_lane(lambda lane, at=at: math.modf(lane)[at])(x) for at in (0, 1)],
    "FrexpStruct": lambda x: [by_lane(lambda lane, at=at: math.frexp(lane)[at])(x) for at in (0, 1)],
    "PackHalf2x16": lambda v: struct.unpack("I", struct.pack("2e", *(max(min(x, 6e4), -6e4) for x in v)))[0],
    "UnpackHalf2x16": lambda word: list(struct.unpack("2e", struct.pack("I", word))),
}
