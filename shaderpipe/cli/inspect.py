"""`shaderpipe reflect` and `shaderpipe doctor`, which run the compilers of the nearest config outside a build."""

from __future__ import annotations

import os
import sys
from argparse import Namespace
from contextlib import closing

from shaderpipe.cli import render
from shaderpipe.cli.arguments import request_of
from shaderpipe.config import document
from shaderpipe.config.resolve import Settings
from shaderpipe.config.settings import Compiler, Language, Request
from shaderpipe.diagnostics import Diagnostic
from shaderpipe.files.recorder import Files
from shaderpipe.workers.pool import Pool


def reflect(arguments: Namespace) -> int:
    from shaderpipe.cli.reflect import show
    from shaderpipe.coordinator.single import reflect_source
    from shaderpipe.reflect import Reflection, SpirvError
    from shaderpipe.reflect import reflect as reflect_module

    path = os.path.abspath(arguments.file)
    os.stat(path)
    root, diagnostics = os.path.dirname(path), list[Diagnostic]()
    reflection: Reflection | None
    try:
        if _is_module(path):
            reflection = reflect_module(path)
        else:
            settings = _nearest_settings(Request(root, None, arguments.profile, tuple(arguments.defines)))
            root = settings.root
            reflection = reflect_source(path, settings, diagnostics)
    except SpirvError as error:
        reflection, diagnostics = None, [Diagnostic("error", "invalid-spirv", str(error), path)]
    sys.stderr.write(render.diagnostics_text(diagnostics, root, render.Style(sys.stderr)))
    if reflection is None:
        return 1
    show(reflection, arguments.format)
    return 0


def doctor(arguments: Namespace) -> int:
    from shaderpipe.cli.doctor import doctor as examine

    request = request_of(arguments)
    settings = Settings(document.load(request.path, Files({})), request)
    languages: tuple[Language, ...] = ("glsl", "hlsl", "slang")
    compilers = [(language, Compiler()) for language in languages]
    for program in (settings.template, *(program for program, _ in settings.declared())):
        compilers += ((language, getattr(program.options, language)) for language in languages)
    with closing(Pool()) as pool:
        return 0 if examine(list(dict.fromkeys(compilers)), pool, settings.root) else 1


def _is_module(path: str) -> bool:
    with open(path, "rb") as file:
        return path.endswith(".spv") or file.read(4) in (b"\x03\x02\x23\x07", b"\x07\x23\x02\x03")


def _nearest_settings(request: Request) -> Settings:
    folder = request.path
    while not (found := document.load(folder, Files({}))).name:
        if os.path.dirname(folder) == folder:
            return Settings(document.Document(request.path), request)
        folder = os.path.dirname(folder)
    return Settings(found, request)
