"""What the passes over the library's module share: its globals, and putting new instructions in the place of old."""

from shaderpipe.compilers.dxbc.container import Refused
from shaderpipe.spirv.builder import Builder
from shaderpipe.spirv.grammar import Op, StorageClass
from shaderpipe.spirv.module import DECORATIONS, Instruction, Module, decode_string, encode_string


def unexpected(what: str) -> Refused:
    hint = "try another release of libvkd3d-shader, or build this shader from its HLSL"
    return Refused(f"libvkd3d-shader translates {what} in a way that shaderpipe cannot follow", hint)


class Editor(Builder):
    def __init__(self, module: Module) -> None:
        super().__init__(module)
        start = next((at for at, each in enumerate(module.instructions) if each.op == Op.Function), 0)
        self.code = module.instructions[start:]
        """The instructions of the functions, as the library wrote them."""
        self._replacements: dict[Instruction, list[Instruction]] = {}
        self._current: list[Instruction] = []

    def variables(self, *storages: int) -> list[Instruction]:
        return [each for each in self.definitions.values() if each.op == Op.Variable and each.operands[2] in storages]

    def type_of(self, variable: int) -> Instruction:
        return self.definitions[self.pointee(self.definitions[variable].operands[0])]

    def literal(self, id: int) -> int | None:
        found = self.definitions.get(id)
        return found.operands[2] if found and found.op == Op.Constant else None

    def number(self, kind: str, count: int = 1) -> int:
        """The type of a 32-bit scalar, or of a vector of them."""
        scalar = self.type(Op.TypeFloat, 32) if kind == "float" else self.type(Op.TypeInt, 32, int(kind == "int"))
        return scalar if count == 1 else self.type(Op.TypeVector, scalar, count)

    def define(self, op: int, *operands: int) -> int:
        """A type that is shared with nothing, and so can be decorated."""
        id = self.module.new_id()
        self.definitions[id] = self.module.add(op, id, *operands)
        return id

    def variable(self, storage: int, type: int) -> int:
        pointer, id = self.pointer(storage, type), self.module.new_id()
        self.definitions[id] = self.module.add(Op.Variable, pointer, id, storage)
        if storage in (StorageClass.Input, StorageClass.Output):
            self.module.find(Op.EntryPoint)[0].operands.append(id)
        return id

    def name(self, id: int, name: str) -> None:
        self.module.remove(each for each in self.module.find(Op.Name) if each.operands[0] == id)
        self.module.add(Op.Name, id, *encode_string(name))

    def delete(self, variable: int) -> None:
        notes = [each for each in self.module.find(Op.Name, *DECORATIONS) if each.operands[0] == variable]
        self.module.remove([self.definitions.pop(variable), *notes])
        entry = self.module.find(Op.EntryPoint)[0].operands
        start = decode_string(entry, 2)[1]
        entry[start:] = [id for id in entry[start:] if id != variable]

    def replace(self, instruction: Instruction) -> None:
        """What is emitted from now on takes its place."""
        self._current = self._replacements[instruction] = []

    def emit(self, op: int, type: int, *operands: int, result: int = 0) -> int:
        result = result or self.module.new_id()
        self._current.append(Instruction(op, (type, result, *operands)))
        return result

    def store(self, pointer: int, value: int) -> None:
        self._current.append(Instruction(Op.Store, (pointer, value)))

    def commit(self) -> None:
        def spliced(instructions: list[Instruction]) -> list[Instruction]:
            return [new for old in instructions for new in self._replacements.get(old, (old,))]

        self.module.instructions, self.code = spliced(self.module.instructions), spliced(self.code)
        self._replacements = {}
