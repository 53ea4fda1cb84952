"""What shaderpipe asks of a graphics API."""

from collections.abc import Callable, Collection, Iterable
from typing import NamedTuple

from shaderpipe.apis.needs import Needs
from shaderpipe.compilers.job import PortJob
from shaderpipe.config.settings import ApiOptions
from shaderpipe.interface.ports import BindingMap
from shaderpipe.spirv.editor import Editor


class Api(NamedTuple):
    title: str
    has: Callable[[ApiOptions], Collection[str]]
    """Its share of `FEATURES`."""
    bind: Callable[[Needs], BindingMap]
    """For a layout whose features it has. It refuses through `Needs`."""
    languages: Callable[[Collection[str]], Iterable[str]]
    """Those that each stage is written in, given the names of all the program's APIs."""
    write: Callable[[Editor, PortJob], bytes]
    """Finishes a stage that has had the passes which all APIs share. Raises SpirvError or CrossError."""
    advice: Callable[[str], str | None] = lambda feature: None
    """Another way to get a feature that it lacks."""
    reload_checks_stages: bool = False
    """Whether a slot's stages may change under a running game, as far as those of Vulkan's bindings may."""
