"""Bindings: one model of host layout and names, spelled by a C and a Python back end."""
