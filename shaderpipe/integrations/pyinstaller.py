"""Leads PyInstaller to the hook in each generated package. A hook is named after its package, which the user names."""

import glob
import os
import sys


def hook_folders() -> list[str]:
    """PyInstaller calls this with the script's folder and those of `-p` on `sys.path`."""
    packs = (path for folder in sys.path for path in glob.glob(os.path.join(glob.escape(folder), "*", "_packs")))
    hooks = (os.path.join(os.path.dirname(path), "_pyinstaller") for path in packs)
    return [folder for folder in hooks if os.path.isdir(folder)]
