"""Guesses, from its name and its text, which stages a file has that says so in no way that a build accepts."""

import posixpath
import re
from typing import NamedTuple

from shaderpipe.source import outline
from shaderpipe.source.tokens import without_comments
from shaderpipe.spirv.stage import Stage

_WORDS = {
    Stage.VERTEX: "vs vsh vp vert vertex vshader",
    Stage.TESS_CONTROL: "tcs tesc hs hull",
    Stage.TESS_EVALUATION: "tes tese ds domain",
    Stage.GEOMETRY: "gs gsh geo geom geometry",
    Stage.FRAGMENT: "fs fsh fp ps psh frag fragment pixel fshader",
    Stage.COMPUTE: "cs csh comp compute",
}
_STAGES = {word: stage for stage, words in _WORDS.items() for word in words.split()}
_ANY = "|".join(sorted(_STAGES, key=len, reverse=True))
_CAPITALS = "|".join(each.upper() if len(each) < 4 else each.title() for each in _STAGES)
_NAME_ENDS = rf"(?:(?:^|[-_.])(?i:{_ANY})|(?<=[a-z0-9])(?:{_CAPITALS}))(?i:[-_]?shader)?$"
_ENTRY_NAME = rf"(?i:(?:main_?)?(?:{_ANY})?(?:_?shader)?(?:_?main)?)|\w+(?:[VPC]S|(?:Vertex|Pixel)Shader)"
# What only one stage can have, in the order in which to believe it.
_SIGNS = {
    Stage.COMPUTE: rb"\blocal_size_[xyz]|\bnumthreads\b",
    Stage.GEOMETRY: rb"\bEmitVertex\b|\bmaxvertexcount\b",
    Stage.TESS_CONTROL: rb"\bgl_TessLevelOuter\s*\[\w+\]\s*=|\bpatchconstantfunc\b",
    Stage.TESS_EVALUATION: rb"\bgl_TessCoord\b|\bSV_DomainLocation\b",
    Stage.FRAGMENT: rb"\bgl_Frag|\bdiscard\b|(?i:\bSV_Target)",
    Stage.VERTEX: rb"\bgl_Position\b",
}


class Entry(NamedTuple):
    stage: Stage
    name: str = "main"
    macro: str = ""
    """The one that selects it, where a file has several stages under `#ifdef`."""


class Guess(NamedTuple):
    stem: str
    """The file's name, without what tells its stage."""
    ending: str
    """What follows the stem, if that tells the stage."""
    is_hlsl: bool
    entries: tuple[Entry, ...]


def guess(file: str, text: bytes) -> Guess | None:
    """None if it has no entry point, as a header has none."""
    name, code = posixpath.basename(file), without_comments(text)
    bare = re.sub(r"(?i)\.(?:[gh]lsl|slang|txt)$", "", name)
    is_hlsl = name.lower().endswith((".hlsl", ".slang")) or bool(
        re.search(rb"\bfloat[234]\b", code) and b"vec" not in code
    )
    stem, ending, stage = bare, "", None
    if found := re.search(_NAME_ENDS, bare):
        stem, ending, stage = bare[: found.start()], name[found.start() :], _stage_in(found[0])
    elif found := re.match(rf"(?i)({_ANY})[-_](?=.)", bare):
        stem, stage = bare[found.end() :], _STAGES[found[1].lower()]
    entries = _of_hlsl(code, stage) if is_hlsl else _of_glsl(code, stage)
    return Guess(stem, ending if stem else "", is_hlsl, entries) if entries else None


def _stage_in(name: str) -> Stage | None:
    words = re.findall(r"[A-Z]+(?![a-z])|[A-Za-z][a-z]*", re.sub("(?i)main|shader$", "_", name))
    found = (_STAGES.get(word.lower()) or _STAGES.get(word.lower() + "shader") for word in words)
    return next(filter(None, found), None)


def _by_signs(code: bytes) -> Stage | None:
    return next((stage for stage, sign in _SIGNS.items() if re.search(sign, code)), None)


def _of_glsl(code: bytes, named: Stage | None) -> tuple[Entry, ...]:
    mains = len(re.findall(rb"\bvoid\s+main\s*\(\s*(?:void\s*)?\)\s*\{", code))
    # C# has the same extension as a compute shader.
    if not mains or re.search(rb"\b(?:class|namespace)\s+\w+\s*[{:]", code):
        return ()
    tested = re.findall(rb"#\s*(?:ifdef\s+|(?:el)?if\s+(?:defined\s*\(?\s*)?)(\w+)", code) if mains > 1 else []
    macros = {stage: each.decode() for each in tested[::-1] if (stage := _stage_in(each.decode()))}
    if len(macros) > 1 and not named:
        return tuple(Entry(stage, macro=macro) for stage, macro in macros.items())
    return (Entry(named or _by_signs(code) or Stage.FRAGMENT),)


def _of_hlsl(code: bytes, named: Stage | None) -> tuple[Entry, ...]:
    entries = []
    for statement in outline.statements("", outline.code_of(code)):
        for each in (each for each in outline.declarations(statement) if each.kind == "function"):
            head = statement.head.encode("latin-1")
            marked = re.search(rb'\[\s*shader\s*\(\s*"(\w+)', head)
            stage = (marked and _stage_in(marked[1].decode())) or _by_signs(head)
            # A helper may be called "vertex" too, but has no semantic.
            if re.fullmatch(_ENTRY_NAME, each.name) and (b":" in head or "main" in each.name.lower()):
                stage = stage or _stage_in(each.name) or named
                stage = stage or ((_by_signs(code) or Stage.VERTEX) if each.name == "main" else None)
            entries += [Entry(stage, each.name)] if stage else []
    return tuple(entries)
