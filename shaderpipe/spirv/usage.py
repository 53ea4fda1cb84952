"""Which global variables a call tree reads, writes or hands on, from one pass over the function bodies."""

from __future__ import annotations

from shaderpipe.spirv.binary import LEAST_WORDS, bad_length, corrupt
from shaderpipe.spirv.grammar import VALUE_OPS, GLSLstd450, Op
from shaderpipe.spirv.index import Index
from shaderpipe.spirv.operands import id_operands

READ = 1
WRITE = 2
PASS = 4
"""Handed to a trace, a callable or the mesh stage."""

Path = tuple[int, ...]
"""The ids of an access chain's first indices."""
Place = tuple[int, Path]
"""A global variable or a function's parameter, and a part of it."""
Uses = dict[Path, int]
"""For each part of a variable that is referred to, its flags, which are 0 if nothing is loaded or stored."""

# Enough to tell apart the members of a struct in a block in a per-vertex array.
_PATH_DEPTH = 3
_ANY_ELEMENT = 0

_TRACES = (
    Op.TraceRayKHR,
    Op.TraceRayMotionNV,
    Op.ExecuteCallableKHR,
    Op.HitObjectTraceRayNV,
    Op.HitObjectTraceRayMotionNV,
    Op.HitObjectExecuteShaderNV,
    Op.HitObjectTraceRayEXT,
    Op.HitObjectTraceRayMotionEXT,
    Op.HitObjectExecuteShaderEXT,
    Op.HitObjectReorderExecuteShaderEXT,
    Op.HitObjectTraceReorderExecuteEXT,
    Op.HitObjectTraceMotionReorderExecuteEXT,
)
# What an instruction does to the pointers that it takes. Any other is assumed to read and write them.
_EFFECTS = {
    **dict.fromkeys(_TRACES, PASS),
    **dict.fromkeys((Op.ArrayLength, Op.UntypedArrayLengthKHR, Op.PtrEqual, Op.PtrNotEqual, Op.PtrDiff), 0),
    **dict.fromkeys((Op.AtomicLoad, Op.CooperativeMatrixLoadKHR, Op.CooperativeMatrixLoadNV), READ),
    **dict.fromkeys((Op.AtomicStore, Op.CooperativeMatrixStoreKHR, Op.CooperativeMatrixStoreNV), WRITE),
    Op.EmitMeshTasksEXT: PASS,
}
_EXTENDED_EFFECTS = {
    GLSLstd450.Modf: WRITE,
    GLSLstd450.Frexp: WRITE,
    GLSLstd450.InterpolateAtCentroid: READ,
    GLSLstd450.InterpolateAtSample: READ,
    GLSLstd450.InterpolateAtOffset: READ,
}
_UNTYPED_CHAINS = (
    Op.UntypedAccessChainKHR,
    Op.UntypedInBoundsAccessChainKHR,
    Op.UntypedPtrAccessChainKHR,
    Op.UntypedInBoundsPtrAccessChainKHR,
)


class Function:
    __slots__ = ("calls", "parameters", "uses")

    def __init__(self) -> None:
        self.parameters: list[int] = []
        self.uses: dict[Place, int] = {}
        self.calls: list[tuple[int, list[Place | None]]] = []


class Usage:
    def __init__(self, index: Index) -> None:
        self._index = index
        self._places: dict[int, Place] = {id: (id, ()) for id in index.variables}
        self.functions: dict[int, Function] = {}
        self._scan()

    def call_tree(self, root: int) -> list[Function]:
        ids, seen, functions = [root], {root}, []
        for id in ids:
            function = self.functions.get(id)
            if function is None:
                raise corrupt(f"function %{id} is missing")
            self._index.spend(1 + len(function.calls))
            functions.append(function)
            for callee, _ in function.calls:
                if callee not in seen:
                    seen.add(callee)
                    ids.append(callee)
        return functions

    def of(self, root: int) -> dict[int, Uses]:
        """The global variables that a function and its callees refer to."""
        functions = self.call_tree(root)
        arguments: dict[int, set[Place]] = {}
        for function in functions:
            for callee, places in function.calls:
                self._index.spend(len(places))
                for parameter, place in zip(self.functions[callee].parameters, places, strict=False):
                    if place:
                        arguments.setdefault(parameter, set()).add(place)

        found: dict[int, Uses] = {}
        pending = [use for function in functions for use in function.uses.items()]
        self._index.spend(len(pending))
        for (id, path), flags in pending:
            uses = found.setdefault(id, {})
            known = uses.get(path)
            if known is None or flags & ~known:
                uses[path] = flags | (known or 0)
                if id in arguments:
                    # What happens to a parameter happens to everything that is passed as it.
                    self._index.spend(len(arguments[id]))
                    pending += [((outer, (start + path)[:_PATH_DEPTH]), flags) for outer, start in arguments[id]]
        return {id: uses for id, uses in found.items() if id in self._index.variables}

    def _scan(self) -> None:
        words, places, least = self._index.words, self._places, LEAST_WORDS
        load, store, chain = Op.Load, Op.Store, Op.AccessChain
        outside = function = Function()
        uses = function.uses
        at, end = self._index.functions_start, len(words)
        while at < end:
            first = words[at]
            op = first & 0xFFFF
            count = first >> 16
            if count < least[op] or at + count > end:
                raise bad_length(words, at)
            if op in VALUE_OPS:
                pass
            elif op == load:
                if place := places.get(words[at + 3]):
                    uses[place] = uses.get(place, 0) | READ
            elif op == store:
                if place := places.get(words[at + 1]):
                    uses[place] = uses.get(place, 0) | WRITE
                if place := places.get(words[at + 2]):
                    # A pointer that is itself stored can no longer be followed.
                    uses[place] = uses.get(place, 0) | READ | WRITE
            elif op == chain or op == Op.InBoundsAccessChain:
                if place := places.get(words[at + 3]):
                    place = (place[0], (*place[1], *words[at + 4 : at + count])[:_PATH_DEPTH])
                    places[words[at + 2]] = place
                    uses.setdefault(place, 0)
            elif op == Op.Variable and count == 4:
                pass
            elif op == Op.Function:
                if function is not outside:
                    break
                function = self.functions[words[at + 2]] = Function()
                uses = function.uses
            elif op == Op.FunctionEnd:
                function = outside
                uses = function.uses
            else:
                self._note(function, op, words[at + 1 : at + count].tolist())
            at += count
        if function is not outside:
            raise corrupt("a function has no end")

    def _note(self, function: Function, op: int, operands: list[int]) -> None:
        """Take in one of the less frequent instructions."""
        places = self._places
        if op == Op.ExtInst or op == Op.ExtInstWithForwardRefsKHR:
            name = self._index.instruction_sets.get(operands[2], "")
            if name == "GLSL.std.450":
                if operands[3] in _EXTENDED_EFFECTS:
                    self._touch(function, operands[4:], _EXTENDED_EFFECTS[operands[3]])
            elif not name.startswith(("NonSemantic.", "OpenCL.DebugInfo.", "DebugInfo")):
                self._touch(function, operands[4:], READ if name.startswith("SPV_AMD_") else READ | WRITE)
        elif op == Op.FunctionParameter:
            function.parameters.append(operands[1])
            places[operands[1]] = (operands[1], ())
        elif op == Op.FunctionCall:
            function.calls.append((operands[2], [places.get(id) for id in operands[3:]]))
            self._touch(function, operands[3:], 0)
        elif op in (Op.CopyObject, Op.ImageTexelPointer):
            self._derive(function, operands[1], operands[2], ())
        elif op in (Op.PtrAccessChain, Op.InBoundsPtrAccessChain):
            self._derive(function, operands[1], operands[2], tuple(operands[4:]))
        elif op in _UNTYPED_CHAINS:
            # Its indices walk a type of its own choosing, so they say nothing of the variable's members.
            self._derive(function, operands[1], operands[3], (_ANY_ELEMENT,) * _PATH_DEPTH)
        elif op in (Op.CopyMemory, Op.CopyMemorySized):
            self._touch(function, operands[:1], WRITE)
            self._touch(function, operands[1:2], READ)
        else:
            self._touch(function, id_operands(op, operands), _EFFECTS.get(op, READ | WRITE))

    def _derive(self, function: Function, result: int, base: int, indices: Path) -> None:
        if place := self._places.get(base):
            self._places[result] = (place[0], (place[1] + indices)[:_PATH_DEPTH])
            self._touch(function, [result], 0)

    def _touch(self, function: Function, ids: list[int], flags: int) -> None:
        for id in ids:
            if place := self._places.get(id):
                function.uses[place] = function.uses.get(place, 0) | flags


def combined(uses: Uses) -> int:
    """The flags of a variable as a whole."""
    flags = 0
    for part in uses.values():
        flags |= part
    return flags
