"""The back end for C and C++: a header for each program, and the SPIR-V to embed."""

from array import array
from collections.abc import Sequence

from shaderpipe.codegen.back_end import Built, Files, runtime_files
from shaderpipe.codegen.marks import NOTICE
from shaderpipe.codegen.names import remark
from shaderpipe.config.settings import Program


def program_files(built: Built) -> Files:
    from shaderpipe.codegen.c.header import header

    program, packs = built.interface.program, {"vulkan": b""} | built.packs
    return {
        f"include/{program.project}/{program.identifier}.h": header(built.interface, built.ports).encode(),
        f"src/{program.project}/{program.identifier}.inc": b"".join(
            _embedded(program, *each) for each in packs.items()
        ),
    }


def project_files(project: str, identifiers: Sequence[str]) -> Files:
    headers = "".join(f'#include "{project}/{each}.h"\n' for each in identifiers)
    calls = "".join(f" \\\n    X({project}_{each})" for each in identifiers)
    texts = {
        f"include/{project}.h": f"/* The bindings of every program. {NOTICE} */\n"
        f"#ifndef SHADERPIPE_PROJECT_{project}\n#define SHADERPIPE_PROJECT_{project}\n\n"
        f'#include "{project}/shaderpipe-reload.h"\n\n'
        f"/* Calls the macro X with the prefix of each program's names. */\n"
        f"#define {project}_FOR_EACH_PROGRAM(X){calls}\n\n#endif\n\n"
        f"/* Outside the guard: included again after Vulkan's header, these add their Vulkan tables. */\n"
        f"{_clashes(project, identifiers)}{headers}",
        f"src/{project}/shaderpipe-programs.inc": f"/* {NOTICE} */\n"
        + "".join(f'#include "{each}.inc"\n' for each in identifiers),
    }
    return {path: text.encode() for path, text in texts.items()} | runtime_files(__file__, ".h", f"include/{project}")


def revision_files(project: str, revision: int) -> Files:
    source = (
        f"/* The SPIR-V of every program. Compile this one file, as C or C++. {NOTICE} */\n"
        f"/* Revision {revision:016x}: it changes with any file included here, which tells build systems so. */\n"
        f'#include "../include/{project}/shaderpipe-core.h"\n\n'
        f'#include "{project}/shaderpipe-programs.inc"\n'
    )
    return {f"src/{project}.c": source.encode()}


def _clashes(name: str, identifiers: Sequence[str]) -> str:
    """Says in words what the compiler would report as a heap of redefinitions."""
    errors = "".join(
        f'#error "The programs {each[:-3]} and {each} both define {name}_{each}_layout: rename one."\n'
        for each in identifiers
        if each.endswith("_vk") and each[:-3] in identifiers
    )
    return f"#ifdef VK_VERSION_1_0\n{errors}#endif\n\n" if errors else ""


def _embedded(program: Program, api: str, pack: bytes) -> bytes:
    name = f"{program.project}_{program.identifier}_{'' if api == 'vulkan' else f'{api}_'}embedded"
    start = "SHADERPIPE_NULL" if program.options.pack or not pack else f"{name}_words"
    definition = f"SHADERPIPE_EXTERN const shaderpipe_pack {name};\n"
    definition += f"const shaderpipe_pack {name} = {{{start}, SHADERPIPE_NULL}};\n"
    if program.options.pack or not pack:
        reason = "is loaded from its pack" if pack else "is not built for Vulkan"
        return f"/* Empty, as {remark(program.name)} {reason}. {NOTICE} */\n{definition}".encode()
    words = array("I", pack)
    words.byteswap()
    text = words.tobytes().hex(",", 4).encode() + b","
    # Eight words a line: every 72nd character is one of the commas.
    lines = bytearray(text)
    lines[71::72] = b"\n" * (len(lines) // 72)
    body = lines[:-1].replace(b",", b", 0x").replace(b"\n", b",\n    0x")
    head = f"/* The pack of {remark(program.name)}. {NOTICE} */\nstatic const uint32_t {name}_words[] = {{\n    0x"
    return b"".join([head.encode(), body, b"\n};\n", definition.encode()])
