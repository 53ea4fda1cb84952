"""How HLSL and Slang spell a semantic."""


def split_semantic(semantic: str) -> tuple[str, int]:
    """A semantic's name in capitals and its index, which is 0 if it is left out."""
    name = semantic.rstrip("0123456789")
    return name.upper(), int(semantic[len(name) :][-18:] or 0)
