"""Gives each resource the binding that DXC would: first those that the author chose, then the rest in order."""

import re
from collections.abc import Iterator, Mapping
from itertools import count
from typing import NamedTuple

from shaderpipe.compilers.slang.hlsl.declarations import Declarations, Unknown, Variable
from shaderpipe.compilers.slang.hlsl.differences import Fault
from shaderpipe.compilers.slang.hlsl.text import Edit
from shaderpipe.compilers.slang.hlsl.varyings import without_attribute
from shaderpipe.spirv.grammar import Decoration, Op
from shaderpipe.spirv.module import Module

_GLOBALS = "globalParams"
_RESOURCE = re.compile(
    r"[ct]buffer|sampler|Sampler(?:Comparison)?State|SubpassInput(?:MS)?|RaytracingAccelerationStructure"
    r"|(?:RW|RasterizerOrdered|Append|Consume)?(?:Texture(?:[123]D|Cube)\w*|(?:Structured|ByteAddress|Constant|Texture)?Buffer)"
)
_REGISTER = re.compile(r":\s*register\s*\(\s*(?:([A-Za-z])(\d+)\s*,?)?\s*(?:space(\d+))?\s*\)")
_NOT_BOUND = re.compile(r"\b(?:push_constant|shader_record\w*|constant_id|specialization_constant)\b")


class Resource(NamedTuple):
    name: str
    """That of its variable in Slang's module."""
    variable: Variable
    set: int
    binding: int | None
    """None if the compiler chooses."""


def _is_resource(found: Declarations, variable: Variable) -> bool:
    return bool(_RESOURCE.fullmatch(found.aliases(variable)[-1].base))


def _is_uniform(variable: Variable) -> bool:
    return {"static", "groupshared"}.isdisjoint(variable.qualifiers) and not _NOT_BOUND.search(variable.prefix)


def rewrite(found: Declarations, shifts: Mapping[str, int]) -> Iterator[Edit]:
    """Shifts the registers, and takes out what Slang would reject or ignore. `resources` has read it all."""
    for match in _REGISTER.finditer(found.code):
        kind = (match[1] or "c").lower()
        if kind == "c":
            yield Edit(*match.span(), "")
        elif shifts.get(kind) or kind != match[1]:
            yield Edit(match.start(1), match.end(2), f"{kind}{int(match[2]) + shifts.get(kind, 0)}")
    for match in re.finditer(
        r"\bvk\s*::\s*(?:combinedImageSampler|counter_binding\s*\([^\]]*?\)(?=\s*[,\]]))", found.code
    ):
        yield without_attribute(found.code, *match.span())
    for match in re.finditer(r"\bshader_record_(?:ext|nv)\b", found.code):
        yield Edit(*match.span(), "shader_record")


def registers_c(found: Declarations) -> dict[str, int]:
    """The offset of each global that has a `register(c#)`."""
    matches = ((each, _REGISTER.search(each.suffix)) for each in found.globals)
    return {each.name: 16 * int(match[2]) for each, match in matches if match and match[1] in ("c", "C")}


def resources(found: Declarations, shifts: Mapping[str, int]) -> list[Resource]:
    """In the order of their declarations. Raises Unknown."""
    blocks = {each.head.offset: each for each in found.blocks}
    listed: list[Resource] = []
    empty: list[Resource] = []
    for each in filter(_is_uniform, found.globals):
        place = _place(found, each, shifts)
        inner = blocks[each.offset].members if each.offset in blocks else []
        for member in (member for member in inner if _is_resource(found, member)):
            listed.append(Resource(f"{each.name}.{member.name}", member, *_place(found, member, shifts)))
        if each.offset in blocks and not inner:
            empty.append(Resource(each.name, each, *place))
            continue
        if inner and all(_is_resource(found, member) for member in inner):
            continue
        parts = list(_parts(found, each, each.name))
        if not parts and all(other.name != _GLOBALS for other in listed):
            listed.append(Resource(_GLOBALS, each, 0, None))
        for at, (name, part) in enumerate(parts):
            binding = None if place[1] is None else place[1] + at
            if not found.aliases(part)[-1].base.startswith(("Append", "Consume")):
                listed.append(Resource(name, part, place[0], binding))
                continue
            counter = part.attribute("counter_binding")
            listed.append(Resource(f"{name}.elements", part, place[0], binding))
            listed.append(Resource(f"{name}.counter", part, place[0], counter and found.number(counter[1])))
    # DXC gives an empty block no binding, so it must take none that another would have.
    return listed + empty


def assign(module: Module, listed: list[Resource]) -> Iterator[Fault]:
    names = module.texts(Op.Name)
    marks = {(each.operands[0], each.operands[1]): each for each in module.find(Op.Decorate)}
    bound = {id: names.get(id, "") for id, kind in marks if kind == Decoration.Binding}
    held = [each for each in listed if "." in each.name.removesuffix(".counter").removesuffix(".elements")]
    if held and any(each.binding is None and each.variable.dimensions and each.name != _GLOBALS for each in listed):
        # DXC then gives each element of the array a binding of its own.
        yield Fault("resource-struct", held[0].variable.offset)
    places, chosen = _numbered(listed), {each.name for each in listed if each.binding is not None}
    if len(places) < len(listed):
        return  # Two namespaces have one name.
    ours = {name: marks[id, Decoration.Binding].operands[2] for id, name in bound.items()}
    counters = [
        each for each in listed if each.name.replace(".counter", ".elements") in chosen and each.binding is None
    ]
    kept = [each for each in counters if ours.get(each.name, places[each.name][1]) != places[each.name][1]]
    for each in kept:
        there = places[each.name][1]
        message = f"the counter of `{each.variable.name}` is at binding {ours[each.name]}, where DXC puts it at {there}"
        yield Fault("counter", each.variable.offset, message)
    # A resource that is not listed is of Slang's own dialect, and then Slang's numbering stands.
    renumber = not kept and set(bound.values()) <= places.keys()
    for id, name in bound.items():
        if name in chosen or renumber:
            marks[id, Decoration.DescriptorSet].operands[2], marks[id, Decoration.Binding].operands[2] = places[name]


def _numbered(listed: list[Resource]) -> dict[str, tuple[int, int]]:
    places = {each.name: (each.set, each.binding) for each in listed if each.binding is not None}
    taken, numbers = set(places.values()), {each.set: count() for each in listed}
    for each in listed:
        if each.binding is None:
            places[each.name] = next((each.set, at) for at in numbers[each.set] if (each.set, at) not in taken)
    return places


def _parts(found: Declarations, variable: Variable, name: str) -> Iterator[tuple[str, Variable]]:
    """A resource, or those in a struct."""
    if _is_resource(found, variable):
        yield name, variable
    elif (struct := found.struct_of(variable)) and struct.head.offset <= variable.offset:
        for each in found.fields(struct):
            yield from _parts(found, each, f"{name}.{each.name}") if each.offset < variable.offset else ()


def _place(found: Declarations, variable: Variable, shifts: Mapping[str, int]) -> tuple[int, int | None]:
    if attribute := variable.attribute("binding"):
        binding, _, set = (attribute[1] or "").partition(",")
        return found.number(set or "0"), found.number(binding)
    if register := _REGISTER.search(variable.suffix):
        kind = "t" if variable.attribute("combinedImageSampler") else (register[1] or "").lower()
        return int(register[3] or 0), int(register[2]) + shifts.get(kind, 0) if register[2] else None
    if "register" in variable.suffix or "layout" in variable.prefix:
        raise Unknown
    return 0, None
