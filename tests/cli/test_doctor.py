import sys

from shaderpipe.compilers.bundled import library_path
from support.tools import need, run


def test_each_compiler_is_shown_and_tried(project):
    glslc = need("glslc")
    config = '[compile.glsl]\ncompiler = ["glslc", "-fshader-stage={stage}", "{input}", "-o", "{output}"]'
    done = project.write({"shaderpipe.toml": config}).run("doctor")
    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.count("  test     ok\n") == 4
    for expected in (library_path("glslang"), library_path("slang"), glslc, run(glslc, "--version").splitlines()[0]):
        assert expected in done.stdout


def test_a_missing_or_broken_compiler_fails_and_the_rest_are_still_tried(project):
    config = f"""
        [compile.glsl]
        compiler = ["no-such-glslc", "{{input}}", "{{output}}"]
        [compile.hlsl]
        compiler = ['{sys.executable}', "broken.py", "{{input}}", "{{output}}"]
    """
    done = project.write({"shaderpipe.toml": config, "broken.py": "raise SystemExit('no licence')"}).run("doctor")
    assert done.returncode == 1
    assert "FAILED: [compile.glsl]: no-such-glslc is neither on PATH" in done.stdout
    assert "exited with 1: no licence" in done.stdout
    assert done.stdout.count("  test     ok\n") == 3
