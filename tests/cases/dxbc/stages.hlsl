// make: stages_vs.cso vs_5_0 VSMain
// make: stages_hs.cso hs_5_0 HSMain
// make: stages_hs_plain.cso hs_5_0 PassOn
// make: stages_ds.cso ds_5_0 DSMain
// make: stages_gs.cso gs_5_0 GSMain
// make: stages_ps.cso ps_5_0 PSMain

// Each stage leaves its mark on the colour, through values that share a register.
struct Point { float4 position : SV_Position; float2 rg : RG; float b : B; };
struct Patch { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; float2 add : ADD; };

Point VSMain(uint id : SV_VertexID) {
    Point p = { float4(id == 1 ? 3 : -1, id == 2 ? 3 : -1, 0, 1), float2(id == 1 ? 2 : 0, id == 2 ? 2 : 0), 1 };
    return p;
}

Patch Constants(InputPatch<Point, 3> points) {
    Patch patch = { { 1, 1, 1 }, 1, float2(10, 20) * points[2].b };
    return patch;
}

[domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")] [outputcontrolpoints(3)]
[patchconstantfunc("Constants")]
Point HSMain(InputPatch<Point, 3> points, uint id : SV_OutputControlPointID) {
    Point p = points[id];
    p.b += 2;
    return p;
}

// For this fxc writes no control point phase at all.
[domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")] [outputcontrolpoints(3)]
[patchconstantfunc("Constants")]
Point PassOn(InputPatch<Point, 3> points, uint id : SV_OutputControlPointID) { return points[id]; }

[domain("tri")]
Point DSMain(Patch patch, float3 at : SV_DomainLocation, const OutputPatch<Point, 3> points) {
    Point p;
    p.position = points[0].position * at.x + points[1].position * at.y + points[2].position * at.z;
    p.rg = points[0].rg * at.x + points[1].rg * at.y + points[2].rg * at.z + patch.add;
    p.b = points[1].b + 4;
    return p;
}

// A float and an integer in one register, which no Vulkan location can hold.
struct Pixel { float4 position : SV_Position; float2 rg : RG; nointerpolation float b : B; uint more : MORE; };

[maxvertexcount(3)]
void GSMain(triangle Point points[3], inout TriangleStream<Pixel> stream) {
    for (int i = 0; i < 3; i++) {
        Pixel p = { points[i], 8 };
        stream.Append(p);
    }
}

float4 PSMain(Pixel p) : SV_Target { return float4(EvaluateAttributeCentroid(p.rg), p.b + p.more, 1); }
