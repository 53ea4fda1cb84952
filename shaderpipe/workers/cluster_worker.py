"""The part of a cluster build that runs on a Dask worker, and the proof that its compiler is the client's."""

from __future__ import annotations

import os
import pickle
import shutil
import threading
from concurrent.futures import Future
from contextlib import suppress

from xxhash import xxh3_128_hexdigest

from shaderpipe.compilers import table
from shaderpipe.compilers.adapter import CannotRun
from shaderpipe.compilers.bundled import own_files
from shaderpipe.compilers.installation import validator_beside
from shaderpipe.compilers.job import LinkJob, PortJob, SurveyJob
from shaderpipe.config.settings import Compiler, Language
from shaderpipe.files.recorder import Files
from shaderpipe.stages.given import ProgramInput
from shaderpipe.workers.executor import Reply, Work, compilers_of
from shaderpipe.workers.pool import Pool

Tool = tuple[Compiler, Language]
BUNDLED: Tool = (Compiler(), "glsl")
"""It stands for shaderpipe itself too, and every job needs it."""

_thread = threading.local()


class Refusal(Exception):
    """Its text completes the sentence "the worker ..."."""


def tools_of(work: Work) -> list[Tool]:
    if isinstance(work, LinkJob):
        return [(Compiler(validator=work.validator), "spirv") if work.validator else BUNDLED]
    if isinstance(work, SurveyJob | PortJob):
        return [(work.compiler, "spirv") if isinstance(work, PortJob) and work.compiler.library else BUNDLED]
    return [BUNDLED if tool[1] == "spirv" else tool for tool in compilers_of(work)]


class Identities:
    """Digests of compilers by their content, wherever they are installed."""

    def __init__(self) -> None:
        self._files = Files({})
        self._digests: dict[Tool, str] = {}

    def of(self, tool: Tool) -> str:
        if tool not in self._digests:
            paths = own_files() if tool == BUNDLED else table.files(*tool)
            self._digests[tool] = xxh3_128_hexdigest(" ".join(map(self._files.digest, paths)).encode())
        return self._digests[tool]

    def refresh(self) -> bool:
        """Whether any compiler has changed since it was last asked about."""
        self._files.look_again(list(self._files.seen))
        changed = bool(self._files.take_changed())
        if changed:
            self._digests.clear()
        return changed


def run_batch(shaderpipe: str, batch: bytes) -> bytes:
    """Each of Dask's threads has a compiler process of its own, so that a crash or a hang still costs one job."""
    if not hasattr(_thread, "pool"):
        _thread.identities, _thread.pool = Identities(), Pool(1)
    elif _thread.identities.refresh():
        # The process would go on with the library that it has loaded.
        _thread.pool.close()
        _thread.pool = Pool(1)
    # This comes first, since another version's jobs may not even unpickle.
    if _thread.identities.of(BUNDLED) != shaderpipe:
        raise Refusal("has a different shaderpipe or slangpy")
    wanted, orders = pickle.loads(batch)
    compilers = {tool: _find(tool, digest, _thread.identities) for tool, digest in wanted.items()}
    replies: list[Future[Reply]] = []
    for order in orders:
        work = order.work
        if isinstance(work, LinkJob):
            work = work._replace(validator=compilers[tools_of(work)[0]].validator)
        elif not isinstance(work, ProgramInput | SurveyJob):  # A program has no store here, and hands back its jobs.
            work = work._replace(compiler=compilers[tools_of(work)[0]])
        replies.append(Future())
        _thread.pool.submit(order._replace(work=work), replies[-1].set_result)
    return pickle.dumps([reply.result() for reply in replies])


def _find(tool: Tool, digest: str, identities: Identities) -> Compiler:
    """The client's compiler: at the same path, or else where this machine keeps one of that name."""
    compiler, language = tool
    if language == "spirv" and not compiler.library:
        return _find_validator(compiler, digest, identities)
    name = compiler.command[0] if compiler.command else compiler.library or f"bundled compiler for {language}"
    command = (os.path.basename(name), *compiler.command[1:]) if compiler.command else ()
    found = False
    for candidate in (compiler, compiler._replace(command=command, library=None)):
        with suppress(CannotRun):
            candidate = table.find(candidate, language)
            if identities.of((candidate, language)) == digest:
                return candidate
            found = True
    raise Refusal(f"has {'a different' if found else 'no'} {os.path.basename(name)}")


def _find_validator(compiler: Compiler, digest: str, identities: Identities) -> Compiler:
    """The client's SPIRV-Tools: at the same path, or else in this machine's Vulkan SDK or beside its glslc."""
    glslc = shutil.which("glslc", path=os.path.join(os.environ.get("VULKAN_SDK", ""), "bin")) or shutil.which("glslc")
    for candidate in (compiler, compiler._replace(validator=glslc and validator_beside(glslc))):
        if identities.of((candidate, "spirv")) == digest:
            return candidate
    raise Refusal(f"has no {os.path.basename(compiler.validator or '')} like this machine's")
