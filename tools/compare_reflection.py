"""Compare our reflection with `spirv-cross --reflect`, and with SPIRV-Reflect's FILE.spv.yaml where there is one.

python tools/compare_reflection.py FOLDER...

Prints each fact that only one side states, then the counts. The .yaml files need `pip install pyyaml`.
"""

from __future__ import annotations

import json
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

from shaderpipe.reflect import Array, DescriptorKind, EntryPoint, Matrix, Struct, Type, reflect
from shaderpipe.spirv.module import Module

Fact = tuple[Any, ...]
Json = dict[str, Any]

_CROSS_KINDS = {
    "ubos": "uniform_buffer",
    "ssbos": "storage_buffer",
    "textures": "combined_image_sampler",
    "separate_images": "sampled_image",
    "separate_samplers": "sampler",
    "images": "storage_image",
    "subpass_inputs": "input_attachment",
    "acceleration_structures": "acceleration_structure",
}
_VULKAN_KINDS = dict(zip((0, 1, 2, 3, 4, 5, 6, 7, 10, 1000150000), map(str, DescriptorKind), strict=True))
_NONE = 0xFFFFFFFF


def our_facts(entries: tuple[EntryPoint, ...]) -> Iterator[Fact]:
    for entry in entries:
        for descriptor in entry.descriptors:
            place = (descriptor.set, descriptor.binding)
            yield "descriptor", place, descriptor.kind.value, descriptor.count or 0
            yield from _our_members(place, descriptor.type)
        for push in entry.push_constants:
            yield from _our_members("push", push.type)
    yield from (("input", varying.location) for varying in entries[0].inputs)
    yield from (("output", varying.location) for varying in entries[0].outputs)


def _our_members(place: object, block: Type, path: tuple[int, ...] = ()) -> Iterator[Fact]:
    for number, member in enumerate(block.members if isinstance(block, Struct) else ()):
        here, type = (*path, number), member.type
        yield "offset", place, here, member.offset
        if isinstance(type, Array):
            yield "array stride", place, here, type.stride
        while isinstance(type, Array):
            type = type.element
        if isinstance(type, Matrix):
            yield "matrix", place, here, type.stride, type.row_major
        yield from _our_members(place, type, here)


def cross_facts(report: Json) -> Iterator[Fact]:
    types = report.get("types", {})
    defaults = {each["variable_id"]: each.get("default_value") for each in report.get("specialization_constants", [])}
    for key, kind in _CROSS_KINDS.items():
        for resource in report.get(key, []):
            place, count = (resource.get("set", 0), resource.get("binding", 0)), 1
            for size, literal in zip(resource.get("array", []), resource.get("array_size_is_literal", []), strict=True):
                count *= size if literal else defaults.get(size, -1)
            texel = "storage_texel_buffer" if key == "images" else "uniform_texel_buffer"
            yield "descriptor", place, texel if resource["type"].endswith("Buffer") else kind, count
            yield from _cross_members(place, types, resource["type"])
    for resource in report.get("push_constants", []):
        yield from _cross_members("push", types, resource["type"])
    for side in ("input", "output"):
        yield from ((side, each.get("location")) for each in report.get(f"{side}s", []))


def _cross_members(place: object, types: Json, name: str, path: tuple[int, ...] = ()) -> Iterator[Fact]:
    for number, member in enumerate(types.get(name, {}).get("members", [])):
        here = (*path, number)
        yield "offset", place, here, member.get("offset")
        if member.get("physical_pointer"):
            continue
        stride, matrix = member.get("array_stride"), (member.get("matrix_stride"), member.get("row_major", False))
        # Slang wraps arrays and matrices in structs, which spirv-cross reports as they are.
        while (wrapper := types.get(member["type"], {}).get("name", "")).startswith(("_Array_", "_MatrixStorage_")):
            (member,) = types[member["type"]]["members"]
            if wrapper.startswith("_Array_"):
                stride = stride or member["array_stride"]
                matrix = (member.get("matrix_stride"), member.get("row_major", False))
            else:
                matrix = (member["array_stride"], "_ColMajor" in wrapper)
        if stride:
            yield "array stride", place, here, stride
        if matrix[0]:
            yield "matrix", place, here, *matrix
        yield from _cross_members(place, types, member["type"], here)


def yaml_facts(report: Json) -> Iterator[Fact]:
    module = report["module"]
    for binding in module["descriptor_bindings"] or []:
        place, count = (binding["set"], binding["binding"]), 1
        for size in binding["array"]["dims"]:
            count *= size
        yield "descriptor", place, _VULKAN_KINDS.get(binding["descriptor_type"]), count
        yield from _yaml_members(place, binding["block"])
    for block in module["push_constants"] or []:
        yield from _yaml_members("push", block)
    for side in ("input", "output"):
        for variable in module[f"{side}_variables"] or []:
            if not variable["decoration_flags"] & 0x10:
                yield side, variable["location"] if variable["location"] != _NONE else None


def _yaml_members(place: object, block: Json, path: tuple[int, ...] = ()) -> Iterator[Fact]:
    for number, member in enumerate(block["members"] or []):
        if member == ["recursive"]:
            continue
        here, type = (*path, number), member["type_description"]
        yield "offset", place, here, member["offset"]
        if stride := type["traits"]["array"]["stride"]:
            yield "array stride", place, here, stride
        if type["type_flags"] & 0x40000000:
            continue
        if stride := member["numeric"]["matrix"]["stride"]:
            yield "matrix", place, here, stride, bool(member["decorations"] & 4)
        yield from _yaml_members(place, member, here)


def cross_report(path: Path, program: str = "spirv-cross") -> Json | None:
    """None if spirv-cross cannot read the module."""
    done = subprocess.run([program, str(path), "--reflect"], capture_output=True, timeout=60)
    try:
        report: Json = json.loads(done.stdout)
    except ValueError:
        return None
    return report


def main() -> None:
    counts: Counter[str] = Counter()
    for path in sorted(path for folder in sys.argv[1:] for path in Path(folder).rglob("*.spv")):
        data = path.read_bytes()
        counts["modules"] += 1
        counts["round trips"] += Module(data).write() == data
        ours = set(our_facts(reflect(data).entry_points))
        others = {}
        if report := cross_report(path):
            others["spirv-cross"] = set(cross_facts(report))
        if (recorded := path.with_suffix(".spv.yaml")).exists():
            yaml = import_module("yaml")
            others["SPIRV-Reflect"] = set(yaml_facts(yaml.load(recorded.read_bytes(), yaml.CSafeLoader)))
        for other, theirs in others.items():
            counts[f"{other}: modules"] += 1
            counts[f"{other}: modules that differ"] += ours != theirs
            counts[f"{other}: facts that agree"] += len(ours & theirs)
            for fact in sorted(ours ^ theirs, key=repr):
                print(f"{path}: {other} {'lacks' if fact in ours else 'adds'} {fact}")
    for name, count in sorted(counts.items()):
        print(f"{count:8,} {name}")


if __name__ == "__main__":
    main()
