struct Payload { vec3 color; float value; uint depth; };
