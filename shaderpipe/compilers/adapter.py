"""What shaderpipe asks of a compiler. An adapter is a module with these functions, and a line in `table`."""

from collections.abc import Iterable
from typing import NamedTuple, Protocol

from shaderpipe.compilers.job import CompileJob, Outcome
from shaderpipe.config.settings import Compiler, Options


class CannotRun(Exception):
    """The compiler is not there, or cannot be run as the config asks."""

    def __init__(self, message: str, hint: str | None = None) -> None:
        super().__init__(message)
        self.message, self.hint = message, hint


class Ignored(NamedTuple):
    """A setting that the compiler runs without."""

    key: str
    word: str
    """What to point to in the key's value."""
    message: str
    hint: str


class Adapter(Protocol):
    def find(self, compiler: Compiler, folder: str | None) -> Compiler:
        """The compiler with each of its paths absolute. `folder` is the project's. Raises CannotRun."""

    def files(self, compiler: Compiler) -> list[str]:
        """Those whose content says which compiler was found: its program or library first."""

    def ignored(self, compiler: Compiler, options: Options) -> Iterable[Ignored]:
        """Each setting that it cannot honour, and need not stop for."""

    def compile_shader(self, job: CompileJob) -> Outcome:
        """Runs in a worker, and reads no file of the project. The module is unoptimised, and not yet validated."""
