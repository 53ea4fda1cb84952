"""From an existing build to a config: `commands` or `shadermake` reads it, `programs` groups it, `toml` writes it."""
