"""What a project's first build says about how to use its outputs."""

import json
import os

from shaderpipe.cli.render import printable, shown_path
from shaderpipe.codegen.names import python_module
from shaderpipe.config.wording import worded_text
from shaderpipe.coordinator.builder import Builder


def usage_text(builder: Builder) -> str:
    inventory, output = builder.state.inventory, shown_path(builder.root, builder.output)
    name, first = inventory.project, inventory.programs[min(inventory.programs)]
    rows = []
    if f"python/{name}/__init__.py" in inventory.files:
        rows += [
            f"  Python  import sys; sys.path.insert(0, {json.dumps(f'{output}/python', ensure_ascii=False)})",
            f"          from {name} import {python_module(first.identifier)}",
        ]
        if (document := builder.state.document) and os.path.isdir(os.path.join(builder.root, name)):
            cure = "Set another `name` under [project]" if document.name else "`shaderpipe init` picks another name"
            rows.append(f"          Without the first line, Python takes the folder {name}/ for the package.")
            rows.append(f"          {worded_text(cure, document)}.")
    if f"include/{name}.h" in inventory.files:
        rows.append(f'  C, C++  #include "{name}.h", with {output}/include on the include path')
        rows += [f"          Compile {output}/src/{name}.c with your sources."] * (f"src/{name}.c" in inventory.files)
    rows = [f"The outputs are in {output}, and manifest.json lists them.{' To use them:' * bool(rows)}", *rows]
    return "".join(printable(row) + "\n" for row in rows)
