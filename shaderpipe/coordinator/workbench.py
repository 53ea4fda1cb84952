"""What it takes to read and compile a project's shaders outside a build."""

from typing import NamedTuple

from shaderpipe.config.resolve import Settings
from shaderpipe.coordinator.inputs import InputReader, reader_of
from shaderpipe.coordinator.runner import Runner
from shaderpipe.coordinator.toolchain import Toolchain
from shaderpipe.files.recorder import Files
from shaderpipe.workers.crew import Crew


class Workbench(NamedTuple):
    settings: Settings
    inputs: InputReader
    runner: Runner
    """It uses no cache but this machine's."""


def workbench_of(settings: Settings, files: Files, toolchain: Toolchain, crew: Crew) -> Workbench:
    inputs = InputReader(reader_of(settings, files), toolchain)
    return Workbench(settings, inputs, Runner(settings.cache._replace(shared=None), crew))
