"""The cases in tests/cases/field, each as its expected.md describes it."""

import numpy
import pytest

from support.bindings import Bindings, checked
from support.tools import CASES


def case(folder, *files, name="a", **options):
    return checked(
        name, {file.split(".")[1]: (CASES / "field" / folder / file).read_text() for file in files}, **options
    )


def offsets(struct):
    return {name: struct.offset_of(name) for name in struct.dtype.names}


def floats(struct):
    """Every float that is not zero, by its offset."""
    return {4 * index: value for index, value in enumerate(numpy.frombuffer(struct, "f4").tolist()) if value}


def c_offsets(bindings, variable, *places):
    prints = "".join(f'printf("%d ", (int)((char *)&v.{place} - (char *)&v));' for place in places)
    return [int(word) for word in bindings.run(f'{variable} v; {prints} printf("%d", (int)sizeof v);')]


def test_padded_members(bindings):
    module = bindings.publish(case("padded-members", "a.comp")).load().a
    expected = {"heading": 0, "gust": 12, "swirl": 16, "probes": 64, "bands": 96, "shear": 144, "enabled": 176}
    assert offsets(module.Wind) == {**expected, "mirror": 184}
    wind = module.Wind(probes=[(0, 0, 0), (0, 2, 0)], bands=(0, 0, 3), shear=[[0, 4], [0, 0]])
    wind.swirl[2][2] = 1
    assert floats(wind) == {56: 1, 84: 2, 128: 3, 160: 4}
    for _ in range(3):
        wind = module.Wind(swirl=numpy.arange(1.0, 10).reshape(3, 3))
        assert floats(wind) == {16: 1, 20: 4, 24: 7, 32: 2, 36: 5, 40: 8, 48: 3, 52: 6, 56: 9}
    assert bytes(module.Wind(enabled=True, mirror=(False, True)))[176:] == bytes([1, 0, 0, 0, *[0] * 8, 1, 0, 0, 0])
    places = "swirl[2][2]", "probes[1].value[1]", "bands[2].value", "shear[1][0]", "enabled", "mirror[1]"
    assert c_offsets(bindings, "game_a_Wind", *places) == [56, 84, 128, 160, 176, 188, 192]


def test_one_struct_three_layouts(bindings):
    module = bindings.publish(case("one-struct-three-layouts", "a.comp")).load().a
    taps = module.Tap_in_Wide, module.Tap_in_Medium, module.Tap_in_Tight
    assert [(*offsets(tap).values(), tap.nbytes) for tap in taps] == [(0, 8, 16, 48), (0, 8, 16, 24), (0, 4, 12, 20)]
    assert (module.Wide.nbytes, module.Medium.nbytes, len(module.Tight.sized(7))) == (96, 144, 4 + 20 * 7)
    assert not hasattr(module, "Tap")
    with pytest.raises(TypeError, match="another layout"):
        module.Wide().taps[0] = module.Tap_in_Medium()
    assert c_offsets(bindings, "game_a_Medium", "taps[1][2].lobes[1]") == [72 + 48 + 20, 144]
    sizes = 'printf("%d %d", (int)game_a_Tight_size(7), (int)sizeof(game_a_Tap_in_Wide));'
    assert bindings.run(sizes) == ["144", "48"]


def test_matrix_order(bindings):
    pose = bindings.publish(case("matrix-order", "a.vert")).load().a.Pose()
    assert offsets(type(pose)) == {"byRows": 0, "byCols": 48, "pair": 112, "tail": 208}
    assert (numpy.shape(pose.byRows), numpy.shape(pose.byCols), numpy.shape(pose.pair)) == ((3, 4), (3, 4), (2, 3, 2))
    pose.byRows[1][3], pose.byCols[1][3], pose.pair[1][2][1] = 1, 2, 3
    assert floats(pose) == {28: 1, 100: 2, 196: 3}
    assert c_offsets(bindings, "game_a_Pose", "byRows[1][3]", "byCols[3][1]", "pair[1][2][1]") == [28, 100, 196, 224]


def test_matrix_order_in_hlsl(project):
    project.write({"b.vert.hlsl": (CASES / "field/matrix-order/b.vert.hlsl").read_bytes()})
    assert project.build().ok
    bindings = Bindings(project.output, "shaders")
    pose = bindings.load().b.Pose(tail=3)
    bindings.forget()
    assert numpy.shape(pose.byRows) == numpy.shape(pose.byCols) == (3, 4)
    pose.byRows[1][3], pose.byCols[1][3] = 1, 2
    assert floats(pose) == {28: 1, 100: 2, 112: 3}
    assert "byRows[3][4]; /*    0: float3x4, stored [row][column] */" in bindings.header("b")
    assert "byCols[4][4]; /*   48: float3x4, stored [column][row] */" in bindings.header("b")


def test_buffer_reference(bindings):
    module = bindings.publish(case("buffer-reference", "a.comp")).load().a
    assert offsets(module.Walk) == {"depth": 0, "root": 8, "journal": 16, "lane": 24}
    assert module.Walk.nbytes == module.layout.push_size == 28
    assert offsets(module.Branch) == {"kids": 0, "centre": 16, "radius": 28}
    assert offsets(module.Journal) == {"first": 0, "count": 12, "rest": 16}
    assert (module.Stamp.nbytes, module.Stamp_12.nbytes) == (16, 12)
    journal = module.Journal(count=5, first=module.Stamp(tick=1, lane=2), rest=[module.Stamp(tick=3, lane=4)])
    assert numpy.frombuffer(journal, "u4").tolist() == [1, 0, 2, 5, 3, 0, 4, 0]
    assert c_offsets(bindings, "game_a_Journal", "count", "rest[0].lane") == [12, 24, 16]
    assert c_offsets(bindings, "game_a_Walk", "root", "lane") == [8, 24, 28]


def test_names_and_keywords(bindings):
    programs = case("names-and-keywords", "a.frag"), case("names-and-keywords", "2d-blur.frag", name="2d-blur")
    game = bindings.publish(*programs).load()
    names = game.a.Params.dtype.names
    assert list(offsets(game.a.Params).values()) == [*range(0, 68, 4), 80]
    params = game.a.Params()
    for index, name in enumerate(names[:-1]):
        params[name] = index + 1
    assert floats(params) == {4 * index: index + 1 for index in range(17)}
    assert (params.lambda__, params.from_, params.None_, params.lambda_, params._pad0) == (1, 2, 3, 13, 14)
    assert (params._fields__, params.fogStart, params.fog_start) == (15, 16, 17)
    assert game._2d_blur.Params(reach=(1, 2)).reach == (1, 2)
    assert game.a.layout.binding("Params") is game.a.bindings.Params

    bindings.check(
        '#include <errno.h>\n#define near\n#define far\n#include "game.h"\n'
        "float f(game_a_Params *a, game_2d_blur_Params *b) { return a->near_ + a->errno_ + a->linux_ + b->reach[0]; }\n"
    )
    bindings.check('#include "game.h"\n', ["gcc"], ["-std=gnu11"])
    assert bindings.run('printf("%u", shaderpipe_find_binding(&game_2d_blur_layout, "params")->binding);') == ["3"]


def test_push_constant_ranges(bindings):
    game = bindings.publish(case("push-constant-ranges", "a.vert", "a.frag")).load()
    stage, layout = game.runtime.Stage, game.a.layout
    assert [(r.stages, r.offset, r.size) for r in layout.push_ranges] == [
        (stage.VERTEX, 0, 12),
        (stage.FRAGMENT, 16, 20),
    ]
    assert layout.push_updates(game.a.Paint(layer=7)) == [(stage.FRAGMENT, 16, bytes(16) + b"\7\0\0\0")]


def test_sizes_from_specialization_constants(bindings):
    module = bindings.publish(case("spec-constant-sizes", "a.comp")).load().a
    found = [(each.name, each.count, each.spec_ids) for each in module.layout.bindings]
    assert found == [("shadows", 3, (7,)), ("edges", 7, (7,)), ("splits", 1, ()), ("pool", None, ())]
    assert (module.Splits.nbytes, len(module.Splits.sized(4))) == (16, 20)
    assert (module.WORKGROUP_SIZE, module.layout.workgroup_spec_ids["comp"]) == ((32, 2, 1), (9, None, None))
    assert module.Specialization() == module.Specialization(CASCADES=3, workgroup_size_x=32)
    assert bindings.header("a").count("specializable by constant") == 4
    assert bindings.run('printf("%d", (int)game_a_Splits_size(4));') == ["20"]


def test_permutations_share_their_bindings(bindings):
    axes = {"LIT": [0, 1], "SHADOWS": [0, 1], "SKINNED": [0, 1]}
    module = bindings.publish(case("permutations-stable-bindings", "a.frag", axes=axes)).load().a
    every = [module.shaders(**values) for values in module.program.variants()]
    assert len(every) == 8
    assert len({each["frag"].code for each in every}) == len(list((bindings.folder / "spv").iterdir())) == 3
    assert all(each.layout is module.layout for each in every)
    assert [each.name for each in module.layout.bindings] == ["surface", "shadowMap"]
