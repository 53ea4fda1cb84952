import os
import sys
from array import array
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shaderpipe.reflect import SpirvError, reflect
from shaderpipe.reflect.serialize import to_json
from shaderpipe.spirv.builder import Builder, relist_interfaces
from shaderpipe.spirv.grammar import Capability, Op, StorageClass
from shaderpipe.spirv.module import Instruction, Module, decode_string, encode_string
from support.shaders import compile_glsl
from support.spirv import TWO_STAGES, assemble, assert_valid
from support.tools import CASES, REPOSITORY, missing, run

SAMPLES = [
    compile_glsl((CASES / "field" / case / "a.comp").read_text(), "comp", debug=debug)
    for case, debug in (("spec-constant-sizes", False), ("buffer-reference", False), ("buffer-reference", True))
]


def swapped(spirv):
    words = array("I", spirv)
    words.byteswap()
    return words.tobytes()


def test_tables_match_the_khronos_grammar():
    grammar = Path(os.environ.get("VULKAN_SDK", "")) / "include/spirv/unified1/spirv.core.grammar.json"
    if not grammar.is_file():
        missing("spirv-headers 1.4.350 under VULKAN_SDK")
    run(sys.executable, REPOSITORY / "tools/generate_grammar.py", grammar, "--check")


@pytest.mark.parametrize("spirv", SAMPLES, ids=range(len(SAMPLES)))
def test_either_byte_order_round_trips_and_reflects_alike(spirv):
    assert Module(spirv).write() == spirv
    assert Module(swapped(spirv)).write() == swapped(spirv)
    assert reflect(swapped(spirv)) == reflect(spirv)


def test_opcodes_newer_than_the_tables_are_carried_along():
    module = Module(SAMPLES[0])
    module.add(0xFFF0, module.new_id(), 7)
    module.instructions.insert(-2, Instruction(0xFFF1, (0xABCDEF,)))
    assert Module(module.write()).write() == module.write()
    assert reflect(module.write()) == reflect(SAMPLES[0])


@given(st.text(st.characters(exclude_characters="\0", exclude_categories=["Cs"])))
def test_strings_round_trip(text):
    words = encode_string(text)
    assert decode_string([9, *words, 9], 1) == (text, 1 + len(words))


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"", "magic number"),
        (b"#version 450\nvoid main() {}\n", "magic number"),
        (SAMPLES[0][:-1], "truncated"),
        (SAMPLES[0][:-4], "a function has no end"),
        (SAMPLES[0][:24], "byte 20 runs past the end"),
        (SAMPLES[0][:20] + bytes(8), "byte 20 has 0 words"),
        (SAMPLES[0][:4] + b"\0\0\2\0" + SAMPLES[0][8:], "not SPIR-V 1.x"),
    ],
    ids=range(7),
)
@pytest.mark.parametrize("read", [Module, reflect])
def test_bad_framing_is_named(read, data, reason):
    with pytest.raises(SpirvError, match=reason):
        read(data)


def test_a_file_past_the_limit_is_refused(tmp_path):
    with open(tmp_path / "huge.spv", "wb") as file:
        file.write(SAMPLES[0])
        file.truncate((256 << 20) + 4)
    with pytest.raises(SpirvError, match="limit of 256 MiB"):
        reflect(tmp_path / "huge.spv")


def test_every_truncation_is_refused():
    for length in range(0, len(SAMPLES[0]), 2):
        with pytest.raises(SpirvError):
            reflect(SAMPLES[0][:length])


@settings(max_examples=600)
@given(
    st.sampled_from(SAMPLES),
    st.lists(st.tuples(st.integers(1, 9999), st.integers(0, 80) | st.integers(0, 0xFFFFFFFF)), min_size=1, max_size=6),
)
def test_corruption_gives_a_result_or_one_error(spirv, changes):
    words = array("I", spirv)
    for at, word in changes:
        words[at % len(words)] = word
    with suppress(SpirvError):
        assert Module(words.tobytes()).write() == words.tobytes()
    with suppress(SpirvError):
        assert to_json(reflect(words.tobytes()))["format"] == 1


def test_builder_reuses_what_exists_and_adds_the_rest_in_order():
    module = Module(SAMPLES[0])
    builder, bound = Builder(module), module.bound
    scalar = builder.type(Op.TypeFloat, 32)
    builder.constant(0.0)
    builder.capability(Capability.Shader)
    assert module.write() == SAMPLES[0]

    for _ in range(2):
        matrix = builder.type(Op.TypeMatrix, builder.type(Op.TypeVector, scalar, 3), 2)
        builder.pointer(StorageClass.Private, builder.type(Op.TypeArray, matrix, builder.constant(77)))
        builder.capability(Capability.Geometry)
    assert module.bound == bound + 5
    assert len(module.find(Op.Capability)) == len(Module(SAMPLES[0]).find(Op.Capability)) + 1
    assert_valid(module.write())


def test_builder_does_not_take_an_array_with_a_stride_for_a_plain_one():
    builder = Builder(Module(SAMPLES[0]))
    strided = next(each for each in builder.module.find(Op.TypeArray) if builder.decorations(each.operands[0]))
    assert builder.type(Op.TypeArray, *strided.operands[1:]) != strided.operands[0]


def test_interface_lists_follow_the_version():
    original = assemble(TWO_STAGES, "1.3")
    module = Module(original)
    module.version = (1, 4)
    relist_interfaces(module)
    assert_valid(module.write())
    module.version = (1, 3)
    relist_interfaces(module)
    assert module.write() == original
