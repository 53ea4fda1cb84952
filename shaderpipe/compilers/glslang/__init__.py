"""GLSL by the bundled glslang, whose library also holds the bundled SPIRV-Tools."""
