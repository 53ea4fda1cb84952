"""Cache keys. A job is first described as tagged fields; the key hashes them and `--explain` compares them."""

from __future__ import annotations

from collections.abc import Iterable

from xxhash import xxh3_128_hexdigest

from shaderpipe.compilers.job import CompileJob, Job, LinkJob, PortJob, ScanJob
from shaderpipe.config.settings import Compiler, Limits, Program

FORMAT = "3"

Description = dict[str, str]
"""A tag reads well in "<tag> changed"."""


def digest_of(description: Description) -> str:
    fields = "".join(f"{len(tag)}:{tag}{len(value)}:{value}" for tag, value in description.items())
    return xxh3_128_hexdigest(fields.encode(errors="surrogatepass"))


def describe_options(job: CompileJob, compiler: str) -> Description:
    """All of a compile job but its sources. `compiler` identifies the code that will run it."""
    return {
        "the cache format": FORMAT,
        "the compiler": compiler,
        "the compiler's flags": repr(job.compiler.flags),
        "the language": job.language,
        "the stage": job.stage.value,
        "the entry point": job.entry,
        "the target": job.target,
        "the probe": job.probe,
        "debug": repr(job.debug),
        "register_shifts": repr(job.register_shifts),
        # A hit must not let through what a clean build refuses. The time limit depends on the machine anyway.
        "a limit": f"{job.limits.source_mib} {job.limits.include_depth}",
        "a limit under [check.limits]": repr(job.resource_limits),
        # Which file each include means is among the sources. But debug information can quote the command line.
        "include_dirs": repr(job.sources.include_dirs if job.debug or job.compiler != Compiler() else ()),
        **{f"define {name}": value for name, value in job.defines},
        **{f"library {name}": xxh3_128_hexdigest(spirv) for name, spirv in job.libraries},
    }


def reads_spacing(job: CompileJob) -> bool:
    """Whether its options let comments and spacing matter. A command may do anything with them."""
    words = "".join((*job.compiler.flags, *(value for _, value in job.defines)))
    return job.debug or job.compiler.kind == "command" or "__L" in words or "#" in words


def settings_digest(program: Program, known: dict[Program, str]) -> str:
    """Most programs differ only in their names and shaders, so the text of the rest is made once and kept `known`."""
    rest = program._replace(name="", identifier="", shaders=())
    # A declared program can have values that are equal in Python and not to us, such as 1 and true.
    if program.declared or rest not in known:
        known[rest] = digest_of({"": repr(rest)})
    shaders = "\0".join(str(field) for shader in program.shaders for field in shader)
    return digest_of({program.name: program.identifier, "shaders": shaders, "settings": known[rest]})


def key_of(job: Job, compiler: str) -> str:
    if isinstance(job, CompileJob):
        sources = job.sources.exact if reads_spacing(job) else job.sources.digest
        return digest_of({"sources": sources, **describe_options(job, compiler)})
    if isinstance(job, ScanJob):
        return digest_of({"scan": key_of(job.as_compile(), compiler)})
    if not isinstance(job, LinkJob):
        # The library counts by its content, and not by its path.
        asked = job._replace(part=job.part._replace(spirv=b""), limits=Limits())
        asked = asked._replace(compiler=Compiler()) if isinstance(asked, PortJob) else asked
        return digest_of({"format": FORMAT, compiler: xxh3_128_hexdigest(job.part.spirv), "port": repr(asked)})
    parts = [(xxh3_128_hexdigest(part.spirv), *part[1:]) for part in job.parts]
    return digest_of({"format": FORMAT, "linker": compiler, "link": repr((parts, job.target, job.optimize, job.debug))})


def differences(before: Description, after: Description) -> Iterable[str]:
    for tag, value in after.items():
        if tag not in before:
            if not tag.startswith("the file that"):
                yield f"{tag} is new".removeprefix("file ")
        elif before[tag] != value:
            yield f"{tag} changed".removeprefix("file ")
    for tag in before:
        if tag not in after and not tag.startswith("the file that"):
            yield f"{tag} is no longer used".removeprefix("file ")
