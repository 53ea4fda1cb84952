"""The bundled compiler beside the real DXC. slangpy has that only for Windows, so CI runs these under Wine.

SHADERPIPE_RANDOM_BLOCKS sets how many random programs are tried for each packing.
"""

import os
from random import Random

import pytest
from compare_dxc import judge
from meaning import differences

from shaderpipe.compilers.execute import execute
from shaderpipe.compilers.slang.hlsl.differences import DIFFERENCES
from shaderpipe.compilers.slang.hlsl.flags import INFER_FORMATS, RELAXED
from shaderpipe.config.settings import Compiler
from support.hlsl_samples import SAMPLES, Sample, compute
from support.jobs import in_a_worker
from support.random_blocks import random_program, shader
from support.tools import need_dxc

PROGRAMS = int(os.environ.get("SHADERPIPE_RANDOM_BLOCKS", "12"))


def by_dxc(sample):
    flags = tuple(flag for flag in sample.flags if flag not in (RELAXED, INFER_FORMATS))
    return execute(sample._replace(flags=flags).job(need_dxc()))


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample.key)
def test_the_table_is_true(_workers, sample):
    theirs = by_dxc(sample)
    assert theirs.output, theirs.diagnostics
    job = sample.job()
    ours = in_a_worker(_workers, job)
    verdict, details = judge(job, ours, theirs.output)
    outcome = DIFFERENCES[sample.key].outcome
    assert verdict.partition(",")[0] == {"warning": "warned", "error": "refused"}.get(outcome, outcome), details
    if outcome == "warning":
        assert differences(ours.output, theirs.output, "main")


def test_the_comparison_notices_a_layout_and_a_result():
    theirs = by_dxc(compute("", "o[0] = m[0][1];", "cbuffer C { float4x4 m; };")).output
    for body, order in [("o[0] = m[0][1];", "row_major"), ("o[0] = m[1][0];", "")]:
        job = compute("", body, f"cbuffer C {{ {order} float4x4 m; }};").job(Compiler())
        assert judge(job, execute(job), theirs)[0] == "silent"


def test_a_typedef_of_an_array_keeps_its_order():
    """It is no sample, as the oldest Slang that we accept has no such typedef."""
    sample = compute("", "o[0] = p[1][0][3];", "typedef row_major float3x4 Pair[2]; cbuffer C { Pair p; };")
    assert judge(sample.job(), execute(sample.job()), by_dxc(sample).output) == ("same", [])


def test_the_flag_gives_dxcs_image_formats():
    texels = ["float", "float2", "float3", "unorm float4", "half2", "min16uint4", "int", "vector<float, 2>"]
    images = "".join(f"RWTexture2D<{texel} > t{at}; " for at, texel in enumerate(texels))
    sample = compute("", "".join(f"t{at}[u.xy] = 1; " for at in range(len(texels))), images, (INFER_FORMATS,))
    ours = execute(sample.job())
    assert ours.diagnostics == () and differences(ours.output, by_dxc(sample).output, "main") == []


@pytest.mark.parametrize("packing", ["", "relaxed", "dx", "gl", "scalar"])
def test_random_blocks_have_dxcs_layout_or_a_warning(packing):
    verdicts = []
    for seed in range(PROGRAMS):
        flags = ("-enable-16bit-types", *[f"-fvk-use-{packing}-layout"] * bool(packing))
        random = Random(f"{packing} {seed}")
        text = shader(*random_program(random, "hlsl"), "hlsl")
        # Short vectors side by side are where the packings differ most.
        members = "".join(f"float{random.choice(['', '', '2', '3'])} v{at}; " for at in range(4))
        text = text.replace("main() {", "main() { results[99] = v0.x;")
        text = f"[[vk::binding(9)]] cbuffer Short {{ {members}}};\n{text}"
        # With Direct3D's packing, DXC lets a matrix of doubles overlap what follows it.
        sample = Sample("", "comp", text.replace("matrix<double", "matrix<float") if packing == "dx" else text, flags)
        ours, theirs = execute(sample.job()), by_dxc(sample)
        assert ours.output and theirs.output, (sample.text, ours.diagnostics, theirs.diagnostics)
        if any(DIFFERENCES["shared-struct"].subject in each.message for each in ours.diagnostics):
            assert packing == "dx"
            continue
        said = {each.code for each in ours.diagnostics} - {"compile-warning"}
        assert said <= {each.code for each in theirs.diagnostics} | {"differs-from-dxc"}, (sample.text, ours[1])
        found = [each for each in differences(ours.output, theirs.output, "main") if not each.startswith("capability")]
        if any("stride None" in each for each in found):
            continue  # DXC's module is invalid: it forgets the layout of matrices in an array of arrays.
        assert bool(found) == ("differs-from-dxc" in said), (sample.text, found, ours.diagnostics)
        verdicts.append(bool(found))
    assert any(verdicts) == (not packing) and len(verdicts) > PROGRAMS / 2
