"""What the passes that rewrite code share: a module's globals, and putting new instructions in the place of old."""

from collections.abc import Iterator, Sequence

from shaderpipe.spirv.builder import Builder
from shaderpipe.spirv.grammar import OPERANDS, Decoration, Op, StorageClass
from shaderpipe.spirv.module import (
    Instruction,
    Module,
    decode_string,
    encode_string,
    interface_of,
    set_interface,
)
from shaderpipe.spirv.operands import CHAINS


class Editor(Builder):
    def __init__(self, module: Module) -> None:
        super().__init__(module)
        self.code: list[Instruction] = []
        """The instructions of the functions, as they were at the last `commit`."""
        self._made: dict[int, Instruction] = {}
        self._replacements: dict[Instruction, list[Instruction]] = {}
        self._current: list[Instruction] = []
        self.commit()

    @property
    def entry(self) -> Instruction:
        return self.module.find(Op.EntryPoint)[0]

    def variables(self, *storages: int) -> list[Instruction]:
        return [each for each in self.definitions.values() if each.op == Op.Variable and each.operands[2] in storages]

    def type_of(self, variable: int) -> Instruction:
        return self.definitions[self.pointee(self.definitions[variable].operands[0])]

    def maker(self, id: int) -> Instruction:
        """The instruction that defines any id, in a function or outside."""
        return self._made.get(id) or self.definitions[id]

    def value_type(self, id: int) -> int:
        return self.maker(id).operands[0]

    def root(self, pointer: int) -> int:
        """The variable or parameter that a pointer points into."""
        while (made := self.maker(pointer)).op in (*CHAINS, Op.CopyObject, Op.ImageTexelPointer):
            pointer = made.operands[2]
        return pointer

    def place(self, variable: int) -> tuple[int, int]:
        """Its set and binding."""
        set, binding = (self.decoration(variable, kind) or 0 for kind in (Decoration.DescriptorSet, Decoration.Binding))
        return set, binding

    def bind(self, variable: int, set: int, binding: int) -> None:
        self.decorate(variable, Decoration.DescriptorSet, set)
        self.decorate(variable, Decoration.Binding, binding)

    def parts(self, type: int) -> list[int]:
        """The type of each member, element, column or component. A scalar has none."""
        op, operands = self.definitions[type].op, self.definitions[type].operands
        if op == Op.TypeArray:
            return [operands[1]] * (self.literal(operands[2]) or 0)
        if op in (Op.TypeVector, Op.TypeMatrix):
            return [operands[1]] * operands[2]
        return operands[1:] if op == Op.TypeStruct else []

    def shape(self, type: int) -> tuple[str, int]:
        """The kind of a scalar or a vector, and how many components it has."""
        found, count = self.definitions[type], 1
        if found.op == Op.TypeVector:
            found, count = self.definitions[found.operands[1]], found.operands[2]
        if found.op == Op.TypeInt:
            return "int" if found.operands[2] else "uint", count
        return "bool" if found.op == Op.TypeBool else "float", count

    def image_in(self, type: int) -> Instruction:
        """The `OpTypeImage` of a texture, whether or not it comes with a sampler."""
        found = self.definitions[type]
        return self.definitions[found.operands[1]] if found.op == Op.TypeSampledImage else found

    def number(self, kind: str, count: int = 1) -> int:
        """The type of a 32-bit scalar or a bool, or of a vector of them."""
        if kind in ("int", "uint"):
            scalar = self.type(Op.TypeInt, 32, int(kind == "int"))
        else:
            scalar = self.type(Op.TypeFloat, 32) if kind == "float" else self.type(Op.TypeBool)
        return self.vector(scalar, count)

    def vector(self, scalar: int, count: int) -> int:
        """The type of so many of a scalar. Of one, the scalar itself."""
        return scalar if count == 1 else self.type(Op.TypeVector, scalar, count)

    def define(self, op: int, *operands: int) -> int:
        """A type that is shared with nothing, and so can be decorated."""
        id = self.module.new_id()
        self.definitions[id] = self.module.add(op, id, *operands)
        return id

    def define_block(self, array: int, stride: int, kind: int, name: str, member: str) -> int:
        """A `Block` or a `BufferBlock` whose one member is an array from `define`."""
        self.decorate(array, Decoration.ArrayStride, stride)
        block = self.define(Op.TypeStruct, array)
        self.mark(block, kind)
        self.module.add(Op.MemberDecorate, block, 0, Decoration.Offset, 0)
        self.name(block, name)
        self.module.add(Op.MemberName, block, 0, *encode_string(member))
        return block

    def variable(self, storage: int, type: int) -> int:
        pointer, id = self.pointer(storage, type), self.module.new_id()
        self.definitions[id] = self.module.add(Op.Variable, pointer, id, storage)
        if storage in (StorageClass.Input, StorageClass.Output):
            self.entry.operands.append(id)
        return id

    def redeclare(self, variable: int, storage: int, type: int) -> None:
        """Give a global another class or type. It moves to the end, so that it follows a type that is new."""
        pointer, old = self.pointer(storage, type), self.definitions[variable]
        self.module.remove([old])
        self.definitions[variable] = self.module.add(Op.Variable, pointer, variable, storage, *old.operands[3:])

    def move(self, variables: Sequence[int], storage: int) -> None:
        """Put globals in another storage class, with every pointer into them."""
        for variable in variables:
            self.redeclare(variable, storage, self.type_of(variable).operands[0])
        for each in self.code:
            if each.op in (*CHAINS, Op.CopyObject) and self.root(each.operands[1]) in variables:
                each.operands[0] = self.pointer(storage, self.pointee(each.operands[0]))

    def name(self, id: int, name: str) -> None:
        self.module.remove(each for each in self.module.find(Op.Name) if each.operands[0] == id)
        self.module.add(Op.Name, id, *encode_string(name))

    def name_of(self, id: int) -> str:
        names = (each.operands for each in self.module.find(Op.Name) if each.operands[0] == id)
        return next((decode_string(each, 1)[0] for each in names), "")

    def delete(self, variable: int) -> None:
        self.module.erase([self.definitions.pop(variable)])
        self.unlist(variable)

    def unlist(self, variable: int) -> None:
        set_interface(self.entry, [id for id in interface_of(self.entry) if id != variable])

    def replace(self, instruction: Instruction) -> None:
        """What is emitted from now on takes its place."""
        self._current = self._replacements[instruction] = []

    def each(self, *ops: int) -> Iterator[Instruction]:
        """The instructions with these opcodes, to be replaced or not. What was replaced is committed at the end."""
        yield from (each for each in self.code if each.op in ops)
        self.commit()

    def emit(self, op: int, type: int, *operands: int, result: int = 0) -> int:
        result = result or self.module.new_id()
        self.put(Instruction(op, (type, result, *operands)))
        return result

    def put(self, instruction: Instruction) -> None:
        self._current.append(instruction)
        if OPERANDS[instruction.op][1][:2] == "tr":
            self._made[instruction.operands[1]] = instruction

    def store(self, pointer: int, value: int) -> None:
        self.put(Instruction(Op.Store, (pointer, value)))

    def give(self, replaced: Instruction, value: int) -> None:
        """Make a value the result of the instruction that is being replaced."""
        self.emit(Op.CopyObject, replaced.operands[0], value, result=replaced.operands[1])

    def extract(self, value: int, index: int) -> int:
        return self.emit(Op.CompositeExtract, self.parts(self.value_type(value))[index], value, index)

    def components(self, value: int) -> list[int]:
        """Of a vector, or the scalar itself."""
        return [self.extract(value, index) for index in range(len(self.parts(self.value_type(value))))] or [value]

    def compose(self, type: int, parts: Sequence[int]) -> int:
        return self.emit(Op.CompositeConstruct, type, *parts) if self.parts(type) else parts[0]

    def cast(self, value: int, kind: str) -> int:
        """The same bits as another kind of number."""
        own, count = self.shape(self.value_type(value))
        return value if own == kind else self.emit(Op.Bitcast, self.number(kind, count), value)

    def begin_function(self) -> int:
        """What is emitted from now on is the body of a new function with no parameters and no result."""
        void, id = self.type(Op.TypeVoid), self.module.new_id()
        start = Instruction(Op.Function, (void, id, 0, self.type(Op.TypeFunction, void)))
        label, body = Instruction(Op.Label, (self.module.new_id(),)), Instruction(Op.Nop)
        self.module.instructions += [start, label, body, Instruction(Op.FunctionEnd)]
        self.replace(body)
        return id

    def begin_wrapper(self) -> int:
        """Start from a new function, which is emitted from now on. Returns the old one, for it to call."""
        inner = self.entry.operands[1]
        self.entry.operands[1] = wrapper = self.begin_function()
        for mode in self.module.find(Op.ExecutionMode, Op.ExecutionModeId):
            mode.operands[0] = wrapper
        return inner

    def commit(self) -> None:
        replacements, self._replacements = self._replacements, {}
        instructions = self.module.instructions
        if replacements:
            instructions = [new for old in instructions for new in replacements.get(old, (old,))]
        elif self.code and instructions[-len(self.code) :] == self.code:
            return
        self.module.instructions = instructions
        self.code = instructions[next((at for at, each in enumerate(instructions) if each.op == Op.Function), 0) :]
        self._made = {id: each for each in self.code if (id := each.result) is not None}
