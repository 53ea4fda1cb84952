"""Generates bindings straight from shader text, and compiles or imports them."""

import functools
import importlib
import itertools
import os
import re
import sys
from pathlib import Path
from typing import NamedTuple

from shaderpipe.codegen.generate import generate
from shaderpipe.codegen.table import project_files, revision_files
from shaderpipe.config.settings import Axis, Program, Shader
from shaderpipe.interface.model import Interface
from shaderpipe.reflect import reflect
from shaderpipe.spirv.stage import STAGE_BY_EXTENSION
from support.shaders import compile_glsl
from support.tools import missing, need, run

STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Werror"]
COMPILERS = {
    "gcc": ["-x", "c", "-std=c11"],
    "g++": ["-x", "c++", "-std=c++17"],
    "clang": ["-x", "c", "-std=c11"],
    "clang++": ["-x", "c++", "-std=c++17"],
}


class Variant(NamedTuple):
    values: tuple
    interface: int
    modules: tuple


class Checked(NamedTuple):
    """A program as it is once it has been compiled, checked and linked."""

    program: Program
    variants: tuple
    interfaces: tuple
    modules: tuple

    def interface(self):
        return Interface(self.program, self.interfaces, [each[:2] for each in self.variants])


def program_files(built):
    return generate(built.interface(), built.modules, [each.modules for each in built.variants])


def gaps(built):
    """Why the bindings leave out what they do."""
    program_files(built)
    return [gap.message for layout in built.interface().layouts for gap in layout.gaps]


def checked(name, stages, axes=None, exclude=(), project="game", **settings):
    """`stages` has GLSL text or SPIR-V by label. Nothing is validated, as if every error were allowed."""
    axes = axes or {}
    shaders = tuple(
        Shader(f"{name}.{label}", STAGE_BY_EXTENSION[label.rstrip("0123456789")], "main", "glsl", label)
        for label in stages
    )
    program = Program(
        name,
        re.sub(r"[^A-Za-z0-9]", "_", name),
        shaders,
        project,
        axes=tuple(Axis(axis, tuple(values)) for axis, values in axes.items()),
        config="shaderpipe.toml",
        **settings,
    )
    interfaces, modules, variants = {}, {}, []
    for values in itertools.product(*axes.values()):
        chosen = dict(zip(axes, values, strict=True))
        if any(rule.items() <= chosen.items() for rule in exclude):
            continue
        defines = "".join(f"#define {k} {int(v) if isinstance(v, bool) else v}\n" for k, v in chosen.items())
        codes = [
            text
            if isinstance(text, bytes)
            else compile_glsl(text.replace("\n", "\n" + defines, 1), shader.stage.extension, program.options.target)
            for shader, text in zip(shaders, stages.values(), strict=True)
        ]
        entries = tuple(reflect(code).entry_points[0] for code in codes)
        indices = tuple(modules.setdefault(code, len(modules)) for code in codes)
        variants.append(Variant(values, interfaces.setdefault(entries, len(interfaces)), indices))
    return Checked(program, tuple(variants), tuple(interfaces), tuple(modules))


def need_header(header, package):
    roots = ["/usr/include", "/usr/local/include", "/opt/homebrew/include"]
    # Wine sees Linux's folders, and can use nothing in them.
    if sys.platform == "win32" or not any(Path(root, header).exists() for root in roots):
        missing(package)


def need_lavapipe():
    need_header("vulkan/vulkan.h", "libvulkan-dev")
    if not any(Path("/usr/share/vulkan/icd.d").glob("lvp_icd*.json")):
        missing("mesa-vulkan-drivers")


@functools.cache
def wgpu_device():
    need_lavapipe()
    import wgpu

    adapters = wgpu.gpu.enumerate_adapters_sync()
    adapter = next(a for a in adapters if (a.info["adapter_type"], a.info["backend_type"]) == ("CPU", "Vulkan"))
    return adapter.request_device_sync(required_features=["immediates"], required_limits={"max-immediate-size": 128})


class Bindings:
    """An output folder."""

    def __init__(self, folder, name="game"):
        self.folder = Path(folder)
        self.name = name
        self.generated = {}

    def publish(self, *programs):
        """Add or replace programs, as a build would."""
        files = {}
        for each in programs:
            generated = self.generated[each.program.identifier] = program_files(each)
            for path, content in generated.files.items():
                assert files.setdefault(path, content) == content, f"two programs disagree on {path}"
        files.update(project_files(self.name, sorted(self.generated)))
        files.update(revision_files(self.name, sum(each.revision for each in self.generated.values()) % 2**64))
        for path, content in files.items():
            (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / path).write_bytes(content)
        return self

    def header(self, identifier):
        return (self.folder / "include" / self.name / f"{identifier}.h").read_text()

    def load(self):
        """Import the package afresh. `forget` removes it again."""
        self.forget()
        sys.path.insert(0, str(self.folder / "python"))
        importlib.invalidate_caches()
        try:
            return importlib.import_module(self.name)
        finally:
            sys.path.pop(0)

    def forget(self):
        for module in [each for each in sys.modules if each.partition(".")[0] == self.name]:
            del sys.modules[module]

    def _command(self, source, compiler, flags):
        (self.folder / "main.c").write_text(source, encoding="utf-8")
        return [need(compiler), *COMPILERS[compiler], *STRICT, *flags, "-I", self.folder / "include"]

    def check(self, source, compilers=COMPILERS, flags=()):
        """The source must compile without a warning."""
        for compiler in compilers:
            run(*self._command(source, compiler, flags), "-fsyntax-only", self.folder / "main.c")

    def link(self, source, compiler="gcc", flags=(), libraries=()):
        """Build a program with the embedded SPIR-V, and return its path."""
        program = self.folder / ("main.exe" if os.name == "nt" else "main")
        sources = [self.folder / "main.c", self.folder / "src" / f"{self.name}.c"]
        run(*self._command(source, compiler, flags), *sources, "-o", program, *libraries)
        return program

    def run(self, body, compiler="gcc", prelude="", flags=()):
        """Run statements as the body of `main`, and return the words that they print."""
        source = f'{prelude}\n#include "{self.name}.h"\nint main(void) {{\n{body}\nreturn 0;\n}}\n'
        return run(self.link(source, compiler, flags), cwd=self.folder).split()
