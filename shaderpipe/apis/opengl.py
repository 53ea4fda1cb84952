"""OpenGL 3.3 and later."""

from shaderpipe.apis.glsl import Dialect

API = Dialect(
    "OpenGL",
    "opengl",
    automatic=(330, 430),
    since={
        330: """no_position descriptor_array texel_buffer texture_1d texture_1d_array multisampled multisampled_array
            integer_sampling compare_level no_perspective dual_source point_size point_coord clip_distance
            clip_distance_input primitive_id relative_instance layer_count empty_struct bias_1d""",
        400: """bit_functions carry wide_product exponent pack4x8 dynamic_descriptor cube_array gather variable_offset
            query_lod sample_shading sample_position sample_mask interpolate_at gather_compare precise
            query_array_lod""",
        420: """pack2x16 quantize storage_texture storage_cube multisampled_storage image_atomic graphics_write
            early_tests coherent coherent_image""",
        430: """compute nested_array storage_buffer array_length query_levels workgroup_count compare_exchange
            component_atomic graphics_barrier""",
        450: "fine_derivative query_samples cull_distance helper",
        460: "base_vertex draw_index relative_vertex",
    },
    limits={"uniform_buffer": 24, "storage_buffer": 8, "texture": 32, "storage_texture": 8},
).api()
