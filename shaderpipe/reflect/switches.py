"""Whether specialization constants, at their defaults, keep an entry point from using a variable."""

from collections.abc import Iterator

from shaderpipe.reflect.constants import Constants
from shaderpipe.spirv.grammar import Op
from shaderpipe.spirv.index import Index
from shaderpipe.spirv.operands import CHAINS, id_operands

# These make a value or a pointer from their third operand, and do nothing with it yet.
_CARRY = (*CHAINS, Op.Load, Op.CompositeExtract, Op.CopyObject)


def is_switched_off(index: Index, constants: Constants, root: int, variable: int) -> bool:
    if not index.spec_constants:
        return False
    bodies, pending = _bodies(index), [root]
    for function in pending:
        carried, flow = {variable}, _Flow(constants)
        index.spend(len(bodies.get(function, ())))
        for op, operands in flow.follow(bodies.get(function, [])):
            used = id_operands(op, operands)
            if op in _CARRY and operands[2] in carried:
                carried.add(operands[1])
                used = used[1:]
            elif op == Op.Select and (choice := flow.value(operands[2])) is not None:
                used = [operands[3 if choice else 4]]
            elif op == Op.FunctionCall and operands[2] not in pending:
                pending.append(operands[2])
            if not carried.isdisjoint(used):
                return False
    return True


def _bodies(index: Index) -> dict[int, list[tuple[int, list[int]]]]:
    bodies: dict[int, list[tuple[int, list[int]]]] = {}
    body: list[tuple[int, list[int]]] = []
    at = index.functions_start
    while at < len(index.words):
        op, operands = index.instruction(at)
        if op == Op.Function:
            body = bodies[operands[1]] = []
        body.append((op, operands))
        at += 1 + len(operands)
    return bodies


class _Flow:
    """Follows a function's branches where constants decide them, and both ways where they do not."""

    def __init__(self, constants: Constants) -> None:
        self._constants = constants
        self._known: dict[int, int] = {}

    def value(self, id: int) -> int | None:
        constant = self._constants.find(id)
        return self._known.get(id) if constant is None or constant.parts else constant.bits

    def follow(self, body: list[tuple[int, list[int]]]) -> Iterator[tuple[int, list[int]]]:
        """The instructions that can run. A block is taken to come after one that reaches it, as it does in order."""
        edges: dict[int, set[int]] = {}
        passed: set[int] = set()
        block, live = 0, True
        for op, operands in body:
            if op == Op.Label:
                block, live = operands[0], not passed or operands[0] in edges
                passed.add(block)
            elif live:
                for target in self._targets(op, operands):
                    edges.setdefault(target, set()).add(block)
                if op == Op.Phi and passed.issuperset(operands[3::2]) and block not in operands[3::2]:
                    sources = zip(operands[2::2], operands[3::2], strict=False)
                    self._learn(operands[1], {self.value(id) for id, start in sources if start in edges.get(block, ())})
                elif op in (Op.LogicalAnd, Op.LogicalOr):
                    values, deciding = set(map(self.value, operands[2:])), int(op == Op.LogicalOr)
                    self._learn(operands[1], {deciding} if deciding in values else values)
                yield op, operands

    def _learn(self, id: int, values: set[int | None]) -> None:
        if len(values) == 1 and (value := values.pop()) is not None:
            self._known[id] = value

    def _targets(self, op: int, operands: list[int]) -> list[int]:
        if op == Op.BranchConditional:
            choice = self.value(operands[0])
            return operands[1:3] if choice is None else [operands[1 if choice else 2]]
        # Every word of a switch after its selector counts, literals too, which errs towards use.
        return operands[:1] if op == Op.Branch else operands[1:] if op == Op.Switch else []
