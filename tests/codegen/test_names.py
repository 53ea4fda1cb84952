"""Any text works as a name, and none becomes code."""

import re
from dataclasses import replace
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shaderpipe.codegen.c.reserved import reserved_in_c
from shaderpipe.codegen.names import python_module
from shaderpipe.reflect.types import Array, Member, Scalar, Struct
from support.bindings import COMPILERS, checked, need_header
from support.tools import need, run

VERTEX = """#version 450
struct Inner { float a; float b; };
layout(binding = 0) uniform One { float a; float b; float c; float d; Inner e; Inner f[2]; } one;
layout(binding = 1) buffer Two { float a; float b[]; } two;
layout(push_constant) uniform Three { float a; float b; } three;
layout(constant_id = 0) const int FIRST = 1;
layout(constant_id = 1) const int SECOND = 2;
layout(location = 0) in vec4 p;
layout(location = 1) in mat2 q;
void main() { gl_Position = p * three.a * FIRST * SECOND; }
"""
AWKWARD = [
    *("", "", "_", "__", "__init__", "__x", "__LINE__", "_WIN32", "9", "é", "è", "名前", "a b", "a_b", "a.b", "@"),
    *('*/ oops /*', '"); oops("', '"""', "'", "\\", "a\nb", "??/", "{}", "%s", "\u202e", "\udc80", "x" * 300),
    *("class", "class_", "None", "int", "float", "bool", "errno", "NULL", "uint32_t", "VK_TRUE", "SHADERPIPE_CONST"),
    *("self", "cls", "dtype", "sized", "_rt", "_typing", "_length_", "_pad4", "value", "mro", "print", "annotations"),
    *("program", "shaders", "layout", "bindings", "inputs", "LAYOUT_HASH", "H", "embedded", "vk_layout", "vk_set0"),
    *("VertexInput", "Specialization", "SHADER_vert", "SHADER_COUNT", "BINDING_a", "a", "a_size", "embedded_words"),
]  # fmt: skip


def renamed(program, pick):
    def type(each):
        if isinstance(each, Array):
            return replace(each, element=type(each.element))
        if isinstance(each, Struct):
            return Struct(pick(), tuple(replace(m, name=pick(), type=type(m.type)) for m in each.members))
        return each

    entry = program.interfaces[0][0]
    parts = {
        part: tuple(replace(each, name=pick(), type=type(each.type)) for each in getattr(entry, part))
        for part in ("descriptors", "push_constants", "spec_constants", "inputs")
    }
    return program._replace(interfaces=((replace(entry, name=pick(), **parts),),))


def test_arbitrary_names_compile_import_and_stay_distinct(bindings):
    need_header("vulkan/vulkan.h", "libvulkan-dev")
    random, plain = Random(1), checked("a", {"vert": VERTEX})
    picks = [lambda name=name: name for name in AWKWARD] + [lambda: random.choice(AWKWARD)] * 60
    programs = [plain.program._replace(name=f"p{n} é'", identifier=f"p{n}") for n in range(len(picks))]
    bindings.publish(*(renamed(plain._replace(program=p), pick) for p, pick in zip(programs, picks, strict=True)))
    bindings.check('#include <errno.h>\n#include <vulkan/vulkan.h>\n#include "game.h"\n#include "src/game.c"\n')
    game = bindings.load()
    for name in game.PROGRAMS:
        module = getattr(game, name)
        layout = module.shaders().layout
        block = layout.bindings[0].block()
        for index, member in enumerate(block.dtype.names[:4]):
            block[member] = index + 1
        assert memoryview(bytes(block)).cast("f")[:4].tolist() == [1, 2, 3, 4]
        assert [layout.binding(each.name).binding for each in layout.bindings] == [0, 1]
        assert (len(layout.attributes), [each.default for each in layout.constants]) == (3, [1, 2])


def test_a_stripped_module_is_named_by_its_places(bindings):
    module = bindings.publish(renamed(checked("a", {"vert": VERTEX}), lambda: "")).load().a
    assert module.bindings.binding_0_1.block is module.Block_at_0_1
    assert module.Block_at_0_0(member_at_4=2).member_at_16 == module.Block_at_0_0_member_at_16()
    assert module.inputs.location_1.format == "R32G32_SFLOAT"


@pytest.mark.parametrize("name", ["2d", "_2d", "class", "runtime", "Reloader", "__init__", "_types", "revision"])
def test_a_program_may_have_any_name(bindings, name):
    game = bindings.publish(checked(name, {"vert": VERTEX})).load()
    assert getattr(game, game.PROGRAMS[0]).program.name == name
    assert game.Reloader().poll() == []
    bindings.check('#include "game.h"\n#include "src/game.c"\n', ["gcc"])


@given(st.sets(st.lists(st.sampled_from(["_", "p", "2", "class", "runtime"]), min_size=1, max_size=4).map("".join)))
def test_programs_never_share_a_module(identifiers):
    assert len({python_module(each) for each in identifiers}) == len(identifiers)


@pytest.mark.parametrize("compiler", COMPILERS)
def test_every_macro_of_the_headers_that_ours_include_can_name_a_member(bindings, compiler):
    plain = checked("a", {"vert": VERTEX})
    source, flags = '#include <math.h>\n#include "game.h"\n', ["-D_GNU_SOURCE"]
    (bindings.publish(plain).folder / "macros.c").write_text(source)
    options = [*COMPILERS[compiler], *flags, "-I", bindings.folder / "include"]
    listing = run(need(compiler), *options, "-dM", "-E", bindings.folder / "macros.c")
    macros = re.findall(r"^#define (?!game_)(\w+)(?: |$)", listing, re.MULTILINE)
    assert {"SEEK_SET", "L_tmpnam", "ENOENT"} <= set(macros)

    entry = plain.interfaces[0][0]
    block = Struct("B", tuple(Member(name, Scalar("float", 32), 4 * n) for n, name in enumerate(macros)))
    entry = replace(entry, descriptors=(replace(entry.descriptors[0], type=block),))
    bindings.publish(plain._replace(interfaces=((entry,),)))
    assert set(macros) & set(re.findall(r"^    float (\w+);", bindings.header("a"), re.MULTILINE)) == set()
    bindings.check(source, [compiler], flags)


def test_names_that_only_look_like_macros_are_kept():
    assert not any(map(reserved_in_c, ["EXPOSURE", "EPSILON", "SEEK", "L_dot", "M_view", "FP_SCALE", "_MainTex"]))


def test_programs_whose_vulkan_names_collide_are_told_so(bindings):
    need_header("vulkan/vulkan.h", "libvulkan-dev")
    bindings.publish(checked("blur", {"vert": VERTEX}), checked("blur_vk", {"vert": VERTEX}))
    bindings.check('#include "game.h"\n', ["gcc"])
    with pytest.raises(AssertionError, match="The programs blur and blur_vk both define game_blur_vk_layout"):
        bindings.check('#include <vulkan/vulkan.h>\n#include "game.h"\n', ["gcc"])
