"""Whether a block's offsets are those that another language would give it. If not, it is read word by word."""

from collections.abc import Iterator

from shaderpipe.reflect.layout import round_up
from shaderpipe.reflect.types import Array, Matrix, Struct, Type, Vector


class _Differs(Exception):
    pass


def is_standard(block: Struct, uniform: bool, gaps: bool = False) -> bool:
    """Whether it follows std140 if `uniform`, and else std430. With `gaps`, a member may start later than it must."""
    try:
        return bool(_measure(block, 16 if uniform else 4, gaps))
    except _Differs:
        return False


def is_plain(block: Struct, uniform: bool) -> bool:
    """Whether it needs nothing that WGSL and MSL cannot declare: a padded stride, or a row-major matrix."""
    by_columns = not any(each.row_major for each in matrices(block))
    return by_columns and is_standard(block, False) and is_standard(block, uniform)


def fits_a_cbuffer(block: Struct) -> bool:
    """`packoffset` can place the outer members. Those of inner structs must be where HLSL puts them."""
    return is_standard(block, True, gaps=True) and all(_packs_tightly(each.type) for each in block.members)


def matrices(type: Type) -> Iterator[Matrix]:
    if isinstance(type, Matrix):
        yield type
    elif isinstance(type, Array):
        yield from matrices(type.element)
    elif isinstance(type, Struct):
        yield from (each for member in type.members for each in matrices(member.type))


def _measure(type: Type, least: int, gaps: bool) -> tuple[int, int]:
    """Its alignment and its size. An array or a struct is aligned to at least `least`."""
    match type:
        case Vector():
            return 8 if type.count == 2 else 16, 4 * type.count
        case Matrix():
            vectors, length = (type.rows, type.columns) if type.row_major else (type.columns, type.rows)
            return _measure(Array(Vector(type.element, length), vectors, type.stride), least, gaps)
        case Array():
            alignment, size = _measure(type.element, least, gaps)
            if type.stride != round_up(size, max(alignment, least)):
                raise _Differs
            return max(alignment, least), (type.length or 0) * (type.stride or 0)
        case Struct():
            widest, end = least, 0
            for member in type.members:
                (alignment, size), offset = _measure(member.type, least, gaps), member.offset or 0
                if offset % alignment or offset < end or (offset > round_up(end, alignment) and not gaps):
                    raise _Differs
                widest, end = max(widest, alignment), offset + size
            return widest, round_up(end, widest)
    return 4, 4


def _packs_tightly(type: Type) -> bool:
    if isinstance(type, Array):
        return _packs_tightly(type.element)
    if not isinstance(type, Struct):
        return True
    end, after_padding = 0, False
    for member in type.members:
        size, is_simple = _measure(member.type, 16, True)[1], not isinstance(member.type, Array | Matrix | Struct)
        # HLSL would put a small member into the padding that ends an array, a matrix or a struct.
        if (is_simple and after_padding and size < 16) or not _packs_tightly(member.type):
            return False
        if member.offset != (end if is_simple and end % 16 + size <= 16 else round_up(end, 16)):
            return False
        end, after_padding = (member.offset or 0) + size, not is_simple
    return True
