"""Loads each texture and sampler from its variable right where it is used, so that variables can be split or retyped.

A function that takes one is copied for each variable that it is given. Arrays of them are not followed.
"""

from collections.abc import Mapping

from shaderpipe.spirv import SpirvError
from shaderpipe.spirv.editor import Editor
from shaderpipe.spirv.grammar import Op, StorageClass
from shaderpipe.spirv.module import Instruction
from shaderpipe.spirv.operands import IMAGE_ACCESSES, IMAGE_QUERIES, IMAGE_SAMPLES, id_positions, target_position

_Origin = tuple[int, int]
"""The variables of a texture and of its sampler. Either may be 0, or both the same."""

_HANDLES = (Op.TypeImage, Op.TypeSampler, Op.TypeSampledImage)
_USES = (*IMAGE_ACCESSES, *IMAGE_QUERIES, Op.ImageTexelPointer)
_NEED_A_SAMPLER = (*IMAGE_SAMPLES, Op.ImageQueryLod)


def load_at_use(editor: Editor, samplers: Mapping[int, int]) -> None:
    """`samplers` has the new sampler of each variable that was a combined one, and is now declared as a texture."""
    _Copies(editor, samplers).run()


class _Copies:
    def __init__(self, editor: Editor, samplers: Mapping[int, int]) -> None:
        self._editor = editor
        self._bodies = {body[0].operands[1]: body for body in editor.module.functions()}
        self._globals: dict[int, _Origin] = {}
        for id in (each.operands[1] for each in editor.variables(StorageClass.UniformConstant)):
            op = editor.type_of(id).op
            self._globals[id] = (0 if op == Op.TypeSampler else id), samplers.get(id, 0) if op == Op.TypeImage else id
        self._notes: dict[int, list[Instruction]] = {}
        for each in editor.module.find(Op.Name, Op.Decorate):
            self._notes.setdefault(each.operands[0], []).append(each)
        self._ids: dict[tuple[int, tuple[_Origin, ...]], int] = {}
        self._pending: list[tuple[int, tuple[_Origin, ...]]] = []
        self._code: list[Instruction] = []

    def run(self) -> None:
        editor = self._editor
        self._copy_of(editor.entry.operands[1], ())
        for function, given in self._pending:
            self._write(function, given)
        editor.module.remove(editor.code)
        editor.module.instructions += self._code
        editor.commit()

    def _copy_of(self, function: int, given: tuple[_Origin, ...]) -> int:
        if (function, given) not in self._ids:
            self._ids[function, given] = self._editor.module.new_id() if given else function
            self._pending.append((function, given))
        return self._ids[function, given]

    def _is_handle(self, type: int) -> bool:
        found = self._editor.definitions[type]
        return found.op in _HANDLES or (found.op == Op.TypePointer and self._is_handle(found.operands[2]))

    def _write(self, function: int, given: tuple[_Origin, ...]) -> None:
        editor, body = self._editor, self._bodies[function]
        parameters = [each.operands for each in body if each.op == Op.FunctionParameter]
        origins = self._globals | dict(
            zip((id for type, id in parameters if self._is_handle(type)), given, strict=True)
        )
        fresh = {id: editor.module.new_id() for each in body if given and (id := each.result) and id not in origins}
        fresh[function] = self._ids[function, given]
        for each in body:
            copy = Instruction(each.op, each.operands)
            for at in id_positions(each):
                copy.operands[at] = fresh.get(each.operands[at], each.operands[at])
            if each.op == Op.Function:
                kept = (type for type, _ in parameters if not self._is_handle(type))
                copy.operands[3] = editor.type(Op.TypeFunction, each.operands[0], *kept)
            elif each.result and each.op != Op.Label and self._is_handle(each.operands[0]):
                origins[each.operands[1]] = _origin(each, origins)
                continue
            elif each.op == Op.FunctionCall:
                handles = tuple(origins[id] for id in each.operands[3:] if id in origins)
                others = (fresh.get(id, id) for id in each.operands[3:] if id not in origins)
                copy.operands[2:] = self._copy_of(each.operands[2], handles), *others
            elif each.op in _USES:
                at = target_position(each.op)
                copy.operands[at] = self._handle(each.op, *origins[each.operands[at]])
            self._code.append(copy)
            for note in self._notes.get(each.result or 0, ()) if given else ():
                editor.module.add(note.op, fresh[note.operands[0]], *note.operands[1:])

    def _emit(self, op: int, type: int, *operands: int) -> int:
        self._code.append(Instruction(op, (type, self._editor.module.new_id(), *operands)))
        return self._code[-1].operands[1]

    def _handle(self, op: int, texture: int, sampler: int) -> int:
        editor = self._editor
        if op == Op.ImageTexelPointer:
            return texture
        type, *inner = editor.type_of(texture).operands
        loaded = self._emit(Op.Load, type, texture)
        if texture == sampler:
            return loaded if op in _NEED_A_SAMPLER else self._emit(Op.Image, inner[0], loaded)
        if op not in _NEED_A_SAMPLER:
            return loaded
        state = self._emit(Op.Load, editor.type(Op.TypeSampler), sampler)
        return self._emit(Op.SampledImage, editor.type(Op.TypeSampledImage, type), loaded, state)


def _origin(each: Instruction, origins: Mapping[int, _Origin]) -> _Origin:
    if each.op == Op.FunctionParameter:
        return origins[each.operands[1]]
    if each.op == Op.SampledImage:
        return origins[each.operands[2]][0], origins[each.operands[3]][1]
    if each.op in (Op.Load, Op.CopyObject, Op.Image):
        return origins[each.operands[2]]
    raise SpirvError("it chooses a texture or a sampler at run time")
