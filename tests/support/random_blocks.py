"""Random blocks with values for them, and a compute shader that copies each number out by name."""

from typing import NamedTuple

SCALARS = ["float"] * 4 + ["int", "uint", "bool", "double", "float16_t", "int16_t", "uint16_t", "int64_t", "uint64_t"]
BYTES = ["int8_t", "uint8_t"]
_PREFIXES = {"float": "", "int": "i", "uint": "u", "bool": "b", "double": "d"}


class Leaf(NamedTuple):
    scalar: str
    shape: tuple[int, ...]
    """Nothing, a vector's length, or a matrix's rows and columns."""


class Member(NamedTuple):
    name: str
    type: "Leaf | Struct"
    lengths: tuple[int, ...]
    order: str


class Struct(NamedTuple):
    name: str
    members: tuple[Member, ...]


class Block(NamedTuple):
    struct: Struct
    storage: str
    """"uniform", "buffer", "push" or "reference"."""
    layout: str
    runtime: bool
    """Whether the last member's first length is left out of the shader."""
    value: dict


def _number(random, scalar):
    """Exact as a double, and wrong if read with another width or sign."""
    if scalar == "bool":
        return random.randrange(2)
    bits = int("".join(filter(str.isdigit, scalar)) or 32)
    if "int" not in scalar:
        return random.randrange(-1000, 1000) / 8 + (2**-30 if scalar == "double" else 0)
    bits = min(bits, 52)
    return random.randrange(2**bits) if scalar[0] == "u" else random.randrange(-(2 ** (bits - 1)), 2 ** (bits - 1))


def _value(random, type, lengths=()):
    if lengths:
        return [_value(random, type, lengths[1:]) for _ in range(lengths[0])]
    if isinstance(type, Struct):
        return {member.name: _value(random, member.type, member.lengths) for member in type.members}
    return _value(random, Leaf(type.scalar, ()), type.shape) if type.shape else _number(random, type.scalar)


def numbers(member, value, path=()):
    """Each number in a member's value, with its leaf and its path of names and indices."""
    if isinstance(value, list):
        for index, item in enumerate(value):
            yield from numbers(member, item, (*path, index))
    elif isinstance(value, dict):
        for inner in member.type.members:
            yield from numbers(inner, value[inner.name], (*path, inner.name))
    else:
        yield path, member.type, value


def block_numbers(block):
    return list(numbers(Member("", block.struct, (), ""), block.value))


def _struct(random, name, structs, language, most, ordered, portable=False):
    members = []
    for index in range(random.randint(1, most)):
        roll = random.random()
        if structs and roll < 0.3:
            type = random.choice(structs)
        elif roll > 0.75:
            scalar = "float" if portable else random.choice(["float", "float", "double", "float16_t"])
            type = Leaf(scalar, (random.randint(2, 4), random.randint(2, 4)))
        else:
            scalar = random.choice(SCALARS[:7] if portable else SCALARS + BYTES * (language != "hlsl"))
            type = Leaf(scalar, random.choice([(), (), (2,), (3,), (4,)]))
        lengths = tuple(random.randint(1, 3) for _ in range(random.choice([0, 0, 0, 1, 1, 2])))
        is_matrix = isinstance(type, Leaf) and len(type.shape) == 2
        takes_order = ordered if language == "glsl" else is_matrix
        order = random.choice(["", "row_major", "column_major"]) if takes_order else ""
        members.append(Member(f"m{index}", type, lengths, order))
    return Struct(name, tuple(members))


def _bytes_at_most(type, lengths=()):
    """For scalar and std430 layout."""
    if lengths:
        return lengths[0] * _bytes_at_most(type, lengths[1:])
    if isinstance(type, Struct):
        return sum(_bytes_at_most(member.type, member.lengths) for member in type.members)
    width = 32 if "64" in type.scalar or type.scalar == "double" else 16
    return width * max(type.shape) if len(type.shape) == 2 else width


def random_program(random, language, portable=False):
    """Inner structs, and blocks that share them. A `portable` one has no references, and only 32-bit numbers."""
    structs = []
    for index in range(random.randint(1, 3)):
        structs.append(_struct(random, f"S{index}", structs, language, 3, ordered=False, portable=portable))
    if language == "glsl":
        layouts = ["std140", "std430", "scalar"]
        places = [("uniform", random.choice(layouts)), *(("buffer", layout) for layout in layouts)]
        places += [("push", random.choice(layouts[1:])), ("reference", random.choice(layouts))]
    else:
        places = [("uniform", ""), ("uniform", ""), ("buffer", ""), ("push", "")]
        places += [("reference", "")] * (language == "slang")
    blocks, places = [], [each for each in places if not (portable and each[0] == "reference")]
    while len(blocks) < len(places):
        storage, layout = places[len(blocks)]
        name = f"B{len(blocks)}"
        struct = _struct(random, name, structs, language, 5, ordered=True, portable=portable)
        runtime = storage in ("buffer", "reference") and bool(struct.members[-1].lengths) and language == "glsl"
        if storage == "buffer" and language != "glsl":
            struct = Struct(f"b{len(blocks)}", (Member("data", struct, (random.randint(1, 3),), ""),))
            runtime = True
        block = Block(struct, storage, layout, runtime, _value(random, struct))
        if len(block_numbers(block)) <= 60 and (storage != "push" or _bytes_at_most(struct) <= 96):
            blocks.append(block)
    return structs, blocks


def _declaration(member, language, runtime=False):
    type = member.type
    if isinstance(type, Struct):
        name = type.name
    elif not type.shape:
        name = type.scalar
    elif language != "glsl":
        name = f"{'vector' if len(type.shape) == 1 else 'matrix'}<{type.scalar}, {', '.join(map(str, type.shape))}>"
    else:
        prefix = _PREFIXES.get(type.scalar, type.scalar[0] + "".join(filter(str.isdigit, type.scalar)))
        name = prefix + (f"vec{type.shape[0]}" if len(type.shape) == 1 else f"mat{type.shape[1]}x{type.shape[0]}")
    lengths = "".join("[]" if runtime and not index else f"[{n}]" for index, n in enumerate(member.lengths))
    order = f"layout({member.order})" if member.order and language == "glsl" else member.order
    return f"{order} {name} {member.name}{lengths};".strip()


def _body(struct, language, runtime=False):
    members = (_declaration(each, language, runtime and each is struct.members[-1]) for each in struct.members)
    return f"{struct.name} {{ {' '.join(members)} }}"


def _glsl_block(block, index):
    body = _body(block.struct, "glsl", block.runtime)
    if block.storage == "reference":
        return (
            f"layout(buffer_reference, {block.layout}) buffer {body};\n"
            f"layout(binding = {index}) buffer Root {{ {block.struct.name} target; }} root;"
        )
    if block.storage == "push":
        return f"layout(push_constant, {block.layout}) uniform {body} b{index};"
    return f"layout(binding = {index}, {block.layout}) {block.storage} {body} b{index};"


def _hlsl_block(block, index):
    name, place = block.struct.name, f"[[vk::binding({index})]]"
    if block.storage == "buffer":
        element = block.struct.members[0].type
        return f"struct {_body(element, 'hlsl')};\n{place} StructuredBuffer<{element.name}> b{index};"
    if block.storage == "uniform" and index == 0:
        return f"{place} cbuffer {_body(block.struct, 'hlsl')};"
    declared = f"struct {_body(block.struct, 'hlsl')};\n"
    if block.storage == "reference":
        return f"{declared}struct Root {{ {name} *target; }};\n{place} ConstantBuffer<Root> root;"
    return f"{declared}{'[[vk::push_constant]]' if block.storage == 'push' else place} ConstantBuffer<{name}> b{index};"


def shader(structs, blocks, language, result="double"):
    glsl = language == "glsl"
    lines = [f"struct {_body(struct, language)};" for struct in structs]
    lines += [(_glsl_block if glsl else _hlsl_block)(block, index) for index, block in enumerate(blocks)]
    copies = []
    for index, block in enumerate(blocks):
        for path, leaf, _ in block_numbers(block):
            steps = list(path)
            if glsl and len(leaf.shape) == 2:
                steps[-2:] = steps[-1], steps[-2]
            start = "root.target" if block.storage == "reference" else f"b{index}"
            if not glsl and block.storage == "buffer":
                del steps[0]
            elif not glsl and index == 0:
                start = steps.pop(0)
            source = start + "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in steps)
            copies.append(f"    results[{len(copies)}] = {result}({source});")
    if not glsl:
        lines.append(f"[[vk::binding({len(blocks)})]] RWStructuredBuffer<{result}> results;")
        return "\n".join([*lines, "[numthreads(1, 1, 1)]", "void main() {", *copies, "}", ""])
    extensions = ["buffer_reference", "scalar_block_layout", "shader_explicit_arithmetic_types"]
    head = ["#version 460", *(f"#extension GL_EXT_{name} : require" for name in extensions)]
    lines.append(f"layout(binding = {len(blocks)}) buffer Results {{ {result} results[]; }};")
    return "\n".join([*head, *lines, "void main() {", *copies, "}", ""])
