// make: packing.cso cs_5_0 main
// make: packing_stripped.cso cs_5_0 main stripped

struct Light { float3 direction; bool on; float2 cone; };
struct Rig { Light lights[2]; float after; };

cbuffer Packed : register(b0) {
    float first;
    float2 pair;
    float3 straddler;
    float weights[3];
    float in_padding;
    row_major float2x3 by_rows;
    float after_rows;
    column_major float2x3 by_columns;
    float never_read;
    Rig rig;
    int2 cells[2][2];
    float4x3 bones[2];
    column_major float1x3 one_row;
    uint index;
};

cbuffer Placed : register(b1) {
    float late : packoffset(c2.w);
    float2 early : packoffset(c0.y);
};

float loose;
tbuffer Table : register(t1) { float2 rows[2]; int tag; };

struct Body { float3 position; float2x3 turn; uint flags[2]; Light light; };
StructuredBuffer<Body> bodies : register(t0);
RWStructuredBuffer<float> results : register(u0);

static uint count = 0;
void put(float value) { results[count++] = value; }
void put(float2 values) { put(values.x); put(values.y); }
void put(float3 values) { put(values.xy); put(values.z); }
void put(Light light) { put(light.direction); put(light.on ? 1.0 : 0.0); put(light.cone); }

// Writes out one value from each corner of each layout.
[numthreads(1, 1, 1)]
void main() {
    put(first); put(pair); put(straddler); put(weights[index]); put(weights[2]); put(in_padding);
    put(by_rows[0]); put(by_rows[1]); put(after_rows); put(by_columns[0]); put(by_columns[1]);
    put(rig.lights[index]); put(rig.after); put((float2)cells[1][0]); put(bones[index][3]); put(one_row[0]);
    put(early); put(late); put(loose);
    Body body = bodies[index];
    put(body.position); put(body.turn[0]); put(body.turn[1]); put((float)body.flags[1]); put(body.light);
    put(rows[index]); put((float)tag);
}
