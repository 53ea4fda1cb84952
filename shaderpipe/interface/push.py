"""Push constants: the ranges of the pipeline layout, and the updates that send each block."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from shaderpipe.config.settings import Program
from shaderpipe.interface.blocks import Block, Declaration, merge, record_of
from shaderpipe.interface.descriptors import STAGE_BITS
from shaderpipe.interface.hosttypes import Record
from shaderpipe.interface.lowering import Lowering
from shaderpipe.reflect.layout import round_up
from shaderpipe.reflect.model import EntryPoint


class Range(NamedTuple):
    stages: int
    offset: int
    size: int


class Push(NamedTuple):
    block: Block
    updates: tuple[Range, ...]
    """One for each call of `vkCmdPushConstants`. The struct starts at byte 0, so offsets index it too."""


def build_push(
    program: Program, entries: Sequence[EntryPoint], lowering: Lowering
) -> tuple[tuple[Range, ...], tuple[Push, ...]]:
    declarations = []
    spans: dict[int, tuple[int, int]] = {}
    for shader, entry in zip(program.shaders, entries, strict=True):
        for constants in entry.push_constants:
            declarations.append(Declaration(constants.type, shader.label, constants.name))
            record = record_of(declarations[-1], lowering, step=4)
            if record or constants.size:
                bit = STAGE_BITS[entry.stage][0]
                start, end = (
                    _span(record)
                    if record
                    else (constants.offset // 4 * 4, round_up(constants.offset + constants.size, 4))
                )
                known = spans.get(bit, (start, end))
                spans[bit] = min(start, known[0]), max(end, known[1])
    stages: dict[tuple[int, int], int] = {}
    for bit, span in spans.items():
        stages[span] = stages.get(span, 0) | bit
    ranges = tuple(Range(mask, start, end - start) for (start, end), mask in sorted(stages.items()))
    blocks = merge(declarations, lowering, "push", step=4)
    return ranges, tuple(Push(block, _updates(block.record, blocks, ranges)) for block in blocks)


def _span(record: Record) -> tuple[int, int]:
    return record.fields[0].offset // 4 * 4, record.size


def _words(record: Record) -> list[tuple[int, int]]:
    return [(field.offset // 4 * 4, round_up(field.offset + field.type.extent, 4)) for field in record.fields]


def _updates(record: Record, blocks: list[Block], ranges: tuple[Range, ...]) -> tuple[Range, ...]:
    """An update names exactly the stages whose ranges hold its bytes, and spares other blocks' members."""
    start, end = _span(record)
    own = _words(record)
    foreign = [span for block in blocks if block.record != record for span in _words(block.record)]
    edges = {start, end, *(edge for each in ranges for edge in (each.offset, each.offset + each.size))}
    if foreign:
        edges.update(edge for span in own + foreign for edge in span)
    updates: list[Range] = []
    for low, high in pairwise(sorted(edge for edge in edges if start <= edge <= end)):
        stages = sum(each.stages for each in ranges if each.offset <= low < each.offset + each.size)
        if not stages or (any(a <= low < b for a, b in foreign) and not any(a <= low < b for a, b in own)):
            continue
        if updates and updates[-1].stages == stages and updates[-1].offset + updates[-1].size == low:
            low = updates.pop().offset
        updates.append(Range(stages, low, high - low))
    return tuple(updates)
