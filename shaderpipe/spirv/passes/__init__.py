"""Rewrites of a valid module, each of which leaves it valid."""
