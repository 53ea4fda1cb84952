"""Makes Slang's instructions give DXC's results where SPIR-V would leave them to the driver."""

from shaderpipe.spirv.builder import Builder
from shaderpipe.spirv.grammar import Decoration, GLSLstd450, Op
from shaderpipe.spirv.module import Instruction, Module

# A half goes to the even number, and a NaN gives way to the other operand.
_INSTRUCTIONS = {
    GLSLstd450.Round: GLSLstd450.RoundEven,
    GLSLstd450.FMin: GLSLstd450.NMin,
    GLSLstd450.FMax: GLSLstd450.NMax,
}
_SHIFTS = (Op.ShiftLeftLogical, Op.ShiftRightLogical, Op.ShiftRightArithmetic)
_CONTRACTIBLE = (
    *(Op.FAdd, Op.FSub, Op.FMul, Op.FDiv, Op.FRem, Op.FMod, Op.FNegate, Op.Dot, Op.OuterProduct),
    *(Op.VectorTimesScalar, Op.MatrixTimesScalar, Op.VectorTimesMatrix, Op.MatrixTimesVector, Op.MatrixTimesMatrix),
)


def choose_instructions(module: Module) -> None:
    for each in _standard(module):
        each.operands[3] = _INSTRUCTIONS.get(each.operands[3], each.operands[3])


def expand_whole_mads(module: Module) -> None:
    """Slang writes `Fma` for a `mad` of integers too, which is invalid."""
    whole = {each.result for each in module.find(Op.TypeInt)}
    whole |= {each.result for each in module.find(Op.TypeVector) if each.operands[1] in whole}
    products = {}
    for each in _standard(module):
        if each.operands[3] == GLSLstd450.Fma and each.operands[0] in whole:
            (type, result, _, _, a, b, c), product = each.operands, module.new_id()
            each.op, each.operands = Op.IAdd, [type, result, product, c]
            products[each] = [Instruction(Op.IMul, [type, product, a, b])]
    module.insert(products)


def mask_shifts(module: Module) -> None:
    """In HLSL only the low bits of a shift's count matter. In SPIR-V a count that is too large is undefined."""
    if not (shifts := module.find(*_SHIFTS)):
        return
    builder = Builder(module)
    known = builder.definitions
    types = module.value_types()
    masks = {}

    def scalar(type: int) -> Instruction:
        return known[known[type].operands[1]] if known[type].op == Op.TypeVector else known[type]

    for shift in shifts:
        result_type, _, _, count = shift.operands
        most, type = scalar(result_type).operands[1] - 1, types[count]
        if (literal := builder.literal(count)) is not None and literal <= most:
            continue
        lane, bits = scalar(type).operands[:2]
        mask = builder.value(Op.Constant, lane, most, *[0] * (bits == 64))
        if known[type].op == Op.TypeVector:
            mask = builder.value(Op.ConstantComposite, type, *[mask] * known[type].operands[2])
        shift.operands[3] = module.new_id()
        masks[shift] = [Instruction(Op.BitwiseAnd, [type, shift.operands[3], count, mask])]
    module.insert(masks)


def forbid_contraction(module: Module, everywhere: bool) -> None:
    """DXC does so for `mad`. Slang forgets what was `precise`, so then all of the stage's arithmetic is marked."""
    chosen = [each for each in _standard(module) if each.operands[3] == GLSLstd450.Fma]
    chosen += module.find(*_CONTRACTIBLE) if everywhere else ()
    done = module.decorated(Decoration.NoContraction)
    if ids := [each.operands[1] for each in chosen if each.operands[1] not in done]:
        at = module.instructions.index(module.add(Op.Decorate, ids[0], Decoration.NoContraction))
        module.instructions[at:at] = (Instruction(Op.Decorate, [id, Decoration.NoContraction]) for id in ids[1:])


def _standard(module: Module) -> list[Instruction]:
    sets = [id for id, name in module.texts(Op.ExtInstImport).items() if name == "GLSL.std.450"]
    return [each for each in module.find(Op.ExtInst) if each.operands[2] in sets]
