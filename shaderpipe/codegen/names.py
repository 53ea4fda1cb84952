"""Turns any text into an identifier, a string or a comment of C or Python."""

from __future__ import annotations

import keyword
import re
from collections.abc import Callable, Iterable

_C_KEYWORDS = """
alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t class co_await
co_return co_yield compl concept const const_cast consteval constexpr constinit continue contract_assert decltype
default delete do double dynamic_cast else enum explicit export extern false float for friend goto if inline int long
mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public register reinterpret_cast
requires restrict return short signed sizeof static static_assert static_cast struct switch template this thread_local
throw true try typedef typeid typename typeof typeof_unqual union unsigned using virtual void volatile wchar_t while
xor xor_eq _Alignas _Alignof _Atomic _BitInt _Bool _Complex _Decimal32 _Decimal64 _Decimal128 _Float16 _Float32
_Float64 _Float128 _Generic _Imaginary _Noreturn _Nonnull _Nullable _Pragma _Static_assert _Thread_local
int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t size_t
"""
# Object-like macros of compilers, the C library, <windows.h>, Xlib and Qt.
_C_MACROS = """
linux unix i386 errno stdin stdout stderr complex imaginary noreturn math_errhandling I NULL EOF BUFSIZ
NAN INFINITY HUGE_VAL HUGE_VALF MAXFLOAT EDOM ERANGE EINVAL EIO DOMAIN OVERFLOW UNDERFLOW CHAR_BIT NDEBUG DEBUG
BIG_ENDIAN LITTLE_ENDIAN BYTE_ORDER CLOCKS_PER_SEC EXIT_SUCCESS EXIT_FAILURE RAND_MAX PATH_MAX
near far pascal cdecl small hyper interface NEAR FAR IN OUT OPTIONAL CONST VOID TRUE FALSE ERROR DELETE IGNORE INFINITE
OPAQUE TRANSPARENT ABSOLUTE RELATIVE DIFFERENCE ALTERNATE WINDING PURE THIS CALLBACK WINAPI PASCAL STRICT MAX_PATH WIN32
UNICODE None Bool Status True False Always Success Above Below Opposite Complex Convex Nonconvex Unsorted CurrentTime
environ s_addr h_addr HUGE PLANES HALFTONE signals slots emit foreach forever
"""
_C_RESERVED = frozenset(_C_KEYWORDS.split() + _C_MACROS.split())
_C_FAMILIES = re.compile(
    r"(?:(?:VK|SHADERPIPE|shaderpipe)_\w*[^_]|M_(?:E|PI|PI_[24]|[12]_PI|LN2|LN10|SQRT2|SQRT1_2)|_[A-Z][A-Z0-9_]*[A-Z0-9]{2}"
    r"|(?:chx|cmb|ctl|edt|frm|grp|ico|lst|psh|rad|rct|scr|stc)[1-9]\d?"  # dialog controls, in <windows.h>
    r"|(?:U?(?:INT|LONG|LLONG|SHRT|CHAR)\d*|SIZE|FLT|DBL)_(?:MIN|MAX|EPSILON))\Z"
)
_NOT_WORD = re.compile(r"\W", re.ASCII)


def word(text: str) -> str:
    """Only letters, digits and underscores, to follow a prefix."""
    return text if text.isascii() and text.isidentifier() else _NOT_WORD.sub("_", text) or "_"


def identifier(text: str) -> str:
    """A word that can stand alone. Two leading underscores belong to the compiler in C, and to the class in Python."""
    text = word(text)
    return "m" + text if text.startswith("__") else "_" + text if text[0].isdigit() else text


def reserved_in_c(name: str) -> bool:
    return name in _C_RESERVED or _C_FAMILIES.match(name) is not None


def reserved_in_python(name: str) -> bool:
    return keyword.iskeyword(name)


class Scope:
    """Hands out distinct names, adding underscores to one that is reserved or taken."""

    def __init__(
        self,
        clean: Callable[[str], str] = word,
        reserved: Callable[[str], bool] | None = None,
        taken: Iterable[str] = (),
    ) -> None:
        self._clean = clean
        self._reserved = reserved
        self._taken = set(taken)

    def _is_free(self, name: str) -> bool:
        return name not in self._taken and not (self._reserved and self._reserved(name))

    def add(self, text: str) -> str:
        name = self._clean(text)
        while not self._is_free(name):
            name = self._clean(name + "_")
        self._taken.add(name)
        return name

    def add_all(self, texts: Iterable[str]) -> dict[str, str]:
        """Texts that need no escape are served first, so that `lambda` never takes the name of `lambda_`."""
        names = dict.fromkeys(texts, "")
        for text in names:
            if self._clean(text) == text and self._is_free(text):
                names[text] = text
                self._taken.add(text)
        return {text: name or self.add(text) for text, name in names.items()}


def python_module(program: str) -> str:
    """The module of the program with this identifier. No two programs get one name, nor that of a support file."""
    if program[0].isdigit():
        return "_" + program
    if program[0] == "_":
        return "_p" + program
    stem = program.rstrip("_")
    special = keyword.iskeyword(stem) or stem.lower() == "runtime" or stem in ("Reloader", "PROGRAMS")
    return program + "_" if special else program


_PLAIN = frozenset("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_ .,:-/[]()=+<>")


def c_string(text: str) -> str:
    if not _PLAIN.issuperset(text):
        text = "".join(chr(b) if chr(b) in _PLAIN else f"\\{b:03o}" for b in text.encode(errors="replace"))
    return f'"{text}"'


def python_string(text: str) -> str:
    if not _PLAIN.issuperset(text):
        text = "".join(each if each in _PLAIN else f"\\U{ord(each):08x}" for each in text)
    return f'"{text}"'


def remark(text: str) -> str:
    """Text that is safe inside a comment or a docstring of either language."""
    return text if _PLAIN.issuperset(text) else "".join(each if each in _PLAIN else "_" for each in text)
