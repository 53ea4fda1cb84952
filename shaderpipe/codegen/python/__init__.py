"""The Python bindings."""
