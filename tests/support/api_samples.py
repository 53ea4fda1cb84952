"""Shaders for every API. The hosts fill each resource by its kind and its name:

A buffer's words are the floats 0, 1, 2 and so on. A texture is 4 by 4, and its texel is (x, y, layer, 1) / 255, or
those integers. `layers` has 3, and `shadow` is 0.5 all over. Samplers take the nearest texel, and compare with "less".
"""

import sys
from pathlib import Path

import shaderpipe

FULL_SCREEN = "gl_Position = vec4(vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 4.0 - 1.0, 0.5, 1.0);"
HEAD = """#version 460
#extension GL_EXT_samplerless_texture_functions : enable
#extension GL_EXT_scalar_block_layout : enable
"""
# The compiler cannot fold these.
NUMBERS = "float one = gl_FragCoord.w; int i1 = int(one); uint u1 = uint(one);"


def glsl(body, declarations="", vertex_body="", vertex_declarations=""):
    return {
        "vert": f"{HEAD}{vertex_declarations}\nvoid main() {{ {FULL_SCREEN}\n{vertex_body} }}",
        "frag": f"{HEAD}layout(location = 0) out vec4 o;\n{declarations}\nvoid main() {{ {NUMBERS}\n{body} }}",
    }


def hlsl(body, declarations=""):
    head = "float4 main(float4 p : SV_Position) : SV_Target { float one = p.w; int i1 = one; uint u1 = one;"
    return {"vert": glsl("")["vert"], "frag.hlsl": f"{declarations}\n{head}\n{body} }}"}


def block(members, expression, head="layout(binding = 0) uniform", before=""):
    return glsl(f"o = {expression};", f"{before} {head} B {{ {members} }} b;")


TEX = "layout(binding = 1) uniform sampler2D tex;"
APART = "layout(binding = 1) uniform texture2D tex; layout(binding = 2) uniform sampler state;"
SHADOW = "layout(binding = 3) uniform sampler2DShadow shadow;"
LAYERS = "layout(binding = 4) uniform sampler2DArray layers;"
PUSH, STORAGE = "layout(push_constant) uniform", "layout(binding = 0) readonly buffer"

DRAWS = {
    # Blocks
    "std140": (block("float a; vec3 v; mat3 m;", "vec4(b.a, b.v.y, b.m[1].x, b.m[i1 + 1][i1])"), (0, 5, 12, 17)),
    "mat2": (block("mat2 m; mat3x2 n;", "vec4(b.m * vec2(1, 2), b.n[i1 + 1])"), (8, 11, 16, 17)),
    "row_major": (block("layout(row_major) mat2x3 m;", "vec4(b.m[i1], (b.m * vec2(1, 0)).z)"), (1, 5, 9, 8)),
    "padded_array": (block("float a[3]; vec2 v[2];", "vec4(b.a[i1], b.a[2], b.v[i1])"), (4, 8, 16, 17)),
    "offsets": (block("layout(offset = 32) vec2 v; layout(offset = 60) float f;", "vec4(b.v, b.f, 0)"), (8, 9, 15, 0)),
    "scalar": (
        block("float a; vec3 v[2]; mat3 m;", "vec4(b.v[i1], b.m[i1][i1])", "layout(binding = 0, scalar) uniform"),
        (4, 5, 6, 11),
    ),
    "inner_struct": (
        glsl(
            "S s = b.s[i1]; o = vec4(s.a, s.v, s.m[1][0]);",
            "struct S { float a; vec2 v; mat2 m; }; layout(binding = 0) uniform B { S s[2]; } b;",
        ),
        (12, 14, 15, 20),
    ),
    "push": (block("float a[3]; mat2 m;", "vec4(b.a[i1], b.a[2], b.m[i1])", PUSH), (1, 2, 6, 7)),
    "plain_push": (block("vec3 v; float a; float z;", "vec4(b.v.yz, b.a, b.z)", PUSH), (1, 2, 3, 4)),
    "two_pushes": (
        glsl(
            "o = vec4(v, f.z);",
            f"layout(location = 0) in vec3 v; {PUSH} F {{ layout(offset = 16) float z; }} f;",
            "v = p.v;",
            f"layout(location = 0) out vec3 v; {PUSH} P {{ vec3 v; }} p;",
        ),
        (0, 1, 2, 4),
    ),
    "two_views_of_a_block": (
        glsl(
            "o = vec4(v, b.c.y);",
            "layout(location = 0) in vec3 v; layout(binding = 0) uniform B { vec4 a; vec4 c; } b;",
            "v = b.a.yzw;",
            "layout(location = 0) out vec3 v; layout(binding = 0) uniform B { vec4 a; } b;",
        ),
        (1, 2, 3, 5),
    ),
    "two_blocks_at_a_binding": (
        glsl(
            "o = vec4(a, b[1].zw);",
            "layout(binding = 0) uniform A { vec2 a; }; layout(binding = 0) uniform B { vec4 b[2]; };",
        ),
        (0, 1, 6, 7),
    ),
    "hlsl_raw_buffer": (
        hlsl("return asfloat(uint4(raw.Load2(8 * u1), raw.Load(4), raw.Load4(16).w));", "ByteAddressBuffer raw;"),
        (2, 3, 1, 7),
    ),
    "storage": (block("float a; vec2 v[];", "vec4(b.v[i1], b.v[0].y, b.a)", STORAGE), (4, 5, 3, 0)),
    "scalar_storage": (
        block("float a; vec3 v[];", "vec4(b.v[i1], b.a)", "layout(binding = 0, scalar) readonly buffer"),
        (4, 5, 6, 0),
    ),
    "vertex_storage": (
        glsl(
            "o = v;",
            "layout(location = 0) flat in vec4 v;",
            "v = b.p[1];",
            "layout(location = 0) out vec4 v; layout(binding = 0) buffer B { vec4 p[]; } b;",
        ),
        (4, 5, 6, 7),
    ),
    "hlsl_cbuffer": (
        hlsl(
            "return float4(mul(m, float3(1, 0, 0)).y, m[i1][2], v);",
            "cbuffer B : register(b0) { float3x3 m; float2 v; };",
        ),
        (1, 9, 12, 13),
    ),
    "hlsl_buffers": (
        hlsl(
            "return float4(a[i1].v, b[2].f);",
            "struct S { float3 v; float f; }; StructuredBuffer<S> a : register(t0); "
            "StructuredBuffer<S> b : register(t1);",
        ),
        (4, 5, 6, 11),
    ),
    # Varyings
    "matrix_varying": (
        glsl(
            "o = vec4(m[i1], m[2].x);",
            "layout(location = 1) in mat3 m;",
            "m = mat3(1, 2, 3, 4, 5, 6, 7, 8, 9);",
            "layout(location = 1) out mat3 m;",
        ),
        (4, 5, 6, 7),
    ),
    "varying_block": (
        glsl(
            "o = vec4(v.uv, v.n[i1], v.id);",
            "layout(location = 0) in V { vec2 uv; flat int id; float n[2]; } v;",
            "w.uv = vec2(1, 2); w.id = -3; w.n = float[](5, 6);",
            "layout(location = 0) out V { vec2 uv; int id; float n[2]; } w;",
        ),
        (1, 2, 6, -3),
    ),
    "components": (
        glsl(
            "o = vec4(a, b, c);",
            "layout(location = 0) in vec2 a; layout(location = 0, component = 3) in float b; "
            "layout(location = 2) in float c;",
            "x = vec2(1, 2); y = 3; z = 4; unread = 9;",
            "layout(location = 0) out vec2 x; layout(location = 0, component = 3) out float y;"
            "layout(location = 1) out float unread; layout(location = 2) out float z;",
        ),
        (1, 2, 3, 4),
    ),
    "swapped_names": (
        glsl(
            "o = vec4(a, b);",
            "layout(location = 0) flat in vec2 a; layout(location = 1) centroid in vec2 b;",
            "b = vec2(1, 2); a = vec2(3, 4); gl_PointSize = 1.0;",
            "layout(location = 0) out vec2 b; layout(location = 1) flat out vec2 a;",
        ),
        (1, 2, 3, 4),
    ),
    "semantics": (
        {
            "vert.hlsl": "struct V { float2 b : B; float2 a : A; float4 p : SV_Position; };"
            "V main(uint i : SV_VertexID) { V v = { float2(3, 4), float2(1, 2), "
            "float4(float2(i & 1, i >> 1) * 4 - 1, 0.5, 1) }; return v; }",
            "frag.hlsl": "float4 main(float2 a : A, float2 b : B) : SV_Target { return float4(a, b); }",
        },
        (1, 2, 3, 4),
    ),
    # Textures
    "sampler2D": (glsl("o = 255 * texture(tex, one > 0 ? vec2(0.6, 0.3) : vec2(0));", TEX), (2, 1, 0, 1)),
    "through_parameters": (
        glsl(
            "o = vec4(outer(tex, 0.3).x, outer(tex2, 0.9).x, textureSize(tex, 0));",
            f"{TEX} layout(set = 1, binding = 0) uniform sampler2D tex2;"
            "vec4 inner(float x, sampler2D s) { return 255 * texture(s, vec2(x)); }"
            "vec4 outer(sampler2D s, float x) { for (int i = 0; i < 2; i++) if (i == 1) return inner(x, s); "
            "return vec4(0); }",
        ),
        (1, 3, 4, 4),
    ),
    "apart": (
        glsl(
            "o = 255 * vec4(texture(sampler2D(tex, state), vec2(0.6)).xy, texelFetch(tex, ivec2(3, i1), 0).xy);", APART
        ),
        (2, 2, 3, 1),
    ),
    "two_samplers": (
        glsl(
            "o = 255 * vec4(texture(sampler2D(tex, state), vec2(0.6)).xy, textureLod(sampler2D(tex, "
            "other), vec2(0.3), 0).xy);",
            APART + "layout(binding = 5) uniform sampler other;",
        ),
        (2, 2, 1, 1),
    ),
    "shared_register": (
        hlsl(
            "return 255 * float4(tex.Sample(state, 0.6).xy, tex2.SampleLevel(state, 0.3, 0).x, "
            "tex2.Load(int3(3, 0, 0)).x);",
            "Texture2D tex : register(t0); Texture2D tex2 : register(t1); SamplerState state : register(s0);",
        ),
        (2, 2, 1, 3),
    ),
    "fetch_offset": (glsl("o = 255 * texelFetchOffset(tex, ivec2(i1), 0, ivec2(2, -1));", TEX), (3, 0, 0, 1)),
    "sample_offset": (
        glsl(
            "o = 255 * vec4(textureOffset(tex, vec2(0.3), ivec2(2, -1)).xy, textureProj(tex, vec3(1.2, 0.6, 2)).xy);",
            TEX,
        ),
        (3, 0, 2, 1),
    ),
    "gradients": (
        glsl("o = 255 * textureGrad(tex, vec2(0.6), vec2(0), vec2(0)) + 255 * texture(tex, vec2(0.3), 1);", TEX),
        (3, 3, 0, 2),
    ),
    "gather": (glsl("o = 255 * textureGather(tex, vec2(0.5, 0.25), 1);", TEX), (1, 1, 0, 0)),
    "rounded_layer": (
        glsl("o = vec4(255 * texture(layers, vec3(0.3, 0.6, 1.7 * one)).yz, textureSize(layers, 0).xy);", LAYERS),
        (2, 2, 4, 4),
    ),
    "integers": (
        glsl("o = vec4(texelFetch(ints, ivec2(i1, 2), 0));", "layout(binding = 0) uniform usampler2D ints;"),
        (1, 2, 0, 1),
    ),
    "shadow": (
        glsl(
            "o = vec4(lit(shadow, 0.4), lit(shadow, 0.6), textureLod(shadow, vec3(0.5, 0.5, 0.4), "
            "0), textureSize(shadow, 0).x);",
            SHADOW + "float lit(sampler2DShadow s, float z) { return texture(s, vec3(0.5, 0.5, z)); }",
        ),
        (1, 0, 1, 4),
    ),
    "hlsl_shadow": (
        hlsl(
            "uint w, h; shadow.GetDimensions(w, h);"
            "return float4(shadow.SampleCmpLevelZero(state, 0.5, 0.4), shadow.SampleCmp(state, 0.5, 0.6), w, h);",
            "Texture2D<float> shadow : register(t0); SamplerComparisonState state : register(s1);",
        ),
        (1, 0, 4, 4),
    ),
    "read_only_image": (
        glsl(
            "o = vec4(255 * imageLoad(image, ivec2(i1, 2)).xy, imageSize(image));",
            "layout(binding = 0, rgba8) readonly uniform image2D image;",
        ),
        (1, 2, 4, 4),
    ),
    # Code
    "specialized": (
        glsl(
            "float a[N + 1]; a[N] = 7; o = vec4(M * 2, V.y, a[N], ON ? g : 0);",
            "layout(constant_id = 0) const int N = 2; layout(constant_id = 1) const int M = 4;"
            "layout(constant_id = 2) const bool ON = true; const ivec2 V = ivec2(1, M + 1); int g = M - 1;",
        ),
        (8, 5, 7, 3),
    ),
    "modf": (glsl("vec2 whole; o.xy = modf(vec2(2.25, -1.5) * one, whole); o.zw = whole;"), (0.25, -0.5, 2, -1)),
    "frexp": (
        glsl("ivec2 e; o.xy = frexp(vec2(-12, 0) * one, e); o.zw = vec2(e.x, ldexp(one, e.x));"),
        (-0.75, 0, 4, 16),
    ),
    "inverse": (
        glsl(
            "mat4 m = mat4(2, 1, 0, 3, 0, 4, 1, 1, 5, 0, 1, 2, 1, 1, 3, 1) * one; vec4 v = vec4(1, 2, 3, 4);"
            "o = inverse(m) * (m * v) + vec4(inverse(mat3(m)) * (mat3(m) * v.xyz), "
            "(inverse(mat2(m)) * (mat2(m) * v.xy)).y);"
        ),
        (2, 4, 6, 6),
    ),
    "outer_product": (
        glsl("o = vec4(outerProduct(vec3(1, 2, 3) * one, vec2(4, 5))[1], determinant(mat2(one, 2, 3, 4)));"),
        (5, 10, 15, -2),
    ),
    "carry": (
        glsl("uint c, b; o.xy = vec2(uaddCarry(~0u, 3 * u1, c), usubBorrow(u1, 2u, b) >> 30); o.zw = vec2(c, b);"),
        (2, 3, 1, 1),
    ),
    "bits": (
        glsl("o = vec4(bitCount(7 * u1), findMSB(8 * u1), findLSB(-4 * i1), bitfieldExtract(-8 * i1, 2, 3));"),
        (3, 3, 2, -2),
    ),
    "more_bits": (
        glsl("o = vec4(bitfieldInsert(u1, 3u, 2, 2), bitfieldReverse(u1 << 30), findMSB(-8 * i1), findLSB(0 * u1));"),
        (13, 2, 2, -1),
    ),
    "signs": (
        glsl("o = vec4(-7 * i1 >> 1, (u1 << i1) + 1, abs(-3 * i1) * sign(-i1), clamp(5 * u1, 0u, 4u));"),
        (-4, 3, -3, 4),
    ),
    "remainders": (
        glsl("o = vec4(mod(-5.0 * one, 3.0), 7 * i1 % 4, roundEven(2.5 * one), fma(one, 2.0, 3.0));"),
        (1, 3, 2, 5),
    ),
    "large_remainders": (
        glsl("o = vec4(ivec3(2000000001, 16777217, 12) * i1 % ivec3(1000, 2, 4), 2147483647 * i1 % 10);"),
        (1, 1, 0, 7),
    ),
    "vector_logic": (
        hlsl("bool2 a = float2(0, 2) > one, b = float2(2, 2) > one; return float4(and(a, b), or(a, !b));"),
        (0, 1, 0, 1),
    ),
    "hlsl_numbers": (
        hlsl("return float4(fmod(-5 * one, 3), -7 * i1 % 4, countbits(7 * i1), firstbithigh(8 * u1));"),
        (-2, -3, 3, 3),
    ),
    "packing": (
        glsl("o = vec4(unpackHalf2x16(packHalf2x16(vec2(one, 2))), 255 * unpackUnorm4x8(0x0403u * u1).xy);"),
        (1, 2, 3, 4),
    ),
    "not_a_number": (
        glsl("float zero = one - 1; o = vec4(isnan(one), isinf(one / zero), any(bvec2(one > 2, true)), 0);"),
        (0, 1, 1, 0),
    ),
    "infinities": (
        glsl(
            "const vec2 far = vec2(1.0 / 0.0, 1); float n = far[i1 - 1] * (one - 1);"
            "o = vec4(min(-1.0 / 0.0, one) < -1e38, far[i1], n != n, n == n);"
        ),
        (1, 1, 1, 0),
    ),
    "scalar_geometry": (
        glsl(
            "o = vec4(refract(-one, one, 0.5), reflect(2 * one, one), normalize(-3 * one), faceforward(2, one, one));"
        ),
        (-1, -2, -1, -2),
    ),
    "indexed_texture": (hlsl("return 255 * tex[uint2(u1, 2)];", "Texture2D tex;"), (1, 2, 0, 1)),
    "row_major_array": (
        glsl("mat4 m[2] = b.m; o = m[i1][1];", "layout(binding = 0, row_major) uniform B { mat4 m[2]; } b;"),
        (17, 21, 25, 29),
    ),
    "choices": (
        glsl(
            "S a = S(vec2(1, 2), 3), b = S(vec2(4, 5), 6); S c = one > 0 ? a : b; vec2 p = vec2(7), q = vec2(8);"
            "o = vec4(c.v.y, c.f, (one > 2 ? p : q).x, mix(p, q, bvec2(one > 0)).y); if (one > 2) discard;",
            "struct S { vec2 v; float f; };",
        ),
        (2, 3, 8, 8),
    ),
    "control_flow": (
        glsl(
            "o = vec4(0); switch (i1) { case 1: o.x += 1; case 2: o.x += 2; break; default: o.x = 9; }"
            "int i = 0; do { if (++i == 2) continue; o.y += i; } while (i < 4);"
            "const float table[3] = float[](5, 6, 7); o.z = table[i1]; twice(o.z, o.w);",
            "void twice(inout float a, out float b) { b = a; a *= 2; }",
        ),
        (3, 8, 12, 6),
    ),
    "awkward_names": (
        glsl(
            "float lerp = 1, frac = 2, float4 = 3, kernel = fract(lerp) + mix(0, 4, lerp), line = 0;"
            "o = vec4(lerp, frac, float4, kernel + line + min.max) + 0 * texture(noise, vec2(0));",
            "layout(binding = 0) uniform length { float max; } min; layout(binding = 1) uniform sampler2D noise;",
        ),
        (1, 2, 3, 4),
    ),
}
"""Each with the color that it draws."""


def fragment(line, declarations=""):
    return glsl(f"o = vec4(0);\n{line} // HERE\n", declarations)


def declared(declaration, use):
    return glsl(f"o = vec4({use});", f"{declaration} // HERE")


def vertex(line, declarations=""):
    return glsl("o = vec4(0);", "", f"{line} // HERE\n", declarations)


def compute(line, declarations=""):
    head = f"{HEAD}{declarations}\nlayout(local_size_x = 4) in; layout(set = 1, binding = 0) buffer R {{ uint r[]; }};"
    return {"comp": f"{head}\nvoid main() {{\n{line} // HERE\n}}"}


def enable(name):
    return f"#extension {name} : require\n"


def image(type, layout="rgba8", access=""):
    return f"layout(binding = 0, {layout}) {access} uniform {type} image; // HERE"


def varying(qualifier):
    return glsl(
        "o = v;",
        f"layout(location = 0) {qualifier} in vec4 v; // HERE",
        "v = vec4(0);",
        "layout(location = 0) out vec4 v;",
    )


ARITHMETIC = enable("GL_EXT_shader_explicit_arithmetic_types")
FEATURES = {
    "compute": {"comp": f"{HEAD}void main() {{}} // HERE"},
    "other_stage": {
        "geom": f"{HEAD}layout(points) in; layout(points, max_vertices = 1) out;\nvoid main() {{}} // HERE"
    },
    "no_position": {"vert": f"{HEAD}void main() {{}} // HERE"},
    "bits8": fragment("o.x = float(int8_t(i1) + int8_t(1));", ARITHMETIC),
    "bits16": fragment("o.x = float(float16_t(one) * float16_t(one));", ARITHMETIC),
    "bits64": fragment("o.x = float(double(one) / 3.0lf);"),
    "nested_array": fragment("float a[2][2] = float[][](float[](1, one), float[](3, 4)); o.x = a[i1][i1];"),
    "bit_functions": fragment("o.x = bitCount(i1);"),
    "carry": fragment("uint c; o.x = uaddCarry(u1, u1, c);"),
    "wide_product": fragment("uint h, l; umulExtended(u1, u1, h, l); o.x = h;"),
    "exponent": fragment("int e; o.x = frexp(one, e) + ldexp(one, e);"),
    "pack4x8": fragment("o = unpackSnorm4x8(packUnorm4x8(vec4(one)));"),
    "pack2x16": fragment("o.xy = unpackSnorm2x16(packUnorm2x16(vec2(one)));"),
    "fine_derivative": fragment("o.x = dFdxFine(one) + fwidthCoarse(one);"),
    "compute_derivative": compute(
        "r[0] = uint(dFdx(float(r[1])));",
        enable("GL_NV_compute_shader_derivatives") + "layout(local_size_x = 4, derivative_group_linearNV) in; // HERE",
    ),
    "subgroups": fragment("o.x = subgroupAdd(one);", enable("GL_KHR_shader_subgroup_arithmetic")),
    "storage_buffer": declared(f"{STORAGE} B {{ vec4 v; }} b;", "b.v"),
    "storage_texture": declared(image("image2D", "r32f", "readonly"), "imageLoad(image, ivec2(0))"),
    "graphics_write": fragment("b.v = o;", "layout(binding = 0) buffer B { vec4 v; } b;"),
    "array_length": compute("r[0] = r.length();"),
    "coherent": declared("layout(binding = 0) volatile readonly buffer B { vec4 v; } b;", "b.v"),
    "coherent_image": compute("imageStore(image, ivec2(0), vec4(0));", image("image2D", access="coherent writeonly")),
    "graphics_barrier": vertex("memoryBarrier();"),
    "compare_exchange": compute("r[1] = atomicCompSwap(r[0], 0, 1);"),
    "component_atomic": compute("r[0] = atomicAdd(s[1].y, 1);", "shared uvec2 s[2];"),
    "zeroed_shared": compute("r[0] = s[1];", enable("GL_EXT_null_initializer") + "shared uint s[4] = {};"),
    "nonuniform": fragment(
        "o = texture(many[nonuniformEXT(i1)], vec2(0));",
        enable("GL_EXT_nonuniform_qualifier") + "layout(binding = 0) uniform sampler2D many[2]; // HERE",
    ),
    "compare_1d": fragment(
        "o.x = texture(ramp, vec3(one));", "layout(binding = 0) uniform sampler1DShadow ramp; // HERE"
    ),
    "compare_array_level": fragment(
        "o.x = textureLod(cubes, vec4(one), one, 0);",
        enable("GL_EXT_texture_shadow_lod") + "layout(binding = 0) uniform samplerCubeArrayShadow cubes; // HERE",
    ),
    "bias_1d": fragment("o = texture(ramp, one, one);", "layout(binding = 0) uniform sampler1D ramp; // HERE"),
    "image_atomic": compute(
        "r[0] = imageAtomicAdd(counts, ivec2(0), 1u);", "layout(binding = 0, r32ui) uniform uimage2D counts;"
    ),
    "descriptor_array": declared("layout(binding = 0) uniform sampler2D many[2];", "texture(many[1], vec2(0))"),
    "unbounded_array": glsl(
        "o = texture(many[nonuniformEXT(i1)], vec2(0)); // HERE\n",
        enable("GL_EXT_nonuniform_qualifier") + "layout(binding = 0) uniform sampler2D many[]; // HERE",
    ),
    "buffer_array": declared("layout(binding = 0) uniform B { vec4 v; } b[2];", "b[1].v"),
    "dynamic_descriptor": fragment(
        "o = texture(many[i1], vec2(0));", "layout(binding = 0) uniform sampler2D many[2]; // HERE"
    ),
    "input_attachment": declared(
        "layout(input_attachment_index = 0, binding = 0) uniform subpassInput last;", "subpassLoad(last)"
    ),
    "texel_buffer": declared("layout(binding = 0) uniform samplerBuffer texels;", "texelFetch(texels, 0)"),
    "texture_1d": declared(
        "layout(binding = 0) uniform sampler1D ramp;", "texture(ramp, one) + textureLod(ramp, one, 0)"
    ),
    "texture_1d_array": declared("layout(binding = 0) uniform texture1DArray ramps;", "texelFetch(ramps, ivec2(0), 0)"),
    "cube_array": declared("layout(binding = 0) uniform samplerCubeArray cubes;", "texture(cubes, vec4(one))"),
    "storage_cube": compute("imageStore(image, ivec3(0), vec4(0));", image("imageCube", access="writeonly")),
    "multisampled": declared("layout(binding = 0) uniform sampler2DMS samples;", "texelFetch(samples, ivec2(0), 1)"),
    "multisampled_array": declared("layout(binding = 0) uniform sampler2DMSArray all;", "texelFetch(all, ivec3(0), 1)"),
    "multisampled_storage": compute("imageStore(image, ivec2(0), 1, vec4(0));", image("image2DMS", access="writeonly")),
    "integer_sampling": fragment("o = vec4(texture(ints, vec2(0)));", "layout(binding = 0) uniform usampler2D ints;"),
    "compare_level": fragment("o.x = textureLod(shadow, vec3(0), one);", SHADOW),
    "gather": fragment("o = textureGatherOffset(tex, vec2(0), ivec2(1));", TEX),
    "gather_compare": fragment("o = textureGather(shadow, vec2(0), one);", SHADOW),
    "precise": fragment("precise float p = one * one + one; o.x = p;"),
    "variable_offset": fragment("o = textureGatherOffset(tex, vec2(0), ivec2(i1));", TEX),
    "layer_count": fragment("o.x = textureSize(layers, 0).z;", LAYERS),
    "query_lod": fragment("o.xy = textureQueryLod(tex, vec2(one));", TEX),
    "query_array_lod": fragment("o.xy = textureQueryLod(layers, vec2(one));", LAYERS),
    "query_levels": fragment("o.x = textureQueryLevels(tex) - i1;", TEX),
    "query_samples": fragment(
        "o.x = textureSamples(samples) - i1;", "layout(binding = 0) uniform texture2DMS samples; // HERE"
    ),
    "no_perspective": varying("noperspective"),
    "sample_shading": fragment("o.x = gl_SampleID;"),
    "sample_position": fragment("o.xy = gl_SamplePosition;"),
    "sample_mask": fragment("gl_SampleMask[0] = gl_SampleMaskIn[0] & 1;"),
    "interpolate_at": glsl(
        "o = interpolateAtCentroid(v); // HERE\n",
        "layout(location = 0) in vec4 v;",
        "v = vec4(0);",
        "layout(location = 0) out vec4 v;",
    ),
    "dual_source": glsl("o = second = vec4(one);", "layout(location = 0, index = 1) out vec4 second; // HERE"),
    "early_tests": glsl("o = vec4(0);", "layout(early_fragment_tests) in; // HERE"),
    "point_size": vertex("gl_PointSize = 4;"),
    "point_coord": fragment("o.xy = gl_PointCoord;"),
    "clip_distance": vertex("gl_ClipDistance[0] = 1;"),
    "clip_distance_input": glsl("o = vec4(gl_ClipDistance[0]); // HERE\n", "", "gl_ClipDistance[0] = 1; // HERE\n"),
    "cull_distance": vertex("gl_CullDistance[0] = 1;"),
    "layer": vertex("gl_Layer = 1;", enable("GL_ARB_shader_viewport_layer_array")),
    "primitive_id": fragment("o.x = gl_PrimitiveID - i1;"),
    "helper": fragment("o.x = float(gl_HelperInvocation);"),
    "workgroup_count": compute("r[0] = gl_NumWorkGroups.x;"),
    "base_vertex": vertex("gl_Position.x += gl_BaseVertex + gl_BaseInstance;"),
    "draw_index": vertex("gl_Position.x += gl_DrawID;"),
    "relative_vertex": {
        "slang": '[shader("vertex")] float4 vs(uint i : SV_VertexID) : SV_Position { return i; } // HERE'
    },
    "relative_instance": {
        "slang": '[shader("vertex")] float4 vs(uint i : SV_InstanceID) : SV_Position { return i; } // HERE'
    },
    "buffer_address": fragment(
        "o = p.to.v;",
        enable("GL_EXT_buffer_reference") + f"layout(buffer_reference) buffer T {{ vec4 v; }}; {PUSH} P {{ T to; }} p;",
    ),
    "ray_query": fragment("rayQueryEXT query; o.x = float(rayQueryProceedEXT(query));", enable("GL_EXT_ray_query")),
    "multiview": vertex("gl_Position.x += gl_ViewIndex;", enable("GL_EXT_multiview")),
    "sparse": fragment("o.x = sparseTextureARB(tex, vec2(0), o);", enable("GL_ARB_sparse_texture2") + TEX),
}
"""A use of each feature that some API lacks. An error must be at a line that says HERE."""

OTHERS = {
    "barriers": compute(
        "s[gl_LocalInvocationIndex] = gl_WorkGroupSize.x; memoryBarrierShared(); groupMemoryBarrier(); memoryBarrier();"
        "if (r[1] == 0) barrier(); r[gl_GlobalInvocationID.x] = s[0] + gl_WorkGroupID.x + gl_LocalInvocationID.x;",
        "shared uint s[4];",
    ),
    "atomics": compute(
        "r[1] = atomicAdd(r[0], 1) + atomicMax(s, -1) + atomicExchange(c.n, 2); r[0] = c.n + s;",
        "shared int s; layout(binding = 0) buffer C { vec3 v; int n; } c;",
    ),
    "atomic_words": compute(
        "atomicAdd(c.n[r[0]], 1); c.v = c.v.zyx;",
        "layout(binding = 0, scalar) coherent buffer C { float f; vec3 v; uint n[]; } c;",
    ),
    "atomics_copied_whole": compute(
        "S own = s; atomicAdd(s.n[1], own.n[0]); own.f = 1; s = own; r[0] = s.n[r[1]];",
        "struct S { uint n[2]; float f; }; shared S s;",
    ),
    "hint_to_unroll": fragment(
        "[[unroll]] for (int i = 0; i < int(gl_FragCoord.x); i++) o += sin(o + i);",
        enable("GL_EXT_control_flow_attributes"),
    ),
    "overloads": fragment(
        "o = get(tex) + get(apart, state);",
        TEX + "layout(binding = 2) uniform texture2D apart; layout(binding = 3) uniform sampler state;"
        "vec4 get(sampler2D s) { return texture(s, vec2(0)); }"
        "vec4 get(texture2D t, sampler s) { return texture(sampler2D(t, s), vec2(0)); }",
    ),
    "large_constant_id": declared("layout(constant_id = 70000) const float F = 1;", "F"),
    "needless_nonuniform": fragment("o.x = nonuniformEXT(i1);", enable("GL_EXT_nonuniform_qualifier")),
    "specialized_size": compute("s[r[0]] = 1; r[0] = s[1];", "layout(local_size_y_id = 3) in; shared uint s[8];"),
    "write_only_buffer": compute("w.v = 1;", "layout(binding = 0) writeonly buffer W { uint v; } w;"),
    "written_image": compute("imageStore(image, imageSize(image) - 1, vec4(0));", image("image2D")),
    "changed_image": compute("imageStore(image, ivec2(0), imageLoad(image, ivec2(0)));", image("image2D")),
    "changed_r32": compute("imageStore(image, ivec3(0), imageLoad(image, ivec3(0)));", image("image2DArray", "r32f")),
    "rare_format": compute("imageStore(image, ivec3(0), vec4(0));", image("image3D", "rg16f", "writeonly")),
    "no_format": compute(
        "imageStore(image, ivec2(0), vec4(0));", "layout(binding = 0) writeonly uniform image2D image; // HERE"
    ),
    "depth_output": fragment(
        "gl_FragDepth = gl_FrontFacing ? 0.5 : 1.0;", "layout(depth_greater) out float gl_FragDepth;"
    ),
    "output_array": glsl("o = vec4(0); more[0] = 1; more[1] = 2;", "layout(location = 1) out float more[2];"),
    "matrix_input": vertex(
        "gl_Position *= m * a[gl_InstanceIndex];",
        "layout(location = 0) in mat4 m; layout(location = 4) in float a[2]; invariant gl_Position;",
    ),
    "per_sample": varying("sample"),
    "cubes_and_volumes": declared(
        "layout(binding = 0) uniform samplerCube cube; layout(binding = 1) uniform sampler3D volume;"
        "layout(binding = 2) uniform samplerCubeShadow around; "
        "layout(binding = 3) uniform sampler2DArrayShadow cascades;",
        "texture(cube, vec3(1)) + textureLod(volume, vec3(0), 1) + texture(around, vec4(1)) + "
        "texture(cascades, vec4(0))",
    ),
    "compared_and_sampled": declared(
        APART + "layout(binding = 3) uniform samplerShadow less;",
        "texture(sampler2D(tex, state), vec2(0)) + texture(sampler2DShadow(tex, less), vec3(0))",
    ),
    "unused_oddities": glsl(
        'o = vec4(0); debugPrintfEXT("%f", one);',
        enable("GL_EXT_debug_printf")
        + "layout(binding = 0) uniform sampler1DArray a; layout(binding = 1) uniform sampler2D b[3];"
        "layout(binding = 2) buffer C { double d; }; layout(binding = 3, rg8) uniform image2D d2;",
    ),
    "two_textures_at_a_binding": declared(
        "layout(binding = 0) uniform sampler2D a; layout(binding = 0) uniform sampler2D b;",
        "texture(a, vec2(0)) + texture(b, vec2(0))",
    ),
    "large_block": declared("layout(binding = 0) uniform B { vec4 v[512]; } b;", "b.v[i1]"),
    "high_binding": declared("layout(binding = 2000) uniform B { vec4 v; } b;", "b.v"),
    "hlsl_discard": hlsl("clip(one - 2); return ddx(p);"),
    "hlsl_raw_buffer": {
        "comp.hlsl": "RWByteAddressBuffer raw : register(u0); RWStructuredBuffer<int> ints : register(u1); "
        "groupshared float s[2];"
        "[numthreads(2, 1, 1)] void main(uint i : SV_GroupIndex) { uint old; raw.InterlockedAdd(0, 1, old); s[i] = old;"
        "GroupMemoryBarrierWithGroupSync(); InterlockedMin(ints[0], -1); raw.Store2(8, raw.Load2(16) + s[0]); }"
    },
    "file_of_three": {
        "slang": "RWStructuredBuffer<uint> counters;\n"
        '[shader("vertex")] float4 vs(float4 p : POSITION) : SV_Position { return p; }\n'
        '[shader("fragment")] float4 fs() : SV_Target { return 1; }\n'
        '[shader("compute")] [numthreads(1, 1, 1)] void cs() { counters[0] = 1; }'
    },
}
"""More that must load wherever it builds."""


def files(samples):
    return {
        f"{name}.{extension}": text + "\n" for name, stages in samples.items() for extension, text in stages.items()
    }


ALL_DRAWS = files({f"draw_{name}": stages for name, (stages, _) in DRAWS.items()})
ALL = ALL_DRAWS | files(FEATURES | OTHERS)


def build(folder, apis, config="", sources=ALL):
    """Returns the errors by program. The outputs are in `folder`/out."""
    folder.mkdir(parents=True, exist_ok=True)
    config = f"project.name = 'tried'\nproject.output = 'out'\ncompile.apis = {apis}\n{config}"
    for name, text in {**sources, "shaderpipe.toml": config}.items():
        (folder / name).write_text(text, encoding="utf-8")
    errors = {}
    for each in shaderpipe.build(folder).diagnostics:
        if each.severity == "error":
            errors.setdefault(each.program, []).append(each)
    return errors


if __name__ == "__main__":
    build(Path(sys.argv[1], "direct3d"), ["direct3d"])
    build(Path(sys.argv[1], "sdl3"), ["sdl3", "direct3d"], "compile.optimize = 'performance'", ALL_DRAWS)
