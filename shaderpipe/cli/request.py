"""What a command's arguments ask of a build."""

from argparse import Namespace

from shaderpipe.config.settings import Request
from shaderpipe.files.disk import absolute


def request_of(arguments: Namespace) -> Request:
    given = vars(arguments)
    return Request(
        absolute(arguments.path),
        given.get("output") and absolute(arguments.output),
        given.get("profile"),
        tuple(given.get("defines", ())),
        given.get("werror", False),
        arguments.command != "check",
        given.get("jobs"),
    )
