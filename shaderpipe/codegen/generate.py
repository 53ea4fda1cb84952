"""Every output of one program, from each back end in turn."""

from collections.abc import Sequence
from typing import Any

from xxhash import xxh3_64_intdigest, xxh3_128_hexdigest

from shaderpipe.codegen import modules as plain_modules
from shaderpipe.codegen import pack
from shaderpipe.codegen.back_end import Built, Files
from shaderpipe.codegen.manifest import Generated
from shaderpipe.codegen.modules import form_label
from shaderpipe.codegen.table import chosen
from shaderpipe.interface.describe import describe_rays
from shaderpipe.interface.model import Interface
from shaderpipe.interface.ports import Port, describe_map
from shaderpipe.reflect.serialize import to_json


def generate(
    interface: Interface, modules: Sequence[bytes], choices: Sequence[tuple[int, ...]], ports: Sequence[Port] = ()
) -> Generated:
    """The arguments are as in `Built`. Raises BadSetting, OutputClash, or PackTooLarge."""
    program = interface.program
    packs = {"vulkan": pack.write_pack(interface, modules, choices)} if modules else {}
    packs |= {port.api: pack.write_port(interface, port) for port in ports}
    content_hash = sum(each for _, each in packs.values()) % 2**64
    built = Built(interface, modules, choices, {api: data for api, (data, _) in packs.items()}, ports)
    back_ends = chosen(program.generate, program.options.pack)
    files = {path: data for each in back_ends for path, data in each.program_files(built).items()}
    # Revisions are summed, so two programs that swap their code must not swap their revisions.
    revision = xxh3_64_intdigest(f"{program.name} {program.options.pack}".encode(errors="replace"), seed=content_hash)
    return Generated(files, _manifest_entry(built, files), revision)


def _manifest_entry(built: Built, files: Files) -> dict[str, Any]:
    interface, program = built.interface, built.interface.program
    entry: dict[str, Any] = {
        "identifier": program.identifier,
        "target": program.options.target,
        "stages": [{"label": each.label, "stage": each.stage.value, "source": each.file} for each in program.shaders],
        "files": sorted(files),
        "layout_hash": f"{interface.layout_hash:016x}",
        "shaders": [shader.label for shader in program.shaders],
        "layouts": interface.descriptions,
    }
    if not any(name.endswith(".pack") for name in files):
        # Nothing else could show a later build that these modules are its own.
        entry["digests"] = {name: xxh3_128_hexdigest(files[name]) for name in entry["files"]}
    if program.axes:
        entry["axes"] = [{"name": axis.name, "values": list(axis.values)} for axis in program.axes]
        entry["variants"] = _variant_lists(built)
    if interface.rays:
        entry["ray_tracing"] = describe_rays(interface.rays, program)
    if built.ports:
        entry["apis"] = {port.api: _port_entry(built, port) for port in built.ports}
    entry["reflection"] = [[to_json(stage) for stage in stages] for stages in interface.reflections]
    return entry


def _port_entry(built: Built, port: Port) -> dict[str, Any]:
    interface = built.interface
    labels = [form_label(interface.program, port, *form) for form in port.forms]
    entry: dict[str, Any] = {
        "layout_hash": f"{port.layout_hash(interface.layout_hash):016x}",
        "shaders": labels,
        "layouts": [describe_map(each) for each in port.maps],
    }
    files, columns = plain_modules.placement(built, port)
    return entry | ({"files": list(files), "file": dict(zip(labels, columns, strict=True))} if files else {})


def _variant_lists(built: Built) -> dict[str, Any]:
    """Each has an item for each slot, and null if that is excluded."""
    interface = built.interface
    numbers: list[int | None] = [None] * interface.slot_count
    for slot, (_, number) in zip(interface.slots, interface.variants, strict=True):
        numbers[slot] = number
    lists: dict[str, Any] = {"layout": interface.layout_by_slot, "interface": numbers}
    files, columns = plain_modules.placement(built)
    if files:
        lists["files"] = list(files)
        lists["file"] = {
            shader.label: column for shader, column in zip(interface.program.shaders, columns, strict=True)
        }
    return lists
