"""The scene, drawn with moderngl. Every unit, block and attribute comes from the generated package `game`."""

import moderngl
import numpy as np
from game import marble, mesh, sky
from world import FRAME, HEIGHT, MARBLE, OBJECTS, TEXTURE_SIZE, WIDTH, knot

GL_SRGB8_ALPHA8, GL_FRAMEBUFFER_SRGB = 0x8C43, 0x8DB9


class Scene:
    def __init__(self):
        # With a window, or on another system than Linux, leave `backend` out.
        self.gl = gl = moderngl.create_context(standalone=True, backend="egl", require=430)
        size = (WIDTH, HEIGHT)
        color = gl.texture(size, 4, samples=4, internal_format=GL_SRGB8_ALPHA8)
        self.screen = gl.framebuffer(color, gl.depth_renderbuffer(size, samples=4))
        self.resolved = gl.framebuffer(gl.texture(size, 4, internal_format=GL_SRGB8_ALPHA8))
        gl.enable_direct(GL_FRAMEBUFFER_SRGB)
        gl.enable(gl.DEPTH_TEST)
        gl.depth_func = "<="

        self.vertices, self.frame, self.pushed = gl.buffer(knot()), gl.buffer(FRAME), gl.buffer(reserve=128)
        self.stone, self.repeating = gl.texture(TEXTURE_SIZE, 4), gl.sampler()
        for module in (marble, sky, mesh):
            self.load(module.program)

    def load(self, program):
        if program is marble.program:
            self.marble = marble.shaders().moderngl_program(self.gl)
        elif program is sky.program:
            self.sky = sky.layout.moderngl_vertex_array(sky.shaders().moderngl_program(self.gl))
        else:
            programs = (mesh.shaders(MIRRORED=each).moderngl_program(self.gl) for each in (False, True))
            self.meshes = [mesh.layout.moderngl_vertex_array(each, self.vertices) for each in programs]

    def draw(self):
        marble.layout.moderngl_bind(canvas=self.stone)
        marble.layout.moderngl_push(self.pushed, MARBLE)
        (width, height), (x, y, _) = TEXTURE_SIZE, marble.WORKGROUP_SIZE
        self.marble.run((width + x - 1) // x, (height + y - 1) // y)
        self.gl.memory_barrier()

        self.screen.use()
        self.screen.clear()
        sky.layout.moderngl_bind(frame=self.frame)
        self.sky.render(vertices=3)
        mesh.layout.moderngl_bind(frame=self.frame, stone=self.stone, repeating=self.repeating)
        for each in self.meshes:
            for placed in OBJECTS:
                mesh.layout.moderngl_push(self.pushed, placed)
                each.render(self.gl.TRIANGLE_STRIP)

        self.gl.copy_framebuffer(self.resolved, self.screen)
        rgba = np.frombuffer(self.resolved.read(components=4), np.uint8).reshape(-1, 4)
        return np.ascontiguousarray(rgba[:, [2, 1, 0, 3]]).data
