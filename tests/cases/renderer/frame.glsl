#define SLOT_SUM 0
const uint SLOT_DRAW = SLOT_SUM + 1, SLOT_RAYS = SLOT_DRAW + 4;

layout(set = 0, binding = 0) uniform Frame { float scale; } frame;
layout(set = 0, binding = 1) buffer Results { float results[]; };
layout(set = 0, binding = 2) uniform accelerationStructureEXT scene;

layout(set = 1, binding = 0) readonly buffer HeapData { float value; } heapData[];
layout(set = 1, binding = 0) uniform HeapConstants { float value; } heapConstants[];
layout(set = 1, binding = 1) readonly buffer Table { float value; } tables[];
