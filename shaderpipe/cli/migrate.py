"""`shaderpipe init --from`: writes a config that builds what an existing build does, and says what it left out."""

import os
import sys

from shaderpipe.cli.render import count, printable, shown_path
from shaderpipe.config.document import CONFIG_NAME
from shaderpipe.diagnostics import Diagnostic, ShaderpipeError
from shaderpipe.files.disk import absolute
from shaderpipe.files.recorder import Files, TooLarge
from shaderpipe.migrate import commands, shadermake, toml
from shaderpipe.migrate.model import Build
from shaderpipe.migrate.programs import config_of, pipelines, stage_table

_LARGEST_MIB = 256


def migrate(source: str, root: str, name: str) -> int:
    build = _read(source, root)
    places: dict[str, list[int]] = {}
    for line, message in dict.fromkeys(build.lost):
        places.setdefault(message, []).append(line)
    for message, (first, *others) in places.items():
        listed = ", ".join(map(str, others[:8])) + ", ..." * (len(others) > 8)
        more = f" (also on {count(len(others), 'more line')}: {listed})"
        print(printable(f"{source}:{first}: not carried over: {message}{more * bool(others)}"), file=sys.stderr)
    if not build.compiles:
        hint = "give it the commands of glslc, glslangValidator, dxc or slangc, or a config of ShaderMake"
        raise ShaderpipeError(Diagnostic("error", "config-error", f"no shader is compiled in {source}", hint=hint))
    text = toml.config_text(name, config_of(build.compiles, root))
    with open(os.path.join(root, CONFIG_NAME), "xb") as file:
        file.write(text.encode(errors="replace"))
    modules = count(len(build.compiles), "module")
    print(f"Wrote {printable(shown_path(root, CONFIG_NAME))} for {modules}. Next: shaderpipe build")
    if suggested := list(pipelines(build.compiles)):
        print("\nStages are checked against each other only within a program. These seem to belong together:")
        for stages in suggested:
            tables = map(stage_table, stages)
            print(printable(f"  stages = {toml.value([each if len(each) > 1 else each['file'] for each in tables])}"))
    return 0


def _read(source: str, root: str) -> Build:
    path = absolute(source)
    try:
        data = Files({}).read(path, _LARGEST_MIB << 20)
    except TooLarge:
        message = f"{source} is larger than the limit of {_LARGEST_MIB} MiB"
        raise ShaderpipeError(Diagnostic("error", "limit-exceeded", message)) from None
    if data is None or b"\0" in data[:4]:
        # Windows PowerShell's `>` writes UTF-16.
        message, hint = (f"{source} is UTF-16", "save it as UTF-8") if data else (f"there is no file {source}", None)
        raise ShaderpipeError(Diagnostic("error", "config-error", message, hint=hint))
    text = data.decode("utf-8-sig", "replace")
    read = shadermake.read if shadermake.is_config(text) else commands.read
    return read(text, root, os.path.dirname(path))
