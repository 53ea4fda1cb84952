"""One thin adapter for each compiler, and the worker processes that run them."""
