"""Random blocks, filled through the generated C and Python, must reach a shader on lavapipe number for number.

SHADERPIPE_ROUND_TRIPS sets how many batches run for each language. A batch has 4 programs of 4 to 6 blocks.
"""

import os
import re
import struct
from pathlib import Path
from random import Random

import numpy
import pytest
from pyglm import glm

from support.bindings import Bindings, need_lavapipe
from support.random_blocks import Leaf, block_numbers, numbers, random_program, shader
from support.tools import run

BATCHES = int(os.environ.get("SHADERPIPE_ROUND_TRIPS", "1"))
# For later targets Slang uses OpCopyLogical, which the lavapipe of Debian 12 cannot load.
OLD = '[compile]\ntarget = "vulkan1.1"\n'
SETUPS = {
    "glsl": ("glsl", ""),
    "hlsl": ("hlsl", OLD),
    "hlsl-dx-packing": ("hlsl", OLD + '[compile.hlsl]\nflags = ["-fvk-use-dx-layout"]\n[check]\nallow = ["needs-dxc"]'),
    "slang": ("slang", OLD),
}


def read_members(text):
    """From the inside of a C struct, each member's lengths, type and comment. An unnamed type is its members."""
    members, text = {}, text.replace("SHADERPIPE_NOTHING", "")
    while match := re.match(r"\s*(?:struct \{|(\w+))", text):
        type, text = (match[1], text[match.end() :]) if match[1] else read_members(text[match.end() :])
        match = re.match(r"\s*\}? ?(\w+)([^;]*);( */\*.*\*/)?", text)
        lengths = [int(n) if n else None for n in re.findall(r"\[(\d*)\]", match[2])]
        members[match[1]] = lengths, type, match[3] or ""
        text = text[match.end() :]
    return members, text


def read_header(text):
    structs = {
        name: read_members(body)[0] for name, body in re.findall(r"typedef struct (\w+) \{(.*?)\n\}", text, re.S)
    }
    return structs | {alias: structs[name] for name, alias in re.findall(r"typedef (\w+) (\w+);", text)}


def c_place(structs, members, name, path):
    """Where a number goes, found as a user would: from the header's declarations and comments."""
    lengths, type, comment = members[name]
    if "stored [column][row]" in comment:
        path = (*path[:-2], path[-1], path[-2])
    for depth, length in enumerate(lengths):
        if path[depth] == length:
            return c_place(structs, members, f"{name}_last", path[depth + 1 :])
    place, rest = name + "".join(f"[{index}]" for index in path[: len(lengths)]), path[len(lengths) :]
    if isinstance(type, dict):
        return f"{place}.{c_place(structs, type, 'value', rest)}"
    return f"{place}.{c_place(structs, structs[type], rest[0], rest[1:])}" if rest else place


def c_number(leaf, value):
    return int.from_bytes(struct.pack("<e", value), "little") if leaf.scalar == "float16_t" else value


def fill(random, target, members, values):
    """In a random order, so that a write which spills over a neighbour shows."""
    for member in random.sample(members, len(members)):
        value = values[member.name]
        if not isinstance(member.type, Leaf):
            fill_structs(random, target, member.name, member, value)
            continue
        way = random.choice(["list", "numpy", "glm", "each"])
        if way == "each" and isinstance(value, list):
            for path, _, number in numbers(member, value):
                view = target[member.name]
                for index in path[:-1]:
                    view = view[index]
                view[path[-1]] = number
        elif way == "glm" and len(member.type.shape) == 2 and not member.lengths:
            rows, columns = member.type.shape
            target[member.name] = getattr(glm, f"dmat{columns}x{rows}")(*numpy.ravel(value, "F").tolist())
        else:
            target[member.name] = numpy.array(value) if way == "numpy" else value


def fill_structs(random, holder, key, member, value):
    if isinstance(value, list):
        for index, item in enumerate(value):
            fill_structs(random, holder[key], index, member, item)
    elif random.random() < 0.5:
        fill(random, holder[key], member.type.members, value)
    else:
        whole = type(holder[key])()
        fill(random, whole, member.type.members, value)
        holder[key] = whole


def python_bytes(random, module, block):
    cls = getattr(module, block.struct.name)
    made = cls.sized(block.struct.members[-1].lengths[0]) if block.runtime else cls()
    fill(random, made, block.struct.members, block.value)

    again = cls.from_buffer(bytes(made))
    assert again == made
    assert type(made).dtype.itemsize == len(bytes(made))
    for path, _, number in block_numbers(block):
        found = again
        for index, step in enumerate(path):
            if isinstance(step, str):
                holder, start = found, index
            found = found[step]
        assert found == number, path
        assert type(holder).numpy_view(holder, path[start])[(0, *path[start + 1 :])] == number, path
    return bytes(made)


def c_function(random, name, blocks, header, module):
    """Runs the shader twice: on blocks filled in C, then on the bytes from Python."""
    structs, prefix = read_header(header), f"game_{name}_"
    setup, from_python, push = [], [], ""
    for index, block in enumerate(blocks):
        type, variable = prefix + block.struct.name, f"b{index}"
        size = f"{type}_size({block.struct.members[-1].lengths[0]})" if block.runtime else f"sizeof({type})"
        setup += [f"Buffer memory{index} = make_buffer({size});", f"{type} *{variable} = memory{index}.data;"]
        if block.storage == "reference":
            setup += [
                f"buffers[{prefix}BINDING_root] = make_buffer(sizeof({prefix}Root));",
                f"(({prefix}Root *)buffers[{prefix}BINDING_root].data)->target = memory{index}.address;",
            ]
        elif block.storage == "push":
            push = f"{prefix}vk_push_{block.struct.name}(commands, job.layout, {variable});"
        else:
            setup.append(f"buffers[{index}] = memory{index};")
        found = block_numbers(block)
        for path, leaf, value in random.sample(found, len(found)):
            setup.append(f"{variable}->{c_place(structs, structs[type], path[0], path[1:])} = {c_number(leaf, value)};")
        data = python_bytes(random, module, block)
        text = "".join(f"\\x{byte:02x}" for byte in data)
        from_python += [f"CHECK({size} != {len(data)});", f'memcpy({variable}, "{text}", {len(data)});']
    count = sum(len(block_numbers(block)) for block in blocks)
    dispatch = ["commands = begin(&job);", push, f"finish(commands, &buffers[{len(blocks)}]);"]
    lines = [
        "Buffer buffers[8];",
        "VkCommandBuffer commands;",
        "shaderpipe_shader shader;",
        f"CHECK({prefix}shaders(&{prefix}embedded, &shader));",
        f"buffers[{len(blocks)}] = make_buffer({count} * sizeof(double));",
        *setup,
        f"Job job = prepare(&{prefix}vk_layout, &shader, buffers, NULL);",
        *dispatch,
        *from_python,
        *dispatch,
    ]
    return f"static void {name}(void)\n{{\n    " + "\n    ".join(lines) + "\n}\n"


def run_on_lavapipe(bindings, functions):
    source = '#include <vulkan/vulkan.h>\n#include "game.h"\n#include "compute.h"\n' + "".join(functions.values())
    source += "int main(void) { start(); " + "".join(f"{name}(); " for name in functions) + "return 0; }\n"
    flags = ["-I", Path(__file__).parent, "-Wno-overlength-strings"]
    output = run(bindings.link(source, flags=flags, libraries=["-lvulkan"]))
    return [[float(word) for word in line.split()] for line in output.splitlines()]


@pytest.mark.parametrize("batch", range(BATCHES))
@pytest.mark.parametrize("setup", SETUPS)
def test_random_blocks_reach_the_shader(project, setup, batch):
    need_lavapipe()
    language, config = SETUPS[setup]
    random = Random(f"{setup} {batch}")
    programs = {f"p{index}": random_program(random, language) for index in range(4)}
    project.write({"shaderpipe.toml": f'[project]\nname = "game"\n{config}\n'})
    project.write({f"{name}.comp.{language}": shader(*each, language) for name, each in programs.items()})
    result = project.build(jobs=1)
    for error in (each for each in result.diagnostics if each.severity == "error"):
        # With Direct3D's packing Slang puts members in the padding of a matrix, which Vulkan does not allow.
        assert (setup, error.code) == ("hlsl-dx-packing", "invalid-spirv"), error
        del programs[error.program]
    assert programs
    print(sum(len(blocks) for _, blocks in programs.values()), "blocks")

    bindings = Bindings(project.output)
    game = bindings.load()
    functions = {
        name: c_function(random, name, blocks, bindings.header(name), getattr(game, name))
        for name, (_, blocks) in programs.items()
    }
    lines = iter(run_on_lavapipe(bindings, functions))
    for name, (_, blocks) in programs.items():
        expected = {(block.struct.name, *path): n for block in blocks for path, _, n in block_numbers(block)}
        for host in ("C", "Python"):
            assert dict(zip(expected, next(lines), strict=True)) == expected, f"{name}, filled in {host}"


def test_specialization_constants_reach_the_shader(project):
    need_lavapipe()
    source = """#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(constant_id = 1) const bool ON = true;
layout(constant_id = 2) const double WIDE = 0.1lf;
layout(constant_id = 5) const int16_t SMALL = -3s;
layout(constant_id = 9) const float RATIO = 2.5;
layout(constant_id = 11) const float16_t HALF = 1.5hf;
layout(binding = 0) buffer Results { double results[]; };
void main() { results[0] = double(ON); results[1] = WIDE; results[2] = SMALL; results[3] = RATIO; results[4] = HALF; }
"""
    assert project.write({"shaderpipe.toml": '[project]\nname = "game"', "p.comp": source}).build().ok
    bindings = Bindings(project.output)
    data = bytes(bindings.load().p.Specialization(ON=False, SMALL=7))
    function = f"""static void p(void) {{
        shaderpipe_shader shader;
        CHECK(game_p_shaders(&game_p_embedded, &shader));
        Buffer results = make_buffer(5 * sizeof(double));
        game_p_Specialization values = game_p_Specialization_defaults;
        values.RATIO = 8;
        Job job = prepare(&game_p_vk_layout, &shader, &results, &values);
        finish(begin(&job), &results);
        const unsigned char from_python[sizeof values] = {{{", ".join(map(str, data))}}};
        job = prepare(&game_p_vk_layout, &shader, &results, from_python);
        finish(begin(&job), &results);
    }}
    """
    assert run_on_lavapipe(bindings, {"p": function}) == [[1, 0.1, -3, 8, 1.5], [0, 0.1, 7, 2.5, 1.5]]
