"""What preprocessed HLSL declares: its structs, blocks, globals and functions, each with where its parts stand."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from shaderpipe.source import outline
from shaderpipe.source.conditions import value_of
from shaderpipe.source.outline import Statement, flatten

_TYPE = re.compile(r"(?<![\w:])(?:\w++\s*+::\s*+)*+\w++(?=\s*+\Z)")
_NAMES = re.compile(r"(?:^|(?<=,))[^,:=]*?(?<!\w)([A-Za-z_]\w*+)\s*+(?:[:=][^,]*+)?(?=,|\Z)")
_INITIALISER = re.compile(r"=[^,;]*+")
_OPENING = re.compile(r"\s*+\(")
_NAME = re.compile(r"[\w\x80-\xff]*+")
_UP_TO_THE_NEXT = re.compile(r"[^,=]*+")
_BEFORE_A_STATEMENT = re.compile(r"[\s}]*+")
_DIMENSIONS = re.compile(r"(?:\s*+\[(?:[^\[\]]|\[[^\[\]]*+\])*+\])*+")
_SEMANTIC = re.compile(r":\s*+([A-Za-z_]\w*+)(?!\s*+\()")
_AGGREGATE = re.compile(r"\b(struct|class|cbuffer|tbuffer)\b")


class Unknown(Exception):
    """A number is an expression that only a compiler can work out."""


class Variable(NamedTuple):
    """A global, a member, a parameter or a typedef; or a function, as the declaration of its result."""

    name: str
    offset: int
    """Of its name."""
    prefix: str
    """Its attributes and qualifiers, which end where its type starts."""
    type: str
    type_start: int
    dimensions: str
    suffix: str
    """Its semantic, `register` and `packoffset`."""
    end: int

    @property
    def start(self) -> int:
        return self.type_start - len(self.prefix)

    @property
    def base(self) -> str:
        """The name of its type, without a namespace or arguments."""
        return self.type.partition("<")[0].rpartition(":")[2].strip()

    @property
    def element(self) -> str:
        """What a patch or a stream holds: `P` in `InputPatch<P, 3>`. Of any other variable, its type."""
        return re.sub(r"\w+\s*<\s*(\w+).*", r"\1", self.type)

    @property
    def qualifiers(self) -> list[str]:
        return re.findall(r"\w+", flatten(self.prefix))

    @property
    def semantic(self) -> str:
        match = _SEMANTIC.search(self.suffix)
        return match[1] if match else ""

    def attribute(self, name: str) -> re.Match[str] | None:
        """A `[[vk::name]]` in `prefix`. The group is what it has in parentheses."""
        return re.search(rf"\bvk\s*::\s*{name}\b(?:\s*\(((?:[^()]|\((?:[^()]|\([^()]*\))*\))*)\))?", self.prefix)


class Aggregate(NamedTuple):
    """A struct, or a `cbuffer` or `tbuffer`, whose keyword is the type in `head`."""

    head: Variable
    members: list[Variable]
    methods: list[Function]

    @property
    def bases(self) -> list[str]:
        return re.findall(r"(\w+)\s*(?:,|\Z)", self.head.suffix) if self.head.type in ("struct", "class") else []


class Function(NamedTuple):
    result: Variable
    outlined: outline.Declaration

    @property
    def parameters(self) -> list[Variable]:
        return [each for parameter in self.outlined.parameters() for each in _variables(parameter)[:1]]

    @property
    def body(self) -> tuple[int, int]:
        """The offsets of its braces."""
        return self.outlined.statement.head_end, self.outlined.statement.body_end


class Declarations:
    """Namespaces are not told apart."""

    def __init__(self, code: str) -> None:
        self.code = code
        self.structs: dict[str, Aggregate] = {}
        self.blocks: list[Aggregate] = []
        self.typedefs: dict[str, Variable] = {}
        self.globals: list[Variable] = []
        """In order, with the heads of blocks."""
        self.functions: list[Function] = []
        self.prototypes: list[tuple[str, int, int]] = []
        """The name, the start and the end of each."""
        self._ambiguous: set[str] = set()
        self._read(outline.statements("", code), self.globals, self.functions)

    def function(self, name: str) -> Function | None:
        return next((each for each in reversed(self.functions) if each.result.name == name.rpartition(":")[2]), None)

    def number(self, expression: str) -> int:
        """Raises Unknown."""

        def constant(name: str) -> str | None:
            declared = next((each for each in self.globals if each.name == name and "const" in each.qualifiers), None)
            return declared and _run(_INITIALISER, self.code, declared.end)[1:]

        if (value := value_of(expression, constant)) is None:
            raise Unknown
        return value

    def idle(self, entry: Function) -> list[tuple[int, int]]:
        """Where the functions stand that an entry point never names, itself or through others."""
        idle: dict[str, list[Function]] = {}
        for each in self.functions:
            idle.setdefault(each.result.name, []).append(each)
        reached = [*idle.pop(entry.result.name), *(method for each in self.structs.values() for method in each.methods)]
        for function in reached:
            for word in re.findall(r"\w+", self.code[function.result.start : function.body[1]]):
                reached += idle.pop(word, ())
        return [(each.result.start, each.body[1]) for functions in idle.values() for each in functions]

    def aliases(self, variable: Variable) -> list[Variable]:
        """A variable, and then each typedef that its type goes through."""
        chain = [variable]
        while (alias := self.typedefs.get(chain[-1].base)) and alias not in chain:
            chain.append(alias)
        return chain

    def struct_of(self, variable: Variable) -> Aggregate | None:
        name = self.aliases(variable)[-1].base
        return None if name in self._ambiguous else self.structs.get(name)

    def fields(self, struct: Aggregate) -> list[Variable]:
        """Those of its bases first. A base is declared earlier, which rules out a circle."""
        bases = (self.structs[name] for name in struct.bases if name in self.structs)
        inherited = [each for base in bases if base.head.offset < struct.head.offset for each in self.fields(base)]
        return inherited + [each for each in struct.members if "static" not in each.qualifiers]

    def reach(self, variables: Iterable[Variable]) -> list[Variable]:
        """Some variables, and the fields of every struct that their types name, however deep."""
        found = list(variables)
        seen: set[str] = set()
        for each in found:
            for name in {word for alias in self.aliases(each) for word in re.findall(r"\w+", alias.type)} - seen:
                seen.add(name)
                found += self.fields(self.structs[name]) if name in self.structs else ()
                found += [self.typedefs[name]] if name in self.typedefs and name != each.base else ()
        return found

    def outermost(self) -> list[Variable]:
        """Every global and every member of a block, all of which a function can name directly."""
        return [*self.globals, *(member for block in self.blocks for member in block.members)]

    def members(self) -> Iterator[Variable]:
        """Every global, and every member of a struct or a block."""
        yield from self.globals
        yield from (member for each in (*self.structs.values(), *self.blocks) for member in each.members)

    def _read(self, statements: Iterable[Statement], variables: list[Variable], functions: list[Function]) -> None:
        for statement in statements:
            # The brace that closes a namespace is left at the start of the next statement.
            statement = statement._replace(start=statement.start + len(_run(_BEFORE_A_STATEMENT, statement.head, 0)))
            head = flatten(statement.head)
            if re.search(r"\b(?:namespace|using|import|__include|enum)\b", head):
                continue
            if statement.body_end == statement.head_end or "=" in head:
                declared = [each for each in _variables(statement) if each.type not in ("struct", "class")]
                if declared and _run(_OPENING, self.code, declared[0].offset + len(declared[0].name)):
                    self.prototypes.append((declared[0].name, statement.start, statement.end))
                    continue
            elif (found := outline.declarations(statement)) and found[0].kind == "function":
                functions.append(Function(_variable(statement, head, found[0].offset, found[0].offset), found[0]))
                continue
            else:
                declared = self._aggregate(statement, head, found) if found and _AGGREGATE.search(head) else []
            if re.search(r"\btypedef\b", head):
                self.typedefs |= {each.name: each for each in declared}
            else:
                variables += declared

    def _aggregate(self, statement: Statement, head: str, found: list[outline.Declaration]) -> list[Variable]:
        """Gives the instances of a struct, or the head of a block."""
        *instances, last = found
        name = _variable(statement, head, last.offset, last.offset)
        name = name._replace(suffix=self.code[last.offset + len(last.name) : statement.head_end])
        aggregate = Aggregate(name, [], [])
        self._read(statement.members(), aggregate.members, aggregate.methods)
        if name.type in ("cbuffer", "tbuffer"):
            self.blocks.append(aggregate)
            return [name]
        # A struct with no name goes by that of its first instance, or of its typedef.
        key = instances[0].name if instances and name.name in ("struct", "class") else name.name
        if key in self.structs:
            self._ambiguous.add(key)
        self.structs[key] = aggregate
        declared = []
        for each in instances:
            at = self.code.find(each.name, statement.body_end)
            dimensions = _run(_DIMENSIONS, self.code, at + len(each.name))
            declared.append(name._replace(name=each.name, offset=at, type=key, dimensions=dimensions, suffix=""))
        return declared


def _variables(statement: Statement) -> list[Variable]:
    head = flatten(statement.head)
    names = [statement.start + match.start(1) for match in _NAMES.finditer(head.replace("::", "  "))]
    if not names or not head[: names[0] - statement.start].strip():
        return []
    return [_variable(statement, head, names[0], offset) for offset in names]


def _variable(statement: Statement, head: str, first: int, offset: int) -> Variable:
    """`head` is flattened, and `first` is the offset of the statement's first name."""
    code, start = statement.code, statement.start
    name = _run(_NAME, code, offset)
    type = _TYPE.search(head[: first - start])
    type_start = start + type.start() if type else first
    after = offset + len(name)
    dimensions = _run(_DIMENSIONS, code, after)
    stop = after + len(_run(_UP_TO_THE_NEXT, head, after - start))
    # A function's parameters are blank in the head, and its semantic follows them.
    colon = head.find(":", after - start, stop - start)
    suffix = code[start + colon : stop] if colon >= 0 else ""
    return Variable(
        name, offset, code[start:type_start], code[type_start:first].rstrip(), type_start, dimensions, suffix, stop
    )


def _run(pattern: re.Pattern[str], text: str, start: int) -> str:
    """What a pattern that may match nothing takes from there on."""
    match = pattern.match(text, start)
    return match[0] if match else ""
