"""SPIR-V words to a `Module` and back, and the passes that rewrite one."""


class SpirvError(ValueError):
    """The bytes are not a SPIR-V module that can be read, or the module cannot be changed as asked."""
