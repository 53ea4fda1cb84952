"""The command's arguments. The module of a subcommand is imported only when it is chosen."""

from __future__ import annotations

import argparse
import os
import signal
import sys
from collections.abc import Collection
from functools import partial
from importlib import import_module
from typing import Any

from shaderpipe import __version__
from shaderpipe.cli.render import Style, diagnostics_text
from shaderpipe.config.document import suggest
from shaderpipe.config.resolve import checked_define
from shaderpipe.diagnostics import Diagnostic, ShaderpipeError
from shaderpipe.files.disk import absolute


def run(words: list[str]) -> int:
    arguments = _parse(words)
    # Being told to end is the same as Ctrl-C: what is half done gets finished or undone.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        module, _, function = arguments.run.partition(":")
        status: int = getattr(import_module(module), function)(arguments)
        return status
    except ShaderpipeError as error:
        diagnostics = error.diagnostics
    except OSError as error:
        if error.filename is None:
            raise
        diagnostics = (Diagnostic("error", "io-error", f"cannot use {error.filename}: {error.strerror}"),)
    path = absolute(getattr(arguments, "path", "."))
    root = path if os.path.isdir(path) else os.path.dirname(path)
    sys.stderr.write(diagnostics_text(diagnostics, root, Style(sys.stderr)))
    return 2


def _parse(words: list[str]) -> argparse.Namespace:
    """Says what to type after the commonest mistakes, where argparse would only name the fault."""
    top = parser()
    if words and not words[0].startswith("-") and words[0] not in top.commands:
        top.error(f"there is no command {words[0]!r}; {suggest(words[0], top.commands, 'commands')}")
    arguments, unknown = top.parse_known_args(words)
    if "--watch" in unknown:
        top.error("there is no option --watch; to build again on each save, run `shaderpipe watch`")
    if arguments.command is None:
        top.error("give a command: `shaderpipe build` builds this folder's shaders, and `shaderpipe --help` lists all")
    if unknown:
        top.error(f"unrecognized arguments: {' '.join(unknown)}; see `shaderpipe {arguments.command} --help`")
    return arguments


class _Parser(argparse.ArgumentParser):
    commands: Collection[str] = ()

    def __init__(self, **options: Any) -> None:
        # A fixed width, as argparse would ask for the terminal's again for each argument.
        formatter = partial(argparse.HelpFormatter, width=100, max_help_position=32)
        super().__init__(**options, allow_abbrev=False, formatter_class=formatter)


def parser() -> _Parser:
    top = _Parser(
        prog="shaderpipe",
        description="Compile shaders to SPIR-V, check that their stages agree, and generate C and Python bindings.",
    )
    top.add_argument("--version", action="version", version=f"shaderpipe {__version__}")
    commands = top.add_subparsers(dest="command", metavar="COMMAND")
    top.commands = commands.choices

    def command(name: str, run: str, summary: str, path: bool = True) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=summary, description=summary)
        added.set_defaults(run=run)
        if path:
            added.add_argument("path", nargs="?", default=".", metavar="PATH", help="a config file or a folder")
        return added

    build = command("build", "shaderpipe.cli.build:build", "build what has changed")
    check = command("check", "shaderpipe.cli.build:build", "give build's verdict, and write no outputs")
    watch = command("watch", "shaderpipe.cli.watch:watch", "build, and build again on each save")
    reflect = command(
        "reflect", "shaderpipe.cli.inspect:reflect_file", "show a shader's interface and layouts", path=False
    )
    lsp = command("lsp", "shaderpipe.cli.lsp:lsp", "serve an editor, by the Language Server Protocol", path=False)
    init = command("init", "shaderpipe.cli.init:init", "write a config for the shaders that are here")
    init.add_argument(
        "--from", dest="source", metavar="FILE", help="an existing build's commands, or ShaderMake's config"
    )
    clean = command("clean", "shaderpipe.cli.upkeep:clean", "remove the outputs")
    doctor = command("doctor", "shaderpipe.cli.doctor:doctor", "show each compiler, and try it")
    cache = command("cache", "shaderpipe.cli.upkeep:cache", "look after the local cache", path=False)
    command("schema", "shaderpipe.cli.schema:schema", "print the config's JSON Schema, for editors", path=False)
    command(
        "cmake-dir", "shaderpipe.cli.build_systems:cmake_dir", "print the folder for CMake's find_package", path=False
    )
    relay = command(
        "relay",
        "shaderpipe.cli.build_systems:relay",
        "write the files through which CMake and Meson see changes",
        path=False,
    )

    lsp.add_argument("path", nargs="?", default="", metavar="PATH", help="the one project to serve; by default, any")
    lsp.add_argument("--stdio", action="store_true", help="the only transport; some editors pass this")
    relay.add_argument("output", metavar="OUTPUT", help="the output folder")
    relay.add_argument("file", metavar="FILE")
    reflect.add_argument("file", metavar="FILE", help="a .spv or a source file")
    reflect.add_argument("--format", choices=("text", "json"), default="text")
    cache.add_argument("action", choices=("stats", "prune", "clear"))
    cache.add_argument("--size-mib", type=_positive, metavar="N", help="prune to this size, not to the config's")
    for each in (build, watch, clean):
        each.add_argument("-o", "--output", metavar="DIR", help="the output folder")
    for each in (build, check, watch, lsp, reflect, doctor):
        each.add_argument("--profile", metavar="NAME", help="apply [profiles.NAME]")
    for each in (build, check, watch, lsp, reflect):
        each.add_argument(
            "-D", dest="defines", action="append", default=[], type=_define, metavar="NAME=VALUE", help="define a macro"
        )
    for each in (build, check, watch):
        each.add_argument("-j", "--jobs", type=_positive, metavar="N", help="compilers at once; one a core by default")
        each.add_argument("--werror", action="store_true", help="treat warnings as errors")
        each.add_argument("--all-warnings", action="store_true", help="show more than the first few of each kind")
        each.add_argument("--explain", action="store_true", help="say why each stage was built")
        each.add_argument("--format", choices=("text", "json", "github"), default="text")
    for each in (build, check):
        each.add_argument("--depfile", metavar="FILE", help="write what the build depends on, as a Make rule")
        each.add_argument("--stamp", metavar="FILE", help="touch this file when the build succeeds")
    watch.add_argument("--poll", action="store_true", help="look for changes, where the system reports none")
    return top


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a positive number")
    return int(text)


def _define(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    try:
        return checked_define(name, value if equals else "1")
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None
