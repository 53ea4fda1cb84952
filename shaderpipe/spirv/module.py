"""A module as a list of instructions to edit. Reading and then writing one gives the same bytes."""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator, Mapping

from shaderpipe.spirv import SpirvError
from shaderpipe.spirv.binary import (
    HEADER_WORDS,
    LEAST_WORDS,
    bad_length,
    corrupt,
    decode_string,
    encode_string,
    to_bytes,
    to_words,
)
from shaderpipe.spirv.grammar import CAPABILITY_NAMES, MAGIC, OPERANDS, Op

__all__ = ["Instruction", "Module", "decode_string", "encode_string", "interface_of", "set_interface"]

DECORATIONS = (Op.Decorate, Op.DecorateId, Op.DecorateString)
MEMBER_DECORATIONS = (Op.MemberDecorate, Op.MemberDecorateString, Op.MemberDecorateIdEXT)

# The specification's "Logical Layout of a Module". Types, constants and variables follow these, then functions.
_SECTIONS = (
    (Op.Capability,),
    (Op.Extension,),
    (Op.ExtInstImport,),
    (Op.MemoryModel,),
    (Op.EntryPoint,),
    (Op.ExecutionMode, Op.ExecutionModeId),
    (Op.String, Op.SourceExtension, Op.Source, Op.SourceContinued),
    (Op.Name, Op.MemberName),
    (Op.ModuleProcessed,),
    (*DECORATIONS, *MEMBER_DECORATIONS, Op.DecorationGroup, Op.GroupDecorate, Op.GroupMemberDecorate),
)
_GLOBALS = len(_SECTIONS)
_SECTION_OF = {op: index for index, ops in enumerate(_SECTIONS) for op in ops} | {Op.Function: _GLOBALS + 1}


class Instruction:
    """An opcode and every word after it, the result's type and id included."""

    __slots__ = ("op", "operands")

    def __init__(self, op: int, operands: Iterable[int] = ()) -> None:
        self.op = op
        self.operands = list(operands)

    def __repr__(self) -> str:
        return f"Instruction({self.op}, {self.operands})"

    @property
    def result(self) -> int | None:
        """The id that it defines. None if it defines none, or is newer than our tables."""
        index = OPERANDS[self.op][1].find("r") if self.op in OPERANDS else -1
        return self.operands[index] if index >= 0 else None


def interface_of(entry: Instruction) -> list[int]:
    """The variables that an `OpEntryPoint` lists."""
    return entry.operands[decode_string(entry.operands, 2)[1] :]


def set_interface(entry: Instruction, variables: list[int]) -> None:
    entry.operands[decode_string(entry.operands, 2)[1] :] = variables


class Module:
    def __init__(self, data: bytes, head_only: bool = False) -> None:
        """Read a module, checking only that it divides into whole instructions and whole functions.

        With `head_only`, its instructions end before the types, and the rest is written back as it came.
        """
        words, self.big_endian = to_words(data)
        self.version = (1, words[1] >> 8 & 0xFF)
        self.generator, self.bound, self.schema = words[2:HEADER_WORDS]
        self.instructions: list[Instruction] = []
        at, end = HEADER_WORDS, len(words)
        while at < end:
            op, count = words[at] & 0xFFFF, words[at] >> 16
            if head_only and _SECTION_OF.get(op, _GLOBALS) >= _GLOBALS:
                break
            if count < LEAST_WORDS[op] or at + count > end:
                raise bad_length(words, at)
            self.instructions.append(Instruction(op, words[at + 1 : at + count]))
            at += count
        self._unread = data[4 * at :]
        if len(self.find(Op.Function)) != len(self.find(Op.FunctionEnd)):
            raise corrupt("a function has no end")

    def write(self) -> bytes:
        words = [MAGIC, self.version[0] << 16 | self.version[1] << 8, self.generator, self.bound, self.schema]
        for instruction in self.instructions:
            if len(instruction.operands) >= 0xFFFF:
                raise SpirvError("an instruction would be over SPIR-V's limit of 65,535 words")
            words.append(len(instruction.operands) + 1 << 16 | instruction.op)
            words += instruction.operands
        return to_bytes(words, self.big_endian) + self._unread

    def find(self, *ops: int) -> list[Instruction]:
        return [instruction for instruction in self.instructions if instruction.op in ops]

    def texts(self, op: int) -> dict[int, str]:
        """By id, the string in each `OpName`, `OpString` or `OpExtInstImport`."""
        return {each.operands[0]: decode_string(each.operands, 1)[0] for each in self.find(op)}

    def decorated(self, kind: int) -> dict[int, Instruction]:
        """By id, each `OpDecorate` of one kind."""
        return {each.operands[0]: each for each in self.find(Op.Decorate) if each.operands[1] == kind}

    def value_types(self) -> dict[int, int]:
        """By id, the type of each value. Other ids, such as those of types, give a word that means nothing."""
        return {id: each.operands[0] for each in self.instructions if (id := each.result) is not None}

    def capabilities(self) -> set[str]:
        return set(map(_capability_name, self.find(Op.Capability)))

    def remove_capabilities(self, names: Container[str]) -> None:
        self.remove(each for each in self.find(Op.Capability) if _capability_name(each) in names)

    def functions(self) -> Iterator[list[Instruction]]:
        """The instructions of each function, from its `OpFunction` to its `OpFunctionEnd`."""
        start = 0
        for index, instruction in enumerate(self.instructions):
            if instruction.op == Op.Function:
                start = index
            elif instruction.op == Op.FunctionEnd:
                yield self.instructions[start : index + 1]

    def new_id(self) -> int:
        self.bound += 1
        return self.bound - 1

    def add(self, op: int, *operands: int) -> Instruction:
        """Put an instruction that belongs outside functions at the end of its section."""
        section = _SECTION_OF.get(op, _GLOBALS)
        later = (at for at, other in enumerate(self.instructions) if _SECTION_OF.get(other.op, _GLOBALS) > section)
        instruction = Instruction(op, operands)
        self.instructions.insert(next(later, len(self.instructions)), instruction)
        return instruction

    def remove(self, instructions: Iterable[Instruction]) -> None:
        gone = set(instructions)
        self.instructions = [instruction for instruction in self.instructions if instruction not in gone]

    def erase(self, instructions: list[Instruction]) -> None:
        """Remove them, with the names and the decorations of the ids that they define."""
        ids = {each.result for each in instructions}
        self.remove([*instructions, *(each for each in self.find(Op.Name, *DECORATIONS) if each.operands[0] in ids)])

    def insert(self, before: Mapping[Instruction, list[Instruction]]) -> None:
        """Put each list of new instructions before its key."""
        self.instructions = [new for each in self.instructions for new in (*before.get(each, ()), each)]


def _capability_name(declaration: Instruction) -> str:
    return CAPABILITY_NAMES.get(declaration.operands[0]) or str(declaration.operands[0])
