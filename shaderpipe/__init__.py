"""A shader asset pipeline: SPIR-V, checks between stages, and C and Python bindings."""

__version__ = "0.1.0"
