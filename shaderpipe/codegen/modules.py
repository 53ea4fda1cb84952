"""The back end for plain `.spv` files."""

from collections.abc import Sequence

from shaderpipe.codegen.back_end import Built, Files


def program_files(built: Built) -> Files:
    return {name: built.modules[module] for name, module in placement(built)[0].items()}


def project_files(project: str, identifiers: Sequence[str]) -> Files:
    return {}


def revision_files(project: str, revision: int) -> Files:
    return {}


def placement(built: Built) -> tuple[dict[str, int], list[list[int | None]]]:
    """The module in each file; and for each shader and slot, the number of its file, or None if it is excluded.

    A module that variants share is named after the first of them. A program with `pack` has no such files.
    """
    interface, program = built.interface, built.interface.program
    if program.options.pack:
        return {}, []
    files: dict[str, int] = {}
    numbers: dict[tuple[int, int], int] = {}
    columns: list[list[int | None]] = [[None] * interface.slot_count for _ in program.shaders]
    for slot, chosen in zip(interface.slots, built.choices, strict=True):
        for index, module in enumerate(chosen):
            key = (0 if program.options.merge else index, module)
            if key not in numbers:
                label = "" if program.options.merge else f".{program.shaders[index].label}"
                numbers[key] = len(files)
                files[f"spv/{program.name}{label}{f'.{slot}' if program.axes else ''}.spv"] = module
            columns[index][slot] = numbers[key]
    return files, columns
