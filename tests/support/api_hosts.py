"""Draws a sample with wgpu or with moderngl, and gives one pixel. `api_samples` says what the resources hold."""

import ctypes

import numpy as np
from try_apis import gl_context, wgpu_pipeline

GL_TEXTURE_2D, GL_TEXTURE0 = 0x0DE1, 0x84C0
# OpenGL's numbers for an internal format, a format and a type, and for a texture's parameters.
DEPTH_FORMATS, RGBA_FORMATS = (0x8CAC, 0x1902, 0x1406), (0x8058, 0x1908, 0x1401)
COMPARE_LESS = {0x884C: 0x884E, 0x884D: 0x0201}
WORDS = np.arange(256, dtype="f4")
TEXELS = np.array([[[(x, y, layer, 1) for x in range(4)] for y in range(4)] for layer in range(3)], "u1")


def with_wgpu(shaders, buffers=None, pushed=WORDS):
    layout = shaders.layout
    device, pipeline, groups = wgpu_pipeline(shaders, "rgba32float")
    encoder, resources = device.create_command_encoder(), [{} for _ in groups]
    for slot in (each for each in layout.apis["wgpu"].slots if each.place):
        made = _wgpu_resource(device, encoder, slot, (buffers or {}).get(slot.name, WORDS))
        own = resources[slot.space]
        own[slot.name] = (own[slot.name], made) if slot.name in own else made
    target = device.create_texture(size=(1, 1, 1), format="rgba32float", usage="RENDER_ATTACHMENT|COPY_SRC")
    attachment = {"view": target.create_view(), "load_op": "clear", "store_op": "store"}
    commands = encoder.begin_render_pass(color_attachments=[attachment])
    commands.set_pipeline(pipeline)
    for number, (group, own) in enumerate(zip(groups, resources, strict=True)):
        commands.set_bind_group(number, device.create_bind_group(layout=group, entries=layout.wgpu_bind_group(**own)))
    if layout.push_size:
        commands.set_immediates(0, pushed, 0, layout.push_size)
    commands.draw(3)
    commands.end()
    device.queue.submit([encoder.finish()])
    return np.frombuffer(device.queue.read_texture({"texture": target}, {"bytes_per_row": 16}, (1, 1, 1)), "f4")


def _wgpu_resource(device, encoder, slot, data):
    if slot.kind.endswith("buffer"):
        return device.create_buffer_with_data(data=data, usage="UNIFORM|STORAGE")
    if slot.kind == "sampler":
        return device.create_sampler(**{"compare": "less"} if slot.compares else {})
    if slot.name == "shadow":
        view = device.create_texture(
            size=(4, 4, 1), format="depth32float", usage="RENDER_ATTACHMENT|TEXTURE_BINDING"
        ).create_view()
        depth = {"view": view, "depth_clear_value": 0.5, "depth_load_op": "clear", "depth_store_op": "store"}
        encoder.begin_render_pass(color_attachments=[], depth_stencil_attachment=depth).end()
        return view
    size, format = (4, 4, 3 if slot.name == "layers" else 1), "rgba8uint" if slot.name == "ints" else "rgba8unorm"
    texture = device.create_texture(size=size, format=format, usage="TEXTURE_BINDING|STORAGE_BINDING|COPY_DST")
    device.queue.write_texture({"texture": texture}, TEXELS, {"bytes_per_row": 16, "rows_per_image": 4}, size)
    return texture.create_view(dimension="2d-array" if slot.name == "layers" else "2d")


def with_moderngl(shaders, buffers=None, pushed=WORDS, **constants):
    layout, api = shaders.layout, "opengl" if "opengl" in shaders.layout.apis else "gles"
    context = gl_context(api)
    program, map = shaders.moderngl_program(context, **constants), layout.apis[api]
    compares = any(each.compares for each in map.slots)
    sampler = context.sampler(filter=(context.NEAREST, context.NEAREST), compare_func="<" if compares else "?")
    resources = {each.sampler: sampler for each in map.slots if each.sampler}
    resources |= {
        each.name: _gl_resource(context, each, (buffers or {}).get(each.name, WORDS))
        for each in map.slots
        if each.place
    }
    layout.moderngl_bind(**resources)
    pushes = context.buffer(reserve=256)
    for block in layout.push_blocks:
        layout.moderngl_push(pushes, block.from_buffer(bytearray(bytes(pushed)[: block._length_])))
    target = context.framebuffer(context.texture((1, 1), 4, dtype="f4"))
    target.use()
    target.clear()
    assert context.error == "GL_NO_ERROR" or api == "gles"  # moderngl sets some state that only OpenGL has.
    layout.moderngl_vertex_array(program).render(vertices=3)
    assert context.error == "GL_NO_ERROR"
    return np.frombuffer(target.read(components=4, dtype="f4"), "f4")


def _gl_resource(context, slot, data):
    if slot.kind.endswith("buffer"):
        return context.buffer(data)
    if slot.name == "shadow":
        texture = _immutable(context, DEPTH_FORMATS, np.full(16, 0.5, "f4"), COMPARE_LESS)
    elif slot.name == "image":
        texture = _immutable(context, RGBA_FORMATS, TEXELS[0], {})
    elif slot.name == "layers":
        texture = context.texture_array((4, 4, 3), 4, TEXELS)
    else:
        texture = context.texture((4, 4), 4, TEXELS[0], dtype="u1" if slot.name == "ints" else "f1")
    texture.filter = context.NEAREST, context.NEAREST
    return texture


def _immutable(context, formats, texels, parameters):
    """OpenGL ES takes no other for an image, and does not take moderngl's format for depths."""
    gl, name = ctypes.CDLL("libGLESv2.so.2"), ctypes.c_uint()
    gl.glGenTextures(1, ctypes.byref(name))
    gl.glActiveTexture(GL_TEXTURE0 + context.default_texture_unit)
    gl.glBindTexture(GL_TEXTURE_2D, name)
    gl.glTexStorage2D(GL_TEXTURE_2D, 1, formats[0], 4, 4)
    gl.glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 4, 4, *formats[1:], texels.tobytes())
    for parameter in parameters.items():
        gl.glTexParameteri(GL_TEXTURE_2D, *parameter)
    return context.external_texture(name.value, (4, 4), 4, 0, "f1")
