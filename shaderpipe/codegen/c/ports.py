"""Spells the part of a header that is for one graphics API other than Vulkan."""

from collections.abc import Callable

from shaderpipe.codegen.back_end import pack_name
from shaderpipe.codegen.c.tables import NULL, Names, Texts, initialised, stage_flags, table
from shaderpipe.codegen.names import c_string
from shaderpipe.interface.descriptors import EXTENSION_BY_BIT
from shaderpipe.interface.model import Interface
from shaderpipe.interface.ports import BindingMap, Port, Slot

FIXED = ("SHADER_COUNT", "embedded", "embedded_words", "layout_for", "program", "shaders")
"""Each follows an API's name and an underscore."""


class PortTables:
    def __init__(self, interface: Interface, port: Port, prefix: str) -> None:
        self._interface, self._port, self._prefix = interface, port, prefix
        self._maps = {id(layout): map for layout, map in zip(interface.layouts, port.maps, strict=True)}

    def program(self) -> str:
        interface, port, stem = self._interface, self._port, f"{self._prefix}{self._port.api}_"
        program, visible = interface.program, len(interface.visible) * port.reload_checks_stages
        return (
            f"enum {{ {stem}SHADER_COUNT = {len(port.forms)} }};\n"
            f"SHADERPIPE_EXTERN const shaderpipe_pack {stem}embedded;\n"
            f"SHADERPIPE_CONST shaderpipe_program {stem}program = {{\n"
            f'    {c_string(program.name)}, "{pack_name(port.api, program.identifier)}", '
            f"UINT64_C(0x{port.layout_hash(interface.layout_hash):016x}), {len(port.forms)}, {interface.slot_count}, "
            f"{visible}, {f'{self._prefix}visible_' if visible else NULL}}};"
        )

    def numbers(self, names: Names) -> Texts:
        """SDL numbers each stage's slots on their own, and a texture has a slot for each of its samplers."""
        api, slots, texts = self._port.api, self._map(names).slots, Texts()
        for slot in slots:
            stage = f"{EXTENSION_BY_BIT[slot.stages]}_" if api == "sdl3" else ""
            siblings = {each.sampler for each in slots if each.name == slot.name}
            name = f"{slot.name}_{slot.sampler}" if slot.sampler and len(siblings) > 1 else slot.name
            texts[f"{api}_{'SAMPLER' if slot.kind == 'sampler' else 'SLOT'}_{stage}{name}"] = (
                f"#define @ {slot.number}u"
            )
        return texts

    def steps(self) -> list[Callable[[Names], Texts]]:
        return [self._slots, self._layout]

    def _map(self, names: Names) -> BindingMap:
        return self._maps[id(names.layout)]

    def _slots(self, names: Names) -> Texts:
        return table(f"{self._port.api}_slots", "shaderpipe_slot", [_row(each) for each in self._map(names).slots])

    def _layout(self, names: Names) -> Texts:
        api, map = self._port.api, self._map(names)
        size = next((each.size for each in names.layout.workgroups), (0, 0, 0))
        rows = [
            f"&{self._prefix}{api}_program, &{names.of['layout']},",
            names.counted(f"{api}_slots", len(map.slots)),
            "{{{}, {}, {}}}, ".format(*size) + f"{map.version},",
        ]
        return {f"{api}_layout": initialised("shaderpipe_api_layout @", rows)}


def _row(slot: Slot) -> str:
    sampler, symbol = (c_string(each) if each else NULL for each in (slot.sampler, slot.symbol))
    return (
        f"{{{c_string(slot.name)}, SHADERPIPE_SLOT_{slot.kind.upper()}, {stage_flags(slot.stages) or 0}, "
        f"{slot.space}, {slot.number}, {slot.length or 0}, SHADERPIPE_{slot.access.upper()}, "
        f"{str(slot.compares).lower()}, {slot.size}, {sampler}, {symbol}}},"
    )
