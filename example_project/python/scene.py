"""The scene, drawn with wgpu. Every offset, binding number and layout comes from the generated package `game`."""

from math import cos, sin, tau

import numpy as np
from game import Reloader, marble, mesh, sky
from gpu import HEIGHT, WIDTH, Screen, device

TEXTURE_SIZE = (1024, 256)
RINGS, SIDES = 240, 32


def rotation(pitch, yaw):
    """Matrices are given by rows, however the shader stores them."""
    about_x = [[1, 0, 0], [0, cos(pitch), -sin(pitch)], [0, sin(pitch), cos(pitch)]]
    about_y = [[cos(yaw), 0, sin(yaw)], [0, 1, 0], [-sin(yaw), 0, cos(yaw)]]
    return np.matmul(about_x, about_y)


# mesh.Frame and sky.Frame are one type, so one value serves both programs.
FRAME = mesh.Frame(
    view=rotation(0.01, 0), eye=(0, 0.7, 9), exposure=1.3, to_sun=(0.36, 0.075, -1), lens=(0.3 * WIDTH / HEIGHT, 0.3)
)
MARBLE = marble.Marble(size=TEXTURE_SIZE, swirl=0.38, vein_width=0.24)
OBJECTS = [
    mesh.Object(turn=rotation(0, 0.35), center=(-0.9, 1.4, -0.5), size=0.45, tint=(0.02, 0.42, 0.36)),
    mesh.Object(turn=rotation(0, -0.3), center=(2.5, 0.9, -5), size=0.27, tint=(0.9, 0.8, 0.75)),
    mesh.Object(turn=rotation(0, 0.7), center=(-5.8, 1.0, -5), size=0.3, tint=(0.55, 0.03, 0.06)),
]


def knot():
    """A tube around a trefoil knot, as one triangle strip."""
    ring, side, edge = np.indices((RINGS, SIDES + 1, 2)).reshape(3, -1, 1)
    u, v = (ring + edge) / RINGS, side / SIDES
    c2, s2, c3, s3 = np.cos(2 * tau * u), np.sin(2 * tau * u), np.cos(3 * tau * u), np.sin(3 * tau * u)
    radius = 2 + c3
    out = np.hstack([c3 * s2, c3 * c2, s3])
    across = np.hstack([2 * radius * s3 * s2 + 3 * c2, 2 * radius * s3 * c2 - 3 * s2, -2 * radius * c3])
    around = tau * (v % 1)  # so that the two sides of the seam meet exactly
    normal = np.cos(around) * out + np.sin(around) * across / np.hypot(2 * radius, 3)

    vertices = np.zeros(len(u), mesh.VertexInput.dtype)
    vertices["position"] = np.hstack([radius * s2, radius * c2, s3]) + 0.62 * normal
    vertices["normal"] = normal
    vertices["uv"] = np.hstack([4 * u, v])
    return vertices


class Pass:
    """One variant of one program, with its resources by their names in the shader."""

    def __init__(self, screen, module, variant, **resources):
        self.screen, self.module, self.variant = screen, module, variant
        layout = module.layout
        groups = [device.create_bind_group_layout(entries=entries) for entries in layout.wgpu_bind_group_layouts()]
        self.layout = device.create_pipeline_layout(bind_group_layouts=groups, immediate_size=layout.push_size)
        self.set = layout.bindings[0].set  # each of these programs has a single set
        self.group = device.create_bind_group(layout=groups[self.set], entries=layout.wgpu_bind_group(**resources))
        self.load()

    def load(self):
        """A safe reload changes no layout, so only the pipeline is made again."""
        shaders = self.module.shaders(**self.variant)
        if "comp" in shaders:
            compute = shaders.wgpu_stage(device, "comp")
            self.pipeline = device.create_compute_pipeline(layout=self.layout, compute=compute)
        else:
            buffers = [shaders.layout.wgpu_vertex_buffer()] if shaders.layout.attributes else []
            vertex = {**shaders.wgpu_stage(device, "vert"), "buffers": buffers}
            self.pipeline = self.screen.pipeline(self.layout, vertex, shaders.wgpu_stage(device, "frag"))

    def bind(self, commands):
        commands.set_pipeline(self.pipeline)
        commands.set_bind_group(self.set, self.group)


class Scene:
    def __init__(self):
        self.screen = screen = Screen()
        self.reloader = Reloader()
        vertices = knot()
        self.vertices, self.vertex_count = device.create_buffer_with_data(data=vertices, usage="VERTEX"), len(vertices)
        frame = device.create_buffer_with_data(data=FRAME, usage="UNIFORM")
        usage = "STORAGE_BINDING|TEXTURE_BINDING"
        stone = device.create_texture(size=(*TEXTURE_SIZE, 1), format="rgba8unorm", usage=usage).create_view()
        repeating = device.create_sampler(
            address_mode_u="repeat", address_mode_v="repeat", min_filter="linear", mag_filter="linear"
        )

        self.marble = Pass(screen, marble, {}, canvas=stone)
        self.sky = Pass(screen, sky, {}, frame=frame)
        self.meshes = [
            Pass(screen, mesh, {"MIRRORED": mirrored}, frame=frame, stone=stone, repeating=repeating)
            for mirrored in (False, True)
        ]

    def reload(self):
        """Takes whatever `shaderpipe watch` has built since the last frame, and says whether a pipeline changed."""
        swapped = False
        for change in self.reloader.poll():
            if not change.safe:
                print(f"refused {change.program.name}: {change.error}")
                continue
            for each in (self.marble, self.sky, *self.meshes):
                if each.module.program is change.program:
                    each.load()
            print(f"reloaded {change.program.name}")
            swapped = True
        return swapped

    def draw(self):
        encoder = device.create_command_encoder()

        commands = encoder.begin_compute_pass()
        self.marble.bind(commands)
        commands.set_immediates(0, MARBLE, 0, MARBLE.nbytes)
        (width, height), (x, y, _) = TEXTURE_SIZE, marble.WORKGROUP_SIZE
        commands.dispatch_workgroups((width + x - 1) // x, (height + y - 1) // y)
        commands.end()

        commands = self.screen.begin(encoder)
        self.sky.bind(commands)
        commands.draw(3)
        commands.set_vertex_buffer(0, self.vertices)
        for each in self.meshes:
            each.bind(commands)
            for placed in OBJECTS:
                commands.set_immediates(0, placed, 0, placed.nbytes)
                commands.draw(self.vertex_count)
        commands.end()

        return self.screen.finish(encoder)
