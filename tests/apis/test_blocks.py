"""Random blocks, filled through the bindings, must reach a shader under wgpu and OpenGL number for number.

SHADERPIPE_ROUND_TRIPS sets how many batches run for each language. A batch has 6 programs of 4 or 5 blocks.
"""

import os
from random import Random

import numpy as np
import pytest
from try_apis import gl_context, package_in, wgpu_pipeline

from support import api_samples as samples
from support.bindings import need_lavapipe
from support.random_blocks import Leaf, block_numbers, random_program, shader
from support.tools import need_spirv_cross

BATCHES = int(os.environ.get("SHADERPIPE_ROUND_TRIPS", "1"))
SETUPS = {
    "glsl": ("glsl", "comp", ""),
    "hlsl": ("hlsl", "comp.hlsl", ""),
    "hlsl-dx-packing": (
        "hlsl",
        "comp.hlsl",
        "compile.hlsl.flags = ['-fvk-use-dx-layout']\ncheck.allow = ['needs-dxc']",
    ),
    "slang": ("slang", "comp.slang", ""),
}


def fill(holder, key, member, value):
    if isinstance(member.type, Leaf):
        holder[key] = value
    elif isinstance(value, list):
        for index, item in enumerate(value):
            fill(holder[key], index, member, item)
    else:
        for inner in member.type.members:
            fill(holder[key], inner.name, inner, value[inner.name])


def filled(module, blocks):
    """The push constants, and the other blocks by their bindings' names."""
    made = {}
    for index, block in enumerate(blocks):
        binding = next((each for each in module.layout.bindings if each.binding == index), None)
        cls = binding.block if binding else next(iter(module.layout.push_blocks))
        value = cls.sized(block.struct.members[-1].lengths[0]) if block.runtime else cls()
        for member in block.struct.members:
            fill(value, member.name, member, block.value[member.name])
        made[binding and binding.name] = value
    return made.pop(None), made


def by_wgpu(shaders, pushed, blocks, name):
    device, pipeline, (group,) = wgpu_pipeline(shaders)
    buffers = {
        key: device.create_buffer_with_data(data=each, usage="UNIFORM|STORAGE|COPY_SRC") for key, each in blocks.items()
    }
    encoder = device.create_command_encoder()
    commands = encoder.begin_compute_pass()
    commands.set_pipeline(pipeline)
    commands.set_bind_group(
        0, device.create_bind_group(layout=group, entries=shaders.layout.wgpu_bind_group(**buffers))
    )
    commands.set_immediates(0, pushed, 0, pushed.nbytes)
    commands.dispatch_workgroups(1)
    commands.end()
    device.queue.submit([encoder.finish()])
    return device.queue.read_buffer(buffers[name])


def by_opengl(shaders, pushed, blocks, name):
    context = gl_context()
    buffers = {key: context.buffer(each) for key, each in blocks.items()}
    shaders.layout.moderngl_bind(**buffers)
    shaders.layout.moderngl_push(context.buffer(reserve=256), pushed)
    shaders.moderngl_program(context).run()
    context.memory_barrier()
    return buffers[name].read()


@pytest.mark.parametrize("batch", range(BATCHES))
@pytest.mark.parametrize("setup", SETUPS)
def test_each_number_arrives(tmp_path, setup, batch):
    need_lavapipe()
    need_spirv_cross()
    (language, extension, config), random = SETUPS[setup], Random(f"{setup} {batch}")
    programs = {f"p{index}": random_program(random, language, portable=True) for index in range(6)}
    sources = {f"{name}.{extension}": shader(*each, language, "float") for name, each in programs.items()}
    errors = samples.build(tmp_path, ["wgpu", "opengl", "sdl3", "gles", "metal", "direct3d"], config, sources)
    # Direct3D's packing can put a member inside a matrix's padding, which no SPIR-V may do.
    assert all("overlaps previous member" in each.message for own in errors.values() for each in own), errors
    assert len(errors) < 4
    package = package_in(tmp_path / "out", "tried")
    for name, (_, blocks) in (each for each in programs.items() if each[0] not in errors):
        module = getattr(package, name)
        wanted = np.array([number for block in blocks for _, _, number in block_numbers(block)], "f8").astype("f4")
        pushed, named = filled(module, blocks)
        results = module.layout.bindings[-1].name
        for run in (by_wgpu, by_opengl):
            found = run(module.shaders(), pushed, {**named, results: bytes(wanted.nbytes)}, results)
            assert np.frombuffer(found, "f4") == pytest.approx(wanted, rel=1e-6), (name, run.__name__)
