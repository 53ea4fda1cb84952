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
from shaderpipe.interface.ports import Port
from shaderpipe.spirv.stage import Stage

VERSION = 1
_EXCLUDED = 0xFFFFFFFF
_MAX_SIZE = (1 << 31) - 1
_TEXT_ENTRIES = {"glsl": "main", "hlsl": "main", "msl": "main0"}


class PackTooLarge(Exception):
    """The modules do not fit in a pack."""


def write_pack(interface: Interface, modules: Sequence[bytes], choices: Sequence[tuple[int, ...]]) -> tuple[bytes, int]:
    """The pack, and its content hash. The arguments are as in `Built`."""
    needs: list[tuple[set[str], set[str]]] = [(set(), set()) for _ in modules]
    for number, chosen in {(number, each) for (_, number), each in zip(interface.variants, choices, strict=True)}:
        for entry, module in zip(interface.reflections[number], chosen, strict=True):
            needs[module][0].update(entry.capabilities)
            needs[module][1].update(entry.extensions)
    stages = [(entry.stage, entry.name) for entry in interface.reflections[0]]
    return _write(interface, interface.layout_hash, stages, modules, choices, needs, interface.used)


def write_port(interface: Interface, port: Port) -> tuple[bytes, int]:
    """Each module has its language in place of its capabilities, and a text ends in zeros."""
    entries = interface.reflections[0]
    stages = [(entries[at].stage, _TEXT_ENTRIES.get(language, entries[at].name)) for at, language in port.forms]
    languages = {
        module: form[1] for chosen in set(port.choices) for module, form in zip(chosen, port.forms, strict=True)
    }
    modules = [
        code if languages[at] == "spirv" else code + bytes(4 - len(code) % 4) for at, code in enumerate(port.modules)
    ]
    needs = [({languages[at]}, set[str]()) for at in range(len(modules))]
    used = interface.used if port.reload_checks_stages else []
    return _write(interface, port.layout_hash(interface.layout_hash), stages, modules, port.choices, needs, used)


def _write(
    interface: Interface,
    layout_hash: int,
    stages: Sequence[tuple[Stage, str]],
    modules: Sequence[bytes],
    choices: Sequence[tuple[int, ...]],
    needs: Sequence[tuple[set[str], set[str]]],
    used: Sequence[int],
) -> tuple[bytes, int]:
    width = len(stages)
    table = [_EXCLUDED] * (interface.slot_count * width)
    for slot, chosen in zip(interface.slots, choices, strict=True):
        table[slot * width : (slot + 1) * width] = chosen
    strings = bytearray()
    places: dict[str, int] = {}
    strings_start = PACK_HEADER_SIZE + 4 * (2 * width + len(table) + 4 * len(modules) + len(used))

    def place(text: str) -> int:
        if text not in places:
            places[text] = strings_start + len(strings)
            strings.extend(text.encode(errors="replace") + b"\0")
        return places[text]

    words = []
    for stage, entry in stages:
        words += [STAGE_BITS[stage][0], place(entry)]
    words += table
    texts = [[place(" ".join(sorted(names))) for names in need] for need in needs]
    strings.extend(bytes(-len(strings) % 4))
    size = strings_start + len(strings)
    for code, text in zip(modules, texts, strict=True):
        words += [size, len(code), *text]
        size += len(code)
    words += used
    if size > _MAX_SIZE:
        raise PackTooLarge(f"the program's modules take {size >> 20} MiB, and the limit of a pack is 2 GiB")

    counts = struct.pack("<4I", width, interface.slot_count, len(modules), len(used))
    body = [counts, struct.pack(f"<{len(words)}I", *words), bytes(strings), *modules]
    content = xxh3_64(seed=layout_hash)
    for part in body:
        content.update(part)
    head = struct.pack("<I2Q", size, layout_hash, content.intdigest())
    checksum = reduce(lambda so_far, part: crc32(part, so_far), body, crc32(head))
    return b"".join([PACK_MAGIC, struct.pack("<2I", VERSION, checksum), head, *body]), content.intdigest()
