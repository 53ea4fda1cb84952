"""Groups the compiles of a build into the tables of a config, saying once what most of them share."""

import os
import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from shaderpipe.config.settings import Options
from shaderpipe.coordinator.walk import split_name
from shaderpipe.migrate.axes import Family, Macros, common_start, families
from shaderpipe.migrate.model import Compile
from shaderpipe.spirv.stage import Stage

Table = dict[str, Any]
_DEFAULTS: Table = {key: getattr(Options(), key) for key in ("target", "optimize", "debug", "language")}
_DEFAULTS["glsl.compiler"] = Options().glsl.kind
# A program cannot take these back, as its own are joined to them.
_JOINED = ("include_dirs", "register_shifts")
_FEWEST_FOR_A_PATTERN = 3
_STAGE_WORD = re.compile(r"[._-](?:vert|frag|geom|tes[ce]|mesh|task|[vfpghdma]s|vertex|pixel|fragment)$", re.IGNORECASE)


class Config(NamedTuple):
    compile: Table
    programs: dict[str, Table]
    exclude: list[str]


def config_of(compiles: Sequence[Compile], root: str) -> Config:
    shared, defines = _shared_options(compiles), dict(compiles[0].defines)
    for each in compiles:
        defines = {name: text for name, text in defines.items() if each.defines.get(name) == text}
    outputs = _below_one_folder([each.output for each in compiles])
    names = _below_one_folder([each.file for each in compiles])
    groups: dict[str, list[Compile]] = {}
    for each in compiles:
        own = {name: text for name, text in each.defines.items() if name not in defines}
        key = repr((each.file, each.stage, each.entry, each.options))
        groups.setdefault(key, []).append(each._replace(output=outputs[each.output], defines=own))
    programs: dict[str, Table] = {}
    for first, *others in groups.values():
        options = {key: value for key, value in first.options.items() if value != shared.get(key, _default(key, value))}
        for family in families({each.output: each.defines for each in (first, *others)}):
            base = _name(names[first.file]) + f"_{first.entry}" * bool(first.entry)
            name = next(name for n in range(1, len(compiles) + 2) if (name := base + f"_{n}" * (n > 1)) not in programs)
            programs[name] = _table(first, family, options)
    config = Config(shared | ({"defines": _typed(defines)} if defines else {}), programs, [])
    _make_patterns(config, root)
    return config


def pipelines(compiles: Sequence[Compile]) -> Iterator[list[Compile]]:
    """The stages that seem to belong together: a vertex or a mesh stage and a fragment stage of one name."""
    groups: dict[str, dict[Stage, Compile]] = {}
    for each in compiles:
        stem, named, _ = split_name(each.file)
        if (stage := each.stage or named) and stage.pipeline == "graphics":
            groups.setdefault(_STAGE_WORD.sub("", stem), {}).setdefault(stage, each)
    for stages in groups.values():
        if Stage.FRAGMENT in stages and (Stage.VERTEX in stages) != (Stage.MESH in stages):
            yield [stages[stage] for stage in Stage if stage in stages]


def stage_table(compile: Compile) -> Table:
    fields = {"file": compile.file, "stage": compile.stage and compile.stage.value, "entry": compile.entry}
    return {key: value for key, value in fields.items() if value}


def _default(key: str, like: object) -> object:
    return _DEFAULTS.get(key, type(like)())


def _shared_options(compiles: Sequence[Compile]) -> Table:
    shared = {}
    for key in dict.fromkeys(key for each in compiles for key in each.options):
        values = {repr(each.options[key]): each.options[key] for each in compiles if key in each.options}
        commonest = Counter(repr(each.options[key]) for each in compiles if key in each.options).most_common(1)[0][0]
        if values[commonest] != _default(key, values[commonest]) and (len(values) == 1 or key not in _JOINED):
            shared[key] = values[commonest]
    return shared


def _below_one_folder(paths: list[str]) -> dict[str, str]:
    """Each path, less the folders that all of them start with."""
    common = len(common_start([path.split("/")[:-1] for path in paths]))
    below = {path: (part for part in path.split("/")[common:] if part not in ("", "..")) for path in paths}
    return {path: "/".join(parts).replace(":", "") for path, parts in below.items()}


def _name(file: str) -> str:
    stem, stage, _ = split_name(file)
    return f"{stem}_{stage.extension}" if stage else stem or file


def _typed(macros: Macros) -> Table:
    return {name: _value(text) for name, text in macros.items()}


def _value(text: str) -> int | str:
    return int(text) if re.fullmatch(r"0|-?[1-9]\d{0,15}", text) else text


def _table(first: Compile, family: Family, options: Table) -> Table:
    table: Table = {"stages": [stage_table(first) | {"output": family.output}]}
    if (first.stage or split_name(first.file)[1]) is not Stage.COMPUTE:
        table["partial"] = True
    table |= options | ({"defines": _typed(family.defines)} if family.defines else {})
    variants: Table = {
        name: [*map(_value, values)] if values else "ifdef" for name, values in family.macro_axes.items()
    }
    variants |= {axis: {name: _typed(each) for name, each in rows.items()} for axis, rows in family.named_axes.items()}
    return table | ({"variants": variants} if variants else {})


def _make_patterns(config: Config, root: str) -> None:
    """Programs that differ only in the stem of their file become one, if the folder's other files can be kept out."""
    alike: dict[tuple[str, str, str], list[str]] = {}
    tables = {}
    for name, table in config.programs.items():
        (stage,) = table["stages"]
        folder, file = posixpath.split(stage["file"])
        stem = _STAGE_WORD.sub("", split_name(file)[0])
        parts = [posixpath.split(each) for each in (name, stage["output"])]
        if stem and "variants" not in table and all(base.startswith(stem) for _, base in parts):
            pattern, output, path = (
                posixpath.join(where, "*" + base[len(stem) :]) for where, base in (*parts, (folder, file))
            )
            general = table | {"stages": [stage | {"file": path, "output": output}]}
            alike.setdefault(key := (pattern, path, repr(general)), []).append(name)
            tables[key] = general
    built = {table["stages"][0]["file"] for table in config.programs.values()}
    overriding: set[str] = set()
    for key, group in alike.items():
        (pattern, path, _), names = key, [name for name in group if name not in overriding]
        files = os.listdir(os.path.join(root, posixpath.dirname(path)))
        end = path.rpartition("*")[2]
        stems = sorted(each.removesuffix(end) for each in files if each.endswith(end))
        # A program that is declared by name takes the place of the pattern's.
        named = {stem: pattern.replace("*", stem) for stem in stems}
        strays = [path.replace("*", stem) for stem in stems if named[stem] not in config.programs]
        worth_it = len(names) >= _FEWEST_FOR_A_PATTERN + len(strays)
        if worth_it and pattern not in config.programs and built.isdisjoint(strays):
            for name in names:
                del config.programs[name]
            config.programs[pattern] = tables[key]
            config.exclude.extend(strays)
            overriding.update(named.values())
