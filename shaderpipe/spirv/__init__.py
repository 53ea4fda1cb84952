"""SPIR-V words to a `Module` and back, and the passes that rewrite one."""
