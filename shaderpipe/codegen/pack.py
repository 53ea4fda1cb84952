"""Writes a pack, which has every variant of one program. docs/reload.md describes the format."""

from __future__ import annotations

import struct
from collections.abc import Sequence
from functools import reduce
from zlib import crc32

from xxhash import xxh3_64

from shaderpipe.codegen.marks import PACK_HEADER_SIZE, PACK_MAGIC
from shaderpipe.interface.descriptors import STAGE_BITS
from shaderpipe.interface.model import Interface

VERSION = 1
_EXCLUDED = 0xFFFFFFFF
_MAX_SIZE = (1 << 31) - 1


class TooLarge(Exception):
    """The modules do not fit in a pack."""


def write_pack(interface: Interface, modules: Sequence[bytes], choices: Sequence[tuple[int, ...]]) -> tuple[bytes, int]:
    """The pack, and its content hash. The arguments are as in `Built`."""
    shaders = interface.program.shaders
    width = len(shaders)
    table = [_EXCLUDED] * (interface.slot_count * width)
    sources: dict[tuple[int, tuple[int, ...]], None] = {}
    for slot, (_, number), chosen in zip(interface.slots, interface.variants, choices, strict=True):
        table[slot * width : (slot + 1) * width] = chosen
        sources[number, chosen] = None
    needs: list[tuple[set[str], set[str]]] = [(set(), set()) for _ in modules]
    for number, chosen in sources:
        for entry, module in zip(interface.reflections[number], chosen, strict=True):
            needs[module][0].update(entry.capabilities)
            needs[module][1].update(entry.extensions)

    strings = bytearray()
    places: dict[str, int] = {}
    strings_start = PACK_HEADER_SIZE + 4 * (2 * width + len(table) + 4 * len(modules) + len(interface.used))

    def place(text: str) -> int:
        if text not in places:
            places[text] = strings_start + len(strings)
            strings.extend(text.encode(errors="replace") + b"\0")
        return places[text]

    words = []
    for shader, entry in zip(shaders, interface.reflections[0], strict=True):
        words += [STAGE_BITS[shader.stage][0], place(entry.name)]
    words += table
    texts = [[place(" ".join(sorted(names))) for names in need] for need in needs]
    strings.extend(bytes(-len(strings) % 4))
    size = strings_start + len(strings)
    for code, text in zip(modules, texts, strict=True):
        words += [size, len(code), *text]
        size += len(code)
    words += interface.used
    if size > _MAX_SIZE:
        raise TooLarge(f"the program's modules take {size >> 20} MiB, and the limit of a pack is 2 GiB")

    counts = struct.pack("<4I", width, interface.slot_count, len(modules), len(interface.used))
    body = [counts, struct.pack(f"<{len(words)}I", *words), bytes(strings), *modules]
    content = xxh3_64(seed=interface.layout_hash)
    for part in body:
        content.update(part)
    head = struct.pack("<I2Q", size, interface.layout_hash, content.intdigest())
    checksum = reduce(lambda so_far, part: crc32(part, so_far), body, crc32(head))
    return b"".join([PACK_MAGIC, struct.pack("<2I", VERSION, checksum), head, *body]), content.intdigest()
