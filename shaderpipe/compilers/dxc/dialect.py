"""How DXC spells things, whether it runs as a library or as a command."""

from shaderpipe.compilers.job import CompileJob
from shaderpipe.source.functions import placed_sides
from shaderpipe.spirv.grammar import Op
from shaderpipe.spirv.module import Module, decode_string, encode_string
from shaderpipe.spirv.stage import Stage


def shift_flags(job: CompileJob) -> list[str]:
    """In the words of dxc and slangc. The latter crashes unless all four kinds are there."""
    shifts = dict(job.register_shifts)
    kinds = "btsu" if any(shifts.values()) else ""
    return [word for kind in kinds for word in (f"-fvk-{kind}-shift", str(shifts.get(kind, 0)), "all")]


def may_have_locations(job: CompileJob) -> bool:
    texts = (*job.sources.files.values(), repr((job.defines, job.compiler)).encode())
    return any(b"location" in text for text in texts)


def mark_locations(module: Module, job: CompileJob, text: bytes) -> None:
    """Name the varyings between stages whose locations are the author's, as reflection expects: `NAME:SEMANTIC!`.

    `text` has been through a preprocessor. DXC wants locations on all of a stage's inputs, or outputs, or on none.
    """
    inputs, outputs = placed_sides(text, job.entry)
    prefixes = ["in.var."] * (inputs and job.stage is not Stage.VERTEX)
    prefixes += ["out.var."] * (outputs and job.stage is not Stage.FRAGMENT)
    for each in module.find(Op.Name):
        name = decode_string(each.operands, 1)[0]
        for prefix in filter(name.startswith, prefixes):
            each.operands[1:] = encode_string("{0}:{0}!".format(name.removeprefix(prefix)))
