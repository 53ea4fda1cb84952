"""The formats that a vertex attribute can have in memory."""

from typing import Literal, NamedTuple


class Format(NamedTuple):
    name: str
    """Vulkan's, without `VK_FORMAT_`."""
    value: int
    reads_as: Literal["int", "uint", "float"]
    """What the shader receives."""
    stored_as: Literal["int", "uint", "float"]
    bits: int
    components: int
    """Of `bits` each. A packed format has one."""


_Kind = Literal["int", "uint", "float"]
_NUMERIC: dict[str, tuple[_Kind, _Kind]] = {
    "UNORM": ("float", "uint"),
    "SNORM": ("float", "int"),
    "USCALED": ("float", "uint"),
    "SSCALED": ("float", "int"),
    "UINT": ("uint", "uint"),
    "SINT": ("int", "int"),
    "SFLOAT": ("float", "float"),
}
_FIXED = ("UNORM", "SNORM", "USCALED", "SSCALED", "UINT", "SINT")


def _channels(bits: int, count: int) -> str:
    return "".join(f"{channel}{bits}" for channel in "RGBA"[:count])


def _formats() -> dict[str, Format]:
    # VkFormat numbers the numeric kinds of one arrangement of channels consecutively.
    runs: list[tuple[str, int, int, int, tuple[str, ...]]] = [("B8G8R8A8", 44, 8, 4, _FIXED)]
    for count in range(1, 5):
        runs += [
            (_channels(8, count), (9, 16, 23, 37)[count - 1], 8, count, _FIXED),
            (_channels(16, count), 63 + 7 * count, 16, count, (*_FIXED, "SFLOAT")),
            (_channels(32, count), 95 + 3 * count, 32, count, ("UINT", "SINT", "SFLOAT")),
            (_channels(64, count), 107 + 3 * count, 64, count, ("UINT", "SINT", "SFLOAT")),
        ]
    formats = [
        Format(f"{channels}_{kind}", first + index, *_NUMERIC[kind], bits, count)
        for channels, first, bits, count, kinds in runs
        for index, kind in enumerate(kinds)
    ]
    formats += [
        Format(f"{channels}_{kind}_PACK32", first + index, _NUMERIC[kind][0], "uint", 32, 1)
        for channels, first in (("A8B8G8R8", 51), ("A2R10G10B10", 58), ("A2B10G10R10", 64))
        for index, kind in enumerate(_FIXED)
    ]
    formats.append(Format("B10G11R11_UFLOAT_PACK32", 122, "float", "uint", 32, 1))
    return {each.name: each for each in formats}


VERTEX_FORMATS = _formats()


def plain_format(kind: str, bits: int, count: int) -> Format:
    """The format that holds a scalar or a vector just as the shader sees it."""
    numeric = {"float": "SFLOAT", "int": "SINT"}.get(kind, "UINT")
    return VERTEX_FORMATS[f"{_channels(bits, count)}_{numeric}"]
