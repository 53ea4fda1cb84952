// make: scene_fxc.cso vs_5_0 main
// wine: scene_wine.cso vs_5_0 main

struct Light { float3 direction; float power; float2 cone; };
cbuffer Scene : register(b0) { float4x4 view; Light lights[2]; row_major float3x3 turn; float after; };

void main(float3 corner : POSITION, float3 unread : NORMAL, out float4 position : SV_Position, out float2 cone : CONE) {
    position = mul(view, float4(corner, 1));
    cone = lights[1].cone + after;
}
