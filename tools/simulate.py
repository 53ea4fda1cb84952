"""Runs one invocation of a module on made-up inputs, buffers and textures, and notes all that it writes.

What it is given depends only on a location, or on a binding and an offset, so two modules that mean the same write
the same. It is a model for comparing compilers, and knows nothing of rays, meshes, subgroups or other widths than 32.
"""

import math
from collections.abc import Collection, Iterator
from copy import deepcopy
from typing import NamedTuple
from zlib import crc32

from operations import OPERATIONS, Value, as_float, as_word, by_lane, signed

from shaderpipe.spirv.builder import Builder
from shaderpipe.spirv.grammar import BuiltIn, Decoration, GLSLstd450, Op, StorageClass
from shaderpipe.spirv.module import Instruction, Module, decode_string

_NAMES = {number: name for name, number in vars(Op).items()}
_STANDARD = {number: name for name, number in vars(GLSLstd450).items()}
_IDLE = {"Label", "SelectionMerge", "LoopMerge", "Line", "NoLine", "ControlBarrier", "MemoryBarrier", "EndPrimitive"}
_BUFFERS = (StorageClass.Uniform, StorageClass.StorageBuffer, StorageClass.PushConstant)
_ATOMICS = {"And": "BitwiseAnd", "Or": "BitwiseOr", "Xor": "BitwiseXor"}
_MOST_STEPS = 300_000


class CannotRun(Exception):
    pass


class _Killed(Exception):
    pass


class _Cell(NamedTuple):
    """A pointer into a variable."""

    holder: list[Value]
    at: int


class _Bytes(NamedTuple):
    """A pointer into a buffer. `steps` are those of a matrix's columns and of its rows."""

    buffer: tuple[object, ...]
    offset: int
    type: int
    steps: tuple[int, int] = (16, 4)


class Simulation:
    """`raw` has the set and the binding of each buffer whose words may be read as any type."""

    def __init__(self, spirv: bytes, name: str, seed: int, raw: Collection[tuple[int, int]]) -> None:
        self.written: dict[object, Value] = {}
        module = Module(spirv)
        self._seed, self._raw, self._steps, self._vertices = seed, raw, 0, 0
        self._types = Builder(module)
        self._members = {tuple(each.operands[:3]): each.operands[-1] for each in module.find(Op.MemberDecorate)}
        self._functions = {each[0].result: each for each in module.functions()}
        self._values: dict[int, Value] = {}
        self._outputs: dict[tuple[str, int], _Cell] = {}
        for id, each in self._types.definitions.items():
            if each.op == Op.Variable:
                self._values[id] = self._global(each)
            elif "Constant" in _NAMES[each.op] or each.op == Op.Undef:
                self._values[id] = self._constant(each)
        entry = next(each for each in module.find(Op.EntryPoint) if decode_string(each.operands, 2)[0] == name)
        try:
            self._call(entry.operands[1], [])
            self._emit()
        except _Killed:
            self.written["discarded"] = 1

    def _number(self, type: int, *key: object) -> Value:
        noise = crc32(repr((self._seed, key)).encode()) * 2654435761 >> 12
        op = self._types.definitions[type].op
        return (noise % 1000 - 150) / 800 if op == Op.TypeFloat else noise % 2 == 0 if op == Op.TypeBool else noise % 4

    def _parts(self, type: int) -> list[int]:
        definition = self._types.definitions[type]
        _, *operands = definition.operands
        if definition.op in (Op.TypeInt, Op.TypeFloat) and operands[0] != 32:
            raise CannotRun("a number of another width")
        if definition.op == Op.TypePointer:
            raise CannotRun("a buffer's address")
        if definition.op == Op.TypeArray:
            return operands[:1] * int(self._values[operands[1]])
        if definition.op in (Op.TypeVector, Op.TypeMatrix):
            return operands[:1] * operands[1]
        return operands if definition.op == Op.TypeStruct else []

    def _filled(self, type: int, key: object = None, count: list[int] | None = None) -> Value:
        """With zeros, or with numbers that depend on the key and on how many came before."""
        count = count or [0]
        if (parts := self._parts(type)) or self._types.definitions[type].op == Op.TypeStruct:
            return [self._filled(each, key, count) for each in parts]
        count[0] += 1
        number = self._number(type, key, count[0])
        return number if key else number.__class__()

    def _constant(self, constant: Instruction) -> Value:
        type, _, *operands = constant.operands
        name = _NAMES[constant.op].removeprefix("Spec")
        if name == "Constant":
            return as_float(operands[0]) if isinstance(self._filled(type), float) else operands[0]
        if name == "ConstantOp":
            return self._step(Instruction(operands[0], [type, 0, *operands[1:]]), self._values)
        return [self._values[id] for id in operands] or name == "ConstantTrue" or self._filled(type)

    def _global(self, variable: Instruction) -> Value:
        pointer, id, storage, *initial = variable.operands
        type = self._types.pointee(pointer)
        place = (self._types.decoration(id, Decoration.DescriptorSet), self._types.decoration(id, Decoration.Binding))
        if storage in (*_BUFFERS, StorageClass.UniformConstant):
            return _Bytes(place, 0, type)
        builtin = self._types.decoration(id, Decoration.BuiltIn)
        location = (self._types.decoration(id, Decoration.Location) or 0) + 64 * (
            self._types.decoration(id, Decoration.Index) or 0
        )
        key = ("location", location) if builtin is None else ("built-in", builtin)
        given = storage == StorageClass.Input and builtin != BuiltIn.InvocationId
        cell = _Cell([deepcopy(self._values[initial[0]]) if initial else self._filled(type, given and key)], 0)
        if builtin in (BuiltIn.BaryCoordKHR, BuiltIn.BaryCoordNoPerspKHR):
            cell.holder[0] = [0.5, 0.375, 0.125]
        if storage == StorageClass.Output:
            self._outputs[key] = cell
        return cell

    def _emit(self) -> None:
        for key, cell in self._outputs.items():
            self.written |= {(self._vertices, *key, at): each for at, each in enumerate(_scalars(cell.holder))}
        self._vertices += 1

    def _call(self, function: int, arguments: list[Value]) -> Value:
        code = self._functions[function]
        values = self._values | {each.operands[1]: value for each, value in zip(code[1:], arguments, strict=False)}
        labels = {each.operands[0]: at for at, each in enumerate(code) if each.op == Op.Label}
        block, before = next(iter(labels)), 0
        while True:
            old = dict(values) if code[labels[block] + 1].op == Op.Phi else values
            for each in code[labels[block] :]:
                self._steps += 1
                if self._steps > _MOST_STEPS:
                    raise CannotRun("too many steps")
                name, operands = _NAMES[each.op], each.operands
                if name == "Phi":
                    values[operands[1]] = old[operands[2 * operands[3::2].index(before) + 2]]
                elif name.startswith("Return"):
                    return values[operands[0]] if operands else None
                elif name in ("Branch", "BranchConditional", "Switch"):
                    break
                elif name not in _IDLE:
                    values[each.result or 0] = self._step(each, values)
            if name == "Switch":
                target = dict(zip(operands[2::2], operands[3::2], strict=True)).get(values[operands[0]], operands[1])
            else:
                target = operands[0] if name == "Branch" else operands[1 if values[operands[0]] else 2]
            block, before = target, block

    def _step(self, instruction: Instruction, values: dict[int, Value]) -> Value:
        name, type, words = _NAMES[instruction.op], sum(instruction.operands[:1]), instruction.operands[2:]
        if name == "ExtInst":
            if decode_string(self._types.definitions[words[0]].operands, 1)[0] != "GLSL.std.450":
                return None
            name, words = _STANDARD[words[1]], words[2:]
        given: list[Value] = [values.get(id) for id in words]
        match name:
            case _ if name in OPERATIONS:
                return OPERATIONS[name](*given)
            case "Variable" | "Undef":
                value = self._filled(self._types.pointee(type) if words else type)
                return _Cell([deepcopy(given[1]) if words[1:] else value], 0) if words else value
            case "Load":
                return self._load(given[0])
            case "Store":
                return self._store(*(values[id] for id in instruction.operands[:2]))
            case "AccessChain":
                return self._reach(given[0], given[1:])
            case "FunctionCall":
                return self._call(words[0], given[1:])
            case "CompositeConstruct":
                return list(_scalars(given)) if self._types.definitions[type].op == Op.TypeVector else given
            case "CompositeExtract":
                return self._load(self._reach(_Cell(given, 0), words[1:]))
            case "CompositeInsert":
                self._store(self._reach(copy := _Cell([deepcopy(given[1])], 0), words[2:]), given[0])
                return copy.holder[0]
            case "VectorShuffle":
                return [(values[words[0]] + values[words[1]])[at] for at in words[2:]]
            case "Bitcast":
                floats = isinstance(next(_scalars(self._filled(type))), float)
                return by_lane(lambda each: _as_type(each, floats))(given[0])
            case "Modf" | "Frexp":
                result, other = OPERATIONS[f"{name}Struct"](given[0])
                self._store(given[1], other)
                return result
            case "ArrayLength":
                return 64
            case "EmitVertex":
                return self._emit()
            case "Kill" | "TerminateInvocation" | "DemoteToHelperInvocation":
                raise _Killed
            case _ if name.startswith("Atomic") and (change := OPERATIONS.get(_ATOMICS.get(name[6:], name[6:]))):
                self._store(given[0], change(old := self._load(given[0]), given[3]))
                return old
            case "ImageWrite":
                image, at, texel = (values[id] for id in instruction.operands[:3])
                return self.written.update({(*image.buffer, *_scalars(at), "red"): next(_scalars(texel))})
            case "SampledImage" | "Image":
                return given[0]
            case _ if name.startswith("Image") and "Sparse" not in name and "Pointer" not in name:
                return self._texel(name, type, given, words)
        raise CannotRun(name)

    def _texel(self, name: str, type: int, given: list[Value], words: list[int]) -> Value:
        """A smooth function of all the operands but the mask."""
        mask = 3 if "Dref" in name or "Gather" in name else 2
        numbers = _scalars(given[1:mask] + given[mask + 1 :])
        weighted = sum(
            (signed(x) if isinstance(x, int) else x) / (at + 2) for at, x in enumerate(numbers) if math.isfinite(x)
        )
        first = self._filled(type, given[0].buffer)
        if "Query" in name:
            return by_lane(lambda lane: lane + 16)(first)
        return by_lane(lambda lane: lane + math.sin(weighted) / 8 if isinstance(lane, float) else lane)(first)

    def _reach(self, pointer: _Cell | _Bytes, path: list[Value]) -> _Cell | _Bytes:
        for at in path:
            if isinstance(pointer, _Cell):
                pointer = _Cell(inner := pointer.holder[pointer.at], at % len(inner))
                continue
            (buffer, offset, type, steps), definition = pointer, self._types.definitions[pointer.type]
            if definition.op == Op.TypeStruct:
                stride = self._members.get((type, at, Decoration.MatrixStride), 0)
                steps = (4, stride) if (type, at, Decoration.RowMajor) in self._members else (stride, 4)
                offset += self._members[type, at, Decoration.Offset]
            elif definition.op in (Op.TypeMatrix, Op.TypeVector):
                offset += at * steps[definition.op == Op.TypeVector]
            elif (stride := self._types.decoration(type, Decoration.ArrayStride) or 0) == 0:
                buffer = (*buffer, at)
            else:
                offset += at * stride
            pointer = _Bytes(
                buffer, offset % 2**32, definition.operands[1 + at * (definition.op == Op.TypeStruct)], steps
            )
        return pointer

    def _load(self, pointer: _Cell | _Bytes) -> Value:
        if isinstance(pointer, _Cell):
            return deepcopy(pointer.holder[pointer.at])
        if parts := self._parts(pointer.type):
            return [self._load(self._reach(pointer, [at])) for at in range(len(parts))]
        if (op := self._types.definitions[pointer.type].op) not in (Op.TypeInt, Op.TypeFloat):
            return pointer
        key = (*pointer.buffer, pointer.offset)
        value = self._number(pointer.type, key)
        if pointer.buffer[:2] in self._raw:
            value = 1 + crc32(repr((self._seed, key)).encode()) % 64 / 64
        return _as_type(self.written.get(key, value), op == Op.TypeFloat)

    def _store(self, pointer: _Cell | _Bytes, value: Value) -> None:
        if isinstance(value, list):  # Part by part, as other pointers may lead into it.
            for at, each in enumerate(value):
                self._store(self._reach(pointer, [at]), each)
        elif isinstance(pointer, _Cell):
            pointer.holder[pointer.at] = value
        else:
            raw = pointer.buffer[:2] in self._raw
            self.written[*pointer.buffer, pointer.offset] = _as_type(value, True) if raw else value


def _scalars(value: Value) -> Iterator[Value]:
    if isinstance(value, list):
        for each in value:
            yield from _scalars(each)
    else:
        yield value


def _as_type(value: Value, floats: bool) -> Value:
    """With the same bits."""
    return value if isinstance(value, float) == floats else as_float(value) if floats else as_word(value)


def different_results(ours: bytes, theirs: bytes, name: str, raw: Collection[tuple[int, int]]) -> Iterator[str]:
    """Raises CannotRun."""
    for seed in range(3):
        left, right = (Simulation(spirv, name, seed, raw).written for spirv in (ours, theirs))
        if not left and not right:
            raise CannotRun("it writes nothing")
        for key in dict.fromkeys([*left, *right]):
            a, b = left.get(key, 0), right.get(key, 0)
            if key == (0, "built-in", BuiltIn.TessLevelInner, 1) and not b:
                continue  # Slang gives a triangle's one level to both.
            if math.isfinite(a + b) and not math.isclose(a, b, rel_tol=1e-3, abs_tol=1e-4):
                yield f"it writes {a} at {key}, not {b}"
                return
