"""A shader that DXC compiles for each row of the table of differences. `//!` marks the line of a diagnostic."""

from typing import NamedTuple

from shaderpipe.config.settings import Compiler
from support.jobs import make_job


class Sample(NamedTuple):
    key: str
    stage: str
    text: str
    flags: tuple[str, ...] = ()
    shifts: tuple[tuple[str, int], ...] = ()

    def job(self, compiler=None, **fields):
        compiler = (compiler or Compiler())._replace(flags=self.flags)
        return make_job(self.text, self.stage, compiler=compiler, register_shifts=self.shifts, **fields)

    @property
    def line(self):
        return self.text[: self.text.index("//!")].count("\n") + 1


def compute(key, body, before="", flags=()):
    """The body has `a` and `b`, `i` and `u` to read, and `o` to write."""
    text = f"""{before}
        struct Given {{ float4 a, b; int4 i; uint4 u; }};
        [[vk::binding(0)]] StructuredBuffer<Given> given;
        [[vk::binding(1)]] RWStructuredBuffer<float> o;
        [numthreads(1, 1, 1)] void main() {{
            float4 a = given[0].a, b = given[0].b; int4 i = given[0].i; uint4 u = given[0].u;
            {body}
        }}"""
    return Sample(key, "comp", text, flags)


def pixel(key, value, before="", inputs="float2 uv : UV", **fields):
    return Sample(key, "frag", f"{before}\nfloat4 main({inputs}) : SV_Target {{ return {value}; }}", **fields)


def hull(key, point, constants="", parameters="", value="1"):
    text = f"""
        struct P {{ {point} }};
        struct K {{ float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; {constants}
        }};
        K levels({parameters}) {{ K k = (K)0; k.edges[1] = {value}; return k; }}
        [domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")] [outputcontrolpoints(3)]
        [patchconstantfunc("levels")]
        P main(InputPatch<P, 3> points, uint at : SV_OutputControlPointID) {{ return points[at]; }}"""
    return Sample(key, "tesc", text)


def geometry(key, before, parameters, body):
    text = f"{before}\n[maxvertexcount(1)] void main({parameters}, inout PointStream<V> s) {{ {body} }} //!"
    return Sample(key, "geom", text)


NARROW = "cbuffer C { half3 lift; half gain; min16float2 at; min16uint n; min12int m; float tail; };"
MATRICES = """
    typedef float3x4 Before;
    #pragma pack_matrix(row_major)
    typedef float3x4 After;
    cbuffer C { Before a; After b; column_major float3x4 c; matrix m; float3x4 p[2]; };
    StructuredBuffer<float3x4> s;
    #pragma pack_matrix(column_major)
    cbuffer D { Before d; After e; After q[2]; };"""
PLACED = "[[vk::location(2)]] float3 at : AT;"
PLACED_CONSTANTS = "[[vk::location(7)]] float z : Z; [[vk::location(0)]] float y : Y;"

SAMPLES = [
    pixel("half", "half4(lift * gain, at.y + n + m) * tail * 0.5h", NARROW, "half2 uv : UV"),
    pixel("half", "gain + at.y", "cbuffer C { half gain, pad; min16float2 at; };", flags=("-enable-16bit-types",)),
    compute(
        "half",
        """float3 half = a.xyz; half3 h = half * (half.x + 1); uint dword = u.x;
        o[0] = square(a.x) + square(h.y) + dword;""",
        """typedef half real; real square(real x) { return x * x; } float square(float x) { return x * x; }
        half idle(half x) { return 1; } float idle(float x) { return msad4(1, 2, 3).x; }""",
    ),
    pixel("sampler", "t.Sample(s, uv) * (dword)uv.x", "sampler s; Texture2D t;"),
    compute("enum", "Kind k = Y; o[0] = (int)k; o[1] = (int)Kind::Z + (i.x == Y);", "enum Kind { X, Y = 2, Z };"),
    pixel("macros", "__SHADER_TARGET_STAGE - __SHADER_STAGE_VERTEX + __SPIRV_MINOR_VERSION__ * __SHADER_TARGET_MAJOR"),
    pixel("pack-matrix", "a[1] + b[1] + c[1] + m[1] + p[1][2] + s[1][2] + d[1] + e[1] + q[1][2]", MATRICES),
    pixel("pack-matrix", "m[1] + k[1]", "cbuffer C { float3x4 m; column_major float3x4 k; };", flags=("-Zpr",)),
    pixel("row-major", "bones[1][2] + tail", "cbuffer C { row_major float3x4 bones[2]; float tail; };"),
    pixel("row-major", "m[2]", "#define ROWS row_major\ntypedef ROWS float3x4 M; cbuffer C { M m; };"),
    pixel(
        "row-major",
        "first(bones)",
        "cbuffer C { row_major float3x4 bones[2]; }; float4 first(float3x4 all[2]) { return all[1][0]; }",
    ),
    pixel("register-c", "x + y + z", "float x : register(c10); float y; float4 z : register(c1);"),
    pixel("implicit-binding", "t.Sample(s, uv) * tint", "Texture2D t; SamplerState s; float4 tint;"),
    pixel(
        "implicit-binding",
        "N::t.Sample(s, uv) + N::g + h + u[uv]",
        "static const int K = 1; namespace N { Texture2D t; float g; } float h; SamplerState s;"
        "[[vk::binding(K + 1)]] Texture2D u;",
    ),
    pixel("implicit-binding", "t[uv]", "cbuffer Empty {}; Texture2D t;"),
    pixel("register", "t.Sample(s, uv)", "Texture2D t : register(space1); SamplerState s : register(space1);"),
    pixel("register", "s.SubpassLoad()", "[[vk::input_attachment_index(0)]] SubpassInput s : register(t5);"),
    compute(
        "counter-binding",
        "kept.Append(next[0]);",
        "[[vk::binding(2), vk::counter_binding(7)]] AppendStructuredBuffer<uint> kept;"
        "[[vk::binding(3)]] StructuredBuffer<uint> next;",
    ),
    pixel(
        "combined",
        "t.Sample(s, uv)",
        "[[vk::combinedImageSampler]] Texture2D t : register(t1);"
        "[[vk::combinedImageSampler]] SamplerState s : register(s1);",
        shifts=(("t", 100), ("s", 200)),
    ),
    Sample(
        "shader-record",
        "rmiss",
        """struct R { float4 tint; }; [[vk::shader_record_ext]] ConstantBuffer<R> record;
        [shader("miss")] void main(inout R hit) { hit.tint = record.tint; }""",
    ),
    compute("precise", "precise float x = a.x * a.y + a.z; o[0] = x;"),
    compute(
        "arithmetic",
        """float e; o[0] = round(i.x + 0.5); o[1] = max(sqrt(-2 - a.x), a.y); o[2] = mad(i.x, i.y, 3);
        o[3] = frexp(a.x, e); o[4] = e; o[5] = dst(a, b).y; o[6] = i.x > 9 ? 0 : f16tof32(f32tof16(a.xy)).y;
        o[7] = (u.xy + 1 << u.zw + 32).y; o[8] = sizeof(S) - 1; o[9] = dot(i, i); o[10] = mad(a.x, a.y, a.z);""",
        "struct S { double d; float f; };",
    ),
    compute(
        "truncation",
        """float3 v = a; v += b; float x = b; float3x3 m = float4x4(a, b, a, b);
        o[0] = v.z + x; o[1] = (a * b.xy).y; o[2] = dot(a, b.xyz); o[3] = float2((float)a, 0).x + third(b);
        o[4] = mul(m, a).y; o[5] = mul(a.xyz, float4x4(a, b, a, b)).w;""",
        "float third(float3 v) { return v.z; }",
    ),
    compute("mixed", "int k = i.x + 3; k *= 1.5; o[0] = k; o[1] = max(i.x - 9, u.x); o[2] = min(i.xy - 9, u.xy).y;"),
    compute("mixed", "int k = i.x + 3; k /= 0.5; o[0] = k;", "#pragma warning(disable : 30081)"),
    compute("raw-matrix", "o[0] = raw.Load<float3x4>(16)[0][1];", "ByteAddressBuffer raw;"),
    compute(
        "loop",
        """for (int k = 0; k < 2; k++) if (k) o[0] += 1; else o[1] += 2;
        [unroll] for (uint k = 0; k < 3; k++) do o[2] += k; while (false);
        int n = 77; if (a.x < 9) { for (int n = 0; n < i.x; n++) { o[3] += n; } o[4] = n; }""",
    ),
    compute(
        "loop",
        "for (int k = 0, n = 2; k < n; k++) s += k; for (int j = 0, n = 3, s = 1; j < n; j++) o[j] = s; o[4] = s;",
        "static float s = 5;",
    ),
    pixel("static-const", "twice", "cbuffer C { float x; }; static const float twice = 2 * x;"),
    Sample(
        "varying-matrix",
        "vert",
        """struct V { float4 p : SV_Position; float4x3 m : M; float3x3 n[2] : N; float z : Z; };
        V main(float4x3 a : A, float4 b : B, float3x3 c : C) { V v = { b, a, { c, -c }, a[3][1] }; return v; }""",
    ),
    geometry("varying-matrix", "struct V { float3x4 m : M; float z : Z; };", "point V v[1]", "s.Append(v[0]);"),
    geometry("varying-matrix", "struct V { float3x3 m : M; float z : Z; };", "line V v[2]", "s.Append(v[1]);"),
    hull("varying-matrix", "float2x3 m : M; float z : Z;"),
    Sample(
        "varying-matrix",
        "vert",
        """struct V { float4 p : SV_Position; float3x3 m : M; }; StructuredBuffer<V> others;
        void fill(out float3x3 m) { m = others[1].m; }
        V main() { V v = (V)0; fill(v.m); return v; }""",
    ),
    Sample(
        "ordinary",
        "vert",
        """struct V { float4 p : SV_Position; uint id : SV_InstanceID; centroid float3 up : UP; };
        V main(V v) { return v; }""",
    ),
    pixel("ordinary", "id + x", inputs="uint id : SV_InstanceID, linear noperspective float x : X"),
    compute(
        "method",
        "Tally t; t.n = 1; t.twice(a.x); o[0] = t.get();",
        """struct Tally {
            float n;
            void twice(float x) { add(x); add(x); }
            void add(float x) { n += x; }
            float get() { return n; }
        };""",
    ),
    pixel("builtin", "helps", inputs='[[vk::builtin("HelperInvocation")]] bool helps : H'),
    Sample(
        "builtin",
        "vert",
        """struct V { float4 p : SV_Position; [[vk::builtin("PointSize")]] float size : PSIZE; };
        V main([[vk::builtin("DrawIndex")]] int draw : D) { V v = { 0.xxxx, float(draw) }; return v; }""",
    ),
    Sample(
        "distance",
        "vert",
        """struct V { float4 p : SV_Position; float far : SV_ClipDistance3; float2 near : SV_ClipDistance0; };
        V main(float4 p : P, out float cull : SV_CullDistance1) { cull = p.w; V v = { p, p.x, p.yz }; return v; }""",
    ),
    pixel("distance", "planes.y", inputs="float3 planes : SV_ClipDistance"),
    Sample(
        "inheritance",
        "vert",
        """struct B { float4 p : SV_Position; float x : X; }; struct V : B { float y : Y; };
        V main(float4 p : P) { V v; v.p = p; v.x = p.x; v.y = p.y; return v; }""",
    ),
    Sample(
        "locations",
        "vert",
        """struct V { float4 p : SV_Position; float x : X; };
        V main(float4 p : P, out float y : Y) { y = p.y; V v = { p, p.x }; return v; }""",
    ),
    hull("locations", "float3 at : POSITION; float2 uv : TEXCOORD; float3 up : NORMAL;"),
    hull("locations", "struct A { float p : P; } a; struct B { float2 p : N; } b;"),
    hull("locations", PLACED, PLACED_CONSTANTS),
    Sample(
        "locations",
        "tese",
        f"""struct P {{ {PLACED} }};
        struct K {{ float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; {PLACED_CONSTANTS} }};
        [domain("tri")]
        float4 main(K k, const OutputPatch<P, 3> p) : SV_Position {{ return k.z - k.y * p[1].at.x; }}""",
    ),
    geometry(
        "geometry-input",
        "struct V { float4 p : SV_Position; };",
        "line float4 ends[2] : SV_Position",
        "V v = { ends[1] }; s.Append(v);",
    ),
    hull("patch-parameter", "float4 p : P;", parameters="uint id : SV_PrimitiveID", value="id"),
    pixel("packing", "b.x", "cbuffer C { float a;\nfloat3 b; //!\n};"),
    pixel("packing", "s[0].b.x", "struct S { float a;\nfloat2 b; //!\n}; StructuredBuffer<S> s;"),
    compute("image-format", "image[u.xy] = a;", "RWTexture2D<float4> image; //!"),
    compute("counter", "kept.Append(1);", "AppendStructuredBuffer<uint> kept : register(u5); //!"),
    hull("patch-constants", "float4 p : P;", "float z : A; //!"),
    pixel("bool-varying", "v.on", "struct V { bool on : ON; }; //!", "V v"),
    Sample("uniform-parameter", "frag", "float4 main(uniform float k : K) : SV_Target { return k; } //!"),
    pixel("template", "twice(uv.x)", "template <typename T> //!\nT twice(T x) { return x + x; }"),
    compute("heap", "Texture2D t = ResourceDescriptorHeap[u.x]; o[0] = t[u.xy].x; //!"),
    compute(
        "inline-spirv", "o[0] = sine(a.x);", '[[vk::ext_instruction(13, "GLSL.std.450")]] float sine(float x); //!'
    ),
    compute("raw-buffer", "vk::RawBufferStore<uint>(uint64_t(u.x), 1); //!"),
    Sample("attribute", "frag", "[[vk::post_depth_coverage]] //!\n[earlydepthstencil] void main() {}"),
    pixel("thin-matrix", "m[0].x", "cbuffer C { float1x3 m; }; //!"),
    compute("counter-method", "o[o.IncrementCounter()] = 1; //!"),
    pixel("texture-buffer", "x", "tbuffer T { float x; }; //!"),
    compute("class", "C c; c.x = a.x; o[0] = c.get();", "class C { float x; float get() { return x; } }; //!"),
    compute("sample-position", "o[0] = t.GetSamplePosition(i.x).x; //!", "Texture2DMS<float4> t;"),
    compute("msad4", "o[0] = msad4(u.x, u.xy, u).y; //!"),
    compute("cast", "float w[4] = (float[4])1; o[0] = w[2]; //!"),
    compute("cast", "T t = (T)a.x; o[0] = t.y; //!", "struct S { float x, y; }; typedef S T;"),
    compute("cast", "struct L { uint x, y; }; o[0] = ((L)~0u).y; //!"),
    compute("half-overload", "o[0] = f(a.x);", "half f(half x) { return 1; } //!\nfloat f(float x) { return 2; }"),
    compute(
        "raw-row-major",
        "o[0] = raw.Load<S>(0).m[0][1]; //!",
        "struct S { row_major float2x3 m; }; ByteAddressBuffer raw;",
    ),
    geometry("base", "struct B { float x : X; }; struct V : B { float y : Y; };", "point V v[1]", "s.Append(v[0]);"),
    Sample(
        "shared-matrix",
        "vert",
        """struct I { float4x4 m[2] : M; }; //!
        StructuredBuffer<I> others;
        float4 main(I own) : SV_Position { return own.m[1][1] + others[0].m[1][1]; }""",
    ),
    pixel("resource-struct", "maps[1].Sample(m.s, uv)", "Texture2D maps[4]; struct M { SamplerState s; }; M m; //!"),
    Sample(
        "raw-width",
        "comp",
        "RWByteAddressBuffer raw; [numthreads(1, 1, 1)] void main() { raw.Store<half>(0, raw.Load<half>(8)); } //!",
        ("-enable-16bit-types",),
    ),
    compute("tail", "o[0] = sizeof(S); //!", "struct I { double d; int i; }; struct S { I inner; int last; };"),
    compute("bit-field", "o[0] = s[0].y;", "struct S { uint x : 1; int y : 1; }; StructuredBuffer<S> s; //!"),
    Sample(
        "quad",
        "comp",
        """RWStructuredBuffer<float> o;
        [numthreads(2, 2, 1)] void main(uint at : SV_GroupIndex) { o[at] = QuadReadAcrossX(o[at]); } //!""",
    ),
    compute(
        "shared-struct",
        "o[0] = pushed.v[1] + bound.v[1];",
        "struct S { float v[2]; }; [[vk::push_constant]] S pushed; ConstantBuffer<S> bound; //!",
        ("-fvk-use-dx-layout",),
    ),
    compute(
        "stride",
        "uint count, stride; s.GetDimensions(count, stride); o[0] = stride; //!",
        "struct S { float a; float3 b; }; StructuredBuffer<S> s;",
        ("-fvk-use-relaxed-layout",),
    ),
]
