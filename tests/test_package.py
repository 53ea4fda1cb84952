import ast
import os
import shutil
import subprocess
import sys
import zipfile

from support.tools import REPOSITORY, run

PACKAGE = REPOSITORY / "shaderpipe"
LAYERS = [
    {"diagnostics", "result", "config.settings", "spirv.stage", "cache.disk", "cache.files"},
    {"spirv"},
    {"reflect"},
    {"compilers"},
    {"cache"},
    {"config"},
    {"codegen"},
    {"stages"},
    {"pipeline"},
    {"api"},
    {"cli", "watch", "integrations", "__init__"},
    {"__main__"},
]


def imports():
    for path in PACKAGE.rglob("*.py"):
        module = ".".join(path.relative_to(PACKAGE).with_suffix("").parts)
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ImportFrom) and not node.level:
                yield from ((module, f"{node.module}.{alias.name}") for alias in node.names)
            elif isinstance(node, ast.Import):
                yield from ((module, alias.name) for alias in node.names)


def layer(module):
    found = (n for n, names in enumerate(LAYERS) if any(f"{module}.".startswith(f"{name}.") for name in names))
    return next(found, LAYERS.index({"api"}))  # Otherwise it is a name that the package exports.


def test_imports_point_one_way():
    ours = [(module, name.removeprefix("shaderpipe.")) for module, name in imports() if name.startswith("shaderpipe.")]
    assert [(module, name) for module, name in ours if layer(name) > layer(module)] == []


def test_only_the_compilers_use_ctypes():
    users = {module for module, name in imports() if name.partition(".")[0] == "ctypes"}
    assert {module.partition(".")[0] for module in users if ".runtime." not in module} == {"compilers"}


def test_a_wheel_builds_the_example_outside_the_checkout(tmp_path):
    run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path, cwd=REPOSITORY)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    assert (tmp_path / "site/shaderpipe/py.typed").exists()
    shutil.copytree(REPOSITORY / "example_project", tmp_path / "example", ignore=shutil.ignore_patterns("build"))
    bare = {"cwd": tmp_path, "env": {**os.environ, "PYTHONPATH": str(tmp_path / "site"), "PATH": "", "VULKAN_SDK": ""}}
    assert run(sys.executable, "-m", "shaderpipe", "cmake-dir", **bare).startswith((tmp_path / "site").as_posix())
    assert "programs ok" in run(sys.executable, "-m", "shaderpipe", "build", "example", **bare)
    subprocess.run(
        [sys.executable, "-S", "-c", "import game.mesh"], cwd=tmp_path / "example/build/shaders/python", check=True
    )
