"""Reads a config of ShaderMake: a line for each shader, whose `-D NAME={0,1}` stands for several compiles."""

import itertools
import math
import os
import posixpath
import re

from shaderpipe.config.settings import Limits
from shaderpipe.files.paths import relative_to
from shaderpipe.migrate.model import Build, Compile, Lost
from shaderpipe.spirv.stage import STAGE_BY_PROFILE

_LINE = re.compile(r"\s*([^\s#/]\S*|/[^/\s]\S*)\s+(?:.*\s)?(?:-T|--profile)[ =]\s*\{?(?:[vhdgampc]s|lib)[\s,}]")
_FLAGS = {"-T": "profile", "-E": "entry", "-D": "define", "-O": "optimization", "-o": "output", "-s": "outputSuffix"}
_NOT_HERE = (
    "ShaderMake's own command line is not in this file: carry over its include folders, defines, register shifts and "
    "layout flags by hand"
)
_HASHED = "ShaderMake ends the name of a permutation with a hash, and this config with the values of its macros"


def is_config(text: str) -> bool:
    return any(_LINE.match(line + " ") and not re.search(r"\bdxc\b", line) for line in text.splitlines())


def read(text: str, root: str, folder: str) -> Build:
    build, depth = Build([], [Lost(1, _NOT_HERE)]), 0
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        depth += line.startswith("#if") - line.startswith("#endif")
        if not line or line.startswith(("//", "#")):
            continue
        parts = [part.split(",") if at % 2 else [part] for at, part in enumerate(re.split(r"\{([^{}]*)\}", line))]
        if depth or math.prod(map(len, parts)) > Limits().variants:
            reason = (
                "it is under an #if, which ShaderMake's defines decide" if depth else "it has too many permutations"
            )
            build.lost.append(Lost(number, f"this line was left out: {reason}"))
            continue
        permuted = re.findall(r"(\w+)=\{", line)
        build.lost.extend([Lost(number, _HASHED)] if permuted else ())
        for chosen in itertools.product(*parts):
            _read_line(build, number, "".join(chosen).split(), permuted, root, folder)
    return build


def _read_line(build: Build, number: int, words: list[str], permuted: list[str], root: str, folder: str) -> None:
    source, values, defines = words[0].replace("\\", "/"), {}, {}
    rest = iter(words[1:])
    for word in rest:
        flag, equals, joined = word[2:].partition("=") if word[:2] == "--" else (_FLAGS.get(word[:2], ""), "", word[2:])
        value = joined if joined or equals else next(rest, "")
        if flag == "define":
            name, equals, text = value.partition("=")
            defines[name] = text if equals else "1"
        elif flag in _FLAGS.values():
            values[flag] = value
        else:
            build.lost.append(Lost(number, f"ShaderMake {word} {value}".removesuffix(f" {joined}")))
    path, entry = os.path.normpath(os.path.join(folder, source)), values.get("entry", "main")
    if not os.path.isfile(path):
        return build.lost.append(Lost(number, f"{source} was not found beside the config"))
    stem = posixpath.splitext(source)[0]
    stem = posixpath.join(values["output"], posixpath.basename(stem)) if "output" in values else stem
    stem += f"_{entry}" * (entry != "main") + values.get("outputSuffix", "")
    output = "_".join([stem, *(defines[name] for name in permuted if name in defines)]) + ".spirv"
    options = {"target": "vulkan1.3", "optimize": "none" if values.get("optimization") == "0" else "performance"}
    stage, file = STAGE_BY_PROFILE.get(values.get("profile", "")), relative_to(root, path)
    return build.compiles.append(
        Compile(number, file, stage, None if entry == "main" else entry, output, defines, options)
    )
