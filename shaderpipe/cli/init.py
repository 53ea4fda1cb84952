"""`shaderpipe init`: writes a short config that describes the shaders in a folder."""

from __future__ import annotations

import json
import keyword
import os
import posixpath
import re
import sys
from argparse import Namespace

from shaderpipe.cli.migrate import migrate
from shaderpipe.cli.render import count, printable, shown_path
from shaderpipe.config import document
from shaderpipe.config.load import load
from shaderpipe.config.resolve import Settings
from shaderpipe.config.settings import Limits, Program, Request
from shaderpipe.coordinator.single import catalogue_of
from shaderpipe.diagnostics import Diagnostic, ShaderpipeError
from shaderpipe.files.disk import absolute
from shaderpipe.files.paths import relative_to
from shaderpipe.files.recorder import Files
from shaderpipe.source.gather import Reader, Search, Unreadable

_TEMPLATE = """\
# Paths are relative to this file.

[project]
name = {name}  # the prefix of generated names
sources = {sources}  # holds {found}
output = "build/shaders"

[compile]
target = "vulkan1.2"  # vulkan1.0 to vulkan1.4
{include_dirs}
# defines = {{ MAX_LIGHTS = 8 }}

[profiles.release]  # shaderpipe build --profile release
optimize = "performance"

# Stages that share a folder and a stem are one program. Declare any other, or one with variants:
# [programs.example]
# stages = {stages}
# variants = {{ SKINNED = [0, 1] }}
"""


def init(arguments: Namespace) -> int:
    root, files = absolute(arguments.path), Files({})
    if not os.path.isdir(root):
        raise ShaderpipeError(Diagnostic("error", "config-error", f"there is no folder {root}"))
    existing = load(root, files)
    if existing.name:
        raise ShaderpipeError(Diagnostic("error", "config-error", "this project already has a config", existing.name))
    if arguments.source:
        return migrate(arguments.source, root, _project_name(root))
    programs = list(catalogue_of(Settings(existing, Request(root)), files).programs.values())
    shaders = [shader.file for program in programs for shader in program.shaders]
    folder = posixpath.commonpath([posixpath.dirname(file) for file in shaders] or [""]) or "."
    includes = _include_dirs(root, programs, files)
    example = max(programs, key=lambda program: len(program.shaders), default=None)
    found = count(len(programs), "program")
    text = _TEMPLATE.format(
        name=_toml(_project_name(root)),
        sources=_toml([folder]),
        found=found,
        include_dirs=f"include_dirs = {_toml(includes)}" if includes else '# include_dirs = ["shaders/include"]',
        stages=_toml(list(dict.fromkeys(s.file for s in example.shaders)) if example else ["a.vert", "b.frag"]),
    )
    with open(os.path.join(root, document.CONFIG_NAME), "xb") as file:
        file.write(text.encode(errors="replace"))
    print(f"Wrote {printable(shown_path(root, document.CONFIG_NAME))} for {found}. Next: shaderpipe build")
    return 0


def _toml(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _project_name(root: str) -> str:
    name = re.sub(r"[^a-z0-9]+", "_", os.path.basename(root).lower()).strip("_")
    usable = name[:1].isalpha() and not keyword.iskeyword(name) and name not in sys.stdlib_module_names
    return name if usable else "shaders"


def _include_dirs(root: str, programs: list[Program], files: Files) -> list[str]:
    """The folders that hold the includes that are not found without them, where only one folder does."""
    reader, missing = Reader(root, files, Limits().source_mib, Limits().include_depth), set()
    for shader in (shader for program in programs for shader in program.shaders):
        try:
            includes = reader.gather(shader.file, Search(shader.language == "glsl"), set()).includes
        except Unreadable:
            continue
        missing |= {name[1:-1] for (_, name), found in includes.items() if found is None and name[0] in '"<'}
    searched = [folder for folder in files.seen if folder.endswith("/")]
    homes = ([folder for folder in searched if os.path.isfile(folder + name)] for name in missing)
    return sorted({relative_to(root, found[0]) for found in homes if len(found) == 1})
