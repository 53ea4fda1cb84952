"""Spells the part of a header that has Vulkan's own types."""

from collections.abc import Callable

from shaderpipe.codegen.c.tables import NULL, Names, Texts, initialised, kind_of, table
from shaderpipe.codegen.names import remark
from shaderpipe.interface.descriptors import Binding, stage_words
from shaderpipe.interface.model import Interface
from shaderpipe.interface.push import Range
from shaderpipe.interface.rays import Group

_SUFFIXES = {
    **dict.fromkeys(("TASK", "MESH", "MUTABLE"), "_EXT"),
    **dict.fromkeys(
        ("RAYGEN", "INTERSECTION", "ANY_HIT", "CLOSEST_HIT", "MISS", "CALLABLE", "ACCELERATION_STRUCTURE"), "_KHR"
    ),
}
_FLAGS = {
    "update_after_bind": "VK_DESCRIPTOR_BINDING_UPDATE_AFTER_BIND_BIT",
    "update_unused_while_pending": "VK_DESCRIPTOR_BINDING_UPDATE_UNUSED_WHILE_PENDING_BIT",
    "partially_bound": "VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT",
    "variable_count": "VK_DESCRIPTOR_BINDING_VARIABLE_DESCRIPTOR_COUNT_BIT",
}
_GROUP_TYPES = {"triangles": "TRIANGLES_HIT_GROUP", "procedural": "PROCEDURAL_HIT_GROUP"}


class VulkanTables:
    def __init__(self, interface: Interface, prefix: str) -> None:
        self._shaders, self._rays, self._prefix = interface.program.shaders, interface.rays, prefix

    def steps(self) -> list[Callable[[Names], Texts]]:
        """Each may refer to what those before it define."""
        return [self._tables, _choices, _choice_lists, _mutable_chains, _flag_chains, self._lists, self._layout]

    def pushes(self, names: Names) -> Texts:
        texts = {}
        for push in names.layout.pushes:
            type = names.types[push.block.record]
            calls = [f"    shaderpipe_vk_push_(commands, layout, {_range(each)}, values);\n" for each in push.updates]
            texts[f"vk_push_{type.removeprefix(self._prefix)}"] = (
                f"SHADERPIPE_INLINE void @(\n"
                f"    VkCommandBuffer commands, VkPipelineLayout layout, const {type} *values)\n"
                f"{{\n{''.join(calls)}}}"
            )
        return texts

    def _tables(self, names: Names) -> Texts:
        layout = names.layout
        texts: Texts = {}
        for number, bindings in _sets(names).items():
            rows = [
                f"{{{b.binding}, {_kind(kind_of(b))}, {b.length or 0}, {_stages(b.stages)}, {NULL}}},"
                f" /* {remark(', '.join(b.names))} */"
                for b in bindings
            ]
            texts |= table(f"vk_set{number}", "VkDescriptorSetLayoutBinding", rows)
            if _has_flags(bindings):
                flags = (" | ".join(_FLAGS[flag] for flag in each.flags if flag in _FLAGS) for each in bindings)
                texts |= table(f"vk_flags{number}", "VkDescriptorBindingFlags", [f"{each or 0}," for each in flags])
        ranges = [f"{{{_range(each)}}}," for each in layout.push_ranges]
        texts |= table("vk_push_ranges", "VkPushConstantRange", ranges)
        attributes = [
            f"{{{a.location}, {a.buffer}, VK_FORMAT_{a.format.name}, {a.offset}}}, /* {remark(a.name)} */"
            for a in layout.attributes
        ]
        texts |= table("vk_attributes", "VkVertexInputAttributeDescription", attributes)
        buffers = [
            f"{{{each.binding}, {names.sizeof(each.record)}, VK_VERTEX_INPUT_RATE_{each.rate.upper()}}},"
            for each in layout.vertex_buffers
        ]
        texts |= table("vk_vertex_buffers", "VkVertexInputBindingDescription", buffers)
        for index, shader in enumerate(self._shaders):
            entries = [
                f"{{{c.id}, {c.offset}, {c.size}}}, /* {remark(c.name)} */"
                for c in layout.constants
                if index in c.shaders
            ]
            texts |= table(f"vk_constants_{shader.label}", "VkSpecializationMapEntry", entries)
        if self._rays:
            texts |= table("vk_groups", "VkRayTracingShaderGroupCreateInfoKHR", [*map(_group, self._rays.groups)])
        return texts

    def _lists(self, names: Names) -> Texts:
        layout, sets, rows = names.layout, _sets(names), []
        for number in range(_set_count(names)):
            bindings = sets.get(number, [])
            chain = names.of.get(f"vk_flags_info{number}") or names.of.get(f"vk_mutable{number}")
            late = any("update_after_bind" in each.flags for each in bindings)
            flags = "VK_DESCRIPTOR_SET_LAYOUT_CREATE_UPDATE_AFTER_BIND_POOL_BIT" if late else "0"
            most = sum(each.length or 0 for each in bindings if "variable_count" in each.flags)
            own = names.counted(f"vk_set{number}", len(bindings))
            rows.append(f"{{{own} {f'&{chain}' if chain else NULL}, {flags}, {most}}},")
        counts = (
            names.counted(f"vk_constants_{shader.label}", sum(index in c.shaders for c in layout.constants))
            for index, shader in enumerate(self._shaders)
            if layout.constants
        )
        constants = [f"{{{each[:-1]}}}," for each in counts]
        return table("vk_sets", "shaderpipe_vk_set", rows) | table("vk_constants", "shaderpipe_vk_constants", constants)

    def _layout(self, names: Names) -> Texts:
        layout = names.layout
        groups, payload, attribute = self._rays or ((), 0, 0)
        rows = [
            names.counted("vk_sets", _set_count(names)),
            names.counted("vk_push_ranges", len(layout.push_ranges)),
            names.counted("vk_attributes", len(layout.attributes)) + f" {names.sizeof(layout.vertex)},",
            f"{names.of.get('vk_constants', NULL)}, {names.sizeof(layout.specialization)},",
            names.counted("vk_vertex_buffers", len(layout.vertex_buffers)),
            names.counted("vk_groups", len(groups)) + f" {payload}, {attribute},",
        ]
        return {"vk_layout": initialised("shaderpipe_vk_layout @", rows)}


def _choices(names: Names) -> Texts:
    texts: Texts = {}
    for each in names.layout.bindings:
        if each.choices:
            rows = [f"{_kind(kind.upper())}," for kind in each.choices]
            texts |= table(f"vk_types_{each.set}_{each.binding}", "VkDescriptorType", rows)
    return texts


def _choice_lists(names: Names) -> Texts:
    texts: Texts = {}
    for number, bindings in _sets(names).items():
        if any(each.choices for each in bindings):
            rows = [
                f"{{{len(each.choices)}, {names.of.get(f'vk_types_{number}_{each.binding}', NULL)}}},"
                for each in bindings
            ]
            texts |= table(f"vk_type_lists{number}", "VkMutableDescriptorTypeListEXT", rows)
    return texts


def _mutable_chains(names: Names) -> Texts:
    return {
        f"vk_mutable{number}": initialised(
            "VkMutableDescriptorTypeCreateInfoEXT @",
            [f"VK_STRUCTURE_TYPE_MUTABLE_DESCRIPTOR_TYPE_CREATE_INFO_EXT, {NULL},", f"{len(bindings)}, {lists},"],
        )
        for number, bindings in _sets(names).items()
        if (lists := names.of.get(f"vk_type_lists{number}"))
    }


def _flag_chains(names: Names) -> Texts:
    texts = {}
    for number, bindings in _sets(names).items():
        if flags := names.of.get(f"vk_flags{number}"):
            after = f"&{names.of[f'vk_mutable{number}']}" if f"vk_mutable{number}" in names.of else NULL
            head = f"VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO, {after},"
            rows = [head, f"{len(bindings)}, {flags},"]
            texts[f"vk_flags_info{number}"] = initialised("VkDescriptorSetLayoutBindingFlagsCreateInfo @", rows)
    return texts


def _sets(names: Names) -> dict[int, list[Binding]]:
    sets: dict[int, list[Binding]] = {}
    for each in names.layout.bindings:
        sets.setdefault(each.set, []).append(each)
    return sets


def _set_count(names: Names) -> int:
    return names.layout.bindings[-1].set + 1 if names.layout.bindings else 0


def _has_flags(bindings: list[Binding]) -> bool:
    return any(flag in _FLAGS for each in bindings for flag in each.flags)


def _group(group: Group) -> str:
    shaders = ", ".join("VK_SHADER_UNUSED_KHR" if index is None else str(index) for index in group[2:])
    return (
        f"{{VK_STRUCTURE_TYPE_RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR, {NULL}, /* {remark(group.name)} */\n"
        f"     VK_RAY_TRACING_SHADER_GROUP_TYPE_{_GROUP_TYPES.get(group.kind, 'GENERAL')}_KHR,\n"
        f"     {shaders}, {NULL}}},"
    )


def _kind(kind: str) -> str:
    return f"VK_DESCRIPTOR_TYPE_{kind}{_SUFFIXES.get(kind, '')}"


def _stages(mask: int) -> str:
    return " | ".join(
        "VK_SHADER_STAGE_ALL" if word == "ALL" else f"VK_SHADER_STAGE_{word}_BIT{_SUFFIXES.get(word, '')}"
        for word in stage_words(mask)
    )


def _range(each: Range) -> str:
    return f"{_stages(each.stages)}, {each.offset}, {each.size}"
