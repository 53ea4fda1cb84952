"""Compile jobs made from files in memory, and run in the test's own process."""

import posixpath
from queue import SimpleQueue

from shaderpipe.compilers.execute import execute
from shaderpipe.compilers.job import CompileJob
from shaderpipe.reflect import reflect
from shaderpipe.source.sources import Sources
from shaderpipe.spirv.stage import STAGE_BY_NAME
from shaderpipe.workers.executor import Order


def make_job(files, stage="frag", language=None, includes=None, include_dirs=(), **fields):
    """The first file is the shader. Plain text stands for one file of HLSL."""
    files = {"a.hlsl": files} if isinstance(files, str) else files
    root = next(iter(files))
    language = language or {".hlsl": "hlsl", ".slang": "slang"}.get(posixpath.splitext(root)[1], "glsl")
    texts = {name: text.encode() if isinstance(text, str) else text for name, text in files.items()}
    return CompileJob(Sources(root, texts, includes or {}, include_dirs), language, STAGE_BY_NAME[stage], **fields)


def run_job(*arguments, **fields):
    return execute(make_job(*arguments, **fields))


def module_of(*arguments, **fields):
    spirv, diagnostics = run_job(*arguments, **fields)
    assert spirv is not None, diagnostics
    return spirv


def entry_of(*arguments, **fields):
    (entry,) = reflect(module_of(*arguments, **fields)).entry_points
    return entry


def in_a_worker(pool, job):
    """For a job that may crash its compiler."""
    done = SimpleQueue()
    pool.submit(Order(job, "job"), done.put)
    return done.get(timeout=300).answer.outcome
