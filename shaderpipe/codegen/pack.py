"""Writes a pack: every variant of one program in one file. docs/reload.md describes the format."""

from __future__ import annotations

import struct
from zlib import crc32

from xxhash import xxh3_64_intdigest

from shaderpipe.interface.checked import Checked
from shaderpipe.interface.descriptors import STAGE_BITS
from shaderpipe.interface.hosttypes import Unusable
from shaderpipe.interface.model import Model

MAGIC = b"SPAK"
VERSION = 1
_HEADER_SIZE = 48
_EXCLUDED = 0xFFFFFFFF
_MAX_SIZE = (1 << 31) - 1


def write_pack(checked: Checked, model: Model) -> tuple[bytes, int]:
    """The pack, and its content hash."""
    shaders = checked.program.shaders
    width = len(shaders)
    table = [_EXCLUDED] * (model.slot_count * width)
    sources: dict[tuple[int, tuple[int, ...]], None] = {}
    for slot, variant in zip(model.slots, checked.variants, strict=True):
        table[slot * width : (slot + 1) * width] = variant.modules
        sources[variant.interface, variant.modules] = None
    needs: list[tuple[set[str], set[str]]] = [(set(), set()) for _ in checked.modules]
    for interface, modules in sources:
        for entry, module in zip(checked.interfaces[interface], modules, strict=True):
            needs[module][0].update(entry.capabilities)
            needs[module][1].update(entry.extensions)

    strings = bytearray()
    places: dict[str, int] = {}
    strings_start = _HEADER_SIZE + 4 * (2 * width + len(table) + 4 * len(checked.modules) + len(model.used))

    def place(text: str) -> int:
        if text not in places:
            places[text] = strings_start + len(strings)
            strings.extend(text.encode(errors="replace") + b"\0")
        return places[text]

    words = []
    for shader, entry in zip(shaders, checked.interfaces[0], strict=True):
        words += [STAGE_BITS[shader.stage][0], place(entry.name)]
    words += table
    texts = [[place(" ".join(sorted(names))) for names in need] for need in needs]
    strings.extend(bytes(-len(strings) % 4))
    size = strings_start + len(strings)
    for code, text in zip(checked.modules, texts, strict=True):
        words += [size, len(code), *text]
        size += len(code)
    words += model.used
    if size > _MAX_SIZE:
        raise Unusable(
            f"the program's modules take {size >> 20} MiB, and the limit of a pack is 2 GiB",
            "exclude variants, or split the program in two",
        )

    counts = struct.pack("<4I", width, model.slot_count, len(checked.modules), len(model.used))
    body = b"".join([counts, struct.pack(f"<{len(words)}I", *words), strings, *checked.modules])
    content_hash = xxh3_64_intdigest(body, seed=model.layout_hash)
    head = struct.pack("<I2Q", size, model.layout_hash, content_hash)
    return b"".join([MAGIC, struct.pack("<2I", VERSION, crc32(body, crc32(head))), head, body]), content_hash
