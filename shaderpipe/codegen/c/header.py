"""Spells a program's header. Nothing in it depends on a shader's body."""

import math
import struct
from collections.abc import Callable
from typing import NamedTuple

from shaderpipe.codegen.c.structs import definition, dialect_of, include_lines, type_name
from shaderpipe.codegen.c.variants import Selector
from shaderpipe.codegen.marks import NOTICE
from shaderpipe.codegen.names import Scope, c_string, remark, word
from shaderpipe.interface.descriptors import Binding, stage_mask, stage_words
from shaderpipe.interface.hosttypes import Record
from shaderpipe.interface.layout import Constant, Layout
from shaderpipe.interface.model import Interface
from shaderpipe.interface.push import Range
from shaderpipe.reflect.floats import decode

# Reserved whether or not the program has them, so that a new variant axis never renames a struct.
_FIXED = (
    "LAYOUT_HASH",
    "SHADER_COUNT",
    "embedded",
    "embedded_words",
    "layout_for",
    "program",
    "shaders",
    "variant",
    "variant_index",
    "visible_",
    "vk_layout_for",
    "H",
)
_VK_SUFFIXES = {
    **dict.fromkeys(("TASK", "MESH", "MUTABLE"), "_EXT"),
    **dict.fromkeys(
        ("RAYGEN", "INTERSECTION", "ANY_HIT", "CLOSEST_HIT", "MISS", "CALLABLE", "ACCELERATION_STRUCTURE"), "_KHR"
    ),
}

_Texts = dict[str, str]
"""From a name to its definition, which has `@` for the name."""


class _Names(NamedTuple):
    layout: Layout
    of: dict[str, str]
    """The C name of each thing defined so far."""
    types: dict[Record, str]


def header(interface: Interface) -> str:
    return _Header(interface).text()


class _Header:
    def __init__(self, interface: Interface) -> None:
        self.interface = interface
        self.program = program = interface.program
        self.prefix = f"{program.project}_{program.identifier}_"
        self.dialect = dialect_of(program.project, interface.language, program.host)
        self.scope = Scope(word, taken=_FIXED)
        self.layouts = [_Names(layout, {}, {}) for layout in interface.layouts]

    def text(self) -> str:
        program, prefix = self.program, self.prefix
        types = self._types()
        selector = Selector(self.interface, prefix, self.scope)
        labels = [f"{prefix}{self.scope.add(f'SHADER_{shader.label}')}" for shader in program.shaders]
        includes = ['#include "shaderpipe-core.h"', *include_lines(program.host)]
        if not all(math.isfinite(each.default) for layout in self.interface.layouts for each in layout.constants):
            includes.insert(0, "#include <math.h>")
        embedded = f"/* In src/{program.project}.c. */\nSHADERPIPE_EXTERN const shaderpipe_pack {prefix}embedded;"
        sections = [
            f"/* The bindings of the program {remark(program.name)}. {NOTICE} */\n#ifndef {prefix}H\n#define {prefix}H",
            "\n".join(includes),
            *types,
            *self._define(self._type_helpers),
            "\n".join(self._define(self._numbers)),
            *self._define(self._tables),
            *self._define(self._layout),
            "enum {\n" + "".join(f"    {label},\n" for label in labels) + f"    {prefix}SHADER_COUNT\n}};",
            f"#define {prefix}LAYOUT_HASH UINT64_C(0x{self.interface.layout_hash:016x})",
            self._program(),
            embedded,
            *selector.definitions(),
            selector.lookup("layout", [each.of["layout"] for each in self.layouts]),
            # With a guard of its own, so that it does not matter whether this file was seen before Vulkan's.
            f"#endif\n\n#ifndef VK_VERSION_1_0\n#define {prefix}vk_layout include_the_bindings_after_vulkan_h\n"
            f"#elif !defined(SHADERPIPE_VK_{prefix}H)\n#define SHADERPIPE_VK_{prefix}H\n"
            f'#undef {prefix}vk_layout\n#include "shaderpipe-vulkan.h"',
            *self._define(self._vk_tables),
            *self._define(self._vk_choices),
            *self._define(self._vk_choice_lists),
            *self._define(self._vk_chains),
            *self._define(self._vk_lists),
            *self._define(self._vk_layout),
            selector.lookup("vk_layout", [each.of["vk_layout"] for each in self.layouts]),
        ]
        if pushes := self._define(self._vk_pushes):
            sections.append("#ifdef SHADERPIPE_CMD_PUSH_CONSTANTS\n" + "\n\n".join(pushes) + "\n#endif")
        sections.append("#endif /* VK_VERSION_1_0 */\n")
        return "\n\n".join(filter(None, sections))

    def _program(self) -> str:
        interface, program, prefix = self.interface, self.program, self.prefix
        masks = ", ".join(map(hex, interface.visible))
        visible = f"SHADERPIPE_CONST uint32_t {prefix}visible_[] = {{{masks}}};\n" if masks else ""
        return (
            f"{visible}SHADERPIPE_CONST shaderpipe_program {prefix}program = {{\n"
            f'    {c_string(program.name)}, "{program.identifier}.pack", {prefix}LAYOUT_HASH, '
            f"{len(program.shaders)}, {interface.slot_count}, {len(interface.visible)}, "
            f"{f'{prefix}visible_' if masks else 'SHADERPIPE_NULL'}}};"
        )

    def _define(self, define: Callable[[_Names], _Texts]) -> list[str]:
        texts, renamed = self.interface.spread([define(each) for each in self.layouts])
        names = self.scope.add_all(texts)
        for each, own in zip(self.layouts, renamed, strict=True):
            each.of.update({name: self.prefix + names[final] for name, final in own.items()})
        return [text.replace("@", self.prefix + names[name]) for name, text in texts.items()]

    def _types(self) -> list[str]:
        types, renamed = self.interface.spread([each.layout.types for each in self.layouts])
        names = self.scope.add_all(types)
        for each, own in zip(self.layouts, renamed, strict=True):
            for name, record in each.layout.types.items():
                each.types.setdefault(record, self.prefix + names[own[name]])
        texts: dict[Record, str] = {}
        for layout in self.interface.layouts:
            texts.update({record: definition(record, self.dialect) for record in layout.types.values()})
        for name, record in types.items():
            texts[record] += f"\ntypedef {type_name(record, self.dialect)} {self.prefix}{names[name]};"
        return list(texts.values())

    def _type_helpers(self, names: _Names) -> _Texts:
        texts = {}
        for record, name in names.types.items():
            stem = name.removeprefix(self.prefix)
            if record.tail:
                tail = record.fields[-1]
                start = f"{tail.offset} + " if tail.offset else ""
                texts[f"{stem}_size"] = (
                    f"/* The bytes that it takes with `length` elements of {remark(tail.name)}. */\n"
                    f"SHADERPIPE_INLINE size_t @(size_t length) {{ return {start}length * {record.tail.stride}; }}"
                )
            if record == names.layout.specialization:
                texts[f"{stem}_defaults"] = f"SHADERPIPE_CONST {name} @ = {{{_defaults(names.layout)}}};"
        return texts

    def _numbers(self, names: _Names) -> _Texts:
        layout = names.layout
        numbers = {}
        for binding in layout.bindings:
            for name in binding.names:
                numbers[f"SET_{name}"], numbers[f"BINDING_{name}"] = binding.set, binding.binding
        for attribute in layout.attributes:
            numbers.setdefault(f"INPUT_{attribute.name}", attribute.location)
        numbers.update({f"OUTPUT_{output.name}": output.location for output in layout.outputs})
        numbers.update({f"CONSTANT_{constant.name}": constant.id for constant in layout.constants})
        texts = {name: f"#define @ {number}u" for name, number in numbers.items()}
        for workgroup in layout.workgroups:
            label = self.program.shaders[workgroup.shader].label
            for axis, size, id in zip("XYZ", workgroup.size, workgroup.spec_ids, strict=True):
                name = f"WORKGROUP_{axis}" + ("" if label == "comp" else f"_{label}")
                texts[name] = f"#define @ {size}u" + ("" if id is None else f" /* specializable by constant {id} */")
        return texts

    def _tables(self, names: _Names) -> _Texts:
        layout, shaders = names.layout, self.program.shaders
        bindings = [
            f"{{{c_string(b.names[0])}, {b.set}, {b.binding}, SHADERPIPE_{_kind(b)}, {b.length or 0}, "
            f"{_stages(b.stages)}}},{_count_note(b)}"
            for b in layout.bindings
        ]
        ranges = [f"{{{_stages(each.stages)}, {each.offset}, {each.size}}}," for each in layout.push_ranges]
        attributes = [
            f"{{{c_string(a.name)}, {a.location}, {a.format.value} /* {a.format.name} */, {a.offset}}},"
            for a in layout.attributes
        ]
        outputs = [
            f"{{{c_string(o.name)}, {o.location}, {o.blend_source}}}, /* {remark(o.type)} */" for o in layout.outputs
        ]
        constants = [
            f"{{{c_string(c.name)}, {c.id}, {c.offset}, {c.size}, "
            f"{_stages(stage_mask(shaders[index].stage for index in c.shaders))}}},"
            for c in layout.constants
        ]
        return {
            **_table("bindings", "shaderpipe_binding", bindings),
            **_table("push_ranges", "shaderpipe_push_range", ranges),
            **_table("attributes", "shaderpipe_attribute", attributes),
            **_table("outputs", "shaderpipe_output", outputs),
            **_table("constants", "shaderpipe_constant", constants),
        }

    def _layout(self, names: _Names) -> _Texts:
        layout = names.layout
        rows = [
            _counted(names, "bindings", len(layout.bindings)),
            _counted(names, "push_ranges", len(layout.push_ranges)),
            _counted(names, "attributes", len(layout.attributes)) + f" {_sizeof(names, layout.vertex)},",
            _counted(names, "outputs", len(layout.outputs)),
            _counted(names, "constants", len(layout.constants)),
        ]
        return {"layout": _initialised("shaderpipe_layout @", rows)}

    def _vk_tables(self, names: _Names) -> _Texts:
        layout = names.layout
        sets: dict[int, list[str]] = {}
        for b in layout.bindings:
            sets.setdefault(b.set, []).append(
                f"{{{b.binding}, {_vk_kind(_kind(b))}, {b.length or 0}, {_vk_stages(b.stages)}, SHADERPIPE_NULL}},"
                f" /* {remark(', '.join(b.names))} */"
            )
        texts = {}
        for number, rows in sets.items():
            texts.update(_table(f"vk_set{number}", "VkDescriptorSetLayoutBinding", rows))
        ranges = [f"{{{_vk_range(each)}}}," for each in layout.push_ranges]
        texts.update(_table("vk_push_ranges", "VkPushConstantRange", ranges))
        attributes = [
            f"{{{a.location}, 0, VK_FORMAT_{a.format.name}, {a.offset}}}, /* {remark(a.name)} */"
            for a in layout.attributes
        ]
        texts.update(_table("vk_attributes", "VkVertexInputAttributeDescription", attributes))
        for index, shader in enumerate(self.program.shaders):
            entries = [
                f"{{{c.id}, {c.offset}, {c.size}}}, /* {remark(c.name)} */"
                for c in layout.constants
                if index in c.shaders
            ]
            texts.update(_table(f"vk_constants_{shader.label}", "VkSpecializationMapEntry", entries))
        return texts

    def _vk_choices(self, names: _Names) -> _Texts:
        texts: _Texts = {}
        for each in names.layout.bindings:
            rows = [f"{_vk_kind(kind.upper())}," for kind in each.choices]
            texts |= _table(f"vk_types_{each.set}_{each.binding}", "VkDescriptorType", rows)
        return texts

    def _vk_choice_lists(self, names: _Names) -> _Texts:
        texts: _Texts = {}
        for number, bindings in _mutable_sets(names.layout).items():
            rows = [
                f"{{{len(each.choices)}, {names.of.get(f'vk_types_{number}_{each.binding}', 'SHADERPIPE_NULL')}}},"
                for each in bindings
            ]
            texts |= _table(f"vk_type_lists{number}", "VkMutableDescriptorTypeListEXT", rows)
        return texts

    def _vk_chains(self, names: _Names) -> _Texts:
        return {
            f"vk_mutable{number}": _initialised(
                "VkMutableDescriptorTypeCreateInfoEXT @",
                [
                    "VK_STRUCTURE_TYPE_MUTABLE_DESCRIPTOR_TYPE_CREATE_INFO_EXT, SHADERPIPE_NULL,",
                    f"{len(bindings)}, {names.of[f'vk_type_lists{number}']},",
                ],
            )
            for number, bindings in _mutable_sets(names.layout).items()
        }

    def _vk_lists(self, names: _Names) -> _Texts:
        layout, sets = names.layout, []
        for number in range(_set_count(layout)):
            table = _counted(names, f"vk_set{number}", sum(binding.set == number for binding in layout.bindings))
            chain = names.of.get(f"vk_mutable{number}")
            sets.append(f"{{{table} {f'&{chain}' if chain else 'SHADERPIPE_NULL'}}},")
        constants = [
            _braced(_counted(names, f"vk_constants_{shader.label}", sum(index in c.shaders for c in layout.constants)))
            for index, shader in enumerate(self.program.shaders)
            if layout.constants
        ]
        return _table("vk_sets", "shaderpipe_vk_set", sets) | _table(
            "vk_constants", "shaderpipe_vk_constants", constants
        )

    def _vk_layout(self, names: _Names) -> _Texts:
        layout = names.layout
        rows = [
            _counted(names, "vk_sets", _set_count(layout)),
            _counted(names, "vk_push_ranges", len(layout.push_ranges)),
            _counted(names, "vk_attributes", len(layout.attributes)) + f" {_sizeof(names, layout.vertex)},",
            f"{names.of.get('vk_constants', 'SHADERPIPE_NULL')}, {_sizeof(names, layout.specialization)},",
        ]
        return {"vk_layout": _initialised("shaderpipe_vk_layout @", rows)}

    def _vk_pushes(self, names: _Names) -> _Texts:
        texts = {}
        for push in names.layout.pushes:
            type = names.types[push.block.record]
            calls = [
                f"    shaderpipe_vk_push_(commands, layout, {_vk_range(each)}, values);\n" for each in push.updates
            ]
            texts[f"vk_push_{type.removeprefix(self.prefix)}"] = (
                f"SHADERPIPE_INLINE void @(\n"
                f"    VkCommandBuffer commands, VkPipelineLayout layout, const {type} *values)\n"
                f"{{\n{''.join(calls)}}}"
            )
        return texts


def _initialised(declaration: str, rows: list[str]) -> str:
    return f"SHADERPIPE_CONST {declaration} = {{\n    " + "\n    ".join(rows) + "\n};"


def _table(name: str, type: str, rows: list[str]) -> _Texts:
    return {name: _initialised(f"{type} @[]", rows)} if rows else {}


def _counted(names: _Names, table: str, count: int) -> str:
    return f"{names.of[table]}, {count}," if count else "SHADERPIPE_NULL, 0,"


def _braced(row: str) -> str:
    return f"{{{row[:-1]}}},"


def _sizeof(names: _Names, record: Record | None) -> str:
    return f"sizeof({names.types[record]})" if record else "0"


def _set_count(layout: Layout) -> int:
    return layout.bindings[-1].set + 1 if layout.bindings else 0


def _kind(binding: Binding) -> str:
    return binding.kind.upper() + ("_DYNAMIC" if binding.dynamic else "")


def _vk_kind(kind: str) -> str:
    return f"VK_DESCRIPTOR_TYPE_{kind}{_VK_SUFFIXES.get(kind, '')}"


def _mutable_sets(layout: Layout) -> dict[int, list[Binding]]:
    """All the bindings of each set that has a mutable one."""
    numbers = dict.fromkeys(each.set for each in layout.bindings if each.choices)
    return {number: [each for each in layout.bindings if each.set == number] for number in numbers}


def _count_note(binding: Binding) -> str:
    if binding.length is None:
        return " /* unbounded: set bindings.array_sizes */"
    return f" /* specializable by constant {', '.join(map(str, binding.spec_ids))} */" if binding.spec_ids else ""


def _stages(mask: int) -> str:
    return " | ".join(f"SHADERPIPE_{word}" for word in stage_words(mask))


def _vk_stages(mask: int) -> str:
    return " | ".join(
        "VK_SHADER_STAGE_ALL" if word == "ALL" else f"VK_SHADER_STAGE_{word}_BIT{_VK_SUFFIXES.get(word, '')}"
        for word in stage_words(mask)
    )


def _vk_range(each: Range) -> str:
    return f"{_vk_stages(each.stages)}, {each.offset}, {each.size}"


def _defaults(layout: Layout) -> str:
    assert layout.specialization
    values, end = [], 0
    for constant in layout.constants:
        values += ["{0}"] * (constant.offset > end) + [_literal(constant)]
        end = constant.offset + constant.size
    return ", ".join(values + ["{0}"] * (layout.specialization.size > end))


def _literal(constant: Constant) -> str:
    value, scalar = constant.default, constant.type
    if scalar.encoding:
        return f"0x{int(value):0{scalar.bits // 4}x} /* {decode(scalar.encoding, int(value))} */"
    if scalar.kind != "float":
        if scalar.kind != "int":
            return f"{int(value)}u"
        return f"INT{scalar.bits}_MIN" if value == -(1 << scalar.bits - 1) else str(value)
    if scalar.bits == 16:
        return f"0x{int.from_bytes(struct.pack('<e', value), 'little'):04x} /* {value} */"
    if math.isfinite(value):
        return repr(float(value)) + ("f" if scalar.bits == 32 else "")
    return "NAN" if math.isnan(value) else "-INFINITY" if value < 0 else "INFINITY"
