"""Reads what the config says of the host: `[bindings]`, `[sets]` and `hit_groups`."""

from typing import Any

from shaderpipe.config.document import Document, Key
from shaderpipe.config.settings import HitGroup, Host, SetBinding, VertexStream
from shaderpipe.diagnostics import ShaderpipeError
from shaderpipe.spirv.stage import STAGE_BY_NAME

Table = dict[str, Any]


def read_host(main: Document, document: Document, program: Table, key: Key) -> Host:
    """A program's `bindings` add to the project's, except that its `vertex_buffers` replace them."""
    layers = [main.data.get("bindings", {}), program.get("bindings", {})]

    def joined(key: str) -> tuple[str, ...]:
        return tuple(dict.fromkeys(item for layer in layers for item in layer.get(key, ())))

    def merged(key: str) -> tuple[tuple[str, Any], ...]:
        return tuple((layers[0].get(key, {}) | layers[1].get(key, {})).items())

    places = list(zip(layers, (main, document), (("bindings",), (*key, "bindings")), strict=True))
    lines = {name: (file.name, file.line((*at, name))) for layer, file, at in places for name in layer}
    streams = [_streams(layer, file, at) for layer, file, at in places if "vertex_buffers" in layer]
    return Host(
        joined("dynamic"),
        merged("array_sizes"),
        merged("vertex_formats"),
        merged("c_types"),
        joined("c_includes"),
        tuple((name, tuple(flags)) for name, flags in merged("flags")),
        joined("constants"),
        streams[-1] if streams else (),
        tuple(lines.items()),
    )


def _streams(table: Table, document: Document, key: Key) -> tuple[VertexStream, ...]:
    streams = tuple(
        VertexStream(
            each.get("name", f"VertexInput{number or ''}"), tuple(each.get("inputs", ())), each.get("rate", "vertex")
        )
        for number, each in enumerate(table["vertex_buffers"])
    )
    _refuse_twins([each.name for each in streams], document, (*key, "vertex_buffers"))
    _refuse_twins([name for each in streams for name in each.inputs], document, (*key, "vertex_buffers"))
    if sum(not each.inputs for each in streams) > 1:
        message, hint = "two buffers have no `inputs`", "only one can take the inputs that no other lists"
        raise ShaderpipeError(document.diagnostic((*key, "vertex_buffers"), message, hint))
    return streams


def _refuse_twins(names: list[str], document: Document, key: Key) -> None:
    seen = set()
    for name in names:
        if name in seen:
            raise ShaderpipeError(document.diagnostic(key, f"`{name}` stands twice", "keep one", f'"{name}"'))
        seen.add(name)


def read_listed(name: str, table: Table, document: Document, host: Host) -> tuple[SetBinding, ...]:
    """The bindings that a set lists itself."""
    bindings: dict[int, SetBinding] = {}
    key = ("sets", name, "bindings")

    def refusal(message: str, hint: str | None = None, word: str | None = None) -> ShaderpipeError:
        return ShaderpipeError(document.diagnostic(key, message, hint, word))

    if "from" not in table and not table.get("bindings"):
        raise refusal("the set has no bindings", 'list them, or name a header that declares them: from = "frame.glsl"')
    if "from" not in table and "defines" in table:
        raise ShaderpipeError(document.diagnostic(("sets", name, "defines"), "these are for a header", "add `from`"))
    for item in table.get("bindings", ()):
        word, flags = f'"{item["name"]}"', host.flags_of([item["name"]])
        if item["binding"] in bindings:
            raise refusal(f"binding {item['binding']} stands twice", word=word)
        if item.get("dynamic") and item["kind"] not in ("uniform_buffer", "storage_buffer"):
            raise refusal("only a uniform or storage buffer can be dynamic", word=word)
        if "mutable" in flags:
            raise refusal("a listed binding has one kind", "declare each kind of a mutable one in `from`", word)
        stages = tuple(STAGE_BY_NAME[stage] for stage in item.get("stages", ()))
        fields: Table = {**item, "stages": stages, "line": document.line(key, word), "config": document.name}
        bindings[item["binding"]] = SetBinding(name, table["set"], flags=flags, **fields)
    return tuple(bindings[number] for number in sorted(bindings))


def read_hit_groups(document: Document, key: Key, tables: list[Table]) -> tuple[HitGroup, ...]:
    _refuse_twins([each["name"] for each in tables], document, key)
    return tuple(
        HitGroup(
            each["name"],
            tuple((STAGE_BY_NAME[role], written) for role, written in each.items() if role != "name"),
            document.line(key, f'"{each["name"]}"'),
        )
        for each in tables
    )
