"""Other APIs in a whole project: the config, the outputs, the cache, the bindings and reloading."""

import shutil
import subprocess
import sys

import numpy as np
import pytest
from try_apis import gl_context, package_in, wgpu_device

from shaderpipe.config.settings import API_NAMES
from shaderpipe.reflect import reflect
from support import api_samples as samples
from support.api_hosts import with_moderngl, with_wgpu
from support.bindings import Bindings, need_lavapipe
from support.project import FRAGMENT, VERTEX, codes, only, tree
from support.tools import need_sdl3, need_spirv_cross

MESH = {"mesh.vert": VERTEX, "mesh.frag": FRAGMENT}


def configure(project, apis, more="", files=MESH):
    if not {"vulkan", "wgpu", "sdl3"} >= set(apis):
        need_spirv_cross()
    return project.write({**files, "shaderpipe.toml": f"project.name = 'tried'\ncompile.apis = {list(apis)}\n{more}"})


def a(stages):
    return samples.files({"a": samples.DRAWS[stages][0] if isinstance(stages, str) else stages})


def load(project):
    return package_in(project.output, "tried")


def plain_files(project):
    return {name for name in tree(project.output) if name.partition("/")[0] in ("spv", *API_NAMES)}


def test_each_api_has_a_folder_and_vulkan_is_left_as_it_was(project):
    assert configure(project, ["vulkan"]).build().ok
    before = tree(project.output)
    result = configure(project, API_NAMES).build()
    assert (result.diagnostics, result.compiled) == ((), 0)
    places = [
        "spv.spv",
        "wgpu.spv",
        "sdl3.spv",
        "sdl3.metal",
        "sdl3.hlsl",
        "opengl.glsl",
        "gles.glsl",
        "metal.metal",
        "direct3d.hlsl",
    ]
    assert plain_files(project) == {place.replace(".", f"/{name}.") for place in places for name in MESH}
    files = tree(project.output)
    assert all(files[name] == before[name] for name in ("spv/mesh.vert.spv", "packs/mesh.pack"))
    shaders, entry = load(project).mesh.shaders(), project.manifest()["programs"]["mesh"]["apis"]
    for api in API_NAMES[1:]:
        for label, shader in shaders.for_api(api).items():
            assert shader.code == files[entry[api]["files"][entry[api]["file"][label][0]]]
    assert shaders.for_api("gles")["frag"].text.startswith("#version 300 es\n")
    assert configure(project, ["vulkan"]).build().ok and tree(project.output) == before


def test_a_build_for_vulkan_alone_never_loads_their_code():
    code = "import sys, shaderpipe.cli.build, shaderpipe.workers.fill, shaderpipe.stages.assemble; print(*sys.modules)"
    assert "shaderpipe.apis" not in subprocess.check_output([sys.executable, "-c", code], text=True)


@pytest.mark.parametrize("generate", [["c", "python"], ["python"], []])
def test_outputs_are_known_by_their_content_when_the_cache_is_gone(project, cache_folder, generate):
    configure(project, ["wgpu", "opengl"], f"project.generate = {generate}", {**MESH, "gone.frag": FRAGMENT})
    assert project.build().ok and not (project.output / "spv").exists()
    shutil.rmtree(cache_folder)
    if "c" in generate:
        (project.output / "manifest.json").unlink()
    (project.root / "gone.frag").unlink()
    project.write({"build/shaders/opengl/mine.glsl": "mine"}).edit("mesh.frag", "0.25", "0.5")
    assert project.build().diagnostics == ()
    assert not [name for name in tree(project.output) if "gone" in name]
    assert project.run("clean").returncode == 0 and list(tree(project.output)) == ["opengl/mine.glsl"]


def test_the_outputs_in_another_folder_are_not_taken_for_shaders(project):
    assert configure(project, ["opengl", "direct3d"], files={**MESH, "opengl/mine.frag.glsl": FRAGMENT}).build().ok
    assert project.build(output=project.root / "other").ok and project.build().ok
    assert list(project.manifest()["programs"]) == ["mesh", "opengl/mine"]
    project.write({"other/opengl/mesh.frag.glsl": FRAGMENT})
    assert project.build().ok and "other/opengl/mesh" in project.manifest()["programs"]


def test_variants_outputs_and_packs(project):
    stages = "['a.vert', { file = 'a.frag', output = 'lit_{N}.spv' }]"
    program = f"[programs.a]\nstages = {stages}\nvariants = {{ N = [1, 2, 3] }}\nexclude = [{{ N = 3 }}]\n"
    files = a(samples.block("vec4 v[N];", "b.v[N - 1]"))
    assert configure(project, ["wgpu", "opengl"], program, files).build().diagnostics == ()
    names = ("a.vert.0", "lit_1", "lit_2")
    assert plain_files(project) == {f"wgpu/{name}.spv" for name in names} | {f"opengl/{name}.glsl" for name in names}
    program = program.replace(", output = 'lit_{N}.spv'", "") + "pack = true"
    assert configure(project, ["wgpu"], program, files).build().ok and not plain_files(project)
    need_lavapipe()
    assert [with_wgpu(load(project).a.shaders(N=count))[0] for count in (1, 2)] == [0, 4]


def test_a_refusal_names_its_variants_follows_an_include_and_keeps_the_last_outputs(project):
    program = "[programs.a]\nstages = ['a.vert']\npartial = true\nvariants = { BIG = [0, 1] }\n"
    vertex = '#version 450\n#include "h.glsl"\nvoid main() { gl_Position = vec4(BIG); size(); }'
    files = {"a.vert": vertex, "h.glsl": "void size() {}"}
    assert configure(project, ["vulkan", "wgpu"], program + "allow = ['api-unsupported']", files).build().ok
    before = tree(project.output)
    for line, blank in ((2, ""), (4, "\n\n")):
        result = project.write({"h.glsl": f"{blank}void size() {{\ngl_PointSize = 1 + BIG; }}"}).build()
        error = only(result)
        assert result.compiled + result.cached == 2 and result.cached >= 0
        assert (error.code, error.file, error.line) == ("api-unsupported", "h.glsl", line)
        assert "those with BIG=1" in error.message and 'take "wgpu" out' in error.hint
    assert tree(project.output) == before


def test_the_version_of_glsl_follows_need_or_the_config(project):
    files = a(samples.FEATURES["storage_buffer"]) | MESH

    def version(api, name):
        return (project.output / api / f"{name}.vert.glsl").read_text().partition("\n")[0].removeprefix("#version ")

    assert configure(project, ["opengl", "gles"], files=files).build().ok
    assert [version(api, name) for api in ("opengl", "gles") for name in ("a", "mesh")] == [
        "430",
        "330",
        "310 es",
        "300 es",
    ]
    error = only(configure(project, ["opengl"], "compile.opengl.version = 410", files).build())
    assert "set `version = 430` under [compile.opengl]" in error.hint and version("opengl", "mesh") == "410"
    error = only(configure(project, ["opengl"], "compile.opengl.version = 300", files).build())
    assert error.line == 3 and "400" in error.hint


@pytest.mark.parametrize(
    ("settings", "wanted"),
    [
        ("", (-2, 0.25, 2, 0.625)),
        ("compile.flip_y = true\ncompile.remap_depth = true", (2, 0.625, -2, 0.625)),
        ("compile.opengl = { flip_y = true, remap_depth = true }\ncompile.vulkan.flip_y = true", (-2, 0.25, -2, 0.25)),
    ],
)
def test_clip_space_is_set_for_each_api(project, settings, wanted):
    """Under wgpu and then OpenGL: how the shader's y changes from one row in memory to the next, and the depth."""
    need_lavapipe()
    vertex = "gl_Position.xyz = vec3(2 * gl_Position.xy, 0.25); y = gl_Position.y;"
    fragment = "o = vec4(dFdy(y), gl_FragCoord.z, 0, 0);"
    stages = samples.glsl(fragment, "layout(location = 0) in float y;", vertex, "layout(location = 0) out float y;")
    assert configure(project, ["vulkan", "wgpu", "opengl"], settings, a(stages)).build().ok
    shaders = load(project).a.shaders()
    assert [*with_wgpu(shaders)[:2], *with_moderngl(shaders)[:2]] == pytest.approx(wanted, abs=1e-3)


def test_a_shader_that_follows_sdl_is_unchanged(project):
    stages = samples.glsl(
        "o = texture(tex, vec2(0)) + s + u;",
        """layout(set = 2, binding = 0) uniform sampler2D unused; layout(set = 2, binding = 1) uniform sampler2D tex;
        layout(set = 2, binding = 2) readonly buffer S { vec4 s; };
        layout(set = 3, binding = 0) uniform U { vec4 u; };""",
        "gl_Position += v;",
        "layout(set = 1, binding = 0) uniform V { vec4 v; };",
    )
    assert configure(project, ["vulkan", "sdl3"], "compile.target = 'vulkan1.0'", a(stages)).build().ok
    files = tree(project.output)
    assert all(files[f"sdl3/a.{label}.spv"] == files[f"spv/a.{label}.spv"] for label in ("vert", "frag"))
    assert configure(project, ["vulkan", "sdl3"], files={}).build().ok
    ours = reflect(project.output / "sdl3/a.frag.spv")
    assert ours.version == (1, 0)
    assert [(each.set, each.binding) for each in ours.entry_points[0].descriptors] == [(2, 1), (2, 2), (3, 0)]


def test_one_bind_group_serves_every_program_with_the_engines_set(project):
    header = "layout(binding = 0) buffer B { vec4 b; }; layout(binding = 1) uniform sampler2DShadow shadow;"
    files = samples.files({"a": samples.glsl("o = b;", header), "b": samples.glsl("o = vec4(0);")}) | {
        "set.glsl": header
    }
    assert configure(project, ["wgpu"], "[sets.frame]\nset = 0\nfrom = 'set.glsl'", files).build().ok
    package = load(project)
    (entries,) = package.a.layout.wgpu_bind_group_layouts()
    assert [entries] == package.b.layout.wgpu_bind_group_layouts()
    assert [(each["binding"], each["visibility"]) for each in entries] == [(0, 6), (1, 7), (501, 7)]
    assert (entries[1]["texture"]["sample_type"], entries[2]["sampler"]["type"]) == ("depth", "comparison")


def test_the_bindings_say_where_to_list_an_api_that_is_missing(project):
    assert configure(project, ["vulkan"]).build().ok
    mesh, cure = load(project).mesh, "to `apis` in the `compile` table of the config"
    with pytest.raises(ValueError, match=f'add "wgpu" {cure}'):
        mesh.shaders().for_api("wgpu")
    with pytest.raises(ValueError, match=f'add "opengl" {cure}'):
        mesh.layout.moderngl_bind()


def test_a_texture_and_its_sampler_go_by_one_name(project):
    assert configure(project, ["wgpu"], files=a("sampler2D")).build().ok
    layout = load(project).a.layout
    entries = layout.wgpu_bind_group(tex=("view", "state"))
    assert entries == [{"binding": 1, "resource": "view"}, {"binding": 501, "resource": "state"}]
    with pytest.raises(ValueError, match=r"tex=\(view, sampler\)"):
        layout.wgpu_bind_group(tex="view")
    ((texture, sampler),) = layout.wgpu_bind_group_layouts(tex={"sample_type": "unfilterable-float"})
    assert (texture["texture"]["sample_type"], sampler["sampler"]) == ("unfilterable-float", {"type": "non-filtering"})


SHARING = "layout(binding = 0) uniform texture2D t; layout(binding = 0) uniform sampler s;"


@pytest.mark.parametrize(
    ("stages", "setting", "message"),
    [
        (
            samples.glsl("o = texture(sampler2D(t, s), vec2(0));", SHARING),
            "",
            "'t' and 's', which share set 0, binding 0",
        ),
        ("std140", "compile.debug = true", "`debug = true`"),
        ("modf", "", "as it was built for Vulkan"),
        ("sampler2D", "", "combined image sampler"),
    ],
)
def test_without_the_key_an_error_of_wgpus_points_to_it(project, stages, setting, message):
    need_lavapipe()
    assert configure(project, ["vulkan"], setting, a(stages)).build().ok
    with pytest.raises(ValueError, match=f'(?s){message}.*add "wgpu" to `apis`'):
        load(project).a.shaders().wgpu_stage(wgpu_device(), "frag")
    assert configure(project, ["wgpu"], setting, {}).build().ok
    assert load(project).a.shaders().wgpu_stage(wgpu_device(), "frag")["entry_point"] == "main"


def test_constants_can_be_set_in_opengl_unless_they_size_an_array(project):
    need_lavapipe()
    assert configure(project, ["opengl"], files=a("specialized")).build().ok
    shaders = load(project).a.shaders()
    assert tuple(with_moderngl(shaders, M=10, ON=False)) == (20, 11, 7, 0)
    with pytest.raises(ValueError, match="'N' sizes an array"):
        shaders.moderngl_program(gl_context(), N=3)
    with pytest.raises(ValueError, match="no way to write inf"):
        shaders.moderngl_program(gl_context(), M=float("inf"))


def test_vertex_buffers_reach_opengl_in_their_formats(project):
    need_lavapipe()
    inputs = "layout(location = 0) in vec2 length; layout(location = 1) in uint id; layout(location = 2) in mat2 m;"
    inputs += "layout(location = 4) in float unused; layout(location = 5) in float signed;"
    v = "layout(location = 0) flat {} vec4 v;"
    stages = samples.glsl(
        "o = v;", v.format("in"), "v = vec4(255 * length.y, id + signed, m[1]);", inputs + v.format("out")
    )
    bindings = "bindings.vertex_formats = { length = 'R8G8_UNORM', id = 'R16_UINT', signed = 'R16_SSCALED' }\n"
    bindings += "bindings.vertex_buffers = [{}, { name = 'Instance', inputs = ['m'], rate = 'instance' }]"
    assert configure(project, ["opengl"], bindings, a(stages)).build().ok
    module, context = load(project).a, gl_context()
    vertices = np.zeros(3, module.VertexInput.dtype)
    vertices["length"], vertices["id"], vertices["signed"] = (1, 2), 301, -1
    buffers = context.buffer(vertices), context.buffer(module.Instance(m=[[5, 6], [7, 8]]))
    target = context.framebuffer(context.texture((1, 1), 4, dtype="f4"))
    target.use()
    module.layout.moderngl_vertex_array(module.shaders().moderngl_program(context), *buffers).render()
    assert np.frombuffer(target.read(components=4, dtype="f4"), "f4") == pytest.approx([2, 300, 6, 8])
    assert [module.layout.apis["opengl"].attributes[at] for at in range(4)] == ["my_length", "id", "m", "m_1"]


def test_a_reload_is_refused_only_for_an_api_that_the_game_uses(project):
    assert configure(project, ["wgpu", "opengl"], files=a("two_samplers")).build().ok
    package = load(project)
    reloader, old = package.Reloader(package.a.program), package.a.shaders()["frag"].code
    project.edit("a.frag", "textureLod(sampler2D(tex, other)", "textureLod(sampler2D(tex, state)")
    assert project.build().ok and [each.safe for each in reloader.poll()] == [True]
    assert package.a.shaders()["frag"].code != old
    assert "tex_other" in package.a.shaders().for_api("opengl")["frag"].text
    project.edit("a.frag", "0.6", "0.7")
    assert project.build().ok and [each.interface_changed for each in reloader.poll()] == [True]
    assert reloader.poll() == []


def test_the_c_tables(project):
    sdl = need_sdl3()
    program = "[programs.a]\nstages = ['a.vert', 'a.frag']\nvariants = { N = [0, 1] }\nallow = ['unused-axis']"
    assert configure(project, API_NAMES[1:], program, a("apart")).build().ok
    body = """
    const tried_a_variant variant = {1};
    const shaderpipe_api_layout *layout = tried_a_opengl_layout_for(variant);
    shaderpipe_shader shaders[tried_a_opengl_SHADER_COUNT];
    SDL_GPUShaderCreateInfo info;
    if (tried_a_opengl_shaders(&tried_a_opengl_embedded, variant, shaders)) return 1;
    printf("%.12s %u ", shaderpipe_text(&shaders[tried_a_SHADER_frag]), tried_a_opengl_SLOT_tex_state);
    for (size_t i = 0; i < layout->slot_count; i++) printf("%s ", layout->slots[i].symbol);
    SDL_GPUShaderFormat formats[] = {SDL_GPU_SHADERFORMAT_SPIRV, SDL_GPU_SHADERFORMAT_MSL, SDL_GPU_SHADERFORMAT_DXIL};
    for (size_t i = 0; i < 3; i++) {
        const shaderpipe_result result = shaderpipe_sdl3_shader_info(
            &tried_a_sdl3_layout, &tried_a_sdl3_embedded, 1, formats[i], SDL_GPU_SHADERSTAGE_FRAGMENT, &info);
        printf("%d %d %s %u ", !result, info.format == formats[i], info.entrypoint, info.num_samplers);
        printf("%zu ", info.code_size);
    }
    """
    sizes = [(project.output / f"sdl3/a.frag.0.{ending}").stat().st_size for ending in ("spv", "metal", "hlsl")]
    wanted = "#version 330 1 tex tex_state 1 1 main 1 {} 1 1 main0 1 {} 0 0 main 1 {}".format(*sizes)
    for compiler in ("gcc", "clang++"):
        prelude = '#include <stdio.h>\n#include "tried/shaderpipe-sdl3.h"'
        flags = ["-isystem", f"{sdl}/include", "-Wconversion", "-Wshadow"]
        assert Bindings(project.output, "tried").run(body, compiler, prelude, flags) == wanted.split()


def test_the_library_is_named_when_it_is_missing_or_broken_and_is_part_of_the_key(project):
    library = need_spirv_cross().library
    configure(project, ["metal"], "compile.spirv_cross.library = 'cross.so'")
    assert "there is no library" in only(project.build()).message
    project.write({"cross.so": "not a library"})
    assert "libspirv-cross-c-shared0" in project.json()["diagnostics"][0]["hint"]
    done = project.run("doctor")
    assert done.returncode == 1 and "SPIRV-Cross cannot be used" in done.stdout and "Vulkan SDK" in done.stdout
    shutil.copyfile(library, project.root / "cross.so")
    assert project.json()["ok"] and project.run("doctor").returncode == 0
    assert not project.write({"cross.so": "not a library"}).json()["ok"]


def test_an_unknown_api_is_an_error_at_its_line(project):
    result = project.write({**MESH, "shaderpipe.toml": '[compile]\napis = ["webgpu"]'}).build()
    assert codes(result) == ["config-error"] and (only(result).line, only(result).hint) == (2, "did you mean `wgpu`?")
