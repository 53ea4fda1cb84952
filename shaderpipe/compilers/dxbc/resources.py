"""Gives each resource its name, its binding and the members that its author declared."""

import itertools
from collections.abc import Mapping, Sequence

from shaderpipe.compilers.dxbc import storage
from shaderpipe.compilers.dxbc.code import Register, Resource
from shaderpipe.compilers.dxbc.container import Refused, damaged, unexpected
from shaderpipe.compilers.dxbc.definitions import Definition
from shaderpipe.reflect import declared
from shaderpipe.reflect.types import Array, Member, Scalar, Struct, Vector
from shaderpipe.spirv.editor import Editor
from shaderpipe.spirv.grammar import Capability, Decoration, Dim, Op, StorageClass
from shaderpipe.spirv.module import encode_string

_WORD = Scalar("uint", 32)
# Among the operands of `OpTypeImage`, counting its result.
_DIMENSION, _SAMPLED, _FORMAT = 2, 6, 7


def bind(
    editor: Editor,
    resources: Sequence[Resource],
    definitions: Mapping[Register, Definition],
    shifts: Mapping[str, int],
    profile: str,
) -> None:
    """The library has bound each resource by its index. `profile`, such as "vs", starts the name of a nameless one."""
    variables = {}
    for each in editor.variables(StorageClass.Uniform, StorageClass.UniformConstant):
        id = each.operands[1]
        variables[editor.decoration(id, Decoration.DescriptorSet), editor.decoration(id, Decoration.Binding)] = id
    places = [(each.register.space, each.register.number + shifts.get(each.register.letter, 0)) for each in resources]
    taken, buffers, wide = set(places), {}, set()
    for at, (resource, place) in enumerate(zip(resources, places, strict=True)):
        if (id := variables.pop((0, at), 0)) == 0:
            raise unexpected(str(resource.register))
        known = definitions.get(resource.register, Definition("", None, 0))
        name = known.name or f"{profile}_{resource.register}"
        if resource.form in ("raw", "structured", "tbuffer"):
            buffers[id] = storage.declare(editor, name)
            if resource.register.letter == "t":
                editor.module.add(Op.Decorate, buffers[id], Decoration.NonWritable)
        if resource.form == "tbuffer":
            wide.add(buffers[id])
        if resource.coherent:
            editor.module.add(Op.Decorate, buffers.get(id, id), Decoration.Coherent)
        _place(editor, buffers.get(id, id), name, place, _members(resource, known, name, profile))
        if counter := variables.pop((1, at), None):
            free = next((place[0], each) for each in itertools.count(place[1]) if (place[0], each) not in taken)
            taken.add(free)
            buffers[counter] = storage.declare(editor, "counter", 1)
            _place(editor, buffers[counter], f"{name}_counter", free, Struct("Counter", (Member("count", _WORD, 0),)))
    if variables:
        raise unexpected("its resources")
    storage.redirect(editor, buffers, wide)
    _drop_idle_image_types(editor)


def _place(editor: Editor, id: int, name: str, place: tuple[int, int], members: Struct | None) -> None:
    if place[1] >> 32:
        raise Refused(f"`{name}` would be at binding {place[1]}, which needs over 32 bits", "lower `register_shifts`")
    editor.name(id, name)
    editor.bind(id, *place)
    if members:
        editor.module.add(Op.String, editor.module.new_id(), *encode_string(declared.note(name, *place, members)))


def _members(resource: Resource, known: Definition, name: str, profile: str) -> Struct | None:
    """Without a definition, a buffer is its registers or its words."""
    if resource.form in ("constants", "tbuffer"):
        if not isinstance(known.type, Struct):
            count = resource.size // 16 if resource.form == "constants" else None
            registers = Array(Vector(Scalar("float", 32), 4), count, 16)
            # Each stage has its own `b0`. With no name in common, two of them at one binding get a warning.
            return Struct(name, (Member(f"{profile}_registers", registers, 0),))
        if resource.size > known.size:
            raise damaged(f"its code reads past the end of `{name}`")
        return known.type
    if resource.form == "structured":
        if known.type and known.size != resource.size:
            raise damaged(f"its code and its definitions disagree on the stride of `{name}`")
        words = _WORD if resource.size == 4 else Array(_WORD, resource.size // 4, 4)
        return Struct(name, (Member("data", Array(known.type or words, None, resource.size), 0),))
    return None


def load_any_format(editor: Editor) -> None:
    """The library takes each typed view that is read for one 32-bit channel, as Direct3D 11.0 demanded.

    Where the shader was compiled to read other formats, only a view with atomic operations is known to be that.
    """
    atomic = {each.operands[2] for each in editor.code if each.op == Op.ImageTexelPointer}
    for variable in editor.variables(StorageClass.UniformConstant):
        id = variable.operands[1]
        image = editor.type_of(id)
        if image.op == Op.TypeImage and image.operands[_FORMAT] and id not in atomic:
            type = editor.type(Op.TypeImage, *image.operands[1:_FORMAT], 0)
            variable.operands[0] = editor.pointer(StorageClass.UniformConstant, type)
            editor.hoist(type, variable)
            editor.hoist(variable.operands[0], variable)
            for each in editor.code:
                if each.op == Op.Load and each.operands[2] == id:
                    each.operands[0] = type
            editor.capability(Capability.StorageImageReadWithoutFormat)
            editor.capability(Capability.StorageImageWriteWithoutFormat)


def _drop_idle_image_types(editor: Editor) -> None:
    """Those of the former texel buffers, with the capabilities that only they needed."""
    held = {editor.type_of(each.operands[1]) for each in editor.variables(StorageClass.UniformConstant)}
    module, images = editor.module, editor.module.find(Op.TypeImage)
    idle = {each.operands[0] for each in images if each.operands[_DIMENSION] == Dim.Buffer and each not in held}
    pointers = [each for each in module.find(Op.TypePointer) if each.operands[2] in idle]
    if all(each.op != Op.ImageTexelPointer for each in editor.code):
        pointers += (each for each in module.find(Op.TypePointer) if each.operands[1] == StorageClass.Image)
    module.remove([*pointers, *(editor.definitions[id] for id in idle)])
    kinds = {(each.operands[_DIMENSION] == Dim.Buffer, each.operands[_SAMPLED]) for each in held & set(images)}
    needed = {
        "SampledBuffer": (True, 1) in kinds or (True, 2) in kinds,
        "ImageBuffer": (True, 2) in kinds,
        "StorageImageWriteWithoutFormat": (True, 2) in kinds or (False, 2) in kinds,
    }
    module.remove_capabilities([name for name, is_needed in needed.items() if not is_needed])
