"""Every output of one program, as a pure function of that program."""

from __future__ import annotations

from array import array
from typing import Any

from xxhash import xxh3_64_intdigest

from shaderpipe.codegen.c.header import header
from shaderpipe.codegen.names import python_module, remark
from shaderpipe.codegen.pack import write_pack
from shaderpipe.codegen.project import NOTICE, project_files, revision_files
from shaderpipe.codegen.python.module import program_module
from shaderpipe.codegen.python.structs import module_name, type_module
from shaderpipe.config.settings import Program
from shaderpipe.diagnostics import Diagnostic
from shaderpipe.interface.checked import Checked, Generated
from shaderpipe.interface.describe import layout_changes
from shaderpipe.interface.hosttypes import Unusable
from shaderpipe.interface.model import Model

__all__ = ["layout_changes", "program_files", "project_files", "revision_files"]


def program_files(checked: Checked) -> Generated:
    program = checked.program
    project, identifier = program.project, program.identifier
    try:
        model = Model(checked)
        c_header = header(model)
        pack, content_hash = write_pack(checked, model)
    except Unusable as error:
        return Generated({}, {}, 0, (_diagnostic(error, program),))

    files, variants = _modules(checked, model)
    files[f"include/{project}/{identifier}.h"] = c_header.encode()
    files[f"src/{project}/{identifier}.inc"] = _embedded(program, pack)
    files[f"packs/{identifier}.pack"] = files[f"python/{project}/_packs/{identifier}.pack"] = pack
    for layout in model.layouts:
        for record in layout.types.values():
            files[f"python/{project}/_types/{module_name(record)}.py"] = type_module(record)
    files[f"python/{project}/{python_module(identifier)}.py"] = program_module(model).encode()

    manifest: dict[str, Any] = {
        "layout_hash": f"{model.layout_hash:016x}",
        "shaders": [shader.label for shader in program.shaders],
        "layouts": model.descriptions,
    }
    if program.axes:
        manifest["axes"] = [{"name": axis.name, "values": list(axis.values)} for axis in program.axes]
        manifest["variants"] = variants
    # Revisions are summed, so two programs that swap their code must not swap their revisions.
    revision = xxh3_64_intdigest(f"{program.name} {program.options.pack}".encode(errors="replace"), seed=content_hash)
    return Generated(files, manifest, revision)


def _diagnostic(error: Unusable, program: Program) -> Diagnostic:
    code, file, line = "no-host-layout", program.shaders[0].file, None
    if error.setting:
        code, file, line = "bad-bindings-setting", program.config or file, dict(program.host.lines).get(error.setting)
    return Diagnostic("error", code, str(error), file, line, hint=error.hint, program=program.name)


def _modules(checked: Checked, model: Model) -> tuple[dict[str, bytes], dict[str, Any]]:
    """The files under `spv/`, and the manifest's lists, which have an item for each slot and null if it is excluded.

    A module that variants share is named after the first of them.
    """
    program = checked.program
    interfaces: list[int | None] = [None] * model.slot_count
    for slot, variant in zip(model.slots, checked.variants, strict=True):
        interfaces[slot] = variant.interface
    variants: dict[str, Any] = {"layout": model.layout_by_slot, "interface": interfaces}
    if program.options.pack:
        return {}, variants

    files: dict[str, bytes] = {}
    numbers: dict[tuple[int, int], int] = {}
    columns: list[list[int | None]] = [[None] * model.slot_count for _ in program.shaders]
    for slot, variant in zip(model.slots, checked.variants, strict=True):
        for index, module in enumerate(variant.modules):
            key = (0 if program.options.merge else index, module)
            if key not in numbers:
                label = "" if program.options.merge else f".{program.shaders[index].label}"
                numbers[key] = len(files)
                files[f"spv/{program.name}{label}{f'.{slot}' if program.axes else ''}.spv"] = checked.modules[module]
            columns[index][slot] = numbers[key]
    variants["files"] = list(files)
    variants["file"] = {shader.label: column for shader, column in zip(program.shaders, columns, strict=True)}
    return files, variants


def _embedded(program: Program, pack: bytes) -> bytes:
    name = f"{program.project}_{program.identifier}_embedded"
    start = "SHADERPIPE_NULL" if program.options.pack else f"{name}_words"
    definition = f"SHADERPIPE_EXTERN const shaderpipe_pack {name};\n"
    definition += f"const shaderpipe_pack {name} = {{{start}, SHADERPIPE_NULL}};\n"
    if program.options.pack:
        return f"/* Empty, as {remark(program.name)} is loaded from its pack. {NOTICE} */\n{definition}".encode()
    words = array("I", pack)
    words.byteswap()
    text = words.tobytes().hex(",", 4).encode() + b","
    # Eight words a line: every 72nd character is one of the commas.
    lines = bytearray(text)
    lines[71::72] = b"\n" * (len(lines) // 72)
    body = lines[:-1].replace(b",", b", 0x").replace(b"\n", b",\n    0x")
    head = f"/* The pack of {remark(program.name)}. {NOTICE} */\nstatic const uint32_t {name}_words[] = {{\n    0x"
    return b"".join([head.encode(), body, b"\n};\n", definition.encode()])
