"""`shaderpipe init`: writes a short config that describes the shaders in a folder."""

from __future__ import annotations

import itertools
import keyword
import os
import posixpath
import re
import sys
from argparse import Namespace
from importlib.util import find_spec

from shaderpipe.cli.migrate import migrate
from shaderpipe.cli.render import Style, count, diagnostics_text, printable, shown_path
from shaderpipe.cli.unused_config import unused_config
from shaderpipe.config import document
from shaderpipe.config.load import load
from shaderpipe.config.resolve import Settings
from shaderpipe.config.settings import DEFAULT_OUTPUT, Limits, Program, Request
from shaderpipe.coordinator.single import catalogue_of
from shaderpipe.coordinator.skipped.notice import skipped_note
from shaderpipe.diagnostics import Diagnostic, ShaderpipeError
from shaderpipe.files.disk import absolute
from shaderpipe.files.paths import relative_to
from shaderpipe.files.recorder import Files
from shaderpipe.migrate import toml
from shaderpipe.source.gather import Reader, Search, Unreadable

# Those of C, of the systems and of the usual libraries, which a folder of experiments may well be named after.
_HEADERS = "assert float limits memory stdio stdlib strings threads windows vulkan webgpu wgpu sdl glad gl raylib"
_TEMPLATE = """\
# Paths are relative to this file.

[project]
name = {name}  # the prefix of generated names
sources = {sources}  # holds {found}
output = {output}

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
    sys.stderr.write(diagnostics_text(unused_config(root, existing, "build", files), root, Style(sys.stderr)))
    if arguments.source:
        return migrate(arguments.source, root, _project_name(root, []))
    settings = Settings(existing, Request(root))
    catalogue = catalogue_of(settings, files)
    programs = list(catalogue.programs.values())
    headers, includes = _includes(root, programs, files)
    # The next build must still see the shaders that it skips, to say so.
    _, skipped = skipped_note(settings, catalogue, files, catalogue.unclaimed.keys() - headers)
    shaders = [*(shader.file for program in programs for shader in program.shaders), *skipped]
    folder = posixpath.commonpath([posixpath.dirname(file) for file in shaders] or [""]) or "."
    example = max(programs, key=lambda program: len(program.shaders), default=None)
    found = count(len(programs), "program")
    text = _TEMPLATE.format(
        name=toml.value(_project_name(root, shaders)),
        sources=toml.value([folder]),
        found=found,
        output=toml.value(DEFAULT_OUTPUT),
        include_dirs=f"include_dirs = {toml.value(includes)}" if includes else '# include_dirs = ["shaders/include"]',
        stages=toml.value(list(dict.fromkeys(s.file for s in example.shaders)) if example else ["a.vert", "b.frag"]),
    )
    with open(os.path.join(root, document.CONFIG_NAME), "xb") as file:
        file.write(text.encode(errors="replace"))
    print(f"Wrote {printable(shown_path(root, document.CONFIG_NAME))} for {found}. Next: shaderpipe build")
    if skipped:
        others = f"{count(len(skipped), 'shader')} with other names, such as {printable(min(skipped))}"
        print(f"It will show the lines to add for {others}.")
    return 0


def _project_name(root: str, shaders: list[str]) -> str:
    """The generated package and header take it, so nothing else that the game can import or include may have it."""
    near = (name for folder in (root, f"{root}/src") if os.path.isdir(folder) for name in os.listdir(folder))
    taken = {re.sub(r"\.(?:py|h)$", "", name.lower()) for name in near}
    taken |= {name.lower() for file in shaders for name in file.split("/")[:-1]}
    taken |= {*keyword.kwlist, *sys.stdlib_module_names, *_HEADERS.split()}
    own = re.sub(r"[^a-z0-9]+", "_", os.path.basename(root).lower()).strip("_")
    own = own if own[:1].isalpha() and own != "shaders" else "game"
    names = itertools.chain((own, f"{own}_shaders"), (f"{own}_shaders{number}" for number in itertools.count(2)))
    return next(name for name in names if name not in taken and not _is_installed(name, root))


def _is_installed(name: str, root: str) -> bool:
    """Under `python -m`, the project's own folder can pass for a package."""
    found = find_spec(name)
    return found is not None and (found.origin is not None or list(found.submodule_search_locations or ()) != [root])


def _includes(root: str, programs: list[Program], files: Files) -> tuple[set[str], list[str]]:
    """The files that are included, and the folders of those that are not found, where only one folder has them."""
    headers: set[str] = set()
    reader, missing = Reader(root, files, Limits().source_mib, Limits().include_depth), set()
    for shader in (shader for program in programs for shader in program.shaders):
        try:
            includes = reader.gather(shader.file, Search(shader.language == "glsl"), set()).includes
        except Unreadable:
            continue
        headers.update(filter(None, includes.values()))
        missing |= {name[1:-1] for (_, name), found in includes.items() if found is None and name[0] in '"<'}
    searched = [folder for folder in files.seen if folder.endswith("/")]
    homes = ([folder for folder in searched if os.path.isfile(folder + name)] for name in missing)
    return headers, sorted({relative_to(root, found[0]) for found in homes if len(found) == 1})
