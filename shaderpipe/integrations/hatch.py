"""The hatch build hook: puts the generated Python package, with its SPIR-V, in a game's wheel."""

from __future__ import annotations

import io
import json
import os
from contextlib import closing
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from hatchling.plugin import hookimpl

from shaderpipe.cli.render import Style, diagnostics_text
from shaderpipe.codegen import manifest
from shaderpipe.config.settings import Request
from shaderpipe.coordinator.builder import Builder
from shaderpipe.files.disk import absolute

_OURS = ("path", "profile")
_HATCHS = ("dependencies", "enable-by-default", "require-runtime-dependencies", "require-runtime-features")


class Hook(BuildHookInterface[Any]):
    PLUGIN_NAME = "shaderpipe"

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if self.target_name != "wheel":
            return
        self._scratch = TemporaryDirectory(prefix="shaderpipe-")
        # An editable install uses the project's own output folder, which `shaderpipe watch` keeps fresh.
        output = self._build(None if version == "editable" else self._scratch.name)
        with open(os.path.join(output, manifest.NAME), "rb") as file:
            name = json.load(file)["name"]
        if any(os.path.isfile(os.path.join(self.root, folder, name, "__init__.py")) for folder in ("", "src")):
            self.app.abort(f"shaderpipe: the project has a package `{name}` too; give the shaders another `name`")
        if version == "editable":
            pointer = os.path.join(self._scratch.name, f"_{name}_shaderpipe.pth")
            with open(pointer, "wb") as file:
                file.write(os.fsencode(os.path.join(output, "python")) + b"\n")
            # Hatch takes this map in place of the project's own.
            included = build_data["force_include_editable"] or dict(self.build_config.force_include)
            build_data["force_include_editable"] = included | {pointer: os.path.basename(pointer)}
        else:
            build_data["force_include"][os.path.join(output, "python", name)] = name

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        if self.target_name == "wheel":
            self._scratch.cleanup()

    def _build(self, output: str | None) -> str:
        for key, value in self.config.items():
            if key not in _HATCHS and not (key in _OURS and isinstance(value, str)):
                self.app.abort(f"shaderpipe: the hook takes the strings `path` and `profile`, not {key} = {value!r}")
        path = absolute(os.path.join(self.root, self.config.get("path", ".")))
        with closing(Builder(Request(path, output, self.config.get("profile")))) as builder:
            summary = builder.run()
        text = diagnostics_text(summary.result.diagnostics, summary.root, Style(io.StringIO()))
        if not summary.result.ok:
            self.app.abort(text)
        if text:
            self.app.display_warning(text)
        return builder.output


@hookimpl
def hatch_register_build_hook() -> type[Hook]:
    return Hook
