"""`shaderpipe cmake-dir` and `shaderpipe relay`, which build systems run."""

import os
from argparse import Namespace

from shaderpipe import integrations
from shaderpipe.integrations.relay import write_relay


def cmake_dir(arguments: Namespace) -> int:
    print(os.path.join(os.path.dirname(os.path.abspath(integrations.__file__)), "cmake").replace(os.sep, "/"))
    return 0


def relay(arguments: Namespace) -> int:
    write_relay(arguments.output, arguments.file)
    return 0
