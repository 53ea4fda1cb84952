"""Pastes includes into one text for a compiler that has no include handler.

`#if` is left to the compiler, so we never know which includes are live. One that is missing, or that may be wasteful
to paste (a cycle, a guarded header seen before), becomes a trap: an `#error` that fires only in a live branch. The
caller hands the log to `spring`, which either reports the trap or pastes that include the next time.
"""

from __future__ import annotations

import functools
import os
import re
from collections import Counter
from itertools import accumulate
from typing import NamedTuple

from shaderpipe.config.settings import Limits
from shaderpipe.diagnostics import Diagnostic, Related
from shaderpipe.source.sources import Sources, too_deep, too_large
from shaderpipe.source.tokens import Directive, blank_comments, directives

# Random, so that no `#error` of a user is taken for a trap. It never reaches a module.
TRAP = f"shaderpipe_trap_{os.urandom(4).hex()}_"

# How much text we paste a second time on the chance that it is live. Below this, skipping beats compiling again.
_SPARE_BYTES = 256 * 1024
# Each include counts as at least this much, so that a bomb of empty files meets the limit too.
_LEAST_BYTES = 256
# glslang refuses conditions nested deeper than this even in text that it skips.
_DEEPEST_CONDITION = 63
_LARGEST_KEPT = 1 << 20


class Refused(Exception):
    def __init__(self, diagnostic: Diagnostic) -> None:
        self.diagnostic = diagnostic


class _File(NamedTuple):
    text: bytes
    directives: list[Directive]
    guard: bytes | None
    """The macro that empties the whole file when it is defined."""
    once: bool
    deepest: int
    """How deeply its conditions nest."""


class _Site(NamedTuple):
    """An include, with the includes that led to it."""

    file: str
    directive: Directive
    parent: _Site | None
    identity: tuple[int, ...]
    """The offset of each of those, which is the same in every expansion."""

    def chain(self) -> list[_Site]:
        sites = [self]
        while parent := sites[-1].parent:
            sites.append(parent)
        return sites


@functools.lru_cache(1024)
def label(name: str) -> str:
    """A file's name as `#line` can hold it."""
    return re.sub(r'["\x00-\x1f]', "?", name.encode(errors="replace").decode())


class Expander:
    def __init__(self, sources: Sources, defines: tuple[tuple[str, str], ...], limits: Limits) -> None:
        self._sources = sources
        self._defines = b"".join(f"#define {name} {value}\n".encode() for name, value in defines)
        self._limits = limits
        self._files: dict[str, _File] = {}
        self._wanted: set[tuple[int, ...]] = set()
        self._sprung: Counter[str] = Counter()
        self._spare_unguarded = _SPARE_BYTES
        self._line_bias = 0
        self._traps: list[_Site] = []

    def expand(self) -> bytes:
        root = self._sources.root
        text = self._sources.files[root]
        if not self._defines and b"include" not in text:
            return text
        if self._certain_size(root, {}, 0) > self._limits.source_mib << 20:
            raise self._too_large()
        self._parts: list[bytes] = []
        self._traps = []
        self._open: list[str] = []
        self._pasted: set[str] = set()
        self._certain: set[str] = set()
        self._size = 0
        self._repeated = {True: 0, False: 0}
        self._paste(root, None, certain=True, conditions=0)
        return b"".join(self._parts)

    def spring(self, log: str) -> bool:
        """Learn from a compiler's log whether a trap's branch is live. Raises Refused if that is an error."""
        fired = re.search(rf"{TRAP}(\d+)", log)
        if fired is None:
            return False
        site = self._traps[int(fired[1])]
        name = site.directive.header_name
        if name is None:
            raise self._error(site, "compile-error", '#include expects "file" or <file>', None)
        target = self._sources.includes.get((site.file, name))
        if target is None:
            folders = [site.file.rpartition("/")[0] or "."] * (name[0] == '"') + list(self._sources.include_dirs)
            searched = f"looked in {', '.join(folders)}; " if folders else ""
            hint = f"{searched}add its folder to `include_dirs` under [compile]"
            raise self._error(site, "missing-file", f"cannot find the include {name}", hint)
        chain = site.chain()
        if len(chain) > self._limits.include_depth:
            fault = too_deep(site.file, site.directive.line, self._limits.include_depth)
            if any(link.file == target for link in chain):
                fault = fault._replace(hint=f"{target} includes itself; give it an include guard or `#pragma once`")
            raise self._error(site, fault.code, fault.message, fault.hint)
        self._wanted.add(site.identity)
        self._sprung[target] += 1
        file = self._file(target)
        if file.guard is None:
            self._spare_unguarded *= 16
        elif self._sprung[target] > 2 and not file.once:
            # Its macro does not stay defined, and a compile for each time that it is included would never end.
            self._files[target] = file._replace(guard=None)
        return True

    def _paste(self, name: str, parent: _Site | None, certain: bool, conditions: int) -> None:
        """`certain` if the text will surely be compiled; `conditions` is how many `#if` are open around it."""
        file, add = self._file(name), self._parts.append
        self._size += max(len(file.text), _LEAST_BYTES)
        if self._size > self._limits.source_mib << 20:
            raise self._too_large()
        once = file.guard if file.once and name in self._pasted else None
        self._open.append(name)
        self._pasted.add(name)
        if certain:
            self._certain.add(name)
        if parent:
            add((b"#ifndef %s\n" % once if once else b"") + self._line(1, name))
        guards = file.guard is not None and not file.once
        position, depth, shifted = 0, 0, False
        for directive in file.directives:
            word = directive.name
            depth += directive.nesting
            if word == b"include":
                add(file.text[position : directive.start])
                site = _Site(name, directive, parent, (*(parent.identity if parent else ()), directive.start))
                self._include(site, certain and depth <= guards, conditions + depth + bool(once))
                shifted = True
            elif word == b"pragma" and directive.argument == b"once":
                add(file.text[position : directive.start] + b"#define %s\n" % (file.guard or b""))
            elif word == b"version" and not parent and not depth:
                add(file.text[position : directive.end] + b"\n" + self._defines)
                # Before version 330, `#line` numbers its own line and not the next.
                self._line_bias = bool(re.match(rb"1[0-9]0\b(?!\s*es)", directive.argument))
            elif shifted and word in (b"else", b"elif", b"endif"):
                # A `#line` in a skipped branch is skipped too.
                add(file.text[position : directive.end] + b"\n")
            else:
                continue
            add(self._line(directive.next_line, name))
            position = directive.end + 1
        # Two line feeds, in case the file ends with a backslash.
        add(file.text[position:] + b"\n\n" + (b"#endif\n" if once else b""))
        self._open.pop()

    def _include(self, site: _Site, certain: bool, conditions: int) -> None:
        target = self._sources.includes.get((site.file, site.directive.header_name or ""))
        if target is not None and self._worth_pasting(target, site, conditions):
            self._paste(target, site, certain, conditions)
            return
        trap = b"#error %s%d\n" % (TRAP.encode(), len(self._traps))
        guard = target and self._file(target).guard
        self._parts.append(b"#ifndef %s\n%s#endif\n" % (guard, trap) if guard else trap)
        self._traps.append(site)
        self._size += _LEAST_BYTES

    def _worth_pasting(self, target: str, site: _Site, conditions: int) -> bool:
        if len(self._open) > self._limits.include_depth:
            return False
        if site.identity in self._wanted:
            return True
        file = self._file(target)
        if conditions + file.deepest >= _DEEPEST_CONDITION:
            return False
        if target not in self._pasted:
            return True
        guarded = file.guard is not None
        if guarded and target in self._certain:
            return False
        if target in self._open and (guarded or self._spare_unguarded == _SPARE_BYTES):
            return False
        self._repeated[guarded] += max(len(file.text), _LEAST_BYTES)
        return self._repeated[guarded] <= (_SPARE_BYTES if guarded else self._spare_unguarded)

    def _certain_size(self, name: str, sizes: dict[str, int], depth: int) -> int:
        """A lower bound on the expansion, from the includes that are under no condition, in linear time."""
        if name not in sizes and depth <= self._limits.include_depth:
            sizes[name] = 0
            file = self._file(name)
            size, conditions = max(len(file.text), _LEAST_BYTES), 0
            for directive in file.directives:
                conditions += directive.nesting
                if directive.name == b"include" and not conditions:
                    target = self._sources.includes.get((name, directive.header_name or ""))
                    if target is not None and self._file(target).guard is None:
                        size += self._certain_size(target, sizes, depth + 1)
            sizes[name] = size
        return sizes.get(name, 0)

    def _file(self, name: str) -> _File:
        if name not in self._files:
            text, included = self._sources.files[name], name != self._sources.root
            file = (_parse_again if len(text) <= _LARGEST_KEPT else _parse)(text, included)
            self._files[name] = file._replace(guard=b"SHADERPIPE_ONCE_%d" % len(self._files)) if file.once else file
        return self._files[name]

    def _line(self, number: int, name: str) -> bytes:
        return f'#line {number - self._line_bias} "{label(name)}"\n'.encode()

    def _error(self, site: _Site, code: str, message: str, hint: str | None) -> Refused:
        callers = dict.fromkeys(Related(link.file, link.directive.line, "included here") for link in site.chain()[1:])
        related = tuple(callers)[:4]
        return Refused(Diagnostic("error", code, message, site.file, site.directive.line, related=related, hint=hint))

    def _too_large(self) -> Refused:
        return Refused(too_large(self._sources.root, self._limits.source_mib))


def _parse(text: bytes, included: bool) -> _File:
    if included and not blank_comments(text + b"\n\n.").endswith(b"."):
        text += b"*/\n#error this file ends inside a comment\n"  # Or it would swallow its includer's code.
    code = blank_comments(text)
    found = directives(code)
    once = any(item.name == b"pragma" and item.argument == b"once" for item in found)
    deepest = max(accumulate(directive.nesting for directive in found), default=0)
    return _File(text, found, _guard(code, found), once, deepest)


# Many shaders have the same headers, and all of a shader's variants the same files.
_parse_again = functools.lru_cache(64)(_parse)


def _guard(code: bytes, found: list[Directive]) -> bytes | None:
    if not found or code[: found[0].start].strip() or code[found[-1].end :].strip():
        return None
    opening = found[0].name + b" " + found[0].argument
    match = re.fullmatch(rb"ifndef (\w+)|if !\s*defined\s*(?:\(\s*(\w+)\s*\)|\s(\w+))", opening)
    depth = 0
    for directive in found[:-1]:
        depth += directive.nesting
        if depth == 0 or (depth == 1 and directive.name in (b"else", b"elif")):
            return None
    if not match or depth != 1 or found[-1].name != b"endif":
        return None
    macro = match[match.lastindex or 0]
    return macro if any(item.name == b"define" and item.argument.split()[:1] == [macro] for item in found) else None
