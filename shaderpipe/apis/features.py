"""What a shader can do that some API lacks. Each API lists those that it has, and the rest are refused."""

_LATER = "a texture that an earlier pass has drawn to, read with `texelFetch`"
_UNIFORM = "pass the number in a uniform"

FEATURES = {
    # Stages
    "compute": ("a compute stage", "do the work in a fragment shader that draws to a texture"),
    "other_stage": (
        "a stage other than vertex, fragment and compute",
        "use instancing, or a compute pass before the draw",
    ),
    "no_position": ("a vertex stage that writes no position", "write `gl_Position`, or `SV_Position`"),
    # Numbers
    "bits8": ("an 8-bit number", "pack four into a `uint`"),
    "bits16": ("a 16-bit number", "use 32 bits, with `unpackHalf2x16` for data that is packed"),
    "bits64": ("a 64-bit number", "use `float`, or a pair of `uint`s"),
    "nested_array": ("an array of arrays", "use one array, and compute the index"),
    "empty_struct": ("a struct with no members", "give it one"),
    "bit_functions": ("a function such as `bitCount`, `findMSB` or `bitfieldExtract`", "use shifts and masks"),
    "carry": ("`uaddCarry` or `usubBorrow`", "compare the sum with an operand"),
    "wide_product": ("`umulExtended` or `imulExtended`", "multiply the 16-bit halves"),
    "exponent": ("`frexp` or `ldexp`", "use `log2` and `exp2`"),
    "pack4x8": ("a function such as `packUnorm4x8`", "use shifts and masks"),
    "pack2x16": ("a function such as `packHalf2x16`", "pass the numbers unpacked"),
    "quantize": ("`OpQuantizeToF16`", "use `packHalf2x16` and `unpackHalf2x16`"),
    "precise": ("`precise`", "leave it out, and declare the position `invariant` where passes must agree"),
    "fine_derivative": ("a fine or coarse derivative", "use `dFdx`, `dFdy` or `fwidth`"),
    "compute_derivative": ("a derivative in a compute stage", "compute the neighbouring value too, and subtract"),
    "subgroups": ("a subgroup or wave operation", "exchange the values through shared memory"),
    # Resources
    "storage_buffer": ("a storage buffer", "use a uniform block or a texture"),
    "storage_texture": ("a storage image", "read a sampled texture, and draw to an attachment"),
    "graphics_write": ("a write to a buffer or an image from a vertex or fragment stage", "write from a compute stage"),
    "array_length": ("the length of a runtime-sized array", _UNIFORM),
    "coherent": ("a `coherent` or `volatile` resource", "use atomic operations"),
    "coherent_image": ("a `coherent` image", "use a `coherent` buffer, or a second dispatch"),
    "graphics_barrier": ("a memory barrier in a vertex or fragment stage", "leave it out, or use a compute stage"),
    "compare_exchange": ("`atomicCompSwap`", "use `atomicExchange`, `atomicMin` or `atomicMax`"),
    "component_atomic": ("an atomic operation on a component of a vector", "make the vector an array"),
    "zeroed_shared": ("shared memory with an initializer", "store the zeros yourself, before a `barrier`"),
    "image_atomic": ("an atomic operation on an image", "use one on a storage buffer"),
    "descriptor_array": ("an array of textures or samplers", "use an array texture, or a binding for each"),
    "unbounded_array": ("a runtime-sized array of descriptors", "use an array texture"),
    "buffer_array": ("an array of buffers, or of arrays of descriptors", "use one buffer, with an array in it"),
    "dynamic_descriptor": ("an array of textures with an index that is no constant", "use an array texture"),
    "nonuniform": ("an array of textures with an index that differs within a draw", "use an array texture"),
    "input_attachment": ("an input attachment", f"use {_LATER}"),
    "texel_buffer": ("a texel buffer", "use a storage buffer or a 2D texture"),
    "texture_1d": ("a 1D texture", "use a 2D texture that is one texel high"),
    "texture_1d_array": ("a 1D array texture", "use a 2D texture"),
    "cube_array": ("a cube array", "use a 2D array texture, or a cube for each layer"),
    "storage_cube": ("a cube as a storage image", "bind its faces as a 2D array"),
    "multisampled": ("a multisampled texture", "resolve it, and read the result"),
    "multisampled_array": ("a multisampled array texture", "bind one layer at a time"),
    "multisampled_storage": ("a multisampled storage image", "draw to it as an attachment"),
    # Sampling
    "integer_sampling": ("sampling an integer texture", "use `texelFetch`"),
    "compare_level": ("a depth comparison at a level other than 0, or with a bias", "compare at level 0"),
    "compare_1d": ("a depth comparison with a 1D texture", "use a 2D texture that is one texel high"),
    "compare_array_level": (
        "a depth comparison with a bias in an array, or with a level in a cube array",
        "use plain `texture`",
    ),
    "bias_1d": ("a bias with a 1D texture", "use a 2D texture that is one texel high"),
    "gather": ("`textureGather`", "use four calls of `texelFetch`"),
    "gather_compare": ("`textureGather` with a depth comparison", "gather the depths, and compare them yourself"),
    "variable_offset": ("a texel offset that is not one constant", "add it to the coordinates"),
    "layer_count": ("the number of an array texture's layers", f"take only `.xy` of its size, and {_UNIFORM}"),
    "query_lod": ("`textureQueryLod`", "compute the level from `dFdx` and `dFdy`"),
    "query_array_lod": ("`textureQueryLod` of an array texture", "compute the level from `dFdx` and `dFdy`"),
    "query_levels": ("`textureQueryLevels`", _UNIFORM),
    "query_samples": ("`textureSamples`", _UNIFORM),
    # Inputs and outputs
    "no_perspective": ("`noperspective`", "multiply the output by `w`, and the input by `gl_FragCoord.w`"),
    "sample_shading": ("shading for each sample", "shade each pixel, with `centroid` inputs if need be"),
    "sample_position": ("`gl_SamplePosition`", "look the position up by `gl_SampleID`"),
    "sample_mask": ("a sample mask", "use alpha to coverage"),
    "interpolate_at": ("a function such as `interpolateAtOffset`", "extrapolate with `dFdx` and `dFdy`"),
    "dual_source": ("dual-source blending", "draw in two passes"),
    "early_tests": ("`early_fragment_tests`", "leave it out: a stage that writes no depth is tested early anyway"),
    "point_size": ("a point size other than 1", "draw an instanced quad for each point"),
    "point_coord": ("`gl_PointCoord`", "draw an instanced quad for each point, with coordinates as a varying"),
    "clip_distance": ("`gl_ClipDistance`", "pass the distance as a varying, and `discard`"),
    "clip_distance_input": ("reading `gl_ClipDistance` in a fragment stage", "pass it as a varying too"),
    "cull_distance": ("`gl_CullDistance`", "move the primitive off the screen"),
    "layer": ("`gl_Layer` or `gl_ViewportIndex`", "draw once for each"),
    "primitive_id": ("`gl_PrimitiveID`", "pass a flat varying"),
    "helper": ("`gl_HelperInvocation`", "let helpers run the code: their writes have no effect"),
    "workgroup_count": ("`gl_NumWorkGroups`", _UNIFORM),
    "base_vertex": ("`gl_BaseVertex` or `gl_BaseInstance`", _UNIFORM),
    "draw_index": ("`gl_DrawID`", _UNIFORM),
    "relative_vertex": (
        "an `SV_VertexID` that subtracts the draw's first vertex",
        "use `SV_VulkanVertexID` in Slang or `gl_VertexIndex` alone in GLSL; for DXBC, build its HLSL source instead",
    ),
    "relative_instance": (
        "an `SV_InstanceID` that subtracts the draw's first instance",
        "use `SV_VulkanInstanceID` in Slang or `gl_InstanceIndex` alone in GLSL; for DXBC, build its HLSL source "
        "instead",
    ),
    # Those that only a capability tells of
    "buffer_address": ("a buffer reference or a pointer", "bind a storage buffer, and pass an index"),
    "ray_query": ("a ray query", "march the ray through your own structure, in a storage buffer"),
    "multiview": ("`gl_ViewIndex`", "draw once for each view, with its number in a uniform"),
    "sparse": ("a sparse texture, or a clamp on the level", "use `textureLod`"),
    "descriptor_heap": ("a descriptor heap", "give each resource a set and a binding"),
}
"""What the author wrote, and what to write instead."""


def explain(feature: str) -> tuple[str, str]:
    """One that is not in the table is the name of a capability of SPIR-V."""
    return FEATURES.get(feature) or (f"the capability {feature}", "keep it to shaders that are for Vulkan alone")
