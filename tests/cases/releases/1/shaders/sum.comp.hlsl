struct Particle { float3 position; float mass; };
[[vk::binding(0)]] RWStructuredBuffer<Particle> particles;
[[vk::binding(1)]] ByteAddressBuffer weights;
[numthreads(64, 1, 1)] void main(uint i : SV_GroupIndex) {
    particles[i].mass = weights.Load(i * 4) * 0.25 + weights.Load4(0).y;
}
