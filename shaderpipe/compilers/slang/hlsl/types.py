"""Spells out the types that Slang would read differently: their width and their image format."""

import re
from collections import Counter
from collections.abc import Iterator

from shaderpipe.compilers.slang.hlsl.declarations import Declarations, Function, Variable
from shaderpipe.compilers.slang.hlsl.differences import Fault
from shaderpipe.compilers.slang.hlsl.text import Edit
from shaderpipe.source.tokens import replace_spans

_NARROW = re.compile(r"\b(half|min1[06]float|min1[26]int|min16uint|dword)(?=(?:[1-4](?:x[1-4])?)?\b)")
# DXC also lets a variable have one of these names.
_AS_A_NAME = re.compile(r"\b(?!return\b)\w++\s++(half|dword)\s*+[=;,)]")
_AS_A_TYPE = re.compile(r"[a-z]++(?:\d|\s*+[A-Za-z_(])|(?<=[<(] )[a-z]++\s*+(?:[>,]\s*+\d|>|\)\s*+[\w(])")
_HALF_LITERAL = re.compile(r"(?<![\w.])(?:\d+\.\d*|\.\d+|\d+(?=[eE]))(?:[eE][-+]?\d+)?([hH])\b")
_SAMPLER = re.compile(r"\bsampler(?=\s+[A-Za-z_])")
_LINEAR = re.compile(
    r"\blinear(?=\s+(?:centroid|noperspective|sample)\b)|(?:(?<=centroid )|(?<=noperspective )|(?<=sample ))linear\b"
)
_IMAGE = re.compile(r"(?:RW|RasterizerOrdered)(?:Texture[123]D\w*|Buffer)\s*(?:<\s*(?:[su]norm\s+)?(.*?)\s*>)?", re.S)
_TEXEL = re.compile(r"([a-z]\w*?)([1-4])?|vector\s*<\s*(\w+)\s*,\s*([1-4])\s*>")
_CHANNELS = {"1": "r", "2": "rg", "4": "rgba"}
_TEXEL_FORMATS = {"float": "32f", "float32_t": "32f", "min16int": "16i", "min12int": "16i", "min16uint": "16ui"}
_TEXEL_FORMATS |= dict.fromkeys(("half", "min16float", "min10float", "float16_t"), "16f")


def widths(code: str, sixteen_bits: bool) -> Iterator[Edit]:
    """`half` and the minimum-precision types are 32 bits wide unless 16-bit types are switched on."""
    variables = {match[1] for match in _AS_A_NAME.finditer(code)} if "half" in code or "dword" in code else set()
    for match in _NARROW.finditer(code):
        if match[0] in variables and not _AS_A_TYPE.match(code, match.start()):
            continue
        if match[1] == "dword":
            yield Edit(*match.span(), "uint")
        elif kind := re.search("u?int", match[1]):
            yield Edit(*match.span(), f"{kind[0]}16_t" if sixteen_bits else kind[0])
        else:
            yield Edit(*match.span(), "half" if sixteen_bits else "float")
    if not sixteen_bits:
        yield from (Edit(*match.span(1), "f") for match in _HALF_LITERAL.finditer(code))
    # Slang takes one qualifier of interpolation, and this one is the default.
    yield from (Edit(*match.span(), "") for match in _LINEAR.finditer(code))
    yield from (Edit(*match.span(), "SamplerState") for match in _SAMPLER.finditer(code))


def image_formats(found: Declarations) -> Iterator[tuple[Variable, str]]:
    """DXC gives a storage image the format of its texel's type. Slang does that only for `int` and `uint`."""
    for each in found.members():
        image = _IMAGE.fullmatch(found.aliases(each)[-1].type)
        if not image or "format" in each.prefix:
            continue
        written = image[1] or "float4"
        if written in found.typedefs:
            written = found.aliases(found.typedefs[written])[-1].type
        if texel := _TEXEL.fullmatch(re.sub(r"^[su]norm\s+", "", written)):
            channels, bits = _CHANNELS.get(texel[2] or texel[4] or "1"), _TEXEL_FORMATS.get(texel[1] or texel[3])
            if channels and bits:
                yield each, channels + bits


def format_attributes(found: Declarations, floats_too: bool) -> set[Edit]:
    chosen = ((each, name) for each, name in image_formats(found) if floats_too or name.endswith("i"))
    return {Edit(each.start, each.start, f'[[vk::image_format("{name}")]] ') for each, name in chosen}


def twins(found: Declarations) -> tuple[list[Edit], list[Fault]]:
    """Overloads for `half` and for `float` are one function once both are 32 bits wide, so one must go."""

    def widened(start: int, end: int) -> str:
        text = found.code[start:end]
        edits = sorted((edit.start, edit.end, edit.new.encode()) for edit in widths(text, False))
        return " ".join(replace_spans(text.encode("latin-1"), edits).decode("latin-1").split())

    edits, faults = [], []
    scopes = (found.functions, *(each.methods for each in found.structs.values()))
    for functions in scopes if _NARROW.search(found.code) else ():
        counts = Counter(each.result.name for each in functions)
        groups: dict[tuple[str, ...], list[tuple[int, Function]]] = {}
        for function in (each for each in functions if counts[each.result.name] > 1):
            types = [(found.aliases(each)[-1], each.dimensions) for each in function.parameters]
            key = (widened(each.type_start, each.type_start + len(each.type)) + size for each, size in types)
            narrow = sum(bool(_NARROW.search(each.type)) for each, _ in types)
            groups.setdefault((function.result.name, *key), []).append((narrow, function))
        for (fewest, kept), *others in (sorted(each, key=lambda pair: pair[0]) for each in groups.values()):
            for _, twin in (pair for pair in others if pair[0] > fewest):
                edits.append(Edit(twin.result.start, twin.body[1] + 1, ""))
                if widened(*twin.body) != widened(*kept.body):
                    faults.append(Fault("half-overload", twin.result.offset))
    return edits, faults


def unscoped_enums(found: Declarations) -> Iterator[Edit]:
    """Slang keeps the names of an `enum` inside it. A shader that relies on that, to use one twice, is left so."""
    enums = list(re.finditer(r"\benum\b(?!\s+(?:class|struct)\b)[^{};]*\{([^{}]*)\}", found.code))
    names = [re.findall(r"(?:^|,)\s*(\w+)", each[1]) for each in enums]
    others = (*found.structs, *(each.name for each in found.globals), *(each.result.name for each in found.functions))
    counts = Counter([*others, *(name for each in names for name in each)])
    for enum, own in zip(enums, names, strict=True):
        if all(counts[name] == 1 for name in own):
            yield Edit(enum.start(), enum.start(), "[UnscopedEnum] ")
