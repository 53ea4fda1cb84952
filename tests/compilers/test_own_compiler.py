"""libshaderc and commands, as docs/compilers.md describes them."""

import json
import os
import re
import shutil
import sys
import tempfile
import tomllib
from pathlib import Path

import psutil
import pytest

from shaderpipe.compilers import table
from shaderpipe.compilers.adapter import CannotRun
from shaderpipe.compilers.external import command
from shaderpipe.compilers.external.log import parse_log
from shaderpipe.config.settings import Compiler, Limits
from shaderpipe.reflect import reflect
from shaderpipe.spirv.grammar import Op, SourceLanguage
from shaderpipe.spirv.module import Module, decode_string, encode_string
from shaderpipe.spirv.stage import Stage
from support.jobs import entry_of, make_job, module_of, run_job
from support.project import FRAGMENT, VERTEX
from support.shaders import compile_glsl
from support.tools import REPOSITORY, missing, need, run

EXAMPLES = re.findall(r"```toml\n(.*?)```", (REPOSITORY / "docs/compilers.md").read_text(encoding="utf-8"), re.DOTALL)

FILES = {
    "s é/a.frag": '#version 450\n#extension GL_FOO : warn\n#include "none/../../../up.h"\n#include <in.h>\n'
    "layout(location = 0) out vec4 pixel;\nvoid main() { pixel = vec4(UP, IN, LEVEL, 1); }\n",
    "../up.h": "#define UP 1\n",
    "inc/in.h": "#define IN 2\n",
}
FIELDS = {
    "includes": {("s é/a.frag", '"none/../../../up.h"'): "../up.h", ("s é/a.frag", "<in.h>"): "inc/in.h"},
    "include_dirs": ("inc",),
    "defines": (("LEVEL", "(1 + 2)"),),
}


def example(program):
    return [text for text in EXAMPLES if f'"{program}"' in text][-1]


def documented(program):
    ((language, settings),) = tomllib.loads(example(program))["compile"].items()
    compiler = Compiler("command", command=tuple(settings["compiler"]))
    return compiler if program == "dxc" else need(program) and table.find(compiler, language)


def script(text):
    return Compiler("command", command=(sys.executable, "-c", text, "{input}", "{output}"))


@pytest.fixture
def shaderc():
    try:
        compiler = table.find(Compiler("shaderc"), "glsl")
    except CannotRun:
        missing("libshaderc")
    if any("cannot be used" in each.message for each in run_job({"a.frag": FRAGMENT}, compiler=compiler).diagnostics):
        missing("a libshaderc that can be loaded")
    return compiler


@pytest.fixture(params=["shaderc", "glslc"])
def glsl_compiler(request):
    return request.getfixturevalue("shaderc") if request.param == "shaderc" else documented("glslc")


@pytest.mark.parametrize("debug", [False, True])
@pytest.mark.parametrize(
    "flags", [(), ("-DEXTRA=1", "-std=460core", "-fauto-bind-uniforms", "-fubo-binding-base", "7", "-finvert-y")]
)
def test_libshaderc_gives_the_bytes_of_glslc(shaderc, flags, debug):
    files = {"a.vert": VERTEX.replace("layout(set = 0, binding = 0)", "" if flags else "layout(binding = 0)")}
    glslc = documented("glslc")
    ours, theirs = (module_of(files, "vert", compiler=c._replace(flags=flags), debug=debug) for c in (shaderc, glslc))
    assert ours == theirs
    assert reflect(ours).entry_points[0].descriptors[0].binding == (7 if flags else 0)


def test_includes_defines_and_warnings(glsl_compiler):
    spirv, (warning,) = run_job(FILES, compiler=glsl_compiler, debug=True, **FIELDS)
    assert (warning.code, warning.file, warning.line) == ("compile-warning", "s é/a.frag", 2)
    assert "GL_FOO" in warning.message
    assert b"#define UP 1" in spirv
    assert os.fsencode(tempfile.gettempdir()) not in spirv


def test_an_error_in_an_include(glsl_compiler):
    spirv, (_, error) = run_job(
        {**FILES, "inc/in.h": "\nfloat x = y;\n#define IN 2\n"}, compiler=glsl_compiler, **FIELDS
    )
    assert spirv is None
    assert (error.code, error.file, error.line) == ("compile-error", "inc/in.h", 2)
    assert error.message == "'y': undeclared identifier"


def test_a_file_outside_the_job_is_not_found(glsl_compiler, tmp_path, monkeypatch):
    (tmp_path / "real.h").write_text("")
    monkeypatch.chdir(tmp_path)
    error = run_job({"a.frag": '#version 450\n#include "real.h"\nvoid main() {}'}, compiler=glsl_compiler).diagnostics[
        0
    ]
    assert (error.file, error.line) == ("a.frag", 2)
    assert "Cannot find or open include file" in error.message


STAGE_TEXTS = {
    "tesc": "layout(vertices = 3) out;",
    "tese": "layout(triangles) in;",
    "geom": "layout(points) in; layout(points, max_vertices = 1) out;",
    "task": "#extension GL_EXT_mesh_shader : require\n",
    "mesh": "#extension GL_EXT_mesh_shader : require\nlayout(points, max_vertices = 1, max_primitives = 1) out;",
}


def test_every_stage(glsl_compiler):
    for stage in Stage:
        text = "#extension GL_EXT_ray_tracing : require\n" if stage.pipeline == "ray" else ""
        text = f"#version 460\n{STAGE_TEXTS.get(stage.extension, text)}\nvoid main() {{}}"
        assert entry_of({"a.glsl": text}, stage.extension, compiler=glsl_compiler).stage is stage


def test_libshaderc_stops_a_cycle_of_includes(shaderc):
    files = {"a.frag": '#version 450\n#include "b.h"\n', "b.h": '#include "b.h"\n'}
    includes = {(name, '"b.h"'): "b.h" for name in files}
    error = run_job(files, includes=includes, compiler=shaderc, limits=Limits(include_depth=5)).diagnostics[0]
    assert (error.file, error.line) == ("b.h", 1)
    assert "more than 5 deep" in error.message


def test_a_library_that_is_not_libshaderc(tmp_path):
    (tmp_path / "lib.so").write_text("not a library")
    (error,) = run_job({"a.frag": FRAGMENT}, compiler=Compiler("shaderc", str(tmp_path / "lib.so"))).diagnostics
    assert error.message.startswith("libshaderc cannot be used")
    assert str(tmp_path) not in error.message


SLANG = {
    "s/a.slang": 'import maps;\n[shader("fragment")] float4 shade() : SV_Target { return map.Load(LEVEL); }',
    "../inc/maps.slang": "Texture2D map : register(t1);\n",
}
SLANG_FIELDS = {"entry": "shade", "include_dirs": ("../inc",), "defines": (("LEVEL", "0"),)}


def test_a_command_that_names_varyings_as_dxc_does_keeps_explicit_locations(project):
    """The command copies modules that have DXC's names, since no DXC for Linux is at hand."""
    copy = "import sys; open(sys.argv[2], 'wb').write(bytes.fromhex(open(sys.argv[1]).read().split('//')[1]))"
    command = json.dumps([sys.executable, "-c", copy, "{input}", "{output}"])
    files = {"shaderpipe.toml": f"[compile.hlsl]\ncompiler = {command}"}
    for stage, way, first, second in ("vert", "out", 0, 1), ("frag", "in", 1, 0):
        text = f"#version 450\nlayout(location = 0) {way} vec2 a;\nlayout(location = 1) {way} vec2 b;\nvoid main() {{}}"
        module = Module(compile_glsl(text, stage))
        module.find(Op.Source)[0].operands[0] = SourceLanguage.HLSL
        for each in module.find(Op.Name):
            if index := {"a": str(first), "b": str(second)}.get(decode_string(each.operands, 1)[0]):
                each.operands[1:] = encode_string(f"{way}.var.TEXCOORD{index}")
        hlsl = f"void main([[vk::location(0)]] {way} float2 a : TEXCOORD{first}) {{}}"
        files[f"a.{stage}.hlsl"] = f"{hlsl} //{module.write().hex()}"
    for expected in (0, 1):
        assert project.write(files).build().ok
        (entry,) = reflect(project.output / "spv/a.frag.spv").entry_points
        assert entry.input_by_semantic("TEXCOORD1").location == expected
        files = {name: text.replace("[[vk::location(0)]]", "") for name, text in files.items()}


def test_slangc():
    slangc = documented("slangc")._replace(flags=("-g2",))
    spirv = module_of(SLANG, compiler=slangc, register_shifts=(("t", 100),), **SLANG_FIELDS)
    (entry,) = reflect(spirv).entry_points
    assert (entry.name, entry.descriptors[0].binding) == ("shade", 101)
    assert b"../inc/maps.slang" in spirv
    for folder in (tempfile.gettempdir(), os.path.dirname(slangc.command[0])):
        assert os.fsencode(folder) not in spirv
    broken = {**SLANG, "../inc/maps.slang": "\nstatic float x = nothing;"}
    error = run_job(broken, compiler=slangc, **SLANG_FIELDS).diagnostics[0]
    assert (error.file, error.line) == ("../inc/maps.slang", 2)
    assert error.message == "undefined identifier 'nothing'. [E30015]"


def test_the_library_of_another_slang():
    library = next(path for path in table.files(documented("slangc"), "slang") if "slang-compiler" in path)
    entry = entry_of(SLANG, compiler=Compiler(library=library), **SLANG_FIELDS)
    assert (entry.name, entry.outputs[0].semantic) == ("shade", "SV_TARGET0")


def test_the_arguments_for_dxc():
    fields = {"defines": (("A", "1"), ("B", "{output}")), "register_shifts": (("t", 9),), "entry": "VS"}
    job = make_job({"-a.hlsl": ""}, "vert", compiler=documented("dxc")._replace(flags=("-WX",)), **fields)
    assert " ".join(command.arguments(job)) == (
        "dxc -spirv -T vs_6_6 -E VS -fspv-target-env=vulkan1.2 -O0 -fspv-preserve-bindings -DA=1 -DB={output} "
        "-fvk-b-shift 0 all -fvk-t-shift 9 all -fvk-s-shift 0 all -fvk-u-shift 0 all "
        "./-a.hlsl -Fo shaderpipe-output.spv -WX"
    )


@pytest.mark.parametrize(
    "log",
    [
        "./s/a.hlsl:3:12: error: bad thing\r\n  float x\r\n  ^\r\n",
        "s\\a.hlsl(3): error 30015: bad thing\n",
        "s/a.hlsl\nERROR: s/a.hlsl:3: bad thing\n",
    ],
)
def test_the_logs_of_other_compilers(log):
    (error,) = parse_log(log, ["s/a.hlsl"])
    assert (error.severity, error.file, error.line, error.message) == ("error", "s/a.hlsl", 3, "bad thing")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("import os, sys; sys.exit('no luck with ' + os.path.abspath('a.frag'))", "exited with 1: no luck with a.frag"),
        ("pass", "wrote nothing to {output}"),
        ("import sys; open(sys.argv[2], 'w').write('text')", "not a SPIR-V module"),
    ],
)
def test_a_command_that_fails(text, expected):
    (error,) = run_job({"a.frag": FRAGMENT}, compiler=script(text)).diagnostics
    assert expected in error.message


def test_a_command_cannot_ignore_defines_or_the_entry_point():
    (error,) = run_job({"a.frag": FRAGMENT}, compiler=script("pass"), defines=(("A", "1"),)).diagnostics
    assert "has no {define}" in error.message
    (error,) = run_job({"a.frag": FRAGMENT}, compiler=documented("glslc"), entry="shade").diagnostics
    assert "no entry point called 'shade'" in error.message


def test_a_hung_command_is_killed_with_its_children(project):
    hang = "import subprocess, sys\nchild = subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(600)'])\n"
    hang += f"open({str(project.root / 'pid')!r}, 'w').write(str(child.pid))\nchild.wait()\n"
    line = f"['{sys.executable}', 'hang.py', '{{input}}', '{{output}}']"
    config = f"[limits]\ncompile_seconds = 3\n[compile.glsl]\ncompiler = {line}"
    result = project.write({"a.frag": FRAGMENT, "hang.py": hang, "shaderpipe.toml": config}).build()
    assert [(each.code, each.file) for each in result.diagnostics] == [("compiler-timeout", "a.frag")]
    pid = int((project.root / "pid").read_text())
    for child in filter(lambda process: process.pid == pid, psutil.process_iter()):
        _, alive = psutil.wait_procs([child], timeout=3)
        assert not alive or child.status() == psutil.STATUS_ZOMBIE


def test_a_change_to_the_script_compiles_again(project):
    wrapper = "import subprocess, sys\nsys.exit(subprocess.call(sys.argv[1:]))\n"
    line = [sys.executable, "tools/wrap.py", need("glslc"), "{input}", "-o", "{output}"]
    config = "[compile.glsl]\ncompiler = [{}]".format(", ".join(f"'{each}'" for each in line))
    project.write({"a.frag": FRAGMENT, "tools/wrap.py": wrapper, "shaderpipe.toml": config})
    assert [project.json()["compiled"] for _ in range(2)] == [1, 0]
    project.edit("tools/wrap.py", "sys.argv[1:]", "[*sys.argv[1:], '-g']")
    assert project.json()["compiled"] == 1


def test_the_documented_configs_build(project, shaderc):
    project.write({"a.vert": VERTEX, "a.frag": FRAGMENT})
    for program in ("shaderc", "glslc"):
        report = project.write({"shaderpipe.toml": example(program)}).json()
        assert (report["ok"], report["compiled"]) == (True, 2)


def test_a_thin_launcher_is_known_by_the_libraries_that_it_loads(tmp_path):
    if sys.platform != "linux":
        pytest.skip("builds with the flags of a Linux linker")
    cc, source, (bin, lib) = need("cc", "gcc"), tmp_path / "a.c", (tmp_path / "bin", tmp_path / "lib")
    bin.mkdir()
    lib.mkdir()
    source.write_text("int main(void) { return 0; }")
    link = [cc, source, f"-L{lib}", f"-Wl,--no-as-needed,-rpath,{lib}"]
    run(*link, "-shared", "-fPIC", "-o", lib / "libglslang.so")
    run(*link, "-shared", "-fPIC", "-lglslang", "-o", lib / "libshaderc.so")
    run(*link, "-lshaderc", "-o", bin / "glslc")
    shutil.copy(lib / "libglslang.so", lib / "libslang.so.1")
    found = table.files(Compiler("command", command=(str(bin / "glslc"),)), "glsl")
    assert list(map(Path, found)) == [bin / "glslc", lib / "libshaderc.so", lib / "libglslang.so"]


def test_a_vulkan_sdk_without_libshaderc_is_not_passed_over(tmp_path, monkeypatch):
    monkeypatch.setenv("VULKAN_SDK", str(tmp_path))
    with pytest.raises(CannotRun, match="is not in the Vulkan SDK"):
        table.find(Compiler("shaderc"), "glsl")
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib/libshaderc_shared.so").touch()
    assert Path(table.find(Compiler("shaderc"), "glsl").library) == tmp_path / "lib/libshaderc_shared.so"


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ('glsl]\ncompiler = ["no-such-glslc", "{input}", "{output}"]', "neither on PATH nor in the Vulkan SDK"),
        ('glsl]\ncompiler = ["glslc", "{input}"]', "has no {output}"),
        ('glsl]\ncompiler = ["glslc", "{input}", "{outptu}"]', "unknown placeholder, {outptu}"),
        ('glsl]\ncompiler = ["glslc", "{input}", "{output}"]\nflags = ["-I/usr/include"]', "`include_dirs`"),
        ('glsl]\ncompiler = "shaderc"\nlibrary = "absent.so"', "there is no library"),
        ('glsl]\ncompiler = "shaderc"\nflags = ["-Os"]', "set `optimize`"),
        ('glsl]\ncompiler = "shaderc"\nflags = ["-fubo-binding-base"]', "needs a number"),
        ('hlsl]\ncompiler = "shaderc"', "GLSL"),
        ('hlsl]\nflags = ["-o", "a.spv"]', "-o cannot be passed to Slang"),
    ],
)
def test_a_compiler_that_cannot_be_used_is_an_error_in_the_config(project, table, expected):
    files = {"a.frag": FRAGMENT, "b.frag.hlsl": "void main() {}", "shaderpipe.toml": f"[compile.{table}"}
    done = project.write(files).run("build")
    assert done.returncode == 2
    assert expected in done.stdout + done.stderr
