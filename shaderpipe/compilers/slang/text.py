"""Reads HLSL and Slang text just far enough to find its strings, comments, functions and locations."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from shaderpipe.spirv.stage import STAGE_BY_NAME, Stage

# As in `[shader("...")]` and in `slangc -stage`.
STAGE_NAMES = {stage: stage.value.replace("_", "") for stage in Stage} | {
    Stage.TESS_CONTROL: "hull",
    Stage.TESS_EVALUATION: "domain",
    Stage.TASK: "amplification",
}

# The patterns are left to `re`'s own cache, so that a project with no HLSL or Slang never compiles them.
_COMMENT = rb"//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)"
STRING = rb"""\bR"(?P<fence>\w{0,16})\((?s:.*?)(?:\)(?P=fence)"|\Z)|"(?:[^"\\\n]|\\.)*+"?|'\\?[^\n]'"""
_TOKEN = rb"\#[^\n]*|[\w\x80-\xff]+|->|::|[][(){}<>;:]"


def functions(text: bytes) -> Iterator[tuple[Stage | None, str]]:
    """Each function outside any type or function, with the stage that its attribute gives it."""
    stage, name, named = None, b"", False
    word = before = b""
    nesting = angles = 0
    in_namespace = in_body = False
    for token in _live_tokens(text):
        if token in (b"(", b"[") or (token == b"{" and not in_namespace):
            in_body = in_body if nesting else token == b"{"
            if not nesting and token == b"{":
                if name:
                    yield stage, name.decode(errors="replace")
                stage, name, named, angles = None, b"", False, 0
            elif not (nesting or angles or named) and token == b"(":
                # A macro with arguments may stand among the attributes, so the last such word is the name.
                name = word
            nesting += 1
        elif token in (b")", b"]", b"}"):
            nesting = max(nesting - 1, 0)
        elif nesting:
            if not in_body and token.startswith(b'"') and before in (b"shader", b"Shader"):
                stage = STAGE_BY_NAME.get(token[1:-1].decode(errors="replace").lower())
            before = token
        elif token in (b";", b"{"):
            stage, name, named, angles, in_namespace = None, b"", False, 0, False
        elif token in (b"<", b">"):
            angles = max(angles + (1 if token == b"<" else -1), 0)
        elif not angles:
            named = named or (bool(name) and token in (b":", b"->"))
            in_namespace = in_namespace or token == b"namespace"
            word = token


def has_attribute(texts: Iterable[bytes], function: str, attribute: str) -> bool:
    name, word = (re.compile(rb"\b%s\s*\(" % re.escape(each.encode())) for each in (function, attribute))
    heads = re.split(rb"[;{}]", without_comments(b"\n".join(texts)))
    return any(name.search(head) and word.search(head) for head in heads)


class Locations:
    """Where the author wrote `[[vk::location]]`, which Slang's reflection does not tell from its own numbering."""

    def __init__(self, texts: Iterable[bytes], function: str) -> None:
        self.structs: set[str] = set()
        """Slang insists that a struct has the attribute on all its fields or on none."""
        self.names: set[str] = set()
        """The function's parameters that have it, among the other words of their declarations."""
        whole = b"\n".join(texts)
        if b"location" not in whole:
            return
        text = without_comments(whole).replace(b"::", b"_").decode(errors="replace")
        macros = re.findall(r"#[ \t]*define[ \t]+(\w+).*vk_location", text)
        attribute = re.compile(r"\b(?:{})\b".format("|".join(["vk_location", *macros])))
        # What stands before a block, and the block as far as any block inside it.
        parts = re.split(r"([{}])", re.sub(r"#.*", "", text))
        for before, brace, inside in zip(parts[::2], parts[1::2], parts[2::2], strict=False):
            head = before.rpartition(";")[2] if brace == "{" else ""
            if re.search(rf"\b{re.escape(function)}\s*\(", head):
                # Each parameter that matters ends with a colon and its semantic.
                for declaration in head.split(":"):
                    if match := attribute.search(declaration):
                        self.names.update(re.findall(r"\w+", declaration[match.end() :]))
            elif (struct := re.search(r"\b(?:struct|class)\s+(\w+)", head)) and attribute.search(inside):
                self.structs.add(struct[1])


def without_comments(text: bytes) -> bytes:
    joined = text.replace(b"\\\r\n", b"").replace(b"\\\n", b"")
    pattern = b"(?P<comment>" + _COMMENT + b")|" + STRING
    return re.sub(pattern, lambda match: b" " if match["comment"] else match[0], joined)


def _live_tokens(text: bytes) -> Iterator[bytes]:
    """Words, strings and brackets, less directives and what `#if 0` turns off."""
    skipping = 0
    for match in re.finditer(STRING + b"|" + _TOKEN, without_comments(text)):
        token = match[0]
        if not token.startswith(b"#"):
            if not skipping:
                yield token
            continue
        words = token[1:].split() or [b""]
        if not skipping:
            skipping = int(words == [b"if", b"0"])
        elif words[0].startswith(b"if"):
            skipping += 1
        elif words[0] == b"endif" or (skipping == 1 and words[0].startswith(b"el")):
            skipping -= 1
