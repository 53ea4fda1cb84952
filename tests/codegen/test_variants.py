"""Selecting variants, and the names of what differs between them."""

import itertools
import json

import pytest

from shaderpipe.config.settings import Axis, Options
from shaderpipe.interface.changes import layout_changes
from support.bindings import Bindings, Variant, checked, program_files

VERTEX = """#version 450
layout(binding = 0) uniform Camera { mat4 view; } camera;
#if SKINNED
layout(binding = 2) readonly buffer Bones { mat4 bones[]; };
#endif
void main() { gl_Position = camera.view[SKINNED]; }
"""
FRAGMENT = """#version 450
layout(binding = 1) uniform Material {
#if LEVEL > 0
    float detail;
#endif
    vec4 color;
} material;
layout(location = 0) out vec4 pixel;
void main() { pixel = CURVE(material.color * LEVEL); }
"""
AXES = {"SKINNED": [True, False], "LEVEL": [-1, 1, 8], "CURVE": ["sqrt", "abs"]}
STAGES = {"vert": VERTEX, "frag": FRAGMENT}
PROGRAM = checked("a", STAGES, AXES, exclude=[{"SKINNED": True, "LEVEL": 8}])


def test_python_selects_each_variant(bindings):
    module = bindings.publish(PROGRAM).load().a
    assert [tuple(each.values()) for each in module.program.variants()] == [each.values for each in PROGRAM.variants]
    for variant in PROGRAM.variants:
        skinned, level, curve = variant.values
        shaders = module.shaders(SKINNED=skinned, LEVEL=level, CURVE=curve)
        assert [each.code for each in shaders.values()] == [PROGRAM.modules[index] for index in variant.modules]
        assert len(shaders.layout.bindings) == 2 + skinned
        assert shaders.layout.binding("material").block.offset_of("color") == (16 if level > 0 else 0)
    with pytest.raises(ValueError, match="excludes the variant of a with SKINNED=True, LEVEL=8, CURVE='abs'"):
        module.shaders(SKINNED=True, LEVEL=8, CURVE="abs")
    with pytest.raises(ValueError, match=r"no variant with LEVEL=2: it is one of \[-1, 1, 8\]"):
        module.shaders(SKINNED=True, LEVEL=2, CURVE="abs")


def test_c_selects_each_variant(bindings):
    bindings.publish(PROGRAM)
    every = list(itertools.product([True, False], [-1, 1, 8, 2], ["sqrt", "abs"]))
    rows = ", ".join(f"{{{int(skinned)}, {level}, game_a_CURVE_{curve}}}" for skinned, level, curve in every)
    body = f"""game_a_variant variants[] = {{{rows}}};
        for (int i = 0; i < {len(every)}; i++) {{
            shaderpipe_shader s[game_a_SHADER_COUNT];
            shaderpipe_result result = game_a_shaders(&game_a_embedded, variants[i], s);
            if (result) {{ puts(result == SHADERPIPE_EXCLUDED ? "excluded" : "unknown"); continue; }}
            for (int n = 0; n < game_a_SHADER_COUNT; n++)
                for (size_t b = 0; b < s[n].size; b++) printf("%02x", ((const unsigned char *)s[n].code)[b]);
            printf(":%d\\n", (int)game_a_layout_for(variants[i])->binding_count);
        }}"""
    known = {
        each.values: b"".join(PROGRAM.modules[index] for index in each.modules).hex() + f":{2 + each.values[0]}"
        for each in PROGRAM.variants
    }
    expected = [known.get(values, "unknown" if values[1] == 2 else "excluded") for values in every]
    assert bindings.run(body, prelude="#define LEVEL 3") == bindings.run(body, "clang++") == expected


def test_only_what_differs_is_named_after_its_axes(bindings):
    module = bindings.publish(PROGRAM).load().a
    structs = {name for name in module.__all__ if name[0].isupper()} - {"LAYOUT_HASH"}
    assert structs == {"Camera", "Bones", "Material_LEVEL_minus1", "Material_LEVEL_1"}
    assert module.layout_SKINNED_false_LEVEL_1 is module.shaders(SKINNED=False, LEVEL=8, CURVE="abs").layout
    assert "#define game_a_BINDING_material 1u" in bindings.header("a")


def test_the_manifest_names_each_variants_files():
    generated = program_files(PROGRAM)
    variants = generated.manifest["variants"]
    assert sorted(variants["files"]) == sorted(path for path in generated.files if path.startswith("spv/"))
    assert len(variants["files"]) == len(PROGRAM.modules) == 8
    known = {each.values: each for each in PROGRAM.variants}
    for slot, values in enumerate(itertools.product(*AXES.values())):
        files = [variants["file"][label][slot] for label in STAGES]
        if values in known:
            codes = [PROGRAM.modules[index] for index in known[values].modules]
            assert [generated.files[variants["files"][file]] for file in files] == codes
        else:
            assert files == [None, None]


def test_a_change_in_one_variant_or_axis_is_named():
    def changes(program):
        return layout_changes(*(json.loads(json.dumps(program_files(each).manifest)) for each in (PROGRAM, program)))

    edited = {**STAGES, "frag": FRAGMENT.replace("float detail", "uint detail")}
    excluded = [{"SKINNED": True, "LEVEL": 8}]
    assert changes(checked("a", edited, AXES, excluded)) == ["Material.detail changed type from float to uint"]
    assert changes(checked("a", STAGES, AXES)) == ["the program changed its number of excluded variants from 2 to 0"]
    assert "variant axis LEVEL changed values from [-1, 1, 8] to [-1, 1]" in changes(
        checked("a", STAGES, {**AXES, "LEVEL": [-1, 1]})
    )


@pytest.mark.parametrize(
    ("setting", "files"),
    [("", {"a.vert.0", "a.vert.1", "a.frag.0"}), ("merge = true", {"a.0", "a.1"}), ("pack = true", set())],
)
def test_a_real_build_has_the_same_bindings_in_every_form(project, setting, files):
    config = """[project]
        name = "game"
        [profiles.other]
        optimize = "performance"
        {}
        [programs.a]
        stages = ["a.vert", "a.frag"]
        variants = {{ SKINNED = [0, 1] }}
        defines = {{ LEVEL = 1, CURVE = "abs" }}"""
    project.write({"shaderpipe.toml": config.format(setting), "a.vert": VERTEX, "a.frag": FRAGMENT})
    bindings = Bindings(project.output)
    assert project.build().ok
    header = bindings.header("a")
    assert project.build(profile="other").ok
    assert bindings.header("a") == header
    assert {path.stem for path in project.output.glob("spv/*")} == files
    shaders = bindings.load().a.shaders(SKINNED=1)
    assert (shaders["vert"].code == shaders["frag"].code) == ("merge" in setting)
    body = """shaderpipe_reloader reloader = shaderpipe_reloader_new("packs");
        shaderpipe_change change;
        #define WATCH(prefix) shaderpipe_watch(&reloader, &prefix##_program, &prefix##_embedded, NULL);
        game_FOR_EACH_PROGRAM(WATCH)
        printf("%d", shaderpipe_poll(&reloader, &change) && change.result == SHADERPIPE_OK);"""
    assert bindings.run(body) == ["1" if "pack" in setting else "0"]


def test_axes_of_any_names_and_values(bindings):
    plain = checked("a", {"frag": "#version 450\nvoid main() {}"})
    axes = (
        Axis("class", (1, True, "a b", "a_b", '"*/', 2**40)),
        Axis("CLASS", (True,)),
        Axis("program", ("", "x")),
        Axis("H", ("y",)),
    )
    variants = tuple(Variant(values, 0, (0,)) for values in itertools.product(*(axis.values for axis in axes)))
    module = bindings.publish(plain._replace(program=plain.program._replace(axes=axes), variants=variants)).load().a
    assert module.shaders(class_='"*/', CLASS=True, program_="", H="y")["frag"].entry == "main"
    bindings.check('#include "game.h"\n')


def test_twenty_thousand_variants_are_a_few_small_files(bindings):
    small = checked("a", STAGES, {"SKINNED": [0, 1], "LEVEL": [1], "CURVE": ["abs"]}, options=Options(pack=True))
    axes = (*(Axis(f"X{n}", tuple(range(10))) for n in range(4)), Axis("SKINNED", (0, 1)))
    every = itertools.product(*(axis.values for axis in axes))
    variants = tuple(small.variants[values[-1]]._replace(values=values) for values in every)
    bindings.publish(small._replace(program=small.program._replace(axes=axes), variants=variants))
    generated = bindings.generated["a"]
    assert len(generated.files) < 10
    assert len(bindings.header("a")) < 12_000
    assert len(json.dumps(generated.manifest)) < 130_000
    code = small.modules[small.variants[1].modules[0]]
    assert bindings.load().a.shaders(X0=9, X1=8, X2=7, X3=6, SKINNED=1)["vert"].code == code
    body = """shaderpipe_pack pack;
        shaderpipe_shader s[2];
        game_a_variant variant = {9, 8, 7, 6, 1};
        if (shaderpipe_pack_load(&pack, &game_a_program, "packs") || game_a_shaders(&pack, variant, s)) return 1;
        printf("%u %d", game_a_variant_index(variant), (int)s[0].size);
        shaderpipe_pack_free(&pack);"""
    assert bindings.run(body) == ["19753", str(len(code))]
