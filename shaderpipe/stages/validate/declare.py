"""The config lines that would declare a program, for a hint."""

import posixpath
from collections.abc import Sequence

from shaderpipe.config.settings import MOST_STRAYS, Program, Shader
from shaderpipe.config.spelling import program_header, quoted
from shaderpipe.spirv.stage import Stage


def real_pipeline(program: Program) -> str:
    """For a program that was grouped by name, and may be only part of one."""
    shaders = list(program.shaders)
    present = {shader.stage for shader in shaders}
    added = [shader for shader in program.strays if Stage.VERTEX in present and shader.stage not in present]
    if added and len(program.strays) <= MOST_STRAYS and len({shader.stage for shader in added}) == len(added):
        shaders, comment = sorted(shaders + added, key=lambda shader: shader.stage.order), []
    elif added:
        more = ", ..." * (len(program.strays) > MOST_STRAYS)
        comment = [f"# Add any that it runs: {', '.join(map(_stage, added[:MOST_STRAYS]))}{more}"]
    else:
        comment = ["# Add or replace stages, to match the pipeline that you create."]
    opening = "These stages were grouped by name. If the real pipeline has others, declare it in the config:"
    return "\n    ".join([opening, *_table(program.name, shaders, comment)])


def two_pipelines(program: Program, first: Sequence[Shader], second: Sequence[Shader], suffix: str) -> str:
    opening = "These stages were grouped by name. Declare a program for each pipeline in the config:"
    return "\n    ".join([opening, *_table(program.name, first), *_table(program.name + suffix, second)])


def _table(name: str, shaders: Sequence[Shader], comment: Sequence[str] = ()) -> list[str]:
    return [program_header(name), *comment, f"stages = [{', '.join(map(_stage, shaders))}]"]


def _stage(shader: Shader) -> str:
    if shader.entry == "main" and shader.stage.extension in posixpath.basename(shader.file).split(".")[1:]:
        return quoted(shader.file)
    return f'{{ file = {quoted(shader.file)}, stage = "{shader.stage}", entry = {quoted(shader.entry)} }}'
