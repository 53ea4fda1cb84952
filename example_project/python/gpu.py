"""wgpu's boilerplate: a device, and an image to draw to in place of a window. Nothing here knows the shaders."""

import wgpu
from world import HEIGHT, WIDTH

COLOR, DEPTH, SAMPLES = "bgra8unorm-srgb", "depth32float", 4

device = wgpu.gpu.request_adapter_sync().request_device_sync(
    required_features=["immediates"], required_limits={"max-immediate-size": 128}
)


class Screen:
    def __init__(self):
        size = (WIDTH, HEIGHT, 1)
        self.color = device.create_texture(size=size, format=COLOR, sample_count=SAMPLES, usage="RENDER_ATTACHMENT")
        self.depth = device.create_texture(size=size, format=DEPTH, sample_count=SAMPLES, usage="RENDER_ATTACHMENT")
        self.resolved = device.create_texture(size=size, format=COLOR, usage="RENDER_ATTACHMENT|COPY_SRC")

    def pipeline(self, layout, vertex, fragment):
        return device.create_render_pipeline(
            layout=layout,
            vertex=vertex,
            fragment={**fragment, "targets": [{"format": COLOR}]},
            primitive={"topology": "triangle-strip"},
            depth_stencil={"format": DEPTH, "depth_write_enabled": True, "depth_compare": "less-equal"},
            multisample={"count": SAMPLES},
        )

    def begin(self, encoder):
        color = {"view": self.color.create_view(), "resolve_target": self.resolved.create_view()}
        depth = {"view": self.depth.create_view(), "depth_clear_value": 1}
        return encoder.begin_render_pass(
            color_attachments=[{**color, "load_op": "clear", "store_op": "store"}],
            depth_stencil_attachment={**depth, "depth_load_op": "clear", "depth_store_op": "discard"},
        )

    def finish(self, encoder):
        """Runs the commands, and returns the pixels: blue, green, red and alpha, from the top left."""
        device.queue.submit([encoder.finish()])
        return device.queue.read_texture({"texture": self.resolved}, {"bytes_per_row": 4 * WIDTH}, self.resolved.size)
