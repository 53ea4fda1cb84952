import runpy

import pytest

from shaderpipe.compilers.glslang import library as glslang
from shaderpipe.reflect import reflect
from shaderpipe.spirv.stage import STAGE_BY_EXTENSION
from support.tools import CASES, REPOSITORY, need

compare = runpy.run_path(str(REPOSITORY / "tools" / "compare_reflection.py"))

# spirv-cross does not evaluate size expressions.
CASE_FOLDERS = sorted(path for path in CASES.glob("*/*") if path.is_dir() and path.name != "spec-constant-sizes")


@pytest.mark.parametrize("target", ["vulkan1.0", "vulkan1.2"])
def test_descriptors_offsets_and_locations_agree(tmp_path, target):
    program, facts = need("spirv-cross"), 0
    for path in (path for folder in CASE_FOLDERS for path in sorted(folder.iterdir())):
        stage = STAGE_BY_EXTENSION.get(path.suffix[1:])
        # Some cases need includes, defines or a newer target.
        spirv = stage and glslang.compile_text(path.read_bytes(), path.name, stage, target)[0]
        if spirv:
            (tmp_path / "a.spv").write_bytes(spirv)
            ours = set(compare["our_facts"](reflect(spirv).entry_points))
            assert ours == set(compare["cross_facts"](compare["cross_report"](tmp_path / "a.spv", program))), path
            facts += len(ours)
    assert facts > 300
