"""Builds damaged copies of DXBC files, with right checksums so that the damage reaches our reader and the library.

python tools/fuzz_dxbc.py FOLDER_OF_DXBC_FILES [COUNT] [SEED]

The library may crash on one, which fails that program alone. An exception of ours or a time-out is a fault, and its
input is kept in the current folder.
"""

import math
import random
import struct
import sys
import tempfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import shaderpipe

BATCH = 250
CONFIG = """\
limits.compile_seconds = 20
compile.register_shifts = { t = 128, s = 256, u = 384 }
check.allow = ["missing-stage"]
[programs]
"""

_MASK = 0xFFFFFFFF
_SINES = [int(abs(math.sin(step + 1)) * 2**32) for step in range(64)]
_TURNS = ((7, 12, 17, 22), (5, 9, 14, 20), (4, 11, 16, 23), (6, 10, 15, 21))


def sealed(data: bytes) -> bytes:
    """With its checksum made right. That is MD5 with a padding of its own, so hashlib cannot give it."""
    body, bits = data[20:], 8 * len(data[20:])
    whole, rest = body[: len(body) & ~63], body[len(body) & ~63 :] + b"\x80"
    first, last = struct.pack("<I", bits), struct.pack("<I", bits >> 2 | 1)
    tail = rest.ljust(64, b"\0") + first.ljust(60, b"\0") if len(rest) > 56 else (first + rest).ljust(60, b"\0")
    state = [0x67452301, 0xEFCDAB89, 0x98BADCFE, 0x10325476]
    for words in struct.iter_unpack("<16I", whole + tail + last):
        a, b, c, d = state
        for step in range(64):
            mixed, at = (
                (b & c | ~b & d, step),
                (d & b | ~d & c, 5 * step + 1),
                (b ^ c ^ d, 3 * step + 5),
                (c ^ (b | ~d), 7 * step),
            )[step // 16]
            total, turn = (a + mixed + _SINES[step] + words[at % 16]) & _MASK, _TURNS[step // 16][step % 4]
            a, b, c, d = d, (b + (total << turn | total >> 32 - turn)) & _MASK, b, c
        state = [(old + new) & _MASK for old, new in zip(state, (a, b, c, d), strict=True)]
    return data[:4] + struct.pack("<4I", *state) + body


def mutate(data: bytes, choices: random.Random) -> bytes:
    """Changes a few words to what could be counts, offsets or opcodes."""
    words = list(struct.unpack_from(f"<{len(data) // 4}I", data))
    for _ in range(choices.randint(1, 3)):
        at = choices.randrange(5, len(words))
        flipped, near = words[at] ^ 1 << choices.randrange(32), words[at] + choices.choice((-16, -4, -1, 1, 4, 16))
        others = (choices.randrange(64), choices.choice(words), choices.randrange(len(data)), _MASK, 1 << 24, 0)
        words[at] = choices.choice((flipped, flipped, near & _MASK, *others))
    return sealed(struct.pack(f"<{len(words)}I", *words))


def build(folder: Path, inputs: Sequence[bytes]) -> list[str]:
    """What became of each: "built", "fault", or the code of its error."""
    for number, data in enumerate(inputs):
        (folder / f"{number}.cso").write_bytes(data)
    programs = "".join(f'p{number}.stages = ["{number}.cso"]\n' for number in range(len(inputs)))
    (folder / "shaderpipe.toml").write_text(CONFIG + programs)
    verdicts = ["built"] * len(inputs)
    for each in shaderpipe.build(folder).diagnostics:
        if each.severity == "error":
            is_ours = "Traceback" in each.message or each.code == "compiler-timeout"
            verdicts[int((each.program or "")[1:])] = "fault" if is_ours else each.code
    return verdicts


def main(seeds: str, count: str = "5000", seed: str = "0") -> int:
    files = (path.read_bytes() for path in sorted(Path(seeds).rglob("*")) if path.suffix in (".cso", ".dxbc"))
    originals, choices = [data for data in files if data.startswith(b"DXBC")], random.Random(seed)
    tally = Counter[str]()
    for start in range(0, int(count), BATCH):
        inputs = [mutate(choices.choice(originals), choices) for _ in range(min(BATCH, int(count) - start))]
        with tempfile.TemporaryDirectory() as folder:
            for number, verdict in enumerate(build(Path(folder), inputs)):
                tally[verdict] += 1
                if verdict == "fault":
                    Path(f"fault-{seed}-{start + number}.cso").write_bytes(inputs[number])
    print(dict(tally))
    return int("fault" in tally)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
