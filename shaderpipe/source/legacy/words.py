"""The version, and the words that Vulkan's GLSL has dropped, renamed or taken for itself."""

import re
from itertools import takewhile

from shaderpipe.source.legacy.draft import Draft, View
from shaderpipe.source.legacy.globals import NUMERIC, OPAQUE
from shaderpipe.source.outline import flatten

VERSION = "`#version 450`"
_NAMES = "newer names"
_TOO_OLD = rb"300\s+es|(?:1[0-5]|33|4[01])0(?:\s+core)?|\d+\s+compatibility"

_RENAMED = {"gl_VertexID": "gl_VertexIndex", "gl_InstanceID": "gl_InstanceIndex", "gl_FragDepthEXT": "gl_FragDepth"}
_RENAMED |= {"gl_InstanceIDARB": "gl_InstanceIndex", "gl_InstanceIDEXT": "gl_InstanceIndex"}
_SAMPLING = r"(?:(texture)(?:[123]D|Cube)|shadow[12]D)(?:Rect|Array)?(Proj)?(Lod|Grad)?(?:EXT|ARB)?"
# Their features are part of version 450.
_EXTENSIONS = r"OES_standard_derivatives|OES_texture_3D|EXT_frag_depth|EXT_shader_texture_lod|(?:EXT|ARB)_draw_buffers"
_EXTENSIONS += r"|EXT_gpu_shader4|EXT_shadow_samplers|EXT_texture_array|(?:EXT|ARB)_draw_instanced"
_KEYWORDS = "sample sampler buffer shared patch precise subroutine filter active common partition resource"
_KEYWORDS += " smooth flat layout centroid noperspective coherent restrict readonly writeonly samplerShadow"
# Shaders for versions that lacked these functions bring their own.
_FUNCTIONS = "inverse transpose determinant outerProduct round roundEven trunc modf isnan isinf fma"
_FUNCTIONS += " sinh cosh tanh asinh acosh atanh"

# Of the fixed-function pipeline: the declaration that takes each one's place.
_MATRICES = {
    f"gl_{name}Matrix{form}": f"uniform mat4 {name[0].lower()}{name[1:]}Matrix{form}"
    for name in ("ModelView", "Projection", "ModelViewProjection")
    for form in ("", "Inverse", "Transpose", "InverseTranspose")
} | {"gl_NormalMatrix": "uniform mat3 normalMatrix", "gl_TextureMatrix": "uniform mat4 textureMatrix[]"}
_FIXED = {
    "vert": _MATRICES
    | {f"gl_MultiTexCoord{index}": f"in vec4 multiTexCoord{index}" for index in range(8)}
    | {"gl_Vertex": "in vec4 vertexPosition", "gl_Normal": "in vec3 vertexNormal", "gl_Color": "in vec4 vertexColor"}
    | {"gl_FrontColor": "out vec4 frontColor", "gl_TexCoord": "out vec4 texCoord[]"},
    "frag": _MATRICES
    | {"gl_FragColor": "out vec4 fragColor", "gl_FragData": "out vec4 fragData[]"}
    | {"gl_Color": "in vec4 frontColor", "gl_TexCoord": "in vec4 texCoord[]"},
}
_USUAL_LENGTH = 4


def raise_version(draft: Draft) -> None:
    """Before 420, GLSL has no `binding`. Vulkan takes GLSL ES from 310."""
    for pipeline in draft.pipelines:
        raised = [view for view in pipeline if view.failed and _raise(draft, view, _TOO_OLD)]
        # From 450, gl_PerVertex has another member, and the stages that hand it on must agree.
        if any(view.stage != "frag" for view in raised) and any(view.stage in ("tesc", "geom") for view in pipeline):
            for view in (view for view in pipeline if view.stage != "frag"):
                _raise(draft, view, rb"(?:1[45]|33|4[0-4])0(?:\s+core)?")


def _raise(draft: Draft, view: View, old: bytes) -> bool:
    versions = [each for each in view.directives[view.root] if each.name == b"version"]
    spans = [(each.start, each.end) for each in versions if re.fullmatch(old, each.argument)] if versions else [(0, 0)]
    for start, end in spans:
        draft.edit(view.root, start, end, "#version 450" + "\n" * (not versions), VERSION)
    return bool(spans)


def expand_ftransform(draft: Draft) -> None:
    for view in draft.failed():
        for file, use in view.find(r"\bftransform\s*\(\s*\)"):
            draft.edit(file, *use.span(), "(gl_ModelViewProjectionMatrix * gl_Vertex)", _NAMES)


def rename(draft: Draft) -> None:
    for pipeline in draft.pipelines:
        for view in (view for view in pipeline if view.failed):
            own = _free_own_names(draft, view) | view.macros.keys()
            _default_precisions(draft, view)
            _storage(draft, view, pipeline)
            _sampling(draft, view, own)
            _declare_built_ins(draft, view, pipeline)
            for file, use in view.find(rf"\b(?:{'|'.join(_RENAMED)})\b"):
                if use[0] not in own and view.stage in ("vert", "frag"):
                    draft.edit(file, *use.span(), _RENAMED[use[0]], f"`{_RENAMED[use[0]]}`")
            for file, line in view.find(rf"(?m)^[ \t]*#[ \t]*extension\s+GL_(?:{_EXTENSIONS})\b.*\n?"):
                draft.edit(file, *line.span(), "", _NAMES)


def _free_own_names(draft: Draft, view: View) -> set[str]:
    """Rename what the shader declares under a name that is now taken. Returns the names of its functions."""
    types = "|".join((NUMERIC.pattern, OPAQUE.pattern, "void", *view.structs))
    declared = {(use[1], use[2] == "(") for _, use in view.find(rf"\b(?:{types})\s+(\w+)(?=\s*([(;,=)\[]))")}
    samples = any(view.find(rf"\b(?:texture|{_SAMPLING})\s*\("))
    for name, is_function in sorted(declared):
        if name in _KEYWORDS.split() or (is_function and name in _FUNCTIONS.split()):
            # As a qualifier, it stands before a type or a layout's bracket.
            uses = rf"\b{name}\b(?!\s+\w)" + (r"(?!\s*\()" * (not is_function))
        elif name == "texture" and samples and not is_function:
            uses = r"\btexture\b(?!\s*\()"
        else:
            continue
        new = draft.unused_name(name)
        for file, use in view.find(uses):
            draft.edit(file, *use.span(), new, f"another name for `{name}`")
    return {name for name, is_function in declared if is_function}


def _default_precisions(draft: Draft, view: View) -> None:
    """Outside GLSL ES, glslang warns of a fragment shader that has a precision and lacks a default."""
    is_raised = VERSION in draft.needs.get(view.root, ())
    if is_raised and view.stage == "frag" and any(view.find(r"(?<!precision )\b(?:low|medium|high)p\b")):
        at = view.after_preamble()
        for type in (each for each in ("float", "int") if not any(view.find(rf"\bprecision\s+\w+\s+{each}\b"))):
            draft.edit(view.root, at, at, f"precision highp {type};\n", VERSION)


def _storage(draft: Draft, view: View, pipeline: list[View]) -> None:
    need, way = "`in` and `out`", "out" if view.stage == "vert" else "in"
    for file, use in view.find(r"\b(attribute|varying)\b(?:\s+(in|out)\b)?"):
        if use[1] in view.macros:
            continue
        new = use[2] or ("in" if use[1] == "attribute" else way)
        sharing = [each for each in pipeline if each.code.get(file, "").startswith(use[0], use.start())]
        if use[0] == "varying" and len(sharing) > 1:
            # One line is an output to one stage, and an input to the other.
            new, at = draft.unused_name("VARYING"), view.after_preamble()
            lines = f"#define {new} {way}\n"
            if sharing[0].root == sharing[-1].root and (own := sharing[0].defined - sharing[-1].defined):
                lines = f"#ifdef {min(own)}\n#define {new} out\n#else\n#define {new} in\n#endif\n"
            draft.edit(view.root, at, at, lines, need)
        draft.edit(file, *use.span(), new, need)


def _sampling(draft: Draft, view: View, own: set[str]) -> None:
    # A macro may stand for the function's name alone.
    for file, use in view.find(rf"(?m)\b{_SAMPLING}(?=\s*\(|[ \t]*$)"):
        if use[0] in own:
            continue
        new = f"texture{use[2] or ''}{use[3] or ''}"
        if not use[1] and (call := re.match(r"\s*\(", use.string[use.end() :])):
            # The old functions for shadows gave a vector.
            opened = use.end() + call.end()
            inside = re.sub("[<>]", " ", use.string[opened:].partition(";")[0])
            if (length := flatten(inside).find(")")) >= 0:
                new = f"vec4({new}"
                draft.edit(file, opened + length, opened + length + 1, "))", "`texture()`")
        draft.edit(file, *use.span(), new, "`texture()`")


def _declare_built_ins(draft: Draft, view: View, pipeline: list[View]) -> None:
    is_shared = sum(each.root == view.root for each in pipeline) > 1
    for old, declaration in _FIXED.get(view.stage, {}).items():
        uses = list(view.find(rf"\b{old}\b")) if old not in view.macros else ()
        if not uses:
            continue
        head, _, name = declaration.rpartition(" ")
        new, need = draft.unused_name(name.removesuffix("[]")), f"a variable in place of `{old}`"
        length = ""
        if name.endswith("[]"):
            indexes = [each.number(use[1]) for each in pipeline for _, use in each.find(rf"\b{old}\s*\[([^\]]*)")]
            length = f"[{max((_USUAL_LENGTH if each is None else each + 1 for each in indexes), default=1)}]"
        # In a file with several stages, it must stand under this one's condition.
        under = view.condition_at(view.root, uses[0][1].start()) if is_shared and uses[0][0] == view.root else ()
        outermost = list(takewhile(lambda each: each.nesting == 0, under[1:])) or under[:1]
        at = outermost[-1].end + 1 if outermost else view.after_preamble()
        draft.edit(view.root, at, at, f"{head} {new}{length};\n", need)
        for file, use in uses:
            draft.edit(file, *use.span(), new, need)
