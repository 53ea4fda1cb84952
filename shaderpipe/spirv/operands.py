"""Families of opcodes, and which of an instruction's operands is what."""

from shaderpipe.spirv.grammar import OPERANDS, BuiltIn, Decoration, Op
from shaderpipe.spirv.module import DECORATIONS, Instruction

CHAINS = (Op.AccessChain, Op.InBoundsAccessChain)
ATOMICS = range(Op.AtomicLoad, Op.AtomicXor + 1)
IMAGE_ACCESSES = range(Op.ImageSampleImplicitLod, Op.ImageWrite + 1)
SPARSE_ACCESSES = (*range(Op.ImageSparseSampleImplicitLod, Op.ImageSparseDrefGather + 1), Op.ImageSparseRead)
IMAGE_SAMPLES = (*range(Op.ImageSampleImplicitLod, Op.ImageFetch), Op.ImageGather, Op.ImageDrefGather)
IMAGE_QUERIES = range(Op.ImageQuerySizeLod, Op.ImageQuerySamples + 1)
IDS_BEFORE_LITERALS = {Op.CompositeExtract: 1, Op.CompositeInsert: 2, Op.VectorShuffle: 2}
"""After the result. The other operations of an `OpSpecConstantOp` take only ids."""
WORKGROUP_SIZE = [Decoration.BuiltIn, BuiltIn.WorkgroupSize]
"""What follows the target in that built-in's `OpDecorate`."""


def mask_position(op: int) -> int:
    """Where an image access has its mask of `ImageOperands`, if it has one. Those operands follow it."""
    return len(OPERANDS[op][1]) - 1


def target_position(op: int) -> int:
    """Where a load, a store, an access chain or an atomic operation has its pointer, or an image access its image."""
    return 0 if op in (Op.Store, Op.AtomicStore, Op.ImageWrite) else 2


def decoration_kind(mark: Instruction) -> int:
    """Of a decoration of an id or of a member."""
    return mark.operands[1 if mark.op in DECORATIONS else 2]


def inner_types(type: Instruction) -> list[int]:
    """The members of a struct, or the element of an array."""
    if type.op == Op.TypeStruct:
        return type.operands[1:]
    return type.operands[1:2] if type.op in (Op.TypeArray, Op.TypeRuntimeArray) else []


def id_positions(instruction: Instruction) -> list[int]:
    """Which operands are ids, the result and its type among them. Of an instruction newer than our tables, all."""
    op, count = instruction.op, len(instruction.operands)
    letters = OPERANDS[op][1] if op in OPERANDS else "*"
    found = [at for at, letter in enumerate(letters[:count]) if letter in "tri"]
    if letters.endswith("*"):
        found += range(len(letters) - 1, count)
    elif op in IMAGE_ACCESSES or op in SPARSE_ACCESSES:
        found += range(len(letters), count)
    elif op == Op.Switch:
        found += range(3, count, 2)
    elif op == Op.SpecConstantOp:
        found += range(3, count)[: IDS_BEFORE_LITERALS.get(instruction.operands[2])]
    elif op == Op.ExecutionModeId:
        found += range(2, count)
    return found


def id_operands(op: int, operands: list[int]) -> list[int]:
    """Those that are ids, less the result and its type. Of an instruction newer than our tables, any can be."""
    letters = OPERANDS[op][1] if op in OPERANDS else ""
    first = len(letters) - len(letters.lstrip("tr"))
    return [operands[at] for at in id_positions(Instruction(op, operands))[first:]]
