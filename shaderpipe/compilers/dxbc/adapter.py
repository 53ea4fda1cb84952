"""A stage that is Direct3D byte code, translated in the worker's own process."""

import functools
import sys
from collections.abc import Iterable

from shaderpipe.compilers.adapter import CannotRun, Ignored
from shaderpipe.compilers.dxbc import resources, varyings
from shaderpipe.compilers.dxbc.code import declarations
from shaderpipe.compilers.dxbc.container import Container, Refused
from shaderpipe.compilers.dxbc.definitions import definitions
from shaderpipe.compilers.dxbc.library import NEWER, Vkd3d
from shaderpipe.compilers.dxbc.signatures import signatures
from shaderpipe.compilers.installation import require_library, system_library
from shaderpipe.compilers.job import CompileJob, Outcome, failure, why_unusable
from shaderpipe.config.settings import Compiler, Options
from shaderpipe.diagnostics import Diagnostic
from shaderpipe.spirv import SpirvError
from shaderpipe.spirv.editor import Editor
from shaderpipe.spirv.grammar import Op, SourceLanguage
from shaderpipe.spirv.module import Module
from shaderpipe.spirv.stage import SPIRV_VERSION

_NAME = {"win32": "libvkd3d-shader-1.dll", "darwin": "libvkd3d-shader.1.dylib"}.get(
    sys.platform, "libvkd3d-shader.so.1"
)
# In the chunk of optional features: D3D_SHADER_FEATURE_TYPED_UAV_LOAD_ADDITIONAL_FORMATS.
_LOADS_ANY_FORMAT = 0x800

_load = functools.cache(Vkd3d)


def find(compiler: Compiler, folder: str | None) -> Compiler:
    if compiler.library is not None:
        require_library(compiler.library)
        return compiler
    if path := system_library([_NAME]):
        return compiler._replace(library=path)
    hint = "install it, on Debian or Ubuntu with `apt install libvkd3d-shader1`, or give its path as `library`"
    raise CannotRun(f"DXBC needs {_NAME}, from WineHQ's vkd3d, which was not found", hint)


def files(compiler: Compiler) -> list[str]:
    return [compiler.library or ""]


def ignored(compiler: Compiler, options: Options) -> Iterable[Ignored]:
    return ()


def compile_shader(job: CompileJob) -> Outcome:
    path = job.compiler.library or ""
    try:
        library = _load(path)
    except (OSError, AttributeError) as error:
        hint = f"`library` under [compile.dxbc] must name {_NAME}, of release 1.2 or later (1.4 on Windows)"
        return failure("compile-error", f"libvkd3d-shader cannot be used: {why_unusable(path, error)}", hint)
    try:
        return _translate(job, library)
    except Refused as refusal:
        return Outcome(None, (refusal.diagnostic,))
    except SpirvError as error:
        return failure("invalid-spirv", f"{library.title} gave a module that cannot be used: {error}", NEWER)


def _translate(job: CompileJob, library: Vkd3d) -> Outcome:
    data = job.sources.files[job.sources.root]
    container = Container(data)
    library.verify(data)
    if container.stage is not job.stage:
        message = f"the file holds a {container.stage} shader, and is declared as a {job.stage} shader"
        raise Refused(message, "byte code tells its own stage: leave out `stage`, or correct it or the file's name")
    code, sides, known = declarations(container), signatures(container), definitions(container.chunk("RDEF"))
    if code.doubles and library.version < (1, 3):
        raise Refused(f"the shader computes with `double`, which {library.title} cannot translate", NEWER)
    spirv, warnings = library.translate(data, job.entry, [each.register for each in code.resources])

    module = Module(spirv)
    # The library writes SPIR-V 1.0, whose kind of storage buffer could not be merged with a newer module.
    module.version = max(module.version, min(SPIRV_VERSION[job.target], (1, 3)))
    module.add(Op.Source, SourceLanguage.HLSL, 100 * container.model[0] + 10 * container.model[1])
    editor = Editor(module)
    varyings.unpack(editor, job.stage, sides, library.version)
    resources.bind(editor, code.resources, known, dict(job.register_shifts), job.stage.in_dxc)
    if (features := container.chunk("SFI0")) and features.unpack("I", 0)[0] & _LOADS_ANY_FORMAT:
        resources.load_any_format(editor)
    # To repeat a decoration is invalid. Release 1.2 repeats `Patch`, and a later one says `Coherent` as we do.
    decorations = module.find(Op.Decorate)
    module.remove(set(decorations) - set({tuple(each.operands): each for each in decorations}.values()))
    return Outcome(module.write(), tuple(Diagnostic("warning", "compile-warning", each) for each in warnings))
