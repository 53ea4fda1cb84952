"""Leaves only switches that have one case, and that nothing leaves but by their own end or a `return`.

SPIR-V lets a branch leave a loop from inside a switch, as every `for` loop of Slang's does. Naga reads that as a break
from the switch. It also guesses which cases fall through, and is wrong for a default and for a case that cannot end.
SPIRV-Cross gets some of those wrong too, and writes a switch with one case as a loop, which takes any `continue`.
"""

from itertools import pairwise

from shaderpipe.spirv import SpirvError
from shaderpipe.spirv.editor import Editor
from shaderpipe.spirv.grammar import Op, StorageClass
from shaderpipe.spirv.module import Instruction
from shaderpipe.spirv.operands import CHAINS, id_positions

_Block = list[Instruction]
"""From its label to its branch."""


def simplify_switches(editor: Editor, keep_plain: bool = False) -> None:
    """The module must have no lines. With `keep_plain`, a switch stays if no case falls through or jumps out."""
    bodies = [
        _Function(editor, body, keep_plain).simplified() if _has_switch(body) else body
        for body in list(editor.module.functions())
    ]
    editor.module.remove(editor.code)
    editor.module.instructions += (each for body in bodies for each in body)
    editor.commit()


def _has_switch(body: list[Instruction]) -> bool:
    return any(each.op == Op.Switch for each in body)


def _target_positions(branch: Instruction) -> range:
    every = {Op.Branch: range(1), Op.BranchConditional: range(1, 3), Op.Switch: range(1, len(branch.operands), 2)}
    return every.get(branch.op, range(0))


def _targets(block: _Block) -> list[int]:
    return [block[-1].operands[at] for at in _target_positions(block[-1])]


def _redirect(block: _Block, old: int, new: int) -> None:
    for at in _target_positions(block[-1]):
        if block[-1].operands[at] == old:
            block[-1].operands[at] = new


def _declared(block: _Block) -> list[int]:
    """The merge block that it names, and for a loop the continue target."""
    merge = block[-2]
    return merge.operands[:2] if merge.op == Op.LoopMerge else merge.operands[:1] * (merge.op == Op.SelectionMerge)


def _append(block: _Block, *code: Instruction) -> None:
    end = len(block) - 1 - bool(_declared(block))
    block[end:end] = code


class _Function:
    def __init__(self, editor: Editor, body: list[Instruction], keep_plain: bool) -> None:
        self._editor, self._keep_plain = editor, keep_plain
        starts = [at for at, each in enumerate(body) if each.op == Op.Label]
        self._head, self._end = body[: starts[0]], body[-1]
        self._blocks = {body[start].operands[0]: body[start:stop] for start, stop in pairwise([*starts, len(body) - 1])}
        self._first = body[starts[0]].operands[0]
        loops = [_declared(each) for each in self._blocks.values() if each[-2].op == Op.LoopMerge]
        self._loop_edges = {label for each in loops for label in each}

    def simplified(self) -> list[Instruction]:
        self._store_phis()
        # Inner ones first, since what leaves one then leaves the next.
        for label in reversed(self._in_order()):
            if self._blocks[label][-1].op == Op.Switch:
                self._switch(self._blocks[label])
        return [*self._head, *(each for label in self._in_order() for each in self._blocks[label]), self._end]

    def _in_order(self) -> list[int]:
        """Each construct before its merge block, as naga reads them."""
        seen, finished = {self._first}, []
        stack = [(self._first, self._successors(self._first))]
        while stack:
            pending = stack[-1][1]
            if not pending:
                finished.append(stack.pop()[0])
            elif (following := pending.pop()) not in seen:
                seen.add(following)
                stack.append((following, self._successors(following)))
        return finished[::-1]

    def _successors(self, label: int) -> list[int]:
        block = self._blocks[label]
        return _targets(block) + _declared(block)[::-1]

    def _new(self, op: int, type: int, *operands: int) -> Instruction:
        return Instruction(op, (type, self._editor.module.new_id(), *operands))

    def _variable(self, type: int) -> int:
        variable = self._new(Op.Variable, self._editor.pointer(StorageClass.Function, type), StorageClass.Function)
        self._blocks[self._first].insert(1, variable)
        return variable.operands[1]

    def _block(self, *code: Instruction, label: int = 0) -> int:
        label = label or self._editor.module.new_id()
        self._blocks[label] = [Instruction(Op.Label, [label]), *code]
        return label

    def _store_phis(self) -> None:
        """A variable, unlike `OpPhi`, does not mind where a block is reached from."""
        for phi in [each for block in self._blocks.values() for each in block if each.op == Op.Phi]:
            variable = self._variable(phi.operands[0])
            for value, source in zip(phi.operands[2::2], phi.operands[3::2], strict=True):
                _append(self._blocks[source], Instruction(Op.Store, (variable, value)))
            phi.op, phi.operands[2:] = Op.Load, [variable]

    def _reach(self, starts: list[int], stops: set[int]) -> list[int]:
        """The blocks from these on, short of the stops and of the edges of any loop around them."""
        found, inner = list(dict.fromkeys(starts)), set[int]()
        seen = set(found)
        for label in found:
            inner.update(_declared(self._blocks[label]))
            for each in self._successors(label):
                if each not in seen and each not in stops and (each in inner or each not in self._loop_edges):
                    seen.add(each)
                    found.append(each)
        return found

    def _switch(self, header: _Block) -> None:
        (end,) = _declared(header)
        for target in set(_targets(header)) & (self._loop_edges - {end}):
            _redirect(header, target, self._block(Instruction(Op.Branch, [target])))
        firsts = [each for each in dict.fromkeys(_targets(header)) if each != end]
        cases = {each: self._reach([each], {end, *firsts}) for each in firsts}
        inside = [self._blocks[label] for case in cases.values() for label in case]
        outer = self._loop_edges - {end, *(label for block in inside for label in _declared(block))}
        exits = {each for block in inside for each in _targets(block) if each in outer}
        falls = {
            first: each
            for first, case in cases.items()
            for label in case
            for each in _targets(self._blocks[label])
            if each in cases and each != first
        }
        if not (exits or falls or (_targets(header)[1:] and not self._keep_plain)):
            return
        self._spill(inside)
        merge = header[-2].operands[0] = self._block(Instruction(Op.Branch, [end]))
        for block in (header, *inside):
            _redirect(block, end, merge)
        test = merge
        for target in sorted(exits):
            flag, after = self._flag(header, inside, target, merge), self._block(Instruction(Op.Branch, [end]))
            self._branch_if(test, flag, self._block(Instruction(Op.Branch, [target])), after)
            test = after
        if _targets(header)[1:]:
            self._chain(header, cases, falls, merge)

    def _spill(self, inside: list[_Block]) -> None:
        """What is computed inside and used after goes through a variable, as the new paths may not pass it."""
        made = {each.operands[1]: (block, each) for block in inside for each in block[1:] if each.result}
        variables: dict[int, int] = {}
        within = set(map(id, inside))

        def fetch(value: int, code: list[Instruction]) -> int:
            if value not in made:
                return value
            block, maker = made[value]
            if self._editor.definitions[maker.operands[0]].op == Op.TypePointer:
                if maker.op not in (*CHAINS, Op.CopyObject):
                    raise SpirvError("it uses a pointer after the switch that has made it")
                again = self._new(maker.op, maker.operands[0], *(fetch(each, code) for each in maker.operands[2:]))
            else:
                if value not in variables:
                    variables[value] = self._variable(maker.operands[0])
                    _append(block, Instruction(Op.Store, (variables[value], value)))
                again = self._new(Op.Load, maker.operands[0], variables[value])
            code.append(again)
            return again.operands[1]

        for block in [each for label, each in self._blocks.items() if id(each) not in within and label != self._first]:
            code: list[Instruction] = []
            for each in block:
                for at in id_positions(each):
                    each.operands[at] = fetch(each.operands[at], code)
            block[1:1] = code

    def _flag(self, header: _Block, inside: list[_Block], target: int, merge: int) -> Instruction:
        """Send each branch to `target` to `merge` instead. Returns the load of a flag that says if one was taken."""
        editor = self._editor
        boolean = editor.number("bool")
        flag, no, yes = (
            self._variable(boolean),
            *(editor.value(op, boolean) for op in (Op.ConstantFalse, Op.ConstantTrue)),
        )
        _append(header, Instruction(Op.Store, (flag, no)))
        for block in (each for each in inside if target in _targets(each)):
            taken = [each == target for each in _targets(block)]
            value = yes if all(taken) else block[-1].operands[0]
            if not taken[0]:
                _append(block, negated := self._new(Op.LogicalNot, boolean, value))
                value = negated.operands[1]
            _append(block, Instruction(Op.Store, (flag, value)))
            _redirect(block, target, merge)
        return self._new(Op.Load, boolean, flag)

    def _branch_if(self, label: int, condition: Instruction, then: int, after: int) -> None:
        branch = Instruction(Op.BranchConditional, (condition.operands[1], then, after))
        self._block(condition, Instruction(Op.SelectionMerge, (after, 0)), branch, label=label)

    def _chain(self, header: _Block, cases: dict[int, list[int]], falls: dict[int, int], merge: int) -> None:
        """Make it a row of `if`s in a switch with only a default. Each runs if its case or an earlier one is chosen."""
        editor, ordered = self._editor, []
        for first in (each for each in cases if each not in falls.values()):
            ordered.append(first)
            while ordered[-1] in falls:
                ordered.append(falls[ordered[-1]])
        number, boolean = editor.number("uint"), editor.number("bool")
        positions = {label: editor.constant(at) for at, label in enumerate([*ordered, merge])}
        selector, default, *pairs = header[-1].operands
        type, chosen = self._type_of(selector), positions[default]
        for literal, label in zip(pairs[::2], pairs[1::2], strict=True):
            equal = self._new(Op.IEqual, boolean, selector, editor.value(Op.Constant, type, literal))
            _append(header, equal, picked := self._new(Op.Select, number, equal.operands[1], positions[label], chosen))
            chosen = picked.operands[1]
        tests = [self._block(Instruction(Op.Branch, [merge])) for _ in positions]
        for first, (test, following) in zip(ordered, pairwise(tests), strict=True):
            self._branch_if(test, self._new(Op.ULessThanEqual, boolean, chosen, positions[first]), first, following)
            for label in cases[first] if first in falls else ():
                _redirect(self._blocks[label], falls[first], following)
        header[-1].operands[1:] = [tests[0]]

    def _type_of(self, value: int) -> int:
        code = (each for block in (self._head, *self._blocks.values()) for each in block if each.op != Op.Label)
        return (
            next((each for each in code if each.result == value), None) or self._editor.definitions[value]
        ).operands[0]
