"""A stage's outputs against the next stage's inputs, paired by location and component."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from shaderpipe.reflect.types import Array, Matrix, Scalar, Struct, Vector
from shaderpipe.stages.validate import shapes, varying_lints
from shaderpipe.stages.validate.finding import Finding, Subject
from shaderpipe.stages.validate.footprint import Leaf, Sides, leaves, place
from shaderpipe.stages.validate.pipeline import Pipeline
from shaderpipe.stages.validate.unit import Unit, dotted, hops, listing

# The decorations that both sides must agree on, as GLSL writes them. Interpolation, precision and capture are free.
_QUALIFIERS = {
    "Patch": "patch",
    "PerPrimitiveEXT": "perprimitiveEXT",
    "PerPrimitiveNV": "perprimitiveEXT",
    "Invariant": "invariant",
}
# These are one fault, however many members or pieces a variable has.
_ONCE_A_VARIABLE = ("qualifier-mismatch", "invariant-output", "regrouped-varying")
_SAME_TYPE = "Give the output and the input the same type."


def check(pipeline: Pipeline) -> Iterator[Finding]:
    program, units, sides = pipeline.program, pipeline.units, pipeline.sides
    for both in sides:
        yield from _overlaps(both.inputs)
        yield from _overlaps(both.outputs)
    chain = [_Hop(producer, consumer, sides, program.options.target) for producer, consumer in hops(units)]
    for hop in chain:
        yield from hop.check(
            [leaf for earlier in chain if earlier.consumer is hop.producer for leaf in earlier.outputs]
        )
    # An output that a later stage looks for in vain is misplaced or not passed on, rather than unused.
    sought = {leaf.path[-1] for hop in chain for leaf in hop.failed} - {""}
    for hop in chain:
        yield from varying_lints.check(hop.consumer, hop.outputs, hop.pairs, hop.failed, sought)


def _overlaps(side: list[Leaf]) -> Iterator[Finding]:
    # Per-patch variables and each blend source have locations of their own.
    spaces: dict[tuple[bool, int], dict[int, Leaf]] = {}
    for leaf in side:
        taken = spaces.setdefault(("Patch" in leaf.decorations, leaf.root.index), {})
        if not taken.keys().isdisjoint(leaf.slots):
            slot = min(taken.keys() & leaf.slots.keys())
            yield Finding(
                "error",
                "location-overlap",
                f"{leaf.role}s {taken[slot]} and {leaf} of {leaf.unit} both take {place(slot)}",
                (leaf.subject(), taken[slot].subject(f"starts at {taken[slot].place}")),
                "Move one of them. Each array element, matrix column and member takes a location of its own.",
            )
        taken.update(dict.fromkeys(leaf.slots, leaf))


class _Hop:
    """One stage's outputs and the next one's inputs."""

    def __init__(self, producer: Unit, consumer: Unit, sides: Sequence[Sides], target: str) -> None:
        self.producer = producer
        self.consumer = consumer
        self.maintenance4 = target >= "vulkan1.3"
        passed = (varying for varying in producer.entry.inputs if "PassthroughNV" in varying.decorations)
        self.outputs = sides[producer.shader].outputs + leaves(producer, "input", passed)
        self.owners: dict[bool, dict[int, Leaf]] = {False: {}, True: {}}
        for leaf in self.outputs:
            self.owners["Patch" in leaf.decorations].update(dict.fromkeys(leaf.slots, leaf))
        inputs = sides[consumer.shader].inputs
        self.pairs = [(leaf, self.sources(leaf)) for leaf in inputs]
        self.wanted = {slot for leaf in inputs for slot in leaf.slots}
        # For each output block or struct, a member that no input takes.
        self.spare = {id(leaf.root): leaf for leaf in reversed(self.outputs) if self.wanted.isdisjoint(leaf.slots)}
        self.failed: list[Leaf] = []

    def check(self, earlier: list[Leaf]) -> Iterable[Finding]:
        """`earlier` are the outputs of the stage before the producer."""
        findings: dict[object, Finding] = {}
        for leaf, sources in self.pairs:
            for finding in self.compare(leaf, sources) if sources else [self.missing(leaf, leaf.start, earlier)]:
                key: object = finding
                if finding.code in _ONCE_A_VARIABLE:
                    key = finding.code, id(leaf.root if leaf.position else sources[0].root)
                findings.setdefault(key, finding)
                if finding.severity == "error":
                    self.failed.append(leaf)
        return findings.values()

    def sources(self, leaf: Leaf) -> list[Leaf]:
        """The outputs that share a component with an input."""
        patch = "Patch" in leaf.decorations
        for owners in self.owners[patch], self.owners[not patch]:
            if found := {id(owners[slot]): owners[slot] for slot in leaf.slots if slot in owners}:
                return list(found.values())
        return []

    def compare(self, leaf: Leaf, sources: list[Leaf]) -> Iterator[Finding]:
        for source in sources:
            if source.decorations != leaf.decorations and (finding := _qualifiers(source, leaf)):
                yield finding
                if finding.severity == "error":
                    return
        if finding := self.types(leaf, sources) or self.grouping(leaf, sources[0]):
            yield finding

    def types(self, leaf: Leaf, sources: list[Leaf]) -> Finding | None:
        first = sources[0]
        aligned = first.start == leaf.start
        if aligned and not shapes.difference(first.type, leaf.type):
            return None
        for source in sources:
            if any(leaf.slots.get(slot, scalar) != scalar for slot, scalar in source.slots.items()):
                return self.mismatch(source, leaf)
        if absent := leaf.slots.keys() - {slot for source in sources for slot in source.slots}:
            return self.mismatch(first, leaf) if aligned and len(sources) == 1 else self.missing(leaf, min(absent))

        # From here on every component of the input is there, with the right type.
        for source in sources:
            if not self.wanted.issuperset(source.slots):
                return self.partial(source, leaf, sources)
        return _regrouped(sources, leaf)

    def partial(self, source: Leaf, leaf: Leaf, sources: list[Leaf]) -> Finding | None:
        """Judge an input that takes part of an output whose rest nothing takes."""
        given, taken, aligned = source.type, leaf.type, source.start == leaf.start
        if isinstance(given, Vector):
            if not self.maintenance4:
                hint = (
                    "Give both the same type, or target vulkan1.3 and enable `maintenance4`, "
                    "with which an input vector may be shorter than its output."
                )
                return self.mismatch(source, leaf, hint)
            if aligned and isinstance(taken, Vector):
                return None
            if aligned and isinstance(taken, Scalar):
                why = "`maintenance4` only lets a vector feed a shorter vector, though drivers accept this."
                return _partial(source, leaf, f"{why} {_SAME_TYPE}")
            return _regrouped(sources, leaf)
        if aligned and _is_prefix(leaf, source):
            return _partial(source, leaf, "Vulkan wants equal lengths, though drivers accept this. Make them equal.")
        if isinstance(given, Array | Matrix) and source.varying.semantic and leaf.varying.semantic:
            # Each element or row has a semantic of its own, by which Direct3D lets an input take it.
            locations = {slot // 4 for slot in leaf.slots}
            if self.maintenance4 or all(slot in self.wanted for slot in source.slots if slot // 4 in locations):
                return _partial(source, leaf, f"Vulkan wants equal types, though drivers accept this. {_SAME_TYPE}")
        return self.mismatch(source, leaf)

    def grouping(self, leaf: Leaf, source: Leaf) -> Finding | None:
        """Judge the blocks or structs around an input and its output, which themselves match."""
        if leaf.position and source.position and (extra := self.spare.get(id(source.root))):
            return Finding(
                "error",
                "type-mismatch",
                f"{source.unit} outputs {_whole(source)} with the member {extra}, "
                f"which {_whole(leaf)} of {leaf.unit} lacks",
                (Subject(leaf.unit.shader, leaf.path[:1], role="input"), extra.subject("the output's member")),
                "Blocks and structs match only as a whole. Give both the same members, in the same order.",
            )
        return None if leaf.position == source.position else _regrouped([source], leaf)

    def mismatch(self, source: Leaf, leaf: Leaf, hint: str = _SAME_TYPE) -> Finding:
        whole = shapes.Side((), source.type), shapes.Side((), leaf.type)
        given, taken = shapes.difference(source.type, leaf.type) or whole
        output, input = str(source), str(leaf)
        if isinstance(shapes.innermost(source.type), Struct):
            output = shapes.describe(source.unit, dotted(source.path), given, taken)
            input = shapes.describe(leaf.unit, dotted(leaf.path), taken, given)
        there = "there" if source.start == leaf.start else f"at {leaf.place}"
        if source.path[-1] != leaf.path[-1] and (namesake := _namesake(leaf, self.outputs)):
            hint = f"Stages are paired by location, not by name: {source.unit} has {namesake} at {namesake.place}."
        return Finding(
            "error",
            "type-mismatch",
            f"{source.unit} outputs {output} at {source.place}, but {leaf.unit} expects {input} {there}",
            (leaf.subject(members=taken.path), source.subject("the output", given.path)),
            hint,
        )

    def missing(self, leaf: Leaf, slot: int, earlier: Sequence[Leaf] = ()) -> Finding:
        there = "there" if slot == leaf.start else f"at {place(slot)}"
        message = f"{leaf.unit} expects {leaf} at {leaf.place}, but {self.producer} has no output {there}"
        other = Subject(self.producer.shader, note=f"{self.producer}")
        hint = f"Add the output to {self.producer}, or remove the input."
        if namesake := _namesake(leaf, self.outputs):
            other = namesake.subject(f"the output of that name is at {namesake.place}")
            hint = "Stages are paired by location and component, not by name. Give both the same."
        elif namesake := _namesake(leaf, earlier):
            hint = f"An output reaches only the next stage. Make {self.producer} pass on {namesake} of {namesake.unit}."
        if not leaf.varying.read:
            message += "; the input is unread and can be deleted"
            hint = "Vulkan wants an output for every input that is declared, read or not."
        return Finding("error", "missing-output", message, (leaf.subject(), other), hint)


def _namesake(leaf: Leaf, outputs: Sequence[Leaf]) -> Leaf | None:
    name = leaf.path[-1]
    return next((other for other in outputs if name and other.path[-1] == name), None)


def _qualifiers(source: Leaf, leaf: Leaf) -> Finding | None:
    given, taken = ({_QUALIFIERS[d] for d in side.decorations if d in _QUALIFIERS} for side in (source, leaf))
    if given == taken:
        return None
    word = max(given ^ taken)  # `invariant` sorts first, so the graver difference wins.
    has, lacks = (source, leaf) if word in given else (leaf, source)
    message = (
        f"{has.role} {has} of {has.unit} is `{word}`, "
        f"but {lacks.role} {lacks} of {lacks.unit}, at the same location, is not"
    )
    subjects = (leaf.subject(), source.subject("the output"))
    if word == "invariant" and has is source:
        hint = "Vulkan wants it on both sides or on neither, though drivers accept this."
        return Finding("warning", "invariant-output", message, subjects, hint)
    return Finding("error", "qualifier-mismatch", message, subjects, f"Make both `{word}`, or neither.")


def _is_prefix(leaf: Leaf, source: Leaf) -> bool:
    given, taken = source.type, leaf.type
    return isinstance(given, Array) and isinstance(taken, Array) and not shapes.difference(given.element, taken.element)


def _whole(leaf: Leaf) -> str:
    return leaf.unit.declare(leaf.root.type, leaf.root.name)


def _partial(source: Leaf, leaf: Leaf, hint: str) -> Finding:
    message = f"{source.unit} outputs {source} at {source.place}, of which {leaf.unit} takes only {leaf}"
    return Finding("warning", "partial-input", message, (leaf.subject(), source.subject("the output")), hint)


def _regrouped(sources: list[Leaf], leaf: Leaf) -> Finding:
    return Finding(
        "warning",
        "regrouped-varying",
        f"{leaf.unit} takes {leaf} at {leaf.place} from {listing(map(str, sources))} of {sources[0].unit}, "
        "which groups the components differently",
        (leaf.subject(), *(source.subject("the output") for source in sources[:4])),
        "Vulkan wants equivalent types, though drivers accept this. Declare both sides alike.",
    )
