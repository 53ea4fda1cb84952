"""A file that one process has written under a temporary name, for another to move into place."""

from typing import NamedTuple

from xxhash import xxh3_128_hexdigest


class Staged(NamedTuple):
    path: str
    digest: str


Content = bytes | memoryview | Staged


def stage(path: str, data: bytes | memoryview) -> Staged:
    with open(path, "wb", buffering=1 << 16) as file:
        file.write(data)
    return Staged(path, xxh3_128_hexdigest(data))


def digest_of(content: Content) -> str:
    return content.digest if isinstance(content, Staged) else xxh3_128_hexdigest(content)
