"""Reads shaderpipe.toml. Only `schema` imports pydantic; the rest of the build sees `settings`."""
