"""Finds what a stage's code does that matters to other APIs. Reflection tells what it declares."""

import json
from typing import NamedTuple

from shaderpipe.apis import signs
from shaderpipe.apis.passes.builtins import builtin_at, member_builtins
from shaderpipe.interface.ports import PUSH, Place
from shaderpipe.spirv.editor import Editor
from shaderpipe.spirv.grammar import (
    DIM_NAMES,
    OPERANDS,
    BuiltIn,
    Decoration,
    ExecutionModel,
    ImageOperands,
    Op,
    StorageClass,
)
from shaderpipe.spirv.module import Instruction
from shaderpipe.spirv.operands import (
    ATOMICS,
    CHAINS,
    IMAGE_ACCESSES,
    IMAGE_QUERIES,
    decoration_kind,
    id_positions,
    mask_position,
    target_position,
)

Line = tuple[str, int]
Half = tuple[Place, bool]
"""A binding, and whether its sampler is meant and not its texture or its buffer."""

_RESOURCES = (StorageClass.UniformConstant, StorageClass.Uniform, StorageClass.StorageBuffer)
_DERIVES = (*CHAINS, Op.CopyObject, Op.ImageTexelPointer)
_BASES = {
    BuiltIn.BaseVertex: (BuiltIn.VertexIndex, "relative_vertex"),
    BuiltIn.BaseInstance: (BuiltIn.InstanceIndex, "relative_instance"),
}
_BIAS, _LOD, _GRAD = ImageOperands.Bias, ImageOperands.Lod, ImageOperands.Grad
_VARIABLE_OFFSETS = ImageOperands.Offset | ImageOperands.ConstOffsets
_ONE = 0x3F800000
_FIRST_EXTENSION = 4000
"""Opcodes and built-ins from here on come with a capability."""


class Survey(NamedTuple):
    features: dict[str, Line]
    """Each with its first line, or with line 0 if the module does not say."""
    uses: dict[Half, set[str]]
    """Any of "read", "write", "sample" and "compare". What is only referred to has none."""
    pairs: set[tuple[Place, Place | None]]
    """Each texture with each sampler that it is used with, and with None if it is used alone."""

    def encode(self) -> bytes:
        uses = sorted((*place, sampler, sorted(how)) for (place, sampler), how in self.uses.items())
        pairs = sorted((*texture, *(sampler or ())) for texture, sampler in self.pairs)
        return json.dumps([self.features, uses, pairs]).encode()

    @classmethod
    def decode(cls, data: bytes) -> "Survey":
        features, uses, pairs = json.loads(data)
        return cls(
            {name: (file, line) for name, (file, line) in features.items()},
            {((number, binding), sampler): set(how) for number, binding, sampler, how in uses},
            {((each[0], each[1]), (each[2], each[3]) if each[2:] else None) for each in pairs},
        )


def survey(editor: Editor, files: dict[int, str]) -> Survey:
    """Of a module that has been swept. `files` has its strings."""
    return _Walk(editor, files).run()


_Origin = tuple[int, ...]
"""The variable that a pointer or a handle comes from. For a texture that was given a sampler, both."""


class _Walk:
    def __init__(self, editor: Editor, files: dict[int, str]) -> None:
        self._editor, self._files = editor, files
        self._found = Survey({}, {}, set())
        self._model = editor.entry.operands[0]
        self._members = member_builtins(editor)
        self._sets = editor.module.texts(Op.ExtInstImport)
        self._places = {each.operands[1]: editor.place(each.operands[1]) for each in editor.variables(*_RESOURCES)}
        self._places |= {each.operands[1]: PUSH for each in editor.variables(StorageClass.PushConstant)}
        self._of_type: dict[int, set[str]] = {}
        self._loaded: dict[int, int] = {}
        """The built-in whose value an id has."""
        self._layers: dict[int, int] = {}
        """Of each size of an array texture, the component that counts its layers."""
        self._line: Line = ("", 0)
        self._unusual: Line = ("", 0)
        self._has_position = False

    def run(self) -> Survey:
        editor = self._editor
        for id, each in editor.definitions.items():
            if Op.TypeVoid <= each.op <= Op.TypeFunction:
                self._of_type[id] = signs.of_type(editor, each).union(
                    *(self._of_type.get(each.operands[at], ()) for at in id_positions(each)[1:])
                )
        bodies = {body[0].operands[1]: body for body in editor.module.functions()}
        calls: list[tuple[int, tuple[_Origin, ...]]] = [(editor.entry.operands[1], ())]
        seen = set(calls)
        for function, arguments in calls:
            for call in self._visit(bodies[function], arguments):
                if call not in seen:
                    seen.add(call)
                    calls.append(call)
        self._line = ("", 0)
        self._note(*set[str]().union(*self._of_type.values()))
        marks = editor.module.find(Op.Decorate, Op.MemberDecorate)
        if any(decoration_kind(each) == Decoration.Coherent for each in marks):
            self._note("coherent")
        if "dynamic_descriptor" in self._found.features and any(
            each.operands[1:] == [Decoration.NonUniform] for each in marks
        ):
            self._found.features["nonuniform"] = self._found.features["dynamic_descriptor"]
        if self._model == ExecutionModel.Vertex and not self._has_position:
            self._note("no_position")
        self._line = self._unusual
        self._note(*filter(None, map(signs.of_capability, editor.module.capabilities())))
        return self._found

    def _note(self, *features: str) -> None:
        for feature in sorted(features):
            if not self._found.features.get(feature, ("", 0))[1]:
                self._found.features[feature] = self._line

    def _visit(self, body: list[Instruction], arguments: tuple[_Origin, ...]) -> list[tuple[int, tuple[_Origin, ...]]]:
        """Go through a function as it is with these arguments, and return the calls that it makes."""
        origins: dict[int, _Origin] = {id: (id,) for id in self._places}
        origins.update(
            zip((each.operands[1] for each in body if each.op == Op.FunctionParameter), arguments, strict=True)
        )
        calls = []
        for each in body:
            op, operands = each.op, each.operands
            if op == Op.Line:
                self._line = self._files.get(operands[0], ""), operands[1]
                continue
            if op == Op.FunctionCall:
                calls.append((operands[2], tuple(origins.get(id, ()) for id in operands[3:])))
            self._features(each)
            self._builtins(each)
            self._resources(each, origins)
        return calls

    def _features(self, each: Instruction) -> None:
        op, operands = each.op, each.operands
        if op in (Op.Load, Op.Store, *ATOMICS):
            self._note(*signs.of_access(self._editor, operands[target_position(op)], op in ATOMICS))
        if Op.DPdx <= op <= Op.FwidthCoarse and self._model == ExecutionModel.GLCompute:
            self._note("compute_derivative")
        if op == Op.MemoryBarrier and self._model != ExecutionModel.GLCompute:
            self._note("graphics_barrier")
        if op in signs.OPERATIONS:
            self._note(signs.OPERATIONS[op])
        elif op == Op.ExtInst and self._sets[operands[2]] != "GLSL.std.450":
            self._note(self._sets[operands[2]])
        elif op == Op.ExtInst and operands[3] in signs.FUNCTIONS:
            self._note(signs.FUNCTIONS[operands[3]])
        for id in (operands[at] for at in id_positions(each) if operands[at] in self._layers) if self._layers else ():
            taken = {Op.CompositeExtract: operands[3:], Op.VectorShuffle: operands[4:]}.get(op)
            if id != each.result and (taken is None or operands[2] != id or max(taken) >= self._layers[id]):
                self._note("layer_count")
        if op in (Op.ImageQuerySize, Op.ImageQuerySizeLod) and self._image_type(operands[2]).operands[4]:
            self._layers[operands[1]] = self._editor.shape(operands[0])[1] - 1
        if op in OPERANDS and OPERANDS[op][1][:1] == "t" and op != Op.Variable:
            self._note(*["precise"] * self._editor.has(operands[1], Decoration.NoContraction))
            self._note(*self._of_type.get(operands[0], ()))
        if op >= Op.ImageSparseSampleImplicitLod and op not in signs.USUAL and not self._unusual[1]:
            self._unusual = self._line

    def _builtins(self, each: Instruction) -> None:
        op, operands, editor = each.op, each.operands, self._editor
        if op in (Op.Bitcast, Op.CopyObject) and operands[2] in self._loaded:
            self._loaded[operands[1]] = self._loaded[operands[2]]
            return
        for at in id_positions(each) if self._loaded else ():
            if (base := self._loaded.get(operands[at])) in _BASES and operands[at] != each.result:
                index, relative = _BASES[base or 0]
                subtracted = op == Op.ISub and self._loaded.get(operands[2]) == index
                self._note(relative if subtracted else "base_vertex")
        if op not in (Op.Load, Op.Store):
            return
        builtin = builtin_at(editor, operands[target_position(op)], self._members)
        self._has_position |= builtin == BuiltIn.Position
        if builtin is None or (builtin == BuiltIn.PointSize and op == Op.Store and editor.literal(operands[1]) == _ONE):
            return
        if op == Op.Load:
            self._loaded[operands[1]] = builtin
        if builtin == BuiltIn.ClipDistance and self._model == ExecutionModel.Fragment:
            self._note("clip_distance_input")
        if builtin in signs.BUILTINS:
            self._note(signs.BUILTINS[builtin])
        elif builtin >= _FIRST_EXTENSION and builtin not in _BASES and not self._unusual[1]:
            self._unusual = self._line

    def _resources(self, each: Instruction, origins: dict[int, _Origin]) -> None:
        op, operands, editor = each.op, each.operands, self._editor
        if op == Op.SampledImage:
            origins[operands[1]] = origins.get(operands[2], ())[:1] + origins.get(operands[3], ())
            if len(pair := origins[operands[1]]) == 2:
                self._found.pairs.add((self._places[pair[0]], self._places[pair[1]]))
            return
        writes = op in (Op.Store, Op.ImageWrite, Op.AtomicStore)
        takes_one = writes or op in (*_DERIVES, Op.Load, Op.ArrayLength) or op in ATOMICS or op in IMAGE_QUERIES
        if not (takes_one or op in IMAGE_ACCESSES or op == Op.Image):
            return
        if not (origin := origins.get(operands[target_position(op)])):
            return
        variable = editor.definitions[origin[0]]
        is_handle = variable.operands[2] == StorageClass.UniformConstant
        if op in _DERIVES or op == Op.Image or (op == Op.Load and is_handle):
            origins[operands[1]] = origin
            self._use(origin[0])
            if is_handle and op in CHAINS and editor.literal(operands[3]) is None:
                self._note("dynamic_descriptor")
        elif op in IMAGE_ACCESSES or op in IMAGE_QUERIES:
            self._image(each, origin)
        elif op != Op.ArrayLength:
            self._use(origin[0], *(["write"] * (op != Op.Load)), *(["read"] * (not writes)))
        else:
            self._use(origin[0])

    def _image(self, each: Instruction, origin: _Origin) -> None:
        op, operands, editor = each.op, each.operands, self._editor
        texture, sampler = origin[0], origin[-1]
        if op in (Op.ImageRead, Op.ImageWrite):
            return self._use(texture, "read" if op == Op.ImageRead else "write")
        paired = sampler != texture or self._element(texture).op == Op.TypeSampledImage
        self._found.pairs.add((self._places[texture], self._places[sampler] if paired else None))
        if op == Op.ImageQueryLod and self._image_type(operands[2]).operands[4]:
            self._note("query_array_lod")
        if op in IMAGE_QUERIES:
            return None
        mask, *extras = operands[mask_position(op) :] or [0]
        if mask & _VARIABLE_OFFSETS:
            self._note("variable_offset")
        if op == Op.ImageFetch:
            return self._use(texture, "read")
        compares = op in signs.COMPARISONS
        if compares and (mask & (_BIAS | _GRAD) or (mask & _LOD and editor.literal(extras[0]) != 0)):
            self._note("compare_level")
        image = self._image_type(operands[2])
        dimension, arrayed = DIM_NAMES[image.operands[2]], image.operands[4]
        if dimension == "1D" and (compares or mask & _BIAS):
            self._note("compare_1d" if compares else "bias_1d")
        if compares and arrayed and mask & (_BIAS | (_LOD | _GRAD) * (dimension == "Cube")):
            self._note("compare_array_level")
        if editor.shape(operands[0])[0] != "float":
            self._note("integer_sampling")
        how = "compare" if compares else "sample"
        self._found.uses.setdefault((self._places[sampler], True), set()).add(how)
        return self._use(texture, how)

    def _image_type(self, texture: int) -> Instruction:
        return self._editor.image_in(self._editor.value_type(texture))

    def _element(self, variable: int) -> Instruction:
        type = self._editor.type_of(variable)
        while type.op in (Op.TypeArray, Op.TypeRuntimeArray):
            type = self._editor.definitions[type.operands[1]]
        return type

    def _use(self, variable: int, *how: str) -> None:
        op, place = self._element(variable).op, self._places[variable]
        self._found.uses.setdefault((place, op == Op.TypeSampler), set()).update(how)
        if op == Op.TypeSampledImage:
            self._found.uses.setdefault((place, True), set())
        if op == Op.TypeImage and self._editor.has(variable, Decoration.Coherent):
            self._note("coherent_image")
        if "write" in how and self._model != ExecutionModel.GLCompute:
            self._note("graphics_write")
