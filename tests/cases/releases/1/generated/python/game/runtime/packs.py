"""Reads a pack: every variant of one program's SPIR-V."""

from __future__ import annotations

import struct
from zlib import crc32

HEADER = struct.Struct("<4s3I2Q4I")
_EXCLUDED = 0xFFFFFFFF


class PackError(Exception):
    """A program's SPIR-V cannot be loaded."""


class InterfaceChanged(PackError):
    """The shaders were rebuilt with another layout after their bindings were imported."""


class Pack:
    """Checked in full when it is made, so that nothing can fail later."""

    def __init__(
        self, data: bytes, name: str, layout_hash: int, shader_count: int, variant_count: int, visible: tuple[int, ...]
    ) -> None:
        damaged = PackError(f"the pack of {name} is damaged: build the shaders again")
        if len(data) < HEADER.size:
            raise damaged
        magic, version, checksum, size, layout, content, shaders, variants, modules, bindings = HEADER.unpack_from(data)
        if magic == b"SPAK" and version != 1:
            raise PackError(f"the pack of {name} is from another version of shaderpipe: restart the game")
        if magic != b"SPAK" or size != len(data) or checksum != crc32(memoryview(data)[12:]):
            raise damaged
        if layout != layout_hash:
            raise InterfaceChanged(f"the interface of {name} has changed since it was imported: restart the game")
        cells = shaders * variants
        count = 2 * shaders + cells + 4 * modules
        expected = (shaders, variants, bindings) == (shader_count, variant_count, len(visible))
        if not expected or not modules or HEADER.size + 4 * (count + bindings) > size:
            raise damaged

        words = struct.unpack_from(f"<{count + bindings}I", data, HEADER.size)
        self.content_hash: int = content
        self._data = data
        self._stages: tuple[int, ...] = words[: 2 * shaders]
        self._variants: tuple[int, ...] = words[2 * shaders : 2 * shaders + cells]
        self._modules: list[tuple[int, ...]] = [words[at : at + 4] for at in range(2 * shaders + cells, count, 4)]
        # The strings end, with a zero, where the first module starts.
        text_end = self._modules[0][0]
        if (
            not 0 < text_end <= size
            or data[text_end - 1]
            or max(self._stages[1::2]) >= text_end
            or any(index >= modules for index in set(self._variants) - {_EXCLUDED})
            or any(at % 4 or n % 4 or at + n > size or max(text) >= text_end for at, n, *text in self._modules)
        ):
            raise damaged
        if any(used & ~stages for used, stages in zip(words[count:], visible, strict=True)):
            raise InterfaceChanged(f"a stage of {name} now uses a binding that its layout hides: restart the game")

    def _text(self, offset: int) -> str:
        return self._data[offset : self._data.index(0, offset)].decode(errors="replace")

    def has(self, variant: int) -> bool:
        count = len(self._stages) // 2
        return _EXCLUDED not in self._variants[variant * count : (variant + 1) * count]

    def shader(self, variant: int, index: int) -> tuple[int, str, bytes, tuple[str, ...], tuple[str, ...]]:
        """Its stage, entry point, code, capabilities and extensions."""
        at, size, capabilities, extensions = self._modules[self._variants[variant * len(self._stages) // 2 + index]]
        return (
            self._stages[2 * index],
            self._text(self._stages[2 * index + 1]),
            self._data[at : at + size],
            tuple(self._text(capabilities).split()),
            tuple(self._text(extensions).split()),
        )
