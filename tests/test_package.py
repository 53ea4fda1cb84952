import ast
import os
import re
import shutil
import subprocess
import sys
import zipfile
from graphlib import TopologicalSorter

from support.tools import REPOSITORY, run

PACKAGE = REPOSITORY / "shaderpipe"
# Each may import only those before it.
LAYERS = "diagnostics files source spirv reflect config interface compilers apis codegen cache"
LAYERS += " stages workers coordinator api integrations migrate watch lsp cli __main__"
# The one import that points the other way: the hatch hook shows diagnostics as the command does.
EXCEPTIONS = {("integrations.hatch", "cli.render")}
# The only modules that may import inside a function or by a string, each with what that spares.
DOORS = {
    "": "the command runs through this file even when nothing changed",
    "cli": "the fast path, and then the first worker, come before all other imports",
    "cli.arguments": "only the chosen subcommand is loaded",
    "cli.lsp": "pygls, which is an extra",
    "cli.progress": "rich, until a build has turned out to be long",
    "config.document": "difflib, until there is a misspelling",
    "config.load": "pydantic, unless the config has changed",
    "reflect": "the grammar, for code that uses only the model",
    "compilers.table": "every compiler but those in use",
    "compilers.execute": "linking, scanning and the causes of failures, in a worker that only compiles",
    "compilers.glslang.adapter": "the grammar, unless debug information is asked for",
    "files.disk": "ctypes, which only Windows needs, until a file is read",
    "compilers.glslang.reasons": "subprocess, until the validator has something to say",
    "cache.shared": "urllib3, unless the team's cache is a server",
    "codegen.c.back_end": "the writers of programs' files, in the coordinator",
    "codegen.python.back_end": "the same",
    "stages.program": "all that follows the compiles, in the coordinator; the causes of errors, until there is one",
    "stages.assemble": "the other graphics APIs, unless the config lists one",
    "workers.spawn": "subprocess where there is a nursery, and sockets where there is none",
    "workers.nursery": "all that a worker needs, which only the nursery waits for",
    "workers.worker": "tempfile, until a job may write files; and the later steps load while the compiler starts",
    "workers.fill": "what is known of crashes, until there is one; reflection and the other APIs, as above",
    "workers.process": "tempfile, unless a job may have written files",
    "workers.crew": "the cluster, unless the config names one",
    "workers.cluster": "Dask, which is an extra",
    "coordinator.entry_points": "reflection, unless a stage is a prebuilt module",
    "coordinator.project_checks": "the search for a declaration, until two programs disagree",
    "coordinator.shared_faults": "the advice on OpenGL's GLSL, until programs share such a file",
    "coordinator.skipped.notice": "the guess at a file's stages, until one may be a shader",
    "coordinator.runner": "the team's cache, unless the config names one",
}


def name_of(path):
    return ".".join(path.relative_to(PACKAGE).with_suffix("").parts).removesuffix("__init__").removesuffix(".")


MODULES = {name_of(path): ast.parse(path.read_bytes()) for path in PACKAGE.rglob("*.py") if "runtime" not in path.parts}


def imports(tree):
    """The dotted name of each thing that a module imports, by a statement or by naming it in a string."""
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
    yield from strings(tree)


def strings(tree):
    texts = (node.value for node in ast.walk(tree) if isinstance(node, ast.Constant) and isinstance(node.value, str))
    return [name for text in texts for name in re.findall(r"(?:^|from )(shaderpipe(?:\.\w+){2,})", text)]


def ours(tree):
    """The modules of the package that a module imports."""
    for name in imports(tree):
        if name.startswith("shaderpipe."):
            name = name.removeprefix("shaderpipe.")
            yield name if name in MODULES else name.rpartition(".")[0]


def test_imports_point_one_way():
    order = LAYERS.split()
    assert {name.partition(".")[0] for name in MODULES} == {"", *order}

    def layer(module):
        return order.index(module.partition(".")[0] or "api")

    pairs = {(module, other) for module, tree in MODULES.items() for other in ours(tree)}
    assert {(module, other) for module, other in pairs if layer(other) > layer(module)} == EXCEPTIONS


def test_imports_make_no_circle():
    TopologicalSorter({module: set(ours(tree)) - {module} for module, tree in MODULES.items()}).prepare()


def test_only_doors_import_late():
    def is_late(tree):
        functions = (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef))
        inner = (node for function in functions for node in ast.walk(function))
        return any(
            isinstance(node, ast.Import | ast.ImportFrom) for node in inner
        ) or "importlib.import_module" in imports(tree)

    assert {module for module, tree in MODULES.items() if is_late(tree)} == DOORS.keys()


def test_no_name_is_put_together_for_an_import():
    """The other tests could not follow it."""
    calls = (node for tree in MODULES.values() for node in ast.walk(tree) if isinstance(node, ast.Call))
    named = (call.args[0] for call in calls if ast.unparse(call.func) in ("import_module", "__import__"))
    assert [ast.unparse(name) for name in named if isinstance(name, ast.JoinedStr | ast.BinOp)] == []


def test_ctypes_is_for_the_compilers_and_one_call_to_windows():
    users = {module for module, tree in MODULES.items() if any(name.startswith("ctypes") for name in imports(tree))}
    assert {module for module in users if not module.startswith("compilers.")} == {"files.windows"}


def test_the_fast_path_imports_nothing_slow():
    """Without `site`, which may have imported some of these already."""
    code = f"import sys; sys.path += {[str(REPOSITORY), *sys.path]!r}; import shaderpipe.cli.memo; print(*sys.modules)"
    loaded = set(run(sys.executable, "-S", "-c", code).split())
    assert "shaderpipe.cli.memo" in loaded and not loaded & {"collections", "contextlib", "re", "typing", "unicodedata"}


def test_the_coordinator_imports_neither_reflection_nor_an_extra():
    loaded = set(run(sys.executable, "-c", "import sys, shaderpipe.cli.build; print(*sys.modules)").split())
    assert "shaderpipe.coordinator.build" in loaded
    assert not loaded & {"dataclasses", "pydantic", "pygls", "shaderpipe.lsp", "shaderpipe.reflect"}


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
