"""Support files that are copied, as they are, beside the generated bindings."""
