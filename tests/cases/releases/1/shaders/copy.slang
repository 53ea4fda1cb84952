struct Handles { Texture2D.Handle source; RWStructuredBuffer<float4>.Handle target; };
[[vk::push_constant]] Handles handles;
[shader("compute")] [numthreads(1, 1, 1)] void main() { handles.target[0] = handles.source.Load(int3(0)) * 0.25; }
