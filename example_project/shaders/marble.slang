// Paints the mesh's texture, which tiles: clouded stone in the color, and veins in alpha.

[[vk::binding(0, 0)]] [format("rgba8")] WTexture2D<float4> canvas;

struct Marble {
    uint2 size;
    float swirl;
    float vein_width;
};
[[vk::push_constant]] ConstantBuffer<Marble> marble;

static const float TURN = 6.2831853;

[shader("compute")]
[numthreads(8, 8, 1)]
void paint(uint3 texel : SV_DispatchThreadID) {
    if (any(texel.xy >= marble.size)) return;

    float2 p = TURN * (float2(texel.xy) + 0.5) / float2(marble.size);
    [ForceUnroll]
    for (int octave = 1; octave <= 7; octave++) {
        p += marble.swirl / octave * sin(octave * p.yx + 1.7 * octave);
    }
    float cloud = 0.6 + 0.3 * sin(2.0 * p.x - p.y) + 0.1 * sin(7.0 * p.y);
    float vein = 1.0 - smoothstep(0.5 * marble.vein_width, marble.vein_width, abs(sin(p.x + p.y)));
    canvas.Store(texel.xy, float4(cloud, cloud, cloud, vein));
}
