"""A stage that is SPIR-V already."""

from collections.abc import Iterable

from shaderpipe.compilers.adapter import Ignored
from shaderpipe.compilers.job import CompileJob, Outcome, failure
from shaderpipe.config.settings import Compiler, Options
from shaderpipe.spirv import SpirvError
from shaderpipe.spirv.module import Module


def find(compiler: Compiler, folder: str | None) -> Compiler:
    return compiler


def files(compiler: Compiler) -> list[str]:
    return []


def ignored(compiler: Compiler, options: Options) -> Iterable[Ignored]:
    return ()


def compile_shader(job: CompileJob) -> Outcome:
    """The module in our byte order, once our reader has accepted it."""
    try:
        module = Module(job.sources.files[job.sources.root])
    except SpirvError as error:
        return failure("invalid-spirv", str(error))
    module.big_endian = False
    return Outcome(module.write())
