"""The small commands: `clean`, `cache`, `schema`, `cmake-dir` and `relay`."""

from __future__ import annotations

import json
import os
from argparse import Namespace

from shaderpipe import integrations
from shaderpipe.cache.store import Store
from shaderpipe.cli.arguments import request_of
from shaderpipe.cli.render import count
from shaderpipe.config import document
from shaderpipe.config.settings import Cache
from shaderpipe.files import disk
from shaderpipe.files.recorder import Files


def clean(arguments: Namespace) -> int:
    from shaderpipe.coordinator.builder import Builder

    print(f"Removed {count(Builder(request_of(arguments)).clean(), 'file')}")
    return 0


def cache(arguments: Namespace) -> int:
    limit = 0
    if arguments.action != "clear":
        configured = document.load(os.getcwd(), Files({})).data.get("cache", {}).get("size_mib", Cache().size_mib)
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


def schema(arguments: Namespace) -> int:
    from shaderpipe.config.schema import Config

    print(json.dumps(Config.model_json_schema(), indent=2))
    return 0


def cmake_dir(arguments: Namespace) -> int:
    print(os.path.join(os.path.dirname(os.path.abspath(integrations.__file__)), "cmake").replace(os.sep, "/"))
    return 0


def relay(arguments: Namespace) -> int:
    from shaderpipe.integrations.relay import write_relay

    write_relay(arguments.output, arguments.file)
    return 0


def _mib(size: int) -> str:
    return f"{size / (1 << 20):,.1f} MiB"
