"""A digest of source text that its comments and its spacing do not change, unless a compiler could tell.

Equal digests must mean equal tokens to every compiler. So a doubtful run of characters stays one token here, and a
file in which the compilers may disagree on what a comment is counts by its bytes.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

from xxhash import xxh3_128_hexdigest

from shaderpipe.source.macros import can_be_pasted
from shaderpipe.source.sources import Sources
from shaderpipe.source.tokens import blank_comments, open_comment

# These stand in the text for what its spacing means: a continued line, a directive's edge, a gap in a macro's
# definition, and a line's end inside a directive's comment.
_CONTINUED, _EDGE, _GAP, _BROKEN = b"\1", b"\2", b"\3", b"\4"
_LETTER = rb"[\w$@`\\'\x7f-\xff]"
TOKEN = re.compile(
    rb"""[(){},;\x01-\x04] | \.?\d(?:[eEpP][-+]|[\w.\#])*+ | \.*+(?:%s++|"(?:[^"\\\n]|\\.)*+"?)++ | \.++ | \#++
    | (?:[-+]++|[!~])[*/%%<>=&|^?:]*+ | [*/%%<>=&|^?:]++ | \[++ | \]++ | \S"""
    % _LETTER,
    re.VERBOSE,
)
# The same tokens, found sooner: past the spaces in one go, and the commonest kind first.
_TOKENS = re.compile(rb"""\s*+([A-Za-z_]\w*+(?!%s|")|%s)""" % (_LETTER, TOKEN.pattern), re.VERBOSE)
_DIRECTIVE = re.compile(rb"(?m)^[^#\n]*+#.*\n?")
# A gap tells a bracket from a parameter list, and two definitions of one macro must have theirs in the same places.
_GAPS = re.compile(rb"(?<=\S)(?=[ \t]++\S)")
_VERSION = re.compile(rb"#\s*+version\s*+(?:\d++\s*+(es)|(100))?.*")

_CONTROL = bytes(range(32)).translate(None, b"\t\n")
# A continued comment or token, a space after a backslash, a trigraph, and a comment within a comment.
_DOUBTFUL_BACKSLASH = re.compile(rb"\\(?:(?<=\S\\)\n\S|[ \t]++\n)|//[^\n]*+(?<=\\)")
_DOUBTFUL = re.compile(rb'\?\?|R"|/\*(?:[^*/]++|\*(?!/)|/(?!\*))*+/\*')
# DXC warns of `x =- 1` and of `if (x);`, or not, by how they are spaced.
_TURNED_OPERATOR = re.compile(rb"=[-+]\s")
_EMPTY_BODY = re.compile(rb" (?:if|for|while|switch) " + rb"\((?:[^()]++|" * 12 + rb"(?!)" + rb")*+\)" * 12 + rb" ;")

_LINE = b"__LINE__"
_PIECES = frozenset(_LINE[start:end] for end in range(len(_LINE) + 1) for start in range(end)) | {b"##"}
_MOST_REMEMBERED = 4096


class _Meaning(NamedTuple):
    digest: str
    pieces: frozenset[bytes]
    """Its tokens that could make `__LINE__`."""
    quotes: bool
    """Whether it can turn the spacing of another file into text."""


_known: dict[str, _Meaning] = {}


def sealed(sources: Sources, binary: bool = False) -> Sources:
    """With its digests."""
    names = ascii((sources.root, *sources.files, sources.includes))
    digests = list(map(xxh3_128_hexdigest, sources.files.values()))
    exact = xxh3_128_hexdigest(" ".join((names, *digests)).encode())
    if binary or _shows_spacing(meanings := list(map(_meaning_of, sources.files.values(), digests))):
        return sources._replace(digest=exact, exact=exact)
    loose = " ".join(("tokens", names, *(each.digest for each in meanings)))
    return sources._replace(digest=xxh3_128_hexdigest(loose.encode()), exact=exact)


def _meaning_of(text: bytes, exact: str) -> _Meaning:
    """`exact` is the digest of the text's bytes."""
    if (known := _known.get(exact)) is None:
        if len(_known) >= _MOST_REMEMBERED:
            _known.clear()
        known = _known[exact] = _read(text, exact)
    return known


def _shows_spacing(files: Iterable[_Meaning]) -> bool:
    """Whether a compile of these files can see its own lines or spaces."""
    pieces: set[bytes] = set()
    for each in files:
        if each.quotes:
            return True
        pieces |= each.pieces
    return _LINE in pieces or (b"##" in pieces and can_be_pasted(_LINE, pieces))


def _read(text: bytes, exact: str) -> _Meaning:
    marked = text.replace(b"\\\n", _CONTINUED)
    code = blank_comments(marked)
    doubtful = _is_doubtful(text, code)
    if doubtful:
        code = text.replace(b"\\\n", b"")
    quotes = open_comment(text) is not None

    def directive(found: re.Match[bytes]) -> bytes:
        nonlocal quotes
        quotes |= found[0].replace(b"##", b"").count(b"#") > 1
        line = _GAPS.sub(_GAP, found[0]) if b"define" in found[0] else found[0]
        return _EDGE + re.sub(rb"\r[\r ]*", _BROKEN, line).replace(b"\n", _EDGE)

    tokens = _TOKENS.findall(_DIRECTIVE.sub(directive, code).rstrip())
    joined = b" ".join(tokens)
    if doubtful or len(_EMPTY_BODY.findall(joined)) > joined.count(b" do "):
        return _Meaning(exact, _PIECES.intersection(tokens), quotes)
    # glslang reads this line with a scanner of its own, and an ES shader may have nothing before it.
    version = _VERSION.search(code)
    head = marked[0 if any(version.groups()) else version.start() : version.end()] if version else b""
    return _Meaning(xxh3_128_hexdigest(b"%s\0%s" % (head, joined)), _PIECES.intersection(tokens), quotes)


def _is_doubtful(text: bytes, code: bytes) -> bool:
    return bool(
        len(text.translate(None, _CONTROL)) < len(text)
        or (b"\\" in text and _DOUBTFUL_BACKSLASH.search(text))
        or _DOUBTFUL.search(text)
        or b"'" in code
        or _TURNED_OPERATOR.search(code)
    )
