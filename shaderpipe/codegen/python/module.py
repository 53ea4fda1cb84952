"""Spells a program's Python module. Nothing in it depends on a shader's body."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from shaderpipe.codegen.marks import NOTICE
from shaderpipe.codegen.modules import form_label
from shaderpipe.codegen.names import Scope, identifier, python_string, remark, reserved_in_python
from shaderpipe.codegen.python.structs import literal, module_name, reference
from shaderpipe.config.settings import Axis
from shaderpipe.interface.again import unless_same_as_last
from shaderpipe.interface.descriptors import Binding, stage_words
from shaderpipe.interface.hosttypes import free_name
from shaderpipe.interface.layout import Layout
from shaderpipe.interface.model import Interface
from shaderpipe.interface.ports import PUSH, BindingMap, Port, Slot
from shaderpipe.interface.push import Range
from shaderpipe.interface.rays import Group

_WIDTH = 120
# Reserved whether or not the program has them, so that a new binding never renames a struct.
_FIXED = ("_rt", "_typing", "LAYOUT_HASH", "bindings", "inputs", "outputs", "constants", "program", "shaders")
_BUILTINS = ("bool", "float", "int")


class _Names(NamedTuple):
    layout: Layout
    of: dict[str, list[str]]
    """For each namespace, how to refer to this layout's rows in it."""


@unless_same_as_last
def program_module(interface: Interface, ports: Sequence[Port]) -> str:
    return _Module(interface, ports).text()


class _Module:
    def __init__(self, interface: Interface, ports: Sequence[Port]) -> None:
        self.interface, self.ports = interface, ports
        self.program = interface.program
        self.layouts = [_Names(layout, {}) for layout in interface.layouts]
        self.types, _ = interface.spread([layout.types for layout in interface.layouts])
        # Inner structs first, so that importing a deeply nested one does not recurse.
        self.modules = list(dict.fromkeys(module_name(record) for record in self.types.values()))
        self.scope = Scope(identifier, reserved_in_python, (*_FIXED, *_BUILTINS, *self.modules))
        self.exported = ["LAYOUT_HASH", "program", "shaders"]

    def text(self) -> str:
        program = self.program
        names = self.scope.add_all(self.types)
        self.exported += names.values()
        namespaces = [
            self._namespace("bindings", _bindings),
            self._namespace("inputs", _inputs),
            self._namespace("outputs", _outputs),
            self._namespace("constants", self._constants),
        ]
        definitions = [*self._workgroups(), *self._program()]
        definitions[:0] = self._values()
        select = self._select()
        head = [
            f'"""The bindings of the program {remark(program.name)}. {NOTICE}"""',
            "import typing as _typing" if "_typing" in select else "",
            "\n".join(["from . import runtime as _rt", *(f"from ._types import {name}" for name in self.modules)]),
            _wrapped("__all__ = [", [f'"{name}"' for name in sorted(self.exported)], "]"),
            f"LAYOUT_HASH = 0x{self.interface.layout_hash:016X}",
            "\n".join(f"{names[name]} = {reference(record)}" for name, record in self.types.items()),
        ]
        parts = ["\n\n".join(filter(None, head)), *namespaces, "\n\n".join(definitions), select]
        return "\n\n\n".join(filter(None, parts)) + "\n"

    def _namespace(self, space: str, rows_of: Callable[[Layout], list[tuple[tuple[str, ...], str, str]]]) -> str:
        """A class whose attributes are the rows of a table. A row has its names, its class and its arguments."""
        rows = [rows_of(each.layout) for each in self.layouts]
        joined, renamed = self.interface.spread([{name: row for row in own for name in row[0]} for own in rows])
        names = Scope(identifier, reserved_in_python, ("_rt", "float", "mro", *self.modules)).add_all(joined)
        for each, own, finals in zip(self.layouts, rows, renamed, strict=True):
            each.of[space] = [f"{space}.{names[finals[row[0][0]]]}" for row in own]
        if not joined:
            return ""
        self.exported.append(space)
        lines = [f"class {space}:"]
        defined: dict[object, str] = {}
        for name, row in joined.items():
            if row in defined:
                lines.append(f"    {names[name]} = {defined[row]}")
            else:
                lines.append(_wrapped(f"{names[name]} = _rt.{row[1]}(", row[2].split("\n"), ")", "    "))
                defined[row] = names[name]
        return "\n".join(lines)

    def _constants(self, layout: Layout) -> list[tuple[tuple[str, ...], str, str]]:
        return [
            (
                (each.name,),
                "Constant",
                f"name={python_string(each.name)}\nid={each.id}\ndefault={literal(each.default)}\n"
                f"offset={each.offset}\nsize={each.size}\nshaders={_tuple(map(self._label, each.shaders))}",
            )
            for each in layout.constants
        ]

    def _label(self, shader: int) -> str:
        return python_string(self.program.shaders[shader].label)

    def _workgroups(self) -> list[str]:
        labels = [shader.label for shader in self.program.shaders]
        sizes, _ = self.interface.spread(
            [
                {"WORKGROUP_SIZE" + f"_{labels[w.shader]}".removesuffix("_comp"): w.size for w in layout.workgroups}
                for layout in self.interface.layouts
            ]
        )
        names = self.scope.add_all(sizes)
        self.exported += names.values()
        return ["\n".join(f"{names[name]} = {size}" for name, size in sizes.items())] if sizes else []

    def _values(self) -> list[str]:
        """Named last, so that asking for a constant never renames anything else."""
        values, _ = self.interface.spread(
            [
                {each.name: ", ".join(map(literal, each.numbers)) for each in layout.values}
                for layout in self.interface.layouts
            ]
        )
        names = self.scope.add_all(values)
        self.exported += names.values()
        lines = (f"{names[name]} = {f'({text})' if ',' in text else text}" for name, text in values.items())
        return ["\n".join(lines)] if values else []

    def _layout(self, number: int, names: _Names) -> str:
        layout = names.layout
        arguments = []

        def add(name: str, items: list[str], brackets: str = "()") -> None:
            if items:
                lone = brackets == "()" and len(items) == 1
                arguments.append(_wrapped(f"{name}={brackets[0]}", items, brackets[1] + ",", "    ", lone))

        add("bindings", names.of["bindings"])
        add("push_ranges", [_range(each) for each in layout.push_ranges])
        pushes = [f"{reference(push.block.record)}: {_tuple(map(_range, push.updates))}" for push in layout.pushes]
        add("push_blocks", pushes, "{}")
        add("attributes", names.of["inputs"])
        if layout.vertex:
            arguments.append(f"    vertex_stride={layout.vertex.size},")
        buffers = (
            f'_rt.VertexBuffer({each.binding}, {reference(each.record)}, "{each.rate}")'
            for each in layout.vertex_buffers
        )
        add("vertex_buffers", list(buffers))
        add("outputs", names.of["outputs"])
        add("constants", names.of["constants"])
        add("workgroup_sizes", [f"{self._label(w.shader)}: {w.size}" for w in layout.workgroups], "{}")
        specializable = [w for w in layout.workgroups if w.spec_ids != (None, None, None)]
        add("workgroup_spec_ids", [f"{self._label(w.shader)}: {w.spec_ids}" for w in specializable], "{}")
        if rays := self.interface.rays:
            add("groups", [self._group(each) for each in rays.groups])
            arguments.append(f"    ray_payload_size={rays.payload_size},")
            arguments.append(f"    ray_attribute_size={rays.attribute_size},")
        if self.ports:
            arguments += ["    apis={", *(_map(port.api, port.maps[number]) for port in self.ports), "    },"]
        return "_rt.Layout(\n" + "\n".join(arguments) + "\n)" if arguments else "_rt.Layout()"

    def _group(self, group: Group) -> str:
        roles = (f", {role}={self._label(at)}" for role, at in group._asdict().items() if isinstance(at, int))
        return f'_rt.Group({python_string(group.name)}, "{group.kind}"{"".join(roles)})'

    def _program(self) -> list[str]:
        interface, program = self.interface, self.program
        layouts, renamed = interface.spread([{"layout": self._layout(*each)} for each in enumerate(self.layouts)])
        names = self.scope.add_all(layouts)
        self.exported += names.values()
        arguments = [
            f"    {python_string(program.name)},",
            f'    file="{program.identifier}.pack",',
            "    layout_hash=LAYOUT_HASH,",
            f"    labels={_tuple(map(self._label, range(len(program.shaders))))},",
            _wrapped("layouts=(", [names[own["layout"]] for own in renamed], "),", "    ", len(renamed) == 1),
        ]
        if interface.visible:
            masks = [hex(mask) for mask in interface.visible]
            arguments.append(_wrapped("visible=(", masks, "),", "    ", len(masks) == 1))
        if program.axes:
            axes = [f"{python_string(axis.name)}: {_tuple(map(literal, axis.values))}" for axis in program.axes]
            arguments.append(_wrapped("axes={", axes, "},", "    "))
        if interface.layout_axes:
            table = [str(index) for index in interface.layout_table()]
            rows = [", ".join(table[at : at + 24]) for at in range(0, len(table), 24)]
            deciding = _tuple(python_string(program.axes[index].name) for index in interface.layout_axes)
            arguments += [f"    layout_axes={deciding},", _wrapped("layout_table=(", rows, "),", "    ")]
        if self.ports:
            arguments += ["    ports={", *map(self._port, self.ports), "    },"]
        if not program.options.vulkan:
            arguments.append("    vulkan=False,")
        definitions = [f"{names[name]} = {text}" for name, text in layouts.items()]
        return [*definitions, "program = _rt.Program(\n" + "\n".join(arguments) + "\n)"]

    def _port(self, port: Port) -> str:
        labels = _tuple(python_string(form_label(self.program, port, *form)) for form in port.forms)
        arguments = [
            f"0x{port.layout_hash(self.interface.layout_hash):016X}",
            labels,
            f"checks_stages={port.reload_checks_stages}",
        ]
        return _wrapped(f'"{port.api}": _rt.Port(', arguments, "),", " " * 8)

    def _select(self) -> str:
        axes = self.program.axes
        if not axes:
            return 'def shaders() -> _rt.Shaders:\n    """The SPIR-V of each stage."""\n    return program.select()'
        names = Scope(identifier, reserved_in_python, ("program",)).add_all(axis.name for axis in axes)
        parameters = ["*", *(f"{names[axis.name]}: {_annotation(axis)}" for axis in axes)]
        values = [f"{python_string(axis.name)}: {names[axis.name]}" for axis in axes]
        return "\n".join(
            [
                _wrapped("def shaders(", parameters, ") -> _rt.Shaders:"),
                '    """The SPIR-V of each stage of one variant, and its layout."""',
                _wrapped("return program.select({", values, "})", "    "),
            ]
        )


def _wrapped(start: str, items: list[str], end: str, indent: str = "", lone: bool = False) -> str:
    """On one line if it fits, and otherwise one item a line. `lone` is for a tuple of one."""
    line = f"{indent}{start}{', '.join(items)}{',' * lone}{end}"
    if len(line) <= _WIDTH:
        return line
    return f"{indent}{start}\n" + "".join(f"{indent}    {item},\n" for item in items) + indent + end


def _tuple(items: Iterable[str]) -> str:
    texts = list(items)
    return f"({', '.join(texts)}{',' * (len(texts) == 1)})"


def _stages(mask: int) -> str:
    return " | ".join(f"_rt.Stage.{word}" for word in stage_words(mask))


def _range(each: Range) -> str:
    return f"_rt.PushRange({_stages(each.stages)}, offset={each.offset}, size={each.size})"


def _map(api: str, map: BindingMap) -> str:
    indent = " " * 12
    lines = [f'        "{api}": _rt.BindingMap(', f"{indent}slots=("]
    lines += (_wrapped("_rt.Slot(", _slot(each), "),", indent + "    ") for each in map.slots)
    lines.append(f"{indent}),")
    if map.version:
        lines.append(f"{indent}version={map.version},")
    if map.features:
        lines.append(f"{indent}features={_tuple(python_string(each) for each in map.features)},")
    if map.attributes:
        lines.append(_wrapped("attributes={", [f'{at}: "{symbol}"' for at, symbol in map.attributes], "},", indent))
    return "\n".join([*lines, "        ),"])


def _slot(slot: Slot) -> list[str]:
    arguments = [
        python_string(slot.name),
        f'"{slot.kind}"',
        _stages(slot.stages) or "_rt.Stage(0)",
        f"number={slot.number}",
    ]
    arguments += [f"place={slot.place}"] * (slot.place != PUSH) + [f"count={slot.length}"] * (slot.length != 1)
    for key in ("space", "access", "size", "compares", "sampler", "symbol"):
        if (value := getattr(slot, key)) != Slot._field_defaults[key]:
            arguments.append(f"{key}={python_string(value) if isinstance(value, str) else value}")
    return arguments


def _annotation(axis: Axis) -> str:
    for kind in (bool, int):
        if all(type(value) is kind for value in axis.values):
            return kind.__name__
    return f"_typing.Literal[{', '.join(map(literal, axis.values))}]"


def _bindings(layout: Layout) -> list[tuple[tuple[str, ...], str, str]]:
    return [(binding.names, "Binding", "\n".join(_binding(binding))) for binding in layout.bindings]


def _binding(binding: Binding) -> list[str]:
    arguments = [
        f"name={python_string(binding.names[0])}",
        f"set={binding.set}",
        f"binding={binding.binding}",
        f'kind="{binding.kind}"',
        f"stages={_stages(binding.stages)}",
    ]
    if binding.length != 1:
        arguments.append(f"count={binding.length}")
    if binding.names[1:]:
        arguments.append(f"aliases={_tuple(map(python_string, binding.names[1:]))}")
    if binding.sampler:
        arguments.append(f"sampler={python_string(binding.sampler)}")
    if binding.dynamic:
        arguments.append("dynamic=True")
    if binding.kind.startswith("storage") and binding.access != "read_write":
        arguments.append(f'access="{binding.access}"')
    if binding.spec_ids:
        arguments.append(f"spec_ids={binding.spec_ids}")
    if binding.choices:
        arguments.append(f"kinds={_tuple(map(python_string, binding.choices))}")
    if binding.flags:
        arguments.append(f"flags={_tuple(map(python_string, binding.flags))}")
    if image := binding.image:
        details = [f", {flag}=True" for flag in ("arrayed", "multisampled", "depth") if getattr(image, flag)]
        details += [f", format={python_string(image.format)}"] if image.format else []
        arguments.append(f'image=_rt.Image("{image.dimension}", "{image.sampled_type.kind}"{"".join(details)})')
    if binding.blocks:
        arguments.append(f"block={reference(binding.blocks[0].record)}")
    return arguments


def _inputs(layout: Layout) -> list[tuple[tuple[str, ...], str, str]]:
    """The later locations of a matrix or an array are named after their number."""
    rows: dict[str, tuple[tuple[str, ...], str, str]] = {}
    taken = {each.name for each in layout.attributes}
    for each in layout.attributes:
        name = free_name(f"{each.name}_at_{each.location}", taken) if each.name in rows else each.name
        rows[name] = (
            (name,),
            "Attribute",
            f'name={python_string(each.name)}\nlocation={each.location}\nformat="{each.format.name}"\n'
            f"offset={each.offset}\nsize={each.size}" + (f"\nbuffer={each.buffer}" if each.buffer else ""),
        )
    return list(rows.values())


def _outputs(layout: Layout) -> list[tuple[tuple[str, ...], str, str]]:
    return [
        (
            (each.name,),
            "Output",
            f"name={python_string(each.name)}\nlocation={each.location}\ntype={python_string(each.type)}"
            + (f"\nindex={each.blend_source}" if each.blend_source else ""),
        )
        for each in layout.outputs
    ]
