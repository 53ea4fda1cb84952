"""Makes members of structs unsigned. The code goes on computing with signed values, and converts at each access."""

from __future__ import annotations

from collections.abc import Collection

from shaderpipe.spirv.builder import Builder
from shaderpipe.spirv.grammar import Op
from shaderpipe.spirv.module import Instruction, Module

_SEQUENCES = (Op.TypeVector, Op.TypeArray, Op.TypeRuntimeArray)
_FIRST_INDEX = {Op.AccessChain: 3, Op.InBoundsAccessChain: 3, Op.PtrAccessChain: 4}


def make_unsigned(module: Module, members: Collection[tuple[int, int]]) -> None:
    """Each is a struct and a member's number. Constants are not converted, so the caller validates the result."""
    retyper = _Retyper(module)
    for struct in module.find(Op.TypeStruct):
        for number, type in enumerate(struct.operands[1:]):
            if (struct.operands[0], number) in members:
                struct.operands[1 + number] = retyper.unsigned(type, struct)
    functions = list(module.functions())
    for function in functions:
        for instruction in function:
            retyper.rewrite(instruction)
    module.remove(instruction for function in functions for instruction in function)
    module.instructions += retyper.code


class _Retyper:
    def __init__(self, module: Module) -> None:
        self.module = module
        self.builder = Builder(module)
        self.definitions = self.builder.definitions
        self.types = module.value_types()
        self.arrays: dict[int, int] = {}
        self.code: list[Instruction] = []

    def unsigned(self, type: int, user: Instruction) -> int:
        """The type with unsigned integers for its signed ones, defined before `user`. Structs stay as they are."""
        op, (_, *operands) = self.definitions[type].op, self.definitions[type].operands
        if op == Op.TypeInt:
            made = self.builder.type(op, operands[0], 0)
        elif op not in _SEQUENCES or (element := self.unsigned(operands[0], user)) == operands[0]:
            return type
        elif op == Op.TypeVector:
            made = self.builder.type(op, element, operands[1])
        elif not (made := self.arrays.get(type, 0)):
            made = self.arrays[type] = self.module.new_id()
            self.definitions[made] = self.module.add(op, made, element, *operands[1:])
            for mark in self.builder.decorations(type):
                self.module.add(mark.op, made, *mark.operands[1:])
        self.builder.hoist(made, user)
        return made

    def rewrite(self, instruction: Instruction) -> None:
        op, operands = instruction.op, instruction.operands
        read = None
        if op in _FIRST_INDEX:
            indexes = [self._literal(id) for id in operands[_FIRST_INDEX[op] :]]
            reached = self._part(self._pointee(operands[2]), indexes)
            _, storage, declared = self.definitions[operands[0]].operands
            if reached != declared:
                operands[0] = self.types[operands[1]] = self.builder.pointer(storage, reached)
        elif op == Op.Load:
            read = self._pointee(operands[2])
        elif op == Op.CompositeExtract:
            read = self._part(self.types[operands[2]], operands[3:])
        elif op == Op.Store:
            operands[1] = self._convert(operands[1], self._pointee(operands[0]))
        elif op == Op.CompositeInsert:
            operands[2] = self._convert(operands[2], self._part(operands[0], operands[4:]))
        elif op == Op.CompositeConstruct and self.definitions[operands[0]].op == Op.TypeStruct:
            operands[2:] = map(self._convert, operands[2:], self.definitions[operands[0]].operands[1:])
        if read is None or read == operands[0]:
            self.code.append(instruction)
        else:
            self._convert(self._emit(op, read, *operands[2:]), operands[0])
            self.code[-1].operands[1] = operands[1]

    def _convert(self, value: int, type: int) -> int:
        had = self.types[value]
        if had == type:
            return value
        if self.definitions[type].op != Op.TypeArray:
            return self._emit(Op.Bitcast, type, value)
        _, element, length = self.definitions[type].operands
        parts = [
            self._convert(self._emit(Op.CompositeExtract, self._part(had, [at]), value, at), element)
            for at in range(self._literal(length))
        ]
        return self._emit(Op.CompositeConstruct, type, *parts)

    def _emit(self, op: int, type: int, *operands: int) -> int:
        id = self.module.new_id()
        self.types[id] = type
        self.code.append(Instruction(op, (type, id, *operands)))
        return id

    def _pointee(self, pointer: int) -> int:
        return self.builder.pointee(self.types[pointer])

    def _part(self, type: int, indexes: list[int]) -> int:
        for index in indexes:
            definition = self.definitions[type]
            type = definition.operands[1 + index if definition.op == Op.TypeStruct else 1]
        return type

    def _literal(self, id: int) -> int:
        """0 for what is not a constant, which only an array's or a vector's index can be."""
        return self.builder.literal(id) or 0
