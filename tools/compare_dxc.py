"""Builds a folder of HLSL with the bundled compiler and with DXC, and compares what the modules mean.

python tools/compare_dxc.py FOLDER MODULES [--only TEXT] [-- DXC's flags for every shader]

The shaders are the files named for a stage, those with a `// RUN: %dxc` line as in DXC's tests, and those that a
ShaderMake `.cfg` lists. DXC's modules are kept in MODULES and not built again, so they can be made where there is a
DXC, such as under Wine, and compared anywhere. It fails if any shader differs in silence.
"""

import argparse
import itertools
import re
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from pathlib import Path
from queue import SimpleQueue
from typing import NamedTuple

from meaning import differences
from simulate import CannotRun, different_results
from xxhash import xxh3_64_hexdigest

from shaderpipe.compilers import table
from shaderpipe.compilers.job import CompileJob, Outcome
from shaderpipe.config.settings import Compiler
from shaderpipe.files.recorder import Files
from shaderpipe.reflect import reflect
from shaderpipe.source.functions import functions
from shaderpipe.source.gather import Reader, Search, Unreadable
from shaderpipe.spirv import SpirvError
from shaderpipe.spirv.stage import STAGE_BY_NAME, STAGE_BY_PROFILE, Stage
from shaderpipe.workers.executor import Order
from shaderpipe.workers.pool import Pool

# Those of DXC's flags that the bundled compiler takes too. A test's others are left out for both.
_SHARED = r"-Zp[rc]|-enable-16bit-types|-fvk-use-(?:dx|gl|scalar)-layout"


class Shader(NamedTuple):
    file: str
    stage: Stage
    entry: str
    words: tuple[str, ...] = ()
    """Its command line."""

    def values(self, flag: str) -> list[str]:
        return re.findall(rf"(?:^| ){flag}[ =]?(\S+)", " ".join(self.words))

    def __str__(self) -> str:
        flags = [word for word in self.words if re.fullmatch(_SHARED, word)]
        return " ".join([self.file, self.stage, self.entry, *self.values("-D"), *flags])


def find_shaders(folder: Path) -> Iterator[Shader]:
    for path in sorted(each for each in folder.rglob("*") if each.is_file()):
        name, text = path.relative_to(folder).as_posix(), path.read_bytes().decode(errors="replace")
        if (stage := STAGE_BY_NAME.get(name.removesuffix(".hlsl").rpartition(".")[2])) and "// RUN:" not in text:
            yield Shader(name, stage, "main")
        if path.suffix == ".cfg":
            for file, *words in (line.split() for line in text.splitlines() if " -T " in line):
                choices = (_choices(word) for word in words)
                for chosen in itertools.product(*choices):
                    yield from _entries(folder, (path.parent / file).relative_to(folder).as_posix(), chosen)
        for line in re.findall(r"^// RUN: *%dxc ([^|\n]*)", text, re.MULTILINE):
            yield from _entries(folder, name, tuple(line.split()))


def _choices(word: str) -> list[str]:
    listed = re.fullmatch(r"(.*)\{(.*)\}", word)
    return [listed[1] + each for each in listed[2].split(",")] if listed else [word]


def _entries(folder: Path, file: str, words: tuple[str, ...]) -> Iterator[Shader]:
    shader = Shader(file, Stage.COMPUTE, "main", words)
    profile = "".join(shader.values("-T")[:1]).partition("_")[0]
    if profile in STAGE_BY_PROFILE:
        yield shader._replace(stage=STAGE_BY_PROFILE[profile], entry=[*shader.values("-E"), "main"][0])
        return
    for name, stage in functions((folder / file).read_bytes()):
        if stage in STAGE_BY_NAME:
            yield shader._replace(stage=STAGE_BY_NAME[stage], entry=name)


def job_of(reader: Reader, shader: Shader) -> CompileJob:
    defines = tuple((name, value or "1") for name, _, value in (each.partition("=") for each in shader.values("-D")))
    sources = reader.gather(shader.file, Search(False, tuple(shader.values("-I")), defines), set())
    flags = tuple(word for word in shader.words if re.fullmatch(_SHARED, word))
    shifts = tuple((kind, int(each)) for kind in "btsu" for each in shader.values(f"-fvk-{kind}-shift")[:1])
    target = "vulkan1.3" if "vulkan1.3" in shader.values("-fspv-target-env") else "vulkan1.2"
    return CompileJob(
        sources, "hlsl", shader.stage, shader.entry, target, defines, False, Compiler(flags=flags), shifts
    )


def run_all(jobs: dict[str, CompileJob]) -> Iterator[tuple[str, Outcome]]:
    done: SimpleQueue[tuple[str, Outcome]] = SimpleQueue()
    with closing(Pool()) as pool:
        for name, job in jobs.items():
            pool.submit(Order(job, name), lambda reply, name=name: done.put((name, reply.answer.outcome)))  # type: ignore[misc]
        yield from (done.get() for _ in jobs)


def reference(jobs: dict[str, CompileJob], folder: Path) -> dict[str, bytes]:
    """DXC's module for each job that it compiles."""
    paths = {
        name: folder / f"{xxh3_64_hexdigest((name + job.sources.digest).encode())}.spv" for name, job in jobs.items()
    }
    if missing := {name: job for name, job in jobs.items() if not paths[name].exists()}:
        folder.mkdir(parents=True, exist_ok=True)
        dxc = table.find(Compiler("dxc"), "hlsl")
        missing = {name: job._replace(compiler=dxc._replace(flags=job.compiler.flags)) for name, job in missing.items()}
        for name, (spirv, said) in run_all(missing):
            paths[name].write_bytes(spirv if spirv and all(each.severity != "error" for each in said) else b"")
    return {name: spirv for name, path in paths.items() if (spirv := path.read_bytes())}


def judge(job: CompileJob, ours: Outcome, theirs: bytes) -> tuple[str, Sequence[str]]:
    said = [f"{each.file}:{each.line}: {each.message}" for each in ours.diagnostics if each.severity == "error"]
    if said or ours.output is None:
        error = next(each for each in ours.diagnostics if each.severity == "error")
        helpful = error.line and 'compiler = "dxc"' in (error.hint or "")
        return "refused" if helpful else "refused with no line", said[:1]
    try:
        found = differences(ours.output, theirs, job.entry)
    except SpirvError as error:
        return "unreadable", [str(error)]
    warnings = [each.message for each in ours.diagnostics if each.code == "differs-from-dxc"]
    if warnings:
        return "warned", [*warnings, *found]
    if found:
        return "silent", found
    entries = (entry for spirv in (ours.output, theirs) for entry in reflect(spirv).entry_points)
    raw = {(each.set, each.binding) for entry in entries for each in entry.descriptors if each.raw}
    try:
        found = list(different_results(ours.output, theirs, job.entry, raw))
    except CannotRun:
        return "same, not run", []
    return "silent" if found else "same", found


def main() -> int:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("modules", type=Path)
    parser.add_argument("--only", default="")
    parser.add_argument("flags", nargs="*")
    arguments = parser.parse_intermixed_args()
    reader, jobs = Reader(str(arguments.folder.resolve()), Files({}), 64, 64), {}
    for shader in find_shaders(arguments.folder):
        shader = shader._replace(words=(*shader.words, *arguments.flags))
        if re.search(arguments.only, str(shader)):
            with suppress(Unreadable):
                jobs[str(shader)] = job_of(reader, shader)
    theirs = reference(jobs, arguments.modules)
    counts: Counter[str] = Counter()
    for name, outcome in sorted(run_all({name: jobs[name] for name in theirs})):
        verdict, details = judge(jobs[name], outcome, theirs[name])
        counts[verdict] += 1
        for detail in details:
            print(f"{verdict}: {name}: {' '.join(detail.split())}")
    print(f"DXC compiles {len(theirs)} of {len(jobs)}:", ", ".join(f"{n} {each}" for each, n in counts.most_common()))
    return counts["silent"] > 0


if __name__ == "__main__":
    sys.exit(main())
