"""The back end for plain files: `.spv`, and the texts of other APIs."""

from collections.abc import Sequence

from shaderpipe.codegen.back_end import Built, Files
from shaderpipe.config.settings import Program, output_name
from shaderpipe.interface.ports import Port

EXTENSIONS = {"spirv": "spv", "glsl": "glsl", "msl": "metal", "hlsl": "hlsl"}


class OutputClash(Exception):
    """Two variants of a stage have different modules, and one name for them."""

    def __init__(self, name: str, line: int | None) -> None:
        super().__init__(f"two different modules would both be written to {name}")
        self.line = line


def program_files(built: Built) -> Files:
    placed = (((port or built).modules, placement(built, port)[0]) for port in (None, *built.ports))
    return {name: modules[module] for modules, files in placed for name, module in files.items()}


def form_label(program: Program, port: Port, shader: int, language: str) -> str:
    """A stage's label, with the extension of any language after the API's first."""
    return program.shaders[shader].label + ("" if language == port.forms[0][1] else f".{EXTENSIONS[language]}")


def project_files(project: str, identifiers: Sequence[str]) -> Files:
    return {}


def revision_files(project: str, revision: int) -> Files:
    return {}


def placement(built: Built, port: Port | None = None) -> tuple[dict[str, int], list[list[int | None]]]:
    """The module in each file; and for each shader or form, and each slot, the number of its file or None if excluded.

    A module that variants share is named after the first of them, unless its stage has `output`. A program with
    `pack` has no such files. Raises OutputClash.
    """
    interface, program = built.interface, built.interface.program
    if program.options.pack or not (port or built.modules):
        return {}, []
    forms = port.forms if port else [(index, "spirv") for index in range(len(program.shaders))]
    folder, merge = port.api if port else "spv", program.options.merge and not port
    files: dict[str, int] = {}
    numbers: dict[str, int] = {}
    firsts: dict[tuple[int, int], str] = {}
    columns: list[list[int | None]] = [[None] * interface.slot_count for _ in forms]
    for slot, (values, _), chosen in zip(interface.slots, interface.variants, (port or built).choices, strict=True):
        for index, module in enumerate(chosen):
            shader, extension = program.shaders[forms[index][0]], EXTENSIONS[forms[index][1]]
            if shader.output:
                name = f"{folder}/{output_name(shader.output, program.axes, values)}"
                name = f"{name.removesuffix('.spv')}.{extension}" if port else name
            elif (name := firsts.get(key := (0 if merge else index, module), "")) == "":
                label = "" if merge else f".{shader.label}"
                name = firsts[key] = f"{folder}/{program.name}{label}{f'.{slot}' if program.axes else ''}.{extension}"
            if files.setdefault(name, module) != module:
                raise OutputClash(name, shader.line)
            columns[index][slot] = numbers.setdefault(name, len(numbers))
    return files, columns
