"""OpenGL ES 3.0 and later, and with it WebGL 2."""

from shaderpipe.apis.glsl import Dialect

API = Dialect(
    "OpenGL ES",
    "gles",
    automatic=(300, 310),
    since={
        300: """no_position descriptor_array pack2x16 quantize integer_sampling compare_level point_size point_coord
            relative_instance layer_count empty_struct""",
        310: """compute nested_array bit_functions carry wide_product exponent pack4x8 storage_buffer storage_texture
            storage_cube graphics_write array_length multisampled gather early_tests helper workgroup_count
            coherent compare_exchange gather_compare component_atomic coherent_image graphics_barrier""",
        320: """image_atomic dynamic_descriptor texel_buffer cube_array multisampled_array variable_offset
            sample_shading sample_position sample_mask interpolate_at primitive_id precise""",
    },
    limits={"uniform_buffer": 24, "storage_buffer": 8, "texture": 32, "storage_texture": 4},
    image_formats=(
        *("rgba8", "rgba8_snorm", "rgba8i", "rgba8ui"),
        *(f"{channels}{kind}" for channels in ("r32", "rgba16", "rgba32") for kind in ("f", "i", "ui")),
    ),
).api()
