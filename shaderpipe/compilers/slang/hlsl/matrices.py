"""Puts each matrix's order where Slang will keep it."""

import re
from collections.abc import Container, Iterator

from shaderpipe.compilers.slang.hlsl.declarations import Declarations, Variable
from shaderpipe.compilers.slang.hlsl.differences import Fault
from shaderpipe.compilers.slang.hlsl.text import Edit

_MATRIX = re.compile(r"([a-z]\w*?)([1-4])x([1-4])|matrix(?:\s*<([^,<>]+),([^,<>]+),([^,<>]+)>)?")
_ELEMENT = re.compile(r"((?:StructuredBuffer|ConstantBuffer)\s*<\s*)((?:row_major|column_major)\s+)?(.*?)\s*>", re.S)
_RAW_ACCESS = re.compile(r"\.\s*(?:Load|Store)\s*<\s*(\w+)\s*>")
_ORDERS = {"row_major": 1, "column_major": 2}


class Matrices:
    """Slang drops a qualifier from an array or a typedef, and has no pragma. It keeps an order that is in the type.

    `flag` is the order before any pragma, and `default` is the one that Slang is given.
    """

    def __init__(self, found: Declarations, pragmas: list[tuple[int, str]], flag: str, default: str) -> None:
        self._found, self._pragmas, self._flag, self._default = found, pragmas, flag, default

    def edits(self, varyings: list[Variable], copied: Container[Variable]) -> tuple[set[Edit], list[Fault]]:
        """Under DXC each location of a varying has a row, whatever its order. Slang follows the order.

        Those that are `copied` to and from a new entry point keep their types.
        """
        found, edits, faults = self._found, set(), []
        roots = found.outermost()
        stored = set(found.reach(each for each in roots if {"static", "groupshared"}.isdisjoint(each.qualifiers)))
        passed = {each for each in found.reach(varyings) if each not in copied}
        for each in dict.fromkeys([*found.members(), *varyings]):
            order = "row_major" if each in passed and each not in stored else None
            if element := _ELEMENT.fullmatch(each.type, max(each.type.find("Structured"), 0)):
                start = each.type_start + element.start(3)
                edits.add(Edit(start - len(element[2] or ""), start, ""))
                each = each._replace(type=element[3], type_start=start, prefix=element[2] or "", dimensions="[]")
            if (matrix := _MATRIX.fullmatch(found.aliases(each)[-1].type)) and "static" not in each.qualifiers:
                order = order or self._order(each)
                edits.update(self._spelled(each, matrix, order, each in passed))
                faults += [Fault("shared-matrix", each.offset)] * (each in passed and order != "row_major")
        for call in _RAW_ACCESS.finditer(found.code):
            # In a byte address buffer DXC's matrices are column-major, whatever their qualifiers say.
            each = Variable("", call.start(1), "", call[1], call.start(1), "", "", call.end(1))
            if matrix := _MATRIX.fullmatch(found.aliases(each)[-1].type):
                edits.add(Edit(*call.span(1), _with_order(matrix, "column_major") + " "))
            for field in found.reach([each])[1:]:
                if _MATRIX.fullmatch(found.aliases(field)[-1].type) and self._order(field) == "row_major":
                    faults.append(Fault("raw-row-major", call.start(1)))
        return edits, faults

    def _order(self, variable: Variable) -> str:
        chain = self._found.aliases(variable)
        written = [word for each in chain for word in each.qualifiers if word in _ORDERS]
        # A typedef takes the order of a pragma that stands before it, and otherwise leaves it open.
        pragmas = (order for each in reversed(chain) for at, order in reversed(self._pragmas) if at <= each.offset)
        return next(iter([*written, *pragmas]), self._flag)

    def _spelled(self, variable: Variable, matrix: re.Match[str], order: str, varying: bool) -> Iterator[Edit]:
        chain = self._found.aliases(variable)
        for word in re.finditer(r"\b(?:row|column)_major\b", variable.prefix) if varying else ():
            yield Edit(variable.start + word.start(), variable.start + word.end(), "")
        plain = not varying and not any(each.dimensions for each in chain)
        if order == self._default or (plain and order in variable.qualifiers):
            return
        yield Edit(variable.type_start, variable.type_start + len(variable.type), _with_order(matrix, order))
        if inner := "".join(each.dimensions for each in chain[1:]):
            end = variable.offset + len(variable.name) + len(variable.dimensions)
            yield Edit(end, end, inner)


def _with_order(matrix: re.Match[str], order: str) -> str:
    scalar, rows, columns = matrix[1] or matrix[4] or "float", matrix[2] or matrix[5], matrix[3] or matrix[6]
    return f"matrix<{scalar}, {rows or 4}, {columns or 4}, {_ORDERS[order]}>"


def by_rows(found: Declarations, variable: Variable) -> str | None:
    """The type of a varying that carries this variable, if that is one matrix."""
    chain = found.aliases(variable)
    matrix = None if any(each.dimensions for each in chain) else _MATRIX.fullmatch(chain[-1].type)
    return matrix and _with_order(matrix, "row_major")
