"""What a command's arguments ask of a build."""

import os
from argparse import Namespace

from shaderpipe.config.settings import Request


def request_of(arguments: Namespace) -> Request:
    given = vars(arguments)
    return Request(
        os.path.abspath(arguments.path),
        given.get("output") and os.path.abspath(arguments.output),
        given.get("profile"),
        tuple(given.get("defines", ())),
        given.get("werror", False),
        arguments.command != "check",
        given.get("jobs"),
    )
