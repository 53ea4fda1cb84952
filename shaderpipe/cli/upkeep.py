"""The small commands: `clean` and `cache`."""

from __future__ import annotations

import os
import sys
from argparse import Namespace

from shaderpipe.cache.store import Store
from shaderpipe.cli.render import Style, count, diagnostics_text
from shaderpipe.cli.request import request_of
from shaderpipe.cli.unused_config import unused_config
from shaderpipe.config.load import load
from shaderpipe.config.settings import Cache
from shaderpipe.coordinator.builder import Builder
from shaderpipe.files import disk
from shaderpipe.files.recorder import Files


def clean(arguments: Namespace) -> int:
    builder = Builder(request_of(arguments))
    removed, warnings = builder.clean()
    warnings += unused_config(builder.request.path, builder.state.document, "clean", Files({}))
    sys.stderr.write(diagnostics_text(warnings, builder.root, Style(sys.stderr)))
    print(f"Removed {count(removed, 'file')}")
    return 0


def cache(arguments: Namespace) -> int:
    limit = 0
    if arguments.action != "clear":
        configured = load(os.getcwd(), Files({})).data.get("cache", {}).get("size_mib", Cache().size_mib)
        limit = (arguments.size_mib or configured) << 20
    store = Store(disk.cache_folder(), limit)
    before = store.usage()
    if arguments.action == "stats":
        print(f"{store.folder}\n{count(before.files, 'file')}, {_mib(before.size)} of {limit >> 20:,} MiB")
        return 0
    if before.files:
        store.prune()
    after = store.usage()
    print(f"Removed {count(before.files - after.files, 'file')}, {_mib(before.size - after.size)}")
    return 0


def _mib(size: int) -> str:
    return f"{size / (1 << 20):,.1f} MiB"
