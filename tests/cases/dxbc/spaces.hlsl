// make: spaces.cso ps_5_1 Spaces
// make: refused_array.cso ps_5_1 Table

struct Look { float4 tint; float2 scale; };
ConstantBuffer<Look> look : register(b3, space1);
Texture2D map : register(t5, space2);
SamplerState smooth : register(s1, space2);
float4 Spaces(float2 uv : TEXCOORD) : SV_Target { return map.Sample(smooth, uv * look.scale) * look.tint; }

Texture2D table[8] : register(t0);
float4 Table(uint index : INDEX) : SV_Target { return table[index][uint2(0, 0)]; }
