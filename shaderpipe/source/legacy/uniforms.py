"""Moves loose uniforms into blocks, and samplers out of structs."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Sequence
from itertools import chain, count
from typing import NamedTuple

from shaderpipe.source import outline
from shaderpipe.source.legacy.draft import Draft, View
from shaderpipe.source.legacy.globals import NUMERIC, OPAQUE, Global, Variable

BLOCK = "a uniform block"
_SAMPLERS = "its samplers outside structs"
_NOT_DATA = re.compile(rf"{OPAQUE.pattern}|atomic_uint|accelerationStructure\w*|tensor\w*")


class _Loose(NamedTuple):
    view: View
    declared: Global
    variable: Variable

    @property
    def shape(self) -> tuple[str, tuple[str, ...]]:
        return self.declared.type, self.variable.dimensions


def name_structs(draft: Draft) -> None:
    """`uniform struct { ... } light;` becomes two declarations, since a block cannot declare a struct."""
    for view in draft.failed():
        for each in (each for each in view.globals if each.is_struct and each.storage == "uniform" and each.variables):
            code, first = view.code[each.file], each.variables[0].name
            name = each.block if each.block != "struct" else draft.unused_name(f"{first[0].upper()}{first[1:]}Data")
            start, end = code.index("struct", each.start), code.rindex("}", each.start, each.end) + 1
            draft.edit(
                each.file, each.start, start + len("struct"), "struct" + f" {name}" * (name != each.block), BLOCK
            )
            draft.edit(each.file, end, each.end, f";\nuniform {name} {', '.join(map(str, each.variables))};", BLOCK)


def free_samplers(draft: Draft) -> None:
    """`material.diffuse` becomes `material_diffuse`, since a block cannot hold a sampler."""
    for view in draft.failed():
        for declared in (each for each in view.globals if each.storage == "uniform" and each.type in view.structs):
            struct = view.structs[declared.type]
            samplers = [each for each in struct.members if OPAQUE.fullmatch(each.type)]
            if not samplers:
                continue
            has_more = len(samplers) < len(struct.members)
            for each in samplers if has_more else [struct]:
                draft.replace(each, (), _SAMPLERS)
            lines = [declared.alone(one, {}) for one in declared.variables if has_more]
            for one in declared.variables:
                for sampler, member in ((each, member) for each in samplers for member in each.variables):
                    name = draft.unused_name(f"{one.name}_{member.name}")
                    lines.append(f"uniform {sampler.alone(Variable(name, one.dimensions + member.dimensions), {})}")
                    index = r"((?:\s*\[(?:[^\[\]]|\[[^\[\]]*\])*\])*)"
                    for file, use in view.find(rf"(?<![\w.]){one.name}{index}\s*\.\s*{member.name}\b"):
                        draft.edit(file, *use.span(), name + use[1], _SAMPLERS)
            draft.replace(declared, lines, _SAMPLERS)


def gather(draft: Draft) -> None:
    """The stages of a pipeline get one block, written alike in each, for all that each of them can declare."""
    files: dict[str, dict[tuple[int, str], _Loose]] = {}
    readers: dict[str, dict[View, int]] = {}
    for number, pipeline in enumerate(draft.pipelines):
        for view in pipeline:
            for file in view.code:
                readers.setdefault(file, {})[view] = number
            for declared, one in view.variables("uniform") if view.failed else ():
                if not _NOT_DATA.fullmatch(view.macros.get(declared.type, declared.type)):
                    files.setdefault(declared.file, {})[declared.start, one.name] = _Loose(view, declared, one)
    # Files that always run together can share a block. A header has its own, or an includer would declare it twice.
    groups: dict[object, list[_Loose]] = {}
    for file, loose in files.items():
        is_root = all(view.root == file for view in readers[file])
        groups.setdefault(frozenset(readers[file].values()) if is_root else file, []).extend(
            loose[key] for key in sorted(loose, key=lambda key: key[0])
        )
    blocks = _Blocks(draft)
    for group in groups.values():
        numbers = readers[group[0].declared.file].values()
        blocks.add(group, [view for number in sorted(set(numbers)) for view in draft.pipelines[number]])


class _Blocks:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._names = {each.block for pipeline in draft.pipelines for view in pipeline for each in view.globals}
        self._written: set[tuple[str, int]] = set()

    def add(self, group: list[_Loose], views: Sequence[View]) -> None:
        """`views` are all the stages that these uniforms run with."""
        rest = self._adopt(group, views)
        files = {each.declared.file for each in rest}
        taken = {name for view in views if files & view.code.keys() for name in _other_names(view, files)}
        shapes = {each.variable.name: each.shape for each in rest}
        taken |= {each.variable.name for each in rest if shapes[each.variable.name] != each.shape}
        # Any other needs a struct or a constant from its file, or has a name that means something else in another.
        awkward = {
            each.declared[:2]
            for each in rest
            if each.variable.name in taken
            or not NUMERIC.fullmatch(each.declared.type)
            or not all(map(str.isdigit, each.variable.dimensions))
        }
        common = [each for each in rest if each.declared[:2] not in awkward]
        if awkward and len({each.declared.file for each in common}) < 2:
            common = []
        if common:
            self._hoist(common, self._block(common, ""))
        for run in _runs([each for each in rest if each not in common]):
            last = run[-1]
            for each in (each for each in run if each.declared.start != last.declared.start):
                self._draft.replace(each.declared, (), BLOCK)
            self._write(last.declared, self._block(run, last.view.stage if len(views) > 1 else ""))

    def _adopt(self, group: list[_Loose], views: Sequence[View]) -> list[_Loose]:
        """Where a stage has been changed already, the others copy its block. Returns what is in no such block."""
        for block in (each for view in views for each in view.globals if each.storage == "uniform" and each.block):
            shapes = {one.name: (each.type, one.dimensions) for each in block.members for one in each.variables}
            fitting = [
                each
                for each in group
                if all(shapes.get(one.name) == (each.declared.type, one.dimensions) for one in each.declared.variables)
            ]
            if block.variables or "push_constant" in block.layout:
                continue
            for file in dict.fromkeys(each.declared.file for each in fitting):
                own = [each for each in fitting if each.declared.file == file]
                if any(each.block == block.block for each in own[0].view.globals):
                    for each in own:
                        self._draft.replace(each.declared, (), BLOCK)
                elif all(NUMERIC.fullmatch(each.type) for each in block.members) and not (
                    shapes.keys() & _other_names(own[0].view, {file})
                ):
                    self._hoist(own, self._draft.texts[block.file][block.start : block.end])
                else:
                    continue
                group = [each for each in group if each not in own]
        return group

    def _hoist(self, members: list[_Loose], block: str) -> None:
        """In each file, it goes where the first of them is, or before the conditions that this is under."""
        placed: set[str] = set()
        for view, declared, _ in members:
            if declared.file not in placed:
                placed.add(declared.file)
                conditions = view.condition_at(declared.file, declared.start)
                if conditions and declared.file != view.root and conditions[0] is view.directives[declared.file][0]:
                    del conditions[0]  # An include guard.
                if not conditions:
                    self._write(declared, block)
                    continue
                self._draft.edit(declared.file, conditions[0].start, conditions[0].start, block + "\n", BLOCK)
            if (declared.file, declared.start) not in self._written:
                self._draft.replace(declared, (), BLOCK)

    def _write(self, declared: Global, block: str) -> None:
        self._written.add((declared.file, declared.start))
        comment = _comment(self._draft, declared)
        self._draft.replace(declared._replace(end=declared.end + len(comment)), [block], BLOCK)

    def _block(self, members: list[_Loose], stage: str) -> str:
        stem = posixpath.basename(members[0].declared.file).rpartition(".")[0]
        words = re.findall(r"[A-Za-z][A-Za-z0-9]*", f"{stem} {stage}")
        base = "".join(word[0].upper() + word[1:] for word in dict.fromkeys(words)) + "Uniforms"
        name = next(each for each in chain([base], (f"{base}{n}" for n in count(2))) if each not in self._names)
        self._names.add(name)
        rows: dict[str, str] = {}
        for _, declared, one in members:
            precision = [word for word in declared.qualifiers if word in ("lowp", "mediump", "highp")]
            comment = f"// The game must set it; it was {one.value}" if one.value else _comment(self._draft, declared)
            rows.setdefault(one.name, " ".join(("   ", *precision, declared.type, f"{one};", comment.strip())).rstrip())
        return "\n".join((f"uniform {name} {{", *rows.values(), "};"))


def _comment(draft: Draft, declared: Global) -> str:
    found = re.compile(r"[ \t]*//.*").match(draft.texts[declared.file], declared.end)
    return found[0] if found else ""


def _other_names(view: View, files: set[str]) -> set[str]:
    """What a stage declares or calls in any branch, apart from the loose uniforms of some files."""
    names = set(view.macros)
    for file in view.code:
        code = outline.code_of(view.whole[file])
        names.update(re.findall(r"(\w+)\s*\(", code))
        names.update(each.decode() for each in re.findall(rb"#\s*define\s+(\w+)", view.whole[file]))
        for statement in outline.statements(file, code):
            words = re.findall(r"\w+", statement.head)
            is_plain = statement.body_end == statement.head_end or "=" in outline.flatten(statement.head)
            if file in files and is_plain and "uniform" in words and not any(map(OPAQUE.fullmatch, words[:-1])):
                continue
            for each in outline.declarations(statement):
                names.add(each.name)
                members = statement.members() if each.kind == "block" else ()
                names.update(one.name for member in members for one in outline.declarations(member))
    return names


def _runs(members: list[_Loose]) -> Iterator[list[_Loose]]:
    """Those that can wait for the last of them: they are under the same conditions, and nothing between uses one."""
    run: list[_Loose] = []
    for each in members:
        if run:
            (view, last, _), file = run[-1], each.declared.file
            between = set(re.findall(r"\w+", view.code[last.file][last.end : each.declared.start]))
            if (
                last.file != file
                or view.condition_at(file, last.start) != view.condition_at(file, each.declared.start)
                or not between.isdisjoint(one.variable.name for one in run)
                or "include" in between
            ):
                yield run
                run = []
        run.append(each)
    if run:
        yield run
