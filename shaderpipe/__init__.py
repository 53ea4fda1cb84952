"""A shader asset pipeline: SPIR-V, checks between stages, and C and Python bindings."""

# The command runs through this file even when nothing changed, so it imports nothing, not even `typing`.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from shaderpipe.api import Diagnostic, Result, build

__all__ = ["Diagnostic", "Result", "build"]
__version__ = "0.1.0"


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'shaderpipe' has no attribute {name!r}")
    from shaderpipe import api

    return getattr(api, name)
