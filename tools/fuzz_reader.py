"""Coverage-guided fuzzing of the SPIR-V reader and of reflection. Needs `pip install atheris`.

python tools/fuzz_reader.py FOLDER_OF_SPV_FILES -max_total_time=300 -timeout=5 -rss_limit_mb=1024

The fuzzer adds to that folder, so give it a copy.
"""

import json
import random
import sys
from array import array
from contextlib import suppress
from importlib import import_module

atheris = import_module("atheris")

with atheris.instrument_imports(include=["shaderpipe"]):
    from shaderpipe.reflect.reader import read
    from shaderpipe.reflect.serialize import to_json
    from shaderpipe.reflect.spelling import spell
    from shaderpipe.spirv import SpirvError
    from shaderpipe.spirv.module import Module


def check(data: bytes) -> None:
    """Any input is either refused with a `SpirvError`, or gives results that can be used."""
    with suppress(SpirvError):
        assert Module(data).write() == data
    try:
        reflection = read(data)
    except SpirvError:
        return
    hash(reflection)
    json.dumps(to_json(reflection), allow_nan=False)
    for entry in reflection.entry_points:
        entry.input_at(1, 2)
        entry.output_by_semantic("TEXCOORD")
        for descriptor in entry.descriptors:
            spell(descriptor.type, entry.language)


def mutate(data: bytes, max_size: int, seed: int) -> bytes:
    """Most changes to bytes only break the framing, so usually change whole words, to values that could be ids."""
    choices = random.Random(seed)
    if len(data) < 24 or len(data) % 4 or choices.random() < 0.3:
        mutated: bytes = atheris.Mutate(data, max_size)
        return mutated
    words = array("I", data)
    for _ in range(choices.randint(1, 3)):
        at = choices.randrange(5, len(words))
        other_opcode = words[at] & 0xFFFF0000 | choices.randrange(400)
        words[at] = choices.choice((choices.randrange(64), choices.choice(words), other_opcode, 0xFFFFFFFF))
    return words.tobytes()


if __name__ == "__main__":
    atheris.Setup(sys.argv, check, custom_mutator=mutate)
    atheris.Fuzz()
