"""The scene, drawn with wgpu. Every offset, binding number and layout comes from the generated package `game`."""

from game import marble, mesh, sky
from gpu import Screen, device
from world import FRAME, MARBLE, OBJECTS, TEXTURE_SIZE, knot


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

    def load(self, program):
        for each in (self.marble, self.sky, *self.meshes):
            if each.module.program is program:
                each.load()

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
