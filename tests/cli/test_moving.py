"""`shaderpipe init --from`."""

import itertools
import shlex
from random import Random

import pytest

from shaderpipe.config.load import load
from shaderpipe.config.resolve import Settings
from shaderpipe.config.settings import Request, output_name
from shaderpipe.coordinator.single import catalogue_of
from shaderpipe.files.recorder import Files
from shaderpipe.migrate import commands, toml
from shaderpipe.migrate.programs import config_of
from shaderpipe.spirv.module import Module
from shaderpipe.stages.variants import combinations, defines_of
from support.project import FRAGMENT, VERTEX, floats, tree
from support.tools import need, run

COMPUTE = """\
#version 450
#include "k.glsl"
layout(binding = 0) buffer B { TYPE x; };
void main() {
#ifdef TWICE
    x *= 2;
#endif
    x += TYPE(K);
}
"""
PIXEL = "float4 shade() : SV_Target { return K; }"


def described(project):
    """What the config builds: by its name, each module's source, macros and options."""
    files = Files({})
    catalogue = catalogue_of(Settings(load(str(project.root), files), Request(str(project.root))), files)
    assert catalogue.diagnostics == []
    found = []
    for program in catalogue.programs.values():
        (shader,) = program.shaders
        for values in combinations(program):
            facts = shader.file, dict(defines_of(program, values)), program.options
            found.append((output_name(shader.output, program.axes, values), facts))
    assert len(dict(found)) == len(found)
    return dict(found)


def moved(project, lines, name="build/commands.txt"):
    done = project.write({name: "\n".join(lines)}).run("init", "--from", name)
    assert done.returncode == 0, done.stderr
    return done


def test_the_config_builds_the_modules_of_glslc_under_their_names(project):
    glslc = need("glslc", "the Vulkan SDK")
    project.write({"s/add.comp": COMPUTE, "inc lude/k.glsl": "#define K 3", "s/a.vert": VERTEX, "s/a.frag": FRAGMENT})
    runs = [[f"../s/{name}", "-o", f"out/{name}.spv"] for name in ("a.vert", "a.frag")]
    for type, twice in itertools.product(("float", "int"), (0, 1)):
        defines = [f"-DTYPE={type}", *["-DTWICE=1"] * twice]
        runs.append(
            ["../s/add.comp", "-I", "../inc lude", *defines, "--target-env=vulkan1.1", "-oout/" + f"{type}{twice}"]
        )
    (project.root / "build/out").mkdir(parents=True)
    for arguments in runs:
        run(glslc, *arguments, cwd=project.root / "build")
    done = moved(project, ["cc -c main.c", *(shlex.join([glslc, *each]) for each in runs)])
    assert done.stderr == "" and 'stages = ["s/a.vert", "s/a.frag"]' in done.stdout
    config = (project.root / "shaderpipe.toml").read_text(encoding="utf-8")
    assert 'variants = { TYPE = ["float", "int"], TWICE = "ifdef" }' in config
    assert project.build().diagnostics == ()

    def code(folder):
        return {name: list(map(repr, *Module(data).functions())) for name, data in tree(folder).items()}

    assert code(project.output / "spv") == code(project.root / "build/out")


@pytest.mark.parametrize(
    "line",
    [
        "glslangValidator -V --quiet -DK=0.5 -o o/a.spv ../s/é\\ a.frag --depfile a.d",
        "cd ../s && /usr/bin/cmake -E env A=1 /opt/bin/glslc -DK=0.5 'é a.frag' -o ../o/a.spv; echo done",
        "[3/7] glslc -c -fshader-stage=frag \\\n  -D K=0.5 '/home/else/project/s/é a.frag' -o a.spv -MD -MF a.d",
        'cmd.exe /C "cd /D C:\\game\\build && "C:\\Vulkan SDK\\glslc.exe" -DK=0.5 "..\\s\\é a.frag" -o o\\a.spv"',
        "glslc -DK=0.5 '../s/é a.frag' -o raw.spv && spirv-opt raw.spv -o a.spv",
        "dxc -spirv -Od -T ps_6_0 -E shade -D K=0.5 ../s/a.hlsl -Fo a.spv",
        "dxc.exe /spirv /Od /T ps_6_0 /E shade /DK=0.5 ..\\s\\a.hlsl /Fo a.spv",
        "slangc ../s/a.hlsl -target spirv -O0 -entry shade -stage fragment -DK=0.5 -o a.spv",
    ],
)
def test_each_tool_and_each_systems_quoting(project, line):
    project.write({"s/é a.frag": FRAGMENT.replace("0.25", "K"), "s/a.hlsl": PIXEL})
    assert moved(project, ["ninja: no work to do.", line]).stderr == ""
    assert project.build().ok and 0.5 in floats(project.output / "spv/a.spv")


def test_what_is_not_carried_over_is_listed_and_nothing_is_run(project):
    project.write({"a.frag": FRAGMENT, "a.hlsl": PIXEL})
    lines = [
        "glslc ../a.frag -o a.spv -fnew-thing && touch ran",
        "glslc ../a.frag -o b.spv -fnew-thing",
        "glslc ../gone.frag -o c.spv",
        "dxc -T ps_6_0 ../a.hlsl -Fo a.dxil",
        "for f in *.frag; do xargs glslc $f; done",
        "glslc ../a.frag -o a.spv -DX",
        "spirv-opt --flatten-decorations b.spv -o final.spv",
    ]
    said = [line.partition(".txt:")[2] for line in moved(project, lines).stderr.splitlines()]
    assert [(line.partition(":")[0], line.partition("over: ")[2][:28]) for line in said] == [
        ("1", "glslc -fnew-thing (also on 1"),
        ("3", "../gone.frag was not found i"),
        ("4", "this command does not write "),
        ("5", "this line names a compiler, "),
        ("1", "line 6 writes a.spv again"),
        ("7", "spirv-opt --flatten-decorati"),
    ]
    assert described(project).keys() == {"a.spv", "final.spv"} and not list(project.root.rglob("ran"))


def test_a_shift_of_some_register_spaces_is_listed(project):
    line = "dxc -spirv -T ps_6_0 -fvk-t-shift 10 0 -fvk-t-shift 10 1 -fvk-s-shift 5 all ../a.hlsl -Fo a.spv"
    (said,) = moved(project.write({"a.hlsl": PIXEL}), [line]).stderr.splitlines()
    assert "-fvk-t-shift 10 for only some spaces" in said


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"c.txt": "glslc a.frag -o a.spv", "shaderpipe.toml": "# mine"}, "already has a config"),
        ({"c.txt": "cc main.c"}, "no shader is compiled"),
        ({"c.txt": "glslc a.frag -o a.spv".encode("utf-16")}, "UTF-16"),
        ({}, "there is no file"),
    ],
)
def test_nothing_is_written_when_it_cannot_be_right(project, files, words):
    before = tree(project.write({"a.frag": FRAGMENT, **files}).root)
    done = project.run("init", "--from", "c.txt")
    assert done.returncode == 2 and words in done.stderr and tree(project.root) == before


def test_a_config_of_shadermake(project):
    project.write({"s/p/a.hlsl": PIXEL + PIXEL.replace("shade", "main")})
    lines = ["// Passes", "p/a.hlsl -T ps -E {main,shade} -D K={1,2} -D ON", "#if FANCY", "p/a.hlsl -T vs", "#endif"]
    done = moved(project, lines, "s/shaders.cfg")
    assert "shaders.cfg:4: not carried over" in done.stderr
    assert {name: defines for name, (_, defines, _) in described(project).items()} == {
        f"a{entry}_{k}.spirv": {"K": k, "ON": "1"} for entry in ("", "_shade") for k in "12"
    }
    assert project.build().ok and 2 in floats(project.output / "spv/a_shade_2.spirv")


def test_names_that_are_a_product_become_several_axes(project):
    project.write({"a.comp": ""})
    kinds = itertools.product(["q4_0", "q4_1", "q5", "q8"], ["f16", "f32"], ["", "_fast", "_fast_wide"])
    moved(project, [f"glslc ../a.comp -DA_{a} -DB={b} -DC{c} -o mul_{a}_{b}{c}.spv" for a, b, c in kinds])
    config = (project.root / "shaderpipe.toml").read_text(encoding="utf-8")
    assert 'output = "mul_{kind}_{kind2}{kind3}.spv"' in config and len(described(project)) == 24


def random_build(random):
    """By its name, each module's source, macros and flags."""
    wanted = {}
    files = [f"{folder}{name}.{stage}" for folder in ("", "x/") for name in "abcdef" for stage in ("frag", "comp")]
    for file in random.sample(files, random.randint(1, len(files))):
        flags = random.choice([[], [], [], ["-O"], ["-g", "--target-env=vulkan1.3"], ["-Ix"]])
        kinds = random.sample(["f32", "f16", "q4_0", "q4", "q8_0", "i8"], random.choice([0, 0, 0, 2, 6]))
        rows = {f"_{kind}": {"T": kind, f"IS_{kind}": "1"} for kind in kinds} or {"": {}}
        for suffix in random.sample(["_fast", "_cm1", "1"], random.choice([0, 0, 1, 2, 3])):
            macros = {f"M{suffix}": random.choice(["1", "", "a b", "007"]), **random.choice([{}, {"T": "other"}])}
            rows |= {name + suffix: each | macros for name, each in rows.items() if random.random() < 0.9}
        wanted |= {f"{file}{name}.spv": (file, macros, flags) for name, macros in rows.items()}
    return files, wanted


@pytest.mark.parametrize("seed", range(30))
def test_any_build_is_described_exactly(project, seed):
    files, wanted = random_build(Random(seed))
    wanted["top.spv"] = ("a.comp", {"TOP": "1"}, [])
    project.write(dict.fromkeys(files, ""))
    lines = (
        shlex.join(["glslc", file, *flags, *(f"-D{name}={text}" for name, text in macros.items()), "-o", output])
        for output, (file, macros, flags) in wanted.items()
    )
    build = commands.read("\n".join(lines), str(project.root), str(project.root))
    project.write({"shaderpipe.toml": toml.config_text("game", config_of(build.compiles, str(project.root)))})
    found = described(project)
    assert build.lost == [] and found.keys() == wanted.keys()
    for name, (file, macros, flags) in wanted.items():
        options = found[name][2]
        assert found[name][:2] == (file, macros)
        assert (options.optimize != "none", options.debug) == ("-O" in flags, "-g" in flags)
        assert options.include_dirs == ("x",) * ("-Ix" in flags)
