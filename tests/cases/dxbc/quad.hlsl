// make: quad_vs.cso vs_5_0 VSMain
// make: quad_ps.cso ps_5_0 PSMain
// make: quad_vs_4_0.cso vs_4_0 VSMain
// make: quad_ps_4_0.cso ps_4_0 PSMain
// make: quad_vs_stripped.cso vs_5_0 VSMain stripped
// make: quad_ps_stripped.cso ps_5_0 PSMain stripped

// As is usual in Direct3D 11, each stage has a buffer of its own at b0.
cbuffer Camera : register(b0) { float4x4 view; float2 scroll; uint pick; };
cbuffer Material : register(b0) { float3 tints[3]; float alpha; };
Texture2D picture : register(t1);
Texture2D unused : register(t2);
SamplerState nearest : register(s0);

// fxc packs `uv` and `fade` into one register, and `gain` and `index` into another.
struct Output {
    float4 position : SV_Position;
    float2 uv : TEXCOORD0;
    float fade : FADE;
    int gain : GAIN;
    uint index : INDEX;
};

// The same semantics, in other registers and components.
struct Input {
    uint index : INDEX;
    int gain : GAIN;
    float fade : FADE;
    float2 uv : TEXCOORD0;
};

Output VSMain(float2 corner : POSITION, float2 uv : TEXCOORD, float3 unread : NORMAL, float fade : FADE) {
    Output o;
    o.position = mul(view, float4(corner, 0, 1));
    o.uv = uv + scroll;
    o.fade = fade;
    o.gain = pick - 3;
    o.index = pick;
    return o;
}

float4 PSMain(Input i) : SV_Target {
    return float4(picture.Sample(nearest, i.uv).rgb * tints[i.index] * (1 + 0.5 * i.gain), alpha * i.fade);
}
