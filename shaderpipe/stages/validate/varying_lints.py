"""Outputs and inputs that Vulkan accepts, and that are almost surely not what the author meant."""

from __future__ import annotations

from collections.abc import Iterator

from shaderpipe.reflect.model import Variable
from shaderpipe.spirv.stage import Stage
from shaderpipe.stages.validate import shapes
from shaderpipe.stages.validate.finding import Finding
from shaderpipe.stages.validate.footprint import Leaf
from shaderpipe.stages.validate.unit import Unit, dotted, listing

Pairs = list[tuple[Leaf, list[Leaf]]]
"""Each input, with the outputs that feed it."""


def check(consumer: Unit, outputs: list[Leaf], pairs: Pairs, failed: list[Leaf], sought: set[str]) -> Iterator[Finding]:
    """Says nothing that would only echo an error: of the `failed` inputs, or of outputs whose names are `sought`."""
    if not failed:
        yield from _crossed(outputs, pairs)
    echoes = set(map(id, failed))
    yield from _unwritten([pair for pair in pairs if id(pair[0]) not in echoes])
    yield from _unused(consumer, outputs, pairs, sought)


def crossed_members(unit: Unit, variable: Variable, offered: list[tuple[Unit, Variable]]) -> Iterator[Finding]:
    """A payload or a hit attribute whose members are in another order than in everything that could fill it."""
    fitting = [held for held in offered if not shapes.difference(held[1].type, variable.type)]
    crossings = [shapes.crossed(other.type, variable.type) for _, other in fitting]
    if crossings and crossings[0] and all(crossings):
        (sender, other), (given, taken) = fitting[0], crossings[0]
        yield Finding(
            "warning",
            "crossed-varyings",
            f"in {unit}, {unit.declare(taken.type, dotted((variable.name, *taken.path)))} receives "
            f"{sender.declare(given.type, dotted((other.name, *given.path)))} of {sender}",
            (unit.subject(variable, "", taken.path), sender.subject(other, "the member in its place", given.path)),
            "Members are paired by order, not by name. Declare the type once, in a file that both include.",
        )


def _crossed(outputs: list[Leaf], pairs: Pairs) -> Iterator[Finding]:
    named = {leaf.path[-1]: leaf for leaf in outputs if leaf.path[-1]}
    crossed = [
        (leaf, sources[0], named[leaf.path[-1]])
        for leaf, sources in pairs
        if leaf.path[-1] in named
        and sources
        and all(source.path[-1] != leaf.path[-1] for source in sources)
        and not (leaf.varying.semantic and sources[0].varying.semantic)
    ]
    if crossed:
        leaf, _, namesake = crossed[0]
        yield Finding(
            "warning",
            "crossed-varyings",
            f"in {leaf.unit}, " + listing(f"{input} receives {source}" for input, source, _ in crossed),
            (leaf.subject(), namesake.subject(f"{namesake.unit} has it at {namesake.place}, not {leaf.place}")),
            "Stages are paired by location, not by name. Give each name the same location in both.",
        )


def _unwritten(pairs: Pairs) -> Iterator[Finding]:
    for leaf, sources in pairs:
        for source in sources:
            # An input that stands as an output is passed through by the hardware.
            if leaf.varying.read and not source.varying.written and source.role == "output":
                yield Finding(
                    "warning",
                    "unwritten-output",
                    f"{source.unit} never writes {source}, which {leaf.unit} reads at {leaf.place}",
                    (source.subject(), leaf.subject(f"read as {leaf}")),
                    "Its value is undefined. Write the output, or stop reading the input.",
                )


def _unused(consumer: Unit, outputs: list[Leaf], pairs: Pairs, sought: set[str]) -> Iterator[Finding]:
    needed = {id(source.root) for _, sources in pairs for source in sources}
    for leaf in outputs:
        captured = "Offset" in leaf.decorations or "XfbBuffer" in leaf.decorations
        read_back = leaf.unit.stage is Stage.TESS_CONTROL and leaf.varying.read
        if captured or read_back or leaf.path[-1] in sought or leaf.role == "input":
            needed.add(id(leaf.root))
    unused = []
    for leaf in outputs:
        if id(leaf.root) not in needed:
            needed.add(id(leaf.root))
            unused.append(leaf._replace(varying=leaf.root, path=leaf.path[:1], type=leaf.root.type))
    if unused:
        first, *others = unused
        # Slang drops the inputs that affect no result, so their author may well have declared and read them.
        ignores = "has no input for" if consumer.language == "glsl" else "makes no use of"
        them = "them" if others else "it"
        yield Finding(
            "warning",
            "unused-output",
            f"{first.unit} outputs {listing(map(str, unused))}, which {consumer} {ignores}",
            tuple(leaf.subject(f"unused at {leaf.place}") for leaf in [first, *others[:7]]),
            f"Remove {them}, or allow `unused-output` if another pipeline needs {them}.",
        )
