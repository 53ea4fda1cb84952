"""Rewrites the inputs and outputs that Slang rejects, crashes on or numbers differently.

A vertex or a pixel shader that has any gets a new entry point, which copies flat structs to and from the author's.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from shaderpipe.compilers.slang.hlsl.declarations import Declarations, Function, Unknown, Variable
from shaderpipe.compilers.slang.hlsl.matrices import by_rows
from shaderpipe.compilers.slang.hlsl.text import Edit
from shaderpipe.compilers.slang.varyings import ORDINARY
from shaderpipe.source.semantics import split_semantic
from shaderpipe.spirv.stage import Stage

# Slang ignores DXC's attribute for built-ins that HLSL lacks, and has semantics of its own for most.
_BUILTIN = re.compile(r'(\bvk\s*::\s*builtin\s*\(\s*"(\w+)"\s*\))[^:;(){}]*(?:::[^:;{}]*)*?:\s*(\w+)')
_BUILTIN_SEMANTICS = {
    "PointSize": "SV_PointSize",
    "DrawIndex": "SV_DrawIndex",
    "BaseVertex": "SV_StartVertexLocation",
    "BaseInstance": "SV_StartInstanceLocation",
    "DeviceIndex": "SV_DeviceIndex",
    "HelperInvocation": "SV_HelperInvocation",
}
_OF_A_PATCH = {"SV_PRIMITIVEID": "PrimitiveId", "SV_OUTPUTCONTROLPOINTID": "InvocationId"}
_LOAD = "spirv_asm {{ result:$${1} = OpLoad builtin({0}:{1}) }}"
_NO_INPUTS = {"SV_POINTSIZE": "1", "SV_HELPERINVOCATION": _LOAD.format("HelperInvocation", "bool")}
_DISTANCES = ("SV_CLIPDISTANCE", "SV_CULLDISTANCE")
_INTERPOLATION = ("linear", "centroid", "nointerpolation", "noperspective", "sample")


class Leaf(NamedTuple):
    path: str
    variable: Variable
    prefix: str
    """Its attributes, and its own interpolation or that of what holds it."""
    inherited: bool
    """Whether it is in a struct that has a base."""

    @property
    def semantic(self) -> str:
        return split_semantic(self.variable.semantic)[0]


def builtin_semantics(code: str) -> Iterator[Edit]:
    for match in _BUILTIN.finditer(code) if "builtin" in code else ():
        if match[2] in _BUILTIN_SEMANTICS:
            yield from (without_attribute(code, *match.span(1)), Edit(*match.span(3), _BUILTIN_SEMANTICS[match[2]]))


def without_attribute(code: str, start: int, end: int) -> Edit:
    """Takes one attribute out of its brackets, and them too if it was alone."""
    if comma := re.match(r"\s*,", code[end : end + 9]):
        return Edit(start, end + comma.end(), "")
    before = re.search(r"(?:,|\[\s*\[)\s*\Z", code[max(start - 9, 0) : start])
    closing = re.match(r"\s*\]\s*\]", code[end : end + 9]) if before and before[0][0] == "[" else None
    return Edit(start - len(before[0] if before else ""), end + (closing.end() if closing else 0), "")


def signature(found: Declarations, entry: Function, stage: Stage) -> list[Variable]:
    """The results and the parameters that hold a stage's varyings."""
    if stage.pipeline == "ray" or stage in (Stage.COMPUTE, Stage.TASK):
        return []
    functions = filter(None, [entry, patch_function(found, entry)])
    variables = (each for function in functions for each in (function.result, *function.parameters))
    return [each for each in variables if {"uniform", "payload"}.isdisjoint(each.qualifiers)]


def rewrite(found: Declarations, entry: Function, stage: Stage) -> list[Edit]:
    # Slang cannot choose between an entry point and its prototype.
    names = [each.result.name for each in (entry, patch_function(found, entry)) if each]
    edits = [Edit(start, end, "") for name, start, end in found.prototypes if name in names]
    if stage in (Stage.VERTEX, Stage.FRAGMENT):
        return edits + _wrapped(found, entry, stage)
    for each in found.reach(signature(found, entry, stage)):
        if split_semantic(each.semantic)[0] == "SV_INSTANCEID" and not each.dimensions:
            at = each.end - len(each.suffix) + each.suffix.index(each.semantic)
            edits.append(Edit(at, at, ORDINARY))
    if stage is Stage.GEOMETRY:
        edits += (edit for each in entry.parameters for edit in _array_of_system_values(entry, each))
    elif stage is Stage.TESS_CONTROL and (function := patch_function(found, entry)):
        edits += _patch_parameters(found.code, function)
    return edits


def patch_function(found: Declarations, entry: Function) -> Function | None:
    named = re.search(r'patchconstantfunc\s*\(\s*"(\w+)"', entry.result.prefix)
    return named and found.function(named[1])


def leaves(found: Declarations, variable: Variable, path: str, outer: Leaf | None = None) -> Iterator[Leaf]:
    """What has a semantic in a parameter or a result. A struct that has one is left whole."""
    modes = [word for word in variable.qualifiers if word in _INTERPOLATION]
    modes = modes or [word for word in (outer.prefix.split() if outer else ()) if word in _INTERPOLATION]
    attributes = re.findall(r"\[\s*\[.*?\]\s*\]", variable.prefix, re.DOTALL)
    prefix = " ".join([*(each for each in attributes if re.search(r"\b(?:location|index)\b", each)), *modes])
    struct = found.struct_of(variable)
    leaf = Leaf(path, variable, prefix, bool(outer and outer.inherited))
    if struct and not variable.semantic and not variable.dimensions and struct.head.offset < variable.offset:
        leaf = leaf._replace(inherited=leaf.inherited or bool(struct.bases))
        for each in found.fields(struct):
            yield from leaves(found, each, f"{path}.{each.name}", leaf) if each.offset < variable.offset else ()
    elif variable.type != "void":
        yield leaf


def _patch_parameters(code: str, function: Function) -> Iterator[Edit]:
    """Slang crashes on a system value among the parameters of a patch constant function."""
    taken = {each: _OF_A_PATCH.get(split_semantic(each.semantic)[0]) for each in function.parameters}
    if any(taken.values()):
        kept = ", ".join(code[each.start : each.end] for each, builtin in taken.items() if not builtin)
        yield Edit(function.parameters[0].start, function.parameters[-1].end, kept)
        used = {each: taken[each] for each in taken if each.name in re.findall(r"\w+", code[slice(*function.body)])}
        lines = (
            f" {each.type} {each.name} = {_LOAD.format(builtin, 'int')};" for each, builtin in used.items() if builtin
        )
        yield Edit(function.body[0] + 1, function.body[0] + 1, "".join(lines))


def _array_of_system_values(entry: Function, each: Variable) -> Iterator[Edit]:
    """Slang takes `float4 corners[3] : SV_Position` only as an array of structs."""
    if each.dimensions and each.semantic.upper().startswith("SV_"):
        name, length = f"shaderpipe_{each.name}", each.dimensions.strip()[1:-1]
        yield Edit(entry.result.start, entry.result.start, f"struct {name}_t {{ {each.type} v {each.suffix}; }}; ")
        yield Edit(each.type_start, each.end, f"{name}_t {name}{each.dimensions}")
        copy = f"[ForceUnroll] for (int {name}_i = 0; {name}_i < {length}; {name}_i++)"
        copy = f" {each.type} {each.name}{each.dimensions}; {copy} {each.name}[{name}_i] = {name}[{name}_i].v;"
        yield Edit(entry.body[0] + 1, entry.body[0] + 1, copy)


def _sides(found: Declarations, entry: Function, stage: Stage) -> tuple[list[Leaf], list[Leaf], list[Leaf]]:
    """The inputs, the result and the `out` parameters. All are empty if there can be no new entry point."""
    inputs: list[Leaf] = []
    outputs: list[Leaf] = []
    for each in entry.parameters:
        words, parts = each.qualifiers, list(leaves(found, each, each.name))
        inputs += parts if "out" not in words or "in" in words else ()
        outputs += parts if "out" in words or "inout" in words else ()
    result = list(leaves(found, entry.result, "shaderpipe_result"))
    # Slang's own dialect needs no semantics.
    plain = all(each.variable.semantic for each in inputs + result + outputs)
    plain &= all("uniform" not in each.qualifiers for each in entry.parameters)
    return (inputs, result, outputs) if plain and stage in (Stage.VERTEX, Stage.FRAGMENT) else ([], [], [])


def copied_matrices(found: Declarations, entry: Function, stage: Stage) -> set[Variable]:
    return {leaf.variable for side in _sides(found, entry, stage) for leaf in side if by_rows(found, leaf.variable)}


def _wrapped(found: Declarations, entry: Function, stage: Stage) -> list[Edit]:
    inputs, result, outputs = _sides(found, entry, stage)
    # DXC numbers what is returned before the `out` parameters, and Slang after them.
    both = all(any(not leaf.semantic.startswith("SV_") for leaf in part) for part in (result, outputs))
    pixel = stage is Stage.FRAGMENT
    sides = (
        _Side(found, inputs, "SV_INSTANCEID" if pixel else "SV_POSITION", _NO_INPUTS if pixel else {}),
        _Side(found, result + outputs, "SV_INSTANCEID", {}),
    )
    return _wrapper(found, entry, *sides) if both or any(side.is_needed for side in sides) else []


def _lanes(found: Declarations, variable: Variable) -> list[str]:
    """The subscript of each number in a distance."""
    shape = re.search(r"([2-4])\s*>?\Z", found.aliases(variable)[-1].type)
    lanes = [f"[{at}]" for at in range(int(shape[1]))] if shape else [""]
    with suppress(Unknown):
        for length in reversed(re.findall(r"\[([^\[\]]*)\]", variable.dimensions)):
            lanes = [f"[{at}]{lane}" for at in range(min(found.number(length), 8)) for lane in lanes[:64]]
    return lanes


class _Side:
    """The struct of a new entry point's inputs or outputs.

    The semantic `ordinary` is no system value on this side, and those of `values` are no varyings.
    """

    def __init__(self, found: Declarations, side: list[Leaf], ordinary: str, values: dict[str, str]) -> None:
        self.is_needed = any(
            each.inherited
            or by_rows(found, each.variable)
            or each.semantic in (ordinary, "SV_CULLDISTANCE", *values)
            or (each.semantic == "SV_CLIPDISTANCE" and _lanes(found, each.variable) != [""])
            for each in side
        )
        # Slang leaves a gap for a plane whose index is skipped.
        planes = sorted(_index(each) for each in side if each.semantic == "SV_CLIPDISTANCE")
        self.is_needed |= planes != list(range(len(planes)))
        self.fields: list[str] = []
        self.pairs: list[tuple[str, str]] = []
        """A place in the author's variables, and the field or the value that goes with it."""
        names = [each.path.partition(".")[2] or each.path for each in side]
        for leaf, name in zip(side, names, strict=True):
            name = (name if names.count(name) == 1 else leaf.path).replace(".", "_").removeprefix("shaderpipe_")
            variable = leaf.variable
            if leaf.semantic in values:
                self.pairs.append((leaf.path, values[leaf.semantic]))
            elif leaf.semantic not in _DISTANCES:
                semantic = ORDINARY * (leaf.semantic == ordinary) + variable.semantic
                type = by_rows(found, variable) or variable.type
                self.fields.append(f"{leaf.prefix} {type} {name}{variable.dimensions} : {semantic};")
                self.pairs.append((leaf.path, f"@.{name}"))
        for semantic in _DISTANCES:
            parts = sorted((each for each in side if each.semantic == semantic), key=_index)
            paths = [each.path + lane for each in parts for lane in _lanes(found, each.variable)]
            self.fields += [f"float {semantic.lower()}[{len(paths)}] : {semantic};"] * bool(paths)
            self.pairs += ((path, f"@.{semantic.lower()}[{at}]") for at, path in enumerate(paths))


def _index(leaf: Leaf) -> int:
    return split_semantic(leaf.variable.semantic)[1]


def _wrapper(found: Declarations, entry: Function, inputs: _Side, outputs: _Side) -> list[Edit]:
    name, result = entry.result.name, entry.result
    call = f"shaderpipe_{name}({', '.join(each.name for each in entry.parameters)});"
    attributes = "".join(re.findall(r"\[\s*\[.*?\]\s*\]|\[.*?\]", result.prefix, re.DOTALL))
    attributes = re.sub(r"\[\s*\[[^\]]*\b(?:location|index)\b.*?\]\s*\]", "", attributes)
    lines = [
        f"struct shaderpipe_In {{ {' '.join(inputs.fields)} }};" * bool(inputs.fields),
        f"struct shaderpipe_Out {{ {' '.join(outputs.fields)} }};" * bool(outputs.fields),
        f"{attributes} {'shaderpipe_Out' if outputs.fields else 'void'} {name}(",
        "shaderpipe_In shaderpipe_in" * bool(inputs.fields),
        ") {",
        *(f"{each.type} {each.name}{each.dimensions} = {{}};" for each in entry.parameters),
        *(f"{path} = {value.replace('@', 'shaderpipe_in')};" for path, value in inputs.pairs),
        call if result.type == "void" else f"{result.type} shaderpipe_result = {call}",
        "shaderpipe_Out shaderpipe_out;" * bool(outputs.fields),
        *(f"{field.replace('@', 'shaderpipe_out')} = {path};" for path, field in outputs.pairs),
        "return shaderpipe_out; }" if outputs.fields else "}",
    ]
    calls = re.compile(rf"(?<!\. )\b{re.escape(name)}\s*\(").finditer(found.code, result.offset)
    # Slang would check the varyings of any other function that says that it is an entry point.
    others = re.finditer(r'\[\s*shader\s*\(\s*"\w+"\s*\)\s*\]', found.code)
    return [
        *(Edit(*each.span(), "") for each in others if not result.start <= each.start() < result.type_start),
        Edit(result.start, result.type_start, ""),
        *(Edit(each.start(), each.start(), "shaderpipe_") for each in calls),
        Edit(entry.body[1] + 1, entry.body[1] + 1, " ".join(lines)),
    ]
