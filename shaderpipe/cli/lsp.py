"""`shaderpipe lsp`."""

import signal
from argparse import Namespace
from importlib.util import find_spec

from shaderpipe.cli.request import request_of
from shaderpipe.config.load import candidates
from shaderpipe.diagnostics import Diagnostic, ShaderpipeError


def lsp(arguments: Namespace) -> int:
    if not find_spec("pygls"):
        hint = 'install shaderpipe with its `lsp` extra: in a clone, `pip install ".[lsp]"`'
        raise ShaderpipeError(Diagnostic("error", "config-error", "the language server needs pygls", hint=hint))
    from shaderpipe.lsp.server import Server

    request = request_of(arguments)._replace(publish=False, in_editor=True)
    if arguments.path:
        candidates(request.path)
    # There is nothing to tidy up, and an exception would wait for the thread that reads the standard input.
    for each in (signal.SIGINT, signal.SIGTERM):
        signal.signal(each, signal.SIG_DFL)
    return Server(request if arguments.path else request._replace(path="")).run()
