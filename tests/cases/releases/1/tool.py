"""Prints what shaderpipe's Python API says of this project."""

import sys
from pathlib import Path

from shaderpipe import build
from shaderpipe.reflect import reflect

result = build(".", output=sys.argv[1], profile="release", defines={"UNUSED": 4}, jobs=1, werror=True)
print(result.ok, result.compiled + result.cached, [(found.severity, found.code) for found in result.diagnostics])
(entry,) = reflect(Path("generated/spv/mesh.vert.0.spv").read_bytes()).entry_points
print(entry.name, [(each.name, each.set, each.binding) for each in entry.descriptors])
