"""The back end for packs."""

from collections.abc import Sequence

from shaderpipe.codegen.back_end import Built, Files


def program_files(built: Built) -> Files:
    return built.pack_files("packs")


def project_files(project: str, identifiers: Sequence[str]) -> Files:
    return {}


def revision_files(project: str, revision: int) -> Files:
    return {"packs/revision": revision_line(revision)}


def revision_line(revision: int) -> bytes:
    return f"{revision:016x}\n".encode()
