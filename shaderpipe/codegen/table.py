"""The back ends, and the files that they give for a whole project."""

from collections.abc import Collection, Sequence

from shaderpipe.codegen import modules, pack_files
from shaderpipe.codegen.back_end import BackEnd, Files
from shaderpipe.codegen.c import back_end as c
from shaderpipe.codegen.python import back_end as python
from shaderpipe.config.settings import LANGUAGES

# Files are written in this order. A header names its program, and a pack vouches for the `.spv` files after it, while
# Python's copy still vouches for those that they replace. So a build that is killed leaves nothing unaccounted for.
BACK_ENDS: dict[str, BackEnd] = {"c": c, "packs": pack_files, "modules": modules, "python": python}


def chosen(languages: Collection[str], packed: bool) -> list[BackEnd]:
    """C reloads from the packs, and a program with `pack` has its modules nowhere else."""
    names = {*languages, "modules", *["packs"] * (packed or "c" in languages)}
    return [each for name, each in BACK_ENDS.items() if name in names]


def project_files(project: str, identifiers: Sequence[str], languages: Collection[str] = LANGUAGES) -> Files:
    back_ends = chosen(languages, False)
    return {path: data for each in back_ends for path, data in each.project_files(project, identifiers).items()}


def revision_files(project: str, revision: int, languages: Collection[str] = LANGUAGES, packed: bool = False) -> Files:
    back_ends = chosen(languages, packed)
    return {path: data for each in back_ends for path, data in each.revision_files(project, revision).items()}
