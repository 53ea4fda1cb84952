"""Where a module declares what, from one quick pass over the words before its first function."""

from typing import NamedTuple

from shaderpipe.spirv import SpirvError
from shaderpipe.spirv.binary import (
    HEADER_WORDS,
    LEAST_WORDS,
    bad_length,
    corrupt,
    decode_string,
    encode_string,
    to_words,
)
from shaderpipe.spirv.grammar import OPERANDS, TYPE_NAMES, Decoration, Op

Decorations = dict[int, int]
"""From a decoration to its first operand, or to 0 if it has none. For a string, to its instruction's position."""

NO_DECORATIONS: Decorations = {}

NOTE = "shaderpipe: "
"""How an `OpString` starts that is meant for reflection."""
_NOTE_WORDS = encode_string(NOTE)[:-1]

# Beyond this much work plus a share for each word, a module is small only because its parts multiply each other.
_BASE_BUDGET = 1 << 20

_TYPES = frozenset(TYPE_NAMES) - {Op.TypeForwardPointer}
_CONSTANTS = frozenset((Op.Constant, Op.ConstantTrue, Op.ConstantFalse, Op.ConstantComposite, Op.ConstantNull))
_SPEC_CONSTANTS = frozenset(
    (Op.SpecConstant, Op.SpecConstantTrue, Op.SpecConstantFalse, Op.SpecConstantComposite, Op.SpecConstantOp)
)


class Entry(NamedTuple):
    model: int
    function: int
    name: str
    interface: tuple[int, ...]


class Global(NamedTuple):
    pointer: int
    """The id of its pointer type."""
    storage: int
    initialized: bool
    data_type: int | None = None
    """What an untyped variable holds, if it says."""


class Index:
    """A position is the index in `words` of an instruction's first word."""

    def __init__(self, data: bytes) -> None:
        self.words, _ = to_words(data)
        self.version = (1, self.words[1] >> 8 & 0xFF)
        self.generator = self.words[2] >> 16
        self.source_language: int | None = None
        """The first that is given. A linked module goes on to those of its libraries."""
        self.capabilities: list[int] = []
        self.extensions: list[str] = []
        self.instruction_sets: dict[int, str] = {}
        self.entries: list[Entry] = []
        self.modes: dict[int, list[int]] = {}
        """From an entry point's function to the positions of its execution modes."""
        self.decorations: dict[int, Decorations] = {}
        self.member_decorations: dict[tuple[int, int], Decorations] = {}
        self.types: dict[int, int] = {}
        self.forward_pointers: list[int] = []
        self.constants: dict[int, int] = {}
        self.spec_constants: dict[int, int] = {}
        self.variables: dict[int, Global] = {}
        self.notes: list[int] = []
        self._names: dict[int | tuple[int, int], int] = {}
        self._has_memory_model = False
        self._budget = _BASE_BUDGET + 4 * len(self.words)
        self.functions_start = self._scan()
        if not self._has_memory_model:
            raise corrupt("it has no memory model")

    def name(self, id: int) -> str:
        at = self._names.get(id)
        return "" if at is None else self.string(at, 2)

    def member_name(self, id: int, member: int) -> str:
        at = self._names.get((id, member))
        return "" if at is None else self.string(at, 3)

    def semantic(self, decorations: Decorations) -> str | None:
        at = decorations.get(Decoration.UserSemantic)
        if at is None:
            return None
        return self.string(at, 4 if self.words[at] & 0xFFFF in (Op.MemberDecorate, Op.MemberDecorateString) else 3)

    def string(self, at: int, start: int) -> str:
        """The string that begins at word `start` of an instruction."""
        count = self.words[at] >> 16
        if count > 64:
            self.spend(count)
        return decode_string(self.words[at + start : at + count])[0]

    def instruction(self, at: int) -> tuple[int, list[int]]:
        """The opcode and the operands at a position."""
        first = self.words[at]
        return first & 0xFFFF, self.words[at + 1 : at + (first >> 16)].tolist()

    def type(self, id: int) -> tuple[int, list[int]]:
        """The opcode that declares a type, and its operands after the result."""
        at = self.types.get(id)
        if at is None:
            raise corrupt(f"%{id} is used as a type, and is not one")
        first = self.words[at]
        return first & 0xFFFF, self.words[at + 2 : at + (first >> 16)].tolist()

    def data_type(self, variable: Global) -> int | None:
        op, operands = self.type(variable.pointer)
        if op == Op.TypePointer:
            return operands[1]
        if op != Op.TypeUntypedPointerKHR:
            raise corrupt(f"%{variable.pointer} is the type of a variable, and is not a pointer")
        return variable.data_type

    def forward_pointees(self) -> list[int]:
        """The types that the pointers of `forward_pointers` point to."""
        return [operands[1] for op, operands in map(self.type, self.forward_pointers) if op == Op.TypePointer]

    def spend(self, work: int) -> None:
        """Count work that the module's size does not bound, such as a struct of structs of structs."""
        self._budget -= work
        if self._budget < 0:
            raise SpirvError(f"the module's interface expands past the limit of {_BASE_BUDGET:,} parts")

    def _scan(self) -> int:
        words, names, types, constants = self.words, self._names, self.types, self.constants
        decorations, member_decorations = self.decorations, self.member_decorations
        name, member_name, decorate, member_decorate = Op.Name, Op.MemberName, Op.Decorate, Op.MemberDecorate
        semantic, least = Decoration.UserSemantic, LEAST_WORDS
        at, end = HEADER_WORDS, len(words)
        while at < end:
            first = words[at]
            op = first & 0xFFFF
            count = first >> 16
            if count < least[op] or at + count > end:
                raise bad_length(words, at)
            if op in _TYPES:
                types[words[at + 1]] = at
            elif op == name:
                names[words[at + 1]] = at
            elif op in _CONSTANTS:
                constants[words[at + 2]] = at
            elif op == decorate or op == Op.DecorateString:
                kind = words[at + 2]
                value = at if kind == semantic else words[at + 3] if count > 3 else 0
                decorations.setdefault(words[at + 1], {})[kind] = value
            elif op == member_decorate or op == Op.MemberDecorateString:
                kind = words[at + 3]
                value = at if kind == semantic else words[at + 4] if count > 4 else 0
                member_decorations.setdefault((words[at + 1], words[at + 2]), {})[kind] = value
            elif op == member_name:
                names[words[at + 1], words[at + 2]] = at
            elif op == Op.Variable:
                self.variables[words[at + 2]] = Global(words[at + 1], words[at + 3], count > 4)
            elif op == Op.Function:
                break
            else:
                self._note(at, op, count)
            at += count
        return at

    def _note(self, at: int, op: int, count: int) -> None:
        """Take in one of the less frequent instructions."""
        words = self.words
        if op == Op.Capability:
            self.capabilities.append(words[at + 1])
        elif op == Op.Extension:
            self.extensions.append(self.string(at, 1))
        elif op == Op.ExtInstImport:
            self.instruction_sets[words[at + 1]] = self.string(at, 2)
        elif op == Op.MemoryModel:
            self._has_memory_model = True
        elif op == Op.EntryPoint:
            operands = words[at + 1 : at + count]
            name, after = decode_string(operands, 2)
            self.entries.append(Entry(operands[0], operands[1], name, tuple(dict.fromkeys(operands[after:]))))
        elif op == Op.ExecutionMode or op == Op.ExecutionModeId:
            self.modes.setdefault(words[at + 1], []).append(at)
        elif op == Op.Source and self.source_language is None:
            self.source_language = words[at + 1]
        elif op == Op.String:
            if words[at + 2 : at + 2 + len(_NOTE_WORDS)].tolist() == _NOTE_WORDS:
                self.notes.append(at)
        elif op in _SPEC_CONSTANTS:
            self.spec_constants[words[at + 2]] = at
        elif op == Op.TypeForwardPointer:
            self.forward_pointers.append(words[at + 1])
        elif op == Op.UntypedVariableKHR:
            data_type = words[at + 4] if count > 4 else None
            self.variables[words[at + 2]] = Global(words[at + 1], words[at + 3], count > 5, data_type)
        elif op == Op.GroupDecorate or op == Op.GroupMemberDecorate:
            group, *targets = words[at + 1 : at + count]
            shared = self.decorations.get(group, NO_DECORATIONS)
            self.spend(len(shared) * len(targets))
            if op == Op.GroupDecorate:
                for target in targets:
                    self.decorations.setdefault(target, {}).update(shared)
            else:
                for member in zip(targets[::2], targets[1::2], strict=False):
                    self.member_decorations.setdefault(member, {}).update(shared)
        elif op not in OPERANDS and count > 1:
            # It may declare a type that is newer than our tables, and then this word is the type's id.
            self.types.setdefault(words[at + 1], at)
