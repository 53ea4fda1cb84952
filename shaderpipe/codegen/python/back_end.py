"""The back end for Python: a package with a module for each program, and their packs."""

from collections.abc import Sequence

from shaderpipe.codegen.back_end import Built, Files, runtime_files
from shaderpipe.codegen.marks import NOTICE
from shaderpipe.codegen.names import python_module
from shaderpipe.codegen.pack_files import revision_line

_PACKAGE = '''\
"""The shaders of {name}: a module for each program, imported when it is first used.

{notice}
"""

import importlib as _importlib
import typing as _typing

from . import runtime as runtime
from .runtime import Reloader as Reloader

PROGRAMS: tuple[str, ...] = (
{programs})
"""The names of the programs' modules."""

if _typing.TYPE_CHECKING:
{imports}else:

    def __getattr__(name):
        if name not in PROGRAMS:
            raise AttributeError(f"module {{__name__!r}} has no attribute {{name!r}}")
        return _importlib.import_module(f"{{__name__}}.{{name}}")

    def __dir__():
        return [*PROGRAMS, "PROGRAMS", "Reloader", "runtime"]
'''

_PYINSTALLER_HOOK = '''\
"""Has PyInstaller bundle the packs, which it cannot find by following imports. {notice}"""

import os

datas = [(os.path.join(os.path.dirname(os.path.dirname(__file__)), "_packs"), "{name}/_packs")]
'''


def program_files(built: Built) -> Files:
    from shaderpipe.codegen.python.module import program_module
    from shaderpipe.codegen.python.structs import module_name, type_module

    program = built.interface.program
    package = f"python/{program.project}"
    files = built.pack_files(f"{package}/_packs")
    for layout in built.interface.layouts:
        for record in layout.types.values():
            files[f"{package}/_types/{module_name(record)}.py"] = type_module(record)
    files[f"{package}/{python_module(program.identifier)}.py"] = program_module(built.interface, built.ports).encode()
    return files


def project_files(project: str, identifiers: Sequence[str]) -> Files:
    modules = [python_module(each) for each in identifiers]
    package = _PACKAGE.format(
        name=project,
        notice=NOTICE,
        programs="".join(f'    "{module}",\n' for module in modules),
        imports="".join(f"    from . import {module} as {module}\n" for module in modules) or "    pass\n",
    )
    hook = _PYINSTALLER_HOOK.format(name=project, notice=NOTICE)
    return {
        f"python/{project}/__init__.py": package.encode(),
        f"python/{project}/_types/__init__.py": f'"""A module for each layout of each struct. {NOTICE}"""\n'.encode(),
        f"python/{project}/_pyinstaller/hook-{project}.py": hook.encode(),
        f"python/{project}/py.typed": b"",
        **runtime_files(__file__, ".py", f"python/{project}/runtime"),
    }


def revision_files(project: str, revision: int) -> Files:
    return {f"python/{project}/_packs/revision": revision_line(revision)}
