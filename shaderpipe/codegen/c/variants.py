"""Spells the C functions that select a variant by its values, in constant time."""

from __future__ import annotations

from shaderpipe.codegen.c.reserved import reserved_in_c
from shaderpipe.codegen.names import Scope, identifier
from shaderpipe.config.settings import Axis
from shaderpipe.interface.model import Interface, value_word


class Selector:
    def __init__(self, interface: Interface, prefix: str, scope: Scope) -> None:
        self._interface, self._prefix = interface, prefix
        self._axes = axes = interface.program.axes
        # In lower case, because an axis is a macro's name, which the game may well define too.
        members = Scope(identifier, reserved_in_c)
        self._members = [members.add(axis.name.lower()) for axis in axes]
        self._enums: list[str] = []
        self._types: list[str] = []
        self._cases: list[list[str]] = []
        for axis in axes:
            kind = _plain_type(axis)
            cases = [str(int(value)) for value in axis.values] if kind else []
            if not kind:
                kind = prefix + scope.add(axis.name)
                cases = [prefix + scope.add(f"{axis.name}_{value_word(value)}") for value in axis.values]
                self._enums.append(f"typedef enum {kind} {{\n    " + ",\n    ".join(cases) + f"\n}} {kind};")
            self._types.append(kind)
            self._cases.append(cases)

    def select(self, api: str = "") -> str:
        """`api` ends in an underscore, unless it is Vulkan's."""
        prefix, stem = self._prefix, self._prefix + api
        parameter = f" {prefix}variant variant," if self._axes else ""
        index = f"{prefix}variant_index(variant)" if self._axes else "0"
        return (
            f"SHADERPIPE_INLINE shaderpipe_result {stem}shaders(\n"
            f"    const shaderpipe_pack *pack,{parameter} shaderpipe_shader shaders[{stem}SHADER_COUNT])\n"
            f"{{\n    return shaderpipe_select(&{stem}program, pack, {index}, shaders);\n}}"
        )

    def definitions(self) -> list[str]:
        prefix = self._prefix
        if not self._axes:
            return [self.select()]
        members = "".join(
            f"    {kind} {member};" + (f" /* {', '.join(cases)} */\n" if kind == "int32_t" else "\n")
            for kind, member, cases in zip(self._types, self._members, self._cases, strict=True)
        )
        return [
            *self._enums,
            f"typedef struct {prefix}variant {{\n{members}}} {prefix}variant;",
            "/* Its place in the product of the axes, or UINT32_MAX if a value is not on its axis. */\n"
            f"SHADERPIPE_CONSTEXPR uint32_t {prefix}variant_index({prefix}variant variant)\n"
            f"{{\n{self._indexing(list(range(len(self._axes))), 'UINT32_MAX')}    return index;\n}}",
            self.select(),
        ]

    def lookup(self, what: str, layouts: list[str], type: str = "") -> str:
        """A function from a variant to its `what`, given the name of each layout's."""
        if not self._axes:
            return ""
        interface, prefix = self._interface, self._prefix
        head = f"SHADERPIPE_INLINE const shaderpipe_{type or what} *{prefix}{what}_for({prefix}variant variant)\n{{\n"
        if len(layouts) == 1:
            return f"{head}    (void)variant;\n    return &{layouts[0]};\n}}"
        table = [str(index) for index in interface.layout_table()]
        rows = "".join(f"        {', '.join(table[at : at + 24])},\n" for at in range(0, len(table), 24))
        pointers = "".join(f"        &{name},\n" for name in layouts)
        return (
            f"{head}    static const shaderpipe_{type or what} *const layouts[] = {{\n{pointers}    }};\n"
            f"    static const uint{16 if len(layouts) <= 1 << 16 else 32}_t table[] = {{\n{rows}    }};\n"
            f"{self._indexing(interface.layout_axes, 'SHADERPIPE_NULL')}    return layouts[table[index]];\n}}"
        )

    def _indexing(self, axes: list[int], failure: str) -> str:
        steps = []
        weight = 1
        for axis in reversed(axes):
            member, cases = f"variant.{self._members[axis]}", self._cases[axis]
            if self._types[axis] == "bool":
                steps.append(f"    if ({'!' * (cases[1] == '0')}{member}) index += {weight};\n")
            else:
                rows = "".join(
                    f"    case {case}: " + (f"index += {position * weight}; " if position else "") + "break;\n"
                    for position, case in enumerate(cases)
                )
                steps.append(f"    switch ({member}) {{\n{rows}    default: return {failure};\n    }}\n")
            weight *= len(cases)
        return "    uint32_t index = 0;\n" + "".join(reversed(steps))


def _plain_type(axis: Axis) -> str | None:
    """None if the axis needs an enum."""
    if all(isinstance(value, bool) for value in axis.values):
        return "bool" if len(axis.values) == 2 else "int32_t"
    if all(type(value) is int and abs(value) < 1 << 31 for value in axis.values):
        return "int32_t"
    return None
