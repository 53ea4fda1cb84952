// make: refused_model_3.cso ps_3_0 main

float4 main() : COLOR { return 1; }
