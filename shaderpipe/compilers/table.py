"""Every compiler that the config can choose. Each is imported on first use, so a GLSL project never starts Slang."""

from importlib import import_module

from shaderpipe.compilers.adapter import Adapter, CannotRun
from shaderpipe.compilers.installation import validator_beside
from shaderpipe.config.settings import Compiler, Language

_ADAPTERS = {
    ("bundled", "glsl"): "shaderpipe.compilers.glslang.adapter",
    ("bundled", "hlsl"): "shaderpipe.compilers.slang.adapter",
    ("bundled", "slang"): "shaderpipe.compilers.slang.adapter",
    ("bundled", "spirv"): "shaderpipe.compilers.prebuilt",
    ("shaderc", "glsl"): "shaderpipe.compilers.external.shaderc",
    ("dxc", "hlsl"): "shaderpipe.compilers.dxc.adapter",
    ("vkd3d", "dxbc"): "shaderpipe.compilers.dxbc.adapter",
    # It is only found through this table, and compiles nothing.
    ("spirv_cross", "spirv"): "shaderpipe.compilers.cross",
    ("command", "glsl"): "shaderpipe.compilers.external.command",
    ("command", "hlsl"): "shaderpipe.compilers.external.command",
    ("command", "slang"): "shaderpipe.compilers.external.command",
}


def adapter_of(compiler: Compiler, language: Language) -> Adapter:
    if (compiler.kind, language) not in _ADAPTERS:
        languages = " and ".join(each.upper() for kind, each in _ADAPTERS if kind == compiler.kind)
        raise CannotRun(f"{compiler.kind} is only for {languages}", "use the bundled compiler, or run a command")
    adapter: Adapter = import_module(_ADAPTERS[compiler.kind, language])
    return adapter


def find(compiler: Compiler, language: Language, folder: str | None = None) -> Compiler:
    """The compiler that the config chose, with its validator if it is the user's own. Raises CannotRun."""
    try:
        for flag in (*compiler.flags, *(each for each in compiler.command if each != "-I")):
            if flag.startswith("-I") and "{include_dir}" not in flag:
                message = f"{flag} would have the compiler read files that the cache does not watch"
                raise CannotRun(message, "list the folder in `include_dirs` under [compile]")
        found = adapter_of(compiler, language).find(compiler, folder)
    except CannotRun as error:
        table = compiler.kind if language == "spirv" else language
        raise CannotRun(f"[compile.{table}]: {error.message}", error.hint) from None
    # These lie among the system's libraries, and a validator there did not come with them.
    own = found.command[0] if found.command else None if found.kind in ("vkd3d", "spirv_cross") else found.library
    return found._replace(validator=own and validator_beside(own))


def files(compiler: Compiler, language: Language) -> list[str]:
    """For a compiler that was found: its program or library first, then all else that decides its results."""
    return list(dict.fromkeys(filter(None, [*adapter_of(compiler, language).files(compiler), compiler.validator])))
