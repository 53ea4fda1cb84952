"""The least that an optimised build can do: the bundled compiler and optimiser on every core, and nothing else.

Its input is a pickled list of shaders whose includes are already expanded. It writes into the current folder.
"""

from __future__ import annotations

import pickle
import sys
from multiprocessing import Pool
from pathlib import Path

from shaderpipe.compilers.glslang.library import compile_text, optimize
from shaderpipe.spirv.stage import Stage


def build(number: int, text: bytes, stage: Stage, target: str, optimised: bool) -> None:
    if spirv := compile_text(text, "shader", stage, target)[0]:
        Path(f"{number}.spv").write_bytes(optimize(spirv, target) if optimised else spirv)


if __name__ == "__main__":
    shaders = pickle.loads(Path(sys.argv[1]).read_bytes())
    with Pool(int(sys.argv[2])) as pool:
        pool.starmap(build, [(number, *shader) for number, shader in enumerate(shaders)], chunksize=1)
