"""Prints the sizes of a block and a shader that came in the wheel."""

from tinted_shaders import tint

block = tint.Tint(colour=(1.0, 0.5, 0.0), strength=2.0)
print(f"Tint: {len(bytes(block))} bytes, SPIR-V: {len(tint.shaders()['frag'].code)} bytes")
