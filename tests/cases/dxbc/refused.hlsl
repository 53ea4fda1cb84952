// make: refused_interface.cso ps_5_0 Linked
// make: refused_ordered.cso ps_5_0 Ordered
// make: refused_snapped.cso ps_5_0 Snapped
// make: refused_double.cso ps_5_0 Precise

interface Paint { float4 colour(); };
class Red : Paint { float4 colour() { return float4(1, 0, 0, 1); } };
class Blue : Paint { float4 colour() { return float4(0, 0, 1, 1); } };
Paint paint;
float4 Linked() : SV_Target { return paint.colour(); }

RasterizerOrderedTexture2D<float> order : register(u1);
void Ordered(float4 at : SV_Position) { order[at.xy] += 1; }

float4 Snapped(float4 colour : COLOR) : SV_Target { return EvaluateAttributeSnapped(colour, int2(1, 2)); }

double factor;
float4 Precise() : SV_Target { return (float)(factor * factor); }
