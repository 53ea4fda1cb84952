"""What a back end takes and gives. One is a module with these functions, and a line in `table`."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol

if TYPE_CHECKING:
    from shaderpipe.interface.model import Interface
    from shaderpipe.interface.ports import Port

Files = dict[str, bytes]
"""By path below the output folder. Two programs may both give a path, if they give it the same bytes."""


class Built(NamedTuple):
    """A program that has passed its checks."""

    interface: "Interface"
    modules: Sequence[bytes]
    """Vulkan's distinct final modules. None at all if `apis` leaves it out."""
    choices: Sequence[tuple[int, ...]]
    """For each variant and each shader, an index into `modules`. All the same if stages were merged."""
    packs: dict[str, bytes]
    """By API."""
    ports: Sequence["Port"] = ()

    def pack_files(self, folder: str) -> Files:
        identifier = self.interface.program.identifier
        return {f"{folder}/{pack_name(api, identifier)}": pack for api, pack in self.packs.items()}


def pack_name(api: str, identifier: str) -> str:
    return f"{identifier}.pack" if api == "vulkan" else f"{api}/{identifier}.pack"


class BackEnd(Protocol):
    """All three are pure. Each text starts with `marks.NOTICE`, by which a later build knows it for ours.
    `marks.program_of` must be able to tell from one of a program's texts which program that is.

    The coordinator calls the last two, so what only the first needs is imported there.
    """

    def program_files(self, built: Built) -> Files:
        """Raises BadSetting."""

    def project_files(self, project: str, identifiers: Sequence[str]) -> Files:
        """Those that depend only on the list of programs."""

    def revision_files(self, project: str, revision: int) -> Files:
        """Those that change whenever any module does. They are published last."""


def runtime_files(back_end: str, extension: str, target: str) -> Files:
    """The files in the folder `runtime` beside a back end's module, which are published as they are."""
    folder, files = os.path.join(os.path.dirname(back_end), "runtime"), {}
    for name in sorted(os.listdir(folder)):
        if name.endswith(extension):
            with open(os.path.join(folder, name), "rb") as source:
                files[f"{target}/{name}"] = source.read()
    return files
