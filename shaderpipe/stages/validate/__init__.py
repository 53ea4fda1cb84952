"""Checks that a program's stages fit each other, the engine's descriptor sets and the device.

Each family of rules is a module with a pure function `check`, and a line in `rules.RULES`. `locate` turns a finding
into a diagnostic.
"""
