"""Makes a module from Slang ask of a device what it needs, in the way that its version of SPIR-V must."""

from shaderpipe.spirv.builder import Builder
from shaderpipe.spirv.grammar import CAPABILITY_NAMES, BuiltIn, Decoration, Dim, ImageOperands, Op, StorageClass
from shaderpipe.spirv.module import Instruction, Module, decode_string, encode_string
from shaderpipe.spirv.operands import IMAGE_ACCESSES, SPARSE_ACCESSES, mask_position
from shaderpipe.spirv.stage import Stage

_NUMBERS = {name: number for number, name in CAPABILITY_NAMES.items()}
_UNKNOWN_FORMAT = 0
_FORMATLESS = {"StorageImageReadWithoutFormat", "StorageImageWriteWithoutFormat"}
_LAYERS = {"ShaderLayer", "ShaderViewportIndex", "ShaderViewportIndexLayerEXT"}
_NARROW_UNIFORMS = "UniformAndStorageBuffer16BitAccess"
_DOT_PRODUCT = "SPV_KHR_integer_dot_product"
_OF_THE_SUBGROUP = (BuiltIn.SubgroupSize, BuiltIn.SubgroupLocalInvocationId)
_CONSTANTS = (Op.Constant, Op.ConstantComposite, Op.ConstantNull)
# Slang takes SPIR-V 1.3 for granted, of which these are a part.
_EXTENSIONS = {
    "DrawParameters": "SPV_KHR_shader_draw_parameters",
    "MultiView": "SPV_KHR_multiview",
    "DeviceGroup": "SPV_KHR_device_group",
    "StorageBuffer16BitAccess": "SPV_KHR_16bit_storage",
    "UniformAndStorageBuffer16BitAccess": "SPV_KHR_16bit_storage",
    "StoragePushConstant16": "SPV_KHR_16bit_storage",
    "StorageInputOutput16": "SPV_KHR_16bit_storage",
}


def settle(module: Module, stage: Stage, language: str) -> None:
    declared = {CAPABILITY_NAMES.get(each.operands[0], ""): each for each in module.find(Op.Capability)}
    needed = _needed(module, stage, language, set(declared))
    module.remove(each for name, each in declared.items() if name not in needed)
    for name in sorted(needed - declared.keys()):
        module.add(Op.Capability, _NUMBERS[name])
    present = {decode_string(each.operands)[0]: each for each in module.find(Op.Extension)}
    wanted = {_EXTENSIONS[name] for name in needed & _EXTENSIONS.keys() if module.version < (1, 3)}
    wanted |= {"SPV_EXT_shader_viewport_index_layer"} if "ShaderViewportIndexLayerEXT" in needed else set()
    for name in sorted(wanted - present.keys()):
        module.add(Op.Extension, *encode_string(name))
    if "DotProduct" not in needed and _DOT_PRODUCT in present:
        module.remove([present[_DOT_PRODUCT]])
    if module.version < (1, 4):
        _widen_conditions(module)
    _mark_subgroup_inputs(module, stage)


def _needed(module: Module, stage: Stage, language: str, names: set[str]) -> set[str]:
    """Of those that Slang asks for. Some code is rewritten so that it can do without one."""
    if names & _FORMATLESS or module.find(Op.ImageRead):
        names = names - _FORMATLESS | _formatless(module)
    if _NARROW_UNIFORMS in names and module.version >= (1, 3) and not _has_narrow_uniforms(module):
        names = names - {_NARROW_UNIFORMS} | {"StorageBuffer16BitAccess"}
    if "DotProductInputAll" in names and _spell_out_dot_products(module):
        names -= {"DotProduct", "DotProductInputAll"}
    if "ImageGatherExtended" in names and _make_offsets_constant(module):
        names.remove("ImageGatherExtended")
    if stage in (Stage.VERTEX, Stage.TESS_EVALUATION) and "Geometry" in names:
        names = names - {"Geometry"} | _LAYERS
    if (stage, language) == (Stage.FRAGMENT, "slang") and module.version >= (1, 5):
        return names  # Either way of reading a layer takes a feature, and only HLSL must take DXC's.
    return names - _LAYERS | _layers(module, stage) if names & _LAYERS else names


def _formatless(module: Module) -> set[str]:
    """Slang asks for both features as soon as any image has no format, even a subpass input or one that is idle."""
    images = {
        each.result
        for each in module.find(Op.TypeImage)
        if each.operands[2] != Dim.SubpassData and each.operands[7] == _UNKNOWN_FORMAT
    }
    values = {each.result for each in module.instructions if each.operands and each.operands[0] in images}
    read = any(each.operands[2] in values for each in module.find(Op.ImageRead, Op.ImageSparseRead))
    written = any(each.operands[0] in values for each in module.find(Op.ImageWrite))
    return {f"StorageImage{way}WithoutFormat" for way, used in (("Read", read), ("Write", written)) if used}


def _has_narrow_uniforms(module: Module) -> bool:
    narrow = {each.result for each in module.find(Op.TypeInt, Op.TypeFloat) if each.operands[1] == 16}
    for each in module.find(Op.TypeVector, Op.TypeMatrix, Op.TypeArray, Op.TypeRuntimeArray, Op.TypeStruct):
        if not narrow.isdisjoint(each.operands[1:] if each.op == Op.TypeStruct else each.operands[1:2]):
            narrow.add(each.result)
    return any(
        each.operands[1] == StorageClass.Uniform and each.operands[2] in narrow for each in module.find(Op.TypePointer)
    )


def _spell_out_dot_products(module: Module) -> bool:
    """The `dot` of two vectors of integers needs no feature as a sum of products. False if there are other kinds."""
    dots = module.find(Op.SDot, Op.UDot)
    types = module.value_types()
    vectors = {each.operands[0]: each.operands[1:] for each in module.find(Op.TypeVector)}
    others = module.find(Op.SUDot, Op.SDotAccSat, Op.UDotAccSat, Op.SUDotAccSat)
    if others or any(vectors.get(types[each.operands[2]], [0])[0] != each.operands[0] for each in dots):
        return False
    added = {}
    for dot in dots:
        scalar, result, a, b = dot.operands
        steps = [Instruction(Op.IMul, [types[a], module.new_id(), a, b])]
        for lane in range(vectors[types[a]][1]):
            sum = steps[-1].operands[1]
            steps.append(Instruction(Op.CompositeExtract, [scalar, module.new_id(), steps[0].operands[1], lane]))
            steps += [Instruction(Op.IAdd, [scalar, module.new_id(), sum, steps[-1].operands[1]])] if lane else ()
        dot.op, dot.operands, added[dot] = Op.CopyObject, [scalar, result, steps[-1].operands[1]], steps
    module.insert(added)
    return True


def _mark_subgroup_inputs(module: Module, stage: Stage) -> None:
    """Vulkan wants them flat in a pixel shader, and volatile in the ray stages, whose invocations may be regrouped."""
    kind = Decoration.Flat if stage is Stage.FRAGMENT else Decoration.Volatile if stage.pipeline == "ray" else None
    marks = [each.operands for each in module.find(Op.Decorate)]
    for id, decoration, *value in marks:
        if kind and decoration == Decoration.BuiltIn and value[0] in _OF_THE_SUBGROUP and [id, kind] not in marks:
            module.add(Op.Decorate, id, kind)


def _make_offsets_constant(module: Module) -> bool:
    """A texel offset that is a constant takes no feature if it is marked as one. Whether all of them are."""
    constants = {each.result for each in module.find(*_CONSTANTS)}
    every = True
    for each in module.find(*IMAGE_ACCESSES, *SPARSE_ACCESSES):
        at = mask_position(each.op)
        mask = each.operands[at] if len(each.operands) > at else 0
        # A bias and a level take one word before it, and gradients two.
        before = (mask & (ImageOperands.Bias | ImageOperands.Lod)).bit_count() + 2 * bool(mask & ImageOperands.Grad)
        if mask & ImageOperands.Offset and each.operands[at + 1 + before] in constants:
            mask = each.operands[at] = mask & ~ImageOperands.Offset | ImageOperands.ConstOffset
        every &= not mask & (ImageOperands.Offset | ImageOperands.ConstOffsets)
    return every


def _layers(module: Module, stage: Stage) -> set[str]:
    """What it takes to name a layer or a viewport. Only the stages before geometry need Vulkan 1.2's features."""
    builtins = {each.operands[2] for each in module.decorated(Decoration.BuiltIn).values()}
    if stage in (Stage.GEOMETRY, Stage.FRAGMENT):
        layer, viewport = "Geometry", "MultiViewport"
    elif stage is Stage.MESH:
        return set()
    elif module.version < (1, 5):
        layer = viewport = "ShaderViewportIndexLayerEXT"
    else:
        layer, viewport = "ShaderLayer", "ShaderViewportIndex"
    return {
        name for name, builtin in ((layer, BuiltIn.Layer), (viewport, BuiltIn.ViewportIndex)) if builtin in builtins
    }


def _widen_conditions(module: Module) -> None:
    """Before SPIR-V 1.4, choosing between two vectors takes a vector of conditions."""
    vectors = {each.operands[0]: each.operands[2] for each in module.find(Op.TypeVector)}
    if not (choices := [each for each in module.find(Op.Select) if each.operands[0] in vectors]):
        return
    builder, widened = Builder(module), {}
    types = module.value_types()
    for each in choices:
        count, condition = vectors[each.operands[0]], each.operands[2]
        if types[condition] not in vectors:
            each.operands[2] = module.new_id()
            type = builder.type(Op.TypeVector, types[condition], count)
            widened[each] = [Instruction(Op.CompositeConstruct, [type, each.operands[2], *[condition] * count])]
    module.insert(widened)
