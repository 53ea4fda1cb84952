"""Adds to a module without breaking its rules: unique types, definitions before uses, true interface lists."""

from __future__ import annotations

import struct

from shaderpipe.spirv import SpirvError
from shaderpipe.spirv.grammar import Op, StorageClass
from shaderpipe.spirv.index import Index
from shaderpipe.spirv.module import DECORATIONS, Instruction, Module, interface_of, set_interface
from shaderpipe.spirv.usage import Usage


class Builder:
    def __init__(self, module: Module) -> None:
        self.module = module
        self.definitions: dict[int, Instruction] = {}
        """Of every id outside functions."""
        self._decorations: dict[int, list[Instruction]] = {}
        self._plain: dict[tuple[int, ...], int] = {}
        for instruction in module.instructions:
            if instruction.op == Op.Function:
                break
            if instruction.op in DECORATIONS:
                self._decorations.setdefault(instruction.operands[0], []).append(instruction)
            elif (id := instruction.result) is not None:
                self.definitions[id] = instruction
                # A decorated type, such as an array with a stride, is not the type that its operands describe.
                if id not in self._decorations:
                    at = instruction.operands.index(id)
                    key = (instruction.op, *instruction.operands[:at], *instruction.operands[at + 1 :])
                    self._plain.setdefault(key, id)

    def type(self, op: int, *operands: int) -> int:
        """Find or create a type. Its operands exist already, so it lands after them."""
        if (op, *operands) not in self._plain:
            id = self._plain[op, *operands] = self.module.new_id()
            self.definitions[id] = self.module.add(op, id, *operands)
        return self._plain[op, *operands]

    def pointer(self, storage: int, pointee: int) -> int:
        return self.type(Op.TypePointer, storage, pointee)

    def constant(self, value: int | float) -> int:
        """Find or create a 32-bit unsigned integer or float."""
        if isinstance(value, float):
            type, word = self.type(Op.TypeFloat, 32), struct.unpack("I", struct.pack("f", value))[0]
        else:
            type, word = self.type(Op.TypeInt, 32, 0), value
        return self.value(Op.Constant, type, word)

    def value(self, op: int, type: int, *operands: int) -> int:
        """Find or create a constant of any type."""
        if (op, type, *operands) not in self._plain:
            id = self._plain[op, type, *operands] = self.module.new_id()
            self.definitions[id] = self.module.add(op, type, id, *operands)
        return self._plain[op, type, *operands]

    def capability(self, capability: int) -> None:
        if all(declared.operands != [capability] for declared in self.module.find(Op.Capability)):
            self.module.add(Op.Capability, capability)

    def hoist(self, id: int, user: Instruction) -> None:
        """See that an id is defined before an instruction, as its own operands must be already."""
        instructions = self.module.instructions
        defined, used = instructions.index(self.definitions[id]), instructions.index(user)
        if defined > used:
            instructions.insert(used, instructions.pop(defined))

    def pointee(self, pointer: int) -> int:
        return self.definitions[pointer].operands[2]

    def literal(self, id: int) -> int | None:
        found = self.definitions.get(id)
        return found.operands[2] if found and found.op == Op.Constant else None

    def decorations(self, id: int) -> list[Instruction]:
        return self._decorations.get(id, [])

    def has(self, id: int, kind: int) -> bool:
        return any(each.operands[1] == kind for each in self.decorations(id))

    def decoration(self, id: int, kind: int) -> int | None:
        """The operand of a decoration that has one."""
        return next((found.operands[2] for found in self.decorations(id) if found.operands[1] == kind), None)

    def decorate(self, id: int, kind: int, value: int) -> None:
        """Add a decoration, or change its operand."""
        for found in self.decorations(id):
            if found.operands[1] == kind:
                found.operands[2] = value
                return
        self._decorations.setdefault(id, []).append(self.module.add(Op.Decorate, id, kind, value))

    def mark(self, id: int, kind: int) -> None:
        """Add a decoration that has no operand."""
        if not self.has(id, kind):
            self._decorations.setdefault(id, []).append(self.module.add(Op.Decorate, id, kind))

    def undecorate(self, id: int, *kinds: int) -> None:
        """Remove decorations of these kinds, or else all."""
        if gone := [found for found in self.decorations(id) if not kinds or found.operands[1] in kinds]:
            self.module.remove(gone)
            self._decorations[id] = [found for found in self._decorations[id] if found not in gone]

    def interface(self, entry: Instruction, storage: int) -> list[Instruction]:
        """An entry point's variables of one storage class."""
        listed = (self.definitions[id] for id in dict.fromkeys(interface_of(entry)))
        return [variable for variable in listed if variable.op == Op.Variable and variable.operands[2] == storage]


def relist_interfaces(module: Module) -> None:
    """Make each entry point list what its version demands: inputs and outputs, and from 1.4 every global it uses.

    An input or output that is listed stays so even if unused, since a neighbouring stage may be matched with it.
    """
    index = Index(module.write())
    usage = Usage(index)
    for instruction, entry in zip(module.find(Op.EntryPoint), index.entries, strict=True):
        ids = dict.fromkeys((*entry.interface, *sorted(usage.of(entry.function))))
        if not ids.keys() <= index.variables.keys():
            raise SpirvError(f"entry point '{entry.name}' lists something that is not a variable")
        varyings = [id for id in ids if index.variables[id].storage in (StorageClass.Input, StorageClass.Output)]
        set_interface(instruction, list(ids) if module.version >= (1, 4) else varyings)
