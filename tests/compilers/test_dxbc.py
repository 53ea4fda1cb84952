"""DXBC as a stage: what is read from the container, what is refused, and how the library is found."""

import json
import random
import shutil
import struct
import time

import pytest

from shaderpipe.compilers.dxbc import adapter
from shaderpipe.reflect import SpirvError, reflect
from shaderpipe.reflect.spelling import spell
from shaderpipe.spirv.grammar import Decoration, Op
from shaderpipe.spirv.module import Module, encode_string
from support.dxbc import FOLDER, QUAD, SHIFTS, case, chunks_of, container_of, declare, fuzzer, need_vkd3d
from support.project import FRAGMENT, VERTEX, codes, only

ALONE = 'allow = ["missing-stage", "device-limit"]'


def module_of(project, name, **options):
    result = declare(project, f'["{name}"]', more=ALONE, **options).build()
    assert result.ok and not result.diagnostics, result.diagnostics
    return next((project.output / "spv").iterdir()).read_bytes()


def entry_of(project, name, **options):
    return reflect(module_of(project, name, **options)).entry_points[0]


def places(entry):
    return {each.name: (each.set, each.binding, each.kind.value) for each in entry.descriptors}


def refusal(project, data):
    diagnostic = only(declare(project, '["x.cso"]', more=ALONE, files={"x.cso": data}).build())
    assert (diagnostic.severity, diagnostic.code, diagnostic.file) == ("error", "compile-error", "x.cso")
    assert diagnostic.hint
    return diagnostic.message


def test_each_semantic_has_a_location_and_a_type_of_its_own(project):
    entry = entry_of(project, "quad_vs.cso")
    assert [(each.semantic, each.location, spell(each.type, "hlsl")) for each in entry.outputs] == [
        ("TEXCOORD0", 0, "float2"),
        ("FADE0", 1, "float"),
        ("GAIN0", 2, "int"),
        ("INDEX0", 3, "uint"),
    ]
    inputs = [(each.name, each.location, each.read) for each in entry.inputs]
    assert inputs == [("POSITION0", 0, True), ("TEXCOORD0", 1, True), ("NORMAL0", 2, False), ("FADE0", 3, True)]


def test_interpolation_stays_with_each_input(project):
    flat = {each.name: "Flat" in each.decorations for each in entry_of(project, "stages_ps.cso").inputs}
    assert flat == {"RG0": False, "B0": True, "MORE0": True}


def test_a_semantic_that_nothing_writes_is_an_error(project):
    result = declare(project, '["stages_vs.cso", "quad_ps.cso"]').build()
    assert not result.ok and "missing-semantic" in codes(result)


def test_wines_compiler_gives_the_interface_that_fxc_does(project):
    """It marks unread inputs as read, and counts the offsets within a struct in words."""
    wine, fxc = (entry_of(project, f"scene_{maker}.cso") for maker in ("wine", "fxc"))
    assert (wine.inputs, wine.outputs, wine.descriptors) == (fxc.inputs, fxc.outputs, fxc.descriptors)
    assert [each.offset for each in wine.descriptors[0].type.members[1].type.element.members] == [0, 12, 16]


def test_spaces_become_sets_and_a_constant_buffer_of_a_struct_is_that_struct(project):
    entry = entry_of(project, "spaces.cso")
    assert places(entry) == {
        "look": (1, 3, "uniform_buffer"),
        "map": (2, 21, "sampled_image"),
        "smooth": (2, 33, "sampler"),
    }
    look = entry.descriptors[0].type
    assert (look.name, [(each.name, each.offset) for each in look.members]) == ("Look", [("tint", 0), ("scale", 16)])


def test_each_used_element_of_a_texture_array_has_its_register(project):
    entry = entry_of(project, "layers.cso")
    assert places(entry) == {"layers_0": (0, 20, "sampled_image"), "layers_2": (0, 22, "sampled_image")}
    assert [each.location for each in entry.outputs] == [2]


@pytest.mark.parametrize("target", ["vulkan1.0", "vulkan1.3"])
def test_untyped_buffers_are_storage_buffers_and_a_counter_takes_a_free_binding(project, target):
    entry = entry_of(project, "buffers.cso", settings=f'{SHIFTS}\ntarget = "{target}"')
    bindings = {"words": 16, "places": 17, "totals": 48, "hits": 49, "sizes": 50, "hits_counter": 51}
    assert places(entry) == {name: (0, binding, "storage_buffer") for name, binding in bindings.items()}
    assert [each.name for each in entry.descriptors if each.readonly] == ["words", "places"]
    assert set(entry.capabilities) <= {"Shader", "ImageQuery"}


def test_typed_views_keep_their_kind_and_only_atomics_fix_a_format(project):
    found = {each.name: (each.kind.value, each.type.format) for each in entry_of(project, "images.cso").descriptors}
    assert found == {
        "texels": ("uniform_texel_buffer", None),
        "canvas": ("storage_image", None),
        "counts": ("storage_image", "r32ui"),
        "written": ("storage_texel_buffer", None),
    }


def test_a_globally_coherent_view_stays_so(project):
    module = Module(module_of(project, "images.cso"))
    (id,) = (each.operands[0] for each in module.find(Op.Decorate) if each.operands[1] == Decoration.Coherent)
    assert [id, *encode_string("counts")] in [each.operands for each in module.find(Op.Name)]


def test_a_stripped_container_gives_registers_and_strides(project):
    found = {each.name: each.type.members[0].type for each in entry_of(project, "packing_stripped.cso").descriptors}
    assert {name: (spell(type, "hlsl"), type.stride) for name, type in found.items()} == {
        "cs_b0": ("float4[27]", 16),
        "cs_b1": ("float4[3]", 16),
        "cs_b2": ("float4[1]", 16),
        "cs_t0": ("uint[][17]", 68),
        "cs_t1": ("float4[]", 16),
        "cs_u0": ("uint[]", 4),
    }


@pytest.mark.parametrize("suffix", [".cso", "_stripped.cso"])
def test_two_buffers_at_b0_get_a_warning_that_says_how_to_part_them(project, suffix):
    warning = only(declare(project, f'["quad_vs{suffix}", "quad_ps{suffix}"]').build())
    assert warning.code == "aliased-blocks"
    advice = warning.hint.split("`")[1]
    assert codes(declare(project, f'["quad_vs{suffix}", {advice}]').build()) == []


def test_a_buffer_that_a_stage_shifts_away_is_two_bindings(project):
    pixel = fuzzer.sealed(case("quad_ps.cso").replace(b"Material", b"Camera\0\0"))
    assert codes(declare(project, QUAD, files={"quad_ps.cso": pixel}).build()) == []
    (layout,) = project.manifest()["programs"]["a"]["layouts"]
    assert [each["binding"] for each in layout["bindings"]][:2] == [0, 8]


def test_two_textures_at_one_register_get_a_warning(project):
    vertex = VERTEX.replace("void main() {", "layout(binding = 17) uniform texture2D heights;\nvoid main() {")
    vertex = vertex.replace("450", "450\n#extension GL_EXT_samplerless_texture_functions : require")
    vertex = vertex.replace("position.xy", "texelFetch(heights, ivec2(0), 0).xy")
    stages, more = '["a.vert", { file = "layers.cso", register_shifts = { t = 13 } }]', 'allow = ["unused-output"]'
    warning = only(declare(project, stages, more=more, files={"a.vert": vertex}).build())
    assert warning.code == "shared-register" and "heights" in warning.message and "layers_0" in warning.message


def test_without_shifts_the_hint_asks_for_no_edit_to_the_source(project):
    error = only(declare(project, '["quad_ps.cso"]', "", ALONE).build())
    assert error.code == "binding-conflict" and "register_shifts" in error.hint and "vk::" not in error.hint


def test_a_vertex_id_is_refused_for_wgpu_with_advice_that_works(project):
    settings = f'{SHIFTS}\napis = ["wgpu"]'
    error = only(declare(project, '["stages_vs.cso"]', settings, ALONE).build())
    assert error.code == "api-unsupported" and "`SV_VertexID`" in error.message and "Slang" not in error.message
    assert "for DXBC, build its HLSL source" in error.hint
    source = {"a.vert.hlsl": "float4 main(uint id : SV_VertexID) : SV_Position { return id; }"}
    assert declare(project, '["a.vert.hlsl"]', settings, ALONE, source).build().ok


def test_a_glsl_stage_has_no_registers_to_shift(project):
    declare(project, '[{ file = "a.frag", register_shifts = { b = 1 } }]', files={"a.frag": FRAGMENT})
    assert "no registers to shift" in only(project.build()).message


def test_it_is_a_stage_only_where_declared_and_under_any_name(project):
    files = {"stray.vert.cso": b"junk", "SKY.CSO": case("quad_vs.cso"), "sky.bin": case("quad_ps.cso")}
    stages = '["SKY.CSO", { file = "sky.bin", entry = "shade", register_shifts = { b = 8 } }]'
    assert codes(declare(project, stages, more='language = "dxbc"', files=files).build()) == []
    assert list(project.manifest()["programs"]) == ["a"]
    assert reflect(project.output / "spv/a.frag.spv").entry_points[0].name == "shade"


def test_a_wrong_stage_is_refused(project):
    error = only(declare(project, '[{ file = "quad_vs.cso", stage = "compute" }]').build())
    assert "holds a vertex shader" in error.message


def test_bytes_that_look_like_line_ends_are_kept(project):
    chunks = chunks_of(case("quad_ps.cso"))
    half, odd = struct.pack("<f", 0.5), b"\r\n\r?"
    assert chunks[b"SHEX"].count(half) == 1
    data = container_of({**chunks, b"SHEX": chunks[b"SHEX"].replace(half, odd)})
    constants = Module(module_of(project, "x.cso", files={"x.cso": data})).find(Op.Constant)
    assert int.from_bytes(odd, "little") in [each.operands[2] for each in constants]


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (case("refused_model_3.cso"), "Direct3D 9 byte code, of shader model 3"),
        (case("refused_interface.cso"), "dynamic linkage"),
        (case("refused_ordered.cso"), "u1 is a rasterizer ordered view"),
        (case("refused_array.cso"), "t0 is an array of resources"),
        (container_of({b"SFI0": bytes(8), b"DXIL": bytes(24)}), "DXIL, the byte code of shader model 6"),
        (container_of({b"FX10": bytes(24)}), "a compiled effect"),
        (container_of({b"RTS0": bytes(24)}), "only a root signature"),
        (b"\x03\x02\x23\x07" + bytes(16), "SPIR-V"),
        (b"const BYTE g_main[] = { 68, 88, 66, 67 };", "does not start with `DXBC`"),
        (b"", "0 bytes"),
        (case("quad_ps.cso")[:-1], "its header says"),
        (case("quad_ps.cso").replace(b"Material", b"Materiel"), "checksum"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_what_cannot_be_read_is_refused_by_name(project, data, words):
    assert words in refusal(project, data)


@pytest.mark.parametrize(("name", "words"), [("snapped", "`EvaluateAttributeSnapped`"), ("double", "`double`")])
def test_an_instruction_that_the_library_lacks_is_never_left_out(project, name, words):
    """Release 1.2 only prints a line and goes on, unless the environment says to be quiet. Later ones know more."""
    declare(project, f'["refused_{name}.cso"]', more=ALONE)
    report = project.json(env={"VKD3D_SHADER_DEBUG": "none"})
    if report["ok"]:
        needs = {"snapped": "InterpolationFunction", "double": "Float64"}[name]
        assert needs in reflect(project.output / "spv/a.frag.spv").capabilities
    else:
        assert words in report["diagnostics"][0]["message"]


def test_a_struct_of_structs_that_multiply_is_refused_quickly(project):
    """Each of 20 levels has 8 members of the next, in 2 KB."""
    chunks = chunks_of(case("quad_ps.cso"))
    table = bytearray(chunks[b"RDEF"])
    variables = struct.unpack_from("<I", table, struct.unpack_from("<I", table, 4)[0] + 8)[0]
    name = struct.unpack_from("<I", table, variables)[0]
    inner, table = len(table), table + struct.pack("<6HI20x", 4, 7, 1, 1, 0, 0, 0)  # A texture, which takes no room.
    for _ in range(20):
        members, table = len(table), table + struct.pack("<3I", name, inner, 0) * 8
        inner, table = len(table), table + struct.pack("<6HI20x", 5, 0, 1, 1, 0, 8, members)
    struct.pack_into("<I", table, variables + 16, inner)
    started = time.monotonic()
    assert "parts" in refusal(project, container_of({**chunks, b"RDEF": bytes(table)}))
    assert time.monotonic() - started < 20


def with_instruction(name, *words):
    """It goes before the final `ret`."""
    chunks = chunks_of(case(name))
    code = chunks[b"SHEX"][:-4] + struct.pack(f"<{len(words)}I", *words) + chunks[b"SHEX"][-4:]
    return container_of({**chunks, b"SHEX": code[:4] + struct.pack("<I", len(code) // 4) + code[8:]})


def test_a_count_that_would_exhaust_memory_is_refused(project):
    assert "temporary registers" in refusal(project, with_instruction("quad_ps.cso", 0x02000068, 0xFFFFFFFF))


def test_a_space_that_no_layout_could_reach_is_refused(project):
    sampler = (0x0600005A, 0x00306E46, 1, 7, 7, 1 << 30)
    assert "descriptor sets" in refusal(project, with_instruction("spaces.cso", *sampler))


def test_a_crash_of_the_library_fails_that_program_alone(project):
    """`mov r999.x, r999.x` trips an assertion."""
    data = with_instruction("quad_ps.cso", 0x05000036, 0x00100012, 999, 0x0010000A, 999)
    result = declare(project, QUAD, more='[programs.b]\nstages = ["x.cso"]', files={"x.cso": data}).build()
    error = only(result)
    assert (error.program, error.file) == ("b", "x.cso") and error.code in ("compiler-crash", "compile-error")
    assert "libvkd3d-shader" in error.hint
    assert "Traceback" not in error.message and (project.output / "spv/a.frag.spv").exists()


def test_every_cut_and_flipped_file_is_refused(project):
    need_vkd3d()
    data, choices = case("quad_vs.cso"), random.Random(1)
    flips = choices.sample(range(8 * len(data)), 150)
    flipped = [(int.from_bytes(data, "little") ^ 1 << bit).to_bytes(len(data), "little") for bit in flips]
    cut = [data[:length] for length in (*range(40), *range(40, len(data), 31))]
    assert set(fuzzer.build(project.root, flipped + cut)) == {"compile-error"}


def test_damage_behind_a_right_checksum_never_trips_our_own_code(project):
    need_vkd3d()
    originals, choices = [path.read_bytes() for path in sorted(FOLDER.glob("[!r]*.cso"))], random.Random(2)
    verdicts = fuzzer.build(project.root, [fuzzer.mutate(choices.choice(originals), choices) for _ in range(100)])
    assert "fault" not in verdicts and {"built", "compile-error"} <= set(verdicts)


@pytest.mark.parametrize(
    "note",
    ["", "[" * 50000, '["a",0,0,["struct","A",[["m",-1,["uint",32]]]]]', '["a",0,0,["struct","A",[["m",0,[[]]]]]]'],
    ids=["empty", "deep", "offset", "type"],
)
def test_a_damaged_note_on_members_is_a_damaged_module(project, note):
    module = Module(module_of(project, "quad_vs.cso"))
    module.find(Op.String)[-1].operands[1:] = encode_string(f"shaderpipe: {note}")
    with pytest.raises(SpirvError, match="a note on a buffer"):
        reflect(module.write())


def test_the_cache_knows_the_library_by_its_content(project):
    declare(project, QUAD, f'{SHIFTS}\ndxbc.library = "vkd3d.so"')
    shutil.copy(need_vkd3d(), project.root / "vkd3d.so")
    assert project.json()["compiled"] == 2
    project.edit("shaderpipe.toml", 'dxbc.library = "vkd3d.so"', "")
    assert project.json()["compiled"] == 0
    declare(project, QUAD, f'{SHIFTS}\ndxbc.library = "vkd3d.so"')
    assert project.json()["compiled"] == 0
    project.write({"vkd3d.so": (project.root / "vkd3d.so").read_bytes() + b"another build"})
    assert project.json()["compiled"] == 2


def test_a_missing_library_is_named_with_its_package(project, monkeypatch):
    declare(project, QUAD)
    monkeypatch.setattr(adapter, "_NAME", "libvkd3d-shader.so.0")
    assert "apt install libvkd3d-shader1" in only(project.build()).hint
    assert project.write({"shaderpipe.toml": "", "a.vert": VERTEX, "a.frag": FRAGMENT}).build().ok


def test_doctor_tries_the_library_only_for_a_project_that_needs_it(project):
    assert "DXBC" not in project.run("doctor").stdout
    done = declare(project, QUAD).run("doctor")
    report = done.stdout.partition("DXBC: libvkd3d-shader\n")[2].split()
    assert done.returncode == 0 and report[1].startswith("1.") and report[3:] == [need_vkd3d(), "test", "ok"]
    done = declare(project, QUAD, 'dxbc.library = "quad_vs.cso"').run("doctor")
    assert done.returncode == 1 and "libvkd3d-shader cannot be used" in done.stdout


def test_reflect_takes_byte_code(project):
    need_vkd3d()
    done = project.write({"a.dxbc": case("packing.cso")}).run("reflect", "a.dxbc", "--format", "json")
    assert json.loads(done.stdout)["entry_points"][0]["stage"] == "compute" and "in_padding" in done.stdout
