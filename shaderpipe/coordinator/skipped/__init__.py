"""Files that look like shaders and are not built, and the config lines that would build them."""
