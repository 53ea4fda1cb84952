"""`shaderpipe reflect`, which compiles a source file as its nearest config would."""

from __future__ import annotations

import os
import sys
from argparse import Namespace

from shaderpipe.cli import render
from shaderpipe.cli.reflect import show
from shaderpipe.config import document
from shaderpipe.config.load import load, nearest
from shaderpipe.config.resolve import Settings
from shaderpipe.config.settings import Request
from shaderpipe.config.wording import worded, wording
from shaderpipe.coordinator.single import reflect_source
from shaderpipe.diagnostics import Diagnostic
from shaderpipe.files.disk import absolute
from shaderpipe.files.recorder import Files
from shaderpipe.reflect import Reflection, SpirvError, reflect


def reflect_file(arguments: Namespace) -> int:
    path = absolute(arguments.file)
    os.stat(path)
    root, diagnostics = os.path.dirname(path), list[Diagnostic]()
    reflection: Reflection | None
    try:
        if _is_module(path):
            reflection = reflect(path)
        else:
            settings = _nearest_settings(Request(root, None, arguments.profile, tuple(arguments.defines)))
            root = settings.root
            with wording(settings.document):
                reflection, diagnostics = reflect_source(path, settings)
            diagnostics = [worded(each, settings.document) for each in diagnostics]
    except SpirvError as error:
        reflection, diagnostics = None, [Diagnostic("error", "invalid-spirv", str(error), path)]
    sys.stderr.write(render.diagnostics_text(diagnostics, root, render.Style(sys.stderr)))
    if reflection is None:
        return 1
    show(reflection, arguments.format)
    return 0


def _is_module(path: str) -> bool:
    with open(path, "rb") as file:
        return path.endswith(".spv") or file.read(4) in (b"\x03\x02\x23\x07", b"\x07\x23\x02\x03")


def _nearest_settings(request: Request) -> Settings:
    files = Files({})
    found = nearest(request.path, files)
    return Settings(load(found, files) if found else document.Document(request.path), request)
