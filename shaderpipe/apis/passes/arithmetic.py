"""Spells out functions that an API lacks, in simpler instructions."""

from shaderpipe.spirv.editor import Editor
from shaderpipe.spirv.grammar import GLSLstd450 as Std
from shaderpipe.spirv.grammar import Op
from shaderpipe.spirv.module import encode_string


def call(editor: Editor, function: int, type: int, *operands: int) -> int:
    name = encode_string("GLSL.std.450")
    imports = [each for each in editor.module.find(Op.ExtInstImport) if each.operands[1:] == name]
    imported = imports[0] if imports else editor.module.add(Op.ExtInstImport, editor.module.new_id(), *name)
    return editor.emit(Op.ExtInst, type, imported.operands[0], function, *operands)


def _splat(editor: Editor, kind: str, count: int, word: int) -> int:
    scalar = editor.value(Op.Constant, editor.number(kind), word)
    return editor.value(Op.ConstantComposite, editor.number(kind, count), *[scalar] * count) if count > 1 else scalar


def modulo(editor: Editor, left: int, right: int) -> int:
    """The remainder of signed integers that has the sign of `right`."""
    type = editor.value_type(left)
    count = editor.shape(type)[1]
    truth, zero = editor.number("bool", count), _splat(editor, "int", count, 0)
    remainder = editor.emit(Op.SRem, type, left, right)
    differs = editor.emit(Op.SLessThan, truth, editor.emit(Op.BitwiseXor, type, remainder, right), zero)
    moved = editor.emit(Op.Select, type, differs, editor.emit(Op.IAdd, type, remainder, right), remainder)
    return editor.emit(Op.Select, type, editor.emit(Op.IEqual, truth, remainder, zero), zero, moved)


def expand_carries(editor: Editor) -> None:
    for each in editor.each(Op.IAddCarry, Op.ISubBorrow):
        editor.replace(each)
        editor.give(each, editor.compose(each.operands[0], _carry(editor, each.op == Op.IAddCarry, *each.operands[2:])))


def expand_fma(editor: Editor) -> None:
    for each in editor.each(Op.ExtInst):
        type, _, _, function, *operands = each.operands
        if function == Std.Fma:
            editor.replace(each)
            editor.give(each, editor.emit(Op.FAdd, type, editor.emit(Op.FMul, type, *operands[:2]), operands[2]))


def expand_functions(editor: Editor) -> None:
    """`modf`, `frexp`, `inverse` and `outerProduct`."""
    splits = {Std.Modf: _modf, Std.ModfStruct: _modf, Std.Frexp: _frexp, Std.FrexpStruct: _frexp}
    for each in editor.each(Op.ExtInst, Op.OuterProduct):
        type, _, *operands = each.operands
        if each.op == Op.ExtInst and operands[1] not in (*splits, Std.MatrixInverse):
            continue
        editor.replace(each)
        if each.op == Op.OuterProduct:
            column, scales = editor.value_type(operands[0]), editor.components(operands[1])
            result = editor.compose(type, [editor.emit(Op.VectorTimesScalar, column, operands[0], by) for by in scales])
        elif operands[1] == Std.MatrixInverse:
            result = _inverse(editor, operands[2])
        else:
            result, other = splits[operands[1]](editor, operands[2])
            wanted = editor.pointee(editor.value_type(operands[3])) if operands[3:] else editor.parts(type)[1]
            other = editor.cast(other, editor.shape(wanted)[0])
            if operands[3:]:
                editor.store(operands[3], other)
            else:
                result = editor.compose(type, [result, other])
        editor.give(each, result)


def _modf(editor: Editor, value: int) -> tuple[int, int]:
    type = editor.value_type(value)
    whole = call(editor, Std.Trunc, type, value)
    return editor.emit(Op.FSub, type, value, whole), whole


def _frexp(editor: Editor, value: int) -> tuple[int, int]:
    count = editor.shape(editor.value_type(value))[1]
    type, bits = editor.number("uint", count), editor.cast(value, "uint")

    def compute(op: int, left: int, word: int, result: int = type) -> int:
        return editor.emit(op, result, left, _splat(editor, "uint", count, word))

    biased = compute(Op.BitwiseAnd, compute(Op.ShiftRightLogical, bits, 23), 0xFF)
    fraction = compute(Op.BitwiseOr, compute(Op.BitwiseAnd, bits, 0x807FFFFF), 0x3F000000)
    is_zero = compute(Op.IEqual, biased, 0, editor.number("bool", count))
    zero = _splat(editor, "uint", count, 0)
    exponent = editor.emit(Op.Select, type, is_zero, zero, compute(Op.ISub, biased, 126))
    return editor.cast(editor.emit(Op.Select, type, is_zero, zero, fraction), "float"), exponent


def _carry(editor: Editor, adds: bool, left: int, right: int) -> list[int]:
    type = editor.value_type(left)
    count = editor.shape(type)[1]
    result = editor.emit(Op.IAdd if adds else Op.ISub, type, left, right)
    wrapped = editor.emit(Op.ULessThan, editor.number("bool", count), *((result, left) if adds else (left, right)))
    return [result, editor.emit(Op.Select, type, wrapped, *(_splat(editor, "uint", count, word) for word in (1, 0)))]


def _inverse(editor: Editor, matrix: int) -> int:
    """By cofactors."""
    type, scalar = editor.value_type(matrix), editor.number("float")
    columns = editor.parts(type)
    cells = [editor.components(editor.extract(matrix, index)) for index in range(len(columns))]
    known: dict[tuple[tuple[int, ...], tuple[int, ...]], int] = {}

    def minor(across: tuple[int, ...], down: tuple[int, ...]) -> int:
        if len(across) == 1:
            return cells[across[0]][down[0]]
        if (across, down) not in known:
            total = 0
            for at, row in enumerate(down):
                rest = minor(across[1:], down[:at] + down[at + 1 :])
                term = editor.emit(Op.FMul, scalar, cells[across[0]][row], rest)
                total = editor.emit(Op.FSub if at % 2 else Op.FAdd, scalar, total, term) if at else term
            known[across, down] = total
        return known[across, down]

    every = tuple(range(len(columns)))

    def cofactor(column: int, row: int) -> int:
        value = minor(every[:column] + every[column + 1 :], every[:row] + every[row + 1 :])
        return editor.emit(Op.FNegate, scalar, value) if (column + row) % 2 else value

    adjugate = [editor.compose(columns[0], [cofactor(row, column) for row in every]) for column in every]
    scale = editor.emit(Op.FDiv, scalar, editor.constant(1.0), minor(every, every))
    return editor.emit(Op.MatrixTimesScalar, type, editor.compose(type, adjugate), scale)
