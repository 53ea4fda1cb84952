"""HLSL by libdxcompiler, the library inside dxc."""
