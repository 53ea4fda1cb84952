// make: buffers.cso cs_5_0 Buffers
// make: images.cso cs_5_0 Images
// make: layers.cso ps_5_0 Layers

struct Hit { uint thread; float2 place; };
ByteAddressBuffer words : register(t0);
StructuredBuffer<float2> places : register(t1);
RWByteAddressBuffer totals : register(u0);
AppendStructuredBuffer<Hit> hits : register(u1);
RWStructuredBuffer<uint> sizes : register(u2);

[numthreads(4, 1, 1)]
void Buffers(uint thread : SV_GroupIndex) {
    uint word = words.Load(4 * thread);
    totals.InterlockedAdd(4, word);
    if (word & 1) {
        Hit hit = { thread, places[thread] };
        hits.Append(hit);
    }
    uint bytes, count, stride;
    words.GetDimensions(bytes);
    places.GetDimensions(count, stride);
    sizes[thread] = thread == 0 ? bytes : thread == 1 ? count : stride;
}

Buffer<float4> texels : register(t0);
RWTexture2D<float4> canvas : register(u0);
globallycoherent RWTexture2D<uint> counts : register(u1);
RWBuffer<float4> written : register(u2);

[numthreads(8, 8, 1)]
void Images(uint2 at : SV_DispatchThreadID) {
    canvas[at] += texels[at.x];
    InterlockedAdd(counts[at], 1);
    written[at.x] = 1;
}

Texture2D layers[3] : register(t4);
float4 Layers(float4 at : SV_Position) : SV_Target2 { return layers[0][at.xy] + layers[2][at.xy]; }
