"""Spells a program's header. Nothing in it depends on a shader's body."""

import math
import struct
from collections.abc import Callable, Sequence

from shaderpipe.codegen.c import members, ports
from shaderpipe.codegen.c.structs import definition, dialect_of, include_lines, scalar_type, type_name
from shaderpipe.codegen.c.tables import Names, Texts, initialised, kind_of, stage_flags, table
from shaderpipe.codegen.c.variants import Selector
from shaderpipe.codegen.c.vulkan import VulkanTables
from shaderpipe.codegen.marks import NOTICE
from shaderpipe.codegen.names import Scope, c_string, remark, word
from shaderpipe.interface.again import unless_same_as_last
from shaderpipe.interface.descriptors import MUTABLE, Binding, stage_mask
from shaderpipe.interface.hosttypes import Record
from shaderpipe.interface.layout import Layout
from shaderpipe.interface.model import Interface
from shaderpipe.interface.ports import Port
from shaderpipe.interface.rays import Group
from shaderpipe.reflect.floats import decode
from shaderpipe.reflect.types import Scalar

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


@unless_same_as_last
def header(interface: Interface, others: Sequence[Port]) -> str:
    return _Header(interface, others).text()


class _Header:
    def __init__(self, interface: Interface, others: Sequence[Port]) -> None:
        self.interface, self.ports = interface, others
        self.program = program = interface.program
        self.prefix = f"{program.project}_{program.identifier}_"
        self.dialect = dialect_of(program.project, interface.language, program.host)
        self.scope = Scope(word, taken=(*_FIXED, *(f"{each.api}_{name}" for each in others for name in ports.FIXED)))
        self.layouts = [Names(layout, {}, {}) for layout in interface.layouts]

    def text(self) -> str:
        program, prefix = self.program, self.prefix
        types = self._types()
        selector = Selector(self.interface, prefix, self.scope)
        vulkan = VulkanTables(self.interface, prefix)
        labels = [f"{prefix}{self.scope.add(f'SHADER_{shader.label}')}" for shader in program.shaders]
        includes = ['#include "shaderpipe-core.h"', *include_lines(program.host)]
        includes[1:1] = ['#include "shaderpipe-apis.h"'] * bool(self.ports)
        numbers = [each.default for layout in self.interface.layouts for each in layout.constants]
        numbers += (part for layout in self.interface.layouts for each in layout.values for part in each.numbers)
        if not all(map(math.isfinite, numbers)):
            includes.insert(0, "#include <math.h>")
        embedded = f"/* In src/{program.project}.c. */\nSHADERPIPE_EXTERN const shaderpipe_pack {prefix}embedded;"
        sections = [
            f"/* The bindings of the program {remark(program.name)}. {NOTICE} */\n#ifndef {prefix}H\n#define {prefix}H",
            "\n".join(includes),
            *types,
            *self._define(self._type_helpers),
            "\n".join(self._define(self._numbers) + self._define(self._ray_numbers)),
            "\n".join(self._define(self._values)),
            *self._define(self._tables),
            *self._define(self._layout),
            "enum {\n" + "".join(f"    {label},\n" for label in labels) + f"    {prefix}SHADER_COUNT\n}};",
            f"#define {prefix}LAYOUT_HASH UINT64_C(0x{self.interface.layout_hash:016x})",
            self._program(),
            embedded,
            *selector.definitions(),
            selector.lookup("layout", [each.of["layout"] for each in self.layouts]),
            *(text for port in self.ports for text in self._port(port, selector)),
            # With a guard of its own, so that it does not matter whether this file was seen before Vulkan's.
            f"#endif\n\n#ifndef VK_VERSION_1_0\n#define {prefix}vk_layout include_the_bindings_after_vulkan_h\n"
            f"#elif !defined(SHADERPIPE_VK_{prefix}H)\n#define SHADERPIPE_VK_{prefix}H\n"
            f'#undef {prefix}vk_layout\n#include "shaderpipe-vulkan.h"',
            *(text for step in vulkan.steps() for text in self._define(step)),
            selector.lookup("vk_layout", [each.of["vk_layout"] for each in self.layouts]),
        ]
        if pushes := self._define(vulkan.pushes):
            sections.append("#ifdef SHADERPIPE_CMD_PUSH_CONSTANTS\n" + "\n\n".join(pushes) + "\n#endif")
        sections += ["#endif /* VK_VERSION_1_0 */", self._members()]
        return "\n\n".join(filter(None, sections))

    def _port(self, port: Port, selector: Selector) -> list[str]:
        tables, stem = ports.PortTables(self.interface, port, self.prefix), f"{port.api}_"
        return [
            f"/* For {port.api}. */\n{tables.program()}",
            "\n".join(self._define(tables.numbers)),
            *(text for step in tables.steps() for text in self._define(step)),
            selector.select(stem),
            selector.lookup(f"{stem}layout", [each.of[f"{stem}layout"] for each in self.layouts], "api_layout"),
        ]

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

    def _define(self, define: Callable[[Names], Texts]) -> list[str]:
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

    def _type_helpers(self, names: Names) -> Texts:
        texts = {}
        for record, name in names.types.items():
            stem = name.removeprefix(self.prefix)
            if record.tail:
                tail = record.fields[-1]
                start = f"{tail.offset} + " if tail.offset else ""
                texts[f"{stem}_size"] = (
                    f"/* The bytes that it takes with `length` elements of {remark(tail.name)}. */\n"
                    f"SHADERPIPE_CONSTEXPR size_t @(size_t length) {{ return {start}length * {record.tail.stride}; }}"
                )
            if record == names.layout.specialization:
                # The user's own types may have no constexpr constructor.
                storage = "SHADERPIPE_UNUSED static const" if self.dialect.mapped else "SHADERPIPE_CONST"
                texts[f"{stem}_defaults"] = f"{storage} {name} @ = {{{_defaults(names.layout)}}};"
        return texts

    def _numbers(self, names: Names) -> Texts:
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

    def _tables(self, names: Names) -> Texts:
        layout, shaders = names.layout, self.program.shaders
        bindings = [
            f"{{{c_string(b.names[0])}, {b.set}, {b.binding}, SHADERPIPE_{kind_of(b)}, {b.length or 0}, "
            f"{stage_flags(b.stages)}, {_flags(b)}}},{_count_note(b)}"
            for b in layout.bindings
        ]
        ranges = [f"{{{stage_flags(each.stages)}, {each.offset}, {each.size}}}," for each in layout.push_ranges]
        attributes = [
            f"{{{c_string(a.name)}, {a.location}, {a.format.value} /* {a.format.name} */, {a.offset}, {a.buffer}}},"
            for a in layout.attributes
        ]
        buffers = [
            f"{{{each.binding}, {names.sizeof(each.record)}, {str(each.rate == 'instance').lower()}}},"
            for each in layout.vertex_buffers
        ]
        groups = [_group(each) for each in (self.interface.rays.groups if self.interface.rays else ())]
        outputs = [
            f"{{{c_string(o.name)}, {o.location}, {o.blend_source}}}, /* {remark(o.type)} */" for o in layout.outputs
        ]
        constants = [
            f"{{{c_string(c.name)}, {c.id}, {c.offset}, {c.size}, "
            f"{stage_flags(stage_mask(shaders[index].stage for index in c.shaders))}}},"
            for c in layout.constants
        ]
        return {
            **table("bindings", "shaderpipe_binding", bindings),
            **table("push_ranges", "shaderpipe_push_range", ranges),
            **table("attributes", "shaderpipe_attribute", attributes),
            **table("outputs", "shaderpipe_output", outputs),
            **table("constants", "shaderpipe_constant", constants),
            **table("vertex_buffers", "shaderpipe_vertex_buffer", buffers),
            **table("groups", "shaderpipe_group", groups),
        }

    def _layout(self, names: Names) -> Texts:
        layout = names.layout
        rows = [
            names.counted("bindings", len(layout.bindings)),
            names.counted("push_ranges", len(layout.push_ranges)),
            names.counted("attributes", len(layout.attributes)) + f" {names.sizeof(layout.vertex)},",
            names.counted("outputs", len(layout.outputs)),
            names.counted("constants", len(layout.constants)),
            names.counted("vertex_buffers", len(layout.vertex_buffers)),
            names.counted("groups", len(self.interface.rays.groups) if self.interface.rays else 0),
        ]
        return {"layout": initialised("shaderpipe_layout @", rows)}

    def _values(self, names: Names) -> Texts:
        texts = {}
        for name, scalar, numbers in names.layout.values:
            literals = [_typed_literal(scalar, each) for each in numbers]
            type = "bool" if scalar.kind == "bool" else scalar_type(scalar)
            vector = f"SHADERPIPE_CONST {type} @[] = {{{', '.join(literals)}}};"
            texts[name] = vector if literals[1:] else f"#define @ {literals[0]}"
        return texts

    def _ray_numbers(self, names: Names) -> Texts:
        if not (rays := self.interface.rays):
            return {}
        numbers = {f"GROUP_{each.name}": index for index, each in enumerate(rays.groups)}
        numbers |= {"RAY_PAYLOAD_SIZE": rays.payload_size, "RAY_ATTRIBUTE_SIZE": rays.attribute_size}
        return {name: f"#define @ {number}u" for name, number in numbers.items()}

    def _members(self) -> str:
        """With a guard of its own, as the Vulkan tables have."""
        prefix, dialect = self.prefix, self.dialect
        records = dict.fromkeys(record for each in self.layouts for record in each.types)
        parts = [
            f"#if defined(SHADERPIPE_MEMBERS) && !defined(SHADERPIPE_MEMBERS_{prefix}H)\n"
            f'#define SHADERPIPE_MEMBERS_{prefix}H\n#include "shaderpipe-members.h"',
            *(members.description(record, dialect) for record in records),
            "\n".join(self._define(lambda names: members.aliases(names, prefix, dialect))),
            *self._define(lambda names: members.blocks(names, dialect)),
            "#endif /* SHADERPIPE_MEMBERS */\n",
        ]
        return "\n\n".join(filter(None, parts))


def _count_note(binding: Binding) -> str:
    if binding.length is None:
        return " /* unbounded: set bindings.array_sizes */"
    return f" /* specializable by constant {', '.join(map(str, binding.spec_ids))} */" if binding.spec_ids else ""


def _flags(binding: Binding) -> str:
    return " | ".join(f"SHADERPIPE_{flag.upper()}" for flag in binding.flags if flag != MUTABLE) or "0"


def _group(group: Group) -> str:
    shaders = ", ".join("SHADERPIPE_NO_SHADER" if index is None else str(index) for index in group[2:])
    return f"{{{c_string(group.name)}, SHADERPIPE_GROUP_{group.kind.upper()}, {shaders}}},"


def _defaults(layout: Layout) -> str:
    assert layout.specialization
    values, end = [], 0
    for constant in layout.constants:
        values += ["{0}"] * (constant.offset > end) + [_literal(constant.type, constant.default)]
        end = constant.offset + constant.size
    return ", ".join(values + ["{0}"] * (layout.specialization.size > end))


def _typed_literal(scalar: Scalar, value: bool | int | float) -> str:
    """One that can stand in any expression, and has the shader's type."""
    if scalar.kind == "bool":
        return str(bool(value)).lower()
    text = _literal(scalar, value)
    if scalar.bits == 64 and scalar.kind != "float" and "MIN" not in text:
        text = f"{'-' * (value < 0)}{scalar.kind.upper()}64_C({abs(value)})"
    return f"({text})" if text[0] == "-" else text


def _literal(scalar: Scalar, value: bool | int | float) -> str:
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
