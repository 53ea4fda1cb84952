"""The C and C++ bindings."""
