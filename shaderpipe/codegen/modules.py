"""The back end for plain `.spv` files."""

from collections.abc import Sequence

from shaderpipe.codegen.back_end import Built, Files
from shaderpipe.config.settings import output_name


class OutputClash(Exception):
    """Two variants of a stage have different modules, and one name for them."""

    def __init__(self, name: str, line: int | None) -> None:
        super().__init__(f"two different modules would both be written to {name}")
        self.line = line


def program_files(built: Built) -> Files:
    return {name: built.modules[module] for name, module in placement(built)[0].items()}


def project_files(project: str, identifiers: Sequence[str]) -> Files:
    return {}


def revision_files(project: str, revision: int) -> Files:
    return {}


def placement(built: Built) -> tuple[dict[str, int], list[list[int | None]]]:
    """The module in each file; and for each shader and slot, the number of its file, or None if it is excluded.

    A module that variants share is named after the first of them, unless its stage has `output`. A program with
    `pack` has no such files. Raises OutputClash.
    """
    interface, program = built.interface, built.interface.program
    if program.options.pack:
        return {}, []
    files: dict[str, int] = {}
    numbers: dict[str, int] = {}
    firsts: dict[tuple[int, int], str] = {}
    columns: list[list[int | None]] = [[None] * interface.slot_count for _ in program.shaders]
    merge = program.options.merge
    for slot, (values, _), chosen in zip(interface.slots, interface.variants, built.choices, strict=True):
        for index, module in enumerate(chosen):
            shader = program.shaders[index]
            if shader.output:
                name = f"spv/{output_name(shader.output, program.axes, values)}"
            elif (name := firsts.get(key := (0 if merge else index, module), "")) == "":
                label = "" if merge else f".{shader.label}"
                name = firsts[key] = f"spv/{program.name}{label}{f'.{slot}' if program.axes else ''}.spv"
            if files.setdefault(name, module) != module:
                raise OutputClash(name, shader.line)
            columns[index][slot] = numbers.setdefault(name, len(numbers))
    return files, columns
