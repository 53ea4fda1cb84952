"""One stage of the program being checked, and the words in which a rule speaks of it."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from shaderpipe.config.settings import Program
from shaderpipe.reflect.model import EntryPoint, Variable
from shaderpipe.reflect.spelling import spell
from shaderpipe.reflect.types import Array, Struct, Type
from shaderpipe.spirv.stage import Stage
from shaderpipe.stages.validate.finding import Subject

# The stages that can directly follow each one, nearest first.
_FOLLOWERS = {
    Stage.VERTEX: (Stage.TESS_CONTROL, Stage.TESS_EVALUATION, Stage.GEOMETRY, Stage.FRAGMENT),
    Stage.TESS_CONTROL: (Stage.TESS_EVALUATION,),
    Stage.TESS_EVALUATION: (Stage.GEOMETRY, Stage.FRAGMENT),
    Stage.GEOMETRY: (Stage.FRAGMENT,),
    Stage.MESH: (Stage.FRAGMENT,),
}


class Unit(NamedTuple):
    shader: int
    entry: EntryPoint
    stage: Stage
    language: Literal["glsl", "hlsl", "slang"]
    tag: str
    """What tells it from the program's other stages of its kind, if it has any."""

    def __str__(self) -> str:
        return f"the {stage_noun(self.stage)} stage{self.tag}"

    def declare(self, type: Type, name: str) -> str:
        """A declaration as this stage's author would write it, quoted: `vec3 normals[4]`."""
        lengths = ""
        while isinstance(type, Array):
            lengths += f"[{'' if type.length is None else type.length}]"
            type = type.element
        spelling = spell(type, self.language)
        return f"`{spelling} {name}{lengths}`" if name and name != spelling else f"`{spelling}{lengths}`"

    def variables(self, storage: str) -> list[Variable]:
        return [variable for variable in self.entry.variables if variable.storage == storage]

    def subject(self, variable: Variable, note: str = "", members: tuple[str, ...] = ()) -> Subject:
        struct = variable.type.name if isinstance(variable.type, Struct) else ""
        return Subject(self.shader, (variable.name, *members), note, alias=struct)

    def mode(self, *names: str) -> tuple[str, tuple[int, ...]] | None:
        """Whichever of these execution modes is set, with its operands."""
        for mode in self.entry.modes:
            if mode[0] in names:
                return mode
        return None


def units_of(program: Program, entries: Sequence[EntryPoint]) -> list[Unit]:
    stages = [shader.stage for shader in program.shaders]
    units = []
    for index, (shader, entry) in enumerate(zip(program.shaders, entries, strict=True)):
        tag = ""
        if stages.count(shader.stage) > 1:
            tag = f" ({shader.file if shader.entry == 'main' else shader.entry})"
        language = entry.language if shader.language in ("spirv", "dxbc") else shader.language
        units.append(Unit(index, entry, shader.stage, language, tag))
    return units


def find(units: Iterable[Unit], stage: Stage) -> Unit | None:
    for unit in units:
        if unit.stage is stage:
            return unit
    return None


def hops(units: Sequence[Unit]) -> Iterator[tuple[Unit, Unit]]:
    """Each stage with the one that it feeds. Stages on either side of a missing tessellation stage never meet."""
    present = {unit.stage: unit for unit in reversed(units)}
    for stage, followers in _FOLLOWERS.items():
        if stage in present:
            follower = next((follower for follower in followers if follower in present), None)
            if follower and (stage, follower) != (Stage.VERTEX, Stage.TESS_EVALUATION):
                yield present[stage], present[follower]


def stage_noun(stage: Stage) -> str:
    return stage.value.replace("_hit", "-hit").replace("_", " ")


def listing(items: Iterable[str], most: int = 8) -> str:
    """As in "a, b and c", without repeats, and cut short if it is long."""
    words = list(dict.fromkeys(items))
    if len(words) > most:
        words[most - 1 :] = [f"{len(words) - most + 1} more"]
    return words[0] if len(words) == 1 else f"{', '.join(words[:-1])} and {words[-1]}"


def article(noun: str) -> str:
    return f"{'an' if noun[0] in 'aeio' else 'a'} {noun}"


def dotted(path: Iterable[str]) -> str:
    return ".".join(filter(None, path))
