"""What builds for an API loads in it and draws the same color. The rest is refused at its line."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest
from try_apis import load, package_in

from shaderpipe.apis.features import FEATURES, explain
from shaderpipe.apis.table import APIS
from shaderpipe.config.settings import API_NAMES, TEXT_APIS, ApiOptions
from support import api_samples as samples
from support.api_hosts import with_moderngl, with_wgpu
from support.audit import AUDIT, on_lavapipe
from support.bindings import STRICT, need_lavapipe
from support.tools import need, need_sdl3, need_spirv_cross, run

NEWEST = {"opengl": 450, "gles": 320}
"""That llvmpipe has."""
# With these the compilers use later instructions, add lines, or give storage buffers their first form.
CONFIGS = {
    "latest": "compile.target = 'vulkan1.3'\ncompile.debug = true",
    "oldest": "compile.target = 'vulkan1.0'\ncompile.optimize = 'performance'",
}
COLORS = {f"draw_{name}": pytest.approx(color, abs=1e-3) for name, (_, color) in samples.DRAWS.items()}


def drawn(folder, api):
    """Loads each program, and returns the colors of those that draw."""
    if api == "sdl3":
        return drawn_by_sdl(folder / "out")
    package, colors = package_in(folder / "out", "tried"), {}
    for name in package.PROGRAMS:
        shaders = getattr(package, name).shaders()
        load(api, shaders)
        if name in COLORS:
            colors[name] = tuple((with_wgpu if api == "wgpu" else with_moderngl)(shaders))
    return colors


def drawn_by_sdl(output):
    sdl, program = need_sdl3(), output / "host"
    flags = [*STRICT, f"-I{output}/include", f"-I{sdl}/include", f"-L{sdl}/lib", "-lSDL3"]
    run(need("gcc"), Path(__file__).with_name("sdl3.c"), output / "src/tried.c", *flags, "-o", program)
    done = subprocess.run(
        [program],
        env={**on_lavapipe(), "XDG_RUNTIME_DIR": str(output), "VK_LOADER_DEBUG": "layer"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0 and "VUID" not in done.stdout + done.stderr, done.stdout + done.stderr
    assert 'Insert instance layer "VK_LAYER_KHRONOS_validation"' in done.stderr
    for path in (output / "sdl3").glob("*.spv"):
        run(AUDIT.validator, "--target-env", "vulkan1.0", path)
    rows = (row.split() for row in done.stdout.splitlines())
    return {row[0]: tuple(map(float, row[1:])) for row in rows if row[0] in COLORS}


def prepare(api):
    need_lavapipe()
    if api in TEXT_APIS:
        need_spirv_cross()


def test_every_feature_has_a_sample_and_every_api_names_only_features():
    assert FEATURES.keys() - samples.FEATURES.keys() == {"quantize", "descriptor_heap", "empty_struct"}
    for name, api in APIS.items():
        assert set(api.has(ApiOptions(name, version=1000))) < FEATURES.keys()


@pytest.mark.parametrize(("api", "version"), [*((api, None) for api in API_NAMES[1:]), *NEWEST.items()])
def test_each_sample_loads_or_is_refused_at_its_line(tmp_path, api, version):
    prepare(api)
    sources = samples.files(samples.FEATURES) if version else samples.ALL
    errors = samples.build(tmp_path, [api], f"compile.{api}.version = {version}" if version else "", sources)
    said = [each for own in errors.values() for each in own]
    assert [each for each in said if each.code != "api-unsupported" or "HERE" not in each.source] == []
    assert all(f"cannot be built for {APIS[api].title}" in each.message and each.hint for each in said)
    for feature in samples.FEATURES.keys() - APIS[api].has(ApiOptions(api, version=version)):
        assert any(each.message.startswith(explain(feature)[0]) for each in errors[feature]), feature
    if api not in ("metal", "direct3d"):
        assert drawn(tmp_path, api) == ({} if version else COLORS)


@pytest.mark.parametrize("config", CONFIGS)
@pytest.mark.parametrize("api", ["wgpu", "sdl3", "opengl"])
def test_the_colors_are_the_same_for_any_target_and_profile(tmp_path, api, config):
    prepare(api)
    # HLSL needs Vulkan 1.1.
    names = [name for name, (stages, _) in samples.DRAWS.items() if config == "latest" or "frag" in stages]
    sources = samples.files({f"draw_{name}": samples.DRAWS[name][0] for name in names})
    assert samples.build(tmp_path, [api], CONFIGS[config], sources) == {}
    assert drawn(tmp_path, api) == {f"draw_{name}": COLORS[f"draw_{name}"] for name in names}


PAGE = """<script>
const gl = document.createElement("canvas").getContext("webgl2"), faults = {};
for (const [name, stages] of Object.entries(%s)) {
    const program = gl.createProgram();
    let log = "";
    for (const [label, text] of Object.entries(stages)) {
        const shader = gl.createShader(label == "vert" ? gl.VERTEX_SHADER : gl.FRAGMENT_SHADER);
        gl.shaderSource(shader, text);
        gl.compileShader(shader);
        log += gl.getShaderInfoLog(shader);
        gl.attachShader(program, shader);
    }
    gl.linkProgram(program);
    if (!gl.getProgramParameter(program, gl.LINK_STATUS)) faults[name] = log + gl.getProgramInfoLog(program);
}
document.write("<pre>" + JSON.stringify(faults) + "</pre>");
</script>"""


def test_webgl_links_all_that_builds_for_glsl_es_300(tmp_path):
    need_spirv_cross()
    browser = need("chromium")
    samples.build(tmp_path, ["gles"], "compile.gles.version = 300")
    package = package_in(tmp_path / "out", "tried")
    stages = {name: getattr(package, name).shaders() for name in package.PROGRAMS}
    texts = {name: {label: each.text for label, each in own.items()} for name, own in stages.items() if len(own) == 2}
    assert len(texts) > 40
    texts["broken"] = {**texts["draw_modf"], "frag": texts["draw_modf"]["frag"].replace("300 es", "310 es")}
    (tmp_path / "page.html").write_text(PAGE % json.dumps(texts))
    quiet = "--no-first-run --disable-quic --disable-background-networking --disable-component-update --disable-sync"
    flags = [*quiet.split(), "--headless", "--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--dump-dom"]
    flags += [f"--user-data-dir={tmp_path}/profile", *["--no-sandbox"] * (os.geteuid() == 0)]
    faults = json.loads(re.findall(r"<pre>(\{.*\})</pre>", run(browser, *flags, (tmp_path / "page.html").as_uri()))[-1])
    assert list(faults) == ["broken"], faults
