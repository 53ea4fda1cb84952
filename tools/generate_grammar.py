"""Write shaderpipe/spirv/grammar.py from the Khronos grammar, or check that it is up to date.

python tools/generate_grammar.py $VULKAN_SDK/include/spirv/unified1/spirv.core.grammar.json [--check]
"""

from __future__ import annotations

import argparse
import json
import keyword
import sys
import textwrap
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

OUTPUT = Path(__file__).parents[1] / "shaderpipe" / "spirv" / "grammar.py"

# Enumerations that the code names, and those whose names reflection reports.
CONSTANTS = (
    *("SourceLanguage", "ExecutionModel", "ExecutionMode", "StorageClass", "Decoration", "BuiltIn"),
    *("Dim", "ImageOperands", "LoopControl", "FPEncoding", "LinkageType"),
)
NAMES = {
    "ExecutionModel": "EXECUTION_MODEL_NAMES",
    "ExecutionMode": "EXECUTION_MODE_NAMES",
    "StorageClass": "STORAGE_CLASS_NAMES",
    "Dim": "DIM_NAMES",
    "ImageFormat": "IMAGE_FORMAT_NAMES",
    "Decoration": "DECORATION_NAMES",
    "BuiltIn": "BUILTIN_NAMES",
    "Capability": "CAPABILITY_NAMES",
}
CAPABILITIES = (
    *("Shader", "Linkage", "Geometry", "Tessellation", "TransformFeedback", "SampleRateShading", "Int64"),
    *("MeshShadingEXT", "StorageImageReadWithoutFormat", "StorageImageWriteWithoutFormat"),
)

# The classes of instruction that work on values alone, and their members that can take a pointer after all.
VALUE_CLASSES = {
    "Arithmetic",
    "Barrier",
    "Bit",
    "Composite",
    "Control-Flow",
    "Conversion",
    "Debug",
    "Derivative",
    "Image",
    "Primitive",
    "Relational_and_Logical",
}
TAKE_POINTERS = {"OpBitcast", "OpCopyObject", "OpPhi", "OpReturnValue", "OpSelect"}

OPERANDS_NOTE = """\
# By opcode: the fewest words that the instruction can have, and a letter for each operand. `t` is the result's type,
# `r` the result, `i` an id, `l` a literal word and `*` any number of ids. `x` ends the list where an operand's width
# varies, as a string's does."""


def signature(instruction: dict[str, Any], kinds: dict[str, Any]) -> tuple[int, str]:
    operands = instruction.get("operands", [])
    letters = ""
    for operand in operands:
        name, kind = operand["kind"], kinds[operand["kind"]]
        is_id = kind["category"] == "Id" or name == "PairIdRefIdRef"
        has_parameters = any("parameters" in enumerant for enumerant in kind.get("enumerants", []))
        if operand.get("quantifier") == "*":
            letters += "*" if is_id else "x"
        elif is_id:
            letters += {"IdResultType": "t", "IdResult": "r"}.get(name, "i")
        elif has_parameters or name in ("LiteralString", "LiteralContextDependentNumber"):
            letters += "x"
        else:
            letters += "l"
        if letters[-1] in "*x":
            break
    return 1 + sum("quantifier" not in operand for operand in operands), letters


def constants(name: str, pairs: Iterable[tuple[str, int]]) -> Iterator[str]:
    yield f"\n\nclass {name}:"
    for member, value in pairs:
        if member.isidentifier() and not keyword.iskeyword(member):
            yield f"    {member} = {value}"


def table(opening: str, items: Iterable[str], closing: str) -> Iterator[str]:
    # A no-break space keeps each item on one line.
    text = " ".join(item.replace(" ", "\xa0") + "," for item in items)
    yield f"\n{opening}"
    for line in textwrap.wrap(text, 120, initial_indent="    ", subsequent_indent="    ", break_on_hyphens=False):
        yield line.replace("\xa0", " ")
    yield closing


def generate(path: Path) -> str:
    core = json.loads(path.read_bytes())
    glsl = json.loads(path.with_name("extinst.glsl.std.450.grammar.json").read_bytes())
    kinds = {kind["kind"]: kind for kind in core["operand_kinds"]}
    instructions = core["instructions"]

    def enumerants(kind: str) -> list[tuple[str, int]]:
        # The value of a flag is a string, in hexadecimal.
        return [(each["enumerant"], int(str(each["value"]), 0)) for each in kinds[kind]["enumerants"]]

    lines = [
        '"""SPIR-V\'s numbers. Written by tools/generate_grammar.py from the Khronos grammar: do not edit.',
        "",
        "These are plain classes because enums of this size take milliseconds to import.",
        '"""',
        "",
        "# fmt: off",
        "",
        f"MAGIC = {core['magic_number']}",
    ]
    lines += constants("Op", ((item["opname"].removeprefix("Op"), item["opcode"]) for item in instructions))
    for kind in CONSTANTS:
        lines += constants(kind, enumerants(kind))
    lines += constants("Capability", (pair for pair in enumerants("Capability") if pair[0] in CAPABILITIES))
    lines += constants("GLSLstd450", ((item["opname"], item["opcode"]) for item in glsl["instructions"]))
    lines.append("")
    for kind, name in NAMES.items():
        lines += table(f"{name} = {{", (f'{value}: "{member}"' for member, value in enumerants(kind)), "}")

    types = (item for item in instructions if item["opname"].startswith("OpType"))
    lines += table("TYPE_NAMES = {", (f'{item["opcode"]}: "{item["opname"][6:]}"' for item in types), "}")
    signatures = ((item["opcode"], *signature(item, kinds)) for item in instructions)
    lines += table(
        f"{OPERANDS_NOTE}\nOPERANDS = {{", (f'{op}: ({least}, "{text}")' for op, least, text in signatures), "}"
    )
    values = (item for item in instructions if item["class"] in VALUE_CLASSES and item["opname"] not in TAKE_POINTERS)
    lines += table(
        "# The instructions that never take a pointer to a variable.\nVALUE_OPS = frozenset((",
        (str(item["opcode"]) for item in values),
        "))",
    )
    return "\n".join(lines) + "\n"


def main() -> int:
    parser = argparse.ArgumentParser(description="Generate the SPIR-V tables from the Khronos grammar.")
    parser.add_argument("grammar", type=Path, help="spirv.core.grammar.json, from SPIRV-Headers")
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if the tables differ")
    arguments = parser.parse_args()
    text = generate(arguments.grammar).encode()
    if not arguments.check:
        OUTPUT.write_bytes(text)
    elif OUTPUT.read_bytes() != text:
        print(f"{OUTPUT} differs from what {arguments.grammar} gives", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
