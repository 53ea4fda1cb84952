"""Prints what the package `game` on the path says of its programs."""

import game
from game import mesh

camera = mesh.Camera(exposure=1.5)
camera.view[0][3] = 4.0
print(sorted(game.PROGRAMS), bytes(camera).hex(), mesh.Camera.offset_of("normal"), mesh.Draw().nbytes)
print(mesh.bindings.camera.dynamic, mesh.inputs.shade.format, mesh.constants.GAMMA.default, hex(mesh.LAYOUT_HASH))
for values in mesh.program.variants():
    shaders = mesh.program.select(values)
    print(values, shaders["frag"].entry, bytes(shaders["frag"].code[:4]), shaders.layout.push_size)
print(game.Reloader().poll())
