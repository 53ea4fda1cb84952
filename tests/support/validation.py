"""Checks a program made of a few lines of GLSL for each stage, without a project around it."""

from functools import cache

from shaderpipe.config.settings import Options, Program, Shader
from shaderpipe.interface.model import Interface
from shaderpipe.reflect import reflect
from shaderpipe.source.sources import Sources
from shaderpipe.spirv.stage import STAGE_BY_EXTENSION
from shaderpipe.stages.validate.locate import locate
from shaderpipe.stages.validate.rules import validate
from support.shaders import compile_glsl

_RAY = ("GL_EXT_ray_tracing",)
_MESH = ("GL_EXT_mesh_shader",)
_EXTENSIONS = {
    **dict.fromkeys(("rgen", "rint", "rahit", "rchit", "rmiss", "rcall"), _RAY),
    "task": _MESH,
    "mesh": _MESH,
    "frag": ("GL_EXT_fragment_shader_barycentric",),
}
_COMMON = (
    "GL_EXT_nonuniform_qualifier",
    "GL_EXT_shader_explicit_arithmetic_types",
    "GL_EXT_scalar_block_layout",
    "GL_EXT_buffer_reference",
)
# The modes that a stage must have, and a word that shows that a test sets them itself.
_MODES = {
    "tesc": ("vertices", "layout(vertices = 3) out;"),
    "tese": (") in;", "layout(triangles) in;"),
    "geom": ("max_vertices", "layout(triangles) in; layout(points, max_vertices = 3) out;"),
    "mesh": ("max_vertices", "layout(triangles, max_vertices = 3, max_primitives = 1) out;"),
}


def source(stage, text):
    """A whole shader from "declarations | body of main"."""
    declarations, _, body = text.partition(" | ")
    extensions = _COMMON + _EXTENSIONS.get(stage, ()) + (_MESH if "perprimitive" in text else ())
    word, modes = _MODES.get(stage, ("", ""))
    header = "".join(f"#extension {name} : enable\n" for name in extensions)
    return f"#version 460\n{header}{'' if word in text else modes}\n{declarations}\nvoid main() {{ {body} }}\n"


@cache
def entry(stage, text, target="vulkan1.2"):
    return reflect(compile_glsl(source(stage, text), stage, target)).entry_points[0]


def program_of(labels, target="vulkan1.2", **settings):
    stages = {label: STAGE_BY_EXTENSION[label.rstrip("23")] for label in labels}
    shaders = tuple(
        Shader(f"{label}.{stage.extension}", stage, "main", "glsl", label) for label, stage in stages.items()
    )
    return Program("p", "p", shaders, options=Options(target=target), **settings)


def judge(program, entries):
    return validate(program, entries, Interface(program, [tuple(entries)], [((), 0)]).layouts[0])


def check(stages, target="vulkan1.2", edit=None, **settings):
    """The diagnostics for `{"vert": ..., "rmiss2": ...}`. `edit` changes the reflection to what GLSL cannot say."""
    program = program_of(stages, target, **settings)
    texts = [(label.rstrip("23"), text) for label, text in stages.items()]
    entries = [entry(stage, text, target) for stage, text in texts]
    sources = [
        Sources(shader.file, {shader.file: source(*text).encode()}, {})
        for shader, text in zip(program.shaders, texts, strict=True)
    ]
    findings = judge(program, edit(*entries) if edit else entries)
    return [locate(finding, program, sources, ()) for finding in findings]


def verdict(stages, target="vulkan1.2", **settings):
    """Each diagnostic as "severity code", joined by commas."""
    return ", ".join(f"{found.severity} {found.code}" for found in check(stages, target, **settings))
