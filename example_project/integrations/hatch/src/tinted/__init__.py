"""A game that is installed with its shaders."""
