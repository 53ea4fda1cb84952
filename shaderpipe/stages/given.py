"""What a program's build is given."""

from typing import NamedTuple

from xxhash import xxh3_128_hexdigest

from shaderpipe.cache.keys import FORMAT, digest_of
from shaderpipe.config.settings import Compiler, Program
from shaderpipe.stages.compile import StageInput


class ProgramInput(NamedTuple):
    """All that decides the result. It can be sent to another process or machine."""

    program: Program
    stages: tuple[StageInput, ...]
    """One for each of its shaders."""
    linker: str
    """A digest of shaderpipe, whose link jobs run its own code and the bundled SPIRV-Tools."""
    werror: bool = False
    headers: tuple[StageInput, ...] = ()
    """One for each of its sets' headers."""
    translator: tuple[Compiler, str] = (Compiler(), "")
    """SPIRV-Cross as it was found, and a digest of it and of shaderpipe, if an API needs it."""

    def key(self, settings: str) -> str:
        """`settings` is the `settings_digest` of the program."""
        stages = [
            (each.sources.digest, each.identity, [xxh3_128_hexdigest(spirv) for _, spirv in each.libraries])
            for each in (*self.stages, *self.headers)
        ]
        return digest_of({"program": repr((FORMAT, settings, self.linker, self.translator[1], self.werror, stages))})
